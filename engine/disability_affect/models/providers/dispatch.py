"""Sends requests side by side, at a limited rate, and retries those that fail."""

import queue
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from disability_affect.domain.answers import Answer
from disability_affect.domain.connection import Connection
from disability_affect.domain.errors import StudyError
from disability_affect.domain.text import count_of, duration_in_words
from disability_affect.models.providers.failures import Transient
from disability_affect.models.providers.provider import Prompt
from disability_affect.runtime.jobs import Cancelled, Job

FIRST_DELAY = 1.0  # seconds
LONGEST_DELAY = 60.0  # seconds
LONGEST_ASKED_DELAY = 900.0
GRACE_SECONDS = 10.0  # for answers that are already paid for, once the run must stop
_TRIES_FOR_A_SERVER_NEVER_REACHED = 3
_LOST_IN_A_ROW = 3
_POLL_SECONDS = 0.05


class Dispatch:
    def __init__(self, ask: Callable[[Prompt], Answer], connection: Connection, host: str, job: Job) -> None:
        self._ask = ask
        self._connection = connection
        self._host = host
        self._job = job
        self._results: queue.SimpleQueue[tuple[int, Answer | Exception]] = queue.SimpleQueue()
        self._stop = threading.Event()
        self._lock = threading.Lock()
        self._next_start = 0.0
        self._reached = False
        # Caps the answers that are paid for and not yet saved, should saving fall behind.
        self._unsaved = threading.Semaphore(2 * connection.concurrency)

    def answers(self, prompts: Sequence[Prompt]) -> Iterator[dict[int, Answer]]:
        waiting = iter(enumerate(prompts))
        # Daemon threads, because a blocked request cannot be interrupted and must not hold up quitting.
        count = min(self._connection.concurrency, len(prompts))
        threads = [threading.Thread(target=self._work, args=(waiting,), daemon=True) for _ in range(count)]
        for thread in threads:
            thread.start()
        try:
            yield from self._collect(threads)
        finally:
            self._stop.set()

    def _collect(self, threads: list[threading.Thread]) -> Iterator[dict[int, Answer]]:
        ending: Exception | None = None
        lost: list[Transient] = []
        lost_in_a_row = 0
        deadline = float("inf")
        while (
            any(t.is_alive() for t in threads) and time.monotonic() < deadline
        ) or not self._results.empty():
            if self._job.cancelled and not ending:
                ending = Cancelled()
            if ending:
                self._stop.set()
                deadline = min(deadline, time.monotonic() + GRACE_SECONDS)
            results = self._arrived()
            answers = {}
            for index, result in results:
                if isinstance(result, Answer):
                    answers[index] = result
                    lost_in_a_row = 0
                elif isinstance(result, Transient):
                    # One request that always fails should not cost the others their turn.
                    lost.append(result)
                    lost_in_a_row += 1
                    if lost_in_a_row >= _LOST_IN_A_ROW:
                        ending = ending or self._gave_up(lost)
                else:
                    ending = ending or result
            if answers:
                yield answers
            for _ in results:
                self._unsaved.release()
        self._job.check()
        if ending or lost:
            raise ending or self._gave_up(lost)

    def _arrived(self) -> list[tuple[int, Answer | Exception]]:
        try:
            first = self._results.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            return []
        return [first, *(self._results.get() for _ in range(self._results.qsize()))]

    def _gave_up(self, lost: list[Transient]) -> StudyError:
        return StudyError(
            f"{count_of(len(lost), 'request')} to {self._host} failed on every try ({lost[-1]}). Check the "
            "network, the address and the server. Stored answers are kept, and the same command fills the gaps."
        )

    def _work(self, waiting: Iterator[tuple[int, Prompt]]) -> None:
        while not self._stop.is_set() and not self._job.cancelled:
            if not self._unsaved.acquire(timeout=_POLL_SECONDS):
                continue
            with self._lock:
                task = next(waiting, None)
            if task is None:
                self._unsaved.release()
                return
            try:
                self._results.put((task[0], self._ask_with_retries(task[1])))
            except Cancelled:
                return
            except Exception as error:
                self._results.put((task[0], error))
                if not isinstance(error, Transient):
                    self._stop.set()

    def _ask_with_retries(self, prompt: Prompt) -> Answer:
        import tenacity

        # Half of each delay is fixed and half is random.
        half = {"multiplier": FIRST_DELAY / 2, "max": LONGEST_DELAY / 2}
        answer = tenacity.Retrying(
            before=lambda _: self._wait_for_turn(),
            retry=tenacity.retry_if_exception_type(Transient),
            stop=self._out_of_tries,
            wait=tenacity.wait_exponential(**half) + tenacity.wait_random_exponential(**half),
            before_sleep=self._before_retry,
            sleep=self._pause,
            reraise=True,
        )(self._ask, prompt)
        self._reached = True
        return answer

    def _out_of_tries(self, state: Any) -> bool:
        tries: int = state.attempt_number
        self._reached |= not state.outcome.exception().unreachable
        never_reached = not self._reached and tries >= _TRIES_FOR_A_SERVER_NEVER_REACHED
        return never_reached or tries > self._connection.retries

    def _before_retry(self, state: Any) -> None:
        failure: Transient = state.outcome.exception()
        asked = failure.delay or 0
        if asked > LONGEST_ASKED_DELAY:
            hint = "The same command resumes the run after that."
            wait = duration_in_words(min(asked, 1e9))
            raise StudyError(f"{self._host} asks for a wait of {wait} ({failure}). {hint}")
        if asked > 0:
            with self._lock:  # the server's delay is meant for the whole account
                self._next_start = max(self._next_start, time.monotonic() + asked)
        self._job.set_back(f"retrying after {str(failure).partition(':')[0]}")

    def _wait_for_turn(self) -> None:
        per_minute = self._connection.per_minute
        while True:
            with self._lock:
                early = self._next_start - time.monotonic()
                if early <= 0 and per_minute:
                    self._next_start = time.monotonic() + 60 / per_minute
            self._pause(early)
            if early <= 0:
                return

    def _pause(self, seconds: float) -> None:
        if self._stop.wait(max(0, seconds)) or self._job.cancelled:
            raise Cancelled
