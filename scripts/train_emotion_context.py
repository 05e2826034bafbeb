"""Fit `emotion-context` and print its F1 on held-out comments, beside EmoLex's.

Usage: python scripts/train_emotion_context.py PATH/TO/goemotions [OUTPUT.npz]

The folder holds train.tsv, dev.tsv and labels.txt of GoEmotions (Demszky and others, ACL 2020), in Ekman's
groups. Weights and thresholds come from train.tsv alone, and dev.tsv only gives the figures. The output
holds numbers by hash bucket, and none of the text. The sentence model is downloaded if it is not at hand.
"""

import sys
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import KFold

from disability_affect.models.sentences import encoder_files
from disability_affect.models.sentences.emotion_head import EMOTIONS_IN_CONTEXT, WEIGHTS_FILE, EmotionHead
from disability_affect.models.sentences.emotion_terms import hashed_terms, term_value
from disability_affect.models.sentences.encoder import DIMENSIONS, cleaned, encode
from disability_affect.runtime.jobs import Job
from disability_affect.score.emolex import emotion_words

SEED = 0
FOLDS = 5
MIN_COMMENTS_A_TERM = 2
THRESHOLDS = np.arange(0.1, 0.61, 0.025)
# These were chosen on 10,000 comments held out of train.tsv. A larger scale lets a weight grow more freely.
OWN_LEANING_SCALE = 0.39
ANY_LEANING_SCALE = 0.18
LEAST_LEANING = 0.1
VECTOR_SCALE = 1.0


def read_labelled(folder: Path, split: str) -> tuple[list[str], np.ndarray]:
    """The comments, and whether the raters gave each of them each emotion."""
    names = (folder / "labels.txt").read_text("utf-8").split()
    numbers = [str(names.index(emotion)) for emotion in EMOTIONS_IN_CONTEXT]
    rows = [line.split("\t") for line in (folder / f"{split}.tsv").read_text("utf-8").split("\n") if line]
    labels = [[number in row[1].split(",") for number in numbers] for row in rows]
    return [row[0] for row in rows], np.array(labels)


def stored_vectors(comments: list[str]) -> np.ndarray:
    """Rounded as a study keeps them."""
    return encode([cleaned(comment) for comment in comments]).astype(np.float16)


def feature_matrix(comments: list[str], vectors: np.ndarray) -> tuple[np.ndarray, sparse.csr_matrix]:
    """The buckets in use, and a column for each of them followed by one for each dimension."""
    hashed = [hashed_terms(comment) for comment in comments]
    lengths = [len(terms) for terms in hashed]
    buckets, columns, seen = np.unique(np.concatenate(hashed), return_inverse=True, return_counts=True)
    values = np.repeat([term_value(length) for length in lengths], lengths)
    terms = sparse.csr_matrix((values, columns, np.cumsum([0, *lengths])))
    kept = seen >= MIN_COMMENTS_A_TERM
    return buckets[kept], sparse.hstack([terms[:, kept], vectors.astype(np.float32)], format="csr")


def scaled_regression(features: sparse.csr_matrix, has_emotion: np.ndarray, scales: np.ndarray) -> np.ndarray:
    """Weights for the unscaled features, and then the intercept."""
    used = np.flatnonzero(scales)
    regression = LogisticRegression(solver="liblinear", dual=True, max_iter=1000, random_state=SEED)
    regression.fit(features[:, used] @ sparse.diags(scales[used]), has_emotion)
    weights = np.zeros_like(scales)
    weights[used] = regression.coef_[0] * scales[used]
    return np.append(weights, regression.intercept_)


