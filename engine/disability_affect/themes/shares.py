"""What posts are about: each theme's share of each corpus, and which themes the others leave out or add."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from disability_affect.analysis.words.withholding import withheld_words
from disability_affect.domain.comparison import Pool, language_of_pool, name_of
from disability_affect.domain.filters import Selection, Sort
from disability_affect.domain.masking import without_words
from disability_affect.domain.measures import Totals
from disability_affect.domain.results import (
    SIGNIFICANCE_LEVEL,
    TOO_FEW_TO_TEST,
    Column,
    Estimate,
    Record,
    ResultTable,
)
from disability_affect.runtime.jobs import Job
from disability_affect.stats.gaps import difference, holm
from disability_affect.stats.intervals import spread_of
from disability_affect.store.database import Store
from disability_affect.store.queries.matching import matching_keys
from disability_affect.store.queries.totals import share_totals
from disability_affect.store.queries.values import prompts_of
from disability_affect.themes.caveats import theme_caveats
from disability_affect.themes.records import Theme
from disability_affect.themes.store.definitions import (
    judgements_of,
    named_themes,
    themes_in,
)
from disability_affect.themes.store.hits import (
    EVERY_WORD,
    NOT_MEASURED,
    Counts,
    count_ahead,
    hit_counts,
)
from disability_affect.themes.validation.corrections import Validated, corrected_share, validated

DIRECTIONS = ("left out", "added", "no clear gap", TOO_FEW_TO_TEST)
_REPEATING = 0.4  # a correlation
_FEWEST_SHARED = 5  # posts that have both themes
_COLUMNS = [
    *(Column(key, None) for key in ("first", "second", "origin")),
    Column("direction", "Gap"),
    Column("theme", "Theme"),
    Column("first_share", "", "share", 0, interval=True, missing="–", titled_by="first"),
    Column("second_share", "", "share", 0, interval=True, missing="–", titled_by="second"),
    Column("difference", "Points (95%)", "points", interval=True),
    Column("p_holm", None, "p"),
    Column("first_rate", "Per 1,000 words", "number", 1, also="second_rate"),
    Column("first_n", None, "count", also="second_n"),
    Column("first_corrected", "Corrected, left", "share", 0, interval=True),
    Column("second_corrected", "Corrected, right", "share", 0, interval=True),
    Column("first_precision", "Precision, left", "share", 0, interval=True),
    Column("second_precision", "Precision, right", "share", 0, interval=True),
    Column(
        "precision", None, "share", 0, interval=True
    ),  # of both sides together, which hides their difference
    Column("judged", None, "count"),
    Column("standing", "Remarks"),
]


@dataclass(frozen=True)
class _Occurrence:
    """Of one theme in some posts."""

    groups: list[Totals]
    counts: Counts  # for each post, measured or not
    hits: int
    words: int
    judged: list[bool]  # of a sample of its hits
    validated: Validated | None = None

    @property
    def n(self) -> int:
        return sum(group.n for group in self.groups)

    @property
    def share(self) -> Estimate | None:
        return spread_of(self.groups, is_share=True).estimate() if self.n else None

    @property
    def rate(self) -> float | None:
        return 1000 * self.hits / self.words if self.words else None


def theme_table(store: Store, reference: Pool, others: Sequence[Selection], job: Job) -> ResultTable:
    """It uses the vectors that are there, and embeds nothing."""
    themes = themes_in(store, language_of_pool([*reference, *others]))
    count_themes(store, [*reference, *others], themes, job)
    found = {item.corpus.name: _occurrences(store, item, themes, job) for item in (*reference, *others)}
    pooled = [_pooled([found[item.corpus.name][at] for item in reference]) for at in range(len(themes))]
    standing = _standing(themes, [_pooled([own[at] for own in found.values()]) for at in range(len(themes))])
    names = [theme.name for theme in themes]
    corrected = {
        name_of(pool): [corrected_share(store, theme, pool, job) for theme in themes]
        for pool in (reference, *([item] for item in others))
    }
    themes = with_masks(store, reference, themes)
    rows: list[Record] = []
    for other in others if reference else ():
        own = [_gap_row(*each) for each in zip(themes, pooled, found[other.corpus.name], strict=True)]
        own = [
            row | its | {"name_in_study": name} for row, its, name in zip(own, standing, names, strict=True)
        ]
        for row, first, second in zip(
            own, corrected[name_of(reference)], corrected[other.corpus.name], strict=True
        ):
            row |= {"first_corrected": first, "second_corrected": second}
        tested = [row for row in own if "p" in row]
        for row, p in zip(tested, holm([row["p"] for row in tested]), strict=True):
            row |= {
                "p_holm": p,
                "direction": DIRECTIONS[2 if p >= SIGNIFICANCE_LEVEL else row["difference"].value > 0],
            }
        own.sort(
            key=lambda row: (
                DIRECTIONS.index(row["direction"]),
                -abs(row["difference"].value) if "p" in row else 0,
            )
        )
        about = {"first": name_of(reference), "second": other.corpus.name, "kind": other.corpus.side}
        rows += [row | about | {"pair": f"{other.corpus.name} against {name_of(reference)}"} for row in own]
    gaps = {(row["second"], row["theme"]): row for row in rows}
    records = [
        _record(theme, name, own[at], gaps.get((name, theme.name), {}))
        | {key: standing[at][key] for key in ("suggestion", "repeats")}
        for at, theme in enumerate(themes)
        for name, own in found.items()
    ]
    notes = [
        "A share counts the posts that have the theme.",
        "Here a theme is left out or added only if its gap would hold for other prompts too, after Holm's "
        "correction. `findings` also says what holds under the prompts that were used.",
        "Per 1,000 words gives the hits on each side, which allows for the length of the posts.",
    ]
    judged = any(row["judged"] for row in rows)
    is_corrected = any(chain(*corrected.values()))
    is_empty = {
        **dict.fromkeys(("first_precision", "second_precision"), not judged),
        **dict.fromkeys(("first_corrected", "second_corrected"), not is_corrected),
        "standing": not any(item["standing"] for item in standing),
    }
    columns = [replace(item, title=None) if is_empty.get(item.key) else item for item in _COLUMNS]
    if any(theme.is_suggestion for theme in themes):
        notes.append(
            "A suggestion enters the findings once you have read its sentences and accepted or named it, with `theme`."
        )
    notes += (
        ["Precision is the share of a random sample of hits that a reader judged to fit."] if judged else []
    )
    notes += (
        ["A corrected share rests on a person's check of random posts. See `validations`."]
        if is_corrected
        else []
    )
    if any(theme.is_withheld for theme in themes):
        notes.append(
            "Discovered themes that came in a bundle have the hits that it brought, and find no new ones."
        )
    basis = theme_caveats(store, named_themes(store, names), (*reference, *others))
    return ResultTable(
        "themes",
        "Themes",
        columns,
        rows,
        notes,
        chart="themes",
        json_rows=records,
        split_by="pair",
        basis=basis,
    )


def count_themes(store: Store, selections: Pool, themes: Sequence[Theme], job: Job) -> None:
    if selections:
        count_ahead(
            store, themes, np.concatenate([matching_keys(store, item, Sort()) for item in selections]), job
        )


def with_masks(store: Store, reference: Pool, themes: Sequence[Theme]) -> list[Theme]:
    """The terms of a theme by meaning come from posts, in which a name may have been masked since."""
    withheld = withheld_words(
        store, reference, {word for theme in themes if theme.centres for word in theme.words}
    )
    return [
        replace(
            theme,
            name=without_words(theme.name, withheld),
            words=tuple(word for word in theme.words if word not in withheld),
        )
        if theme.centres
        else theme
        for theme in themes
    ]


def _occurrences(store: Store, selection: Selection, themes: Sequence[Theme], job: Job) -> list[_Occurrence]:
    with store.snapshot():
        keys = matching_keys(store, selection, Sort())
        prompts = prompts_of(store, selection)
    *hits, lengths = hit_counts(store, selection, [*themes, EVERY_WORD], keys, job)
    found = []
    for theme, counts in zip(themes, hits, strict=True):
        measured = counts != NOT_MEASURED
        judged = judgements_of(store, theme)
        fits = [judged[key] for key in keys[(counts > 0) & np.isin(keys, list(judged))].tolist()]
        groups = share_totals(counts[measured] > 0, prompts[measured])
        totals = int(counts[measured].sum()), int(lengths[measured].sum())
        found.append(_Occurrence(groups, counts, *totals, fits, validated(store, theme, selection, job)))
    return found


def _pooled(parts: Sequence[_Occurrence]) -> _Occurrence:
    groups = [group for part in parts for group in part.groups]
    judged = [fits for part in parts for fits in part.judged]
    counts = np.concatenate([np.empty(0, np.int32), *(part.counts for part in parts)])
    return _Occurrence(
        groups, counts, sum(part.hits for part in parts), sum(part.words for part in parts), judged
    )


def _standing(themes: Sequence[Theme], everywhere: Sequence[_Occurrence]) -> list[Record]:
    """For each theme, whether it is only a suggestion, and which dictionary theme it repeats."""
    by_words = {
        theme.name: own.counts for theme, own in zip(themes, everywhere, strict=True) if theme.is_by_words
    }
    found = []
    for theme, own in zip(themes, everywhere, strict=True):
        alike = {name: _likeness(own.counts, counts) for name, counts in by_words.items() if theme.centres}
        repeats = max(
            (name for name in alike if alike[name] >= _REPEATING), key=alike.__getitem__, default=None
        )
        remarks = [
            *(["suggestion"] if theme.is_suggestion else []),
            *([f"repeats {repeats}"] if repeats else []),
            *(["machine-made"] if theme.question else []),
        ]
        found.append({"suggestion": theme.is_suggestion, "repeats": repeats, "standing": ", ".join(remarks)})
    return found


def _likeness(first: Counts, second: Counts) -> float:
    """The correlation between two themes, over the posts that were measured for both."""
    measured = (first != NOT_MEASURED) & (second != NOT_MEASURED)
    a = first[measured] > 0
    b = second[measured] > 0
    return (
        float(np.corrcoef(a, b)[0, 1]) if (a & b).sum() >= _FEWEST_SHARED and not (a.all() or b.all()) else 0
    )


def _precision(judged: Sequence[bool]) -> Record:
    totals = [Totals(len(judged), sum(judged), sum(judged), False)]
    return {
        "precision": spread_of(totals, is_share=True).estimate() if judged else None,
        "judged": len(judged),
    }


def _gap_row(theme: Theme, first: _Occurrence, second: _Occurrence) -> Record:
    row: Record = {"theme": theme.name, "origin": theme.origin, "direction": TOO_FEW_TO_TEST}
    row |= {
        "first_share": first.share,
        "second_share": second.share,
        "first_n": first.n,
        "second_n": second.n,
    }
    if gap := difference(first.groups, second.groups, is_share=True):
        row |= {
            "difference": gap.gap,
            "p": gap.p,
            "first_rate": first.rate or 0,
            "second_rate": second.rate or 0,
        }
    row |= {
        f"{side}_precision": _precision(own.judged)["precision"]
        for side, own in (("first", first), ("second", second))
    }
    return row | _precision([*first.judged, *second.judged])


def _record(theme: Theme, corpus: str, found: _Occurrence, gap: Record) -> Record:
    about = {
        "theme": theme.name,
        "origin": theme.origin,
        "description": theme.description,
        "terms": list(theme.words),
    }
    figures = {"corpus": corpus, "n": found.n, "share": found.share, "per_thousand_words": found.rate}
    against = {"reference": gap.get("first"), "gap": gap.get("difference"), "p_holm": gap.get("p_holm")}
    record = about | figures | against | {"direction": gap.get("direction")} | _precision(found.judged)
    if theme.question:
        record |= {"question": theme.question, "model": theme.model, "unchecked": found.validated is None}
    if own := found.validated:
        record |= {"corrected": own.judged.corrected, "recall": own.recall, "validated": len(own.judged)}
        record |= {"precision": own.precision, "judged": int(own.judged.hits.sum())}
    return record
