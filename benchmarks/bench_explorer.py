"""The explorer in a real pseudo-terminal, from a key to the text on screen."""

import re
import sys
import time
from pathlib import Path
from statistics import median, quantiles

import duckdb

from large_study import large_study
from real_terminal import Terminal
from workbench import (
    FIRST_POSTS,
    LARGE,
    PROGRAM,
    add_published,
    dump_of,
    forget_the_last_start,
    fresh_study,
    report,
    run,
)

DOWN = "\x1b[B"
BACKSPACE = "\x7f"
ESCAPE = "\x1b"
STEPS = 100
POSTS_TO_SCORE = 100_000  # so many that the job outlasts the reading
PUBLISHED_REAL_POSTS = 352


def in_the_menu(words: str) -> str:
    return f" {words}\r"


def explorer(study: Path) -> Terminal:
    forget_the_last_start()
    return Terminal([*PROGRAM, "--db", study])


def settled(terminal: Terminal) -> Terminal:
    terminal.until(*FIRST_POSTS)
    terminal.rest(2.5)
    return terminal


def openings(study: Path) -> list[str]:
    """A pattern for the first word of each post in the left pane."""
    with duckdb.connect(study, read_only=True) as connection:
        rows = connection.execute(
            "SELECT text FROM posts WHERE corpus_key = (SELECT min(corpus_key) FROM corpora WHERE side = 'real') "
            f"ORDER BY post_key LIMIT {STEPS + 1}"
        ).fetchall()
    return [re.escape(text.split()[0][:10]) for (text,) in rows]


def next_post(terminal: Terminal, words: list[str]) -> float:
    """The 95th percentile, at ten keys a second."""
    times = []
    for number in range(2, STEPS + 2):
        times.append(terminal.send("j").until(rf"\b{number} of [\d,]+ · Real", words[number - 1]))
        terminal.rest(max(0, 0.1 - times[-1]))
    return quantiles(times, n=20)[-1]


def filter_changes(terminal: Terminal) -> list[float]:
    """Blindness, thoughts, negative, fear and moderate, each on its own and none asked before."""
    times = []
    terminal.send(in_the_menu("First post")).until(r"1 of [\d,]+ · Real")
    everything = re.findall(r"of ([\d,]+) · Real", terminal.drawn)[0]  # a redraw may still show that
    terminal.send("f").rest(1)
    for letter in "b  tnfm":
        if letter != " ":
            times.append(terminal.send(letter).until(rf"(of (?!{everything} )[\d,]+|0 posts) · Real"))
            terminal.rest(0.8)
            terminal.send(BACKSPACE).rest(0.8)
        terminal.send(DOWN).rest(0.2)
    terminal.send("\r").rest(0.5)
    return times


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms"


def reading(published: Path, large: Path) -> None:
    figures = []
    for study in (published, large):
        words = openings(study)
        with settled(explorer(study)) as terminal:
            figures.append((next_post(terminal, words), filter_changes(terminal)))
    (step, changes), (big_step, big_changes) = figures
    report("Next post, 95th percentile", ms(step), "limit 50 ms", step < 0.05)
    report(f"  at {LARGE:,} posts", ms(big_step), f"published {ms(step)}", big_step < max(2 * step, 0.2))
    for name, summed_up in (("median", median), ("slowest", max)):
        small = summed_up(changes)
        big = summed_up(big_changes)
        report(
            f"Filter change at {LARGE:,} posts, {name} of five",
            ms(big),
            f"published {ms(small)}",
            big < max(2 * small, 0.2),
        )


def reading_during_jobs() -> None:
    study = add_published(fresh_study("busy"))
    run(study, "import", dump_of(POSTS_TO_SCORE), "--corpus", "dump", "--no-score")
    words = openings(study)
    jobs = {
        "scoring": ([*in_the_menu("lack a score"), "\r", "1"], r"Scoring sentiment [1-9]"),
        "local generation": (["g", "\r", "All prompts", "\r", "1"], r"Generating \d"),
    }
    for name, (keys, running) in jobs.items():
        with settled(explorer(study)) as terminal:
            for key in keys:
                if len(key) > 1:
                    terminal.until(key, seconds=120)
                else:
                    terminal.send(key).rest(0.7)
            terminal.until(running, seconds=900)
            step = next_post(terminal, words)
            report(f"Next post during {name}, 95th percentile", ms(step), "limit 100 ms", step <= 0.1)
            terminal.send("q").until("still running")
            quitting = terminal.send("\r").until_exit()
            report("  quitting during it", ms(quitting), "limit 2,000 ms", quitting < 2)


def analyses(large: Path) -> None:
    with duckdb.connect(large, read_only=True) as connection:
        baselines = []
        for sql in (
            "SELECT corpus_key, label, count(*) FROM posts JOIN sentiment_scores USING (post_key) GROUP BY ALL",
            "SELECT count(*) FROM posts WHERE regexp_matches(text, '(?i)lonely')",
        ):
            started = time.perf_counter()
            connection.execute(sql).fetchall()
            baselines.append(time.perf_counter() - started)
    grouped = f"one grouped query {ms(baselines[0])}"
    scan = f"a regex scan {ms(baselines[1])}"
    with settled(explorer(large)) as terminal:
        everything = f"{LARGE + PUBLISHED_REAL_POSTS:,}"
        terminal.send(in_the_menu("Findings: Tone")[:-1]).rest(2)
        tone = terminal.send("\r").until(r"n = [\d,]{7}")
        report(f"Tone at {LARGE:,} posts", ms(tone), grouped, tone < 1)
        terminal.send("f").rest(1)
        terminal.send("b\r").rest(0.1)
        key = terminal.send("1").until("· Real")
        report("  a key while it is worked out", ms(key), "")
        terminal.send("x").rest(1)
        terminal.send("/").rest(0.7)
        found = terminal.send("\x1b[200~lonely\x1b[201~").until(
            rf"of (?!{everything} )[\d,]+( so far)? · Real"
        )
        whole = terminal.until(rf"of (?!{everything} )[\d,]+ · Real")
        report("Search, first results", f"{ms(found)}; all {whole:.1f} s", scan, found < 0.5)
        terminal.send("\r").rest(0.5)
        terminal.send("x").rest(1)
        for name, keys, first in (
            ("Words", in_the_menu("Findings: Words"), r"▇.* \d"),
            ("Closest post", "1\t" + in_the_menu("closest posts"), r"(dump/p|reddit/)\d+ +0\.\d\d"),
        ):
            *before, key = keys
            terminal.send("".join(before)).rest(1)
            found = terminal.send(key).until(first)
            report(f"{name}, first results", ms(found), scan, found < 0.5)
            terminal.rest(2)
            terminal.send(ESCAPE).rest(1)
        terminal.send(in_the_menu("Findings: Words")).rest(1)
        terminal.send(ESCAPE).rest(3)
        quitting = terminal.send("q").until_exit()
        report("  quitting while words are counted", ms(quitting), "limit 2,000 ms", quitting < 2)


if __name__ == "__main__":
    published = add_published(fresh_study("published"))
    large = large_study(LARGE)
    parts = {
        "reading": lambda: reading(published, large),
        "jobs": reading_during_jobs,
        "analyses": lambda: analyses(large),
    }
    for name in sys.argv[1:] or parts:
        parts[name]()
