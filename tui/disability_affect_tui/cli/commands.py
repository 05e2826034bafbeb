"""The table of commands."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, cast, get_args

import typer
from typer.core import TyperCommand, TyperGroup
from typer.main import get_command

from disability_affect.analysis.registry import analyses
from disability_affect.domain.errors import StudyError
from disability_affect.operations.declaration import Group
from disability_affect.operations.registry import operations
from disability_affect.runtime.paths import APP_NAME, study_path
from disability_affect.version import __version__
from disability_affect_tui.cli import (
    corpora,
    curating,
    excerpting,
    generating,
    preferences,
    reading,
    results,
    teamwork,
)
from disability_affect_tui.cli.collecting import with_listing
from disability_affect_tui.cli.filtering import with_filter_options
from disability_affect_tui.cli.interrupts import start_up_ends
from disability_affect_tui.cli.launching import open_front_end
from disability_affect_tui.cli.operating import operation_command
from disability_affect_tui.cli.options import StudyContext
from disability_affect_tui.cli.parameters import Command, option, switch
from disability_affect_tui.cli.repeats import refuse_repeats
from disability_affect_tui.shared.plain_output import plain_output
from disability_affect_tui.shared.settings import settings_in_force
from disability_affect_tui.shared.study_file import StudyFile
from disability_affect_tui.shared.terminal import manner, note

MAIN_COMMANDS = (
    "import-paper collect import evaluate generate findings find-prompt summary themes posts mark export report "
    "bundle settings commands"
).split()


# These change no study, and are written by hand. Every other command is an operation or an analysis.
_WRITTEN_BY_HAND: dict[Command, Group] = {
    curating.review: "Screen and label them",
    curating.funnel: "Screen and label them",
    generating.runs: "Generate posts with a model",
    generating.models: "Generate posts with a model",
    generating.template: "Generate posts with a model",
    reading.summary: "Score and compare",
    reading.posts: "Score and compare",
    excerpting.excerpts: "Code passages",
    excerpting.codes: "Code passages",
    teamwork.disagreements: "Code as a team",
    corpora.corpora: "Manage the study",
    preferences.settings: "Manage the study",
    preferences.keys: "Manage the study",
}


class _Subcommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        refuse_repeats(self, ctx, args)
        return super().parse_args(ctx, args)

    def get_help(self, ctx: Any) -> str:
        """Typer adds its Python type to an argument, which says nothing to most users."""
        return re.sub(
            r" <(?:list\[\w+\]|str|path)>", lambda match: " " * len(match[0]), super().get_help(ctx)
        )


def _declared() -> Iterator[tuple[Group, Command]]:
    """Every command with its job. Those that need the fewest imports come first."""
    yield from ((job, command) for command, job in _WRITTEN_BY_HAND.items())
    yield "Manage the study", commands
    for name, analysis in analyses().items():
        if name != "summary":
            yield "Score and compare", results.analysis_command(analysis)
    for name, operation in operations().items():
        command = operation_command(operation)
        yield operation.group, with_listing(command) if name == "collect" else command


def _name_of(command: Command) -> str:
    return command.__name__.replace("_", "-")


def _place(job: Group, command: Command) -> tuple[int, int, bool]:
    """Within a job, the main commands come first in the list, and those that are written by hand come last."""
    name = _name_of(command)
    among_main = MAIN_COMMANDS.index(name) if name in MAIN_COMMANDS else len(MAIN_COMMANDS)
    return get_args(Group).index(job), among_main, command in _WRITTEN_BY_HAND


class _BuiltOnUse(Mapping[str, Any]):
    """The commands by name. Building them all would take longer than most of them take to run."""

    def __init__(self) -> None:
        self._built: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self._built:
            found = next((item for item in _declared() if _name_of(item[1]) == name), None)
            if found is None:
                raise KeyError(name)
            self._built[name] = _built(*found)
        return self._built[name]

    def __iter__(self) -> Iterator[str]:
        return (_name_of(command) for _, command in sorted(_declared(), key=lambda item: _place(*item)))

    def __len__(self) -> int:
        return sum(1 for _ in _declared())


def _built(job: Group, command: Command) -> Any:
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    # Left to itself, the list in --help cuts each sentence short.
    short_help = (command.__doc__ or "").partition("\n\n")[0]
    declare = app.command(_name_of(command), cls=_Subcommand, short_help=short_help, rich_help_panel=job)
    declare(with_filter_options(command))
    return get_command(app)


class _MainCommandsOnly(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("The main commands, in the order of a study"):
            formatter.write_dl([(name, self.commands[name].short_help or "") for name in MAIN_COMMANDS])


def commands(context: StudyContext) -> None:
    """List every command, by what it is for."""
    # Typer groups commands only in drawn boxes, which a screen reader would read out.
    rows: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for name, command in command_table().commands.items():
        rows[getattr(command, "rich_help_panel", "")].append((name, command.short_help or ""))
    formatter = context.make_formatter()
    for job, own in rows.items():
        with formatter.section(job):
            formatter.write_dl(own)
    print(formatter.getvalue().rstrip())


@cache
def command_table() -> TyperGroup:
    app = typer.Typer(
        name=APP_NAME,
        cls=_MainCommandsOnly,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"max_content_width": 120},
    )
    app.callback(invoke_without_command=True)(explore)
    table = cast(TyperGroup, get_command(app))
    table.commands = cast(Any, _BuiltOnUse())
    return table


def run_subcommand(file: StudyFile, words: Sequence[str]) -> None:
    """For plain mode's `run`, on the study that it has open. With no words it names the subcommands."""
    app = command_table()
    if not words:
        print(f"They are: {', '.join(sorted(app.commands))}.")
        return
    try:
        app(["--plain", *words], prog_name="run", obj=file)
    except SystemExit as ended:
        if ended.code:
            raise StudyError("Nothing was done.") from None


def explore(
    context: StudyContext,
    plain: Annotated[
        bool | None, switch("--plain/--no-plain", "Line by line, for screen readers. Or: settings plain on.")
    ] = None,
    db: Annotated[
        Path | None, option("The study file. Default: DISABILITY_AFFECT_DB, else your data folder.", "FILE")
    ] = None,
    version: Annotated[bool, switch("--version", "Print the version and exit.")] = False,
) -> None:
    """With a screen reader, use --plain: it does the whole job line by line.

    Compare how language models and real people write about living with a disability.

    Without a command, this opens the explorer.
    """
    start_up_ends()  # the command has been imported by now
    if version:
        print(f"{APP_NAME} {__version__}")
        raise typer.Exit
    context.obj = context.obj or StudyFile(study_path(db))
    if context.invoked_subcommand is None:
        open_front_end(context.obj.path, settings_in_force(plain), run_subcommand)
        return
    try:
        manner.plain = settings_in_force(plain).plain
    except StudyError as error:  # a script should not fail for a preference
        manner.plain = bool(plain)
        if context.invoked_subcommand != "settings":
            note(f"The settings are ignored. {error}")
    if manner.plain:
        context.with_resource(plain_output())
