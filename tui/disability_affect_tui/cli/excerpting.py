"""Commands that mark passages and export them."""

from pathlib import Path
from typing import Annotated

import typer

from disability_affect.text import count_of, printable
from disability_affect_tui.cli.opening import existing_study
from disability_affect_tui.cli.options import Force
from disability_affect_tui.cli.terminal import note


def mark(
    context: typer.Context,
    post: Annotated[str, typer.Argument(help="The post's id, such as reddit/589.")],
    quote: Annotated[str | None, typer.Option(help="The passage. Default: the whole post.")] = None,
    occurrence: Annotated[
        int | None, typer.Option(min=1, help="Which one, if the quote is there twice.")
    ] = None,
    code: Annotated[list[str] | None, typer.Option(help="A code for the passage. May be repeated.")] = None,
    memo: Annotated[str, typer.Option(help="A note to keep with it.")] = "",
) -> None:
    """Mark a post or a passage for export."""
    from disability_affect.analysis import marking

    with existing_study(context) as study:
        found = marking.find_post(study, post)
        span = (0, len(found.text))
        if quote is not None:
            span, occurrences = marking.find_quote(found, quote, occurrence or 1)
            if occurrences > 1 and occurrence is None:
                note(f"The quote occurs {occurrences} times. This is the first; --occurrence picks another.")
        excerpt = marking.mark(study, found, span, code or (), memo)
    print(printable(f"Marked {found.id} from {excerpt.start} to {excerpt.end}."))


def export(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="Its ending chooses the format: .csv, .md or .jsonl.")],
    force: Force = False,
    sample: Annotated[
        bool, typer.Option("--sample", help="Only the excerpts from the built-in sample.")
    ] = False,
) -> None:
    """Write the marked excerpts to a file."""
    from disability_affect.analysis.marking import excerpts_to_export
    from disability_affect.export.files import export_excerpts
    from disability_affect.store.opening import open_study

    with open_study(context.obj, read_only=True) as study:
        excerpts, left_out = excerpts_to_export(study, sample)
        export_excerpts(study, excerpts, file.expanduser(), force)
    if left_out:
        note(f"Left out {count_of(left_out, 'excerpt')} from the built-in sample. --sample exports those.")
    print(f"Exported {count_of(len(excerpts), 'excerpt')} to {file}")
