"""The quick scorers beside the libraries: on one core, by length, and as a whole process."""

import re
import time
from collections import Counter
from collections.abc import Callable, Sequence

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from disability_affect.score.emolex import lexicon
from disability_affect.score.registry import default_scorers
from seeded_posts import seeded_posts
from workbench import LARGE, dump_of, fresh_study, report, run

library = SentimentIntensityAnalyzer().polarity_scores
scorers = {item.name: item for item in default_scorers()}


def timed(score: Callable[[str], object], texts: Sequence[str]) -> tuple[float, list[object]]:
    score("Warm up.")
    started = time.process_time()
    scores = list(map(score, texts))
    return time.process_time() - started, scores


def plain_loop(text: str) -> object:
    known = lexicon()
    return library(text), Counter(
        tag for word in re.findall(r"\w+", text.lower()) for tag in known.get(word, ())
    )


posts = list(seeded_posts(5000))
theirs, expected = timed(library, posts)
ours, found = timed(scorers["vader"].score, posts)
report(
    "vader, one core",
    f"{len(posts) / ours:,.0f}/s, {theirs / ours:.1f} times",
    f"vaderSentiment {len(posts) / theirs:,.0f}/s",
    theirs >= 8 * ours
    and all(given.items() >= wanted.items() for given, wanted in zip(found, expected, strict=True)),
)
short, long = (timed(scorers["vader"].score, [" ".join(posts[:count])] * 5)[0] for count in (40, 400))
theirs_short, theirs_long = (timed(library, [" ".join(posts[:count])])[0] for count in (4, 40))
report(
    "  a post ten times as long",
    f"{long / short:.1f} times the time",
    f"vaderSentiment {theirs_long / theirs_short:.0f} times",
    long < 25 * short,
)
for name in ("emolex", "depression-light"):
    report(f"{name}, one core", f"{len(posts) / timed(scorers[name].score, posts)[0]:,.0f}/s", "")

count = LARGE // 10
run(study := fresh_study("unscored"), "import", dump_of(count), "--corpus", "dump", "--no-score")
whole, _ = run(study, "score", "--scorer", "vader", "--scorer", "emolex")
loop = timed(plain_loop, posts)[0] * count / len(posts)
report(
    f"score with vader and emolex, {count:,} posts",
    f"{whole:.1f} s, {loop / whole:.1f} times",
    f"plain loop {loop:.0f} s, scaled up from {len(posts):,} posts",
    loop >= 10 * whole,
)
