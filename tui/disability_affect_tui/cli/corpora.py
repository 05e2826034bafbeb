"""Commands that bring posts in, score them, manage the corpora, and back them up."""

import json
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from disability_affect.api.catalogue import declared_scorers
from disability_affect.domain.comparison import Scope
from disability_affect.domain.errors import StudyError
from disability_affect.domain.text import count_of
from disability_affect.present.curation import deleted_in_words, deletion_warning
from disability_affect.present.notes import reference_note, roles_in_words
from disability_affect.present.team import restored_in_words
from disability_affect_tui.cli.options import Force, NoScore, Rules, StudyContext, TextOrJson, Yes
from disability_affect_tui.cli.parameters import argument, option, switch
from disability_affect_tui.shared.tasks import import_posts, load_paper, score_posts
from disability_affect_tui.shared.terminal import insist, shown_job, worded

DateOrder = Literal["dmy", "mdy", "ymd"]
Entities = Literal["unescape", "keep"]


def import_files(
    context: StudyContext,
    files: Annotated[list[Path], argument("Reddit dumps, tables, JSON, documents, or folders of them.")],
    corpus: Annotated[str, option("The corpus to create or add to.")],
    text_column: Annotated[
        str | None,
        option("A name, or a path such as record.text. Default: text, selftext, body, post or content."),
    ] = None,
    id_column: Annotated[str | None, option("Default: id. With none, ids are made from the text.")] = None,
    date_column: Annotated[str | None, option("Default: recognised. It corrects an earlier import.")] = None,
    column: Annotated[
        list[str] | None, option("Another column's name, as in disability=diagnosis. May be repeated.")
    ] = None,
    disability: Annotated[str | None, option("For rows that name none.")] = None,
    generated: Annotated[bool, switch("--generated", "A model wrote these posts.")] = False,
    with_title: Annotated[bool, switch("--with-title", "Score the title as part of the text.")] = False,
    comments: Annotated[bool, switch("--comments", "Keep comments too.")] = False,
    subreddit: Annotated[list[str] | None, option("Only this one. May be repeated.")] = None,
    since: Annotated[datetime | None, option("The first day, in UTC.", formats=["%Y-%m-%d"])] = None,
    until: Annotated[datetime | None, option("The last day, in UTC.", formats=["%Y-%m-%d"])] = None,
    date_order: Annotated[DateOrder | None, option("How to read 01/02/2024.")] = None,
    entities: Annotated[Entities | None, option("What to do with &amp;. Default: by the source.")] = None,
    encoding: Annotated[str | None, option("Default: recognised.")] = None,
    sheet: Annotated[str | None, option("Which sheet of a workbook.")] = None,
    rules: Rules = None,
    dry_run: Annotated[bool, switch("--dry-run", "Print what is recognised and stop.")] = False,
    no_score: NoScore = False,
) -> None:
    """Import posts from files. The same command resumes a stopped import."""
    from disability_affect.domain.import_options import ImportOptions, typed_columns

    options = ImportOptions(
        corpus,
        text_column=text_column,
        id_column=id_column,
        date_column=date_column,
        columns=typed_columns(column or ()),
        disability=disability,
        generated=generated,
        with_title=with_title,
        comments=comments,
        subreddits=tuple(name for names in subreddit or () for name in names.split(",")),
        since=since.date() if since else None,
        until=until.date() if until else None,
        date_order=date_order,
        entities=entities,
        encoding=encoding,
        sheet=sheet,
        rules=rules,
        score=not no_score,
    )
    import_posts(context.obj, files, options, dry_run)


def import_paper(
    context: StudyContext,
    folder: Annotated[
        Path | None, argument("A folder or zip of the authors' repository. Default: download it.")
    ] = None,
    no_score: NoScore = False,
) -> None:
    """Load the published study: 2,512 real and generated posts."""
    load_paper(context.obj, folder, not no_score)


