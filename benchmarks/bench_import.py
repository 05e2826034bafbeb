"""Time and peak memory of importing a zstd Reddit dump. Usage: bench_import.py [LINES] [IMPORT OPTION]..."""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import zstandard
from seeded_posts import seeded_posts

lines = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
with tempfile.TemporaryDirectory() as folder:
    dump = Path(folder, "dump.zst")
    with zstandard.open(dump, "wt", cctx=zstandard.ZstdCompressor(level=1), encoding="utf-8") as file:
        for number, text in enumerate(seeded_posts(lines)):
            row = {
                "id": f"p{number}",
                "title": "A title",
                "selftext": text,
                "subreddit": "blind",
                "is_self": True,
            }
            print(json.dumps(row | {"created_utc": 1_600_000_000 + number}), file=file)
    command = [
        sys.executable,
        "-m",
        "disability_affect_tui",
        "--db",
        Path(folder, "study.duckdb"),
        "import",
        dump,
    ]
    started = time.perf_counter()
    subprocess.run([*command, "--corpus", "dump", *sys.argv[2:]], check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(f"{lines:,} lines in {time.perf_counter() - started:.0f} s, peak memory {peak / 1e6:,.0f} MB")
