"""What the pages of Findings share: a sentence on top, a chart, and their method one key away."""

from asyncio import to_thread
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from disability_affect.compare.comparing import compare
from disability_affect.domain.errors import StudyError
from disability_affect.domain.results import ResultTable
from disability_affect.domain.sides import Sides
from disability_affect.present.notes import AN_ESTIMATE, ONE_LANGUAGE
from disability_affect.results import findings_between
from disability_affect.runtime.jobs import Job
from disability_affect_tui.explorer import screens
from disability_affect_tui.explorer.actions import Action, bindings
from disability_affect_tui.explorer.background import read_in_background
from disability_affect_tui.explorer.keys import key
from disability_affect_tui.explorer.pages import PAGES
from disability_affect_tui.explorer.parts import MUTED, plain, update
from disability_affect_tui.explorer.tabs.page import TabPage
from disability_affect_tui.explorer.themes import colours_of
from disability_affect_tui.explorer.widgets.row_chart import PairedBars, RowChart
from disability_affect_tui.explorer.wording import failure_in_words, for_the_explorer
from disability_affect_tui.shared.headline import NO_FINDING_IN_THE_SAMPLE
from disability_affect_tui.shared.view import View

Value = TypeVar("Value")
Answer = TypeVar("Answer")
_WORKING = "Working this out…"


class FindingsPage(TabPage, Generic[Value]):
    """`Value` is what a row of its chart stands for."""

    BINDINGS = bindings("findings")
    DEFAULT_CSS = """
    FindingsPage {
        & > .opening { height: auto; max-height: 55%; padding: 0 1; margin-bottom: 1; scrollbar-size-vertical: 1; }
        & > .closing { height: auto; max-height: 4; padding: 0 1; }
    }
    """
    SCOPED_CSS = False

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.sentence = Static()
        self.chart = RowChart[Value]()
        self.closing = Static(classes="closing")
        self.method: list[str] = []  # and limits, as paragraphs
        self._said = Content()
        self._job: Job | None = None
        self._shown_for: View | None = None

    def compose(self) -> ComposeResult:
        yield from (self.opening(), self.chart, self.closing)

    def opening(self) -> VerticalScroll:
        return VerticalScroll(self.sentence, classes="opening", can_focus=False)

    def take_focus(self) -> None:
        self.screen.set_focus(self.chart)

    def hint_for(self, action: Action) -> str:
        return action.hint if action.name == "details" else super().hint_for(action)

    def own_view(self) -> View:
        """A page about every theme, for example, leaves the theme out of the filter."""
        return self.view

    async def work_out(self, sides: Sides) -> None:
        raise NotImplementedError

    async def load(self) -> None:
        view = self.own_view()
        if self._shown_for is None or view.comparing_as(self._shown_for) != view:
            self.show_only(_WORKING)  # the last answer must not stand under the new comparison
        sides = await self.explorer.sides_of(view)
        if reason := _why_nothing_is_compared(sides):
            self.show_only(reason)
        elif await self.search_to_the_end(
            sides.selections, lambda: self.show_only("This follows the search.")
        ):
            try:
                await self.work_out(sides)
            except StudyError as error:
                self.show_only(failure_in_words(error))
            self._shown_for = view

    async def in_background(self, work: Callable[[Job], Answer]) -> Answer:
        self._job = job = Job()
        try:
            return await read_in_background(self.study, lambda: work(job), job)
        finally:
            self._job = None

    async def findings(self, sides: Sides) -> ResultTable:
        (table,) = (
            await self.in_background(lambda job: findings_between(self.study.store, sides, job))
        ).tables
        return table

    def tick(self) -> None:
        if self._job and self._job.progress.total and self._shown_for is None:
            update(self.sentence, plain(f"{_WORKING} {self._job.progress}"))

    def show_only(self, text: str) -> None:
        self._shown_for = None
        self.method = []
        self.say_on_top(plain(text))
        self.clear()

    def clear(self) -> None:
        self.chart.show([])
        self.close_with("")

    def open_with(self, sides: Sides, claim: str, grounds: str = "", notes: Sequence[str] = ()) -> None:
        """Of the notes, only those that say that posts were left out of the figures stay in sight."""
        self.method = [for_the_explorer(note) for note in dict.fromkeys(notes) if note]
        if sides.has_sample:
            claim = NO_FINDING_IN_THE_SAMPLE
            grounds = ""
        estimates = [note for note in self.method if note.startswith((AN_ESTIMATE, ONE_LANGUAGE))]
        after = for_the_explorer(" ".join(filter(None, [grounds, *estimates])))
        self.say_on_top(plain(for_the_explorer(claim), "bold") + plain(f" {after}".rstrip()))

    def say_on_top(self, sentence: Content) -> None:
        self._said = sentence
        update(self.sentence, sentence)

    def close_with(self, text: str) -> None:
        self.closing.display = bool(text)
        update(self.closing, plain(for_the_explorer(text), MUTED))

    def bars_for(self, sides: Sides, names: Sequence[str]) -> PairedBars:
        colours = colours_of(self.app)
        return PairedBars(names, (colours.real, colours.generated), len(sides.right.pool) > 1)

    def action_details(self) -> None:
        text = Content("\n\n").join([self._said, *map(plain, self.method)])
        self.app.push_screen(
            screens.dialog.TextPage(f"{PAGES[self.id or ''].title}: method and limits", text)
        )

    def action_all_figures(self) -> None:
        study = self.study
        view = self.view
        page = screens.result_page.ResultPage(
            "Every finding",
            lambda job: findings_between(study.store, view.sides(study), job, in_full=True).tables,
        )
        self.app.push_screen(page)

    async def action_heat_map(self) -> None:
        sides = await to_thread(self.view.sides, self.study)
        if selections := (await to_thread(compare, self.study.store, sides.scope)).selections:
            self.app.push_screen(screens.heat_map.HeatMap(selections, next(iter(sides.right.names), None)))


def _why_nothing_is_compared(sides: Sides) -> str:
    if not sides.left.pool:
        return (
            f"There are no real posts yet. Press {key('app.load_paper')} to load the published study, "
            f"or {key('app.tab_sources')} to collect or import some."
        )
    if not sides.right.pool:
        return f"There are no generated posts yet. Press {key('app.generate')} to evaluate a model."
    if sides.left.names == sides.right.names:
        return f"Both sides show the same posts. Press {key('app.compare')} to choose two different ones."
    return ""