def first_stage(features: sparse.csr_matrix, labels: np.ndarray) -> np.ndarray:
    """Two regressions for each emotion, as columns of weights.

    One sees terms alone, scaled by how far each leans to or from that emotion. The other sees the vector
    too, and terms scaled by their strongest leaning of all. Together they beat either.
    """
    present = (features[:, :-DIMENSIONS] > 0).astype(np.float64)
    seen = present.getnnz(axis=0)
    seen_with = present.T @ labels
    base_rates = seen_with.sum(axis=0) / seen.sum()
    leaning = np.abs(np.log((seen_with + 1) / (seen[:, None] * base_rates + 1)))
    leaning[seen < MIN_COMMENTS_A_TERM] = 0
    shared = np.append(ANY_LEANING_SCALE * (leaning.max(axis=1) + LEAST_LEANING), [VECTOR_SCALE] * DIMENSIONS)
    columns = []
    for emotion, has_emotion in enumerate(labels.T):
        own = np.append(OWN_LEANING_SCALE * leaning[:, emotion], np.zeros(DIMENSIONS))
        columns += [scaled_regression(features, has_emotion, scales) for scales in (own, shared)]
    return np.column_stack(columns)


def best_threshold(probabilities: np.ndarray, has_emotion: np.ndarray) -> float:
    return max(THRESHOLDS, key=lambda threshold: f1_score(has_emotion, probabilities >= threshold))


def fit(comments: list[str], vectors: np.ndarray, labels: np.ndarray) -> EmotionHead:
    """A second regression blends the first stage's, on comments that they did not see.

    That calibrates the probabilities. Both stages are linear, so they multiply out into one set of weights.
    """
    buckets, features = feature_matrix(comments, vectors)
    unseen_logits = np.empty((len(labels), 2 * len(EMOTIONS_IN_CONTEXT)))
    for training, held_out in KFold(FOLDS, shuffle=True, random_state=SEED).split(labels):
        weights = first_stage(features[training], labels[training])
        unseen_logits[held_out] = features[held_out] @ weights[:-1] + weights[-1]
    blends = [LogisticRegression(max_iter=1000).fit(unseen_logits, has_emotion) for has_emotion in labels.T]
    thresholds = [
        best_threshold(blend.predict_proba(unseen_logits)[:, 1], has_emotion)
        for blend, has_emotion in zip(blends, labels.T, strict=True)
    ]
    weights = first_stage(features, labels) @ np.column_stack([blend.coef_[0] for blend in blends])
    return EmotionHead(
        buckets=buckets,
        term_weights=weights[: len(buckets)].astype(np.float16),
        vector_weights=weights[len(buckets) : -1].astype(np.float32),
        intercepts=(weights[-1] + [blend.intercept_[0] for blend in blends]).astype(np.float32),
        thresholds=np.array(thresholds, np.float32),
    )


def emolex_labels(comments: list[str]) -> np.ndarray:
    """A comment has an emotion if any of its words does."""
    found = [{name for word in emotion_words(comment) for name in word.emotions} for comment in comments]
    return np.array([[emotion in names for emotion in EMOTIONS_IN_CONTEXT] for names in found])


def print_f1(scorer: str, labels: np.ndarray, predicted: np.ndarray) -> None:
    by_emotion = f1_score(labels, predicted, average=None)
    parts = ", ".join(f"{name} {f1:.3f}" for name, f1 in zip(EMOTIONS_IN_CONTEXT, by_emotion, strict=True))
    print(f"{scorer}: macro-F1 {by_emotion.mean():.3f} on {len(labels):,} held-out comments ({parts})")


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    output = Path(sys.argv[2]) if len(sys.argv) == 3 else WEIGHTS_FILE
    comments, labels = read_labelled(folder, "train")
    if not encoder_files.is_cached():
        print(encoder_files.download_notice())
        encoder_files.download(Job())
    fitted = fit(comments, stored_vectors(comments), labels)
    with output.open("wb") as file:
        np.savez_compressed(file, **vars(fitted))
    print(f"Wrote {output.name}: {output.stat().st_size:,} bytes")

    # The figures come from the file as written, through the product's own code.
    head = EmotionHead.read(output)
    comments, labels = read_labelled(folder, "dev")
    predicted = head.probabilities(comments, stored_vectors(comments)) >= head.thresholds
    print_f1("emotion-context", labels, predicted)
    print_f1("EmoLex", labels, emolex_labels(comments))


if __name__ == "__main__":
    main()