_SCORER_HELP = (
    f"{', '.join(scorer.name for scorer in declared_scorers())}, or deproberta:MODEL for another "
    "hub model or a folder. May be repeated. Default: those that run on import."
)


def score(
    context: StudyContext, scorer: Annotated[list[str] | None, option(_SCORER_HELP)] = None, yes: Yes = False
) -> None:
    """Score the posts that lack a score."""
    score_posts(context.obj, scorer or (), yes)


def corpora(context: StudyContext, format: TextOrJson = "text") -> None:
    """List the corpora."""
    with context.obj.to_read() as study:
        found = study.corpora()
    if format == "json":
        print(json.dumps(found, indent=2))
        return
    for item in found:
        sizes = f"{count_of(item['n'], 'post')} in the analysis, {item['stored']:,} stored"
        print(f"{item['corpus']}: {roles_in_words(item)}, {sizes}")


def set_reference(
    context: StudyContext,
    names: Annotated[list[str] | None, argument("Default: the first real one.", "CORPUS...")] = None,
) -> None:
    """Choose the real posts that the others are measured against."""
    with context.obj.to_change() as study:
        study.set_reference(*names or ())
        print(reference_note(study.reading.compare(Scope())) or "There are no real posts yet.")


def set_control(
    context: StudyContext,
    corpus: str,
    of: Annotated[str | None, option("For real posts, the default is the reference.", "CORPUS")] = None,
    clear: Annotated[bool, switch("--clear", "Make it an ordinary corpus again.")] = False,
) -> None:
    """Make a corpus the control of another: its authors have no disability."""
    with context.obj.to_change() as study:
        study.set_control(corpus, of, clear=clear)
        roles = (roles_in_words(item) for item in study.corpora() if item["corpus"].lower() == corpus.lower())
        print(f"{corpus}: {next(roles, 'saved')}.")


def set_variant(
    context: StudyContext,
    corpus: str,
    of: Annotated[str | None, option("Its base. Without it, the link is taken away.", "CORPUS")] = None,
) -> None:
    """Link an imported corpus to its base, so that the report shows how much of the gap it closes."""
    with context.obj.to_change() as study:
        study.set_variant(corpus, of)
    print(f"{corpus} is now {f'a variant of {of}' if of else 'an ordinary corpus'}.")


def rename(context: StudyContext, corpus: str, new_name: str) -> None:
    """Rename a corpus. Its posts' ids change with it."""
    with context.obj.to_change() as study:
        found = study.data.named_corpus(corpus)
        study.data.rename_corpus(found, new_name)
    print(f"Renamed {found.name} to {new_name}.")


def delete(context: StudyContext, corpus: str, yes: Yes = False) -> None:
    """Delete a corpus, with its scores, excerpts and decisions, and name the copies that still hold it."""
    with context.obj.to_change() as study:
        found = study.data.named_corpus(corpus)
        insist(deletion_warning(found, study.data.what_deleting_loses(found)), "Delete it?", yes)
        remains = study.data.delete_corpus(found)
    if remains.failure:
        raise StudyError(deleted_in_words(found, remains))
    print(deleted_in_words(found, remains))


def restore(
    context: StudyContext, folder: Annotated[Path, argument("The lost study's folder that ends in .backups.")]
) -> None:
    """Put back the generated posts, codings, masks and decisions of an automatic backup. Load the real posts first."""
    with context.obj.to_fill() as study, shown_job() as job:
        restored = study.bundles.restore(folder.expanduser(), job)
    print(worded("\n".join(restored_in_words(restored))))


def backup(context: StudyContext, file: Path, force: Force = False) -> None:
    """Write a copy of the study."""
    if not context.obj.path.exists():
        raise StudyError(f"There is no study at {context.obj.path}. Name one with --db.")
    with context.obj.to_read() as study:
        study.exports.back_up(file.expanduser(), force)
    print(f"Saved a copy of the study as {file}")
