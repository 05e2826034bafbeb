"""Counting the words and two-word phrases of many posts, in steps that can stop and carry on."""

import hashlib
import threading
from array import array
from collections import Counter

import polars as pl

from disability_affect.analysis.words.tokens import (
    LETTER,
    WORD,
    shuffled_blocks,
    text_series,
)
from disability_affect.domain.text import common_words, elided_words
from disability_affect.runtime.caches import with_newest
from disability_affect.score.emolex import lexicon
from disability_affect.store.database import Keys, Store
from disability_affect.store.tables.posts import texts_and_prompts

_COUNTS_KEPT = 4
_SHARDS = 16  # summing or joining a table takes several times its size, so one shard is done at a time
_TERM = ("word", "next", "prompt")
_SCHEMA = pl.Schema(
    {"word": pl.String, "next": pl.String, "prompt": pl.UInt32, "count": pl.UInt32, "posts": pl.UInt32}
)


class WordCounts:
    """Only terms that can be listed are counted one by one, which is about a fifth of the phrases."""

    def __init__(self, keys: Keys, language: str, emotion: str | None, with_common: bool) -> None:
        self.language = language
        self.posts = len(keys)
        self.counted_keys = array("q")
        self.words = self.phrases = 0
        self._blocks = shuffled_blocks(keys)
        self._shards = [pl.DataFrame(schema=_SCHEMA)] * _SHARDS
        self._unsummed: list[pl.DataFrame] = []
        self.lock = threading.Lock()
        self.prompts: dict[str | None, int] = {None: 0}  # their numbers in the table
        self.posts_by_prompt: Counter[int] = Counter()
        word = pl.col("word")
        following = pl.col("next")
        if emotion:
            lit = [term for term, emotions in lexicon().items() if emotion in emotions]
            self._listed = word.is_in(lit) | following.is_in(lit)
        else:
            hidden = [] if with_common else common_words(language)
            self._listed = ~word.is_in(hidden) & ~following.is_in(hidden)

    @property
    def posts_counted(self) -> int:
        return len(self.counted_keys)

    @property
    def finished(self) -> bool:
        return not self._blocks

    def count_a_block(self, store: Store) -> None:
        if self.finished:
            return
        texts, prompts = zip(*texts_and_prompts(store, self._blocks[-1].tolist()), strict=True)
        numbers = [self.prompts.setdefault(prompt, len(self.prompts)) for prompt in prompts]
        self.posts_by_prompt.update(numbers)
        # Anything but a space is a token, so two neighbouring words have only spaces between them.
        tokens = text_series(texts).str.extract_all(f"{elided_words(self.language)}{WORD}|[^ ]")
        words = pl.DataFrame([tokens, pl.Series("prompt", numbers)]).with_row_index("post").explode("word")
        words = words.with_columns(pl.when(pl.col("word").str.contains(f"^{LETTER}")).then("word"))
        words = words.with_columns(next=pl.col("word").shift(-1)).drop_nulls("word")
        phrases = words.drop_nulls("next")
        self._unsummed += [
            terms.filter(self._listed)
            .group_by(_TERM)
            .agg(count=pl.len(), posts=pl.col("post").n_unique())
            .cast(_SCHEMA)
            for terms in (words.with_columns(next=pl.lit("")), phrases)
        ]
        self.words += len(words)
        self.phrases += len(phrases)
        self.counted_keys.extend(self._blocks.pop().tolist())
        if sum(map(len, self._unsummed)) > max(sum(map(len, self._shards)) // 8, 500_000):
            self.shards()

    def shards(self) -> list[pl.DataFrame]:
        """Each term's `count` and `posts`, by the number of their prompt. A single word has an empty `next`.

        A term is in the same shard in every count.
        """
        if self._unsummed:
            shard = (pl.col("word").hash() ^ pl.col("next").hash()) % _SHARDS
            new = pl.concat(self._unsummed).with_columns(shard=shard)
            self._unsummed = []
            for (at,), part in new.partition_by("shard", as_dict=True, include_key=False).items():
                self._shards[at] = pl.concat([self._shards[at], part]).group_by(_TERM).sum()
        return list(self._shards)


def word_counts(
    store: Store, keys: Keys, language: str, emotion: str | None, with_common: bool
) -> WordCounts:
    """The count of these posts, as far as it has got before."""
    name = (hashlib.sha256(keys.tobytes()).digest(), emotion, with_common)
    kept: dict[object, WordCounts] = store.caches.get(WordCounts, {})
    counts = kept.get(name) or WordCounts(keys, language, emotion, with_common)
    store.caches[WordCounts] = with_newest(kept, name, counts, _COUNTS_KEPT)
    return counts
