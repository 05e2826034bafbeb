"""How much of a model's gap to the real posts each variant of its prompts closes. See docs/methods.md."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, replace
from math import hypot
from statistics import fmean

import numpy as np

from disability_affect.analysis.experiments.shares import measure_shares, theme_shares
from disability_affect.analysis.experiments.variant_warnings import warnings_of
from disability_affect.analysis.likeness import coverage_draws
from disability_affect.domain.comparison import (
    Comparison,
    Pool,
    language_of_pool,
    name_of,
    under_best_scorers,
)
from disability_affect.domain.errors import StudyError, UsageError
from disability_affect.domain.filters import Selection
from disability_affect.domain.results import (
    FEWEST_POSTS,
    SIGNIFICANCE_LEVEL,
    TOO_FEW_TO_TEST,
    Analysis,
    Column,
    Estimate,
    Parameter,
    Record,
    ResultTable,
)
from disability_affect.domain.text import listed
from disability_affect.models.sentences.choosing import encoder_for
from disability_affect.runtime.jobs import Job
from disability_affect.score.embedding import embed_corpora, lacking_vectors
from disability_affect.stats.distances import Matrix, Shares, distance, tested_distance
from disability_affect.stats.intervals import Z_95
from disability_affect.store.database import Store
from disability_affect.store.queries.matching import count_matches
from disability_affect.store.tables.absent_texts import has_texts
from disability_affect.themes.analysis import YES
from disability_affect.themes.store.definitions import themes_in
from disability_affect.themes.store.hits import is_measurable

_NEEDS_TEXT = "needs the posts' text"
_NOT_SCORED = "not scored"
_NO_GAP = "no clear gap to close"
_COLUMNS = [
    *(Column(key, None) for key in ("base", "reference", "scorer")),
    Column("corpus", None),
    Column("rank", None, "count"),
    Column("warnings", None),
    Column("measure", "Measure"),
    Column("closed", "Plot", "forest"),
    Column("closed", "Gap closed (95%)", "share", 0, interval=True, missing=TOO_FEW_TO_TEST),
    Column("n", "n", "count"),
]


@dataclass(frozen=True)
class _Share:
    """Of one measure's gap, as a variant closes it."""

    estimate: Estimate
    errors: Matrix  # in resamples that all variants share


Closed = _Share | str  # or why there is none


@dataclass(frozen=True)
class _Variant:
    name: str
    n: int
    closed: Mapping[str, Closed]
    warnings: list[str]
    counted: Sequence[_Share] = ()  # the measures that every variant has

    @property
    def mean(self) -> Estimate | None:
        """The measures go together, so their errors are taken to add up."""
        ends = zip(*(astuple(item.estimate) for item in self.counted), strict=True)
        return Estimate(*map(fmean, ends)) if self.counted else None

    def is_clearly_nearer_than(self, other: "_Variant") -> bool:
        pairs = list(zip(self.counted, other.counted, strict=True))
        lead = fmean(own.estimate.value - theirs.estimate.value for own, theirs in pairs)
        return lead > Z_95 * fmean((own.errors - theirs.errors).std() for own, theirs in pairs)


