"""Compare: the two sides next to each other, a post at a time."""

from asyncio import Event, to_thread
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from disability_affect.coding.store.coders import done_keys
from disability_affect.coding.store.excerpts import marked_spans
from disability_affect.compare.availability import more_posts
from disability_affect.compare.paging import read_page
from disability_affect.compare.selecting import measures_in_use
from disability_affect.domain.comparison import Pool
from disability_affect.domain.filters import Page, Sort
from disability_affect.domain.paper_measures import DEPRESSION, SENTIMENT
from disability_affect.domain.sides import MorePosts, Side
from disability_affect.present.notes import sort_titles
from disability_affect.present.numbers import percent
from disability_affect.present.sides import more_posts_in_words
from disability_affect.sharing.store.masks import masked_spans
from disability_affect_tui.explorer import screens
from disability_affect_tui.explorer.actions import Action, bindings
from disability_affect_tui.explorer.background import query
from disability_affect_tui.explorer.keys import key
from disability_affect_tui.explorer.parts import MUTED, plain, update
from disability_affect_tui.explorer.tabs.post_actions import PostActions
from disability_affect_tui.explorer.widgets.bars import Legend
from disability_affect_tui.explorer.widgets.post_pane import PostPane, Spans
from disability_affect_tui.shared.bookmarks import Bookmark
from disability_affect_tui.shared.view import Place

if TYPE_CHECKING:
    from disability_affect.domain.view_results import Headline

_REACH = 25
_LIST_REACH = 400
_NARROWEST_FOR_TWO = 100
_LOWEST_FOR_A_STACK = 36


