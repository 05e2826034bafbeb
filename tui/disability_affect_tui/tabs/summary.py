"""Summary: the study's three results under the filter, the real posts beside each model."""

from asyncio import to_thread
from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from disability_affect.analysis.selecting import not_filtered_note, select
from disability_affect.analysis.summary import CorpusSummary, summarise
from disability_affect.measures import DEPRESSION_LIGHT, NOT_A_DIAGNOSIS
from disability_affect.records import CONTROL, Corpus
from disability_affect.store.corpora import visible_corpora
from disability_affect.store.study import Study
from disability_affect_tui.actions import bindings
from disability_affect_tui.parts import plain
from disability_affect_tui.tabs.tab import ExplorerTab
from disability_affect_tui.view import View
from disability_affect_tui.widgets.post_pane import widening_offer
from disability_affect_tui.widgets.summary_chart import SummaryChart


class SummaryTab(ExplorerTab):
    BINDINGS: ClassVar[list[BindingType]] = bindings("summary")
    DEFAULT_CSS = """
    SummaryTab {
        & > VerticalScroll { padding: 0 0 0 1; scrollbar-gutter: stable; scrollbar-size-vertical: 1; }
        .notice { color: $text-warning; }
        .footnote { color: $text-muted; margin-top: 1; }
    }
    """

    def __init__(self) -> None:
        super().__init__(id="summary")
        self.notice, self.chart, self.footnote = (
            Static(classes="notice"),
            SummaryChart(),
            Static(classes="footnote"),
        )

    def compose(self) -> ComposeResult:
        yield VerticalScroll(self.notice, self.chart, self.footnote)

    def take_focus(self) -> None:
        self.screen.set_focus(self.query_one(VerticalScroll))

    async def load(self) -> None:
        view = self.explorer.view
        summaries, has_controls = await to_thread(_summaries, self.explorer.study, view)
        notes = dict.fromkeys(not_filtered_note(item.selection) for item in summaries)
        notices = [f"* {note}" for note in notes if note]
        notices += filter(
            None, (f"{widening_offer(item.selection, item.n)} {item.caveat}".strip() for item in summaries)
        )
        if empty := [item.corpus.name for item in summaries if not item.n]:
            notices.append(
                f"No post matches in {', '.join(empty)}. Press f to change the filter or x to clear it."
            )
        if view.controls and not has_controls:
            notices.append(
                "This study has no controls yet. Press p for the published ones, or g to generate some."
            )
        self.notice.display = bool(notices)
        self.notice.update(plain("\n".join(notices)))
        self.chart.show(summaries)
        light = any(item.selection.depression_scorer == DEPRESSION_LIGHT for item in summaries)
        caveat = (
            " depression-light is a rough stand-in that flags more generated posts than the paper's model."
        )
        self.footnote.update(
            plain(f"{NOT_A_DIAGNOSIS}{caveat * light} Press d to choose the depression scorer.")
        )

    def action_toggle_controls(self) -> None:
        self.explorer.set_view(replace(self.explorer.view, controls=not self.explorer.view.controls))

    def action_toggle_intervals(self) -> None:
        self.explorer.set_view(replace(self.explorer.view, intervals=not self.explorer.view.intervals))


def _summaries(study: Study, view: View) -> tuple[list[CorpusSummary], bool]:
    corpora = visible_corpora(study)
    in_panes = [corpus.name for corpus in view.pane_corpora(corpora) if corpus]
    with_controls = view.controls or CONTROL in view.filter.disability

    def shown(corpus: Corpus) -> bool:
        if view.filter.corpus:
            return corpus.name in in_panes or (
                with_controls and corpus.name.removesuffix("-control") in in_panes
            )
        return with_controls or not corpus.control

    selections = select(
        study, list(filter(shown, corpora)), view.filter, view.depression_scorer, view.widened
    )
    return [summarise(study, selection) for selection in selections], any(
        corpus.control for corpus in corpora
    )
