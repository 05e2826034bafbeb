"""The explorer: its tabs, its jobs, and what they all share."""

import signal
import time
from asyncio import get_running_loop, to_thread, wait_for
from contextlib import suppress
from importlib import import_module

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.events import Event, Key, Paste, ScreenResume
from textual.geometry import Offset, Size
from textual.screen import Screen
from textual.widgets import Static
from textual.worker import Worker

from disability_affect.domain.records import BUILT_IN_SAMPLE_NOTICE
from disability_affect.open_study import OpenStudy
from disability_affect.runtime.crash_log import explain_failure
from disability_affect.store.tables.corpora import visible_corpora
from disability_affect_tui.explorer import screens
from disability_affect_tui.explorer.actions import ACTIONS, bindings
from disability_affect_tui.explorer.base import ExplorerBase
from disability_affect_tui.explorer.escape_key import tell_escape_from_alt
from disability_affect_tui.explorer.focus_point import focus_point
from disability_affect_tui.explorer.job_queue import QueuedJob
from disability_affect_tui.explorer.keys import key, keys_of, remap
from disability_affect_tui.explorer.navigation import Navigation
from disability_affect_tui.explorer.parts import plain, update
from disability_affect_tui.explorer.repainting import repaint_moved_widgets
from disability_affect_tui.explorer.tabs.compare import ComparePage
from disability_affect_tui.explorer.typed_ahead import TypedAhead
from disability_affect_tui.explorer.widgets.bars import Bar, KeyHints, TabBar
from disability_affect_tui.explorer.widgets.comparison_bar import ComparisonBar
from disability_affect_tui.explorer.widgets.page_list import PageList
from disability_affect_tui.shared.bookmarks import (
    Bookmark,
    is_first_start,
    load_bookmark,
    note_the_start,
    save_bookmark,
)
from disability_affect_tui.shared.settings import Settings

_TICK_SECONDS = 0.2
_BOOKMARK_SECONDS = 3
# The style sheet has a class for each.
_HEIGHTS = [(0, "-low"), (24, "-high")]
_WIDTHS = [(0, "-narrow"), (80, "-wide")]
_RELOAD_SECONDS_DURING_A_JOB = 1.0
_PRELOAD_AFTER_SECONDS = 0.7
_BACKUP_SECONDS = 120
_LONGEST_BLANK_SECONDS = 0.3


def _preload() -> None:
    """What the menu and Findings need, so that neither they nor the start wait for it."""
    from disability_affect.operations.registry import operations

    for module in ("scipy.optimize", "polars", "disability_affect.results"):
        import_module(module)
    operations()


def _first_steps(size: Size) -> str:
    from disability_affect.ingest.paper_files import paper_download

    load = key("app.load_paper")
    collect = key("app.tab_sources")
    generate = key("app.generate")
    if size.width < 80 or size.height < 24:
        return f"{load} loads the study, {collect} adds real posts, {generate} tries a model"
    return (
        f"{BUILT_IN_SAMPLE_NOTICE} To begin:\n"
        f"1. Press {load} to load the published study ({paper_download()}).\n"
        f"2. Press {key('app.tab_findings')} for its findings.  3. Press {generate} to try your own model."
    )


class _MainScreen(Screen[None], inherit_bindings=False):  # tab is one of the actions
    AUTO_FOCUS = ""  # the first pane would take it from the one that the reader left

    def on_screen_resume(self, event: ScreenResume) -> None:
        """At the start every widget has only just been styled."""
        if not self.stack_updates:
            event.refresh_styles = False

    def _compositor_refresh(self) -> None:
        """While updates are held back, as at the start, Textual would draw the screen and throw that away."""
        if not self.app._batch_count:
            super()._compositor_refresh()


