"""Distinct, seeded posts of realistic length, shuffled together from the sample's sentences."""

import json
import random
import tomllib
from collections.abc import Iterator

from disability_affect.text import sentence_spans
from disability_affect_data import data_file

MEAN_WORDS = 230


def seeded_posts(count: int, seed: int = 0) -> Iterator[str]:
    posts = tomllib.loads(data_file("sample_stand_ins.toml").read_text("utf-8"))["posts"]
    posts += json.loads(data_file("sample_generated.json").read_text("utf-8"))["posts"]
    sentences = [post["text"][start:end] for post in posts for start, end in sentence_spans(post["text"])]
    sentences_a_post = MEAN_WORDS * len(sentences) / sum(len(sentence.split()) for sentence in sentences)
    chance = random.Random(seed)
    for number in range(count):
        length = round(sentences_a_post * chance.uniform(0.3, 1.7))
        yield " ".join([*chance.choices(sentences, k=length), f"Day {number}."])
