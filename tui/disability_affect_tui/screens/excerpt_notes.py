"""An excerpt's codes and memo. However the dialog is closed, what was typed is kept."""

from asyncio import to_thread

from textual.app import ComposeResult
from textual.suggester import SuggestFromList
from textual.widgets import Input, Static, TextArea

from disability_affect.analysis.marking import annotate
from disability_affect.records import Excerpt
from disability_affect.store.excerpts import code_names
from disability_affect.text import one_line, printable
from disability_affect_tui.parts import plain
from disability_affect_tui.screens.dialog import Dialog, buttons, field

_QUOTE_CHARACTERS = 260


class ExcerptNotes(Dialog[None]):
    DEFAULT_CSS = """
    ExcerptNotes .quote { margin-bottom: 1; text-style: italic; }
    ExcerptNotes TextArea { height: 4; }
    """

    def __init__(self, excerpt: Excerpt) -> None:
        super().__init__(f"Marked in {excerpt.post.id}", "tab moves · enter or esc saves and closes")
        self.excerpt = excerpt
        self._codes_shown, self._memo_shown = one_line("; ".join(excerpt.codes)), printable(excerpt.memo)
        self.codes = Input(
            self._codes_shown, "optional; separate several with ;", compact=True, select_on_focus=False
        )
        self.memo = TextArea(
            self._memo_shown, compact=True, placeholder="optional", highlight_cursor_line=False
        )

    def body(self) -> ComposeResult:
        quote = one_line(self.excerpt.quote)
        if len(quote) > _QUOTE_CHARACTERS:
            quote = f"{quote[: _QUOTE_CHARACTERS - 60]} … {quote[-57:]}"
        yield Static(plain(f"“{quote}”"), classes="quote")
        yield from (field("Codes", self.codes), field("Memo", self.memo), self.status)
        yield buttons(close="Done", unmark="Remove mark")

    async def on_mount(self) -> None:
        self.codes.suggester = SuggestFromList(
            await to_thread(code_names, self.explorer.study), case_sensitive=False
        )

    async def action_close(self) -> None:
        with self.failures_shown():
            await self._save()
            self.close()

    async def action_unmark(self) -> None:
        with self.failures_shown():
            await self._save()
            await self.explorer.excerpts.remove_excerpt(self.excerpt)
            self.close()

    async def before_quitting(self) -> None:
        await self._save()

    async def _save(self) -> None:
        # An untouched field keeps the stored value, which a script may have given a ; or a tab.
        excerpt = self.excerpt
        codes = excerpt.codes if self.codes.value == self._codes_shown else self.codes.value.split(";")
        memo = excerpt.memo if self.memo.text == self._memo_shown else self.memo.text
        if (tuple(codes), memo) != (excerpt.codes, excerpt.memo):
            span = (excerpt.start, excerpt.end)
            self.excerpt = await to_thread(annotate, self.explorer.study, excerpt.post, span, codes, memo)
