"""Commands for looking at models, and at what they answered."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from disability_affect.domain.connection import Connection
from disability_affect.domain.text import one_line
from disability_affect.models.providers.choose import available_models
from disability_affect.present.runs import run_in_full, run_record
from disability_affect.runtime.settings_files import template_file
from disability_affect.store.tables.runs import runs_in_detail
from disability_affect_tui.cli.options import Force, StudyContext, TextOrJson
from disability_affect_tui.cli.parameters import argument, option, switch
from disability_affect_tui.shared.terminal import note, worded


def runs(
    context: StudyContext,
    findings: Annotated[bool, switch("--findings", "Also each refused, blocked or empty answer.")] = False,
    format: TextOrJson = "text",
) -> None:
    """List the generation runs, with their settings, counts and failures."""
    with context.obj.opened_to("read") as study:
        stored = runs_in_detail(study.store)
    if format == "json":
        worded_runs = (replace(run, error=run.error and worded(run.error)) for run in stored)
        print(json.dumps([run_record(run, findings) for run in worded_runs], indent=2))
        return
    for run in stored:
        print(worded(f"{run_in_full(run, findings)}\n"))
    note("" if stored else "There are no runs yet. `generate` starts one.")


def models(
    provider: Annotated[str, argument("local, openai or gemini.")],
    base_url: Annotated[
        str | None, option("Another server, such as http://localhost:8000/v1.", "URL")
    ] = None,
    key_env: Annotated[str | None, option("The environment variable whose key may go to it.", "NAME")] = None,
) -> None:
    """Ask a server which models it has."""
    connection = Connection(provider, base_url, key_env, timeout=30)
    for name in available_models(connection):
        print(one_line(f"{connection.scheme}:{name}"))


def template(
    name: Annotated[Literal["plan", "design", "broad", "labels", "themes"], argument("Which built-in file.")],
    file: Annotated[Path | None, argument("Where to save it. Default: print it.")] = None,
    force: Force = False,
) -> None:
    """Copy a built-in settings file, to edit it."""
    from disability_affect.runtime.files import write_atomically

    content = template_file(name)
    if file:
        write_atomically(file, content, force)
    print(f"Saved {file}" if file else content.decode().rstrip())
