"""The themes as a declared analysis, which can also discover them."""

from dataclasses import replace

from disability_affect.domain.comparison import Comparison
from disability_affect.domain.results import (
    Analysis,
    Parameter,
    ResultTable,
)
from disability_affect.models.sentences.choosing import encoder_for
from disability_affect.runtime.jobs import Job
from disability_affect.score.embedding import embed_corpora, require_encoder
from disability_affect.store.database import Store
from disability_affect.store.tables.absent_texts import has_texts, require_corpus_texts
from disability_affect.themes.discovery import discover_themes, discovered_themes
from disability_affect.themes.shares import theme_table
from disability_affect.themes.store.definitions import (
    themes_in,
)


def _themes(
    store: Store, comparison: Comparison, job: Job, discover: bool, again: bool, yes: bool
) -> list[ResultTable]:
    selections = [*comparison.reference, *comparison.others]
    notes = []
    language = comparison.language
    by_meaning = [theme for theme in themes_in(store, language) if theme.centres]
    if again or (discover and not discovered_themes(store, language)):
        comparison.require_both_sides()
        require_corpus_texts(store, [item.corpus for item in selections])
        require_encoder(language, yes)
        embed_corpora(store, selections, job, yes)
        discover_themes(store, comparison.reference, comparison.models or comparison.others, job)
    elif by_meaning:
        notes += ["The discovered themes are frozen. `again` replaces them."] if discover else []
        has_centres = any(not theme.is_withheld for theme in by_meaning)
        if has_centres and not store.read_only and (discover or yes or encoder_for(language).is_cached()):
            embed_corpora(store, [item for item in selections if has_texts(store, item.corpus)], job, yes)
    controls = [
        item
        for item in comparison.selections
        if item.corpus.name in comparison.filter["corpus"] and item not in selections
    ]
    table = theme_table(store, comparison.reference, [*comparison.others, *controls], job)
    return [replace(table, notes=[*table.notes, *notes])]


YES = Parameter("yes", "Agree to download the sentence model.", "flag", False)
ANALYSIS = Analysis(
    "themes",
    "Themes",
    "Give each theme's share of the posts, and what the models leave out and add",
    _themes,
    [
        Parameter(
            "discover",
            "Also find themes without being told any, and freeze them in the study.",
            "flag",
            False,
        ),
        Parameter("again", "Discover themes again, and replace the saved ones.", "flag", False),
        YES,
    ],
    report_section="Themes",
    needs_reference=True,
    writes=True,
)
