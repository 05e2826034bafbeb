"""Commands for qualitative coding."""

from typing import Annotated

from disability_affect.api.result import Result
from disability_affect.api.study import Study
from disability_affect.domain.comparison import Scope
from disability_affect.domain.errors import UsageError
from disability_affect.domain.records import Excerpt, Post
from disability_affect.domain.text import Span, count_of, one_line, printable
from disability_affect.present.coding import (
    codes_in_words,
    undone,
)
from disability_affect.present.team import name_in_words
from disability_affect.present.themes import forms_in_words
from disability_affect_tui.cli.filtering import comparison_for
from disability_affect_tui.cli.options import StudyContext, TextOrJson, Yes
from disability_affect_tui.cli.parameters import argument, option, switch
from disability_affect_tui.cli.results import print_result
from disability_affect_tui.shared.names import names_in
from disability_affect_tui.shared.terminal import confirm, note

PostId = Annotated[str, argument("The post's id, such as reddit/589.")]
Quote = Annotated[str | None, option("The passage. Default: the whole post.")]
PartOfIt = Annotated[str | None, option("Words of the excerpt, if the post has several.")]
Occurrence = Annotated[int | None, option("Which one, if the quote is there twice.", min=1)]
Coder = Annotated[str | None, option("Default: the name that `coder` has saved.", "NAME")]
OnlyCoder = Annotated[str | None, option("Only this coder's excerpts, or: agreed.", "NAME")]
Codes = Annotated[list[str] | None, option("A code. May be repeated.")]


def passage_of(study: Study, post_id: str, quote: str | None, occurrence: int | None) -> tuple[Post, Span]:
    post = study.reading.find_post(post_id)
    if quote is None:
        return post, (0, len(post.text))
    span, occurrences = study.coding.find_quote(post, quote, occurrence or 1)
    if occurrences > 1 and occurrence is None:
        note(f"The quote occurs {occurrences} times. This is the first; --occurrence picks another.")
    return post, span


def mark(
    context: StudyContext,
    post: PostId,
    quote: Quote = None,
    occurrence: Occurrence = None,
    code: Codes = None,
    memo: Annotated[str, option("A note to keep with it.")] = "",
    coder: Coder = None,
) -> None:
    """Mark a post or a passage for export."""
    with context.obj.to_change() as study:
        excerpt = study.coding.mark(*passage_of(study, post, quote, occurrence), code or (), memo, coder)
    print(printable(f"Marked {excerpt.post.id} from {excerpt.start} to {excerpt.end}."))


def excerpts(context: StudyContext, scope: Scope, code: Codes = None, coder: OnlyCoder = None) -> None:
    """List the marked excerpts, with their codes and memos."""
    with context.obj.to_read() as study:
        found = study.coding.chosen_excerpts(scope, code or (), coder=coder)[0]
    for item in found:
        memo = f" Memo: {item.memo}" if item.memo else ""
        print(one_line(f"{item.post.id}, by {item.coder}: “{item.quote}” {codes_in_words(item)}{memo}"))
    note("" if found else "No excerpt matches. `mark` marks one.")


def _excerpt(
    study: Study, post_id: str, quote: str | None, occurrence: int | None, coder: str | None
) -> Excerpt:
    post, span = passage_of(study, post_id, quote, occurrence)
    return study.coding.find_excerpt(post, span, coder)


def edit_excerpt(
    context: StudyContext,
    post: PostId,
    quote: PartOfIt = None,
    occurrence: Occurrence = None,
    memo: Annotated[str | None, option('Its new memo. "" removes the memo.')] = None,
    remove_code: Annotated[list[str] | None, option("A code to take away. May be repeated.", "NAME")] = None,
    coder: Coder = None,
) -> None:
    """Replace an excerpt's memo, or take a code away from it."""
    if memo is None and not remove_code:
        raise UsageError("Give --memo or --remove-code.")
    with context.obj.to_change() as study:
        study.coding.edit_excerpt(_excerpt(study, post, quote, occurrence, coder), memo, remove_code or ())
    print("Saved. `undo` takes it back.")


def unmark(
    context: StudyContext,
    post: PostId,
    quote: PartOfIt = None,
    occurrence: Occurrence = None,
    coder: Coder = None,
) -> None:
    """Remove an excerpt, with its codes and memo."""
    with context.obj.to_change() as study:
        study.coding.remove_excerpts([_excerpt(study, post, quote, occurrence, coder).key])
    print("Removed. `undo` puts it back.")


