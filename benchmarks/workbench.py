"""What the benchmarks share: their folder, their studies, and how a line is printed."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import zstandard

from seeded_posts import seeded_posts

FOLDER = Path(os.environ.get("BENCH_FOLDER") or Path(__file__).resolve().parent.parent / ".bench")
LARGE = int(os.environ.get("BENCH_POSTS", 1_000_000))
PROGRAM = [sys.executable, "-m", "disability_affect_tui"]
_SUBREDDITS = ("blind", "deaf", "autism", "disability", "depression", "cerebralpalsy")

FOLDER.mkdir(exist_ok=True)
os.environ["DISABILITY_AFFECT_SETTINGS"] = str(FOLDER / "settings" / "settings.toml")


def report(what: str, measured: str, baseline: str, met: bool | None = None) -> None:
    verdict = {True: "met", False: "MISSED", None: ""}[met]
    print(f"{what:<51} {measured:<25} {baseline:<45} {verdict}".rstrip(), flush=True)


def dump_of(posts: int) -> Path:
    path = FOLDER / f"dump-{posts}.zst"
    if not path.exists():
        partial = path.with_suffix(".partial")
        with zstandard.open(partial, "wt", cctx=zstandard.ZstdCompressor(level=1), encoding="utf-8") as file:
            for number, text in enumerate(seeded_posts(posts)):
                row = {"id": f"p{number}", "title": "A title", "selftext": text, "is_self": True}
                where = {"subreddit": _SUBREDDITS[number % 6], "created_utc": 1_600_000_000 + number}
                print(json.dumps(row | where), file=file)
        partial.rename(path)
    return path


def fresh_study(name: str) -> Path:
    for leftover in FOLDER.glob(f"{name}.duckdb*"):
        if leftover.is_file():
            leftover.unlink()
    return FOLDER / f"{name}.duckdb"


def run(study: Path, *command: object) -> tuple[float, int]:
    """A whole process: its seconds, and the peak memory of it and its children together, in bytes."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [*PROGRAM, "--db", study, *map(str, command)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(item.memory_info().rss for item in (process, *process.children(True))))
        time.sleep(0.1)
    if process.returncode:
        sys.exit(f"This failed: --db {study} {' '.join(map(str, command))}")
    return time.perf_counter() - started, peak


def add_published(study: Path) -> Path:
    """From DISABILITY_AFFECT_TEST_DATA if that is set, and else downloaded."""
    data = os.environ.get("DISABILITY_AFFECT_TEST_DATA")
    run(study, "import-paper", *([Path(data, "paper")] if data else []))
    return study
