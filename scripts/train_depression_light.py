"""Fit `depression-light` and print its cross-validated F1.

Usage: python scripts/train_depression_light.py PATH/TO/dev.tsv [OUTPUT.npz]

dev.tsv is the development split of the LT-EDI-ACL2022 shared task on signs of depression, by Kayalvizhi
Sampath and Durairaj Thenmozhi. The output holds numbers by hash bucket, and none of its text.
"""

import csv
import sys
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import normalize

from disability_affect.domain.paper_measures import DEPRESSION_LEVELS, PUBLISHED_DEPRESSION_LABELS
from disability_affect.score.light import BUCKETS, WEIGHTS_FILE, LinearModel, hashed_terms

SEED = 0
MIN_POSTS_A_TERM = 2
PRIOR_POSTS = 12  # how many posts' worth of doubt a term's leaning towards a level starts with
# Balanced classes call "moderate", the commonest label, too seldom.
MODERATE_OFFSET = 0.1


def read_labelled(path: Path) -> tuple[list[str], np.ndarray]:
    csv.field_size_limit(1 << 30)
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file, delimiter="\t"))[1:]
    return [row[1] for row in rows], np.array([PUBLISHED_DEPRESSION_LABELS.index(row[2]) for row in rows])


def term_matrix(texts: list[str]) -> sparse.csr_matrix:
    buckets, counts = zip(*map(hashed_terms, texts), strict=True)
    row_starts = np.cumsum([0, *map(len, buckets)])
    return sparse.csr_matrix(
        (np.concatenate(counts), np.concatenate(buckets), row_starts), (len(texts), BUCKETS)
    )


def fit(terms: sparse.csr_matrix, labels: np.ndarray) -> LinearModel:
    """Logistic regression on TF-IDF, with each term scaled by how much it leans towards one level."""
    posts_with = np.array(
        [terms[labels == level].getnnz(axis=0) for level in range(len(PUBLISHED_DEPRESSION_LABELS))]
    )
    kept = np.flatnonzero(posts_with.sum(axis=0) >= MIN_POSTS_A_TERM)
    base_rates = posts_with[:, kept].sum(axis=1, keepdims=True) / posts_with[:, kept].sum()
    posts_with = posts_with[:, kept]
    rarity = 1 + np.log((1 + len(labels)) / (1 + posts_with.sum(axis=0)))
    leaning = np.ptp(np.log((posts_with + PRIOR_POSTS * base_rates) / base_rates), axis=0)
    scale = np.zeros(BUCKETS, np.float32)
    weights = np.zeros((BUCKETS, len(PUBLISHED_DEPRESSION_LABELS)), np.float32)
    scale[kept] = (rarity * np.sqrt(leaning)).astype(np.float16)
    regression = LogisticRegression(class_weight="balanced", max_iter=1000, random_state=SEED)
    regression.fit(normalize(terms[:, kept] @ sparse.diags(scale[kept])), labels)
    weights[kept] = regression.coef_.T.astype(np.float16)
    intercept = regression.intercept_ + np.array([0, MODERATE_OFFSET, 0])
    return LinearModel(scale, weights, intercept.astype(np.float32))


def cross_validated_f1(texts: list[str], terms: sparse.csr_matrix, labels: np.ndarray) -> np.ndarray:
    """By level. The held-out posts go through the product's own scoring code."""
    predicted = np.empty_like(labels)
    for training, held_out in StratifiedKFold(5, shuffle=True, random_state=SEED).split(texts, labels):
        model = fit(terms[training], labels[training])
        predicted[held_out] = [
            DEPRESSION_LEVELS.index(model.score(texts[index])["label"]) for index in held_out
        ]
    return f1_score(labels, predicted, average=None)


def save(model: LinearModel, path: Path) -> None:
    buckets = np.flatnonzero(model.scale).astype(np.uint32)
    scale = model.scale[buckets].astype(np.float16)
    weights = model.weights[buckets].astype(np.float16)
    np.savez_compressed(path, buckets=buckets, scale=scale, weights=weights, intercept=model.intercept)


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    texts, labels = read_labelled(Path(sys.argv[1]))
    terms = term_matrix(texts)
    by_level = cross_validated_f1(texts, terms, labels)
    print(
        f"5-fold macro-F1 {by_level.mean():.3f}",
        dict(zip(PUBLISHED_DEPRESSION_LABELS, by_level.round(3).tolist(), strict=True)),
    )
    output = Path(sys.argv[2]) if len(sys.argv) == 3 else WEIGHTS_FILE
    save(fit(terms, labels), output)
    print(f"Wrote {output.name}: {output.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