def mark_hits(
    context: StudyContext,
    scope: Scope,
    code: Codes = None,
    whole_words: Annotated[bool, switch("--whole-words", "So that pain does not match painting.")] = False,
    dry_run: Annotated[bool, switch("--dry-run", "Print the words that match and stop.")] = False,
    yes: Yes = False,
) -> None:
    """Mark and code every sentence that holds the text of --search. It first shows the words that match."""
    with context.obj.to_change() as study:
        selections = comparison_for(study, scope).strictly_filtered
        preview = forms_in_words(study.coding.search_forms(selections, whole_words))
        if dry_run:
            print(printable(preview))
            return
        note(preview)
        confirm("Code them?", yes)
        marked = study.coding.mark_hits(selections, code or (), whole_words)
    print(f"Marked {count_of(marked, 'sentence')}.")


def mask(
    context: StudyContext,
    post: PostId,
    quote: Quote = None,
    occurrence: Occurrence = None,
    lift: Annotated[bool, switch("--lift", "Take the mask away.")] = False,
) -> None:
    """Hide a passage in every export."""
    with context.obj.to_change() as study:
        found, span = passage_of(study, post, quote, occurrence)
        study.coding.set_mask((found.key, *span), masked=not lift)
    print(printable(f"{'Unmasked' if lift else 'Masked'} {found.id} from {span[0]} to {span[1]}."))


def names(
    context: StudyContext,
    scope: Scope,
    posts: Annotated[
        bool, switch("--posts", "In all filtered posts, and not only those with an excerpt.")
    ] = False,
    mask_all: Annotated[bool, switch("--mask-all", "Mask all that are found.")] = False,
    rules_only: Annotated[
        bool, switch("--rules-only", "Use no model, even if the models extra is installed.")
    ] = False,
    model: Annotated[str | None, option("A model for named entities: a hub name or a folder.")] = None,
    yes: Yes = False,
) -> None:
    """Find likely names and places in real posts, to mask them before an export."""
    with context.obj.to_change() as study:
        chosen = [item.post for item in study.coding.chosen_excerpts(scope)[0]]
        if posts:
            chosen = list(study.reading.matching_posts(comparison_for(study, scope)))
        found = names_in(study, chosen, rules_only, model, yes)
        print("".join(f"{name_in_words(name)}\n" for name in found), end="")
        if mask_all and found:
            study.coding.decide_names(found, masked=True)
    advice = (
        ""
        if mask_all or not found
        else " `mask` hides one, `mask --lift` leaves one in, and --mask-all hides all."
    )
    note(f"{'Masked' if mask_all else 'Found'} {len(found):,}.{advice}")


def undo(context: StudyContext) -> None:
    """Take back the last change to excerpts, codes, masks or the reading list."""
    with context.obj.to_change() as study:
        print(printable(undone(study.coding.undo())))


def reading_list(
    context: StudyContext,
    scope: Scope,
    size: Annotated[int, option("Posts from each corpus.", min=0, max=10**9)] = 36,
    seed: int = 1,
) -> None:
    """Draw posts to read, evenly over disabilities and activities. `--reading listed` then shows it."""
    with context.obj.to_change() as study:
        drawn = study.coding.draw_reading_list(comparison_for(study, scope).selections, size, seed)
    print(f"The reading list has {count_of(drawn, 'post')}.")


def codes(context: StudyContext, scope: Scope, coder: OnlyCoder = None, format: TextOrJson = "text") -> None:
    """Print the codebook, with each code's excerpts by corpus."""
    with context.obj.to_read() as study:
        table = study.coding.code_table(scope, coder)
    print_result(Result([table], table.records), format)


def code(
    context: StudyContext,
    name: str,
    description: str | None = None,
    parent: Annotated[str | None, option('"" moves it to the top.')] = None,
    rename: Annotated[str | None, option(metavar="NAME")] = None,
    merge_into: Annotated[str | None, option(metavar="NAME")] = None,
    delete: Annotated[bool, switch("--delete", "Its excerpts stay.")] = False,
) -> None:
    """Add, describe, move, rename, merge or delete a code."""
    edits = any(part is not None for part in (description, parent, rename))
    if sum([delete, merge_into is not None, edits]) > 1:
        raise UsageError("--delete and --merge-into each take no other option.")
    with context.obj.to_fill() as study:
        if delete:
            study.coding.delete_code(name)
        elif merge_into is not None:
            study.coding.merge_code(name, merge_into)
        else:
            study.coding.save_code(name, description, parent, rename)
    print("Saved. `undo` takes it back.")
