"""Collecting subreddits from an archive. The place is saved with each page, so the same request resumes."""

import time
from collections import Counter
from dataclasses import asdict, dataclass, field
from datetime import UTC, date, datetime
from itertools import pairwise
from random import Random
from typing import Any, Protocol
from urllib.parse import urlsplit

from disability_affect.domain.archives import (
    NOT_IN_CONVOKIT,
    ArchiveRequest,
    Collected,
    Route,
    archive_url,
    convokit_url,
)
from disability_affect.domain.collecting import EVERYDAY_CORPUS, FROM_ARCHIVE, FROM_CONVOKIT, OPEN_CORPUS
from disability_affect.domain.errors import StudyError, UsageError
from disability_affect.domain.records import CONTROL, Corpus, NewPost
from disability_affect.ingest.archive_client import ArchiveClient, created
from disability_affect.ingest.convokit_archive import (
    ConvoKitArchive,
    discard_download,
    note_unfinished_downloads,
)
from disability_affect.ingest.returning_texts import noting_returned_texts
from disability_affect.ingest.submissions import Collector, Submission, score_collected
from disability_affect.runtime.downloads import DownloadFailed, web_client
from disability_affect.runtime.jobs import Job
from disability_affect.store.database import Store
from disability_affect.store.tables.collecting import collections_of
from disability_affect.store.tables.corpora import check_corpus_name, find_corpus

_MOST_STRETCHES = 40  # into which a limit divides the period
_DAY = 86_400
_REDDIT_BEGAN = date(2005, 6, 1)


class _Archive(Protocol):
    page_size: int

    def page(self, subreddit: str, after: int, before: int, **options: str) -> list[Submission]: ...


@dataclass
class _Cursor:
    """A place in the seconds from `start` up to but not including `end`."""

    start: int
    end: int
    after: int  # for the next request: a second before the last post seen, so that pages overlap
    seen: list[str] = field(default_factory=list)  # ids that the next page may repeat
    finished: bool = False


@dataclass
class _Stretch:
    """Read from a random moment to its end, and then from its start to that moment."""

    cursors: list[_Cursor]
    taken: int = 0

    @property
    def cursor(self) -> _Cursor | None:
        return next((cursor for cursor in self.cursors if not cursor.finished), None)


def archive_destination(store: Store, request: ArchiveRequest) -> Corpus:
    check_corpus_name(request.corpus)
    is_control = (request.disability or "").strip().lower() == CONTROL
    corpus = find_corpus(store, request.corpus)
    if request.corpus.lower() in (OPEN_CORPUS, EVERYDAY_CORPUS):
        raise UsageError(f"The name {request.corpus} is kept for the open sets. Choose another.")
    if corpus is None:
        return Corpus(request.corpus, "real", "real", is_control, settings={"collected": FROM_ARCHIVE})
    if corpus.settings.get("collected") != FROM_ARCHIVE:
        raise StudyError(f"The corpus {corpus.name} holds posts from another source. Choose another name.")
    if corpus.control != is_control:
        held = "is a control, whose disability is none" if corpus.control else "is no control"
        raise StudyError(f"The corpus {corpus.name} {held}. Choose another name.")
    return corpus


def collect_subreddits(store: Store, request: ArchiveRequest, route: Route, job: Job) -> list[Collected]:
    """A subreddit that fails has the reason in its outcome, and keeps what came before."""
    outcomes = []
    try:
        for subreddit in request.subreddits:
            collection = _Collection(store, request, subreddit, route.source, job)
            with noting_returned_texts(store, job):
                collection.outcome.failure = _bring(store, collection, route, job)
            outcomes.append(collection.outcome)
    finally:
        note_unfinished_downloads(store.location, job)
    score_collected(store, outcomes, job)
    return outcomes


def left_to_download(store: Store, request: ArchiveRequest) -> list[str]:
    """The subreddits that ConvoKit has not yet brought for this request. Its corpora never grow."""
    return [
        name
        for name in request.subreddits
        if not _Collection(store, request, name, FROM_CONVOKIT, Job()).is_finished
    ]


def _bring(store: Store, collection: "_Collection", route: Route, job: Job) -> str | None:
    """What went wrong, if anything did."""
    subreddit = collection.outcome.subreddit
    try:
        if route.source == FROM_ARCHIVE:
            with web_client() as client:
                collection.run(ArchiveClient(client, job))
        elif collection.is_finished:
            collection.outcome.already_there = True
        elif subreddit in route.corpora:
            archive = ConvoKitArchive(store.location, route.corpora[subreddit], job)
            archive.prepare()
            collection.run(archive)
        else:
            return f"was {NOT_IN_CONVOKIT}"
    except DownloadFailed as reason:
        url, other = (
            (archive_url(), FROM_CONVOKIT) if route.source == FROM_ARCHIVE else (convokit_url(), FROM_ARCHIVE)
        )
        return f"stopped, as {urlsplit(url).netloc} failed: {reason}. If that lasts, collect it from {other}"
    discard_download(store.location, subreddit)
    return None


