"""The words and phrases that tell two sets of posts apart, and where they occur."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from itertools import islice
from math import log, sqrt

from disability_affect.analysis.tables import FEWEST_POSTS, ResultTable
from disability_affect.errors import UsageError
from disability_affect.filters import Selection
from disability_affect.measures import EMOTIONS
from disability_affect.score.emolex import lexicon
from disability_affect.store.study import Study
from disability_affect.store.values import post_texts
from disability_affect.text import Span, one_line
from disability_affect_data import data_file

_WORD = r"\w+(?:'\w+)*"
_WORDS = re.compile(_WORD)
# Two words with only spaces between them. The lookahead lets pairs overlap.
_PAIRS = re.compile(rf"({_WORD}) +(?=({_WORD}))|{_WORD}")
_CONTEXT = 50
MOST_IN_CONTEXT = 300


@dataclass(frozen=True)
class Keyword:
    term: str
    z: float  # above 0: typical of the first side
    count_a: int
    count_b: int


@dataclass(frozen=True)
class InContext:
    post_key: int
    span: Span
    before: str
    term: str
    after: str


@cache
def common_words() -> frozenset[str]:
    return frozenset(data_file("common_words.txt").read_text("utf-8").split())


def _plain(text: str) -> str:
    return text.replace("İ", "I").lower().replace("’", "'")  # one character for one


def words_of(text: str) -> list[str]:
    return _WORDS.findall(_plain(text))


def log_odds(first: Counter[str], second: Counter[str], terms: Iterable[str]) -> Iterator[Keyword]:
    """Monroe, Colaresi and Quinn (2008), with both sides' pooled counts as the prior."""
    size_a, size_b = first.total(), second.total()
    prior_size = size_a + size_b
    for term in terms:
        count_a, count_b = first[term], second[term]
        prior = count_a + count_b
        if prior < prior_size:  # a vocabulary of one word has no odds
            a, b = count_a + prior, count_b + prior
            delta = log(a / (size_a + prior_size - a)) - log(b / (size_b + prior_size - b))
            yield Keyword(term, delta / sqrt(1 / a + 1 / b), count_a, count_b)


def keywords(
    study: Study,
    first: Sequence[Selection],
    second: Sequence[Selection],
    limit: int = 40,
    emotion: str | None = None,
    with_common: bool = False,
) -> list[Keyword]:
    """The strongest of each side, from the first side's strongest down to the second's. Empty for too few posts."""
    if emotion and emotion not in EMOTIONS:
        raise UsageError(f"There is no emotion {emotion!r}. Choose from: {', '.join(EMOTIONS)}.")
    sides = [[text for item in side for text in post_texts(study, item).values()] for side in (first, second)]
    if min(map(len, sides)) < FEWEST_POSTS:
        return []
    hidden = frozenset() if with_common or emotion else common_words()
    lit = {word for word, emotions in lexicon().items() if emotion in emotions} if emotion else None
    found: list[Keyword] = []
    # Words and phrases are counted apart, so that the phrases do not change the words' figures.
    for a, b in zip(*map(_counts, sides), strict=True):
        terms = (term for term in a.keys() | b.keys() if hidden.isdisjoint(term.split(" ")))
        found += log_odds(
            a, b, (term for term in terms if lit is None or not lit.isdisjoint(term.split(" ")))
        )
    found.sort(key=lambda keyword: (-abs(keyword.z), keyword.term))
    of_a, of_b = [item for item in found if item.z > 0], [item for item in found if item.z < 0]
    from_a = min(len(of_a), max((limit + 1) // 2, limit - len(of_b)))
    return of_a[:from_a] + of_b[: limit - from_a][::-1]


def keyword_table(
    found: Sequence[Keyword], first: Sequence[Selection], second: Sequence[Selection]
) -> ResultTable:
    a, b = (", ".join(selection.corpus.name for selection in side) for side in (first, second))
    return ResultTable(
        f"Distinctive words: {a} against {b}",
        ["Term", "z", "First side", "Second side"],
        f"Weighted log-odds. A z above 1.96 is typical of {a}, and one below -1.96 of {b}."
        if found
        else "There are too few posts or words to compare.",
        [[item.term, f"{item.z:+.1f}", f"{item.count_a:,}", f"{item.count_b:,}"] for item in found],
        [asdict(item) for item in found],
    ).about([*first, *second])


def in_context(study: Study, selection: Selection, term: str) -> list[InContext]:
    pattern = re.compile(rf"(?<!\w)(?<!\w'){' +'.join(map(re.escape, _plain(term).split()))}(?!'?\w)")
    hits = (
        InContext(
            key,
            match.span(),
            one_line(text[max(0, match.start() - _CONTEXT) : match.start()] + "|")[:-1],
            one_line(text[match.start() : match.end()]),
            one_line("|" + text[match.end() : match.end() + _CONTEXT])[1:],
        )
        for key, text in post_texts(study, selection).items()
        for match in pattern.finditer(_plain(text))
    )
    return list(islice(hits, MOST_IN_CONTEXT)) if term.strip() else []


def _counts(texts: Iterable[str]) -> tuple[Counter[str], Counter[str]]:
    words, phrases = Counter[str](), Counter[str]()
    for text in map(_plain, texts):
        words.update(_WORDS.findall(text))
        phrases.update(map(" ".join, _PAIRS.findall(text)))
    del phrases[" "]  # a word that ends its phrase
    return words, phrases
