"""The stretch of a list of posts around the reader's place."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from sys import maxsize
from typing import NamedTuple

from disability_affect.domain.comparison import Pool
from disability_affect.domain.errors import CommandName, UsageError
from disability_affect.domain.filters import Page, Selection, Sort
from disability_affect.domain.lazy_posts import LazyPosts
from disability_affect.domain.records import Post
from disability_affect.domain.splitting import sentences_around
from disability_affect.domain.text import Span, search_spans
from disability_affect.store.caching import until_next_write
from disability_affect.store.database import Keys, Store
from disability_affect.store.queries.matching import count_matches, keys_by_score, listed_keys, matching_keys
from disability_affect.store.tables.corpora import key_range
from disability_affect.store.tables.posts import read_posts
from disability_affect.themes.store.definitions import named_themes
from disability_affect.themes.store.hits import theme_spans

_MOST_AT_ONCE = 100_000
_posts_of_a_page = until_next_write(read_posts)


class _Stretch(NamedTuple):
    """A part of a list of posts. Its keys are read only if the reader is near it."""

    size: int
    span: range  # holds all its keys
    keys: "Callable[[], range | Keys]"


def read_page(
    store: Store, pool: Pool, sort: Sort, position: int = 0, post_key: int | None = None, reach: int = 25
) -> Page:
    """The posts around `post_key` if the list has it, and else around `position`."""
    with store.snapshot():
        stretches = _stretches(store, pool, sort)
        total = sum(item.size for item in stretches)
        found = None if post_key is None else _position(stretches, post_key)
        position = max(0, min(position, total - 1)) if found is None else found
        offset = max(0, position - reach)
        keys = tuple(_keys_between(stretches, offset, offset + 2 * reach + 1))
    posts = _posts_of_a_page(store, keys)
    themes = {item.corpus.key: named_themes(store, item.applied["theme"]) for item in pool}
    spans = {
        post.key: sorted(
            {span for theme in themes[post.corpus.key] for span in theme_spans(store, theme, post)}
        )
        for post in posts
    }
    return Page(tuple(pool), sort, total, position, dict(enumerate(posts, start=offset)), spans)


def matches_in(post: Post, page: Page, search: str) -> Sequence[Span]:
    """The sentences that have a theme of the filter, or else the text that is searched for."""
    return page.theme_spans[post.key] or sentences_around(
        post.text, search_spans(post.text, search), post.language
    )


def position_of(store: Store, pool: Pool, sort: Sort, post_key: int) -> int | None:
    """The zero-based place of a post in the list, if it is in it."""
    return _position(_stretches(store, pool, sort), post_key)


def _stretches(store: Store, pool: Pool, sort: Sort) -> list[_Stretch]:
    readable = tuple(item.for_reading for item in pool)
    if readable[1:] and sort.by != "stored":
        keys = keys_by_score(store, readable, sort)
        return [_Stretch(len(keys), range(maxsize), lambda: keys)]
    stretches = []
    for item in readable:
        first, last, _ = key_range(store, item.corpus.key)
        stretches.append(
            _Stretch(
                count_matches(store, item), range(first, last + 1), partial(listed_keys, store, item, sort)
            )
        )
    return stretches


def _position(stretches: Sequence[_Stretch], post_key: int) -> int | None:
    before = 0
    for stretch in stretches:
        keys = stretch.keys() if post_key in stretch.span else range(0)
        if post_key in keys:
            return before + (
                keys.index(post_key) if isinstance(keys, range) else int((keys == post_key).argmax())
            )
        before += stretch.size
    return None


def _keys_between(stretches: Sequence[_Stretch], start: int, stop: int) -> Iterator[int]:
    for stretch in stretches:
        if start < stretch.size and stop > 0:
            yield from map(int, stretch.keys()[max(0, start) : stop])
        start -= stretch.size
        stop -= stretch.size


def lazy_posts(store: Store, selections: Sequence[Selection], sort: Sort | None = None) -> LazyPosts:
    """The posts of the selections, each once, to be read as they are needed."""
    found = [(item.corpus.kind, matching_keys(store, item, sort or Sort()).tolist()) for item in selections]
    keys = list(dict.fromkeys(key for _, own in found for key in own))
    return LazyPosts(keys, {kind for kind, own in found if own}, partial(read_posts, store))


def posts_of(store: Store, selections: Sequence[Selection], sort: Sort) -> LazyPosts:
    """The sample is left out beside any other corpus."""
    selections = [item for item in selections if item.corpus.kind != "sample"] or selections
    posts = lazy_posts(store, [item.for_reading for item in selections], sort)
    if len(posts) > _MOST_AT_ONCE:
        limit = f"These are {len(posts):,} posts, and at most {_MOST_AT_ONCE:,} can be exported here."
        raise UsageError(f"{limit} Narrow the filter, or print them with ", CommandName("posts"), ".")
    return posts
