"""Output for a screen reader: lines that break at spaces, and no drawing characters."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

from disability_affect_tui.shared.background import current_work

_DRAWING = re.compile("[\u2500-\u259f]+")
_JSON = re.compile(r'\{\s*"|\[\s*\{')


def wrapped(text: str, width: int) -> str:
    """Unlike textwrap, this counts an emoji as two columns."""
    lines = []
    for paragraph in text.split("\n"):
        line = ""
        used = 0
        for gap, word in _pieces(paragraph, width):
            if line and word and used + len(gap) + _columns(word) > width:
                lines.append(line)
                line = ""
                used = 0
                gap = ""
            line = line + gap + word
            used = used + len(gap) + _columns(word)
        lines.append(line)
    return "\n".join(lines)


def _pieces(paragraph: str, width: int) -> Iterator[tuple[str, str]]:
    """Each word, with the spaces before it. What is wider than a line, such as a link, parts at its slashes."""
    for gap, word in re.findall(r"( *)([^ ]+|$)", paragraph):
        first, *rest = re.split("(?<=[/—])", word) if _columns(word) > width else [word]
        yield gap, first
        yield from (("", part) for part in rest)


def _columns(word: str) -> int:
    from rich.cells import cell_len

    # Some terminals draw each part of a joined emoji, so the wider reckoning holds.
    return len(word) if word.isascii() else max(cell_len(word), sum(map(cell_len, word)))


def fitted(text: str, stream: TextIO) -> str:
    """A terminal would break a long line in mid-word, and a screen reader would speak both halves."""
    if not stream.isatty() or _JSON.match(text):
        return text
    return wrapped(text, (os.get_terminal_size(stream.fileno()).columns or 80) - 1)


class _PlainOutput:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        """Some posts are decorated with lines and blocks, which would be named one by one. JSON escapes them."""
        shown = _DRAWING.sub(" ", text)
        if work := current_work():
            work.write(shown)
        else:
            self._stream.write(fitted(shown, self._stream))
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def plain_output() -> Iterator[None]:
    if isinstance(sys.stdout, _PlainOutput):  # a subcommand inside plain mode
        yield
        return
    with redirect_stdout(_PlainOutput(sys.stdout)), redirect_stderr(_PlainOutput(sys.stderr)):
        yield