class ComparePage(PostActions):
    BINDINGS = bindings("compare")
    minds_who_is_compared = True
    DEFAULT_CSS = """
    ComparePage {
        & > Horizontal { height: 1fr; }
        &.stacked > Horizontal { layout: vertical; }
        & > .other-side { height: 1; padding: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }
        & > .headline { height: auto; max-height: 3; padding: 0 1; }
    }
    """

    def __init__(self, bookmark: Bookmark) -> None:
        super().__init__(id="compare")
        no_real = (
            f"No real posts yet. Press {key('app.load_paper')} to load the published study, "
            f"or {key('app.tab_sources')} to collect or import some."
        )
        no_generated = f"No generated posts yet. Press {key('app.generate')} to try a model."
        self.panes = (PostPane(no_real, bookmark.places[0]), PostPane(no_generated, bookmark.places[1]))
        self.side = bookmark.side
        self.other_side = Static(classes="other-side")
        self.headline = Static(classes="headline")
        self.has_shown_posts = Event()
        self.has_been_drawn = Event()
        self._zoomed = False
        self._in_headline: list[Pool] = []

    def compose(self) -> ComposeResult:
        yield from (Horizontal(*self.panes), self.other_side, self.headline, Legend())

    @property
    def pane(self) -> PostPane:
        return self.panes[self.side]

    @property
    def scopes(self) -> tuple[str, ...]:
        return ("selecting", "compare") if self.pane.text.passage else ("compare",)

    def hint_for(self, action: Action) -> str:
        if action.scope == "selecting":
            return action.hint
        if self.pane.text.passage:
            return action.hint if action.name in ("menu", "help") else ""
        hints = {  # at a match, the way on and the way back matter most
            "open": action.hint if self.pane.offer else "",
            "next_match": action.hint if self.pane.matches else "",
            "previous": "" if self.pane.matches else action.hint,
            "select": "" if self.pane.matches else action.hint,
            "why": "" if self.pane.matches else action.hint,
            "back": "findings" if self.explorer.way_back else "",
            "details": "labels",
        }
        return hints.get(action.name, action.hint)

    def take_focus(self) -> None:
        narrow = self.app.size.width < _NARROWEST_FOR_TWO
        one_pane = self._zoomed != (narrow and self.app.size.height < _LOWEST_FOR_A_STACK)
        self.set_class(narrow, "stacked")
        self.other_side.display = one_pane
        self._name_the_other_side()
        for pane in self.panes:
            pane.set_class(pane is self.pane, "active")
            pane.display = pane is self.pane or not one_pane
        if self.explorer.page is self:
            self.screen.set_focus(self.pane.text)
        self.explorer.redraw_bars()

    def _name_the_other_side(self) -> None:
        flip = plain(key("app.other_side"), "bold $text-accent")
        flip += plain(" flips to ")
        room = self.app.size.width - flip.cell_length - 2
        update(self.other_side, flip + plain(self.panes[1 - self.side].in_one_line(room)))

    async def load(self) -> None:
        study = self.study
        view = self.view
        sides = await self.explorer.sides_of(view)
        shown = [(pane, side) for pane, side in zip(self.panes, sides, strict=True) if side.pool]
        panes = [pane for pane, _ in shown]
        for pane in set(self.panes).difference(panes):
            pane.show_page(None, {}, {})
        async for reached in self.searching([item for _, side in shown for item in side.pool]):
            in_order = iter(reached)
            pools: list[Pool] = [tuple(islice(in_order, len(side.pool))) for _, side in shown]
            # The posts in sight come first, and their neighbours after.
            for reach in (0, _REACH) if self._is_new(panes, pools) else (_REACH,):
                await self._show_pages(panes, pools, reach)
        if self.unfinished:
            return
        from disability_affect.analysis.summary import headline  # the first frame has no figures

        pools = [side.pool for _, side in shown]
        headlines = await query(study, lambda: [headline(study.store, pool) for pool in pools])
        update(self.headline, _headline(pools, headlines))
        self._in_headline = pools
        for pane, side in shown:
            offer = _offer(side, await query(study, more_posts, study.store, side, sides.scope))
            if offer != pane.offer:
                pane.offer = offer
                pane.draw()
        self.explorer.redraw_bars()

    def _is_new(self, panes: list[PostPane], pools: list[Pool]) -> bool:
        return any(
            pane.heading_for or not pane.page or not pane.shows(pool) or pane.page.sort != self.view.sort
            for pane, pool in zip(panes, pools, strict=True)
        )

    async def _show_pages(self, panes: list[PostPane], pools: list[Pool], reach: int) -> None:
        study = self.study
        sort = self.view.sort

        def read(places: list[Place]) -> tuple[list[Page], Spans, Spans]:
            pages = [
                read_page(study.store, pool, sort, place.position, place.post_key, reach)
                for pool, place in zip(pools, places, strict=True)
            ]
            self.explorer.done = done_keys(study.store)
            return pages, marked_spans(study.store), masked_spans(study.store)

        def places() -> list[Place]:
            return [pane.place_in(pool, sort) for pane, pool in zip(panes, pools, strict=True)]

        # The reader may move on while a page loads, and must not be pulled back.
        while True:
            wanted = places()
            pages, marks, masks = await query(study, read, wanted)
            if places() == wanted:
                break
        with self.app.batch_update():
            if pools != self._in_headline:
                update(self.headline, _headline(pools, [None] * len(pools)))
                self._in_headline = []
            for pane, page in zip(panes, pages, strict=True):
                pane.offer = pane.offer if pane.shows(page.pool) else ""
                pane.show_page(page, marks, masks)
            self._name_the_other_side()
        self.has_shown_posts.set()
        await self.has_been_drawn.wait()  # reading on would hold the first frame up

    def on_resize(self) -> None:
        self.take_focus()

    def on_descendant_focus(self) -> None:
        if self.screen.focused is self.panes[1 - self.side].text:
            self.action_other_side()

    def on_selectable_text_passage_changed(self) -> None:
        self.explorer.redraw_bars()

    def action_other_side(self) -> None:
        self.side = 1 - self.side
        self.take_focus()

    def action_zoom(self) -> None:
        self._zoomed = not self._zoomed
        self.take_focus()

    def action_step(self, step: int) -> None:
        post = self.pane.post
        if step > 0 and post and not self.pane.is_hidden and post.key not in self.explorer.read:
            self.set_read(post, True)
        self._move_to((self.pane.heading_for or self.pane).position + step)

    def action_next_match(self) -> None:
        pane = self.pane
        if not (self.view.filter["theme"] or self.view.filter.search):
            self.explorer.say(f"Open a theme in Findings first, or search with {key('app.search')}.")
        elif pane.to_next_match():
            return
        elif pane.page and pane.position + 1 < pane.page.total:
            self.action_step(1)
        else:
            self.explorer.say("That was the last match on this side.")

    async def action_open(self) -> None:
        if self.pane.offer:
            await screens.more_posts.offer_more(self.explorer, self.side, self.panes[1 - self.side].post)

    def action_first(self) -> None:
        self._move_to(0)

    def action_last(self) -> None:
        self._move_to(self.pane.page.total if self.pane.page else 0)

    async def action_list(self) -> None:
        page = self.pane.page
        if page and page.total:
            read = partial(read_page, self.study.store)
            longer = await to_thread(read, page.pool, page.sort, self.pane.position, None, _LIST_REACH)
            self.explorer.ask(screens.post_list.PostList(longer), self._go_to)

    def action_sort(self) -> None:
        (_, stored), *by_score = sort_titles(measures_in_use(self.study.store)).items()
        options = {stored: Sort()}
        for by, name in by_score:
            options |= {f"{name}, highest first": Sort(by, True), f"{name}, lowest first": Sort(by)}
        choice = screens.choosing.Choose("Sort both sides by", options, self.view.sort)
        self.explorer.ask(choice, lambda sort: self.explorer.change_view(sort=sort))

    def action_toggle_tags(self) -> None:
        self.explorer.change_view(tags=not self.view.tags)

    def action_choose_emotions(self) -> None:
        self.app.push_screen(screens.choosing.ChooseEmotions())

    def action_closest(self) -> None:
        post = self.pane.post
        other = self.panes[1 - self.side].page
        if post is None or other is None:
            self.explorer.say("This needs a post on this side and a corpus on the other.")
            return
        pool = [replace(item, unfinished=None) for item in other.pool]
        screens.closest_posts.open_closest(self.explorer, post, pool, self.view, 1 - self.side)

    def _move_to(self, position: int) -> None:
        # Loading ahead goes by the current post, so a list that shrinks as it is read skips nothing.
        if not self.pane.move_to(position) or (self.pane.nears_the_edge and not self.is_loading):
            self.reload()

    def _go_to(self, place: Place) -> None:
        self.pane.heading_for = place
        self.reload()


def _offer(side: Side, more: MorePosts | None) -> str:
    if more is None or (
        more.matches
        and not (more.is_fuller_elsewhere or more.can_collect or side.pool[0].facet_to_widen(more.matches))
    ):
        return ""
    return f"{more_posts_in_words(side, more)} Press {key('compare.open')} for ways on."


def _headline(pools: list[Pool], headlines: "Sequence[Headline | None]") -> Content:
    def shares(name: str) -> Content:
        parts = ["…"] * len(pools)
        for index, (pool, item) in enumerate(zip(pools, headlines, strict=True)):
            if item is not None:
                share = "–" if (value := getattr(item, name)) is None else percent(value, 0)
                parts[index] = f"{share}*" if any(own.not_applied for own in pool) else share
        return plain(" vs ".join(parts), "bold")

    selections = [item for pool in pools for item in pool]
    if not selections:
        return Content()
    return Content.assemble(
        "Positive ",
        shares("positive"),
        f" ({selections[0].scorer_for(SENTIMENT)}) · depression signs ",
        shares("signs_of_depression"),
        plain(f" ({selections[0].scorer_for(DEPRESSION)})"),
        (" * not under the whole filter" if any(item.not_applied for item in selections) else "", MUTED),
    )