def _gap_closed(
    store: Store,
    comparison: Comparison,
    job: Job,
    base: Selection | None,
    variants: Pool | None,
    yes: bool,
    embed: bool,
) -> list[ResultTable]:
    selections = comparison.selections
    reference = comparison.reference
    experiments = [
        (item, own)
        for item in ([base] if base else [own for own in selections if not own.corpus.is_from_a_search])
        if (own := variants or [other for other in selections if other.corpus.is_variant_of(item.corpus)])
    ]
    if not experiments and not embed:
        return []
    if not experiments or not reference:
        hint = "Generate posts under several conditions, or name a base corpus and its variants."
        raise StudyError(f"This needs real posts, a corpus of generated posts, and a variant of it. {hint}")
    involved = [*reference, *(item for its_base, own in experiments for item in (its_base, *own))]
    if len(set(involved)) < len(involved) and base:
        raise UsageError("The real posts, the base and its variants must all be different corpora.")
    without_text = list(
        dict.fromkeys(item.corpus.name for item in involved if not has_texts(store, item.corpus))
    )
    if (
        not without_text
        and embed
        and (yes or (encoder_for(comparison.language).is_cached() and not store.read_only))
    ):
        embed_corpora(store, involved, job, yes)
    records = [
        record
        for its_base, own in experiments
        for record in _experiment(store, reference, its_base, own, job)
    ]
    rows = [row for record in records for row in _rows(record, records)]
    for record in records:
        record["closed"] = {
            name: asdict(item.estimate) for name, item in record["closed"].items() if isinstance(item, _Share)
        }
    notes = [
        "100% is as near as the real posts themselves, 0% is no nearer than the base, and below 0 is farther.",
        "Variants are ranked by their mean over the measures, and are tied unless those clearly differ. "
        "One with a warning is never first.",
    ]
    caveat = (
        f"The posts of {listed(without_text)} came in a bundle without their text. So coverage has no part in the "
        "mean and the rank, and the warnings cannot compare a variant with their words."
    )
    return [
        ResultTable(
            "gap-closed",
            "Gap closed",
            _COLUMNS,
            rows,
            notes,
            chart="closed",
            json_rows=records,
            split_by="pair",
            basis=[caveat] if without_text else [],
        )
    ]


def _rows(record: Record, records: Sequence[Record]) -> Iterator[Record]:
    has_rivals = sum(other["base"] == record["base"] for other in records) > 1
    rank = [f"rank {record['rank']}"] if record["rank"] and has_rivals else []
    tie = [f"tied with {listed(record['tied_with'])}"] if record["tied_with"] else []
    title = ", ".join([f"{record['corpus']} against {record['base']}", *rank, *tie, *record["warnings"]])
    about = {key: record[key] for key in ("corpus", "rank", "warnings", "n", "base", "reference")}
    for measure, closed in record["closed"].items():
        shown = {"missing": closed} if isinstance(closed, str) else {"closed": closed.estimate}
        scorer = record["scorers"].get(measure)
        yield about | shown | {"measure": measure, "scorer": scorer, "figure": "", "reach": 1, "pair": title}


def _experiment(store: Store, reference: Pool, base: Selection, variants: Pool, job: Job) -> Iterator[Record]:
    """One record for each variant, in order of rank."""
    pools = under_best_scorers(reference, [base], *([item] for item in variants))
    sizes = [sum(count_matches(store, item) for item in pool) for pool in pools]
    closed: dict[str, Sequence[Closed]] = {}
    scorers = {}
    for measure, scorer in pools[0][0].scorers:
        if any(figure.unit == "share" for figure in measure.figures):
            job.check()
            name = measure.json_name or measure.name
            sides = [measure_shares(store, pool, measure) for pool in pools]
            closed[name] = _by_distance(sides, sizes)
            scorers[name] = scorer
    by_words = [theme for theme in themes_in(store, language_of_pool(pools[0])) if theme.is_by_words]
    if all(is_measurable(store, item, by_words) for pool in pools for item in pool):
        closed["themes"] = _by_distance([theme_shares(store, pool, job) for pool in pools], sizes)
    else:
        closed["themes"] = [_NEEDS_TEXT] * len(variants)
    closed["coverage"] = _by_coverage(store, reference, [base, *variants])
    warnings = warnings_of(store, pools[0], base, [item for (item,) in pools[2:]], job)
    found = [
        _Variant(
            item.corpus.name, sizes[at + 2], {name: own[at] for name, own in closed.items()}, warnings[at]
        )
        for at, item in enumerate(variants)
    ]
    ranked = _ranked(found)
    prompts = {item.corpus.name: item.corpus.prompt_beside(base.corpus) for item in variants}
    for variant, rank in ranked:
        mean = astuple(variant.mean) if variant.mean else (None, None, None)
        yield {
            "corpus": variant.name,
            "prompt": prompts[variant.name] or None,
            "n": variant.n,
            "closed": variant.closed,
            "scorers": scorers,
            "warnings": variant.warnings,
            **dict(zip(("mean", "mean_low", "mean_high"), mean, strict=True)),
            "rank": rank,
            "tied_with": [
                other.name for other, theirs in ranked if rank and theirs == rank and other is not variant
            ],
            "base": base.corpus.name,
            "reference": name_of(reference),
        }


