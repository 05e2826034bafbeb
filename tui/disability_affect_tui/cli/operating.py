"""A command for each declared operation."""

import inspect
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from disability_affect.domain.comparison import Scope
from disability_affect.operations.declaration import Operation
from disability_affect.operations.options import Option
from disability_affect_tui.cli.options import StudyContext, TextOrJson
from disability_affect_tui.cli.parameters import Command, keyword, switch, with_parameters
from disability_affect_tui.shared.performing import operate
from disability_affect_tui.shared.wording import dashed

_METAVARS = {date: "DAY", Path: "FILE", int: "N", float: "NUMBER", str: "TEXT"}


def operation_command(operation: Operation[..., Any]) -> Command:
    def command(
        invocation: StudyContext,
        scope: Scope | None = None,
        dry_run: bool = False,
        format: str = "text",
        **given: Any,
    ) -> None:
        values = {name: _value(operation.options[name], value) for name, value in given.items()}
        chosen = {name: value for name, value in values.items() if value is not None}
        operate(invocation.obj, operation, chosen, scope, dry_run, format)

    command.__name__ = operation.name
    command.__doc__ = operation.help
    parameters = [keyword("invocation", typer.Context), *map(_parameter, operation.options.values())]
    if operation.dry_run_help:
        parameters.append(
            keyword("dry_run", Annotated[bool, switch("--dry-run", operation.dry_run_help)], False)
        )
    if operation.gives_a_result or operation.gives_records:
        parameters.append(keyword("format", TextOrJson, "text"))
    if operation.takes_filter:
        parameters.append(keyword("scope", Scope))
    return with_parameters(command, parameters)


def _only_turns_off(option: Option) -> bool:
    return bool(option.off_flag) and not option.about.off_flag


def _value(option: Option, given: object) -> object:
    return not given if _only_turns_off(option) else given


def _parameter(option: Option) -> inspect.Parameter:
    if option.kind is bool:
        return _switch(option)
    about = option.about
    kind: Any = str if option.kind is date else option.kind  # the operation reads a day
    settings: dict[str, Any] = {"help": about.help, "metavar": about.metavar or None}
    if about.is_argument and not (about.metavar or option.choices):
        settings["metavar"] = option.name.upper() + ("..." if option.takes_many else "")
    if option.choices:
        kind = Literal[tuple(option.choices)]
    elif not (about.is_argument or about.metavar):
        settings["metavar"] = "NAME" if option.takes_many else _METAVARS[option.kind]
    if option.kind in (int, float):
        settings |= {"min": about.least, "max": about.most}
    kind = list[kind] if option.takes_many else kind
    how = typer.Argument(**settings) if about.is_argument else typer.Option(dashed(option.flag), **settings)
    if option.is_required:
        return keyword(option.name, Annotated[kind, how])
    default = option.default if isinstance(option.default, str | int | float) else None
    return keyword(option.name, Annotated[kind | None, how], default)


def _switch(option: Option) -> inspect.Parameter:
    if option.about.off_flag:
        flags = [f"{dashed(option.flag)}/{dashed(option.off_flag)}"]
    else:
        flags = [dashed(option.off_flag or option.flag), *(["-y"] if option.name == "yes" else [])]
    how = typer.Option(*flags, help=option.about.help)
    return keyword(
        option.name, Annotated[bool | None, how], option.default if option.about.off_flag else False
    )