class Explorer(Navigation):
    TITLE = "disability-affect-tui"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = bindings("app")
    CSS_PATH = "explorer.tcss"
    VERTICAL_BREAKPOINTS = _HEIGHTS
    HORIZONTAL_BREAKPOINTS = _WIDTHS

    def __init__(
        self, study: OpenStudy, settings: Settings | None = None, bookmark: Bookmark | None = None
    ) -> None:
        self._saved_bookmark = bookmark or Bookmark()
        super().__init__(study, settings or Settings(), self._saved_bookmark)
        self._new_keys = remap(self.settings.keys)
        self.failure: str | None = None
        self._shown_revision = (-1, -1)
        self._reloaded_at = 0.0
        self._has_real_posts = False
        self._typed_ahead = TypedAhead(self, super().on_event)
        tell_escape_from_alt()
        repaint_moved_widgets()

    async def on_event(self, event: Event) -> None:
        if isinstance(event, Key | Paste) and not event.is_forwarded:
            await self._typed_ahead.take(event)
        else:
            await super().on_event(event)

    @property
    def cursor_position(self) -> Offset:
        """Textual reads this whenever it draws."""
        return focus_point(self.focused) if self.screen_stack and self.focused else Offset()

    @cursor_position.setter
    def cursor_position(self, _: Offset) -> None:
        """Ignore the position that a text field reports, as the getter works it out."""

    def get_default_screen(self) -> Screen[None]:
        """It starts with the classes of a roomy terminal, as each change of them styles every widget again."""
        return _MainScreen(id="_default", classes="-high -wide")

    def refresh_css(self, animate: bool = True) -> None:
        """Before any widget exists, the theme's colours are all that is needed of this."""
        if self.screen_stack and self.screen.children:
            super().refresh_css(animate)
        else:
            self.stylesheet.set_variables(self.get_css_variables())

    def compose(self) -> ComposeResult:
        self.page = self.compare = ComparePage(self._saved_bookmark)
        self.pages = {"compare": self.compare}
        self.page_list = PageList()
        self.body = Horizontal(self.page_list, self.compare, id="body")
        self.tab_bar = TabBar(is_first_start())
        self.comparison_bar = ComparisonBar()
        self.banner = Static(id="banner")
        yield from (self.tab_bar, self.comparison_bar, self.banner, self.body, KeyHints())

    async def on_mount(self) -> None:
        self.set_keymap(self._new_keys)
        for action in ACTIONS:
            if keys_of(action) and not action.keys:
                self.bind(",".join(keys_of(action)), f"on_this_page('{action.id}')", show=False)
        await self.show_page("compare")
        self._typed_ahead.hold()
        self.set_interval(_BOOKMARK_SECONDS, self._keep_place)
        self.set_interval(_BACKUP_SECONDS, lambda: self.run_worker(self.study.back_up_work, thread=True))
        self.set_interval(_TICK_SECONDS, self._tick)
        self.set_timer(_PRELOAD_AFTER_SECONDS, lambda: self.run_worker(_preload, thread=True))

        if hasattr(signal, "SIGHUP") and not self.is_headless:
            get_running_loop().add_signal_handler(signal.SIGTERM, self.call_later, self.action_quit, False)
        # Textual draws nothing until this returns, which saves drawing the empty panes first.
        with suppress(TimeoutError):
            await wait_for(self.compare.has_shown_posts.wait(), _LONGEST_BLANK_SECONDS)
        self.call_after_refresh(self.compare.has_been_drawn.set)

    def on_unmount(self) -> None:
        note_the_start()
        self.queue.stop_all()

    def _handle_exception(self, error: Exception) -> None:
        """A traceback on the screen would help no researcher, and its local variables may hold posts."""
        if self.is_headless:
            super()._handle_exception(error)
        else:
            self.failure = explain_failure(error)
            self.exit(return_code=1)

    def _keep_place(self, even_if_unchanged: bool = False) -> None:
        """Save the reader's place, which also makes this the most recent study."""
        places = tuple(pane.place for pane in self.compare.panes)
        bookmark = Bookmark(self.view, places, self.compare.side, self.warned)
        if even_if_unchanged or bookmark != self._saved_bookmark:
            self._saved_bookmark = bookmark
            save_bookmark(self.study, bookmark)

    def reload(self) -> None:
        self._shown_revision = self.study.revision
        self._reloaded_at = time.monotonic()
        self.page.reload()
        self.comparison_bar.reload()
        self._banner_loader: Worker[None] = self.run_worker(self._load_banner, group="load", exclusive=True)
        self.redraw_bars()

    def redraw_bars(self) -> None:
        for bar in self.query(Bar):
            bar.redraw()

    @property
    def is_up_to_date(self) -> bool:
        is_shown = self._shown_revision == self.study.revision and not self.page.is_loading
        return is_shown and not self._typed_ahead.is_busy

    def reload_if_changed(self) -> None:
        pause = _RELOAD_SECONDS_DURING_A_JOB if self.queue.active else 0
        is_due = time.monotonic() - self._reloaded_at >= pause
        if self._shown_revision != self.study.revision and not self.page.is_loading and is_due:
            self.reload()

    def start_job(self, job: QueuedJob) -> None:
        self.queue.start(job)
        self._tick()

    def on_explorer_base_job_ended(self, event: ExplorerBase.JobEnded) -> None:
        job = event.job
        said = f"{job.title}: {job.outcome} {job.way_on if job.status == 'done' else ''}"
        self.say(said.strip(), "error" if job.status == "failed" else "information")
        if job.status == "failed" and job.error and job.on_failure:
            job.on_failure(job.error)
        if job.status == "done" and job.on_success and len(self.screen_stack) == 1:
            job.on_success()
        self._tick()

    def _tick(self) -> None:
        if not self.is_running:
            return
        self._warn_if_due()
        self.tab_bar.redraw()
        waited = time.monotonic() - self._reloaded_at
        self.note_loading(self.page.is_loading and waited > _TICK_SECONDS and not self.queue.active)
        self.page.tick()
        self.reload_if_changed()

    def _warn_if_due(self) -> None:
        if self._has_real_posts and self.must_warn and len(self.screen_stack) == 1:
            self.push_screen(screens.preferences.ContentNote())

    async def _load_banner(self) -> None:
        with self.failures_shown():
            corpora = await to_thread(visible_corpora, self.study.store)
            self.banner.display = any(corpus.kind == "sample" for corpus in corpora)
            if self.banner.display:
                update(self.banner, plain(_first_steps(self.size)))
            self._has_real_posts = any(corpus.kind == "real" for corpus in corpora)
            self._warn_if_due()
            view = self.view
            mended = await to_thread(view.without_lost_values, self.study)
            if self.view == view:
                self.set_view(mended)

    async def switch_to(self, study: OpenStudy) -> None:
        self._keep_place(even_if_unchanged=True)
        self.workers.cancel_all()
        earlier = self.study
        earlier_pages = list(self.pages.values())
        self._saved_bookmark = load_bookmark(study)
        self._take(study, self._saved_bookmark)
        self._has_real_posts = False
        self.tab_bar.is_first_start = False
        self.page = self.compare = ComparePage(self._saved_bookmark)
        self.compare.has_been_drawn.set()
        self.pages = {"compare": self.compare}
        await self.body.remove_children(earlier_pages)
        await self.body.mount(self.compare)
        await self.show_page("compare")
        self._keep_place(even_if_unchanged=True)
        await to_thread(earlier.close)

    def save_unfinished(self) -> None:
        """It draws nothing, so it works even when the terminal has gone."""
        for screen in self.screen_stack:
            if isinstance(screen, screens.dialog.Dialog):
                screen.before_quitting()
        self._keep_place()

    async def action_quit(self, ask: bool = True) -> None:
        with self.failures_shown():
            self.save_unfinished()
        if ask and self.queue.active and not isinstance(self.screen, screens.dialog.Dialog):
            text = "A job is still running. What it has finished is saved, and starting it again resumes it."
            self.ask(screens.dialog.Confirm("Quit?", text, "Quit"), lambda _: self.exit())
        else:
            self.exit()
