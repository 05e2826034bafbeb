"""Recognising a text without holding it. A hash of all of it gives a masked name away to whoever tries a few."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from disability_affect.domain.text import Span, hidden, storable

_FEWEST_CHARACTERS_SHOWN = 20


@dataclass(frozen=True)
class TextHash:
    sha256: str  # of the text with its masks
    characters: int
    masks: Sequence[Span] = ()

    @classmethod
    def of(cls, text: str, masks: Sequence[Span] = ()) -> "TextHash":
        masked = hidden(text, masks) if masks else text
        return cls(hashlib.sha256(storable(masked).encode()).hexdigest(), len(text), tuple(masks))

    def fits(self, text: str) -> bool:
        return len(text) == self.characters and self.of(text, self.masks).sha256 == self.sha256

    @property
    def needs_no_id(self) -> bool:
        """A text that is nearly all masked would fit any other of its length."""
        shown = self.characters - sum(end - start for start, end in self.masks)
        return not self.masks or shown >= _FEWEST_CHARACTERS_SHOWN
