"""Collecting the open sets. Each is checked in memory, and is added whole or not at all."""

import csv
import hashlib
import io
import json
from collections import Counter
from collections.abc import Sequence
from urllib.parse import urlsplit

from disability_affect.domain.archives import Collected
from disability_affect.domain.collecting import EVERYDAY_CORPUS, OpenSet
from disability_affect.domain.errors import StudyError
from disability_affect.domain.records import CONTROL, Corpus, NewPost
from disability_affect.ingest.returning_texts import noting_returned_texts
from disability_affect.ingest.submissions import FIELDS, Collector, Submission, score_collected
from disability_affect.runtime.downloads import DownloadFailed, download, web_client
from disability_affect.runtime.jobs import Job
from disability_affect.store.database import Store
from disability_affect.store.tables.collecting import collected_corpus, uncollected_sets
from disability_affect.store.tables.corpora import find_corpus

_ROOM = 4  # times the size in the catalogue, which may be an estimate


def collect_sets(store: Store, sets: Sequence[OpenSet], job: Job) -> list[Collected]:
    """A set that fails has the reason in its outcome, and the others still load."""
    with noting_returned_texts(store, job):
        outcomes = _collect(store, sets, job)
    score_collected(store, outcomes, job)
    return outcomes


def _collect(store: Store, sets: Sequence[OpenSet], job: Job) -> list[Collected]:
    outcomes = []
    missing = uncollected_sets(store)
    destinations = {item.corpus: _destination(store, item.corpus) for item in sets}
    for item in sets:
        stated = CONTROL if item.disability == CONTROL else None
        collector = Collector(store, destinations[item.corpus], item.name, stated)
        outcomes.append(collector.outcome)
        if item not in missing:
            collector.outcome.already_there = True
            continue
        try:
            content = _checked_download(item, job)
        except DownloadFailed as reason:
            collector.outcome.failure = f"could not be downloaded from {urlsplit(item.url).netloc}: {reason}"
            continue
        job.begin(f"Reading r/{item.subreddit}")
        read = list(map(collector.post, _submissions(item, content)))
        account = {"read": len(read), "dropped": Counter(entry for entry in read if isinstance(entry, str))}
        collector.save([entry for entry in read if isinstance(entry, NewPost)], item.name, account)
    return outcomes


def blob_id(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


def _destination(store: Store, name: str) -> Corpus:
    if corpus := collected_corpus(store, name):
        return corpus
    if find_corpus(store, name):
        raise StudyError(
            f"This study has another corpus named {name}, so nothing was collected. Rename it first."
        )
    return Corpus(name, "real", "real", control=name == EVERYDAY_CORPUS, settings={"collected": name})


def _checked_download(item: OpenSet, job: Job) -> bytes:
    job.begin(f"Downloading r/{item.subreddit}", item.size, unit="bytes")
    with web_client() as client:
        content = download(client, item.url, _ROOM * item.size, job)
    if blob_id(content) != item.blob:
        raise DownloadFailed("the file that came is not the pinned one, by its git blob id")
    return content


def _submissions(item: OpenSet, content: bytes) -> list[Submission]:
    text = content.decode("utf-8-sig", "replace")
    if item.source.path.endswith(".csv"):
        return list(csv.DictReader(io.StringIO(text, newline="")))
    return list(json.loads(text, object_hook=lambda found: {name: found.get(name) for name in FIELDS}))
