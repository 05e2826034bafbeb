"""Every operation, by the name of its command."""

from typing import Any

from disability_affect.operations import (  # noqa: F401 (each declares its own)
    coding,
    corpora,
    curation,
    generation,
    posts,
    sharing,
    team,
    themes,
)
from disability_affect.operations.declaration import DECLARED, Operation


def operations() -> dict[str, Operation[..., Any]]:
    return DECLARED
