"""The explorer: its tabs, its jobs, and the actions that work on every tab."""

import signal
import time
from asyncio import get_running_loop, to_thread
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib import import_module
from typing import ClassVar

from textual.app import App, ComposeResult
from textual.binding import BindingType
from textual.message import Message
from textual.notifications import SeverityLevel
from textual.widgets import Static
from textual.worker import Worker

from disability_affect.analysis.paging import posts_of
from disability_affect.analysis.selecting import depression_scorers, filter_choices
from disability_affect.coding.marking import chosen_excerpts
from disability_affect.crash_log import explain_failure
from disability_affect.filters import Filter
from disability_affect.records import SAMPLE_NOTICE, Excerpt, Post
from disability_affect.store.corpora import visible_corpora
from disability_affect.store.reading import read_keys
from disability_affect.store.study import Revision, Study
from disability_affect.store.undo import undo
from disability_affect.text import printable
from disability_affect_tui import screens
from disability_affect_tui.actions import Action, bindings
from disability_affect_tui.job_queue import JobQueue, QueuedJob
from disability_affect_tui.parts import plain
from disability_affect_tui.screens.dialog import Confirm, Dialog, Result, typed_path
from disability_affect_tui.tabs.compare import CompareTab
from disability_affect_tui.tabs.data import DataTab
from disability_affect_tui.tabs.excerpts import ExcerptsTab
from disability_affect_tui.tabs.summary import SummaryTab
from disability_affect_tui.tabs.tab import ExplorerTab
from disability_affect_tui.tabs.words import WordsTab
from disability_affect_tui.view import View
from disability_affect_tui.widgets.bars import Bar, FilterBar, KeyHints, TabBar

_TICK_SECONDS = 0.2
_RELOAD_SECONDS_DURING_A_JOB = 1.0


_PRELOAD_AFTER_SECONDS = 0.7


def _preload() -> None:
    """What Summary and Words need, so that neither the start nor they wait for it."""
    for module in ("scipy.special", "disability_affect.analysis.words"):
        import_module(module)


