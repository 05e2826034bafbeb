"""Result tables, worked out off the UI thread."""

from collections.abc import Callable, Iterable

from textual.app import ComposeResult
from textual.containers import ScrollableContainer
from textual.content import Content
from textual.widgets import Static

from disability_affect.analysis.registry import analyses
from disability_affect.domain.records import Post
from disability_affect.domain.results import ResultTable
from disability_affect.present.cells import text_tables
from disability_affect.present.notes import without_repeated_notes
from disability_affect.present.tables import text_lines
from disability_affect.runtime.jobs import Job
from disability_affect_tui.explorer.actions import fixed_keys
from disability_affect_tui.explorer.background import read_in_background
from disability_affect_tui.explorer.base import ExplorerBase
from disability_affect_tui.explorer.parts import MUTED, plain, update
from disability_affect_tui.explorer.screens.dialog import Dialog
from disability_affect_tui.explorer.screens.small_form import SmallForm
from disability_affect_tui.explorer.wording import for_the_explorer
from disability_affect_tui.shared.typed import whole_number

_WIDEST = 132


class ResultPage(Dialog[None]):
    BINDINGS = fixed_keys({"q": "close"})
    DEFAULT_CSS = """
    ResultPage > Vertical.frame { width: 132; height: 100%; }
    ResultPage ScrollableContainer { height: 1fr; scrollbar-size: 1 1; }
    ResultPage ScrollableContainer > Static { width: auto; }
    """

    def __init__(self, heading: str, work: Callable[[Job], Iterable[ResultTable]]) -> None:
        super().__init__(heading, "arrows scroll · esc closes")
        self._work = work
        self._job = Job()
        self.text = Static("Working…")
        self._tables: list[ResultTable] = []

    def body(self) -> ComposeResult:
        yield from (self.status, ScrollableContainer(self.text))

    def on_mount(self) -> None:
        self._ticker = self.set_interval(0.5, lambda: update(self.text, plain(f"{self._job.progress}…")))
        self.run_worker(self._load(), group="load")

    def on_unmount(self) -> None:
        self._job.cancel()

    def on_resize(self) -> None:
        if self._tables:
            self._draw()

    async def _load(self) -> None:
        with self.failures_shown():
            self._tables = await read_in_background(
                self.study, lambda: list(self._work(self._job)), self._job
            )
        self._ticker.stop()
        self._draw()

    def _draw(self) -> None:
        width = min(self.app.size.width, _WIDEST) - 6
        styles = {"title": "bold $text-accent", "heading": "bold", "lead": "bold", "row": "", "note": MUTED}
        blocks = []
        for table in (
            part
            for result in without_repeated_notes(self._tables)
            for part in text_tables(result, drawing=True)
        ):
            lines = text_lines(table.worded(for_the_explorer), width)
            blocks.append(Content("\n").join(plain(line, styles[role]) for role, line in lines))
        self.text.update(Content("\n\n").join(blocks))


def open_analysis(explorer: ExplorerBase, name: str, side: int, post: Post | None) -> None:
    """Show an analysis of the corpora and the post in view. A form first asks for whatever else it needs."""
    analysis = analyses()[name]
    study = explorer.study
    view = explorer.view
    parameters = analysis.parameters
    given: dict[str, object] = {item.name: post.id for item in parameters if item.kind == "post" and post}
    asked = [item for item in parameters if item.required and item.kind in ("text", "figure", "count")]

    def show(_: object = None) -> None:
        page = ResultPage(analysis.title, lambda job: view.analysed(study, analysis, job, side, given).tables)
        explorer.push_screen(page)

    def read_form(*typed: str) -> str:
        for item, text in zip(asked, typed, strict=True):
            given[item.name] = whole_number(text, item.name) if item.kind == "count" else text
        return analysis.title

    if asked:
        boxes = {item.name.replace("_", " ").capitalize(): "" for item in asked}
        SmallForm(analysis.title, boxes, " ".join(item.help for item in asked), "Show", read_form).open(show)
    else:
        show()
