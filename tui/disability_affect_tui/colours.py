"""The colours that carry a meaning. Each meaning is also given in words or by a mark."""

from dataclasses import dataclass

from disability_affect.measures import EMOTIONS


@dataclass(frozen=True)
class Colours:
    emotions: dict[str, str]
    real: str
    generated: str
    marked_background: str


def _by_emotion(colours: str) -> dict[str, str]:
    return dict(zip(EMOTIONS, colours.split(), strict=True))


_DARK = Colours(
    _by_emotion("#ff8a80 #ffb866 #c3d96b #d2a8ff #ffe866 #85b8ff #ff9bd7 #6fe3c1"),
    real="#85b8ff",
    generated="#ffb866",
    marked_background="#39362a",
)
_LIGHT = Colours(
    _by_emotion("#b01616 #8f4200 #475e00 #6b2bb8 #665800 #0b4fb3 #a30f6e #00614d"),
    real="#0b4fb3",
    generated="#8f4200",
    marked_background="#fff3c2",
)


def colours_for(dark_theme: bool) -> Colours:
    return _DARK if dark_theme else _LIGHT
