"""Marked passages, with their codes and memos."""

from collections.abc import Sequence

from disability_affect.records import Excerpt
from disability_affect.store.posts import stream_posts
from disability_affect.store.study import Study, now, until_next_write
from disability_affect.text import Span


def save_excerpt(study: Study, post_key: int, span: Span, codes: Sequence[str], memo: str) -> int:
    """Mark a span, or replace the codes and the memo of the excerpt that has exactly that span."""
    with study.transaction():
        key = _live_key(study, post_key, span)
        if key is None:
            key = study.next_key("excerpts", "excerpt_key")
            study.rows(
                "INSERT INTO excerpts VALUES (?, ?, ?, ?, ?, ?, NULL)", [key, post_key, *span, memo, now()]
            )
        else:
            study.rows("UPDATE excerpts SET memo = ? WHERE excerpt_key = ?", [memo, key])
            study.rows("DELETE FROM excerpt_codes WHERE excerpt_key = ?", [key])
        for code_key in dict.fromkeys(_code_key(study, name) for name in codes):
            study.rows("INSERT INTO excerpt_codes VALUES (?, ?)", [key, code_key])
    return key


def remove_excerpt(study: Study, key: int) -> None:
    with study.transaction():
        study.rows("UPDATE excerpts SET removed_at = ? WHERE excerpt_key = ?", [now(), key])


@until_next_write
def marked_spans(study: Study) -> dict[int, list[Span]]:
    """By post key."""
    rows = study.rows(
        "SELECT post_key, list([start_offset, end_offset]) FROM excerpts WHERE removed_at IS NULL GROUP BY ALL"
    )
    return {post_key: [(start, end) for start, end in spans] for post_key, spans in rows}


def read_excerpts(study: Study, post_key: int | None = None) -> list[Excerpt]:
    """The excerpts of one post or of all, in the order in which they were marked."""
    rows = study.rows(
        """
        SELECT excerpt_key, post_key, start_offset, end_offset, memo, (
            SELECT list(name ORDER BY lower(name)) FROM excerpt_codes JOIN codes USING (code_key)
            WHERE excerpt_key = excerpts.excerpt_key
        )
        FROM excerpts WHERE removed_at IS NULL AND post_key = coalesce(?, post_key) ORDER BY excerpt_key
        """,
        [post_key],
    )
    posts = {post.key: post for post in stream_posts(study, sorted({row[1] for row in rows}))}
    return [
        Excerpt(key, posts[post], start, end, tuple(codes or ()), memo)
        for key, post, start, end, memo, codes in rows
    ]


def code_names(study: Study) -> list[str]:
    rows = study.rows("SELECT name FROM codes SEMI JOIN excerpt_codes USING (code_key) ORDER BY lower(name)")
    return [name for (name,) in rows]


def _live_key(study: Study, post_key: int, span: Span) -> int | None:
    key = study.value(
        "SELECT excerpt_key FROM excerpts "
        "WHERE post_key = ? AND start_offset = ? AND end_offset = ? AND removed_at IS NULL",
        [post_key, *span],
    )
    return None if key is None else int(key)


def _code_key(study: Study, name: str) -> int:
    key = study.value("SELECT code_key FROM codes WHERE lower(name) = lower(?)", [name])
    if key is None:
        key = study.next_key("codes", "code_key")
        study.rows("INSERT INTO codes VALUES (?, ?)", [key, name])
    return int(key)
