"""Looking for names at a terminal: by rules, and by a model where one can be had."""

from collections.abc import Sequence
from functools import partial

from disability_affect.api.parts import StudyParts
from disability_affect.domain.errors import StudyError
from disability_affect.domain.masking import FoundName
from disability_affect.domain.records import Post
from disability_affect.runtime.jobs import Cancelled, Job
from disability_affect_tui.shared.terminal import note, with_consent


def names_in(
    study: StudyParts,
    posts: Sequence[Post],
    rules_only: bool = False,
    model: str | None = None,
    yes: bool = False,
) -> list[FoundName]:
    find = partial(study.coding.undecided_names, posts, model=model)
    if model or (study.coding.can_find_names_by_model() and not rules_only):
        try:
            return with_consent(lambda job, may_download: find(job, True, may_download), yes)
        except StudyError as error:
            if model or isinstance(error.__cause__, Cancelled | KeyboardInterrupt):
                raise
            note(
                f"Only the rules are used, without the model. {str(error).removeprefix('Nothing was done.')}".strip()
            )
    return find(Job())
