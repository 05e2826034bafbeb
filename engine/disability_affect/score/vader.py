"""Sentiment, equal to vaderSentiment's.

The library rereads the whole post at every word of its lexicon. Its rules look only three tokens back and
two ahead, so here they are called on that window alone.
"""

import re
import string
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from heapq import heappush, heappushpop
from math import copysign
from typing import Any, NamedTuple

from vaderSentiment import vaderSentiment as library

from disability_affect.measures import Sentiment

VERSION = "vaderSentiment 3.3.2"
_TOKENS_BACK, _TOKENS_AHEAD = 3, 2
# No rule can fire on a word that has none of these near it, which is true of most.
_MODIFIERS = {*library.NEGATE, *(words.split()[0] for words in library.BOOSTER_DICT), "no", "least", "this"}
_IDIOM_WORDS = {max(reversed(idiom.replace(" for", "").split()), key=len) for idiom in library.SPECIAL_CASES}
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


@dataclass
class _Window:
    """The two things that the library's rules read from its own `SentiText`."""

    words_and_emoticons: list[str]
    is_cap_diff: bool


@cache
def _analyzer() -> Any:
    return library.SentimentIntensityAnalyzer()


def score_sentiment(text: str) -> Sentiment:
    text, tokens = _tokens(text)
    valences = [valence for valence in _valences(tokens).values() if valence]
    if not tokens:
        return Sentiment(0.0, 0.0, 0.0, 0.0)
    return _summed(valences, len(tokens) - len(valences), _analyzer()._punctuation_emphasis(text))


class WordValence(NamedTuple):
    word: str
    in_lexicon: float
    valence: float
    context: str  # what stands near it, where its valence changed


def word_valences(text: str) -> tuple[list[WordValence], float]:
    """The words that count, and what punctuation adds to their sum."""
    text, tokens = _tokens(text)
    words, lowered = [], list(map(str.lower, tokens))
    for index, valence in _valences(tokens).items():
        if (in_lexicon := _analyzer().lexicon.get(lowered[index])) is not None:
            near = [
                word
                for word in lowered[max(0, index - _TOKENS_BACK) : index]
                if word in _MODIFIERS or "n't" in word
            ]
            causes = [f"after “{' '.join(near)}”"] * bool(near) + ["capitals"] * tokens[index].isupper()
            if "but" in lowered:
                causes.append("before “but”" if index < lowered.index("but") else "after “but”")
            words.append(
                WordValence(tokens[index], in_lexicon, valence, ", ".join(causes) * (valence != in_lexicon))
            )
    total = sum(word.valence for word in words)
    return words, copysign(_analyzer()._punctuation_emphasis(text), total) if total else 0.0


def _tokens(text: str) -> tuple[str, list[str]]:
    if not text.isascii():
        text = _NOT_ASCII.sub(_spell_out_emoji, text)
    return text, [
        bare if len(bare := token.strip(string.punctuation)) > 2 else token for token in text.split()
    ]


def _summed(valences: list[float], neutral_tokens: int, emphasis: float) -> Sentiment:
    """The library's totals, without its loop over the tokens that count for nothing."""
    total = float(sum(valences))
    compound = library.normalize(total + copysign(emphasis, total) if total else 0.0)
    positive, negative, _ = _analyzer()._sift_sentiment_scores(valences)
    negative = abs(negative)
    if positive != negative:
        positive, negative = (
            (positive + emphasis, negative) if positive > negative else (positive, negative + emphasis)
        )
    whole = positive + negative + neutral_tokens
    neg, neu, pos = (round(part / whole, 3) for part in (negative, neutral_tokens, positive))
    return Sentiment(neg, neu, pos, round(compound, 4))


def _spell_out_emoji(character: re.Match[str]) -> str:
    description = _analyzer().emojis.get(character[0])
    return character[0] if description is None else f" {description}"


def _valences(tokens: list[str]) -> dict[int, float]:
    """The valence of each lexicon word after negation, emphasis and "but", by token index."""
    analyzer = _analyzer()
    lexicon = analyzer.lexicon
    lowered = list(map(str.lower, tokens))
    some_capitals = 0 < sum(map(str.isupper, tokens)) < len(tokens)
    valences: dict[int, float] = {}
    for index in [index for index, word in enumerate(lowered) if word in lexicon]:
        word, start = lowered[index], max(0, index - _TOKENS_BACK)
        around = lowered[start : index + _TOKENS_AHEAD + 1]
        if _MODIFIERS.isdisjoint(around[: index - start + 1]) and _IDIOM_WORDS.isdisjoint(around):
            if not tokens[index].isupper() and "n't" not in " ".join(around[: index - start]):
                valences[index] = lexicon[word]
                continue
        elif word in library.BOOSTER_DICT or lowered[index : index + 2] == ["kind", "of"]:
            continue
        window = _Window(tokens[start : index + _TOKENS_AHEAD + 1], some_capitals)
        valences[index] = analyzer.sentiment_valence(0, window, tokens[index], index - start, [])[0]
    if "but" in lowered:
        _rescale_around(lowered.index("but"), valences)
    return valences


def _rescale_around(but: int, valences: dict[int, float]) -> None:
    """Halve what comes before "but", and raise what comes after it by half.

    For each word the library rescales the first one with an equal valence, which may be another word. The
    published scores depend on that. Heaps find that word without the library's scan of the whole list.
    """
    holders: dict[float, list[int]] = defaultdict(list)
    for index, valence in list(valences.items()):
        first = heappushpop(holders[valence], index)
        valences[first] = valence * (0.5 if first < but else 1.5)
        heappush(holders[valences[first]], first)
