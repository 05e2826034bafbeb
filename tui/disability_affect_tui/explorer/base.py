"""What the tabs, dialogs and widgets need of the explorer. It knows none of them, so no import runs in a circle."""

import os
from asyncio import Lock, to_thread
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeVar

from textual.app import App
from textual.message import Message
from textual.notifications import SeverityLevel
from textual.screen import Screen

from disability_affect.coding.store.coders import done_keys
from disability_affect.coding.store.reading_list import read_keys
from disability_affect.coding.wording import citation
from disability_affect.domain.distress import Folds
from disability_affect.domain.errors import UsageError
from disability_affect.domain.records import Excerpt
from disability_affect.domain.sides import Sides
from disability_affect.domain.text import printable
from disability_affect.open_study import OpenStudy
from disability_affect_tui.explorer.actions import Action
from disability_affect_tui.explorer.background import query
from disability_affect_tui.explorer.job_queue import JobQueue, QueuedJob
from disability_affect_tui.explorer.themes import THEMES
from disability_affect_tui.explorer.wording import failure_in_words
from disability_affect_tui.shared.bookmarks import Bookmark
from disability_affect_tui.shared.settings import Settings, save_setting
from disability_affect_tui.shared.view import Place, View

Chosen = TypeVar("Chosen")


class ShownPage(Protocol):
    unfinished: str
    minds_who_is_compared: bool

    @property
    def id(self) -> str | None: ...

    @property
    def scopes(self) -> tuple[str, ...]: ...

    @property
    def is_loading(self) -> bool: ...

    def hint_for(self, action: Action) -> str: ...

    def take_focus(self) -> None: ...

    def picked_for_export(self) -> tuple[str, Sequence[Excerpt]]: ...


class ExplorerBase(App[None]):
    page: ShownPage

    @dataclass
    class JobEnded(Message):
        job: QueuedJob

    def __init__(self, study: OpenStudy, settings: Settings, bookmark: Bookmark) -> None:
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.settings = settings
        for theme, _ in THEMES.values():
            self.register_theme(theme)
        self.queue = JobQueue(lambda job: self.post_message(self.JobEnded(job)), self.say)
        self.is_slow_to_load = False
        self._finding_sides = Lock()
        self._take(study, bookmark)

    def _take(self, study: OpenStudy, bookmark: Bookmark) -> None:
        """Sets all that belongs to one study."""
        self.study = study
        self.warned = bookmark.warned
        self.view = replace(bookmark.view, tags=bookmark.view.tags or self.no_color)
        self.way_back: tuple[str, View] | None = None  # the page whose posts are being read, and its view
        self.folds = Folds(self.settings.fold)
        self._apply_settings()
        self.reviewer = ""
        study.add_built_in_sample()
        self.read = read_keys(study.store)
        self.done = done_keys(study.store)

    def reload(self) -> None:
        raise NotImplementedError

    def reload_if_changed(self) -> None:
        raise NotImplementedError

    def redraw_bars(self) -> None:
        raise NotImplementedError

    def start_job(self, job: QueuedJob) -> None:
        raise NotImplementedError

    async def show_page(self, name: str, keeps_to_the_list: bool = False) -> None:
        raise NotImplementedError

    async def read_posts(self, view: View, side: int | None = None, place: Place | None = None) -> None:
        """Shows a view in Compare. A page of findings gets its own view back when the reader returns."""
        raise NotImplementedError

    async def switch_to(self, study: OpenStudy) -> None:
        raise NotImplementedError

    def note_loading(self, is_slow: bool) -> None:
        if is_slow != self.is_slow_to_load:
            self.is_slow_to_load = is_slow
            self.redraw_bars()

    async def sides_of(self, view: View) -> Sides:
        """One at a time: the page and the bar ask together, and the second finds the answers cached."""
        async with self._finding_sides:
            return await query(self.study, view.sides, self.study)

    def require_no_job(self) -> None:
        if self.queue.active:
            raise UsageError("A job is running, and may be using this study. Wait for it, or stop it.")
        self.queue.jobs.clear()  # a stopped job remembers the corpus as it was

    def change_setting(self, name: str, choice: str) -> None:
        self.settings = self.settings.changed(name, choice)
        self._apply_settings()
        self.reload()
        save_setting(self.settings, name)

    def _apply_settings(self) -> None:
        self.theme = "terminal" if self.no_color else self.settings.theme
        self.folds.enabled = self.settings.fold
        self.animation_level = "full" if self.settings.animation else "none"

    @property
    def must_warn(self) -> bool:
        return self.settings.content_note and not self.warned

    def content_note_read(self) -> None:
        self.warned = True
        self.reload()

    def set_view(self, view: View) -> None:
        if view.filter != self.view.filter:
            view = replace(view, widened=(), paused=False)
        if view != self.view:
            self.view = view
            self.reload()

    def choose_view(self, view: View) -> None:
        """What the reader compares by their own choice stays when they go back to the findings."""
        self.way_back = None
        self.set_view(view)

    def change_view(self, **changes: Any) -> None:
        self.set_view(replace(self.view, **changes))

    def change_filter(self, **changes: Any) -> None:
        self.choose_view(replace(self.view, filter=self.view.filter.changed(**changes)))

    def say(self, text: str, severity: SeverityLevel = "information") -> None:
        self.notify(printable(text), severity=severity, markup=False, timeout=max(4, len(text) / 15))

    def ask(self, dialog: Screen[Chosen | None], then: Callable[[Chosen], object]) -> None:
        """`then` is not called if the dialog is closed without an answer."""

        def answered(result: Chosen | None) -> None:
            if result is not None:
                then(result)

        self.push_screen(dialog, answered)

    @contextmanager
    def failures_shown(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.say(failure_in_words(error), "error")

    async def copy_quote(self, excerpt: Excerpt) -> None:
        """Masked like any export, and through the terminal (OSC 52), which works over SSH too."""
        from disability_affect.export.contents import masked_excerpt  # the first screen needs no export

        self.copy_to_clipboard(
            printable(citation(await to_thread(masked_excerpt, self.study.store, excerpt)))
        )
        self.say("Copied with its citation, if your terminal allows programs to copy.")
