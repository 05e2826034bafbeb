"""What the benchmarks share: their folder, their studies, and how a line is printed."""

import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
import zstandard

from seeded_posts import seeded_posts

FOLDER = Path(os.environ.get("BENCH_FOLDER") or Path(__file__).resolve().parent.parent / ".bench")
LARGE = int(os.environ.get("BENCH_POSTS", 1_000_000))
PROGRAM = [sys.executable, "-m", "disability_affect_tui"]
FIRST_POSTS = (r"1 of [\d,]+ · Real", r"1 of [\d,]+ · Generated", "depression: ")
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


def forget_the_last_start() -> None:
    """The explorer would otherwise open where the last one stopped."""
    shutil.rmtree(FOLDER / "settings", ignore_errors=True)
    (FOLDER / "settings").mkdir()
    (FOLDER / "settings" / "settings.toml").write_text("content_note = false")


def fresh_study(name: str) -> Path:
    for leftover in FOLDER.glob(f"{name}.duckdb*"):
        if leftover.is_file():
            leftover.unlink()
    return FOLDER / f"{name}.duckdb"


class Cost(NamedTuple):
    """Of a whole process and its children together."""

    seconds: float
    cpu_seconds: float
    peak: int  # bytes of memory

    def __str__(self) -> str:
        return f"{self.cpu_seconds:,.1f} CPU s, {self.peak / 1e6:,.0f} MB"


def run(study: Path, *command: object) -> Cost:
    started = time.perf_counter()
    peak = 0
    with tempfile.TemporaryFile("w+") as said:
        arguments = [*PROGRAM, "--db", study, *map(str, command)]
        process = psutil.Popen(arguments, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=said)
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            with suppress(psutil.Error):
                peak = max(peak, sum(item.memory_info().rss for item in (process, *process.children(True))))
            time.sleep(0.1)
        _, status, used = ended
        if status:
            said.seek(0)
            sys.exit(f"This failed: --db {study} {' '.join(map(str, command))}\n{said.read()[-2000:]}")
    # The system's own record misses no short peak, but it starts from the size of this process.
    if used.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss:
        peak = max(peak, used.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
    return Cost(time.perf_counter() - started, used.ru_utime + used.ru_stime, peak)


def add_published(study: Path) -> Path:
    """From the test data if that is at hand, and else downloaded."""
    paper = Path(os.environ.get("DISABILITY_AFFECT_TEST_DATA", ""), "paper")
    run(study, "import-paper", *([paper] if paper.is_dir() else []))
    return study
