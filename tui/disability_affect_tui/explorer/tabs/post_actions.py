"""What a reader can do with the post in front of them: mark, mask, copy, label and question it."""

from asyncio import Lock, to_thread

from disability_affect.coding.store.coders import done_keys, set_done
from disability_affect.coding.store.reading_list import set_read
from disability_affect.domain.records import Excerpt, Post
from disability_affect.domain.text import Span
from disability_affect.sharing.store.masks import set_mask
from disability_affect_tui.explorer import screens
from disability_affect_tui.explorer.keys import in_the_menu, key
from disability_affect_tui.explorer.tabs.page import TabPage
from disability_affect_tui.explorer.widgets.post_pane import PostPane


class PostActions(TabPage):
    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._saving_read = Lock()

    @property
    def pane(self) -> PostPane:
        raise NotImplementedError

    def open_post(self) -> Post | None:
        """The post, for an action that would show its words. It says why if there is none."""
        if self.pane.is_hidden:
            self.explorer.say(f"This post is folded. Press {key('compare.unfold')} to open it first.")
            return None
        if self.pane.post is None:
            self.explorer.say("There is no post in this pane.")
        return self.pane.post

    def action_unfold(self) -> None:
        if not self.explorer.settings.fold:
            self.explorer.say(f"Folding is off. To turn it on, use {in_the_menu('app.settings')}.")
        elif post := self.pane.post:
            self.explorer.folds.opened ^= {post.key}
            self.pane.draw()

    def action_details(self) -> None:
        if post := self.open_post():
            self.call_later(screens.post_details.show_labels, self.explorer, post)

    def action_toggle_read(self) -> None:
        if post := self.pane.post:
            self.set_read(post, post.key not in self.explorer.read)
            self.pane.draw()

    async def action_toggle_done(self) -> None:
        with self.explorer.failures_shown():
            if post := self.pane.post:
                await to_thread(set_done, self.study.store, [post.key], post.key not in self.explorer.done)
                self.explorer.done = await to_thread(done_keys, self.study.store)
                self.pane.draw()

    async def action_set_aside(self) -> None:
        from disability_affect.generate.overruling import overrule  # the first screen needs no generator

        with self.explorer.failures_shown():
            if post := self.pane.post:
                await to_thread(overrule, self.study.store, post.id, False)
                self.explorer.say("Set aside as a refusal. Its corpus's menu in Sources can bring it back.")

    def set_read(self, post: Post, read: bool) -> None:
        (self.explorer.read.add if read else self.explorer.read.discard)(post.key)
        self.call_after_refresh(lambda: self.run_worker(self._save_read(post.key)))

    async def _save_read(self, post_key: int) -> None:
        async with self._saving_read:  # so that the last key pressed is the last one written
            with self.explorer.failures_shown():
                await to_thread(set_read, self.study.store, post_key, post_key in self.explorer.read)

    async def action_copy(self) -> None:
        if post := self.open_post():
            start, end = self.pane.text.passage or (0, len(post.text))
            await self.explorer.copy_quote(Excerpt(0, post, start, end, (), ""))

    async def action_mask(self) -> None:
        post = self.pane.post
        text = self.pane.text
        if post is None or text.passage is None:
            select = key("compare.select")
            self.explorer.say(f"Select the passage first: press {select}, or drag with the mouse.")
            return
        start, end = text.passage
        covered = any(left <= start and end <= right for left, right in text.shown.masks)
        with self.explorer.failures_shown():
            await to_thread(set_mask, self.study.store, (post.key, start, end), not covered)
            text.select(None)
            outcome = "The mask is lifted." if covered else "Masked in exports. It is struck through here."
            self.explorer.say(outcome)

    def action_code_hits(self) -> None:
        self.app.push_screen(screens.bulk_coding.CodeHits(self.view.filter.search))

    def action_reading_list(self) -> None:
        screens.bulk_coding.draw_list(self.explorer)

    def action_why(self) -> None:
        if post := self.open_post():
            screens.post_details.explain_scores(self.explorer, post)

    def action_select(self) -> None:
        if self.open_post():
            self.pane.text.start_selecting()

    async def action_mark(self) -> None:
        await self._mark(self.pane.text.passage or self.pane.text.shown.match)

    async def action_mark_post(self) -> None:
        await self._mark(None)

    async def _mark(self, passage: Span | None) -> None:
        from disability_affect.coding.marking import mark  # the first screen marks nothing

        post = self.open_post()
        text = self.pane.text
        if post is None:
            return
        with self.explorer.failures_shown():
            excerpt = await to_thread(mark, self.study.store, post, passage or (0, len(post.text)))
            text.select(None)
            self.app.push_screen(screens.excerpt_notes.ExcerptNotes(excerpt))

    async def on_selectable_text_mark_wanted(self) -> None:
        await self.action_mark()
