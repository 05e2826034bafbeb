"""The text on each side of a quote: whole sentences, or whole words where a sentence is very long."""

from disability_affect.domain.language import ENGLISH
from disability_affect.domain.splitting import sentence_spans
from disability_affect.domain.text import word_spans

_USUAL = 150  # characters
_LONGEST = 300  # characters
_MARGIN = 20  # beyond what can be kept, so that a cut word or abbreviation is not taken for a boundary


def context_before(text: str, start: int, language: str = ENGLISH) -> str:
    offset = max(0, start - _LONGEST - _MARGIN)
    near = text[offset : start + _MARGIN]
    length = _whole_sentences([start - offset - first for first, _ in sentence_spans(near, language)])
    length = length or _whole_words([start - offset - first for first, _ in word_spans(near)])
    return text[start - length : start]


def context_after(text: str, end: int, language: str = ENGLISH) -> str:
    offset = max(0, end - _MARGIN)
    near = text[offset : end + _LONGEST + _MARGIN]
    length = _whole_sentences([offset + last - end for _, last in sentence_spans(near, language)])
    length = length or _whole_words([offset + last - end for _, last in word_spans(near)])
    return text[end : end + length]


def _whole_sentences(distances: list[int]) -> int:
    """The length of the context, given the distance from the quote to each boundary. It is 0 if all are too far."""
    reachable = [distance for distance in distances if 0 < distance <= _LONGEST]
    return max((distance for distance in reachable if distance <= _USUAL), default=min(reachable, default=0))


def _whole_words(distances: list[int]) -> int:
    return max((distance for distance in distances if 0 < distance <= _USUAL), default=0)
