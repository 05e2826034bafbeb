"""How much of the real posts' range of meaning a corpus covers, and how varied it is. See docs/themes.md."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import starmap
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from disability_affect.domain.comparison import Comparison, Pool, language_of_pool, name_of
from disability_affect.domain.errors import StudyError
from disability_affect.domain.filters import Selection, Sort
from disability_affect.domain.measures import Totals
from disability_affect.domain.records import Post
from disability_affect.domain.results import TOO_FEW, Analysis, Column, Estimate, Record, ResultTable
from disability_affect.domain.sentences import encoder_name
from disability_affect.domain.text import count_of
from disability_affect.runtime.jobs import Job
from disability_affect.score.embedding import embed_corpora, lacking_vectors
from disability_affect.stats.intervals import Z_95, spread_of
from disability_affect.store.database import Keys, Store
from disability_affect.store.queries.matching import matching_keys
from disability_affect.store.queries.values import prompts_of
from disability_affect.store.tables.absent_texts import require_corpus_texts
from disability_affect.store.tables.posts import stream_posts
from disability_affect.store.tables.vectors import Vectors, post_vectors
from disability_affect.themes.analysis import YES
from disability_affect.themes.caveats import sample_notes

_NEIGHBOURS = 5
_FEWEST = 10  # posts of each corpus in one draw
_MOST = 200
_DRAWS = 60
_COLUMNS = [
    Column("corpus", "Corpus"),
    Column("kind", "Kind"),
    Column("reference", None),
    Column("coverage", "Coverage", "share", 0, interval=True, missing=TOO_FEW),
    Column("diversity", "Diversity", "number", 1, interval=True, missing=TOO_FEW),
    Column("n", "Posts a draw", "count"),
    Column("posts", "Out of", "count"),
]


@dataclass(frozen=True)
class _Posts:
    keys: list[int]
    vectors: Vectors
    clusters: Keys  # a number for each prompt, and for each post without one

    def drawn(self, rng: np.random.Generator, by_prompt: bool) -> Vectors:
        """Draw the posts in a random order. `by_prompt` keeps the repeats of a prompt together."""
        order = rng.permutation(len(self.keys))
        if by_prompt:
            order = order[
                np.argsort(rng.permutation(self.clusters.max() + 1)[self.clusters[order]], kind="stable")
            ]
        return self.vectors[order]


def coverage(real: Vectors, other: Vectors) -> float:
    """Naeem and others (2020): the share of real posts with another's post among their nearest real ones."""
    return float(np.mean((real @ other.T).max(axis=1) >= _neighbourhood(real)))


def vendi_score(posts: Vectors) -> float:
    """Friedman and Dieng (2023): the effective number of different posts."""
    weights = np.linalg.eigvalsh((posts @ posts.T).astype(float) / len(posts))
    weights = weights[weights > 1e-9]
    return float(np.exp(-(weights * np.log(weights)).sum()))


def _neighbourhood(real: Vectors) -> Vectors:
    """For each post, the cosine of the last of its nearest neighbours. The first place is its own."""
    return np.sort(real @ real.T, axis=1)[:, -1 - _NEIGHBOURS]


def _posts(store: Store, pool: Pool) -> _Posts:
    prompts: dict[int, object] = {}
    for item in pool:
        keys = matching_keys(store, item, Sort()).tolist()
        numbers = prompts_of(store, item).tolist()
        prompts |= {
            key: (item.corpus.key, number) if number else key
            for key, number in zip(keys, numbers, strict=True)
        }
    vectors = post_vectors(store, list(prompts))
    places = {prompt: at for at, prompt in enumerate(dict.fromkeys(prompts[key] for key in vectors))}
    return _Posts(
        list(vectors), np.array(list(vectors.values())), np.array([places[prompts[key]] for key in vectors])
    )


def _draws(
    real: _Posts, other: _Posts, size: int, by_prompt: bool = False
) -> Iterator[tuple[Vectors, Vectors]]:
    rng = np.random.default_rng(int(by_prompt))
    for _ in range(_DRAWS):
        theirs = real.drawn(rng, by_prompt)
        yield (
            theirs[:size],
            theirs[size : 2 * size] if other is real else other.drawn(rng, by_prompt)[:size],
        )


def _measured(real: _Posts, other: _Posts, size: int, by_prompt: bool, job: Job) -> NDArray[np.float64]:
    job.check()
    return np.array(
        [(coverage(*sides), vendi_score(sides[1])) for sides in _draws(real, other, size, by_prompt)]
    )


