"""Signs of depression by a linear model over hashed words. `scripts/train_depression_light.py` fits it."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING
from zlib import crc32

from disability_affect.domain import paper_measures
from disability_affect.domain.measures import Values
from disability_affect.domain.paper_measures import DEPRESSION, DEPRESSION_LEVELS, DEPRESSION_LIGHT
from disability_affect.domain.records import Post
from disability_affect.domain.results import Column, ResultTable
from disability_affect.runtime.lazy_numpy import np
from disability_affect.score.scorer import Scorer
from disability_affect_data import data_file

if TYPE_CHECKING:
    from numpy.typing import NDArray

WEIGHTS_FILE = data_file("depression_light.npz")
BUCKETS = 1 << 20
_WORD = re.compile(r"\w+")
_STEM_LENGTH = 5


def terms(text: str) -> list[str]:
    """Words, pairs of words, and word openings that stand in for stems."""
    words = _WORD.findall(text.lower().replace("'", "").replace("’", ""))
    pairs = [f"{first} {second}" for first, second in pairwise(words)]
    return words + pairs + [f"{word[:_STEM_LENGTH]}*" for word in words if len(word) >= _STEM_LENGTH]


def hashed_terms(text: str) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The buckets of a text's terms, and a damped count for each."""
    hashes = np.fromiter(map(crc32, map(str.encode, terms(text))), dtype=np.int64)
    buckets, counts = np.unique(hashes % BUCKETS, return_counts=True)
    return buckets, 1 + np.log(counts)


@dataclass(frozen=True)
class LinearModel:
    scale: NDArray[np.float32]  # by bucket; 0 where training saw too little of it
    weights: NDArray[np.float32]  # by bucket and level
    intercept: NDArray[np.float32]

    def score(self, text: str) -> Values:
        buckets, counts = hashed_terms(text)
        values = counts * self.scale[buckets]
        logits = values @ self.weights[buckets] / (np.linalg.norm(values) or 1) + self.intercept
        odds = np.exp(logits - logits.max())
        return paper_measures.depression_values((odds / odds.sum()).tolist())

    def term_weights(self, text: str) -> dict[str, float]:
        """What each term adds to the text's label, over the mean of the other two."""
        buckets, counts = hashed_terms(text)
        values = counts * self.scale[buckets]
        parts = (values / (np.linalg.norm(values) or 1))[:, None] * self.weights[buckets]
        own = parts[:, DEPRESSION_LEVELS.index(self.score(text)["label"])]
        names = {crc32(term.encode()) % BUCKETS: term for term in terms(text)}
        lifts = own - (parts.sum(axis=1) - own) / 2
        pairs = zip(buckets.tolist(), lifts.tolist(), strict=True)
        return {names[bucket]: lift for bucket, lift in pairs if lift}


@cache
def shipped_model() -> LinearModel:
    scale = np.zeros(BUCKETS, np.float32)
    weights = np.zeros((BUCKETS, 3), np.float32)
    with np.load(WEIGHTS_FILE, allow_pickle=False) as stored:
        buckets = stored["buckets"]
        scale[buckets] = stored["scale"]
        weights[buckets] = stored["weights"]
        return LinearModel(scale, weights, stored["intercept"])


def score_depression(text: str) -> Values:
    return shipped_model().score(text)


def _explain(post: Post) -> list[ResultTable]:
    """The model's terms, after the probabilities by each depression scorer that the post has."""
    levels = (Column(level, level, "share") for level in DEPRESSION_LEVELS)
    columns = [Column("source", "Scorer"), *levels, Column("seen", "Text seen", "share", 0)]
    scores = ResultTable(DEPRESSION.name, "Signs of depression", columns, notes=[DEPRESSION.caveat])
    scores.json_rows = []
    for name, score in post.scores.items():
        if score.measure is DEPRESSION:
            seen = paper_measures.share_seen(len(post.text)) if score["truncated"] else 1
            source = f"{name} (published)" if score["published"] else name
            scores.rows.append({"source": source, "seen": seen, **score.values})
            scores.json_rows.append({"scorer": name, **score.as_json(), "seen": seen})
    label = score_depression(post.text)["label"]
    weights = shipped_model().term_weights(post.text)
    columns = [Column("term", "Term"), Column("weight", "Weight", "signed", 3), Column("towards", "Towards")]
    rows = [
        {"term": term, "weight": weight, "towards": label if weight > 0 else f"not {label}"}
        for term, weight in sorted(weights.items(), key=lambda entry: -abs(entry[1]))[:12]
    ]
    title = f"The words that weighed most with {DEPRESSION_LIGHT} ({label})"
    note = "A weight is what the term adds to the log-odds of its label against the others. A * stands for any ending."
    return [scores, ResultTable(DEPRESSION_LIGHT, title, columns, rows, [note])]


SCORER = Scorer(
    name=DEPRESSION_LIGHT,
    version=f"weights {hashlib.sha256(WEIGHTS_FILE.read_bytes()).hexdigest()[:12]}",
    measure=DEPRESSION,
    help="a small linear model, which is a rough stand-in for the paper's",
    score=score_depression,
    explain=_explain,
    caveat=f"{DEPRESSION_LIGHT} is a rough stand-in, which flags many more generated posts than the paper's model.",
    by_default=True,
)
