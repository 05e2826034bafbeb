"""From starting the explorer in tmux to its first posts, beside a bare Textual app. It needs tmux."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import median

import psutil

from large_study import large_study
from real_terminal import Terminal
from workbench import FIRST_POSTS, LARGE, PROGRAM, add_published, forget_the_last_start, fresh_study, report

BARE_APP = """
from textual.app import App
from textual.widgets import Static
class Bare(App):
    def compose(self):
        yield Static("Ready")
Bare().run()
"""
STARTS = int(os.environ.get("BENCH_STARTS", 25))
LIMIT = 2.3


def start(command: Sequence[object], *shown: str) -> tuple[float, float]:
    """Seconds on the clock, and CPU seconds. tmux is up before the clock starts."""
    forget_the_last_start()
    with tempfile.TemporaryDirectory() as folder:
        tmux = ["tmux", "-u", "-S", str(Path(folder, "socket")), "-f", os.devnull]
        waiting = ["sh", "-c", 'echo "process $$."; read line; exec "$@"', "sh", *command]
        with Terminal([*tmux, "new-session", *waiting]) as terminal:
            try:
                terminal.until(r"process \d+\.")
                program = psutil.Process(int(terminal.drawn.partition("process ")[2].partition(".")[0]))
                seconds = terminal.send("\r").until(*shown)
                used = program.cpu_times()
                program.kill()
            finally:
                subprocess.run([*tmux, "kill-server"], stderr=subprocess.DEVNULL, check=False)
    return seconds, used.user + used.system


if not shutil.which("tmux"):
    sys.exit("This benchmark needs tmux. Install it, or leave `start` out of BENCHMARKS.")
studies = {"published study": add_published(fresh_study("published")), f"{LARGE:,} posts": large_study(LARGE)}
bare = []
ours = {name: [] for name in studies}
for _ in range(STARTS):  # in turns, so that a busy moment falls on all of them
    bare.append(start([sys.executable, "-c", BARE_APP], "Ready"))
    for name, study in studies.items():
        ours[name].append(start([*PROGRAM, "--db", study], *FIRST_POSTS))
for name, starts in ours.items():
    for what, summed_up, column in (("fastest", min, 0), ("median", median, 0), ("median CPU", median, 1)):
        own, baseline = (summed_up(times[column] for times in side) for side in (starts, bare))
        measured = f"{own * 1000:,.0f} ms, {own / baseline:.2f} times"
        report(
            f"First posts, {name}, {what}",
            measured,
            f"bare app {baseline * 1000:,.0f} ms",
            own <= LIMIT * baseline,
        )
