"""Weighing words and phrases by how well they tell two sets of posts apart."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import polars as pl

from disability_affect.analysis.words.withholding import withheld_words
from disability_affect.analysis.words.word_counts import WordCounts, word_counts
from disability_affect.domain.comparison import Pool, language_of_pool
from disability_affect.domain.errors import UsageError
from disability_affect.domain.filters import Selection, Sort
from disability_affect.domain.language import ENGLISH
from disability_affect.domain.paper_measures import EMOTIONS
from disability_affect.domain.results import FEWEST_POSTS, Record
from disability_affect.domain.text import stem, words_of
from disability_affect.domain.view_results import Keyword, Keywords
from disability_affect.stats.gaps import p_value
from disability_affect.stats.intervals import Spread
from disability_affect.store.database import Store
from disability_affect.store.queries.matching import matching_keys

_SPARE_TERMS = 10  # to take the place of those that are withheld


@dataclass(frozen=True)
class _Tally:
    """One side, as far as it has been counted."""

    keys: Sequence[int]  # of its posts
    shards: list[pl.DataFrame]
    words: int
    phrases: int
    posts_by_prompt: Counter[int]  # posts without a prompt are under 0
    prompt_stems: set[str]

    def sums_by_term(self) -> Iterator[pl.LazyFrame]:
        """For each shard, its terms' sums over the prompts, which are all that a variance needs."""
        sizes = self.posts_by_prompt
        posts = pl.col("posts")
        size = pl.col("prompt").replace_strict(dict(sizes), return_dtype=pl.Int64)
        is_alone = (pl.col("prompt") == 0) | (len(sizes) == 1)
        for shard in self.shards:
            by_prompt = (
                shard.lazy()
                .cast({"count": pl.Int64, "posts": pl.Int64})
                .with_columns(
                    squares=pl.when(is_alone).then(posts).otherwise(posts**2),
                    products=pl.when(is_alone).then(posts).otherwise(posts * size),
                )
            )
            terms = by_prompt.drop("prompt")
            yield terms.group_by("word", "next").sum() if len(sizes) > 1 else terms

    def share_of_posts(self, posts: int, squares: int, products: int) -> Spread:
        """From the sums over its clusters of a term's posts, their squares, and their products with the sizes."""
        sizes = self.posts_by_prompt
        n = self.posts_by_prompt.total()
        clusters = [size for prompt, size in sizes.items() if prompt and len(sizes) > 1]
        alone = n - sum(clusters)
        share = posts / n
        units = alone + len(clusters)
        pairs = alone + sum(size**2 for size in clusters)
        variance = (
            units / max(1, units - 1) * max(0, squares - 2 * share * products + share**2 * pairs) / n**2
        )
        return Spread(n, share, variance, share * (1 - share), units, pairs / n, is_share=True)


def count_terms(
    store: Store,
    first: Sequence[Selection],
    second: Sequence[Selection],
    emotion: str | None,
    with_common: bool,
    seconds: float,
) -> list[WordCounts]:
    """Of each side, or of none if a side has too few posts. The next call carries on where this one stops."""
    if emotion and emotion not in EMOTIONS:
        raise UsageError(f"There is no emotion {emotion!r}. Choose from: {', '.join(EMOTIONS)}.")
    if emotion and language_of_pool(first) != ENGLISH:
        raise UsageError("The words of an emotion are known for English only. Leave the emotion out.")
    sides = [[matching_keys(store, item, Sort()) for item in side] for side in (first, second)]
    if min(sum(map(len, side)) for side in sides) < FEWEST_POSTS:
        return []
    counts = [
        word_counts(store, np.concatenate(side), first[0].language, emotion, with_common) for side in sides
    ]
    deadline = time.monotonic() + seconds
    while True:
        for side in counts:
            with side.lock:
                side.count_a_block(store)
        if time.monotonic() >= deadline or all(side.finished for side in counts):
            return counts


