"""Options that several commands share."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from disability_affect_tui.cli.parameters import switch
from disability_affect_tui.shared.study_file import StudyFile

Yes = Annotated[bool, typer.Option("--yes", "-y", help="Go ahead without asking.")]
Force = Annotated[bool, switch("--force", "Replace the file if it exists.")]
TextOrJson = Literal["text", "json"]


if TYPE_CHECKING:

    class StudyContext(typer.Context):
        obj: StudyFile

else:
    StudyContext = typer.Context  # Typer knows a context by its class
