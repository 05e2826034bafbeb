"""The entry point: the command table, and how every failure ends.

Commands import the engine when they run, so that --help and --version answer at once.
"""

import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from disability_affect import __version__
from disability_affect.crash_log import explain_failure
from disability_affect.errors import StudyError, UsageError
from disability_affect.paths import APP_NAME, study_path
from disability_affect_tui.cli import adding, corpora, curating, excerpting, generating, reading, results
from disability_affect_tui.cli.terminal import note

app = typer.Typer(
    name=APP_NAME,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    add_completion=False,
    context_settings={"max_content_width": 120},
)
app.command("import")(corpora.import_files)
for command in (
    adding.import_paper,
    generating.generate,
    generating.runs,
    generating.models,
    generating.template,
    adding.score,
    reading.posts,
    reading.summary,
    results.difference,
    results.ranking,
    results.controls,
    results.heatmap,
    results.robustness,
    results.keywords,
    results.concordance,
    results.audit,
    results.why,
    results.closest,
    results.report,
    excerpting.mark,
    excerpting.export,
    excerpting.mark_hits,
    excerpting.mask,
    excerpting.undo,
    excerpting.reading_list,
    excerpting.codes,
    excerpting.code,
    excerpting.import_codes,
    excerpting.export_codes,
    corpora.corpora,
    corpora.rename,
    corpora.delete,
    corpora.backup,
    curating.screen,
    curating.sample,
    curating.review,
    curating.decide,
    curating.export_decisions,
    curating.import_decisions,
    curating.funnel,
    curating.label,
    curating.correct,
):
    app.command()(command)


@app.callback(invoke_without_command=True)
def explore(
    context: typer.Context,
    db: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The study file. Default: DISABILITY_AFFECT_DB, else your data folder."
        ),
    ] = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version and exit.")] = False,
) -> None:
    """Compare how language models and real people write about living with a disability.

    Without a command, this opens the explorer.
    """
    if version:
        print(f"{APP_NAME} {__version__}")
        raise typer.Exit
    context.obj = study_path(db)
    if context.invoked_subcommand is None:
        _open_explorer(context.obj)


def _open_explorer(path: Path) -> None:
    from disability_affect.store.opening import open_study
    from disability_affect_tui.app import Explorer

    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UsageError("The explorer needs a terminal. In a script, give a command: --help lists them.")
    with open_study(path) as study:
        explorer = Explorer(study)
        explorer.run()
    if explorer.failure:
        raise StudyError(explorer.failure)


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # Windows pipes default to a code page
    try:
        try:
            app(arguments, prog_name=APP_NAME)
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        note(f"Error: {explain_failure(error)}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
