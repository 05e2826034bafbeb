"""Words: what tells the corpora of the two panes apart, as a two-sided chart."""

from asyncio import to_thread
from dataclasses import replace
from itertools import zip_longest
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.widgets import OptionList, Static

from disability_affect.analysis.audit import audit_table
from disability_affect.analysis.words import Keyword, in_context, keyword_table, keywords
from disability_affect.filters import Selection
from disability_affect.measures import EMOTIONS
from disability_affect_tui.actions import bindings
from disability_affect_tui.colours import colours_for
from disability_affect_tui.parts import MUTED, plain
from disability_affect_tui.screens.choosing import Choose
from disability_affect_tui.screens.result_page import ResultPage
from disability_affect_tui.screens.term_context import TermInContext
from disability_affect_tui.tabs.tab import ExplorerTab
from disability_affect_tui.widgets.post_pane import Place

_TERMS, _TERM_WIDTH, _FIGURES_WIDTH = 60, 20, 21


class WordsTab(ExplorerTab):
    BINDINGS: ClassVar[list[BindingType]] = bindings("words")
    DEFAULT_CSS = """
    WordsTab {
        & > Static { padding: 0 1; }
        & > OptionList { height: 1fr; margin: 0 0 0 1; background: $background; }
        & > OptionList { text-wrap: nowrap; scrollbar-size-vertical: 1; }
    }
    """

    def __init__(self) -> None:
        super().__init__(id="words")
        self.sides: list[Selection] = []
        self.found: list[Keyword] = []
        self.heading, self.chart = Static(), OptionList(compact=True)

    def compose(self) -> ComposeResult:
        yield from (self.heading, self.chart)

    def take_focus(self) -> None:
        self.screen.set_focus(self.chart)

    async def load(self) -> None:
        study, view = self.explorer.study, self.explorer.view
        sides = await to_thread(view.pane_selections, study)
        found = await to_thread(keywords, study, sides[:1], sides[1:], _TERMS, view.words_of)
        # Strongest first, whichever side it is on, so that both sides show without scrolling.
        by_side = [[item for item in found if item.z > 0], [item for item in found if item.z < 0][::-1]]
        self.sides, self.found = sides, [item for pair in zip_longest(*by_side) for item in pair if item]
        self._draw()

    def on_resize(self) -> None:
        self._draw()

    async def on_option_list_option_selected(self) -> None:
        await self.action_open()

    async def action_open(self) -> None:
        if self.chart.highlighted is None:
            return
        keyword, study = self.found[self.chart.highlighted], self.explorer.study
        sides = [(side, await to_thread(in_context, study, side, keyword.term)) for side in self.sides]
        self.explorer.ask(
            TermInContext(keyword.term, sides, first=keyword.z < 0),
            lambda found: self.explorer.compare.open_place(
                found[0], Place(0, found[1].post_key, found[1].span)
            ),
        )

    def action_narrow(self) -> None:
        options = {"all words": "", **{emotion: emotion for emotion in EMOTIONS}}
        self.explorer.ask(
            Choose("Only the words of", options, self.explorer.view.words_of or ""),
            lambda emotion: self.explorer.set_view(replace(self.explorer.view, words_of=emotion or None)),
        )

    async def action_choose_corpus(self, side: int) -> None:
        await self.explorer.compare.action_choose_corpus(side)

    def action_audit(self) -> None:
        study, sides = self.explorer.study, self.sides
        self.app.push_screen(ResultPage("Formulaic output", lambda _: [audit_table(study, sides[::-1])]))

    def _draw(self) -> None:
        place = self.chart.highlighted or 0
        self.chart.clear_options()
        if len(self.sides) < 2:
            self.heading.update(
                "Words compares two corpora. Press p for the published study, or g to generate posts."
            )
            return
        half = max(4, (self.size.width - _TERM_WIDTH - _FIGURES_WIDTH - 5) // 2)
        left, right = (side.corpus.name[:half] for side in self.sides)
        note = keyword_table(self.found, self.sides[:1], self.sides[1:]).note
        only = f" Only {self.explorer.view.words_of} words." if self.explorer.view.words_of else ""
        columns = f"{'Term':<{_TERM_WIDTH}}{left:>{half}}│{right:<{half}}{'z':>7}{'left':>7}{'right':>7}"
        self.heading.update(
            plain(f"{note}{only}\n", MUTED)
            + plain(columns if self.found else "Press x to clear the filter.", "bold")
        )
        longest = max((abs(item.z) for item in self.found), default=1)
        self.chart.add_options(
            self._row(item, half, max(1, round(abs(item.z) / longest * half))) for item in self.found
        )
        self.chart.highlighted = min(place, len(self.found) - 1) if self.found else None

    def _row(self, item: Keyword, half: int, length: int) -> Content:
        colours = colours_for(self.app.current_theme.dark)
        return Content.assemble(
            plain(item.term).truncate(_TERM_WIDTH, ellipsis=True, pad=True),
            (("▇" * length * (item.z > 0)).rjust(half), colours.real),
            "│",
            (("▇" * length * (item.z < 0)).ljust(half), colours.generated),
            f"{item.z:>+7.1f}{item.count_a:>7,}{item.count_b:>7,}",
        )
