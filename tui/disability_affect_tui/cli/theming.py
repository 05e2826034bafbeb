"""Commands that edit themes, and turn their hits into excerpts and judgements."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import typer

from disability_affect.domain.comparison import Scope
from disability_affect.domain.errors import UsageError
from disability_affect.domain.text import count_of, printable
from disability_affect.domain.themes import ThemeDraft
from disability_affect.present.themes import forms_in_words, theme_in_words
from disability_affect_tui.cli.excerpting import Codes
from disability_affect_tui.cli.filtering import comparison_for
from disability_affect_tui.cli.options import StudyContext, TextOrJson, Yes
from disability_affect_tui.cli.parameters import argument, option, switch
from disability_affect_tui.shared.study_file import StudyFile
from disability_affect_tui.shared.tasks import confirm_after_reading, save_with_preview
from disability_affect_tui.shared.terminal import confirm, note

Name = Annotated[str, argument("The theme's name.")]
DryRun = Annotated[bool, switch("--dry-run", "Print the words that match and stop.")]
_SENTENCES_SHOWN, _THEMES_PREVIEWED = 3, 25


def theme(
    context: StudyContext,
    scope: Scope,
    name: Name,
    words: Annotated[
        list[str] | None, option("Whole words or phrases, with commas. * is any letters.")
    ] = None,
    exceptions: Annotated[
        list[str] | None, typer.Option("--except", help="Words or phrases that do not count.")
    ] = None,
    example: Annotated[list[str] | None, option("Make it from sentences like this. May be repeated.")] = None,
    from_code: Annotated[str | None, option("Make it from the excerpts of this code.", "CODE")] = None,
    description: str | None = None,
    rename: Annotated[str | None, option(metavar="NAME")] = None,
    merge_into: Annotated[str | None, option(metavar="NAME")] = None,
    accept: Annotated[bool, switch("--accept", "Let a discovered theme into the findings.")] = False,
    discard: Annotated[bool, switch("--discard", "Take it out of the study.")] = False,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Add, change, accept, merge or discard a theme. Without options, show its typical sentences."""
    edits = any(part is not None for part in (words, exceptions, example, from_code, description, rename))
    if sum([accept, discard, merge_into is not None, edits]) > 1 or (dry_run and not edits):
        raise UsageError(
            "--accept, --discard and --merge-into each take no other option, and --dry-run goes with a change of words."
        )
    if not (edits or accept or discard or merge_into):
        _show(context.obj, scope, name)
        return
    with context.obj.to_read() if dry_run else context.obj.to_fill() as study:
        if accept:
            found = study.themes.find_theme(name)
            if found.is_suggestion:
                confirm_after_reading(study, found, comparison_for(study, scope).selections, found.name, yes)
            study.themes.accept_theme(found)
        elif discard:
            study.themes.discard_theme(study.themes.find_theme(name))
        elif merge_into:
            study.themes.merge_theme(study.themes.find_theme(name), study.themes.find_theme(merge_into))
        else:
            draft = ThemeDraft(
                name, rename, description, _split(words), _split(exceptions), example or (), from_code
            )
            if not save_with_preview(study, draft, comparison_for(study, scope).selections, dry_run, yes):
                return
    print("Saved. `undo` takes it back.")


def _split(given: Sequence[str] | None) -> list[str] | None:
    return None if given is None else ",".join(given).split(",")


def _show(file: StudyFile, scope: Scope, name: str) -> None:
    with file.to_read() as study:
        found, comparison = study.themes.find_theme(name), comparison_for(study, scope)
        print(printable(f"{found.name}: {theme_in_words(found)}"))
        for selection in (*comparison.reference, *comparison.others):
            for hit in study.themes.typical_hits(found, selection, _SENTENCES_SHOWN):
                print(printable(f"{hit.post.id}: {hit.quote}"))


def import_themes(
    context: StudyContext,
    scope: Scope,
    file: Annotated[Path, argument("A file like the one that `template themes` saves.")],
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Add or replace dictionary themes from a file. It first shows the words that match."""
    with context.obj.to_read() as study:
        themes, selections = study.themes.read_theme_file(file), comparison_for(study, scope).selections
        changed = [item for item in themes if item not in study.themes.read_themes()]
        previews = (
            f"{item.name}\n{forms_in_words(study.themes.theme_forms(item, selections))}"
            for item in changed[:_THEMES_PREVIEWED]
        )
        more = [f"And {count_of(len(rest), 'more theme')}."] if (rest := changed[_THEMES_PREVIEWED:]) else []
        preview = "\n".join([*previews, *more])
    if dry_run:
        print(printable(preview))
        return
    note(preview)
    confirm("Save?", yes or not changed)
    with context.obj.to_fill() as study:
        print(f"Saved {count_of(study.themes.import_themes(themes), 'new or changed theme')}.")


def mark_theme(
    context: StudyContext,
    scope: Scope,
    name: Name,
    code: Codes = None,
    sample: Annotated[
        int | None, option("Only this many posts of each corpus, at random.", "N", min=1)
    ] = None,
    seed: int = 1,
) -> None:
    """Code a theme's sentences, as machine-made excerpts. The code has the theme's name unless you give one."""
    with context.obj.to_change() as study:
        selections = comparison_for(study, scope).strictly_filtered
        marked = study.themes.mark_theme(study.themes.find_theme(name), selections, code or (), sample, seed)
    print(f"Marked {count_of(marked, 'sentence')}.")


def judge(
    context: StudyContext,
    scope: Scope,
    name: Name,
    post: Annotated[str | None, argument("A post from the list.")] = None,
    verdict: Annotated[Literal["yes", "no"] | None, argument("Whether it is about the theme.")] = None,
    limit: Annotated[int, option("How many hits to list.", "N", min=1)] = 20,
    format: TextOrJson = "text",
) -> None:
    """List a random sample of a theme's hits, or record whether one fits. `themes` then gives the precision."""
    if post and not verdict:
        raise UsageError("Say yes or no after the post.")
    with context.obj.to_change() if post else context.obj.to_read() as study:
        found, comparison = study.themes.find_theme(name), comparison_for(study, scope)
        if post:
            study.themes.judge(found, study.reading.find_post(post), verdict == "yes")
            print(printable(f"{post}: {verdict}."))
            return
        hits = study.themes.hits_to_judge(found, [*comparison.reference, *comparison.others])[:limit]
    note(
        "Judge them in this order, so that they stay a random sample." if hits else "No hit is left to judge."
    )
    if format == "json":
        print(json.dumps([{"id": hit.post.id, "quote": hit.quote} for hit in hits], indent=2))
        return
    for hit in hits:
        print(printable(f"{hit.post.id}: {hit.quote}"))
