"""Adding posts, and reading them back whole."""

from collections.abc import Iterator, Sequence
from dataclasses import fields

from disability_affect.records import NewPost, Post
from disability_affect.store.corpora import all_corpora
from disability_affect.store.scores import scores_of
from disability_affect.store.sql import key_in
from disability_affect.store.study import Study

_FIELDS = [field.name for field in fields(NewPost)]
_PAGE = 2000


def add_posts(study: Study, corpus_key: int, posts: Sequence[NewPost]) -> dict[str, int]:
    """Add the posts whose source id the corpus lacks. Returns the key of each added one, by source id."""
    with study.transaction():
        known = study.rows(
            "SELECT source_id FROM posts WHERE corpus_key = ? AND source_id IN (SELECT unnest(?::VARCHAR[]))",
            [corpus_key, [post.source_id for post in posts]],
        )
        taken = {source_id for (source_id,) in known}
        first_key = study.next_key("posts", "post_key")
        added: dict[str, int] = {}
        records = []
        for post in posts:
            if post.source_id not in taken and post.source_id not in added:
                key = added[post.source_id] = first_key + len(added)
                records.append({"post_key": key, "corpus_key": corpus_key, **vars(post)})
        study.insert("posts", records)
    return added


def find_post_key(study: Study, corpus_key: int, source_id: str) -> int | None:
    key = study.value(
        "SELECT post_key FROM posts WHERE corpus_key = ? AND source_id = ?", [corpus_key, source_id]
    )
    return None if key is None else int(key)


def texts_of(study: Study, keys: Sequence[int]) -> list[str]:
    texts: dict[int, str] = dict(study.rows(f"SELECT post_key, text FROM posts WHERE {key_in(keys)}"))
    return [texts[key] for key in keys]


def read_posts(study: Study, keys: Sequence[int]) -> list[Post]:
    """The posts with their current scores, in the order of `keys`."""
    rows = study.rows(f"SELECT post_key, corpus_key, {', '.join(_FIELDS)} FROM posts WHERE {key_in(keys)}")
    corpora = {corpus.key: corpus for corpus in all_corpora(study)}
    scores = scores_of(study, keys)
    posts = {}
    for key, corpus_key, *values in rows:
        stored = dict(zip(_FIELDS, values, strict=True))
        stored["disability"] = tuple(stored["disability"])
        posts[key] = Post(key=key, corpus=corpora[corpus_key], scores=scores.get(key, {}), **stored)
    return [posts[key] for key in keys]


def stream_posts(study: Study, keys: Sequence[int]) -> Iterator[Post]:
    for start in range(0, len(keys), _PAGE):
        yield from read_posts(study, keys[start : start + _PAGE])
