"""Models: the runs of the study, and the way to their findings."""

from dataclasses import dataclass, replace
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from disability_affect.analysis.summary import headline
from disability_affect.compare.selecting import select
from disability_affect.compare.sides import models_among
from disability_affect.domain.answers import Run
from disability_affect.domain.comparison import Scope
from disability_affect.domain.filters import Filter
from disability_affect.domain.records import Corpus
from disability_affect.domain.text import count_of
from disability_affect.generate.operations import generate, generation_task
from disability_affect.generate.plan import GenerationOptions
from disability_affect.open_study import OpenStudy
from disability_affect.present.numbers import percent
from disability_affect.present.runs import counts_in_words, run_in_full
from disability_affect.runtime.files import write_atomically
from disability_affect.runtime.settings_files import template_file
from disability_affect.store.tables.corpora import all_corpora, visible_corpora
from disability_affect.store.tables.runs import runs_in_detail
from disability_affect_tui.explorer import screens
from disability_affect_tui.explorer.actions import Action, bindings
from disability_affect_tui.explorer.background import query
from disability_affect_tui.explorer.parts import plain, update
from disability_affect_tui.explorer.screens.job_form import TaskPreview
from disability_affect_tui.explorer.tabs.page import TabPage
from disability_affect_tui.explorer.widgets.job_lines import JobLines
from disability_affect_tui.explorer.widgets.table import Table
from disability_affect_tui.explorer.wording import for_the_explorer

_NEW_RUN = ("Evaluate a model…", "", "", "")
_TEMPLATES = {"A plan": "plan", "The broad design": "broad", "The paper's design": "design"}
_HOW_TO_BEGIN = (
    "Name a model and, if you like, your own prompts. You will see the requests before any is sent."
)


@dataclass(frozen=True)
class _Entry:
    """A run, or generated posts that came from elsewhere."""

    corpus: Corpus
    run: Run | None
    has_variants: bool
    positive: float | None

    @property
    def is_unfinished(self) -> bool:
        return self.run is not None and self.run.status != "finished"


