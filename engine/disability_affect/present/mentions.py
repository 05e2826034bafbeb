"""Notes name an option or a command by its Python name, in backticks, and each front end puts its own word there.

They are plain text because they are saved in studies and files. An error carries the same names as data.
"""

import re
from collections.abc import Callable

from disability_affect.domain.errors import joined
from disability_affect.runtime.crash_log import Failure

_OPTIONS = frozenset(
    "again all comments date_column date_order dry_run encoding entities generated id_column keep_column key_env "
    "mask_all max_tokens no_mask no_temperature occurrence overwrite reasoning_effort reference replacing "
    "sample study_path text_column".split()
)
_COMMANDS = frozenset(
    "bundle coder collect export_codings findings import_paper mark mask models names overrule score "
    "set_aside template theme themes".split()
)


def reworded(message: str, option: Callable[[str], str], command: Callable[[str], str]) -> str:
    def word(mention: re.Match[str]) -> str:
        name = mention[1]
        return option(name) if name in _OPTIONS else command(name) if name in _COMMANDS else mention[0]

    if isinstance(message, Failure):
        return joined(message.parts, option, command)
    return re.sub(r"`([a-z_]+)`(?! extra)", word, message)