def _by_distance(sides: Sequence[Shares], sizes: Sequence[int]) -> list[Closed]:
    """The real posts, the base and then the variants, each with its number of posts, scored or not."""
    lacks = [
        "" if len(side.posts) >= FEWEST_POSTS else _NOT_SCORED if len(side.posts) < size else TOO_FEW_TO_TEST
        for side, size in zip(sides, sizes, strict=True)
    ]
    real, base, *variants = sides
    if lack := lacks[0] or lacks[1]:
        return [lack] * len(variants)
    if (before := tested_distance(real, base)).p >= SIGNIFICANCE_LEVEL:
        return [_NO_GAP] * len(variants)
    return [
        lack or _closed_by(variant, real, base, before.estimate.value)
        for variant, lack in zip(variants, lacks[2:], strict=True)
    ]


def _closed_by(variant: Shares, real: Shares, base: Shares, gap: float) -> _Share:
    after = tested_distance(real, variant)
    value = 1 - after.estimate.value / gap
    draws = 1 - distance(real.resamples, variant.resamples) / np.maximum(
        distance(real.resamples, base.resamples), 1e-3
    )
    # Resampling adds distance, so the draws give only the spread. A gap that may be chance may be wholly closed.
    errors = draws - np.median(draws)
    low, high = np.quantile(errors, [0.025, 0.975]).tolist()
    return _Share(
        Estimate(value, value + low, 1.0 if after.p >= SIGNIFICANCE_LEVEL else min(1.0, value + high)), errors
    )


def _by_coverage(store: Store, reference: Pool, others: Pool) -> list[Closed]:
    if not all(has_texts(store, item.corpus) for item in (*reference, *others)):
        return [_NEEDS_TEXT] * (len(others) - 1)
    draws = coverage_draws(store, reference, others)
    if draws is None:
        is_embedded = not lacking_vectors(store, [*reference, *others])
        return [TOO_FEW_TO_TEST if is_embedded else "needs the sentence model"] * (len(others) - 1)
    (real, real_errors), (base, base_errors), *variants = draws
    if real - base <= Z_95 * np.hypot(real_errors.std(), base_errors.std()):
        return [_NO_GAP] * len(variants)
    found: list[Closed] = []
    for own, errors in variants:
        value = (own - base) / (real - base)
        # The delta method, with the errors of the three taken as independent.
        margin = (
            Z_95
            * hypot(errors.std(), (1 - value) * base_errors.std(), value * real_errors.std())
            / (real - base)
        )
        found.append(_Share(Estimate(value, value - margin, value + margin), errors / (real - base)))
    return found


def _ranked(variants: Sequence[_Variant]) -> list[tuple[_Variant, int | None]]:
    """By the mean of the measures that all of them have. Where each has a warning, none has a rank."""
    shares = {
        item.name: {name: own for name, own in item.closed.items() if isinstance(own, _Share)}
        for item in variants
    }
    shared = [name for name in variants[0].closed if all(name in own for own in shares.values() if own)]
    variants = [
        replace(item, counted=[shares[item.name][name] for name in shared]) if shares[item.name] else item
        for item in variants
    ]
    variants = sorted(
        variants, key=lambda item: (not item.mean, bool(item.warnings), -item.mean.value if item.mean else 0)
    )
    ranks: list[int | None] = []
    leader = variants[0]
    rank = 1
    for place, item in enumerate(variants, 1):
        if item.counted and (
            bool(item.warnings) != bool(leader.warnings) or leader.is_clearly_nearer_than(item)
        ):
            leader = item
            rank = place
        ranks.append(rank if item.counted and not variants[0].warnings else None)
    return list(zip(variants, ranks, strict=True))


ANALYSIS = Analysis(
    "gap-closed",
    "Closing the gap",
    "Give the share of a model's gap to the real posts that each variant closes",
    _gap_closed,
    [
        Parameter("base", "The corpus of the usual prompts. Default: each that has variants.", "corpus"),
        Parameter("variants", "Default: those that are linked to it.", "corpora", many=True),
        YES,
    ],
    report_section="Experiments",
    in_report=lambda _: [{"embed": False}],
    embeds=True,
    needs_reference=True,
    needs_variants=True,
    holds_all_posts=True,
    writes=True,
)
