"""`findings` against `summary`, each as a whole process, on the published study with the open sets."""

import os
import sys
from pathlib import Path
from statistics import median

import pytest

import disability_affect
from workbench import add_published, fresh_study, report, run

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))

RUNS = 5
LIMIT = 5


def collected() -> Path:
    from mock_sources import mirror_of_open_sets

    path = add_published(fresh_study("findings"))
    data = Path(os.environ["DISABILITY_AFFECT_TEST_DATA"])
    with (
        pytest.MonkeyPatch.context() as patch,
        mirror_of_open_sets(data, patch) as files,
        disability_affect.open(path) as study,
    ):
        study.collect(*files)
    return path


if __name__ == "__main__":
    study = collected()
    for filters in ((), ("--disability", "autism")):
        costs = [
            [run(study, name, *filters).cpu_seconds for name in ("findings", "summary")] for _ in range(RUNS)
        ]
        findings, summary = map(median, zip(*costs, strict=True))
        measured = f"{findings:.1f} CPU s, {findings / summary:.1f} times"
        against = f"summary {summary:.1f} CPU s, limit {LIMIT} times"
        report(" ".join(["findings", *filters]), measured, against, findings <= LIMIT * summary)
