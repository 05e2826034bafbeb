"""Which words of a list of terms would give away something that is masked."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice

import numpy as np

from disability_affect.domain.comparison import Pool
from disability_affect.domain.filters import Selection, Sort
from disability_affect.domain.masking import name_words, spans_to_mask
from disability_affect.domain.text import folded, hidden
from disability_affect.sharing.store.masks import mask_choices, masked_spans
from disability_affect.store.caching import until_posts_change
from disability_affect.store.database import Store
from disability_affect.store.queries.matching import matching_keys, thinned
from disability_affect.store.tables.absent_texts import absent_counts, absent_keys
from disability_affect.store.tables.posts import read_posts, texts_of

WITHHELD = "Terms that would give away a masked name or address are left out."
_POSTS_SEARCHED = 3000
_POSTS_A_WORD = 8


def withheld_words(store: Store, pool: Pool, words: Iterable[str], found_in: Sequence[int] = ()) -> set[str]:
    """Names that were masked by hand in any post, and words that these posts mostly have under a mask.

    `found_in` are the keys of the posts that the words came from, where those are only a part of the pool.
    """
    if not (wanted := set(words)):
        return set()
    absent = absent_keys(store)  # a bundle's terms were checked when it was written
    by_hand = {key: spans for key, spans in masked_spans(store).items() if key not in absent}
    texts = texts_of(store, list(by_hand))
    names = {
        folded(name)
        for text, spans in zip(texts, by_hand.values(), strict=True)
        for name in name_words(text, spans)
    }
    withheld = {word for word in wanted if word.partition("'")[0] in names}
    for selection in pool:
        has_texts = selection.corpus.key not in absent_counts(store)
        if has_texts and (selection.corpus.kind == "real" or by_hand):
            withheld |= _mostly_masked(store, _keys_to_search(store, selection, found_in), wanted - withheld)
    return withheld


def _keys_to_search(store: Store, selection: Selection, found_in: Sequence[int]) -> tuple[int, ...]:
    if 0 < len(found_in) <= _POSTS_SEARCHED:
        keys = matching_keys(store, selection, Sort())
        return tuple(keys[np.isin(keys, found_in)].tolist())
    return tuple(matching_keys(store, thinned(store, selection, _POSTS_SEARCHED), Sort()).tolist())


def _mostly_masked(store: Store, searched: tuple[int, ...], words: set[str]) -> set[str]:
    texts = _folded_texts(store, searched) if words else {}
    # The look back comes after the word, because a pattern that starts with a literal is found far sooner.
    patterns = {word: re.compile(rf"{re.escape(word)}(?<!\w{re.escape(word)})(?!\w)") for word in words}
    holders = {
        word: list(islice((key for key, text in texts.items() if pattern.search(text)), _POSTS_A_WORD))
        for word, pattern in patterns.items()
    }
    keys = sorted(set[int]().union(*holders.values()))
    posts = {post.key: post for post in read_posts(store, keys, with_scores=False)}

    @cache
    def masked(key: int) -> str:
        return folded(hidden(posts[key].text, spans_to_mask(posts[key], mask_choices(store, key))))

    def is_mostly_shown(word: str) -> bool:
        """Masking is slow, so it stops as soon as a majority of the posts show the word."""
        majority = len(holders[word]) // 2 + 1
        showing = (key for key in holders[word] if patterns[word].search(masked(key)))
        return len(list(islice(showing, majority))) == majority

    return {word for word in words if holders[word] and not is_mostly_shown(word)}


@until_posts_change
def _folded_texts(store: Store, keys: tuple[int, ...]) -> dict[int, str]:
    return dict(zip(keys, map(folded, texts_of(store, keys)), strict=True))
