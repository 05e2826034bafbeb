"""The engine's messages mention an argument or an operation by its Python name, in backticks.

Each front end puts its own word in that place: a flag, a field of a form, a key or a command.
"""

import re
from collections.abc import Callable

ARGUMENTS = frozenset(
    "again against all coder_name dry_run generated no_mask occurrence replacing sample "
    "comments date_order depression_scorer encoding entities id_column key_env no_temperature overwrite reference "
    "search sheet study_path column date_column keep_column since until "
    "max_tokens reasoning_effort system_prompt subreddit text_column with_title".split()
)
OPERATIONS = frozenset(
    "backup bundle coder codes collect controls excerpts export_codings findings import_codings "
    "import_paper mark models names posts reading_list restore score "
    "set_aside template theme themes".split()
)


def reworded(message: str, argument: Callable[[str], str], operation: Callable[[str], str]) -> str:
    def word(mention: re.Match[str]) -> str:
        name = mention[1]
        return argument(name) if name in ARGUMENTS else operation(name) if name in OPERATIONS else mention[0]

    return re.sub(r"`([a-z_]+)`(?! extra)", word, message)
