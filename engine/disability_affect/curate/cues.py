"""Finding the words and patterns of the label rules in many texts at once."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

# What Polars and `re` read alike. Classes such as \w are left out, since they differ outside ASCII.
_COMMON_SYNTAX = re.compile(
    r"(?:\(\?:|\((?!\?)|\\[.?!n-]|\[\^?(?:a-z|0-9|\\n|[\w.!?,' ])+-?\]|\{\d+,\d+\}|[\w ',/|)?*+.!-])*"
)
# Polars is fast only with ASCII word edges. These hold wherever the edges that `re` checks do.
_LOOSE_START = r"(?-u:\b{start-half}|\b{end-half})"
_LOOSE_END = r"(?-u:\b{end-half})"
_INSIDE_A_WORD = re.compile("(?<=[a-z])[a-z]")
_WORD_GOES_ON = re.compile("[a-z0-9_]")
_BETWEEN = "\0"

Matches = tuple[re.Match[str], ...]


class Cues:
    """Regular expressions that match whole words of lower-case text."""

    def __init__(self, patterns: Iterable[str]) -> None:
        # Several times faster than IGNORECASE. An escape such as \S keeps its capital.
        lowered = (re.sub(r"(?<!\\)[^\\]", lambda letter: letter[0].lower(), each) for each in patterns)
        self._either = "|".join(lowered)
        self.pattern = re.compile(rf"\b(?:{self._either or '(?!)'})(?![\w'])")

    @classmethod
    def of_words(cls, words: Iterable[str]) -> "Cues":
        return cls(re.escape(word).replace("\\ ", " ") for word in sorted(words, key=len, reverse=True))

    def in_each(self, texts: list[str]) -> list[Matches]:
        """What `finditer` gives for each text."""
        if not self._either:
            return [()] * len(texts)
        candidates = _candidates(self._either, texts)
        if candidates is None:
            return [tuple(self.pattern.finditer(text)) for text in texts]
        matches: list[Matches] = [()] * len(texts)
        for at, found in candidates:
            text = texts[at]
            matches[at] = tuple(
                self.pattern.finditer(text)
                if _BETWEEN in text
                else self._confirmed(text, found.split(_BETWEEN))
            )
        return matches

    def _confirmed(self, text: str, candidates: list[str]) -> Iterator[re.Match[str]]:
        reached = 0
        for candidate in candidates:
            start = text.find(candidate, reached)
            match = self.pattern.match(text, start)
            while candidate and not match and _is_part_of_a_word(text, start, start + len(candidate)):
                start = text.find(candidate, start + 1)
                match = self.pattern.match(text, start)
            if not match and candidate == "?":
                reached = start + 1  # one character hides no other match
                continue
            if not (candidate and match and match[0] == candidate):
                yield from self.pattern.finditer(text, start)
                return
            yield match
            reached = match.end()


def _is_part_of_a_word(text: str, start: int, end: int) -> bool:
    """Polars cannot have meant this place: "ms" is also in "seems", and "add" in "adds"."""
    return bool(_INSIDE_A_WORD.match(text, start) or _WORD_GOES_ON.match(text, end))


def _candidates(pattern: str, texts: list[str]) -> Iterable[tuple[int, str]] | None:
    """Polars scans fifty times as fast as `re`, which then only has to look where it points.

    Each text that has candidates gives its place and one string, since a list for each costs more than the scan.
    """
    import polars

    if _COMMON_SYNTAX.fullmatch(pattern):
        with suppress(polars.exceptions.ComputeError):
            column = polars.Series(texts, dtype=polars.String)
            found = column.str.extract_all(f"{_LOOSE_START}(?:{pattern}){_LOOSE_END}")
            places = (found.list.len() > 0).arg_true()
            return zip(places.to_list(), found.gather(places).list.join(_BETWEEN).to_list(), strict=True)
    return None
