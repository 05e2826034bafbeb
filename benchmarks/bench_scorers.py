"""Posts a second for each quick scorer, on one core."""

import time

from seeded_posts import seeded_posts
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from disability_affect.score.runner import quick_scorers

posts = list(seeded_posts(2000))
scorers = {name: scorer.score for name, scorer in quick_scorers().items()}
for name, score in {
    "vaderSentiment (baseline)": SentimentIntensityAnalyzer().polarity_scores,
    **scorers,
}.items():
    score(posts[0])
    started = time.process_time()
    for post in posts:
        score(post)
    print(f"{name:<28}{len(posts) / (time.process_time() - started):>8,.0f} posts/s")
