"""Finding, counting and ordering the posts of a selection."""

from disability_affect.filters import Selection, Sort
from disability_affect.measures import EMOLEX, EMOTIONS, VADER
from disability_affect.store.scores import scores_by
from disability_affect.store.study import Study
from disability_affect.text import search_pattern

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
    require("regexp_matches(text, ?)", wanted.search.strip() and search_pattern(wanted.search))
    conditions += [_READING[state] for state in wanted.reading]
    return f"(SELECT * FROM posts WHERE {' AND '.join(conditions)})", parameters


def count_matches(study: Study, selection: Selection) -> int:
    posts, parameters = matching(study, selection)
    return int(study.value(f"SELECT count(*) FROM {posts}", parameters))


def count_without_depression_score(study: Study, selection: Selection) -> int:
    posts, parameters = matching(study, selection)
    scores = scores_by(study, selection.depression_scorer, "depression")
    return int(study.value(f"SELECT count(*) FROM {posts} ANTI JOIN {scores} USING (post_key)", parameters))


def matching_keys(
    study: Study, selection: Selection, sort: Sort, offset: int = 0, limit: int | None = None
) -> list[int]:
    source, order, parameters = _ordered(study, selection, sort)
    rows = study.rows(
        f"SELECT post_key FROM {source} ORDER BY {order} LIMIT ? OFFSET ?", [*parameters, limit, offset]
    )
    return [key for (key,) in rows]


def position_of(study: Study, selection: Selection, sort: Sort, post_key: int) -> int | None:
    """The zero-based place of a post in the list, if it is in it."""
    source, order, parameters = _ordered(study, selection, sort)
    place = study.value(
        f"SELECT place FROM (SELECT post_key, row_number() OVER (ORDER BY {order}) AS place FROM {source}) "
        "WHERE post_key = ?",
        [*parameters, post_key],
    )
    return None if place is None else int(place) - 1


def _ordered(study: Study, selection: Selection, sort: Sort) -> tuple[str, str, list[object]]:
    posts, parameters = matching(study, selection)
    direction = "DESC" if sort.descending else "ASC"
    if sort.by == "stored":
        return posts, f"post_key {direction}", parameters
    if sort.by in _DEPRESSION_SORTS:
        scores, value = (
            scores_by(study, selection.depression_scorer, "depression"),
            _DEPRESSION_SORTS[sort.by],
        )
    elif sort.by in ("compound", "pos", "neu", "neg"):
        scores, value = scores_by(study, VADER, "sentiment"), sort.by
    else:
        scores, value = scores_by(study, EMOLEX, "emotion"), {**EMOTION_SHARE, "total": "total"}[sort.by]
    source = f"{posts} LEFT JOIN {scores} USING (post_key)"
    return source, f"{value} {direction} NULLS LAST, post_key", parameters
