"""Commands that write excerpts and posts to a file, and exchange the codebook."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from disability_affect.domain.comparison import Scope
from disability_affect.domain.export_layout import ExportLayout
from disability_affect.domain.records import Excerpt, Post
from disability_affect.domain.text import count_of
from disability_affect.present.bundles import hidden_in_words
from disability_affect.present.coding import (
    MASKING_LIMITS,
    hidden_columns_in_words,
    items_in_words,
    kinds_among,
    masks_in_words,
)
from disability_affect_tui.cli.excerpting import Codes, OnlyCoder
from disability_affect_tui.cli.filtering import comparison_for
from disability_affect_tui.cli.options import Force, StudyContext
from disability_affect_tui.cli.parameters import argument, option, switch
from disability_affect_tui.shared.terminal import note


def import_codes(
    context: StudyContext,
    file: Annotated[Path | None, argument("A table, a .qdc or a .qdpx. Default: the starter codes.")] = None,
) -> None:
    """Add codes to the codebook."""
    with context.obj.to_fill() as study:
        print(f"Added {count_of(study.coding.import_codebook(file), 'code')}.")


def export_codes(
    context: StudyContext,
    file: Path,
    no_mask: Annotated[bool, switch("--no-mask", "Leave quotes of real posts and masked names in.")] = False,
    force: Force = False,
) -> None:
    """Write the codebook as .csv or .qdc."""
    with context.obj.to_read() as study:
        print(f"Saved {count_of(study.exports.export_codebook(file, force, not no_mask), 'code')} to {file}")
        note("" if no_mask else hidden_in_words(study.exports.hidden_in()))


def export(
    context: StudyContext,
    scope: Scope,
    file: Annotated[Path, argument("Ending in .csv, .xlsx, .md, .docx, .jsonl, .parquet or .qdpx.")],
    code: Codes = None,
    coder: OnlyCoder = None,
    posts: Annotated[bool, switch("--posts", "The filtered posts, instead of the excerpts.")] = False,
    no_mask: Annotated[bool, switch("--no-mask", "Leave names, addresses and links in.")] = False,
    keep_column: Annotated[
        list[str] | None, option("An imported column that masking is to show. May be repeated.")
    ] = None,
    no_context: Annotated[bool, switch("--no-context", "No word of a post but its quotes.")] = False,
    by_code: Annotated[bool, switch("--by-code", "Group a .docx or .md by code.")] = False,
    quotes_only: Annotated[
        bool, switch("--quotes-only", "A .docx or .md of quotes and their sources.")
    ] = False,
    replace_emoji: Annotated[
        bool,
        switch("--replace-emoji/--keep-emoji", "In a .qdpx. If they are kept, codings shift in QualCoder."),
    ] = True,
    dry_run: Annotated[bool, switch("--dry-run", "Print what would be masked and stop.")] = False,
    sample: Annotated[bool, switch("--sample", "Only the excerpts from the built-in sample.")] = False,
    force: Force = False,
) -> None:
    """Write the marked excerpts to a file."""
    with context.obj.to_read() as study:
        items: Sequence[Excerpt] | Sequence[Post]
        items, left_out = study.coding.chosen_excerpts(scope, code or (), sample, coder)
        if posts:
            items, left_out = study.reading.lazy_posts(comparison_for(study, scope).strictly_filtered), 0
        kept = tuple(keep_column or ())
        if not (no_mask or no_context) and (hidden := study.exports.hidden_columns(items, kept)):
            note(hidden_columns_in_words(hidden))
        if dry_run:
            print("\n".join(masks_in_words(study.exports.mask_preview(items))) or "Nothing would be masked.")
            return
        if (team := study.team.read_team()).blind:
            note(f"Blind coding is on, so only the excerpts of {team.coder} are exported.")
        layout = ExportLayout(not no_context, by_code, quotes_only, tuple(code or ()), kept)
        study.exports.write_export(items, file.expanduser(), not no_mask, replace_emoji, force, layout)
        note("" if no_mask else hidden_in_words(study.exports.hidden_in(with_prompts=True)))
    if left_out:
        note(f"Left out {count_of(left_out, 'excerpt')} from the built-in sample. --sample exports those.")
    if "real" in kinds_among(items):
        limits = f"{MASKING_LIMITS} --dry-run lists the masks, and --no-mask lifts them."
        note("Nothing is masked." if no_mask else limits)
    print(f"Exported {items_in_words(items)} to {file}")
