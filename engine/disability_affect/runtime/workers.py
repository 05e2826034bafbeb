"""Worker processes: they use every core, leave this process free to draw, and can be stopped at once.

The standard library's pools cannot start under Textual, and outlive a parent that is killed.
"""

import gc
import os
import pickle
import queue
import signal
import sys
import tempfile
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from subprocess import PIPE, Popen
from typing import Any, TypeVar

from disability_affect.domain.errors import StudyError
from disability_affect.runtime.jobs import Job

Part = TypeVar("Part")
Result = TypeVar("Result")
Send = Callable[[Any], None]

WORTH_WORKERS = 3000  # posts; fewer are done before a worker has started
_MOST_WORKERS = 4  # one writer cannot save the results of more
_ONE_THREAD_EACH = {"OPENBLAS_NUM_THREADS": "1", "POLARS_MAX_THREADS": "1"}


class WorkerProcess(ExitStack):
    """A child that runs one call at a time. It is killed when the block ends or the job is cancelled."""

    memory_hint = "close other programs and start again"

    def __init__(self, job: Job, environment: Mapping[str, str]) -> None:
        super().__init__()
        self._job = job
        self._printed = self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        # -P keeps a stray numpy.py in the user's folder from being imported.
        command = [sys.executable, "-P", "-m", __name__]
        self._child = Popen(command, stdin=PIPE, stdout=PIPE, stderr=self._printed, env=environment)
        self.callback(self._end)

    def run(self, work: Callable[[Send], None]) -> Iterator[Any]:
        """Calls `work(send)` in the child, and yields what it sends, as it arrives. Both must pickle."""
        assert self._child.stdin and self._child.stdout
        request = pickle.dumps(work)
        with self._job.interrupted_by(self._child.kill):
            try:
                pickle.dump(request, self._child.stdin)
                self._child.stdin.flush()
                while isinstance(reply := pickle.load(self._child.stdout), list):
                    yield reply[0]
            except (OSError, EOFError, pickle.UnpicklingError) as error:
                self._job.check()
                raise self._died() from error
        if reply is not None:
            raise reply

    def _died(self) -> StudyError:
        self._child.kill()
        status = f"status {self._child.wait()}"
        self._printed.seek(0)
        last_words = self._printed.read().decode(errors="replace").strip().splitlines()[-1:]
        return StudyError(
            f"A worker process ended unexpectedly ({'; '.join([status, *last_words])}). That is most often for "
            f"lack of memory: {self.memory_hint}. Finished work is saved."
        )

    def _end(self) -> None:
        self._child.kill()
        with suppress(OSError), self._child:  # closes its pipes, and waits for it
            pass


class WorkerPool(ExitStack):
    def __init__(self, job: Job) -> None:
        super().__init__()
        self._job = job
        self._started = False
        self._count = min(os.cpu_count() or 1, _MOST_WORKERS)
        self._threads = ThreadPoolExecutor(self._count)
        self.callback(self._threads.shutdown, cancel_futures=True)
        self._idle: queue.SimpleQueue[WorkerProcess] = queue.SimpleQueue()

    def map(self, work: Callable[[Part], Result], parts: Iterable[Part], posts: int) -> Iterator[Result]:
        """Results in the order of the parts, which hold about `posts` posts in all. `work` must pickle."""
        if not self._started:
            if posts < WORTH_WORKERS:
                yield from map(work, parts)
                return
            for _ in range(self._count):
                self._idle.put(self.enter_context(WorkerProcess(self._job, os.environ | _ONE_THREAD_EACH)))
            self._started = True
        under_way: deque[Future[Result]] = deque()
        for part in parts:
            under_way.append(self._threads.submit(self._run_on_idle_worker, work, part))
            if len(under_way) > 2 * self._count:
                yield under_way.popleft().result()
        while under_way:
            yield under_way.popleft().result()

    def _run_on_idle_worker(self, work: Callable[[Any], Any], part: object) -> Any:
        worker = self._idle.get()
        try:
            (result,) = worker.run(partial(_send_result, work, part))
            return result
        finally:
            self._idle.put(worker)


def _send_result(work: Callable[[Part], object], part: Part, send: Send) -> None:
    send(work(part))


def _serve() -> None:
    """The child's side. Each result goes back in a list of one, and then None or the call's exception."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    if hasattr(os, "nice"):
        os.nice(10)
    gc.set_threshold(100_000)  # by default each 700 new objects start a search, which slows every import
    # The pipes get descriptors of their own: libraries print, and on Windows a pending read of
    # descriptor 0 blocks the loading of native libraries.
    from_parent = os.fdopen(os.dup(0), "rb")
    to_parent = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        """On a thread, to notice a killed parent in the middle of a long call."""
        try:
            while True:
                requests.put(pickle.load(from_parent))
        finally:
            os._exit(0)

    def reply(message: object) -> None:
        to_parent.write(pickle.dumps(message))  # in one write, since a call may send from several threads
        to_parent.flush()

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            pickle.loads(requests.get())(lambda result: reply([result]))
            reply(None)
        except Exception as error:
            error.add_note(traceback.format_exc())  # pickling drops the traceback
            reply(error)


if __name__ == "__main__":
    _serve()
