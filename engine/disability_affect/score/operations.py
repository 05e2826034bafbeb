"""Scoring the posts of a study."""

from typing import Annotated

from disability_affect.domain.language import language_code, language_named
from disability_affect.domain.text import count_of
from disability_affect.operations.declaration import Outcome, Preview, Task, operation
from disability_affect.operations.options import (
    About,
    Names,
    Yes,
    comma_separated,
)
from disability_affect.present.curation import scored_in_words
from disability_affect.runtime.jobs import Job
from disability_affect.score.registry import SCORERS
from disability_affect.score.runner import find_scorers, run_scorers, scoring_notices
from disability_affect.score.scorer import Scorer
from disability_affect.store.database import Store
from disability_affect.store.tables.corpora import visible_corpora
from disability_affect.store.tables.languages import posts_by_language

_LANGUAGES_NAMED = 3
_SCORER_HELP = (
    f"{', '.join(scorer.name for scorer in SCORERS)}, deproberta:MODEL for another "
    "depression model, or hub:MODEL for any text classifier. May be repeated. Default: those that run on import."
)


@operation("Score and compare", lane="score")
def score(
    *scorer: Annotated[str, About(_SCORER_HELP)],
    language: Annotated[
        Names, About("A language that a hub: classifier knows. May be repeated. Default: en.", "CODE")
    ] = (),
    yes: Yes = False,
) -> Task[dict[str, int]]:
    """Score the posts that lack a score."""
    found: list[Scorer] = []

    def preview(store: Store, job: Job) -> Preview:
        found[:] = find_scorers(store, scorer, job, list(map(language_code, comma_separated(language))))
        notices = scoring_notices(store, found)
        downloads = any(item.must_download() for item in found)
        return Preview(notices, "Start?" if notices else "", downloads=downloads)

    def run(store: Store, job: Job) -> Outcome[dict[str, int]]:
        scored = run_scorers(store, found, job)
        notes = [
            f"{item.name} passes over {count_of(count, 'post')} in {language_named(code).name}, "
            "which it is not set to read."
            for code, count in posts_by_language(store, visible_corpora(store)).most_common(_LANGUAGES_NAMED)
            for item in found
            if scorer and code not in item.measure.languages
        ]
        return Outcome(scored_in_words(scored), scored, notes)

    names = ", ".join(name.partition(":")[0] for name in scorer)
    return Task(run, "change", preview, title=f"Score with {names or 'the quick scorers'}")
