"""Sentiment, equal to vaderSentiment's.

The library rereads the whole post at every word of its lexicon. Its rules look only three tokens back and
two ahead, so here they are called on that window alone.
"""

import re
import string
from dataclasses import dataclass
from functools import cache
from typing import Any

from vaderSentiment import vaderSentiment as library

from disability_affect.measures import Sentiment

VERSION = "vaderSentiment 3.3.2"
_TOKENS_BACK, _TOKENS_AHEAD = 3, 2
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
    text = _NOT_ASCII.sub(_spell_out_emoji, text)
    tokens = [bare if len(bare := token.strip(string.punctuation)) > 2 else token for token in text.split()]
    valences = [0.0] * len(tokens)
    for index, valence in _valences(tokens).items():
        valences[index] = valence
    return Sentiment(**_analyzer().score_valence(valences, text))


def _spell_out_emoji(character: re.Match[str]) -> str:
    description = _analyzer().emojis.get(character[0])
    return character[0] if description is None else f" {description}"


def _valences(tokens: list[str]) -> dict[int, float]:
    """The valence of each lexicon word after negation, emphasis and "but", by token index."""
    analyzer = _analyzer()
    lowered = [token.lower() for token in tokens]
    some_capitals = library.allcap_differential(tokens)
    valences: dict[int, float] = {}
    for index in [index for index, word in enumerate(lowered) if word in analyzer.lexicon]:
        if lowered[index] in library.BOOSTER_DICT or lowered[index : index + 2] == ["kind", "of"]:
            continue
        start = max(0, index - _TOKENS_BACK)
        window = _Window(tokens[start : index + _TOKENS_AHEAD + 1], some_capitals)
        valences[index] = analyzer.sentiment_valence(0, window, tokens[index], index - start, [])[0]
    if "but" in lowered:
        # The library finds valences by value here, and so rescales some in the wrong place. The published
        # scores depend on that, so its own rule is used, on the lexicon words alone.
        indices = sorted({*valences, lowered.index("but")})
        words = [lowered[index] for index in indices]
        rescaled = analyzer._but_check(words, [valences.get(index, 0) for index in indices])
        valences = dict(zip(indices, rescaled, strict=True))
    return valences
