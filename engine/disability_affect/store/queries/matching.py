"""Finding, counting and ordering the posts of a selection."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from typing import TYPE_CHECKING

from disability_affect.domain.filters import Filter, Selection, Sort
from disability_affect.domain.language import ENGLISH
from disability_affect.domain.measures import Measure, sort_keys_by_name
from disability_affect.runtime.lazy_numpy import np
from disability_affect.store.caching import until_posts_change
from disability_affect.store.database import Keys, Store
from disability_affect.store.queries.searching import search_condition, search_further
from disability_affect.store.sampling import IS_SEALED
from disability_affect.store.sql import identifier, key_in, literal
from disability_affect.store.tables.corpora import key_range
from disability_affect.store.tables.languages import has_other_languages, is_in
from disability_affect.store.tables.scores import output_sql, scored_by_key, scores_by
from disability_affect.themes.store.hits import theme_condition

if TYPE_CHECKING:
    from numpy.typing import NDArray

_POSTS_TRIED = 20
# Of posts joined to further_activities.
ALL_ACTIVITIES = "list_concat(list_filter([activity], lambda name: name <> ''), activities)"
_READING = {
    "listed": "post_key IN (FROM reading_list)",
    "read": "post_key IN (FROM posts_read)",
    "unread": "post_key NOT IN (FROM posts_read)",
}


def matching(store: Store, selection: Selection) -> tuple[str, list[object]]:
    """A subquery for the posts of a selection, and its parameters."""
    filters = selection.applied
    first, last, _ = key_range(store, selection.corpus.key)
    conditions = [f"corpus_key = {int(selection.corpus.key)}", "NOT excluded"]
    in_range = f"post_key BETWEEN {first} AND {last}"
    parameters: list[object] = []

    def require_any(condition: str, values: Sequence[object], scorer_of: Measure | None = None) -> None:
        if not values:
            return
        either = f"({' OR '.join([condition] * len(values))})"
        if scorer_of:
            scores = scores_by(store, selection.scorer_for(scorer_of), scorer_of)
            # The range spares a small corpus the scores of a large one.
            either = f"post_key IN (SELECT post_key FROM {scores} WHERE {in_range} AND {either})"
        conditions.append(either)
        parameters.extend(values)

    require_any("list_contains(disability, ?)", filters["disability"])
    if activities := list(filters["activity"]):
        further = f"SELECT post_key FROM further_activities WHERE {in_range} AND list_has_any(activities, ?)"
        conditions.append(f"(list_contains(?, activity) OR post_key IN ({further}))")
        parameters += [activities, activities]
    for measure in selection.all_measures:
        if filters[measure.name]:
            require_any(has_value(measure), filters[measure.name], measure)
            if has_other_languages(store, selection.corpus):
                conditions.append(is_in(measure.languages))  # format 1 scored any language
    if filters.search.strip():
        condition, hits = search_condition(store, selection)
        require_any(condition, [hits])
    if filters["theme"]:
        condition, hits = theme_condition(store, selection)
        require_any(condition, [hits])
    if _leaves_languages_out(store, selection):
        conditions.append(is_in([selection.language]))
    if selection.one_in > 1:
        require_any("hash(post_key) % ?::UBIGINT = 0", [selection.one_in])
    if selection.is_sealed is not None:
        conditions.append(IS_SEALED if selection.is_sealed else f"NOT {IS_SEALED}")
    conditions += [_READING[state] for state in filters["reading"]]
    return f"(SELECT * FROM posts WHERE {' AND '.join(conditions)})", parameters


def _leaves_languages_out(store: Store, selection: Selection) -> bool:
    is_all_in_it = selection.language == ENGLISH and not has_other_languages(store, selection.corpus)
    return not (selection.any_language or is_all_in_it)


def has_value(measure: Measure) -> str:
    """A condition with one parameter: the label, or else the largest part. A tie counts for each tied part."""
    if measure.label:
        return f"{identifier(measure.label.name)} = ?"
    largest = f"greatest({', '.join(identifier(part.name) for part in measure.parts)})"
    cases = " ".join(f"WHEN {literal(part.name)} THEN {identifier(part.name)}" for part in measure.parts)
    return f"({largest} > 0 AND {largest} = CASE ? {cases} END)"


def count_matches(store: Store, selection: Selection) -> int:
    if _takes_every_post(store, selection):
        return key_range(store, selection.corpus.key)[2]
    return len(listed_keys(store, selection, Sort()))


@until_posts_change
def has_scores(store: Store, selection: Selection, measure: Measure) -> bool:
    """Whether any of its posts has. The first few nearly always settle it."""
    keys = matching_keys(store, selection, Sort())[:_POSTS_TRIED].tolist()
    scores = scores_by(store, selection.scorer_for(measure), measure)
    among_first = store.rows(f"SELECT 1 FROM {scores} WHERE {key_in(keys)} LIMIT 1")
    return bool(among_first or _are_scored(store, selection, measure).any())


def lacks_scores(store: Store, selection: Selection, measure: Measure) -> bool:
    """Whether any of its posts does. A search goes no further than it takes to find one."""
    if _is_all_scored(store, _unfiltered(selection), measure):
        return False
    reached = search_further(store, selection, 0)
    while _is_all_scored(store, reached, measure):
        if reached.unfinished is None:
            return False
        reached = search_further(store, selection, 0.001)
    return True


@until_posts_change
def _is_all_scored(store: Store, selection: Selection, measure: Measure) -> bool:
    if whole := _whole_corpus(store, selection):
        scores = scores_by(store, selection.scorer_for(measure), measure)
        own = f"SELECT post_key FROM {scores} WHERE post_key BETWEEN {whole[0]} AND {whole[-1]}"
        keys = f"range({whole.start}, {whole.stop}) AS keys(post_key)"
        return not store.rows(f"FROM {keys} ANTI JOIN ({own}) USING (post_key) LIMIT 1")
    return bool(_are_scored(store, selection, measure).all())


def _are_scored(store: Store, selection: Selection, measure: Measure) -> NDArray[np.bool_]:
    scored = scored_by_key(store, selection.scorer_for(measure), measure)
    return scored.take(matching_keys(store, selection, Sort()), mode="clip")


def listed_keys(store: Store, selection: Selection, sort: Sort) -> range | Keys:
    """As `matching_keys`, but the list that the explorer usually opens on needs no array."""
    whole = _whole_corpus(store, selection) if sort == Sort() else None
    return whole or matching_keys(store, selection, sort)


def _whole_corpus(store: Store, selection: Selection) -> range | None:
    """Its keys, if it is a whole corpus without a gap."""
    first, last, size = key_range(store, selection.corpus.key)
    return (
        range(first, last + 1) if size == last + 1 - first and _takes_every_post(store, selection) else None
    )


def _unfiltered(selection: Selection) -> Selection:
    return Selection(
        selection.corpus,
        Filter(),
        selection.scorers,
        language=selection.language,
        any_language=selection.any_language,
    )


def _takes_every_post(store: Store, selection: Selection) -> bool:
    is_unfiltered = selection.applied == Filter() and selection.one_in == 1 and selection.is_sealed is None
    return is_unfiltered and not _leaves_languages_out(store, selection)


def matching_keys(store: Store, selection: Selection, sort: Sort) -> Keys:
    """Every key, in order. A million take 8 MB, and turning a page then needs no search."""
    # Selections that hold the same posts share one cached answer.
    same = replace(selection, not_applied=(), widened=False, better=(), is_language_chosen=False)
    if not _leaves_languages_out(store, replace(same, any_language=False)):
        same = replace(same, any_language=False)
    if sort.by != "stored":
        return _by_score(store, same, sort)
    filtered_by = tuple(item for item in selection.scorers if selection.applied[item[0].name])
    return _stored_order(store, replace(same, scorers=filtered_by))[:: -1 if sort.descending else 1]


def pooled_keys(store: Store, pool: Sequence[Selection]) -> Keys:
    return np.sort(np.concatenate([matching_keys(store, item, Sort()) for item in pool]), kind="stable")


@until_posts_change
def _stored_order(store: Store, selection: Selection) -> Keys:
    if whole := _whole_corpus(store, selection):
        return np.arange(whole.start, whole.stop)
    posts, parameters = matching(store, selection)
    # They come nearly in order, which the stable sort notices and the default one does not.
    return np.sort(store.keys(f"SELECT post_key FROM {posts}", parameters), kind="stable")


@until_posts_change
def _by_score(store: Store, selection: Selection, sort: Sort) -> Keys:
    if selection != (whole := _unfiltered(selection)):
        keys = _by_score(store, whole, sort)  # sorted once for all filters
        return keys[np.isin(keys, matching_keys(store, selection, Sort()))]
    return keys_by_score(store, (selection,), sort)


@until_posts_change
def keys_by_score(store: Store, pool: tuple[Selection, ...], sort: Sort) -> Keys:
    """The posts of several corpora in one order. All of them read the same scorers."""
    subqueries, parameters = zip(*(matching(store, item) for item in pool), strict=True)
    posts = " UNION ALL ".join(f"SELECT post_key FROM {subquery}" for subquery in subqueries)
    measure, sort_key = sort_keys_by_name(pool[0].all_measures)[sort.by]
    value = " + ".join(output_sql(measure.by_name[name]) for name in sort_key.outputs)
    stored = scores_by(store, pool[0].scorer_for(measure), measure)
    scores = f"(SELECT post_key, {value} AS value FROM {stored})"
    order = f"value {'DESC' if sort.descending else 'ASC'} NULLS LAST, post_key"
    query = f"SELECT post_key FROM ({posts}) LEFT JOIN {scores} USING (post_key) ORDER BY {order}"
    return store.keys(query, [value for own in parameters for value in own])


def thinned(store: Store, selection: Selection, most: int) -> Selection:
    """A random part of about `most` posts, if there are more. The same study gives the same part."""
    return replace(selection, one_in=max(1, ceil(count_matches(store, selection) / most)))


@until_posts_change
def counts_by_value(store: Store, selection: Selection, field: str) -> dict[str, int]:
    """A value that no post has may be missing."""
    posts, parameters = matching(store, selection)
    if field in ("disability", "activity"):
        values = "disability" if field == "disability" else ALL_ACTIVITIES
        labelled = f"{posts} LEFT JOIN further_activities USING (post_key)"
        query = f"SELECT value, count(*) FROM (SELECT unnest({values}) AS value FROM {labelled}) GROUP BY 1"
        return dict(store.rows(query, parameters))
    measure = next(item for item in selection.all_measures if item.name == field)
    counts = ", ".join([f"count(*) FILTER ({has_value(measure)})"] * len(measure.filter_values))
    scores = scores_by(store, selection.scorer_for(measure), measure)
    query = f"SELECT {counts} FROM {scores} SEMI JOIN {posts} USING (post_key)"
    (row,) = store.rows(query, [*measure.filter_values, *parameters])
    return dict(zip(measure.filter_values, row, strict=True))
