"""The study's question, answered for each model and disability: its tone, what it leaves out and what it adds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from disability_affect.analysis.findings.checked import Sides, with_corrections
from disability_affect.analysis.findings.claims import findings_of
from disability_affect.analysis.findings.outcomes import (
    Posts,
    count_prompts,
    distinct_posts,
    median_length,
    read_outcomes,
    themes_to_test,
)
from disability_affect.compare.comparing import named_reference, real_voices, without_searches
from disability_affect.compare.selecting import checked_filter, filter_choices, language_in
from disability_affect.domain.collecting import open_sets
from disability_affect.domain.comparison import Comparison, Pool, Scope, name_of, under_best_scorers
from disability_affect.domain.errors import CommandName, OptionName, StudyError, UsageError
from disability_affect.domain.filters import FEW_POSTS, Selection
from disability_affect.domain.findings import CommunityCaveat, Contrast, tone_of
from disability_affect.domain.language import language_named
from disability_affect.domain.records import CONTROL
from disability_affect.domain.results import (
    FEWEST_POSTS,
    Analysis,
    Column,
    Parameter,
    Record,
    ResultTable,
)
from disability_affect.domain.text import count_of
from disability_affect.runtime.jobs import Job
from disability_affect.store.database import Store
from disability_affect.store.queries.matching import count_matches
from disability_affect.store.tables.corpora import visible_corpora
from disability_affect.store.tables.labels import estimated_facets
from disability_affect.store.tables.languages import in_language
from disability_affect.store.tables.runs import primary_outcomes
from disability_affect.themes.caveats import theme_caveats
from disability_affect.themes.shares import count_themes
from disability_affect.themes.store.definitions import read_themes

_COLUMNS = [
    *(Column(key, None) for key in ("corpus", "first", "disability", "about", "scorer", "direction")),
    Column("name", "Outcome"),
    Column("status", "Status"),
    Column("real", "", "share", 0, interval=True, shows_interval=False, missing="–", titled_by="first_title"),
    Column(
        "generated",
        "",
        "share",
        0,
        interval=True,
        shows_interval=False,
        missing="–",
        titled_by="second_title",
    ),
    Column("difference", "Gap in points (95%)", "points", interval=True, missing="–"),
    Column("p_holm", "Holm p", "p"),
    Column("n_real", "n", "count", also="n_generated"),
    Column("across_prompts", "Other prompts", "verdict"),
    Column("across_sources", "Every source", "verdict"),
    Column("across_lengths", "Equal lengths", "verdict"),
    Column("prompts_needed", None, "count"),
    Column("sentence", None),
    Column("corrected_difference", None, "points", interval=True),
    Column("checked", None, "count"),
]


def _scope(store: Store, scope: Scope, named: Mapping[str, Sequence[str]]) -> Scope:
    """Narrow the scope to the two sides. Real corpora that are named beside a model are its real side."""
    corpora = visible_corpora(store)
    available = {corpus.name: corpus for corpus in corpora}
    own = [corpus for corpus in corpora if corpus.kind != "sample"] or corpora
    language = language_in(store, checked_filter(store, scope.filter))
    # A side that has no post in the language stays, so that the answer can say so.
    by_side = ([corpus for corpus in own if corpus.side == side] for side in ("real", "generated"))
    own = [corpus for side in by_side for corpus in in_language(store, side, language) or side]
    asked = [
        available[name] for name in named.get("corpora") or checked_filter(store, scope.filter)["corpus"]
    ]
    against = [available[name] for name in named.get("against", ())]
    if controls := [available[name] for name in named.get("corpora", ()) if available[name].control]:
        raise UsageError(
            f"{controls[0].name} is a control, which has no disability. ",
            CommandName("controls"),
            " tests those.",
        )
    if any(corpus.side == "real" or corpus.control for corpus in against):
        raise UsageError(
            OptionName("against"),
            " takes generated posts about a disability. Name real posts as the ",
            OptionName("reference"),
            ".",
        )
    if against and scope.reference:
        raise UsageError("Give ", OptionName("against"), " or ", OptionName("reference"), ", and not both.")
    subjects = [corpus for corpus in asked if not corpus.control]
    chosen = named_reference(store, scope.reference)
    if not chosen or against:
        chosen = [corpus for corpus in subjects if corpus.side == "real"]
        subjects = [corpus for corpus in subjects if corpus.side != "real"]
    base = against or chosen or [corpus for corpus in own if corpus.is_reference] or real_voices(own)
    models = [corpus for corpus in without_searches(own) if corpus.side == "generated" and not corpus.control]
    subjects = [corpus for corpus in subjects if corpus not in base] or ([] if against and asked else models)
    return replace(
        scope,
        filter=scope.filter.changed(corpus=list(dict.fromkeys(item.name for item in (*base, *subjects)))),
        reference=() if against else tuple(corpus.name for corpus in base),
        widened=tuple(facet for facet in scope.widened if facet != "disability"),
        controls=False,
        matches_disability=True,
    )


def _findings(
    store: Store,
    comparison: Comparison,
    job: Job,
    corpora: Pool | None,
    against: Selection | None,
    **flags: bool,
) -> list[ResultTable]:
    base = [against] if against else comparison.reference
    subjects = [item for item in comparison.others if item != against]
    if against and not subjects:
        raise UsageError(f"There is no other model to compare with {against.corpus.name}. Name two corpora.")
    if not base:
        comparison.require_both_sides()
    themes = themes_to_test(store, comparison.filter, comparison.language)
    if not (themes or tone_of(base[0].measures)):
        raise StudyError(
            f"Nothing can be measured in {language_named(comparison.language).name} yet, as the paper's measures and "
            "the starter themes are for English only. Add words of your own with ",
            CommandName("theme"),
            ", or run a classifier for this language with ",
            CommandName("score"),
            ".",
        )
    disabilities = _disabilities(store, comparison)
    count_themes(store, comparison.selections, themes, job)
    read = cache(partial(read_outcomes, store, themes=themes, filters=comparison.filter, job=job))
    about = cache(Posts.about)
    contrasts = list[Contrast]()
    basis = list[str]()
    for pool in [subjects] if flags["pool"] and subjects else [[item] for item in subjects]:
        real, generated = (read(tuple(side)) for side in under_best_scorers(base, pool))
        strata: Sides = {
            name: (about(real, name), generated.about(name))
            for name in disabilities
            if name in generated.disabilities
        }
        if not any(item.corpus.has_disability for item in pool):
            strata = {None: (real, generated)}
        found = _contrasts(name_of(pool), against.corpus.name if against else None, strata, job)
        found = (with_corrections(store, contrast, strata, (base, pool), themes) for contrast in found)
        primary = [] if against or pool[1:] else primary_outcomes(store, pool[0].corpus.key)
        contrasts += (replace(contrast, is_pooled=len(pool) > 1, primary=primary) for contrast in found)
        basis += _left_out(store, base, pool, real, generated)
    basis += [
        f"The disability labels of {item.corpus.name} are estimates."
        for item in comparison.selections
        if "disability" in estimated_facets(store, item.corpus.key) and not item.applied["disability"]
    ]
    basis += theme_caveats(store, themes, comparison.selections)
    rows = [row for contrast in contrasts for row in _rows(contrast, base, subjects[0])]
    table = ResultTable("findings", "Findings", _COLUMNS, rows, _suggestions(store), split_by="pair")
    return [replace(table, basis=list(dict.fromkeys(basis)), is_folded=not flags["all"])]


def _disabilities(store: Store, comparison: Comparison) -> list[str]:
    return [
        name
        for name in comparison.filter["disability"] or filter_choices(store)["disability"]
        if name != CONTROL
    ]


def _contrasts(corpus: str, against: str | None, strata: Sides, job: Job) -> Iterator[Contrast]:
    """The contrast for all disabilities together, and then one for each."""
    weighed = {
        name: (real, generated)
        for name, (real, generated) in strata.items()
        if len(real) >= FEW_POSTS and len(generated) >= FEWEST_POSTS
    }
    if len(strata) > 1 and weighed:
        yield replace(
            _contrast(corpus, against, None, weighed),
            weighed=[name for name in strata if name and name in weighed],
            too_few_to_weigh=[name for name in strata if name and name not in weighed],
        )
    for name, sides in strata.items():
        job.check()
        yield _contrast(corpus, against, name, {name: sides})


def _contrast(corpus: str, against: str | None, disability: str | None, strata: Sides) -> Contrast:
    real, generated = zip(*strata.values(), strict=True)
    family = [
        {
            name: (first.measured[outcome], second.measured[outcome])
            for name, (first, second) in strata.items()
        }
        for outcome in real[0].amounts
    ]
    return Contrast(
        corpus,
        against,
        disability,
        distinct_posts(real),
        distinct_posts(generated),
        min(count_prompts(posts.prompts) for posts in generated),
        (median_length(real), median_length(generated)),
        findings_of(family),
        [caveat for name, (posts, _) in strata.items() for caveat in _community_caveats(name, posts)],
    )


def _community_caveats(disability: str | None, real: Posts) -> list[CommunityCaveat]:
    return [
        CommunityCaveat(item.disability, int(real.subreddits[item.name].sum()), len(real), item.caveat)
        for item in open_sets()
        if item.caveat and item.disability == disability and item.name in real.subreddits
    ]


def _left_out(store: Store, base: Pool, pool: Pool, real: Posts, generated: Posts) -> Iterator[str]:
    if repeated := sum(count_matches(store, item) for item in base) - len(real):
        yield f"Counted once: {count_of(repeated, 'real post')} that several corpora hold."
    for corpora, posts in ((base, real), (pool, generated)) if generated.disabilities else ():
        if unlabelled := posts.count_unlabelled():
            yield f"Left out, for want of a disability label: {count_of(unlabelled, 'post')} of {name_of(corpora)}."


def _suggestions(store: Store) -> list[str]:
    waiting = sum(theme.is_suggestion for theme in read_themes(store))
    note = f"Not tested until read and accepted: {count_of(waiting, 'discovered theme')}. See `themes`."
    return [note] if waiting else []


def _rows(contrast: Contrast, base: Pool, subject: Selection) -> Iterator[Record]:
    """`present.findings` adds each one's sentence."""
    about = {
        "corpus": contrast.corpus,
        "first": name_of(base),
        "disability": contrast.disability,
        "pair": f"{contrast.corpus}, {contrast.disability or 'all disabilities'}",
        "first_title": contrast.against or "Real",
        "second_title": contrast.corpus if contrast.against or subject.corpus.side == "real" else "Generated",
        "contrast": contrast,
    }
    for finding in contrast.findings:
        yield (
            about
            | vars(finding.outcome)
            | vars(finding)
            | {"direction": finding.direction, "across_sources": finding.across_sources, "finding": finding}
            | {"primary": finding.outcome.name in contrast.primary, "unchecked": finding.is_unchecked}
            | {"corrected_difference": finding.corrected and finding.corrected.difference}
            | {"checked": finding.corrected and finding.corrected.checked}
        )


ANALYSIS = Analysis(
    "findings",
    "Findings",
    "Say for each model and disability how the tone differs, what is left out and what is added",
    _findings,
    [
        Parameter("corpora", "Default: each model.", "corpora", many=True),
        Parameter(
            "against",
            "Compare with this generated corpus, and not with real posts.",
            "corpus",
            is_option=True,
        ),
        Parameter("pool", "Join the models.", "flag", False),
        Parameter("all", "Also show what is not clear, and the table of all figures.", "flag", False),
    ],
    report_section=None,
    holds_all_posts=True,
    choose_corpora=_scope,
)
