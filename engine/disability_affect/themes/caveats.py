"""What a reader must know about how some themes were measured."""

from collections import Counter
from collections.abc import Sequence

from disability_affect.domain.comparison import Pool
from disability_affect.domain.filters import Sort
from disability_affect.domain.text import listed
from disability_affect.store.database import Store
from disability_affect.store.queries.matching import matching_keys
from disability_affect.themes.records import MOST_WITH_VECTORS, Theme, failed_answers_in_words, shipped_themes
from disability_affect.themes.store.answers import answering_models, answers_to
from disability_affect.themes.store.hits import (
    is_measurable,
)
from disability_affect.themes.validation.samples import sample_of


def theme_caveats(store: Store, themes: Sequence[Theme], selections: Pool) -> list[str]:
    notes = (
        ["The starter themes are model-written word lists."] if set(themes) & set(shipped_themes()) else []
    )
    if not themes:
        notes.append(
            "No theme applies here. Add words of your own with `theme`, or discover some with `themes`."
        )
    if by_meaning := [theme for theme in themes if theme.centres]:
        notes += [
            "Discovered themes were fitted to some of these posts, which can widen their gaps.",
            *sample_notes(selections),
        ]
        lacking = [item.corpus.name for item in selections if not is_measurable(store, item, by_meaning[:1])]
        if lacking:
            notes.append(
                f"Discovered themes are not measured in {listed(lacking)}, whose posts have not been embedded."
            )
    notes += (_asked_in_words(store, theme, selections) for theme in themes if theme.question)
    by_words = [theme for theme in themes if theme.is_by_words]
    return notes + [
        f"Not measured in {item.corpus.name}, which came in a bundle without its text: {listed(names)}."
        for item in selections
        if (names := [theme.name for theme in by_words if not is_measurable(store, item, [theme])])
    ]


def _asked_in_words(store: Store, theme: Theme, selections: Pool) -> str:
    answers = answers_to(store, theme)
    keys = [key for item in selections for key in matching_keys(store, item, Sort()).tolist()]
    verdicts = Counter[str](answers[key].verdict for key in keys if key in answers)
    unchecked = [item.corpus.name for item in selections if not sample_of(store, theme, item)]
    parts = [
        f"The hits of {theme.name} are machine-made. {listed(answering_models(store, theme))} read "
        f"{verdicts.total():,} of these {len(keys):,} posts, and was asked: {theme.question}",
        failed_answers_in_words(verdicts),
        f"Its share is unchecked in {listed(unchecked)}." if unchecked else "",
    ]
    return " ".join(filter(None, parts))


def sample_notes(selections: Pool) -> list[str]:
    large = [item.corpus.name for item in selections if item.corpus.size > MOST_WITH_VECTORS]
    return (
        [f"Results by meaning use a seeded sample of {MOST_WITH_VECTORS:,} posts of {listed(large)}."]
        if large
        else []
    )
