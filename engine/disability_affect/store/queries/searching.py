"""Searching the text of a corpus a stretch at a time. What has been found is kept, since no text changes."""

from __future__ import annotations

import threading
import time
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from disability_affect.domain.filters import SearchedSoFar, Selection
from disability_affect.domain.text import search_pattern
from disability_affect.runtime.caches import with_newest
from disability_affect.runtime.lazy_numpy import np
from disability_affect.store.database import Store
from disability_affect.store.tables.absent_texts import require_corpus_texts
from disability_affect.store.tables.corpora import key_range

if TYPE_CHECKING:
    from numpy.typing import NDArray

# In keys. DuckDB uses a second core only on long stretches, and the first results should not wait for one.
_FIRST_STRETCH = 8192
_LONGEST_STRETCH = 500_000
_SEARCHES_KEPT = 32


@dataclass
class _Search:
    stretch: int
    last_key: int = 0
    hits: NDArray[np.bool_] = field(default_factory=lambda: np.zeros(1, bool))  # by post key
    lock: threading.Lock = field(default_factory=threading.Lock)


def search_further(store: Store, selection: Selection, seconds: float) -> Selection:
    """The selection as far as its search gets in about that time."""
    if not selection.applied.search.strip():
        return selection
    return replace(selection, unfinished=_carry_on(store, selection, _search_of(store, selection), seconds))


def search_condition(store: Store, selection: Selection) -> tuple[str, bytes]:
    """SQL for the posts that hold the search, and its parameter. A search not marked unfinished is finished."""
    search = _search_of(store, selection)
    if selection.unfinished is None or selection.unfinished.last_key > search.last_key:
        _carry_on(store, selection, search, float("inf"))
    hits = search.hits[: selection.unfinished.last_key + 1] if selection.unfinished else search.hits
    return among_keys(hits)


def among_keys(hits: NDArray[np.bool_]) -> tuple[str, bytes]:
    """SQL for the posts whose place in `hits` is true, and its parameter."""
    bits = np.packbits(np.append(hits, False)).tobytes()
    return f"get_bit(?::BLOB::BIT, least(post_key, {len(hits)})::INTEGER) = 1", bits


def _search_of(store: Store, selection: Selection) -> _Search:
    require_corpus_texts(store, [selection.corpus])
    searches: dict[tuple[int, str], _Search] = store.caches.get(_Search, {})
    name = (selection.corpus.key, search_pattern(selection.applied.search))
    search = searches.get(name) or _Search(_FIRST_STRETCH)
    store.caches[_Search] = with_newest(searches, name, search, _SEARCHES_KEPT)
    return search


def _carry_on(store: Store, selection: Selection, search: _Search, seconds: float) -> SearchedSoFar | None:
    deadline = time.monotonic() + seconds
    first, last, _ = key_range(store, selection.corpus.key)
    while search.last_key < last:
        started = time.monotonic()
        if seconds:
            _search_a_stretch(store, selection, search, first, last)
        ended = time.monotonic()
        next_would_end = ended + (ended - started)  # at the earliest, as the stretches grow
        if next_would_end >= deadline and (reached := search.last_key) < last:
            return SearchedSoFar(reached, max(0, reached - first) / (last + 1 - first))
    return None


def _search_a_stretch(store: Store, selection: Selection, search: _Search, first: int, last: int) -> None:
    with search.lock:
        start = max(search.last_key + 1, first)
        end = min(start + search.stretch, last)
        if start <= end:
            found = store.keys(
                f"SELECT post_key FROM posts WHERE post_key BETWEEN {start} AND {end} AND corpus_key = ? "
                "AND regexp_matches(text, ?)",
                [selection.corpus.key, search_pattern(selection.applied.search)],
            )
            hits = np.append(search.hits, np.zeros(end + 1 - len(search.hits), bool))
            hits[found] = True
            search.hits = hits
            search.last_key = end
            search.stretch = min(2 * search.stretch, _LONGEST_STRETCH)
