"""Every analysis. Each becomes a command, an entry of plain mode and of the palette, and a part of the report."""

from disability_affect.analysis import (
    audit,
    by_disability,
    closest,
    coder_agreement,
    concordance,
    controls,
    differences,
    findings,
    gap_closed,
    heat_map,
    keywords,
    likeness,
    ranking,
    refusals,
    robustness,
    summary,
    themes,
    why,
)
from disability_affect.domain.errors import UsageError
from disability_affect.domain.results import Analysis

ANALYSES: list[Analysis] = [
    findings.ANALYSIS,
    summary.ANALYSIS,
    differences.DIFFERENCE,
    ranking.ANALYSIS,
    controls.ANALYSIS,
    by_disability.ANALYSIS,
    heat_map.ANALYSIS,
    themes.ANALYSIS,
    likeness.LIKENESS,
    likeness.UNCOVERED,
    gap_closed.ANALYSIS,
    robustness.ANALYSIS,
    refusals.ANALYSIS,
    keywords.ANALYSIS,
    audit.ANALYSIS,
    concordance.ANALYSIS,
    why.ANALYSIS,
    closest.ANALYSIS,
    coder_agreement.ANALYSIS,
]


def find_analysis(name: str) -> Analysis:
    for analysis in ANALYSES:
        if analysis.name == name:
            return analysis
    choices = ", ".join(item.name for item in ANALYSES)
    raise UsageError(f"There is no analysis {name!r}. Choose from: {choices}.")
