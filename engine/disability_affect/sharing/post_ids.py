"""Ids that would give away a person, or what a mask hides."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from disability_affect.domain.masking import name_words
from disability_affect.domain.names import is_ordinary
from disability_affect.domain.personal_columns import is_personal
from disability_affect.domain.records import Post
from disability_affect.domain.text import Span, folded
from disability_affect.sharing.quotes import words_in

# As import makes one from a text, or as MD5, SHA-1 or SHA-256 do.
_A_HASH = re.compile(r"(?<![0-9a-z])(?:[0-9a-f]{12}|[0-9a-f]{32,64})(?![0-9a-z])", re.IGNORECASE)
_WORDS_OF_A_TITLE = 3


def gives_something_away(post: Post, masks: Callable[[], Sequence[Span]]) -> bool:
    """Finding a post's `masks` is slow, and most ids can be judged without them."""
    name = post.source_id
    if _A_HASH.search(name) and masks():
        return True
    if post.corpus.kind != "real" or name.isdigit():
        return False
    if _is_a_persons_name(name) or _quotes_the_post(post):
        return True
    text = folded(post.text)
    in_the_text = {word for word in words_in(name) if not word.isdigit() and word in text}
    return bool(in_the_text) and any(folded(word) in in_the_text for word in name_words(post.text, masks()))


def _is_a_persons_name(name: str) -> bool:
    """Such as "Ann", "Ann Lee", "ann.lee", "AnnLee" or "Interview 3, Ann Lee"."""
    if re.search(r"\d", name):  # a random id has runs of letters too, but not as words of their own
        names = [
            word.isalpha() and word.istitle() and not is_ordinary(word) for word in re.split(r"[\W_]+", name)
        ]
        return any(map(all, pairwise(names)))
    words = re.findall(r"[^\W_]{2,}", re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]{2})", " ", name))
    could_be_one = not all(map(is_ordinary, words))
    return is_personal(name) or (could_be_one and (len(words) > 1 or words[0].istitle()))


def _quotes_the_post(post: Post) -> bool:
    """As a Reddit link does, which ends in the post's title."""
    words = words_in(post.source_id)
    runs = [" ".join(words[at : at + _WORDS_OF_A_TITLE]) for at in range(len(words) + 1 - _WORDS_OF_A_TITLE)]
    text = " ".join(words_in(post.with_title)) if runs else ""
    return any(f" {run} " in f" {text} " for run in runs)
