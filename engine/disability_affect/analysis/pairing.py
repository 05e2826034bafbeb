"""The posts closest to one post by topic: the cosine of their TF-IDF vectors."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot, log

from disability_affect.analysis.tables import ResultTable
from disability_affect.analysis.words import common_words, words_of
from disability_affect.filters import Selection
from disability_affect.records import Post
from disability_affect.store.posts import read_posts
from disability_affect.store.study import Study
from disability_affect.store.values import post_texts

_TERMS_NAMED = 6


@dataclass(frozen=True)
class Match:
    post: Post
    similarity: float
    shared: list[str]


def closest_posts(study: Study, post: Post, among: Selection, limit: int = 10) -> list[Match]:
    texts = post_texts(study, among) | {post.key: post.text}
    counts = {
        key: Counter(word for word in words_of(text) if word not in common_words())
        for key, text in texts.items()
    }
    posts_with = Counter(word for words in counts.values() for word in words)
    rarity = {word: 1 + log((1 + len(counts)) / (1 + n)) for word, n in posts_with.items()}

    def vector(words: Counter[str]) -> dict[str, float]:
        weights = {word: (1 + log(count)) * rarity[word] for word, count in words.items()}
        length = hypot(*weights.values())
        return {word: weight / length for word, weight in weights.items()}

    own, found = vector(counts.pop(post.key)), []
    for key, words in counts.items():
        shared = {word: weight * own[word] for word, weight in vector(words).items() if word in own}
        if shared:
            found.append(
                (sum(shared.values()), key, sorted(shared, key=lambda word: -shared[word])[:_TERMS_NAMED])
            )
    best = sorted(found, key=lambda entry: -entry[0])[:limit]
    posts = read_posts(study, [key for _, key, _ in best])
    return [
        Match(other, similarity, shared) for other, (similarity, _, shared) in zip(posts, best, strict=True)
    ]


def match_table(matches: Sequence[Match], among: Selection) -> ResultTable:
    return ResultTable(
        f"The closest posts in {among.corpus.name}",
        ["Post", "Similarity", "Shared terms"],
        "Similarity runs from 0 to 1." if matches else "No post in the filter shares a word with this one.",
        [[match.post.id, f"{match.similarity:.2f}", ", ".join(match.shared)] for match in matches],
        [{"id": match.post.id, "similarity": match.similarity, "shared": match.shared} for match in matches],
    ).about([among])
