"""Remembering what a query answered, for as long as the answer holds. Callers must not change it."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar, cast

from disability_affect.filters import Selection
from disability_affect.memo import with_newest
from disability_affect.store.study import Revision, Study

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")
Query = Callable[Concatenate[Study, Arguments], Answer]

_ANSWERS_KEPT = 24  # for each query; a list of a million keys takes 8 MB


def until_next_write(read: Query[Arguments, Answer]) -> Query[Arguments, Answer]:
    return _remembering(read, lambda revision: revision.commits)


def until_posts_change(read: Query[Arguments, Answer]) -> Query[Arguments, Answer]:
    """For what marking and coding cannot change."""
    return _remembering(read, lambda revision: revision.posts)


def _remembering(
    read: Query[Arguments, Answer], version_of: Callable[[Revision], int]
) -> Query[Arguments, Answer]:
    @wraps(read)
    def remembered(study: Study, /, *arguments: Arguments.args, **named: Arguments.kwargs) -> Answer:
        # What has been read changes without a commit that counts.
        by_reading = any(isinstance(item, Selection) and item.applied.reading for item in arguments)
        if study.in_transaction or by_reading:
            return read(study, *arguments, **named)
        question = (version_of(study.revision_in_view), *arguments, *named.items())
        answers = study.memos.get(read, {})
        answer = answers[question] if question in answers else read(study, *arguments, **named)
        current = {key: value for key, value in study.memos.get(read, {}).items() if key[0] >= question[0]}
        study.memos[read] = with_newest(current, question, answer, _ANSWERS_KEPT)
        return cast(Answer, answer)

    return remembered
