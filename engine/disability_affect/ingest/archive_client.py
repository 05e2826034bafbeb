"""Asking the Arctic Shift archive for a page of posts, at its documented rate and through its failures."""

import re
import time

import httpx2
from tenacity import RetryCallState, Retrying, retry_if_exception_type

from disability_affect.domain.archives import archive_url
from disability_affect.domain.text import duration_in_words
from disability_affect.ingest.submissions import Submission
from disability_affect.runtime.downloads import DownloadFailed, network_reason
from disability_affect.runtime.jobs import Job

SECONDS_BETWEEN_REQUESTS = 0.5
FIRST_DELAY = 1.0
_MOST_TRIES = 120  # while the archive is busy
_TRIES = 6
_LONGEST_DELAY = 30
_LONGEST_ASKED_DELAY = 600
_LARGEST_PAGE = 100
_SMALLEST_PAGE = 10
_QUICK = 2  # seconds; a query that timed out takes longer
_FIELDS = "id,created_utc,subreddit,title,selftext"  # never the author


class _Transient(DownloadFailed):
    """Worth another try."""


class _Busy(_Transient):
    """The archive has said when to ask again."""


class ArchiveClient:
    def __init__(self, client: httpx2.Client, job: Job) -> None:
        self._client = client
        self._job = job
        self._next_start = 0.0
        self._failures = 0  # of the page that is being asked for, without the times that the archive was busy
        self.page_size = _LARGEST_PAGE  # of the last request

    def page(self, subreddit: str, after: int, before: int, **options: str) -> list[Submission]:
        """Oldest first. The archive does not say whether `after` and `before` include their own second."""
        query: dict[str, str | int] = {
            "subreddit": subreddit,
            "after": after,
            "before": before,
            "sort": "asc",
        }
        self.page_size = min(_LARGEST_PAGE, 2 * self.page_size)
        self._failures = 0
        retrying = Retrying(
            retry=retry_if_exception_type(_Transient),
            stop=self._gives_up,
            wait=self._delay,
            sleep=self._job.wait,
            reraise=True,
        )
        return sorted(retrying(self._ask, query | options), key=created)

    def ask_once(self, subreddit: str) -> None:
        """To learn whether it answers, without the minutes that `page` may wait."""
        self._ask({"subreddit": subreddit, "after": 0, "before": int(time.time()), "sort": "asc", "limit": 1})

    def _delay(self, state: RetryCallState) -> float:
        if state.outcome and isinstance(state.outcome.exception(), _Busy):
            self._job.set_back("the archive is busy; waiting for it")
            if state.attempt_number >= _TRIES:  # it may be the query that it cannot take
                self.page_size = max(_SMALLEST_PAGE, self.page_size // 2)
            return FIRST_DELAY
        self._job.set_back("the archive did not answer; trying again")
        self._failures += 1
        return float(min(_LONGEST_DELAY, FIRST_DELAY * 2 ** (self._failures - 1)))

    def _gives_up(self, state: RetryCallState) -> bool:
        is_long = (
            state.seconds_since_start or 0
        ) > _LONGEST_ASKED_DELAY or state.attempt_number >= _MOST_TRIES
        return is_long or self._failures >= _TRIES

    def _ask(self, query: dict[str, str | int]) -> list[Submission]:
        self._job.wait(self._next_start - time.monotonic())
        self._next_start = time.monotonic() + SECONDS_BETWEEN_REQUESTS
        asked_at = time.monotonic()
        parameters = {"limit": self.page_size, "fields": _FIELDS, **query}
        try:
            response = self._client.get(f"{archive_url()}/api/posts/search", params=parameters)
        except (
            httpx2.TimeoutException,
            httpx2.NetworkError,
            httpx2.ProtocolError,
            httpx2.DecodingError,
        ) as error:
            raise _Transient(network_reason(error)) from error
        status = response.status_code
        reset = response.headers.get("X-RateLimit-Reset", "")
        is_busy = bool(reset) and (status == 429 or (status == 422 and time.monotonic() - asked_at < _QUICK))
        if is_busy or response.headers.get("X-RateLimit-Remaining") == "0":
            self._wait_as_asked(reset)
        if is_busy:  # asking again before the reset would only prolong it
            raise _Busy(f"it stayed busy (HTTP {status})")
        if status == 422:  # the query timed out, and a smaller one may not
            self.page_size = max(_SMALLEST_PAGE, self.page_size // 2)
        if not response.is_success:
            failure = _Transient if status in (408, 422, 429) or status >= 500 else DownloadFailed
            raise failure(f"it answered HTTP {status}")
        return _submissions(response)

    def _wait_as_asked(self, reset: str) -> None:
        seconds = float(reset) if re.fullmatch(r"\d+(\.\d+)?", reset) else 0
        if seconds > _LONGEST_ASKED_DELAY:
            raise DownloadFailed(f"it asks for a wait of {duration_in_words(seconds)}")
        self._next_start = max(self._next_start, time.monotonic() + seconds)


def created(submission: Submission) -> int:
    return int(float(submission["created_utc"]))


def _submissions(response: httpx2.Response) -> list[Submission]:
    """A record without an id or a time cannot be placed. Alone, it spoils only itself."""
    try:
        records = response.json()["data"]
        whole = [record for record in records if is_whole(record)]
    except (ValueError, TypeError, KeyError) as error:
        raise _Transient("its reply was not a list of posts") from error
    if not isinstance(records, list) or (records and not whole):
        raise _Transient("its reply was not a list of posts")
    return whole


def is_whole(record: object) -> bool:
    if not isinstance(record, dict) or not isinstance(record.get("id"), str):
        return False
    return bool(re.fullmatch(r"\d{1,11}(\.\d*)?", str(record.get("created_utc"))))
