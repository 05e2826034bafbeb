"""Finding, counting and ordering the posts of a selection."""

from dataclasses import replace
from math import ceil

import numpy as np

from disability_affect.filters import Selection, Sort
from disability_affect.measures import EMOLEX, EMOTIONS, VADER
from disability_affect.store.remembering import until_posts_change
from disability_affect.store.scores import scores_by
from disability_affect.store.searching import search_condition, search_further
from disability_affect.store.study import Keys, Study

EMOTION_SHARE = {emotion: f"{emotion} / greatest(total, 1)" for emotion in EMOTIONS}
_READING = {
    "listed": "post_key IN (FROM reading_list)",
    "read": "post_key IN (FROM posts_read)",
    "unread": "post_key NOT IN (FROM posts_read)",
}
_DEPRESSION_SORTS = {"depression": "moderate + severe", "moderate": "moderate", "severe": "severe"}


def matching(study: Study, selection: Selection) -> tuple[str, list[object]]:
    """A subquery for the posts of a selection, and its parameters."""
    wanted = selection.applied
    conditions = [f"corpus_key = {int(selection.corpus.key)}", "NOT excluded"]
    parameters: list[object] = []

    def require(condition: str, value: object) -> None:
        if value:
            conditions.append(condition)
            parameters.append(value)

    def scored(scores: str, condition: str) -> str:
        return f"post_key IN (SELECT post_key FROM {scores} WHERE {condition})"

    strongest = f"greatest({', '.join(EMOTIONS)})"
    dominant = ", ".join(f"CASE WHEN {emotion} = {strongest} THEN '{emotion}' END" for emotion in EMOTIONS)
    sentiment = scores_by(study, VADER, "sentiment")
    emotions = scores_by(study, EMOLEX, "emotion")
    depression = scores_by(study, selection.depression_scorer, "depression")
    require("list_has_any(disability, ?)", list(wanted.disability))
    require("list_contains(?, activity)", list(wanted.activity))
    require(scored(sentiment, "list_contains(?, label)"), list(wanted.sentiment))
    require(scored(emotions, f"total > 0 AND list_has_any([{dominant}], ?)"), list(wanted.emotion))
    require(scored(depression, "list_contains(?, label)"), list(wanted.depression))
    if wanted.search.strip():
        require(*search_condition(study, selection))
    require("hash(post_key) % ? = 0", selection.one_in > 1 and selection.one_in)
    conditions += [_READING[state] for state in wanted.reading]
    return f"(SELECT * FROM posts WHERE {' AND '.join(conditions)})", parameters


@until_posts_change
def count_matches(study: Study, selection: Selection) -> int:
    posts, parameters = matching(study, selection)
    return int(study.value(f"SELECT count(*) FROM {posts}", parameters))


@until_posts_change
def lacks_depression_score(study: Study, selection: Selection) -> bool:
    """Whether any of its posts does. A search goes no further than it takes to find one."""
    scores = scores_by(study, selection.depression_scorer, "depression")
    while True:
        reached = search_further(study, selection, 0.01)
        posts, parameters = matching(study, reached)
        if study.rows(f"SELECT 1 FROM {posts} ANTI JOIN {scores} USING (post_key) LIMIT 1", parameters):
            return True
        if reached.unfinished is None:
            return False


@until_posts_change
def matching_keys(study: Study, selection: Selection, sort: Sort) -> Keys:
    """Every key, in order. A million take 8 MB, and turning a page then needs no search."""
    posts, parameters = matching(study, selection)
    if sort.by == "stored":
        keys = np.sort(study.keys(f"SELECT post_key FROM {posts}", parameters))
        return keys[::-1] if sort.descending else keys
    if sort.by in _DEPRESSION_SORTS:
        scores, value = (
            scores_by(study, selection.depression_scorer, "depression"),
            _DEPRESSION_SORTS[sort.by],
        )
    elif sort.by in ("compound", "pos", "neu", "neg"):
        scores, value = scores_by(study, VADER, "sentiment"), sort.by
    else:
        scores, value = scores_by(study, EMOLEX, "emotion"), {**EMOTION_SHARE, "total": "total"}[sort.by]
    return study.keys(
        f"SELECT post_key FROM {posts} LEFT JOIN {scores} USING (post_key) "
        f"ORDER BY {value} {'DESC' if sort.descending else 'ASC'} NULLS LAST, post_key",
        parameters,
    )


def position_of(study: Study, selection: Selection, sort: Sort, post_key: int) -> int | None:
    """The zero-based place of a post in the list, if it is in it."""
    places = np.flatnonzero(matching_keys(study, selection, sort) == post_key)
    return int(places[0]) if len(places) else None


def thinned(study: Study, selection: Selection, most: int) -> Selection:
    """A random part of about `most` posts, if there are more. The same study gives the same part."""
    return replace(selection, one_in=max(1, ceil(count_matches(study, selection) / most)))
