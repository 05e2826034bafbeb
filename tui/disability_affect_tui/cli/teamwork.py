"""Commands for coding as a team."""

from functools import partial
from pathlib import Path
from typing import Annotated

from disability_affect.domain.errors import UsageError
from disability_affect.domain.text import count_of, one_line, printable
from disability_affect.present.bundles import hidden_in_words
from disability_affect.present.team import codings_in_words, disagreement_in_words, team_in_words
from disability_affect_tui.cli.excerpting import Coder
from disability_affect_tui.cli.options import Force, StudyContext, Yes
from disability_affect_tui.cli.parameters import argument, option, switch
from disability_affect_tui.shared.terminal import confirm, note, worded


def coder(
    context: StudyContext,
    name: Annotated[str | None, argument("The name that your work gets from now on.")] = None,
    rename: Annotated[bool, switch("--rename", "Give the work of the coder so far this name too.")] = False,
    blind: Annotated[bool | None, switch("--blind/--no-blind", "Hide the other coders' work.")] = None,
) -> None:
    """Show the coders, say who is coding, or turn blind coding on or off."""
    if rename and name is None:
        raise UsageError("--rename needs the new name.")
    with context.obj.to_read() if name is None and blind is None else context.obj.to_fill() as study:
        if name is not None:
            study.team.set_coder(name, rename)
        if blind is not None:
            study.team.set_blind(blind)
        print(printable("\n".join(team_in_words(study.team.read_team()))))


def done(
    context: StudyContext,
    posts: Annotated[list[str], argument("Ids of posts, such as reddit/589.")],
    coder: Coder = None,
    not_done: Annotated[bool, switch("--not-done", "Take the mark away.")] = False,
) -> None:
    """Say that you have finished coding a post, even if no code applies to it."""
    with context.obj.to_change() as study:
        keys = list({study.reading.find_post(post).key for post in posts})
        study.team.set_done(keys, not not_done, coder)
    print(f"Marked {count_of(len(keys), 'post')} as {'not done' if not_done else 'done'}.")


def export_list(context: StudyContext, file: Path, force: Force = False) -> None:
    """Write the reading list and the codebook for a colleague, who reads them with import-codings."""
    with context.obj.to_read() as study:
        posts = study.team.export_reading_list(file.expanduser(), force)
        note(hidden_in_words(study.exports.hidden_in()))
    print(f"Saved a list of {count_of(posts, 'post')} to {file}")


def export_codings(
    context: StudyContext,
    file: Path,
    coder: Coder = None,
    no_memos: Annotated[bool, switch("--no-memos", "Leave out the memos.")] = False,
    force: Force = False,
) -> None:
    """Write one coder's work for a colleague: ids, hashes, offsets, codes and memos."""
    with context.obj.to_read() as study:
        excerpts = study.team.export_codings(file.expanduser(), coder, not no_memos, force)
        note(hidden_in_words(study.exports.hidden_in()))
    print(f"Saved {count_of(excerpts, 'excerpt')} to {file}")


def import_codings(
    context: StudyContext,
    file: Path,
    replace: Annotated[
        bool, switch("--replace", "Also take away what that coder has since removed.")
    ] = False,
    dry_run: Annotated[bool, switch("--dry-run", "Print what would change and stop.")] = False,
    yes: Yes = False,
) -> None:
    """Merge a colleague's reading list, codebook and codings. It first shows what will change."""
    with context.obj.to_change() as study:
        merge = partial(study.team.import_codings, file.expanduser(), replacing=replace)
        print(worded("\n".join(codings_in_words(merge(preview=True), replace))), flush=True)
        if not dry_run:
            confirm("Import it?", yes)
            merge()
            print("Imported. `undo` takes it back.")


def disagreements(
    context: StudyContext, code: Annotated[str | None, option("Only this code.")] = None
) -> None:
    """List the sentences on which coders differ."""
    with context.obj.to_read() as study:
        found = study.team.disagreements(code)
    for item in found:
        print(
            printable(
                "\n  ".join([f"{item.post.id}: {one_line(item.sentence)}", *disagreement_in_words(item)])
            )
        )
    note(f"{count_of(len(found), 'disagreement')}. The explorer and plain mode settle them.")
