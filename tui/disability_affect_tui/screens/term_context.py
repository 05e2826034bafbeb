"""A term in its context on both sides. Enter opens the post."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.widgets import OptionList, Static

from disability_affect.analysis.words import MOST_IN_CONTEXT, InContext
from disability_affect.filters import Selection
from disability_affect.text import count_of
from disability_affect_tui.parts import plain
from disability_affect_tui.screens.dialog import Dialog


class TermInContext(Dialog[tuple[int, InContext]]):
    """Its result is the side and the hit."""

    DEFAULT_CSS = """
    TermInContext > Vertical.frame { width: 116; height: 100%; }
    TermInContext OptionList { height: 1fr; text-wrap: nowrap; text-overflow: clip; scrollbar-size-vertical: 1; }
    """

    def __init__(self, term: str, sides: Sequence[tuple[Selection, list[InContext]]], first: int) -> None:
        super().__init__(f"“{term}” in context", "tab changes side · enter opens the post · esc closes")
        self._sides, self._first = sides, first
        self._lists: list[OptionList] = []

    def body(self) -> ComposeResult:
        room = max(8, min(50, (self.app.size.width - 20) // 2))
        for selection, hits in self._sides:
            more = ", and there are more" * (len(hits) == MOST_IN_CONTEXT)
            yield Static(
                plain(
                    f"{selection.corpus.name} ({selection.corpus.source}): {count_of(len(hits), 'time')}{more}",
                    "bold",
                )
            )
            lines = (
                plain(hit.before[-room:].rjust(room)) + plain(hit.term, "bold underline") + plain(hit.after)
                for hit in hits
            )
            self._lists.append(OptionList(*lines, compact=True))
            yield self._lists[-1]

    def on_mount(self) -> None:
        self.set_focus(self._lists[self._first])

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        side = self._lists.index(event.option_list)
        self.close((side, self._sides[side][1][event.option_index]))
