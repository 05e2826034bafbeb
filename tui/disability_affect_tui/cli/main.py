"""The entry point, and how every failure ends."""

import io
import sys

from disability_affect.crash_log import explain_failure
from disability_affect.errors import UsageError
from disability_affect.paths import APP_NAME, study_path
from disability_affect_tui.cli.launching import open_explorer
from disability_affect_tui.cli.terminal import note, silence


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # Windows pipes default to a code page
    try:
        try:
            _run(sys.argv[1:] if arguments is None else arguments)
        finally:
            _flush()
    except BrokenPipeError:
        pass  # the reader has all that it wanted
    except KeyboardInterrupt:
        note("Stopped. Finished work is saved.")
        sys.exit(1)
    except Exception as error:
        note(f"Error: {explain_failure(error)}")
        sys.exit(2 if isinstance(error, UsageError) else 1)


def _flush() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        silence(sys.stdout.fileno())
        raise


def _run(arguments: list[str]) -> None:
    # Building the table of commands would take a fifth of the explorer's start.
    if not arguments or (len(arguments) == 2 and arguments[0] == "--db"):
        open_explorer(study_path(*arguments[1:]))
        sys.exit(0)
    from disability_affect_tui.cli.commands import app

    app(arguments, prog_name=APP_NAME)
