"""Notes, questions and progress, all on stderr."""

import os
import shutil
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from disability_affect.errors import StudyError
from disability_affect.jobs import Cancelled, Job
from disability_affect.text import printable

_REDRAW_SECONDS = 0.25
_LOG_LINE_SECONDS = 10


def note(text: str) -> None:
    if text:
        _tell(("\r\x1b[K" if sys.stderr.isatty() else "") + printable(text) + "\n")


def _tell(text: str) -> None:
    """The work goes on even if nobody listens any more."""
    try:
        print(text, end="", file=sys.stderr, flush=True)
    except OSError:
        silence(sys.stderr.fileno())


def silence(*descriptors: int) -> None:
    """For output that cannot be written, so that Python's last flush does not fail too."""
    for descriptor in descriptors:
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def agrees(question: str, by_default: bool = True) -> bool:
    print(f"{question} [{'Y/n' if by_default else 'y/N'}] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    return answer.strip().lower() in ("y", "yes") or (by_default and answer.isspace())


def confirm(question: str, already_agreed: bool) -> None:
    """Without a terminal there is nobody to ask, and typing the command was the request."""
    if not already_agreed and can_ask() and not agrees(question):
        raise StudyError("Stopped before starting. Nothing was changed.")


def insist(warning: str, question: str, already_agreed: bool) -> None:
    """For what cannot be taken back. Silence is not a yes."""
    note(warning)
    if not already_agreed and not can_ask():
        raise StudyError("Nothing was done. Add --yes to go ahead.")
    if not already_agreed and not agrees(question, by_default=False):
        raise StudyError("Nothing was done.")


@contextmanager
def shown_job() -> Iterator[Job]:
    """A job whose progress is one live line in a terminal, and an occasional line in a log."""
    job, finished = Job(on_note=note), threading.Event()
    watcher = threading.Thread(
        target=_redraw if sys.stderr.isatty() else _log, args=(job, finished), daemon=True
    )
    watcher.start()

    def interrupt(*_: object) -> None:
        """The first Ctrl+C lets the job save what is on its way. The second does not wait."""
        if job.cancelled:
            raise KeyboardInterrupt
        job.cancel()

    before = signal.signal(signal.SIGINT, interrupt)
    try:
        yield job
    except (KeyboardInterrupt, Cancelled) as error:
        raise StudyError("Cancelled. Finished work is saved, and the same command resumes it.") from error
    finally:
        signal.signal(signal.SIGINT, before)
        finished.set()
        watcher.join()


def _redraw(job: Job, finished: threading.Event) -> None:
    while not finished.wait(_REDRAW_SECONDS):
        line = str(job.progress)[: shutil.get_terminal_size().columns - 1]
        _tell(f"\r\x1b[K{line}")
    _tell("\r\x1b[K")


def _log(job: Job, finished: threading.Event) -> None:
    stage, logged_at = job.progress.stage, time.monotonic()
    while not finished.wait(_REDRAW_SECONDS):
        progress = job.progress
        if progress.stage != stage or time.monotonic() - logged_at > _LOG_LINE_SECONDS:
            stage, logged_at = progress.stage, time.monotonic()
            note(str(progress))
