"""A command's option that takes one value is refused if it is given two. Typer would silently keep the last.

--db is not among them: an alias may name the usual study, and a later --db another.
"""

from itertools import pairwise
from typing import Any

from typer.core import TyperOption

from disability_affect.domain.errors import UsageError


def refuse_repeats(command: Any, context: Any, arguments: list[str]) -> None:
    if context.resilient_parsing:  # a shell is completing the line
        return
    given = command.make_parser(context).parse_args(args=list(arguments))[2]
    for option in given:
        takes_one = isinstance(option, TyperOption) and not (option.multiple or option.is_flag)
        if takes_one and given.count(option) > 1 and len(_values_of(option.opts[0], arguments)) > 1:
            raise UsageError(
                f"{option.opts[0]} takes one value, and was given several. Run the command once for each."
            )


def _values_of(flag: str, arguments: list[str]) -> set[str]:
    following = {value for before, value in pairwise(arguments) if before == flag}
    return following | {word.removeprefix(f"{flag}=") for word in arguments if word.startswith(f"{flag}=")}
