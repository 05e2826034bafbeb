"""Adding posts, and reading them back whole."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from disability_affect.domain.errors import CommandName, StudyError, UsageError
from disability_affect.domain.language import ENGLISH
from disability_affect.domain.records import NewPost, Post
from disability_affect.store.caching import until_posts_change
from disability_affect.store.database import Row, Store, json_rows
from disability_affect.store.sql import key_in
from disability_affect.store.tables.absent_texts import attach_texts, require_texts
from disability_affect.store.tables.corpora import all_corpora, find_corpus
from disability_affect.store.tables.labels import labels_of, winning
from disability_affect.store.tables.languages import languages_of, record_languages
from disability_affect.store.tables.scores import scores_of

_FIELDS = [field.name for field in fields(NewPost)]
_PAGE = 2000


def add_posts(store: Store, corpus_key: int, posts: Sequence[NewPost]) -> dict[str, int]:
    """Add the posts whose source id the corpus lacks. Returns the key of each added one, by source id.

    A post that came in a bundle gets its text from here, and is not added again.
    """
    with store.transaction():
        source_ids = [post.source_id for post in posts]
        taken = {source_id for (source_id,) in _by_source_id(store, corpus_key, source_ids, "source_id")}
        taken |= attach_texts(store, corpus_key, posts)
        first_key = store.next_key("posts", "post_key")
        added: dict[str, int] = {}
        records: list[dict[str, Any]] = []
        for post in posts:
            if post.source_id not in taken and post.source_id not in added:
                key = added[post.source_id] = first_key + len(added)
                records.append({"post_key": key, "corpus_key": corpus_key, "excluded": False, **vars(post)})
        store.insert("posts", records)
        record_languages(store, ((row["post_key"], corpus_key, row["text"]) for row in records))
    return added


def set_dates(store: Store, corpus_key: int, dates: Mapping[str, str | None], overwrite: bool) -> int:
    """Set the dates of posts by source id, and return how many changed."""
    if not dates:
        return 0
    records = [{"dated_id": source_id, "day": day} for source_id, day in dates.items()]
    source, parameters = json_rows(records, {"dated_id": "VARCHAR", "day": "VARCHAR"})
    with store.transaction():
        changed = store.value(
            f"UPDATE posts SET posted_on = new.day FROM {source} AS new WHERE corpus_key = ? "
            "AND source_id = dated_id AND posted_on IS DISTINCT FROM new.day AND (? OR posted_on IS NULL)",
            [*parameters, corpus_key, overwrite],
        )
    return int(changed)


def _by_source_id(store: Store, corpus_key: int, source_ids: Sequence[str], columns: str) -> list[Row]:
    wanted = "source_id IN (SELECT unnest(from_json(?, '[\"VARCHAR\"]')))"
    listed = json.dumps(source_ids, ensure_ascii=False)
    return store.rows(f"SELECT {columns} FROM posts WHERE corpus_key = ? AND {wanted}", [corpus_key, listed])


def texts_by_source_id(store: Store, corpus_key: int, source_ids: Sequence[str]) -> dict[str, str]:
    rows = _by_source_id(store, corpus_key, source_ids, "source_id, text") if source_ids else []
    return {source_id: text for source_id, text in rows}


def awaited_ids(store: Store, corpus_key: int, source_ids: Sequence[str]) -> set[str]:
    """Those of these posts that came in a bundle, and lack their text."""
    if not store.rows("SELECT 1 FROM absent_texts LIMIT 1"):
        return set()
    return {
        source_id for source_id, text in texts_by_source_id(store, corpus_key, source_ids).items() if not text
    }


def find_post_key(store: Store, corpus_key: int, source_id: str) -> int | None:
    query = "SELECT post_key FROM posts WHERE corpus_key = ? AND source_id = ?"
    key = store.value(query, [corpus_key, source_id])
    return None if key is None else int(key)


def texts_of(store: Store, keys: Sequence[int]) -> list[str]:
    require_texts(store, keys)
    texts: dict[int, str] = dict(store.rows(f"SELECT post_key, text FROM posts WHERE {key_in(keys)}"))
    return [texts[key] for key in keys]


def texts_and_prompts(store: Store, keys: Sequence[int]) -> list[Row]:
    require_texts(store, keys)
    return store.rows(f"SELECT text, prompt FROM posts WHERE {key_in(keys)} ORDER BY post_key")


def read_posts(store: Store, keys: Sequence[int], with_scores: bool = True) -> list[Post]:
    """The posts with their current scores and labels, in the order of `keys`."""
    if not keys:
        return []
    rows = store.rows(f"SELECT post_key, corpus_key, {', '.join(_FIELDS)} FROM posts WHERE {key_in(keys)}")
    corpora = {corpus.key: corpus for corpus in all_corpora(store)}
    scores, labels = (scores_of(store, keys), labels_of(store, keys)) if with_scores else ({}, {})
    posts = {}
    languages = languages_of(store, keys)
    for key, corpus_key, *values in rows:
        stored = dict(zip(_FIELDS, values, strict=True))
        stored["disability"] = tuple(stored["disability"])
        stored["labels"] = tuple(label for label in winning(labels.get(key, ())) if label.values)
        stored["language"] = languages.get(key, ENGLISH)
        post = Post(key=key, corpus=corpora[corpus_key], scores=scores.get(key, {}), **stored)
        if post.analysed_as != ENGLISH:  # format 1 scored any language
            valid = {name: own for name, own in post.scores.items() if post.language in own.measure.languages}
            post = replace(post, scores=valid)
        posts[key] = post
    return [posts[key] for key in keys]


def stream_posts(store: Store, keys: Sequence[int]) -> Iterator[Post]:
    for start in range(0, len(keys), _PAGE):
        yield from read_posts(store, keys[start : start + _PAGE])


def find_post(store: Store, post_id: str) -> Post:
    name, slash, source_id = post_id.partition("/")
    if not slash:
        raise UsageError(f"{post_id!r} is not a post's id. Write CORPUS/ID, such as reddit/589.")
    corpus = find_corpus(store, name)
    key = find_post_key(store, corpus.key, source_id) if corpus else None
    if key is None:
        raise StudyError(f"This study has no post {post_id}. ", CommandName("posts"), " lists their ids.")
    return read_posts(store, [key])[0]


def keys_by_source_id(store: Store, source_ids: Sequence[str]) -> list[int]:
    """Find posts by their source id, in any corpus."""
    return [
        key
        for corpus in all_corpora(store)
        for (key,) in _by_source_id(store, corpus.key, source_ids, "post_key")
    ]


_POSTS_SAMPLED = 20_000


@until_posts_change
def extra_cells(store: Store, corpus_key: int) -> dict[str, list[str]]:
    """The filled cells of each column. Of a large corpus, those of an evenly spread sample."""
    posts = "posts WHERE corpus_key = ? AND extra IS NOT NULL"
    stride = 1 + store.value(f"SELECT count(*) FROM {posts}", [corpus_key]) // _POSTS_SAMPLED
    columns: dict[str, list[str]] = {}
    query = f"SELECT extra FROM {posts} AND post_key * 2654435761 % 4294967291 % ? = 0 ORDER BY post_key"
    for extra in store.column(query, [corpus_key, stride]):
        for name, cell in json.loads(extra).items():
            columns.setdefault(name, []).append(cell)
    return columns


def has_extra_column(store: Store, name: str) -> bool:
    """Whether an imported table has this column, in any letter case."""
    names = "list_transform(json_keys(extra), lambda key: lower(key))"
    return bool(store.rows(f"SELECT 1 FROM posts WHERE list_contains({names}, lower(?)) LIMIT 1", [name]))
