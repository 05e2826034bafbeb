"""A form that does a task, after showing what the task will download, send and cost."""

from asyncio import to_thread
from collections.abc import Callable
from typing import Any

from textual.app import ComposeResult

from disability_affect.coding.store.coders import done_keys
from disability_affect.coding.store.reading_list import read_keys
from disability_affect.domain.errors import NeedsDownload, StudyError, UsageError
from disability_affect.operations.declaration import Operation, Outcome, Preview, Task, quote_lines
from disability_affect.runtime.files import FileInTheWay
from disability_affect.runtime.jobs import Job
from disability_affect_tui.explorer.base import ExplorerBase
from disability_affect_tui.explorer.job_queue import QueuedJob
from disability_affect_tui.explorer.parts import plain
from disability_affect_tui.explorer.screens.dialog import Confirm, Dialog, TextPage
from disability_affect_tui.explorer.wording import failure_in_words, for_the_explorer


def start_task(
    explorer: ExplorerBase,
    task: Task[Any],
    lane: str,
    is_previewed: bool = True,
    way_on: str = "",
    then: Callable[[str], object] | None = None,
) -> None:
    """Run a task that the user has agreed to, as a job. `then` is told its outcome, unless a dialog is open."""

    def work(job: Job) -> str:
        job.is_agreed = True
        if not is_previewed:
            explorer.study.preview(task, job)
        return in_words(perform(explorer, task, job))

    def offer_fallback(error: Exception) -> None:
        if isinstance(error, StudyError) and (offer := task.fallback(error)):
            question = Confirm(offer[0], failure_in_words(error), "Go ahead", cautious=True)
            explorer.ask(question, lambda _: start_task(explorer, offer[1], lane, False, way_on, then))

    queued = QueuedJob(lane, task.title, work, on_failure=offer_fallback, way_on=way_on)
    queued.on_success = lambda: then(queued.outcome) if then else None
    explorer.start_job(queued)


def perform(explorer: ExplorerBase, task: Task[Any], job: Job) -> Outcome[Any]:
    """Run a task, and read again what it may have changed. Call it on a thread."""
    outcome = explorer.study.perform(task, job)
    # Posts may have gone, and their keys be those of others.
    explorer.read = read_keys(explorer.study.store)
    explorer.done = done_keys(explorer.study.store)
    return outcome


def in_words(outcome: Outcome[Any]) -> str:
    text = outcome.headline or " ".join(filter(None, [outcome.message, *outcome.notes]))
    if outcome.failure:
        raise StudyError(f"{text} {outcome.failure}".strip())
    return text


class JobForm(Dialog[str]):
    """Its result is what the task did, or that it has started."""

    operation: Operation[..., Any]
    way_on = ""  # said when its job has finished
    _checking: Job | None = None

    def read_form(self) -> Callable[[], Task[Any]]:
        """Read the fields. What it returns runs on a thread."""
        raise NotImplementedError

    def warnings(self) -> list[str]:
        """What the user should read before the preview."""
        return []

    def go_to_option(self, name: str) -> None:
        """The option that a failure is about."""

    def started(self) -> None:
        """Called when its job has been started."""

    def finished(self, outcome: str) -> None:
        """Called when the task is done, which may be long after the form has closed."""

    def declined(self) -> None:
        """Called when the user has seen the preview, and has not agreed."""

    def ask_to_replace(self, error: FileInTheWay) -> None:
        raise error

    async def action_accept(self) -> None:
        self._begin_checking(is_agreed=False)

    def on_unmount(self) -> None:
        if self._checking:
            self._checking.cancel()

    def _begin_checking(self, is_agreed: bool) -> None:
        if self._checking is None:
            self._checking = Job(self.explorer.say)
            self._checking.is_agreed = is_agreed
            self.run_worker(self._check(self._checking), group="load")

    async def _check(self, job: Job) -> None:
        self.show_status("Checking…")
        with self.failures_shown():
            try:
                if self.operation.needs_study_alone:
                    self.explorer.require_no_job()
                task = await to_thread(self.read_form())
                preview = await to_thread(self.study.preview, task, job)
            except NeedsDownload as need:
                self.show_status("")
                question = Confirm(need.question, for_the_explorer(str(need)), need.yes)
                self.explorer.ask(question, lambda _: self.call_later(self._begin_checking, True))
            except FileInTheWay as error:
                self.ask_to_replace(error)
            except StudyError as error:
                self.go_to_option(next(iter(error.options), ""))
                error.name_options({name: f"“{item.label}”" for name, item in self.operation.options.items()})
                raise
            else:
                await self._ask_and_start(task, preview)
        self._checking = None

    async def _ask_and_start(self, task: Task[Any], preview: Preview) -> None:
        if preview.nothing_to_do:
            raise UsageError(preview.nothing_to_do)
        self.show_status("")
        quotes = quote_lines(preview.quotes, self.explorer.folds)
        if parts := [part for part in (*self.warnings(), *preview.lines, preview.example, *quotes) if part]:
            text = for_the_explorer("\n\n".join(parts))
            question = Confirm(
                task.title or preview.question,
                text,
                "Download" if preview.downloads else "Start",
                preview.is_irreversible,
                preview.details,
            )
            self.app.push_screen(question, lambda agreed: self._answered(task, bool(agreed)))
        else:
            await self._start(task)

    def _answered(self, task: Task[Any], is_agreed: bool) -> None:
        if is_agreed:
            self.run_worker(self._start(task), group="load")
        else:
            self.call_later(self.declined)

    async def _start(self, task: Task[Any]) -> None:
        if task.lane or self.operation.lane:
            start_task(
                self.explorer, task, task.lane or self.operation.lane, way_on=self.way_on, then=self.finished
            )
            self.close(f"{task.title}: started.")
            self.started()
            return
        with self.failures_shown():
            job = Job(self.explorer.say)
            job.is_agreed = True
            try:
                outcome = await to_thread(perform, self.explorer, task, job)
            except FileInTheWay as error:
                self.ask_to_replace(error)
                return
            said = for_the_explorer(in_words(outcome))
            quotes = quote_lines(outcome.quotes, self.explorer.folds)
            self.close(said)
            if quotes:
                self.app.push_screen(
                    TextPage(self.operation.name.capitalize(), plain("\n\n".join([said, *quotes])))
                )
            else:
                self.explorer.say(said)
            self.finished(said)


class TaskPreview(JobForm):
    """For a task that needs no field. It stays only to say that it is checking, or why it cannot start."""

    def __init__(self, operation: Operation[..., Any], task: Callable[[], Task[Any]]) -> None:
        super().__init__(operation.name.capitalize(), "esc closes")
        self.operation = operation
        self._task_to_do = task

    def body(self) -> ComposeResult:
        yield self.status

    def read_form(self) -> Callable[[], Task[Any]]:
        return self._task_to_do

    async def on_mount(self) -> None:
        await self.action_accept()

    def declined(self) -> None:
        self.close()
