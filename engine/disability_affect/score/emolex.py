"""Emotion words from the NRC Emotion Lexicon. Highlights and counts share one tokeniser and one lexicon."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Collection
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from disability_affect.domain.measures import Score, Values
from disability_affect.domain.paper_measures import EMOLEX, EMOTION, EMOTIONS, emotion_values
from disability_affect.domain.records import EmotionWord, Post
from disability_affect.domain.results import Column, ResultTable
from disability_affect.domain.text import Span, folded, listed, widened_to_words
from disability_affect.runtime.caches import BoundedCache
from disability_affect.score.scorer import Scorer
from disability_affect_data import data_file

# For display only. The alphabet would call a lone "lonely" anger.
_IN_A_TIE = ("sadness", "joy", "fear", "anger", "trust", "disgust", "anticipation", "surprise")
_TOKEN = re.compile(r"\w+")


@cache
def _tagged_words() -> dict[str, list[str]]:
    # Read as a file: importing nrclex would load TextBlob and NLTK for a second.
    package = find_spec("nrclex")
    assert package and package.origin
    tagged: dict[str, list[str]] = json.loads(
        (Path(package.origin).parent / "data" / "nrc_en.json").read_bytes()
    )
    return tagged


@cache
def _excluded() -> set[str]:
    return set(data_file("emolex_excluded.txt").read_text("utf-8").splitlines())


@cache
def _emotions_of(word: str) -> tuple[str, ...]:
    """Of a tagged word. Each is looked at on first use, as a screen needs only a few of the thousands."""
    if word in _excluded() or f"sha256:{hashlib.sha256(word.encode()).hexdigest()}" in _excluded():
        return ()
    return tuple(name for name in EMOTIONS if name in _tagged_words()[word])


@cache
def lexicon() -> dict[str, tuple[str, ...]]:
    return {word: emotions for word in _tagged_words() if (emotions := _emotions_of(word))}


def emotion_words(text: str) -> list[EmotionWord]:
    """What is counted. As in the paper, that may be part of a word: the "don" of "don't"."""
    tagged = _tagged_words()
    lowered = text.lower()
    tokens = _TOKEN.finditer(lowered)
    words = [
        EmotionWord(*token.span(), emotions)
        for token in tokens
        if token[0] in tagged and (emotions := _emotions_of(token[0]))
    ]
    if len(lowered) == len(text):
        return words
    # "İ" becomes two characters in lower case, which shifts every offset after it.
    origin = [index for index, character in enumerate(text) for _ in character.lower()]
    return [EmotionWord(origin[start], origin[end - 1] + 1, emotions) for start, end, emotions in words]


def whole_emotion_words(text: str) -> list[EmotionWord]:
    """What is shown: each whole word in which something is counted, with the emotions of all its parts."""
    return [
        EmotionWord(*span, tuple(name for name in EMOTIONS if any(name in part.emotions for part in parts)))
        for span, parts in _by_whole_word(text).items()
    ]


def _by_whole_word(text: str) -> dict[Span, list[EmotionWord]]:
    found: dict[Span, list[EmotionWord]] = {}
    parts = emotion_words(text)
    for part, span in zip(parts, widened_to_words(text, [part[:2] for part in parts]), strict=True):
        found.setdefault(span, []).append(part)
    return found


def counted_in_part(text: str) -> list[str]:
    """Such as "“don't” counts as “don”"."""
    phrases = []
    for (start, end), parts in _by_whole_word(text).items():
        word = folded(text[start:end])
        entries = [folded(text[part.start : part.end]) for part in parts]
        if entries != [word]:
            phrases.append(f"“{word}” counts as {listed([f'“{entry}”' for entry in entries])}")
    return list(dict.fromkeys(phrases))


def leading_emotions(text: str, among: Collection[str] = EMOTIONS) -> list[tuple[EmotionWord, str]]:
    """Each word, with the one of its emotions that is strongest in this text."""
    counts = Counter(emotion for word in emotion_words(text) for emotion in word.emotions)
    strongest = sorted((name for name in _IN_A_TIE if name in among), key=lambda name: -counts[name])
    found = whole_emotion_words(text)
    words = ((word, [name for name in strongest if name in word.emotions]) for word in found)
    return [(word, names[0]) for word, names in words if names]


def score_emotions(text: str) -> Values:
    found = "".join(map(_emotion_numbers.__getitem__, text.split()))
    return emotion_values(tuple(map(found.count, "01234567")))


@BoundedCache
def _emotion_numbers(piece: str) -> str:
    """One digit for each emotion of each word between two spaces. Digits join and count quickly."""
    return "".join(str(EMOTIONS.index(emotion)) for word in emotion_words(piece) for emotion in word.emotions)


def _explain(post: Post) -> list[ResultTable]:
    columns = [Column("emotion", "Emotion"), Column("share", "Share", "share")]
    columns += [Column("words", None), Column("whole_words", "Words")]
    notes = ["A word counts once for each of its emotions."]
    if split := counted_in_part(post.text):
        notes.append(f"As in the paper, words are split at apostrophes and hyphens, so {listed(split)}.")
    table = ResultTable(EMOLEX, "Emotion words", columns, notes=notes)
    found = [
        (post.text[part.start : part.end].lower(), folded(post.text[start:end]), part.emotions)
        for (start, end), parts in _by_whole_word(post.text).items()
        for part in parts
    ]
    for emotion, share in Score(EMOTION, score_emotions(post.text)).ranked():
        entries = Counter(entry for entry, _, emotions in found if emotion in emotions)
        words = Counter(word for _, word, emotions in found if emotion in emotions)
        counts = {"words": dict(entries.most_common()), "whole_words": dict(words.most_common())}
        table.rows.append({"emotion": emotion, "share": share, **counts})
    return [table]


SCORER = Scorer(
    name=EMOLEX,
    version="NRC EmoLex 0.92",
    measure=EMOTION,
    help="each post's shares of its words in the NRC Emotion Lexicon, averaged over all posts",
    score=score_emotions,
    explain=_explain,
    by_default=True,
)