class _Collection:
    def __init__(self, store: Store, request: ArchiveRequest, subreddit: str, source: str, job: Job) -> None:
        corpus = archive_destination(store, request)
        self._request = request
        self._subreddit = subreddit
        self._source = source
        self._job = job
        self._collector = Collector(store, corpus, subreddit, request.disability)
        self.outcome = self._collector.outcome
        self._name = f"{subreddit} {request.since} {request.until} {request.limit} {request.seed}"
        self._name += "" if source == FROM_ARCHIVE else f" {source}"
        state = collections_of(store, corpus.key).get(self._name, {})
        self._read = state.get("read", 0)
        self._dropped = Counter(state.get("dropped", {}))
        self._stretches = [
            _Stretch([_Cursor(**cursor) for cursor in stretch["cursors"]], stretch["taken"])
            for stretch in state.get("stretches", ())
        ]
        self._largest_page = 0

    def run(self, archive: _Archive) -> None:
        limit = self._request.limit
        self._job.begin(f"Collecting r/{self._subreddit}", limit or 0, self._taken)
        if not self._stretches:
            self._stretches = self._plan(archive)
        elif limit is None:  # posts may have been added since
            cursor = self._stretches[0].cursors[0]
            cursor.end = self._period()[1]
            cursor.finished = False
        self.outcome.already_there = bool(self._read)
        while (unfinished := [item for item in self._stretches if item.cursor]) and self._taken != limit:
            stretch = min(unfinished, key=lambda item: item.taken)
            wanted = None
            if limit:  # what a thin stretch cannot give falls to the others
                shared = limit - self._taken + sum(item.taken for item in unfinished)
                wanted = min(limit - self._taken, max(1, shared // len(unfinished) - stretch.taken))
            self._take_a_page(archive, stretch, wanted)
        # Another request, or the other archive, may have brought them all.
        self.outcome.already_there |= bool(self._taken) and not self.outcome.returned
        self.outcome.already_there &= not self.outcome.added

    @property
    def is_finished(self) -> bool:
        has_more = any(stretch.cursor for stretch in self._stretches) and self._taken != self._request.limit
        return bool(self._stretches) and not has_more

    @property
    def _taken(self) -> int:
        return sum(stretch.taken for stretch in self._stretches)

    def _period(self) -> tuple[int, int]:
        since = self._request.since
        until = self._request.until
        return _midnight(since or _REDDIT_BEGAN), _midnight(until) + _DAY if until else int(time.time()) + 1

    def _plan(self, archive: _Archive) -> list[_Stretch]:
        start, end = self._period()
        if not self._request.limit:
            return [_Stretch([_Cursor(start, end, start - 1)])]
        # Only the years in which the subreddit has posts are divided.
        edges = (
            archive.page(self._subreddit, start - 1, end, sort=order, limit="1") for order in ("asc", "desc")
        )
        times = [created(submission) for page in edges for submission in page]
        if not times:
            return []
        start, end = max(start, min(times)), min(end, max(times) + 1)
        count = min(_MOST_STRETCHES, self._request.limit)
        rng = Random(f"{self._request.seed} {self._subreddit}")
        stretches = []
        for first, last in pairwise(start + (end - start) * step // count for step in range(count + 1)):
            if first < last:
                pivot = rng.randrange(first, last)
                stretches.append(
                    _Stretch([_Cursor(pivot, last, pivot - 1), _Cursor(first, pivot, first - 1)])
                )
        return rng.sample(stretches, len(stretches))

    def _take_a_page(self, archive: _Archive, stretch: _Stretch, wanted: int | None) -> None:
        cursor = stretch.cursor
        assert cursor
        page, after = self._page(archive, cursor)
        posts: list[NewPost] = []
        handled = {item["id"]: created(item) for item in page if item["id"] in cursor.seen}
        for submission in page:
            if submission["id"] in handled or not cursor.start <= created(submission) < cursor.end:
                continue
            if len(posts) == wanted:
                after = max(cursor.after, created(submission) - 1)
                break
            handled[submission["id"]] = created(submission)
            self._read += 1
            if isinstance(post := self._collector.post(submission), str):
                self._dropped[post] += 1
            else:
                posts.append(post)
        if page:
            # A shorter page may not have reached all that an earlier one did.
            not_repeated = set(cursor.seen) - handled.keys() if after <= cursor.after + 1 else set()
            cursor.seen = sorted({id_ for id_, moment in handled.items() if moment >= after} | not_repeated)
        cursor.after = after
        cursor.finished = not page or after >= cursor.end - 1
        stretch.taken += len(posts)
        state = {
            "read": self._read,
            "dropped": self._dropped,
            "stretches": list(map(asdict, self._stretches)),
        }
        if self._read:
            self._collector.save(posts, self._name, state | {"request": self._described()})
        self._job.advance(len(posts))

    def _page(self, archive: _Archive, cursor: _Cursor) -> tuple[list[Submission], int]:
        """The next posts, and where the page after them starts."""
        page = archive.page(self._subreddit, cursor.after, cursor.end)
        self._largest_page = max(self._largest_page, len(page))
        if not page:
            return page, cursor.after
        if created(page[-1]) - 1 > cursor.after:
            return page, created(page[-1]) - 1
        if len(page) >= min(archive.page_size, self._largest_page) > 1:
            # One second fills the page, and time cannot divide it. Read it from both ends, in the largest pages.
            first, last = (
                archive.page(self._subreddit, cursor.after, cursor.after + 2, sort=order, limit="auto")
                for order in ("asc", "desc")
            )
            if first and not {item["id"] for item in first} & {item["id"] for item in last}:
                self._job.note(
                    f"One second of r/{self._subreddit} has too many posts, so some may be missing."
                )
            page = sorted([*page, *first, *last], key=created)
        return page, cursor.after + 1

    def _described(self) -> dict[str, Any]:
        request = self._request
        days = {
            name: day and day.isoformat()
            for name, day in (("since", request.since), ("until", request.until))
        }
        source = {} if self._source == FROM_ARCHIVE else {"from": self._source}
        return {"subreddit": self._subreddit, **days, "limit": request.limit, "seed": request.seed, **source}


def _midnight(day: date) -> int:
    return int(datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp())
