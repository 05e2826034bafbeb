"""Doing an operation at a terminal, for the commands and plain mode alike: preview, question, progress and outcome."""

import json
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from textwrap import shorten
from typing import Any

from disability_affect.domain.comparison import Scope
from disability_affect.domain.distress import FOLDED, Folds
from disability_affect.domain.errors import StudyError, UsageError
from disability_affect.domain.records import Post
from disability_affect.domain.text import printable
from disability_affect.open_study import OpenStudy
from disability_affect.operations.declaration import (
    Operation,
    Outcome,
    Preview,
    Task,
    no_preview,
    quote_lines,
)
from disability_affect.operations.options import Option
from disability_affect.present.result import Result
from disability_affect.runtime.crash_log import explain_failure
from disability_affect.runtime.jobs import Job
from disability_affect_tui.shared.printing import print_result
from disability_affect_tui.shared.settings import Settings, load_settings
from disability_affect_tui.shared.study_file import StudyFile
from disability_affect_tui.shared.terminal import (
    agrees,
    can_ask,
    confirm,
    insist,
    note,
    shown_job,
    with_consent,
    worded,
)
from disability_affect_tui.shared.wording import dashed

_OPENING = 300  # characters of a post


def operate(
    file: StudyFile,
    operation: Operation[..., Any],
    values: Mapping[str, object],
    scope: Scope | None = None,
    dry_run: bool = False,
    format: str = "text",
) -> None:
    try:
        task = operation.task(values, scope)
        if dry_run:
            _print_dry_run(file, task, bool(values.get("yes")))
        else:
            report(perform(file, task, bool(values.get("yes"))), format)
    except StudyError as error:
        error.name_options({name: name_of(option) for name, option in operation.options.items()})
        raise


def name_of(option: Option) -> str:
    return option.name.upper() if option.about.is_argument else dashed(option.flag)


def perform(file: StudyFile, task: Task[Any], yes: bool = False) -> Outcome[Any]:
    try:
        return _preview_and_run(file, task, yes)
    except StudyError as error:
        if (offer := task.fallback(error)) is None:
            raise
        question, instead = offer
        if not question:
            return perform(file, instead, yes)
        if yes or not can_ask():
            raise
        note(explain_failure(error))
        if not agrees(question, by_default=False):
            raise StudyError("Stopped. Finished work is saved.") from None
        return perform(file, instead, yes=True)


def report(outcome: Outcome[Any], format: str = "text") -> None:
    for text in outcome.notes:
        note(text)
    if format == "json" and isinstance(outcome.value, list):
        print(json.dumps(outcome.value, indent=2))
        return
    if outcome.message:
        print(printable(outcome.message) if outcome.is_verbatim else worded(outcome.message))
    if outcome.quotes:
        print(printable("\n".join(quote_lines(outcome.quotes, _folds()))))
    if isinstance(outcome.value, Result):
        print_result(outcome.value, format)
    if outcome.posts and format == "text":
        _print_openings(outcome.posts)
    if outcome.failure:
        raise StudyError(outcome.failure)


def _folds() -> Folds:
    """A script should not fail for a preference. The command has said already that the settings are ignored."""
    try:
        return Folds(load_settings().fold)
    except StudyError:
        return Folds(Settings().fold)


def _print_openings(posts: Sequence[Post]) -> None:
    folds = _folds()
    for post in (post for post in posts if post.has_text):
        opening = FOLDED if folds.hides(post) else shorten(post.text, _OPENING, placeholder="…")
        print(printable(f"\n{post.corpus.source} ({post.id}): {opening}"))


def _preview_and_run(file: StudyFile, task: Task[Any], yes: bool) -> Outcome[Any]:
    with ExitStack() as opened:
        # A study is neither created nor held for writing before the user has seen what would fill it.
        fills_after_preview = task.access == "fill" and task.preview is not no_preview
        study = opened.enter_context(file.opened_to("read" if fills_after_preview else task.access))
        preview, is_agreed = _previewed(study, task, yes)
        is_agreed |= _show_and_ask(preview, yes)
        if fills_after_preview:
            opened.close()
            study = opened.enter_context(file.opened_to("fill"))
        with shown_job() as job:
            job.is_agreed = is_agreed
            return study.perform(task, job)


def _previewed(study: OpenStudy, task: Task[Any], yes: bool) -> tuple[Preview, bool]:
    """And whether the user has agreed to a download on the way."""

    def preview(job: Job, may_download: bool) -> tuple[Preview, bool]:
        job.is_agreed = may_download
        return study.preview(task, job), may_download

    return with_consent(preview, yes)


def _show_and_ask(preview: Preview, yes: bool) -> bool:
    """Whether the user has said yes in so many words."""
    quotes = quote_lines(preview.quotes, _folds()) if preview.quotes else []
    # In a terminal the end is what stays in sight, so the example goes first.
    text = "\n".join(filter(None, [preview.example, *preview.lines, *quotes]))
    if preview.downloads or preview.is_irreversible:
        insist(text, preview.question, yes)
        return True
    if preview.is_output:
        print(worded(text), flush=True)
    else:
        note(text)
    if preview.question:
        confirm(preview.question, yes)
    return yes


def _print_dry_run(file: StudyFile, task: Task[Any], yes: bool) -> None:
    def dry_run(job: Job, may_download: bool) -> str:
        job.is_agreed = may_download
        return study.dry_run(task, job)

    if task.dry_run is None and task.preview is no_preview:
        raise UsageError("With these options there is nothing to preview, so nothing was done.")
    with file.opened_to("change" if task.access == "change" else "read") as study:
        print(worded(with_consent(dry_run, yes)))
