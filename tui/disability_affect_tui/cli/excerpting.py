"""Commands that print the excerpts and the codebook."""

from typing import Annotated

from disability_affect.coding.marking import chosen_excerpts
from disability_affect.coding.overview import code_table
from disability_affect.coding.wording import (
    codes_in_words,
)
from disability_affect.domain.comparison import Scope
from disability_affect.domain.text import one_line
from disability_affect.present.result import Result
from disability_affect_tui.cli.options import StudyContext, TextOrJson
from disability_affect_tui.cli.parameters import option
from disability_affect_tui.shared.printing import print_result
from disability_affect_tui.shared.terminal import note

OnlyCoder = Annotated[str | None, option("Only this coder's excerpts, or: agreed.", "NAME")]
Codes = Annotated[list[str] | None, option("A code. May be repeated.", "NAME")]


def excerpts(context: StudyContext, scope: Scope, code: Codes = None, coder: OnlyCoder = None) -> None:
    """List the marked excerpts, with their codes and memos."""
    with context.obj.opened_to("read") as study:
        found = chosen_excerpts(study.store, scope, code or (), coder=coder)[0]
    for item in found:
        memo = f" Memo: {item.memo}" if item.memo else ""
        print(one_line(f"{item.post.id}, by {item.coder}: “{item.quote}” {codes_in_words(item)}{memo}"))
    note("" if found else "No excerpt matches. `mark` marks one.")


def codes(context: StudyContext, scope: Scope, coder: OnlyCoder = None, format: TextOrJson = "text") -> None:
    """Print the codebook, with each code's excerpts by corpus."""
    with context.obj.opened_to("read") as study:
        table = code_table(study.store, scope, coder)
    print_result(Result([table], table.records), format)
