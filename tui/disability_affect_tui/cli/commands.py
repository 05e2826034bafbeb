"""The table of commands."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, cast

import typer
from typer.core import TyperGroup
from typer.main import get_command

from disability_affect.api.catalogue import analyses
from disability_affect.domain.errors import StudyError
from disability_affect.runtime.paths import APP_NAME, study_path
from disability_affect.version import __version__
from disability_affect_tui.cli import (
    bundling,
    collecting,
    corpora,
    curating,
    excerpting,
    exporting,
    generating,
    preferences,
    reading,
    results,
    teamwork,
    theming,
)
from disability_affect_tui.cli.filtering import with_filter_options
from disability_affect_tui.cli.launching import open_front_end
from disability_affect_tui.cli.options import StudyContext
from disability_affect_tui.cli.parameters import option, switch
from disability_affect_tui.shared.plain_output import plain_output
from disability_affect_tui.shared.settings import settings_in_force
from disability_affect_tui.shared.study_file import StudyFile
from disability_affect_tui.shared.terminal import manner, note


def _commands_by_job() -> dict[str, list[Callable[..., None]]]:
    results_of = (results.analysis_command(item) for name, item in analyses().items() if name != "summary")
    return {
        "Get real posts": [corpora.import_paper, collecting.collect, corpora.import_files],
        "Screen and label them": [
            *(curating.screen, curating.sample, curating.review, curating.decide, curating.export_decisions),
            *(curating.import_decisions, curating.funnel, curating.label, curating.correct),
        ],
        "Generate posts with a model": [
            *(generating.generate, generating.runs, generating.set_aside, generating.overrule),
            *(generating.models, generating.template),
        ],
        "Score and compare": [next(results_of), reading.summary, corpora.score, reading.posts, *results_of],
        "Work with themes": [theming.theme, theming.import_themes, theming.mark_theme, theming.judge],
        "Code passages": [
            *(excerpting.mark, excerpting.mark_hits, excerpting.excerpts, excerpting.edit_excerpt),
            *(excerpting.unmark, excerpting.undo, excerpting.reading_list, excerpting.codes, excerpting.code),
            *(exporting.import_codes, exporting.export_codes),
        ],
        "Code as a team": [
            *(teamwork.coder, teamwork.done, teamwork.export_list, teamwork.export_codings),
            *(teamwork.import_codings, teamwork.disagreements),
        ],
        "Publish and share": [
            *(results.report, excerpting.mask, excerpting.names, exporting.export),
            *(bundling.bundle, bundling.import_bundle),
        ],
        "Manage the study": [
            *(corpora.corpora, corpora.set_reference, corpora.set_control, corpora.set_variant),
            *(corpora.rename, corpora.delete, corpora.backup, corpora.restore),
            *(preferences.settings, preferences.keys),
        ],
    }


class _HelpByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """Typer groups commands only in drawn boxes, which a screen reader would read out."""
        rows: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for name, command in self.commands.items():
            rows[getattr(command, "rich_help_panel", "")].append((name, command.short_help or ""))
        for job, commands in rows.items():
            with formatter.section(job):
                formatter.write_dl(commands)


@cache
def command_table() -> TyperGroup:
    app = typer.Typer(
        name=APP_NAME,
        cls=_HelpByJob,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"max_content_width": 120},
    )
    app.callback(invoke_without_command=True)(explore)
    for job, commands in _commands_by_job().items():
        for command in commands:
            # Left to itself, the list in --help cuts each sentence short.
            short_help = (command.__doc__ or "").partition("\n\n")[0]
            name = "import" if command is corpora.import_files else command.__name__.replace("_", "-")
            app.command(name, short_help=short_help, rich_help_panel=job)(with_filter_options(command))
    return cast(TyperGroup, get_command(app))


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
