"""Plain self-descriptions in languages other than English, such as "sono autistica"."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain

from disability_affect.curate.cues import Cues, Matches
from disability_affect.curate.namings import Naming

_LOOK_BACK = 40  # characters
_NOT_BEFORE = "not_before"
_NOT_AFTER = "not_after"


class _Language:
    def __init__(self, lists: Mapping[str, Sequence[str]], disabilities: Collection[str]) -> None:
        self.patterns = {name: cues for name, cues in lists.items() if name in disabilities}
        self._not_before = re.compile(Cues(lists.get(_NOT_BEFORE, ())).pattern.pattern + r"\s+$")
        self._not_after = Cues(lists.get(_NOT_AFTER, ())).pattern

    @cached_property
    def _sayings(self) -> dict[str, Cues]:
        """Compiled late, since most studies never need them."""
        return {name: Cues(cues) for name, cues in self.patterns.items()}

    def said(self, saying: re.Match[str]) -> list[str]:
        lowered = saying.string
        start, end = saying.span()
        if self._not_before.search(lowered, max(0, start - _LOOK_BACK), start):
            return []
        if lowered.startswith(" ", end) and self._not_after.match(lowered, end + 1):
            return []
        return [name for name, cues in self._sayings.items() if cues.pattern.match(lowered, start)]


class OtherLanguages:
    def __init__(
        self, languages: Mapping[str, Mapping[str, Sequence[str]]], disabilities: Collection[str]
    ) -> None:
        self._languages = [_Language(lists, disabilities) for lists in languages.values()]
        # One search for them all, since English posts pay for it too.
        self._any = Cues(
            chain.from_iterable(cues for each in self._languages for cues in each.patterns.values())
        )

    def in_each(self, texts: Sequence[str], lowered: list[str]) -> list[Sequence[Naming]]:
        return [list(self._said(sayings)) if sayings else () for sayings in self._any.in_each(lowered)]

    def are_mentioned(self, lowered: list[str]) -> list[bool]:
        return list(map(bool, self._any.in_each(lowered)))

    def _said(self, sayings: Matches) -> Iterator[Naming]:
        for saying in sayings:
            for language in self._languages:
                yield from (Naming(*saying.span(), name) for name in language.said(saying))
