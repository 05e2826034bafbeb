"""Nothing is lost when a process is killed or a disk fills up."""

import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import disability_affect
from support import exploring, make_study

PROGRAM = [sys.executable, "-m", "disability_affect_tui"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="Needs POSIX signals and limits.")


@pytest.fixture
def table():
    words = random.Random(0)
    rows = (
        {"id": n, "text": " ".join(words.choices(["I am blind", "sad", "happy", "day"], k=20))}
        for n in range(7000)
    )
    Path("posts.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return ["import", "posts.jsonl", "--corpus", "c"]


def state(cli, *where):
    return [cli(*where, *command).out for command in (["posts", "--format", "jsonl"], ["funnel", "c"])]


def test_an_import_killed_at_any_stage_resumes_to_the_same_state(table, cli, db):
    cli("--db", "calm.duckdb", *table)
    chance = random.Random(0)
    for stage in (b"First post", b"Labelling", b"Scoring"):
        with subprocess.Popen([*PROGRAM, "--db", db, *table], stderr=subprocess.PIPE) as process:
            for line in process.stderr:
                if line.startswith(stage):
                    break
            time.sleep(chance.uniform(0, 0.5))
            process.kill()
    cli(*table)
    assert state(cli) == state(cli, "--db", "calm.duckdb")


@posix_only
def test_a_full_disk_ends_cleanly_and_keeps_what_was_saved(table, cli, db):
    import resource

    def little_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    make_study(db, people=["Saved before."])
    full = subprocess.run(
        [*PROGRAM, "--db", db, *table], capture_output=True, text=True, preexec_fn=little_room
    )
    assert full.returncode == 1 and "has room" in full.stderr and "Traceback" not in full.stderr
    assert "Saved before." in cli("posts").out and "kept 7,000" in cli(*table, "--no-score").out


async def test_a_notebook_opens_a_copy_while_work_goes_on(db, cli):
    make_study(db, people=["One.", "Two."])
    async with exploring(db) as ui:
        await ui.press("m", *"kept", "enter", "B")
        await ui.type("it's a copy.duckdb")
        await ui.press("enter")
        assert disability_affect.load_posts("it's a copy.duckdb")["text"].to_list() == ["One.", "Two."]
        await ui.press("j", "m", "enter")
    cli("backup", "later.duckdb")
    assert "--force" in cli("backup", "later.duckdb", status=1).err
    assert "the study itself" in cli("backup", db, "--force", status=1).err
    assert "1 excerpt" in cli("--db", "it's a copy.duckdb", "export", "a.csv").out
    assert "2 excerpts" in cli("--db", "later.duckdb", "export", "b.csv").out
