"""Choosing between a front end and a command, and how every failure ends."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from disability_affect.domain.errors import UsageError
from disability_affect.runtime.crash_log import explain_failure
from disability_affect.runtime.paths import APP_NAME, study_path
from disability_affect_tui.cli.interrupts import STOPPED
from disability_affect_tui.cli.launching import open_front_end
from disability_affect_tui.shared.settings import settings_in_force
from disability_affect_tui.shared.terminal import manner, note, silence

if TYPE_CHECKING:
    from disability_affect_tui.shared.study_file import StudyFile


def run_program(arguments: list[str]) -> None:
    manner.plain = "--plain" in arguments  # for a failure before it is parsed
    atexit.register(gc.freeze)  # or Python ends by searching every imported module for garbage
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # Windows pipes default to a code page
    try:
        try:
            _run(arguments)
        finally:
            _flush()
    except BrokenPipeError:
        pass  # the reader has all that it wanted
    except KeyboardInterrupt:
        note(STOPPED)
        sys.exit(1)
    except Exception as error:
        note(explain_failure(error, "Error: "))
        sys.exit(2 if isinstance(error, UsageError) else 1)


def _flush() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        silence(sys.stdout.fileno())
        raise


def _run(arguments: list[str]) -> None:
    # Building the table of commands would take a fifth of the explorer's start.
    only_a_study = not arguments or (len(arguments) == 2 and arguments[0] == "--db")
    if only_a_study and "_DISABILITY_AFFECT_TUI_COMPLETE" not in os.environ:
        open_front_end(study_path(*arguments[1:]), settings_in_force(), _run_subcommand)
        sys.exit(0)
    gc.set_threshold(100_000)  # by default each 700 new objects start a search for garbage
    from disability_affect_tui.cli.commands import command_table

    command_table()(arguments, prog_name=APP_NAME)


def _run_subcommand(file: "StudyFile", words: Sequence[str]) -> None:
    from disability_affect_tui.cli.commands import run_subcommand

    run_subcommand(file, words)
