"""What a post does: every activity that its cues point to, the main one first."""

import re
from collections.abc import Mapping, Sequence
from itertools import repeat

from disability_affect.curate.cues import Cues, Matches
from disability_affect.domain.records import Label
from disability_affect.domain.text import one_line

_CUE_POINTS = 3
_HINT_POINTS = 1
_POINTS_NEEDED = 3
_LONGEST_QUOTE = 80
_CLOSING_QUOTES = ('"', "”")  # a question in quotation marks is being retold, not asked
_ASIDE = re.compile(r"[.!?,(\n] *(?:[\w']+ ?){1,2}$")  # such as "Why?" or ", you know?"
_LONGEST_ASIDE = 20  # characters
_ENDING = 100  # characters

Patterns = Mapping[str, Sequence[str]]  # by activity


class ActivityCues:
    def __init__(self, cues: Patterns, hints: Patterns, defaults: Patterns) -> None:
        self.names = list(cues)
        self._cues = [Cues(cues[name]) for name in self.names]
        self._hints = [Cues(hints.get(name, ())) for name in self.names]
        self._defaults = {name: Cues(defaults[name]) for name in self.names if defaults.get(name)}

    def labels(self, texts: Sequence[str], lowered: list[str]) -> list[Label]:
        by_activity = [
            zip(repeat(name), cues.in_each(lowered), hints.in_each(lowered))
            for name, cues, hints in zip(self.names, self._cues, self._hints, strict=True)
        ]
        return [
            self._label(text, lower, found)
            for text, lower, *found in zip(texts, lowered, *by_activity, strict=True)
        ]

    def _label(self, text: str, lowered: str, found: list[tuple[str, Matches, Matches]]) -> Label:
        points = {}
        evidence = {}
        for name, all_cues, hints in found:
            if not (all_cues or len(hints) * _HINT_POINTS >= _POINTS_NEEDED or name in self._defaults):
                continue
            cues = [cue for cue in all_cues if not _is_said_in_passing(cue)]
            if (total := _CUE_POINTS * len(cues) + _HINT_POINTS * len(hints)) >= _POINTS_NEEDED:
                points[name] = total
                evidence[name] = ", ".join(_quoted(text, match) for match in (*cues, *hints)[:2])
            elif name in self._defaults and (sign := self._defaults[name].pattern.search(lowered)):
                points[name] = 0
                evidence[name] = f"by default, from {_quoted(text, sign)}"
        names = sorted(points, key=lambda name: -points[name])
        return Label("activity", "rule", tuple(names), " | ".join(f"{n}: {evidence[n]}" for n in names))


def _is_said_in_passing(cue: re.Match[str]) -> bool:
    """Whether it ends a quotation, or is the mark of a question that the post tells of or answers itself."""
    text = cue.string
    start, end = cue.span()
    if text.startswith(_CLOSING_QUOTES, end):
        return True
    if not text.startswith("?", start) or len(text) - end < _ENDING:
        return False
    if (line_start := text.rfind("\n", 0, start)) < 0:  # the title
        return False
    in_quotation = text.count('"', line_start, start) % 2 == 1
    return in_quotation or bool(_ASIDE.search(text, max(0, start - _LONGEST_ASIDE), start))


def _quoted(text: str, match: re.Match[str]) -> str:
    start, end = match.span()
    if match[0][:1].isalnum():
        return one_line(text[start:end])[:_LONGEST_QUOTE]
    # A bare question mark would tell the reader nothing.
    return one_line(" ".join(text[max(0, start - _LONGEST_QUOTE) : end].split()[-5:]))
