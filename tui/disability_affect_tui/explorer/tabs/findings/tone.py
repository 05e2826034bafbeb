"""Tone: the study's three measures, on each side."""

from dataclasses import replace

from textual.app import ComposeResult
from textual.containers import VerticalScroll

from disability_affect.analysis.summary import headline, summarise_pool
from disability_affect.compare.comparing import compare, with_shortfalls
from disability_affect.domain.comparison import Comparison, Pool
from disability_affect.domain.language import ENGLISH
from disability_affect.domain.paper_measures import DEPRESSION, NOT_A_DIAGNOSIS
from disability_affect.domain.results import PROMPTS_ARE_THE_UNIT
from disability_affect.domain.sides import Sides
from disability_affect.present.notes import estimate_notes, not_filtered_note, summary_notes
from disability_affect.present.openings import tone_in_words
from disability_affect.present.sides import side_in_a_sentence
from disability_affect_tui.explorer.actions import bindings
from disability_affect_tui.explorer.background import query
from disability_affect_tui.explorer.keys import in_the_menu, key
from disability_affect_tui.explorer.tabs.findings.page import FindingsPage
from disability_affect_tui.explorer.widgets.summary_chart import SummaryChart

_IN_ANOTHER_LANGUAGE = "In this language, only a classifier of your choice can measure the tone."
_POOLED = "Every post counts alike here, whereas the Answer weighs the disabilities equally."


class TonePage(FindingsPage[None]):
    BINDINGS = bindings("tone")
    DEFAULT_CSS = (
        "TonePage > .bars { padding: 0 0 0 1; scrollbar-gutter: stable; scrollbar-size-vertical: 1; }"
    )
    minds_who_is_compared = True

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.bars = SummaryChart()
        self._left_name = ""

    def compose(self) -> ComposeResult:
        yield from (self.opening(), VerticalScroll(self.bars, classes="bars", can_focus=False), self.closing)

    def take_focus(self) -> None:
        self.screen.set_focus(self.bars, scroll_visible=False)

    def clear(self) -> None:
        self.bars.show([])
        self.close_with("")

    async def work_out(self, sides: Sides) -> None:
        store = self.study.store
        comparison = await query(self.study, lambda: with_shortfalls(store, compare(store, sides.own_scope)))
        self._left_name = side_in_a_sentence(sides.left)
        pools: dict[str, Pool] = {
            self._left_name: [item for item in comparison.selections if sides.left.holds(item.corpus)],
            **{
                item.corpus.name: [item]
                for item in comparison.selections
                if not sides.left.holds(item.corpus)
            },
        }
        summaries = await query(
            self.study, lambda: [summarise_pool(store, pools[name], name) for name in pools]
        )
        compared = [self._left_name, *sides.right.names]
        shares = await query(self.study, lambda: [(name, headline(store, pools[name])) for name in compared])
        claim = tone_in_words(shares) if comparison.language == ENGLISH else _IN_ANOTHER_LANGUAGE
        pools_disabilities = len(comparison.filter["disability"]) != 1 and any(
            corpus.has_disability for corpus in sides.left.corpora
        )
        self.open_with(sides, claim, _POOLED if pools_disabilities else "", _notes(comparison))
        self.bars.show(summaries)
        warnings = [
            f"* {note}" for note in dict.fromkeys(map(not_filtered_note, comparison.selections)) if note
        ]
        if empty := [item.corpus.name for item in summaries if not item.n]:
            warnings.append(
                f"No post by {', '.join(empty)} matches. Press {key('app.compare')} to choose again."
            )
        if self.view.controls and not any(item.corpus.control for item in comparison.selections):
            warnings.append("Neither side has a control.")
        self.close_with(" ".join(warnings) or NOT_A_DIAGNOSIS)

    async def action_open(self) -> None:
        if bar := self.bars.chosen:
            corpus, measure, scorer, label = bar
            view = self.view
            side = 0
            if corpus.name != self._left_name:
                side = int(corpus.side == "generated" or not corpus.control)
                view = view.with_side(side, corpus.name)
            if label in measure.filter_values:
                view = replace(view, filter=view.filter.changed(**{measure.name: [label]}))
            if measure is DEPRESSION:  # Compare must read the scorer that drew the bar
                view = replace(view, depression_scorer=scorer)
            await self.explorer.read_posts(view, side)

    def action_toggle_controls(self) -> None:
        self.explorer.change_view(controls=not self.view.controls)

    def action_toggle_intervals(self) -> None:
        self.explorer.change_view(intervals=not self.view.intervals)


def _notes(comparison: Comparison) -> list[str]:
    return [
        "These are the shares in all posts of each side. The Answer page matches the sides by disability, counts a "
        "post once if two corpora hold it, and says which gaps are clear.",
        NOT_A_DIAGNOSIS,
        f"To change the scorer, use {in_the_menu('app.choose_depression_scorer')}.",
        PROMPTS_ARE_THE_UNIT,
        *estimate_notes(comparison),
        *summary_notes(comparison, with_citations=True),
    ]
