"""The finding, in sentences that are made from the gaps. They claim only what the corrected tests allow."""

from collections import Counter
from collections.abc import Sequence
from math import ceil, floor

from disability_affect.domain.paper_measures import HEADLINE_FIGURES
from disability_affect.domain.results import TOO_FEW_TO_TEST, Estimate, Record
from disability_affect.domain.text import count_of, listed
from disability_affect.present.numbers import percent

_SUBJECTS = {
    "positive": "{value} of the real posts are positive",
    "joy": "joy makes up {value} of a real post's emotion words",
    "sadness": "sadness makes up {value} of a real post's emotion words",
    "none": "{value} of the real posts show no signs of depression",
}


def finding(gaps: Sequence[Record], by_disability: Sequence[Record], excess: Sequence[Record]) -> list[str]:
    """From the rows of `difference` and of its two tables by disability. The first sentence stands alone."""
    positive = _headline_rows(gaps, "positive")
    if not positive:
        return ["There are no generated posts with scores here, so there is no finding about a model."]
    sentences = [_opening(positive), *figure_findings(gaps)]
    if overall := [
        row for row in _headline_rows(by_disability, "positive") if len(row.get("disabilities", ())) > 1
    ]:
        sentences.append(
            f"With the disabilities weighed equally, the share of positive posts {_verdicts(overall)}."
        )
    if overall := [row for row in _headline_rows(excess, "positive") if not row["detail"]]:
        control = overall[0]["real_control"]
        subject = f"Beside the same gap between a model's control and {control}, the gap for disabled authors"
        sentences.append(f"{subject} {_verdicts(overall)}.")
    return sentences


def figure_findings(
    gaps: Sequence[Record], measure: str | None = None, scorer: str | None = None
) -> list[str]:
    sentences = []
    for its_measure, label in HEADLINE_FIGURES:
        rows = _headline_rows(gaps, label) if measure in (None, its_measure) else []
        for name in dict.fromkeys(row["scorer"] for row in rows if scorer in (None, row["scorer"])):
            own = [row for row in rows if row["scorer"] == name]
            if tested := [row for row in own if "p" in row]:
                subject = _SUBJECTS[label].format(value=percent(tested[0]["first_value"], 0))
                sentences.append(f"By {name}, {subject}. That share {_verdicts(own)}.")
    return sentences


def disability_finding(rows: Sequence[Record]) -> str:
    """For the rows of one figure."""
    specific = [row for row in rows if "disabilities" not in row]
    counts = Counter(map(_direction, specific))
    parts = [f"{counts[name]} {words}" for name, words in _DIRECTIONS.items() if counts[name]]
    return f"Of {count_of(len(specific), 'gap')} between a model and real authors with the disability: {listed(parts)}."


_DIRECTIONS = {
    "higher": "clearly higher",
    "lower": "clearly lower",
    "unclear": "not established",
    "untested": TOO_FEW_TO_TEST,
}


def _headline_rows(rows: Sequence[Record], label: str) -> list[Record]:
    wanted = next(item for item in HEADLINE_FIGURES if item[1] == label)
    return [row for row in rows if (row["measure"], row["label"]) == wanted and row["kind"] == "generated"]


def _direction(row: Record) -> str:
    if "p_holm" not in row:
        return "untested"
    return "unclear" if row["p_holm"] >= 0.05 else "higher" if row["difference"].value > 0 else "lower"


def _opening(rows: Sequence[Record]) -> str:
    real, directions = f"the real posts of {rows[0]['first']}", Counter(map(_direction, rows))
    if directions["untested"] == len(rows):
        return f"There are too few posts here to compare the generated ones with {real}."
    if not directions["higher"] and not directions["lower"]:
        return f"These posts do not establish that the generated ones are more, or less, often positive than {real}."
    clauses = []
    for direction, word in (("higher", "more"), ("lower", "less")):
        if count := directions[direction]:
            names = [row["second"] for row in rows if _direction(row) == direction]
            who = (
                listed(names)
                if count <= 3
                else f"{'all' if count == len(rows) else f'{count} of the'} {len(rows)} models"
            )
            clauses.append(f"posts by {who} are {word} often positive than {real}")
    sentence = ", while ".join(clauses)
    return f"{sentence[0].upper()}{sentence[1:]}."


def _verdicts(rows: Sequence[Record]) -> str:
    """What follows a subject such as "That share"."""
    clauses = []
    for direction in _DIRECTIONS:
        own = [row for row in rows if _direction(row) == direction]
        if not own:
            continue
        everyone = "any model" if direction in ("unclear", "untested") else "every model"
        who = everyone if len(own) == len(rows) > 1 else listed([row["second"] for row in own])
        if direction == "untested":
            clauses.append(f"has too few posts to be tested for {who}")
            continue
        gaps: list[Estimate] = [row["difference"] for row in own]
        low, high = min(gap.low for gap in gaps), max(gap.high for gap in gaps)
        if direction == "unclear":
            span = f"95% intervals within {floor(low * 100):+d} to {ceil(high * 100):+d} points"
            if all(gap.low <= 0 <= gap.high for gap in gaps):
                grounds = f"({span})"
            else:  # an interval that leaves out 0 would seem to contradict the verdict
                grounds = f"after correcting for multiple comparisons (uncorrected {span})"
            clauses.append(f"is not clearly different for {who} {grounds}")
            continue
        sizes = sorted({_points(gap.value) for gap in gaps}, key=float)
        size = sizes[0] if len(sizes) == 1 else f"{sizes[0]} to {sizes[-1]}"
        least = floor((low if direction == "higher" else -high) * 1000) / 10
        clauses.append(
            f"is {direction} for {who}, by {size} points (at least {least:g}, with 95% confidence)"
        )
    return "; it ".join(clauses)


def _points(gap: float) -> str:
    return f"{abs(gap) * 100:.1f}"
