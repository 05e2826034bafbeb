"""Work on a thread of its own, so that plain mode can be used meanwhile.

Only the main thread uses the terminal. What the work prints or asks waits here until that thread takes it.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import SimpleQueue

from disability_affect.runtime.jobs import Job


class BackgroundWork(threading.Thread):
    def __init__(self, title: str, work: Callable[[], None]) -> None:
        super().__init__(daemon=True)
        self.title = title
        self._work = work
        self.job: Job | None = None
        self.question: str | None = None
        self.error: Exception | None = None
        self.is_awaited = self.is_stopping = self.was_answered = False
        self._output: SimpleQueue[str] = SimpleQueue()
        self._answers: SimpleQueue[str | None] = SimpleQueue()

    def run(self) -> None:
        try:
            self._work()
        except Exception as error:
            self.error = error

    def write(self, text: str) -> None:
        self._output.put(text)

    def take_output(self) -> str:
        return "".join(self._output.get() for _ in range(self._output.qsize()))

    def ask(self, question: str) -> str | None:
        if self.is_stopping:
            return None
        self.question = question
        return self._answers.get()

    def answer(self, line: str | None) -> None:
        self.question = None
        self.was_answered = True
        self._answers.put(line)

    @contextmanager
    def running(self, job: Job) -> Iterator[None]:
        self.job = job
        if self.is_stopping:  # the request came between two jobs
            job.cancel()
        try:
            yield
        finally:
            self.job = None

    def stop(self) -> None:
        self.is_stopping = True
        self.answer(None)
        if job := self.job:
            job.cancel()


def current_work() -> BackgroundWork | None:
    thread = threading.current_thread()
    return thread if isinstance(thread, BackgroundWork) else None