class RunsPage(TabPage):
    BINDINGS = bindings("models")
    DEFAULT_CSS = """
    RunsPage {
        & > Table { height: 1fr; }
        & > VerticalScroll { height: 40%; border: round $border-blurred; padding: 0 1; scrollbar-size-vertical: 1; }
    }
    """
    about = (
        "Each run, the newest first, and then the generated posts that were loaded or imported. "
        "Positive is the share of all of a corpus's posts, by VADER, whatever the filter."
    )

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.entries: list[_Entry] = []
        self.jobs = JobLines()
        self.table = Table("Model", "State", "Positive", "Stored")
        self.detail = Static("Reading the runs…")
        self._newest_run: int | None = None
        self._said = ""

    def compose(self) -> ComposeResult:
        yield from (self.jobs, self.table, VerticalScroll(self.detail, can_focus=False))

    def take_focus(self) -> None:
        self.screen.set_focus(self.table)

    @property
    def chosen(self) -> _Entry | None:
        return self.table.chosen([None, *self.entries])

    def hint_for(self, action: Action) -> str:
        if action.name == "details":
            return "details"
        if action.name != "open":
            return super().hint_for(action)
        if self.chosen is None:
            return "evaluate a model"
        return "resume" if self.chosen.is_unfinished and not self._is_generating else "its findings"

    @property
    def _is_generating(self) -> bool:
        return any(job.kind == generate.lane for job in self.explorer.queue.active)

    def action_details(self) -> None:
        self.app.push_screen(screens.dialog.TextPage("Models", plain(f"{self._said}\n\n{self.about}")))

    def tick(self) -> None:
        self.jobs.tick()

    async def load(self) -> None:
        self.tick()
        self.entries = await query(self.study, _entries, self.study)
        self.table.show([_NEW_RUN, *map(self._row, self.entries)])
        newest = next((entry.run.key for entry in self.entries if entry.run), None)
        if newest != self._newest_run:
            self._newest_run = newest
            self.table.move_cursor(row=1)
        self.on_data_table_row_highlighted()

    def _row(self, entry: _Entry) -> tuple[str, ...]:
        positive = "" if entry.positive is None else percent(entry.positive, 0)
        if entry.run is None:
            origin = "published" if "published" in entry.corpus.settings else "imported"
            state = "sample" if entry.corpus.kind == "sample" else origin
            return entry.corpus.name, state, positive, count_of(entry.corpus.size, "post")
        is_running = entry.run.status == "unfinished" and self._is_generating
        state = "running" if is_running else f"{entry.run.status} {entry.run.started_at[:10]}"
        return entry.corpus.name, state, positive, counts_in_words(entry.run)

    def on_data_table_row_highlighted(self) -> None:
        entry = self.chosen
        if entry is None:
            said = _HOW_TO_BEGIN
        else:
            said = (
                for_the_explorer(run_in_full(entry.run, with_findings=True))
                if entry.run
                else f"{entry.corpus.source}."
            )
        self._said = said
        update(self.detail, plain(said))
        self.explorer.redraw_bars()

    async def action_open(self) -> None:
        entry = self.chosen
        if entry is None:
            self.app.push_screen(screens.generating.EvaluateModel())
        elif entry.run and entry.is_unfinished and not self._is_generating:
            # Its corpus may have been renamed since.
            record = entry.run.options | {"corpus": entry.run.corpus}
            self.app.push_screen(
                TaskPreview(generate, lambda: generation_task(GenerationOptions.from_record(record)))
            )
        elif not entry.corpus.size:
            self.explorer.say(f"{entry.corpus.name} has no posts yet.")
        else:
            # A theme or a search that is left over from reading would leave little to measure.
            about = Filter(disability=self.view.filter["disability"], activity=self.view.filter["activity"])
            self.explorer.choose_view(replace(self.view, filter=about).with_side(1, entry.corpus.name))
            await self.explorer.show_page("prompts" if entry.has_variants else "answer")

    def action_templates(self) -> None:
        def save(name: str) -> None:
            with self.explorer.failures_shown():
                path = Path(f"{name}.toml").absolute()
                if not path.exists():
                    write_atomically(path, template_file(name))
                self.explorer.say(
                    f"Edit {path} in a text editor, and name it under More options when you evaluate."
                )

        self.explorer.ask(screens.choosing.Choose("Which example?", _TEMPLATES, None), save)

    def action_manage(self) -> None:
        if self.chosen and self.chosen.corpus.key and self.chosen.corpus.kind != "sample":
            self.app.push_screen(screens.corpus_menu.CorpusMenu(self.chosen.corpus))
        else:
            self.explorer.say("Choose a model in the list first.")


def _entries(study: OpenStudy) -> list[_Entry]:
    corpora = {corpus.name: corpus for corpus in all_corpora(study.store) if corpus.side == "generated"}
    runs = [run for run in runs_in_detail(study.store)[::-1] if "search" not in run.settings]
    for run in runs:  # one that got no answer has made no corpus
        corpora.setdefault(run.corpus, Corpus(run.corpus, "generated", "generated"))
    from_runs = {corpora[run.corpus].key for run in runs}
    others = [
        corpus
        for corpus in models_among(visible_corpora(study.store))
        if corpus.key not in from_runs and corpus.base_key not in from_runs and not corpus.is_from_a_search
    ]

    def entry(corpus: Corpus, run: Run | None) -> _Entry:
        has_variants = any(other.is_variant_of(corpus) and other.size for other in corpora.values())
        return _Entry(
            corpus, run, has_variants, headline(study.store, select(study.store, [corpus], Scope())).positive
        )

    return [*(entry(corpora[run.corpus], run) for run in runs), *(entry(corpus, None) for corpus in others)]
