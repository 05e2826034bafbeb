"""The words of a sentence as the emotion head sees them: hashed, so that its weights hold no text."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import TYPE_CHECKING
from zlib import crc32

from disability_affect.domain.text import folded, storable
from disability_affect.models.sentences.cleaning import MOST_CHARACTERS
from disability_affect.runtime.lazy_numpy import np

if TYPE_CHECKING:
    from numpy.typing import NDArray

BUCKETS = 1 << 22
# Marks, emoticons and emoji carry feeling, and the sentence vector is made without some of them.
_TOKEN = re.compile(r"\w+|[:;]-?[()/]|<3|[^\w\s]")
_LINK = re.compile(r"(?:https?://|\bwww\.)\S+")
_DRAWN_OUT = re.compile(r"(.)\1{2,}")
_STEM_LENGTHS = (4, 6)
_TYPICAL_TERMS = 40
_SHORT_SENTENCE_DAMPING = 5


def terms(sentence: str) -> list[str]:
    """Tokens, pairs of tokens, and word openings that stand in for stems."""
    plain = _LINK.sub(" ", folded(storable(sentence[:MOST_CHARACTERS]))).replace("'", "")
    tokens = _TOKEN.findall(_DRAWN_OUT.sub(r"\1\1", plain))
    pairs = [f"{first} {second}" for first, second in pairwise(["<start>", *tokens])]
    stems = [f"{token[:length]}*" for token in tokens for length in _STEM_LENGTHS if len(token) >= length]
    return tokens + pairs + stems


def hashed_terms(sentence: str) -> NDArray[np.uint32]:
    """The distinct buckets of its terms."""
    return np.array(sorted({crc32(term.encode()) % BUCKETS for term in terms(sentence)}), np.uint32)


def term_value(count: int) -> float:
    """What each of a sentence's `count` terms is worth, so that length alone makes no emotion certain."""
    return float((_TYPICAL_TERMS / (count + _SHORT_SENTENCE_DAMPING)) ** 0.5)
