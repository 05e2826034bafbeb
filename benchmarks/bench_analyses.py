"""Every analysis and the report, each as a whole process, on a large study. Arguments pick some by name."""

import sys

import duckdb

from disability_affect.analysis.registry import ANALYSES
from large_study import large_study
from workbench import FOLDER, LARGE, report, run

LIMIT = 2e9
AGAINST = ("--reference", "dump")
ARGUMENTS = {
    "difference": ("dump", "gpt-4o-mini"),
    "heatmap": ("dump",),
    "likeness": ("--yes", *AGAINST),
    "uncovered": ("--yes", *AGAINST),
    "gap-closed": ("gpt-4o-mini", "mixtral-8x7b", *AGAINST),
    "concordance": ("a phrase in no post",),  # so that every post is read
    "why": ("dump/p1",),
    "closest": ("reddit/589", "dump"),
    "report": (FOLDER / "report.html", "--force", *AGAINST),
}

study = large_study(LARGE)
with duckdb.connect(study, read_only=True) as connection:
    ((coded,),) = connection.execute("SELECT count(*) FROM excerpts").fetchall()
for coder in () if coded else ("first", "second"):
    for post in ("dump/p1", "dump/p2"):
        run(study, "mark", post, "--code", "pain", "--coder", coder)

# The closest post is found by shared words, which reads every post, only until likeness has embedded a sample.
names = sorted((item.name for item in ANALYSES), key=lambda name: name != "closest")
unfiltered = {item.name for item in ANALYSES if not item.takes_filter}
for name in sys.argv[1:] or [*names, "report"]:
    cost = run(study, name, *ARGUMENTS.get(name, () if name in unfiltered else AGAINST))
    report(f"{name}, {LARGE:,} posts", str(cost), f"limit {LIMIT / 1e6:,.0f} MB", cost.peak < LIMIT)
