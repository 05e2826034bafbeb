"""The audit and the export of posts, at 50,000 posts and at a quarter of that. Arguments pick: audit, export."""

import json
import random
import sys
from collections.abc import Callable
from pathlib import Path

from large_study import large_study
from seeded_posts import sample_sentences
from workbench import FOLDER, fresh_study, report, run

POSTS = 50_000
LIMIT = 500e6
MOST_GROWTH = 5  # for four times the posts, with room for a busy machine


def shuffled_study(posts: int) -> Path:
    """Every post is 18 of the sample's few hundred sentences, so each shares one with most of the others."""
    path = FOLDER / f"shuffled-{posts}.duckdb"
    if not path.exists():
        rng = random.Random(0)
        sentences = sample_sentences()
        file = FOLDER / "shuffled.jsonl"
        texts = (" ".join(rng.sample(sentences, 18)) for _ in range(posts))
        file.write_text("\n".join(json.dumps({"text": text}) for text in texts))
        run(
            partial := fresh_study("unfinished"),
            "import",
            file,
            "--corpus",
            "dump",
            "--generated",
            "--no-score",
        )
        partial.rename(path)
    return path


def measure(what: str, study_of: Callable[[int], Path], *command: object) -> None:
    small, large = (run(study_of(posts), *command, "--corpus", "dump") for posts in (POSTS // 4, POSTS))
    growth = large.cpu_seconds / small.cpu_seconds
    baseline = f"a quarter: {small}, so {growth:.1f} times"
    report(f"{what}, {POSTS:,} posts", str(large), baseline, large.peak < LIMIT and growth < MOST_GROWTH)


parts = sys.argv[1:] or ["audit", "export"]
if "audit" in parts:
    measure("Audit", large_study, "audit")
    measure("Audit, nothing but shared sentences", shuffled_study, "audit")
if "export" in parts:
    for ending in ("csv", "jsonl", "parquet", "xlsx", "md", "docx", "qdpx"):
        measure(
            f"Export to .{ending}", large_study, "export", FOLDER / f"posts.{ending}", "--posts", "--force"
        )
