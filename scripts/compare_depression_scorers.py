"""Print how `depression-light` agrees with the published DepRoBERTa labels, as a Markdown table.

Usage: python scripts/compare_depression_scorers.py STUDY.duckdb
"""

import sys

import polars as pl

from disability_affect import load_posts

light = pl.col("depression_light_label")
published = pl.col("deproberta_label")
table = (
    load_posts(sys.argv[1])
    .filter("deproberta_published")
    .group_by("corpus", maintain_order=True)
    .agg(same=(light == published).mean(), light=(light != "none").mean(), paper=(published != "none").mean())
)
print("| Corpus | Same label | Flagged by `depression-light` | Flagged by DepRoBERTa |\n|---|---|---|---|")
for corpus, *shares in table.rows():
    print(f"| `{corpus}` | {' | '.join(f'{share:.1%}' for share in shares)} |")
