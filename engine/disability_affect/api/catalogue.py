"""What the product offers, whatever the study."""

from typing import TYPE_CHECKING

from disability_affect.domain.results import Analysis
from disability_affect.score import registry as scorers
from disability_affect.score.registry import declared_measures
from disability_affect.score.scorer import Scorer
from disability_affect_data import data_file

if TYPE_CHECKING:
    from disability_affect.ingest.paper_manifest import Manifest

__all__ = ["analyses", "declared_measures", "declared_scorers", "manifest", "paper_download", "template_file"]


def analyses() -> dict[str, Analysis]:
    from disability_affect.analysis.registry import ANALYSES  # the explorer's first screen needs none of them

    return {analysis.name: analysis for analysis in ANALYSES}


def declared_scorers() -> list[Scorer]:
    """The default ones first."""
    return sorted(scorers.SCORERS, key=lambda scorer: not scorer.by_default)


def manifest() -> "Manifest":
    from disability_affect.ingest import paper_manifest

    return paper_manifest.manifest()


def paper_download() -> str:
    """Its size and its host."""
    from disability_affect.ingest.paper_files import download_in_words

    return download_in_words()


def template_file(name: str) -> bytes:
    return data_file(f"{name}.toml").read_bytes()