class Explorer(App[None]):
    TITLE = "disability-affect-tui"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = bindings("app")
    CSS = """
    #banner { display: none; padding: 0 1; background: $warning-muted; color: $text-warning; }
    ToastRack { margin-bottom: 2; }
    """

    @dataclass
    class JobEnded(Message):
        job: QueuedJob

    def __init__(self, study: Study, view: View | None = None) -> None:
        super().__init__()
        self.animation_level = "none"
        self.study = study
        self.view = replace(view or View(), tags=self.no_color)
        self.reviewer = ""
        self.failure: str | None = None
        self.queue = JobQueue(lambda job: self.post_message(self.JobEnded(job)), self.say)
        self._shown_revision, self._reloaded_at = Revision(-1, -1), 0.0
        self.is_slow_to_load = False
        if not visible_corpora(study):
            from disability_affect.ingest.sample import add_sample_if_empty

            add_sample_if_empty(study)
        self.read = read_keys(study)

    def compose(self) -> ComposeResult:
        self.compare, self.summary, self.excerpts, self.data = (
            CompareTab(),
            SummaryTab(),
            ExcerptsTab(),
            DataTab(),
        )
        self.tabs: dict[str, ExplorerTab] = {
            tab.key_scope: tab for tab in (self.compare, self.summary, WordsTab(), self.excerpts, self.data)
        }
        self.tab: ExplorerTab = self.compare
        self.tab_bar = TabBar()
        self.banner = Static(id="banner")
        yield from (self.tab_bar, self.banner, FilterBar(), *self.tabs.values(), KeyHints())

    def on_mount(self) -> None:
        self.action_show_tab("compare")
        self.set_interval(_TICK_SECONDS, self._tick)
        self.set_timer(_PRELOAD_AFTER_SECONDS, lambda: self.run_worker(_preload, thread=True))

        if hasattr(signal, "SIGHUP") and not self.is_headless:
            get_running_loop().add_signal_handler(signal.SIGTERM, self.call_later, self.action_quit, False)

    def on_unmount(self) -> None:
        self.queue.stop_all()

    def _handle_exception(self, error: Exception) -> None:
        """A traceback on the screen would help no researcher, and its local variables may hold posts."""
        if self.is_headless:
            super()._handle_exception(error)
        else:
            self.failure = explain_failure(error)
            self.exit(return_code=1)

    def set_view(self, view: View) -> None:
        if view.filter != self.view.filter:
            view = replace(view, widened=(), paused=False)
        if view != self.view:
            self.view = view
            self.reload()

    def reload(self) -> None:
        self._shown_revision, self._reloaded_at = self.study.revision, time.monotonic()
        self.tab.reload()
        self._banner_loader: Worker[None] = self.run_worker(self._load_banner, group="banner", exclusive=True)
        self.redraw_bars()

    def redraw_bars(self) -> None:
        for bar in self.query(Bar):
            bar.refresh(layout=isinstance(bar, FilterBar))

    @property
    def is_up_to_date(self) -> bool:
        return self._shown_revision == self.study.revision and not self.tab.is_loading

    def say(self, text: str, severity: SeverityLevel = "information") -> None:
        self.notify(printable(text), severity=severity, markup=False, timeout=max(4, len(text) / 15))

    def ask(self, dialog: Dialog[Result], then: Callable[[Result], object]) -> None:
        """`then` is not called if the dialog is closed without an answer."""

        def answered(result: Result | None) -> None:
            if result is not None:
                then(result)

        self.push_screen(dialog, answered)

    @contextmanager
    def failures_shown(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.say(explain_failure(error), "error")

    def start_job(self, job: QueuedJob) -> None:
        self.queue.start(job)
        self.data.jobs.move_cursor(row=0)
        self._tick()

    def on_explorer_job_ended(self, event: JobEnded) -> None:
        job = event.job
        self.say(f"{job.title}: {job.outcome}", "error" if job.status == "failed" else "information")
        if job.status == "failed" and job.error and job.on_failure:
            job.on_failure(job.error)
        self._tick()

    def _tick(self) -> None:
        if not self.is_running:
            return
        self.tab_bar.refresh()
        slow = (
            self.tab.is_loading
            and time.monotonic() - self._reloaded_at > _TICK_SECONDS
            and not self.queue.active
        )
        if slow != self.is_slow_to_load:
            self.is_slow_to_load = slow
            self.redraw_bars()
        self.tab.tick()
        pause = _RELOAD_SECONDS_DURING_A_JOB if self.queue.active else 0
        if (
            not self.is_up_to_date
            and not self.tab.is_loading
            and time.monotonic() - self._reloaded_at >= pause
        ):
            self.reload()

    async def _load_banner(self) -> None:
        with self.failures_shown():
            corpora = await to_thread(visible_corpora, self.study)
            self.banner.display = any(corpus.kind == "sample" for corpus in corpora)
            if self.banner.display:
                from disability_affect.ingest.paper_files import download_in_words

                self.banner.update(
                    plain(f"{SAMPLE_NOTICE} Press p to load the published study ({download_in_words()}).")
                )
            names = {corpus.name for corpus in corpora}
            if not names.issuperset(self.view.filter.corpus):  # it has been hidden, renamed or deleted
                self.set_view(replace(self.view, filter=replace(self.view.filter, corpus=())))

    def action_palette(self) -> None:
        self.ask(screens.Palette(), lambda action: self.call_later(self._run_from_palette, action))

    async def _run_from_palette(self, action: Action) -> None:
        if action.scope in self.tabs:
            self.action_show_tab(action.scope)
        await self.run_action(action.call, self.tabs.get(action.scope, self))

    def action_show_tab(self, name: str) -> None:
        self.tab = self.tabs[name]
        for tab in self.tabs.values():
            tab.display = tab is self.tab
        self.tab.take_focus()
        self.reload()

    async def action_filter(self) -> None:
        choices, corpora = (
            await to_thread(filter_choices, self.study),
            await to_thread(visible_corpora, self.study),
        )
        self.push_screen(screens.EditFilter(choices, corpora))

    def action_search(self) -> None:
        self.push_screen(screens.Search())

    def action_clear_filter(self) -> None:
        self.set_view(replace(self.view, filter=Filter()))

    def action_pause(self) -> None:
        if self.tab.unfinished:
            self.set_view(replace(self.view, paused=not self.view.paused))

    def action_widen(self) -> None:
        """Leaves out the activity for real posts, then the disability too, then neither."""
        in_use = tuple(facet for facet in ("activity", "disability") if getattr(self.view.filter, facet))
        widened = in_use[: (len(self.view.widened) + 1) % (len(in_use) + 1)]
        self.set_view(replace(self.view, widened=widened))

    def action_toggle_emotion(self, emotion: str) -> None:
        self.set_view(replace(self.view, emotions=self.view.emotions ^ {emotion}))

    async def action_choose_depression_scorer(self) -> None:
        names = await to_thread(depression_scorers, self.study)
        options = {"automatic: deproberta if every post in view has it": "", **{name: name for name in names}}
        note = "The scorers disagree on many posts, so a comparison never mixes them."
        self.ask(
            screens.Choose("Depression scorer", options, self.view.depression_scorer or "", note),
            lambda name: self.set_view(replace(self.view, depression_scorer=name or None)),
        )

    async def action_load_paper(self) -> None:
        from disability_affect.ingest.paper import has_paper
        from disability_affect.ingest.paper_files import download_in_words

        if await to_thread(has_paper, self.study):
            self.say("The published study is already loaded.")
        elif not any(job.kind == "import" for job in self.queue.active):
            self.say(f"Downloading the published study ({download_in_words()}).")
            screens.start_import(self, None)

    def action_generate(self) -> None:
        self.push_screen(screens.StartGeneration())

    async def action_export(self) -> None:
        study, view, choices = (
            self.study,
            self.view,
            dict[str, Callable[[], Sequence[Excerpt] | Sequence[Post]]](),
        )
        if self.tab is self.excerpts and (picked := self.excerpts.ticked or self.excerpts.excerpts):
            choices["ticked excerpts" if self.excerpts.ticked else "listed excerpts"] = lambda: picked
        if excerpts := (await to_thread(chosen_excerpts, study, Filter()))[0]:
            choices["all excerpts"] = lambda: excerpts
        choices["the posts in Compare"] = lambda: posts_of(study, view.pane_selections(study), view.sort)
        self.push_screen(screens.Export(choices))

    def action_back_up(self) -> None:
        from disability_affect.export.files import back_up

        name = {"File": f"{self.study.path.stem}-{time.strftime('%Y-%m-%d-%H%M')}.duckdb"}
        note = "A notebook can open the copy while you work on. It holds every post in full."
        self.push_screen(
            screens.SmallForm(
                "Copy the study", name, note, "Save", lambda file: back_up(self.study, typed_path(file))
            )
        )

    async def action_undo(self) -> None:
        with self.failures_shown():
            self.say(await to_thread(undo, self.study))

    async def copy_quote(self, excerpt: Excerpt) -> None:
        """Through the terminal (OSC 52), which works over SSH too."""
        from disability_affect.export.bundle import citation

        self.copy_to_clipboard(printable(await to_thread(citation, self.study, excerpt)))
        self.say("Copied with its citation, if your terminal allows programs to copy.")

    def action_help(self) -> None:
        self.push_screen(screens.help_page(self.tab.key_scope))

    def action_about(self) -> None:
        self.push_screen(screens.about_page())

    def save_unfinished(self) -> None:
        """It draws nothing, so it works even when the terminal has gone."""
        for screen in self.screen_stack:
            if isinstance(screen, Dialog):
                screen.before_quitting()

    async def action_quit(self, ask: bool = True) -> None:
        with self.failures_shown():
            self.save_unfinished()
        if ask and self.queue.active and not isinstance(self.screen, Dialog):
            text = "A job is still running. What it has finished is saved, and starting it again resumes it."
            self.ask(Confirm("Quit?", text, "Quit"), lambda _: self.exit())
        else:
            self.exit()
