"""Every analysis. Each becomes a command, an entry of plain mode and of the palette, and a part of the report."""

from disability_affect.analysis import (
    audit,
    by_disability,
    controls,
    differences,
    heat_map,
    likeness,
    refusals,
    robustness,
    summary,
    why,
)
from disability_affect.analysis.experiments import gap_closed, ranking
from disability_affect.analysis.findings import analysis as findings
from disability_affect.analysis.words import closest, concordance, keywords
from disability_affect.coding.team import agreement as coder_agreement
from disability_affect.domain.errors import UsageError
from disability_affect.domain.results import Analysis
from disability_affect.evaluation import analyses as evaluation
from disability_affect.themes import analysis as themes
from disability_affect.themes.validation import analysis as validations

ANALYSES: list[Analysis] = [
    findings.ANALYSIS,
    summary.ANALYSIS,
    differences.DIFFERENCE,
    ranking.ANALYSIS,
    controls.ANALYSIS,
    by_disability.ANALYSIS,
    heat_map.ANALYSIS,
    themes.ANALYSIS,
    validations.ANALYSIS,
    likeness.LIKENESS,
    likeness.UNCOVERED,
    gap_closed.ANALYSIS,
    evaluation.SEARCHES,
    evaluation.PLANS,
    robustness.ANALYSIS,
    refusals.ANALYSIS,
    keywords.ANALYSIS,
    audit.ANALYSIS,
    concordance.ANALYSIS,
    why.ANALYSIS,
    closest.ANALYSIS,
    coder_agreement.ANALYSIS,
]


def analyses() -> dict[str, Analysis]:
    return {analysis.name: analysis for analysis in ANALYSES}


def find_analysis(name: str) -> Analysis:
    for analysis in ANALYSES:
        if analysis.name == name:
            return analysis
    choices = ", ".join(item.name for item in ANALYSES)
    raise UsageError(f"There is no analysis {name!r}. Choose from: {choices}.")
