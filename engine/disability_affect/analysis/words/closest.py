"""The posts of a corpus that are closest to one post by topic."""

from collections import Counter
from collections.abc import Iterator

from disability_affect.domain.absent_text import require_text
from disability_affect.domain.comparison import Comparison, Pool, language_of_pool, name_of
from disability_affect.domain.filters import Selection
from disability_affect.domain.records import Post
from disability_affect.domain.results import Analysis, Column, Parameter, ResultTable
from disability_affect.domain.text import common_words, words_of
from disability_affect.domain.view_results import Closest, Match
from disability_affect.runtime.jobs import Job
from disability_affect.score.embedding import lacking_vectors
from disability_affect.store.database import Store
from disability_affect.store.queries.matching import pooled_keys
from disability_affect.store.tables.absent_texts import require_corpus_texts
from disability_affect.store.tables.posts import read_posts
from disability_affect.store.tables.vectors import post_vectors
from disability_affect.themes.caveats import sample_notes

_COLUMNS = [
    Column("id", "Post"),
    Column("similarity", "Similarity", "number"),
    Column("shared", "Shared terms"),
]


def closest_so_far(store: Store, post: Post, among: Pool, limit: int, job: Job) -> Iterator[Closest]:
    require_text([post])
    require_corpus_texts(store, [item.corpus for item in among])
    if by_meaning := _by_meaning(store, post, among, limit):
        return iter([by_meaning])
    from disability_affect.analysis.words.similarity import closest_posts  # Polars is slow to import

    return closest_posts(store, post, among, limit, job)


def _by_meaning(store: Store, post: Post, among: Pool, limit: int) -> Closest | None:
    """None unless the post and the corpus have their vectors."""
    own = post_vectors(store, [post.key]).get(post.key)
    language = post.analysed_as
    if own is None or language != language_of_pool(among) or lacking_vectors(store, among):
        return None
    others = post_vectors(store, [key for key in pooled_keys(store, among).tolist() if key != post.key])
    cosines = {key: float(vector @ own) for key, vector in others.items()}
    words = Counter(word for word in words_of(post.text, language) if word not in common_words(language))
    matches = []
    for other in read_posts(store, sorted(cosines, key=cosines.__getitem__, reverse=True)[:limit]):
        shared = (words & Counter(words_of(other.text, language))).most_common(6)
        matches.append(Match(other, cosines[other.key], [word for word, _ in shared]))
    return Closest(matches, len(others), len(others), by_meaning=True) if others else None


def match_table(found: Closest, among: Pool) -> ResultTable:
    method = "meaning" if found.by_meaning else "shared words"
    rows = [
        {"id": item.post.id, "similarity": item.similarity, "shared": item.shared, "by": method}
        for item in found.matches
    ]
    note = (
        f"Similarity is measured by {method}, and is at most 1."
        if rows
        else "No post in the filter shares a word with this one."
    )
    notes = [note, *(sample_notes(among) if found.by_meaning else ())]
    return ResultTable("closest", f"The closest posts in {name_of(among)}", _COLUMNS, rows, notes)


def _closest(
    store: Store, comparison: Comparison, job: Job, post: Post, name: Selection, limit: int
) -> list[ResultTable]:
    *_, found = closest_so_far(store, post, [name], limit, job)
    return [match_table(found, [name])]


ANALYSIS = Analysis(
    "closest",
    "Closest posts",
    "Find the posts of a corpus that are closest to a post by topic",
    _closest,
    [
        Parameter("post", "The post's id, such as reddit/589.", "post", required=True),
        Parameter("name", "The corpus to look in.", "corpus", required=True),
        Parameter("limit", "How many posts to list.", "count", 5),
    ],
    report_section=None,
)