def weigh_terms(
    store: Store,
    first: Sequence[Selection],
    second: Sequence[Selection],
    limit: int = 40,
    emotion: str | None = None,
    with_common: bool = False,
    seconds: float = float("inf"),
) -> Keywords:
    """The strongest of each side. Counting stops after `seconds`, and the next call carries on from there."""
    if not (counts := count_terms(store, first, second, emotion, with_common, seconds)):
        return Keywords([])
    a, b = map(_tally, counts)
    words = (a.words, b.words)
    phrases = (a.phrases, b.phrases)
    # Words and phrases are weighed apart, so that the phrases do not change the words' figures.
    is_word = pl.when(pl.col("next") == "")
    sizes = [is_word.then(pl.lit(w, pl.Int64)).otherwise(p) for w, p in zip(words, phrases, strict=True)]
    terms = pl.concat(
        own.join(other, ["word", "next"], "full", coalesce=True, suffix="_b")
        .fill_null(0)
        .filter(pl.max_horizontal("posts", "posts_b") >= FEWEST_POSTS)
        .collect()
        for own, other in zip(a.sums_by_term(), b.sums_by_term(), strict=True)
    )
    scored = _log_odds(terms.rename({"count": "count_a"}), *sizes)
    listable = (
        _listable(store, pool, tally, _strongest(scored, sign, limit + _SPARE_TERMS))
        for pool, tally, sign in ((first, a, 1), (second, b, -1))
    )
    of_a, of_b = (rows[:limit] for rows in listable)
    from_a = min(len(of_a), max((limit + 1) // 2, limit - len(of_b)))
    found = [_keyword(row, a, b, len(terms)) for row in of_a[:from_a] + of_b[: limit - from_a][::-1]]
    counted = a.posts_by_prompt.total() + b.posts_by_prompt.total()
    return Keywords(found, counted, sum(side.posts for side in counts), words)


def _listable(store: Store, pool: Pool, tally: _Tally, rows: Sequence[Record]) -> list[Record]:
    words = {row[part] for row in rows for part in ("word", "next")} - {""}
    withheld = withheld_words(store, pool, words, tally.keys)
    return [row for row in rows if withheld.isdisjoint([row["word"], row["next"]])]


def _tally(counts: WordCounts) -> _Tally:
    with counts.lock:
        stems = {
            stem(word) for prompt in counts.prompts if prompt for word in words_of(prompt, counts.language)
        }
        return _Tally(
            counts.counted_keys[:],
            counts.shards(),
            counts.words,
            counts.phrases,
            counts.posts_by_prompt.copy(),
            stems,
        )


def _keyword(row: Record, a: _Tally, b: _Tally, terms_tested: int) -> Keyword:
    first = a.share_of_posts(row["posts"], row["squares"], row["products"])
    second = b.share_of_posts(row["posts_b"], row["squares_b"], row["products_b"])
    leans_the_same_way = (first.mean - second.mean) * row["z"] > 0
    p = min(1.0, terms_tested * _p_of_shares(first, second)) if leans_the_same_way else 1.0
    term = f"{row['word']} {row['next']}".strip()
    echoes = all(stem(word) in (a if row["z"] > 0 else b).prompt_stems for word in term.split())
    return Keyword(term, row["z"], row["count_a"], row["count_b"], row["posts"], row["posts_b"], p, echoes)


@lru_cache(maxsize=10_000)  # most terms are rare, and rare ones have the same counts
def _p_of_shares(first: Spread, second: Spread) -> float:
    return p_value([(-1, first), (1, second)])


def _log_odds(terms: pl.DataFrame, size_a: pl.Expr, size_b: pl.Expr) -> pl.DataFrame:
    """Monroe, Colaresi and Quinn (2008), with both sides' pooled counts as the prior."""
    prior = pl.col("count_a") + pl.col("count_b")
    prior_size = size_a + size_b
    a = pl.col("count_a") + prior
    b = pl.col("count_b") + prior
    delta = (a / (size_a + prior_size - a)).log() - (b / (size_b + prior_size - b)).log()
    # A vocabulary of one word has no odds.
    return terms.filter(prior < prior_size).with_columns(z=delta / (1 / a + 1 / b).sqrt())


def _strongest(scored: pl.DataFrame, sign: int, limit: int) -> list[Record]:
    order = [-sign * pl.col("z"), pl.col("word"), pl.col("next")]
    own = scored.filter(sign * pl.col("z") > 0, pl.col("posts" if sign > 0 else "posts_b") >= FEWEST_POSTS)
    return own.bottom_k(min(limit, len(scored)), by=order).sort(order).to_dicts()
