"""The reading list, and which posts have been read."""

from collections.abc import Sequence

from disability_affect.filters import Selection
from disability_affect.store.matching import matching
from disability_affect.store.study import Study
from disability_affect.store.undo import undoable


def draw_reading_list(study: Study, selections: Sequence[Selection], size: int, seed: int) -> int:
    """Up to `size` posts of each corpus, taken in turn from each of its disabilities and activities."""
    with undoable(study, "drawing a reading list"):
        study.rows("DELETE FROM reading_list")
        for selection in selections:
            posts, parameters = matching(study, selection)
            study.rows(
                f"""
                INSERT INTO reading_list SELECT post_key FROM (SELECT *, md5(? || source_id) AS lot FROM {posts})
                ORDER BY row_number() OVER (PARTITION BY disability, activity ORDER BY lot), lot LIMIT ?
                """,
                [f"{seed}/", *parameters, size],
            )
        return int(study.value("SELECT count(*) FROM reading_list"))


def read_keys(study: Study) -> set[int]:
    return {key for (key,) in study.rows("SELECT post_key FROM posts_read")}


def set_read(study: Study, post_key: int, read: bool) -> None:
    """Outside `transaction`, so that turning a page does not make every view load again."""
    study.rows(
        "INSERT INTO posts_read SELECT ? EXCEPT FROM posts_read"
        if read
        else "DELETE FROM posts_read WHERE post_key = ?",
        [post_key],
    )
