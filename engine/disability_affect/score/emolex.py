"""Emotion words from the NRC Emotion Lexicon. Highlights and counts share one tokeniser and one lexicon."""

import hashlib
import json
import re
from functools import cache
from importlib.metadata import distribution
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from disability_affect.measures import EMOTIONS, Emotions
from disability_affect_data import data_file

VERSION = "NRC EmoLex 0.92"
_TOKEN = re.compile(r"\w+")


class EmotionWord(NamedTuple):
    start: int
    end: int
    emotions: tuple[str, ...]


@cache
def lexicon() -> dict[str, tuple[str, ...]]:
    # Read as a file: importing nrclex would load TextBlob and NLTK for a second.
    path = Path(str(distribution("nrclex").locate_file("nrclex/data/nrc_en.json")))
    bundled = json.loads(path.read_bytes())
    excluded = set(data_file("emolex_excluded.txt").read_text("utf-8").splitlines())
    return {
        word: emotions
        for word, tags in bundled.items()
        if (emotions := tuple(emotion for emotion in EMOTIONS if emotion in tags))
        and word not in excluded
        and f"sha256:{hashlib.sha256(word.encode()).hexdigest()}" not in excluded
    }


def emotion_words(text: str) -> list[EmotionWord]:
    known = lexicon()
    lowered = text.lower()
    words = [
        EmotionWord(*token.span(), known[token[0]]) for token in _TOKEN.finditer(lowered) if token[0] in known
    ]
    if len(lowered) == len(text):
        return words
    # "İ" becomes two characters in lower case, which shifts every offset after it.
    origin = [index for index, character in enumerate(text) for _ in character.lower()]
    return [EmotionWord(origin[start], origin[end - 1] + 1, emotions) for start, end, emotions in words]


def score_emotions(text: str) -> Emotions:
    found = list(chain.from_iterable(filter(None, map(lexicon().get, _TOKEN.findall(text.lower())))))
    return Emotions(tuple(found.count(emotion) for emotion in EMOTIONS))
