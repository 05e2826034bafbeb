"""Every operation, by the name of its command."""

from importlib import import_module
from typing import Any

from disability_affect.operations.declaration import DECLARED, Operation

_DECLARED_IN = (
    "ingest.operations",
    "score.operations",
    "curate.operations",
    "evaluation.operations",
    "generate.operations",
    "operations.corpora",
    "themes.operations",
    "themes.validation.operations",
    "coding.operations",
    "coding.team.operations",
    "report.operations",
    "sharing.operations",
    "sharing.name_operations",
)


def operations() -> dict[str, Operation[..., Any]]:
    for module in _DECLARED_IN:
        import_module(f"disability_affect.{module}")
    return DECLARED