def _size_of_a_draw(sides: Sequence[_Posts]) -> int:
    """Half the smallest corpus that is large enough. The first side is the real one."""
    halves = [len(side.keys) // 2 for side in sides]
    return min(_MOST, *(half for half in halves if half >= _FEWEST)) if halves[0] >= _FEWEST else 0


def quick_coverage(store: Store, reference: Pool, other: Pool) -> tuple[float, float] | None:
    """Of the other corpus, and of other real posts. None without vectors, or with too few posts."""
    if lacking_vectors(store, [*reference, *other]):
        return None
    real, theirs = sides = [_posts(store, pool) for pool in (reference, other)]
    if min(len(side.keys) for side in sides) < 2 * _FEWEST:
        return None
    first, second = (
        fmean(starmap(coverage, _draws(real, side, _size_of_a_draw(sides)))) for side in (theirs, real)
    )
    return first, second


def coverage_draws(
    store: Store, reference: Pool, others: Pool
) -> list[tuple[float, NDArray[np.float64]]] | None:
    """For the reference and each other corpus, its coverage and its errors in draws by prompt."""
    if lacking_vectors(store, [*reference, *others]):
        return None
    sides = [_posts(store, pool) for pool in (reference, *([item] for item in others))]
    if min(len(side.keys) for side in sides) < 2 * _FEWEST:
        return None
    found = []
    for side in sides:
        plain, by_prompt = (
            np.array(list(starmap(coverage, _draws(sides[0], side, _size_of_a_draw(sides), flag))))
            for flag in (False, True)
        )
        found.append((float(plain.mean()), by_prompt - by_prompt.mean()))
    return found


def _figures(real: _Posts, other: _Posts, size: int, job: Job) -> Record:
    """Draws of half the prompts vary about as much as a whole new study would."""
    values = _measured(real, other, size, False, job)
    by_prompt = (
        _measured(real, other, size, True, job) if other.clusters.max() + 1 < len(other.keys) else values
    )
    covered, diversity = values.mean(axis=0).tolist()
    margins = (Z_95 * np.maximum(values.std(0), by_prompt.std(0))).tolist()
    n = len(real.keys)
    least = spread_of([Totals(n, covered * n, covered * n, False)], is_share=True).estimate()
    low, high = min(least.low, covered - margins[0]), max(least.high, covered + margins[0])
    return {
        "coverage": Estimate(covered, max(0, low), min(1, high)),
        "diversity": Estimate(diversity, max(1, diversity - margins[1]), diversity + margins[1]),
    }


def likeness_table(store: Store, reference: Pool, others: Sequence[Selection], job: Job) -> ResultTable:
    """It uses the vectors that are there, and embeds nothing."""
    pools = [reference, *([item] for item in others)]
    sides = [_posts(store, pool) for pool in pools]
    size = _size_of_a_draw(sides)
    rows = []
    for pool, side in zip(pools, sides, strict=True):
        half = len(side.keys) // 2
        row: Record = {"corpus": name_of(pool), "kind": pool[0].corpus.side, "reference": name_of(reference)}
        row |= {
            "n": size if half >= _FEWEST else 0,
            "posts": len(side.keys),
            "coverage": None,
            "diversity": None,
        }
        rows.append(row | (_figures(sides[0], side, size, job) if row["n"] else {}))
    notes = [
        "Coverage is the share of real posts that a corpus comes near in meaning. The first row is real against real.",
        "Diversity is the effective number of different posts (Vendi score). Brackets hold 95% intervals.",
        "Both depend on the number of posts, so compare them only within this table.",
    ]
    basis = [
        f"The sentence model is {encoder_name(language_of_pool(reference)).split()[0]}.",
        *sample_notes([*reference, *others]),
    ]
    return ResultTable("likeness", f"Likeness to {name_of(reference)}", _COLUMNS, rows, notes, basis=basis)


def uncovered_posts(store: Store, reference: Pool, others: Pool) -> list[tuple[Post, float]]:
    """The real posts that no other post comes near, each with the cosine of its nearest. The farthest come first."""
    real = _posts(store, reference)
    generated = _posts(store, others)
    if len(real.keys) < 2 * _FEWEST or not generated.keys:
        raise StudyError(
            f"This needs {2 * _FEWEST} real posts and a generated one. Widen the filter, or add posts."
        )
    nearest = (real.vectors @ generated.vectors.T).max(axis=1)
    uncovered = nearest < _neighbourhood(real.vectors)
    order = [at for at in np.argsort(nearest, kind="stable") if uncovered[at]]
    return list(
        zip(stream_posts(store, [real.keys[at] for at in order]), nearest[order].tolist(), strict=True)
    )


def _embed(store: Store, comparison: Comparison, job: Job, yes: bool) -> None:
    comparison.require_both_sides()
    embed_corpora(store, [*comparison.reference, *comparison.others], job, yes)


def _likeness(store: Store, comparison: Comparison, job: Job, yes: bool, embed: bool) -> list[ResultTable]:
    """Without `embed`, there is a result only if the posts are embedded already."""
    require_corpus_texts(store, [item.corpus for item in comparison.reference])
    if embed:
        _embed(store, comparison, job, yes)
    others = [item for item in comparison.others if not lacking_vectors(store, [item])]
    if not others or lacking_vectors(store, comparison.reference):
        return []
    return [likeness_table(store, comparison.reference, others, job)]


def _uncovered(store: Store, comparison: Comparison, job: Job, yes: bool) -> list[ResultTable]:
    _embed(store, comparison, job, yes)
    others = comparison.models or comparison.others
    rows = [
        {"id": post.id, "similarity": cosine}
        for post, cosine in uncovered_posts(store, comparison.reference, others)
    ]
    columns = [Column("id", "Post"), Column("similarity", "Similarity of the nearest", "number")]
    notes = [
        f"No post of {name_of(others)} is as near to these as their {_NEIGHBOURS} nearest real posts are."
    ]
    title = f"{count_of(len(rows), 'real post')} that no generated post comes near"
    return [ResultTable("uncovered", title, columns, rows, notes, basis=sample_notes(comparison.selections))]


LIKENESS = Analysis(
    "likeness",
    "Likeness in meaning",
    "Measure how much of the real posts' range each corpus covers, and how varied it is",
    _likeness,
    [YES],
    report_section="Themes",
    in_report=lambda _: [{"embed": False}],
    embeds=True,
    needs_reference=True,
    writes=True,
)
UNCOVERED = Analysis(
    "uncovered",
    "Uncovered real posts",
    "List the real posts that no generated post comes near",
    _uncovered,
    [YES],
    report_section=None,
    needs_reference=True,
    writes=True,
)
