"""Long work in a terminal, for the commands and plain mode alike: a preview, a question, progress and the outcome."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from disability_affect.api.catalogue import paper_download
from disability_affect.api.generation import GenerationOptions, TemperatureRefused
from disability_affect.api.study import Study
from disability_affect.domain.collecting import ArchiveRequest, Collected, named_sets
from disability_affect.domain.distress import FOLDED, Folds
from disability_affect.domain.errors import StudyError
from disability_affect.domain.filters import Selection
from disability_affect.domain.import_options import ImportOptions
from disability_affect.domain.text import printable
from disability_affect.domain.themes import Theme, ThemeDraft
from disability_affect.present.collecting import (
    collected_in_words,
    failures_in_words,
    request_in_words,
    sets_in_words,
)
from disability_affect.present.curation import file_report_in_words, paper_imported, scored_in_words
from disability_affect.present.runs import preview_in_words, run_outcome
from disability_affect.present.themes import forms_in_words, theme_in_words
from disability_affect_tui.shared.settings import load_settings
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

_SENTENCES_TO_READ = 3  # of each corpus


def load_paper(file: StudyFile, source: Path | None, score: bool = True) -> None:
    with shown_job() as job:
        with file.to_read() as study:
            needed = source or not study.data.has_paper()
            note(f"Downloading the published study ({paper_download()})." if needed and not source else "")
            files = study.data.fetch_paper(source, job) if needed else {}
        with file.to_fill() as study:
            added = study.data.import_paper(files, job, score)
    print(paper_imported(added))


def import_posts(
    file: StudyFile, paths: Sequence[Path], options: ImportOptions, dry_run: bool = False
) -> None:
    with file.to_read() as study, shown_job() as job:
        preview = "\n".join(study.data.preview_import(paths, options, job))
    if dry_run:
        print(worded(preview))
        return
    note(preview)
    with file.to_fill() as study, shown_job() as job:
        reports = study.data.import_files(paths, options, job)
    print(worded("\n".join(map(file_report_in_words, reports))))
    if cut := [f"{report.path.name} ({report.cut_short})" for report in reports if report.cut_short]:
        raise StudyError(f"Not all could be read of {', '.join(cut)}. What was whole is imported.")


def score_posts(file: StudyFile, names: Sequence[str], yes: bool = False) -> None:
    with file.to_change() as study:
        with shown_job() as job:
            scorers = study.data.find_scorers(names, job)
        if warnings := study.data.scoring_notices(scorers):
            if any(scorer.must_download() for scorer in scorers):
                insist("\n".join(warnings), "Start?", yes)
            else:
                note("\n".join(warnings))
                confirm("Start?", yes)
        with shown_job() as job:
            scored = study.data.run_scorers(scorers, job)
    print(scored_in_words(scored))


def generate_posts(
    file: StudyFile, options: GenerationOptions, dry_run: bool = False, yes: bool = False
) -> None:
    with file.to_read() as study, shown_job() as job:
        preview = study.generation.preview_run(options, job)
    *facts, last = preview_in_words(preview, all_prompts=dry_run)
    # In a terminal the end is what stays in sight, so the prompts go first.
    text = "\n".join([last, *facts])
    if dry_run:
        print(worded(text))
        return
    note(text)
    confirm("Start?", yes or not preview.requests)
    try:
        with file.to_fill() as study, shown_job() as job:
            run = study.generation.generate(options, job)
    except TemperatureRefused as refusal:
        if yes or not can_ask():
            raise
        note(str(refusal))
        if not agrees("Run without a temperature?", by_default=False):
            raise StudyError("The run stopped, because the model refuses the temperature.") from None
        generate_posts(file, options.with_temperature(None), yes=True)
    else:
        print(printable(run_outcome(run)))


def collect_sets(file: StudyFile, names: Sequence[str], yes: bool = False) -> None:
    sets = named_sets(names)
    with file.to_read() as study:
        missing = [item for item in study.collecting.uncollected_sets() if item in sets]
    if missing:
        insist("\n".join(sets_in_words(missing)), "Download them?", yes)
    with file.to_fill() as study, shown_job() as job:
        outcomes = study.collecting.collect_sets(sets, job)
    _report_collected(outcomes)


def collect_subreddits(file: StudyFile, request: ArchiveRequest, yes: bool = False) -> None:
    with file.to_read() as study:
        study.collecting.archive_destination(request)
    insist("\n".join(request_in_words(request)), "Download them?", yes)
    with file.to_fill() as study, shown_job() as job:
        outcomes = study.collecting.collect_subreddits(request, job)
    _report_collected(outcomes)


def _report_collected(outcomes: Sequence[Collected]) -> None:
    if said := collected_in_words(outcomes):
        print(printable(said))
    if failures := failures_in_words(outcomes):
        raise StudyError(failures)


def save_with_preview(
    study: Study, draft: ThemeDraft, selections: Sequence[Selection], dry_run: bool = False, yes: bool = False
) -> bool:
    """Whether the theme was saved."""
    theme, old = with_consent(partial(study.themes.drafted_theme, draft), yes)
    has_new_words = not theme.centres and (old is None or old.fingerprint != theme.fingerprint)
    if dry_run:
        forms = "" if theme.centres else forms_in_words(study.themes.theme_forms(theme, selections))
        print(printable(f"{theme_in_words(theme)}\n{forms}".strip()))
        return False
    if has_new_words:
        note(forms_in_words(study.themes.theme_forms(theme, selections)))
        confirm("Save?", yes)
    elif old and old.is_suggestion and theme.accepted:
        confirm_after_reading(study, old, selections, theme.name, yes)
    study.themes.save_theme(theme, old)
    return True


def confirm_after_reading(
    study: Study, theme: Theme, selections: Sequence[Selection], name: str, yes: bool = False
) -> None:
    """A finding will speak of the theme by this name, so its sentences come first."""
    folds = Folds(load_settings().fold)
    for selection in (item for item in selections if not item.corpus.control):
        for hit in study.themes.typical_hits(theme, selection, _SENTENCES_TO_READ):
            note(f"{hit.post.id}: {FOLDED if folds.hides(hit.post) else hit.quote}")
    confirm(f"Are these sentences about “{name}”?", yes)
