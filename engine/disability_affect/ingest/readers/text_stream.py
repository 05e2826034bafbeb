"""A text file, compressed or not and in any usual encoding, read in bounded pieces."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from disability_affect.domain.errors import StudyError, UsageError
from disability_affect.ingest.readers.rows import LONGEST_LINE, CutShort, Malformed, too_packed

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_OPENING_BYTES = 4_000_000
_CHECKED_AHEAD = 500_000  # packed bytes, so that a small file is refused before any of it is imported
_UNDECODED = re.compile("[\udc80-\udcff]")


class _Limited(io.RawIOBase):
    """Unpacked content, for as long as it stays within the limits for what has been read of its file."""

    def __init__(self, content: io.BufferedIOBase, file: io.BufferedReader) -> None:
        self._content = content
        self._file = file
        self._size = 0
        self._rows = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self._content.read1(len(buffer))
        self._size += len(block)
        self._rows += max(block.count(b"\n") or block.count(b"\r"), block.count(b"{"))
        if problem := too_packed(self._file.tell(), self._size, self._rows):
            raise StudyError(f"{problem}. If it really holds posts, unpack it first.")
        buffer[: len(block)] = block
        return len(block)


class TextStream:
    """Where compressed data breaks off, `chunks` and `lines` raise CutShort after all that was whole."""

    def __init__(self, file: io.BufferedReader, encoding_of: Callable[[bytes], str]) -> None:
        self._file = file
        self.compression = ""
        opening = bytearray()
        try:
            for block in self._blocks():
                if len(opening) < _OPENING_BYTES:
                    opening += block
                elif file.tell() > _CHECKED_AHEAD:
                    break
        except CutShort as cut:
            if not opening:
                raise StudyError(f"nothing in it can be read: {cut}. Download it again.") from cut
        self.encoding = _checked(encoding_of(bytes(opening)))
        self._errors = "replace" if self.encoding.startswith(("utf-16", "utf-32")) else "surrogateescape"
        self.opening = opening.decode(self.encoding, self._errors).lstrip("\ufeff")

    def chunks(self) -> Iterator[str]:
        return codecs.iterdecode(self._blocks(), self.encoding, self._errors)

    def lines(self) -> Iterator[tuple[int, str] | Malformed]:
        """Numbered lines, with LF for any ending. One that is too long is passed over without being held."""
        with self._unpacked() as content, io.TextIOWrapper(content, self.encoding, self._errors) as text:
            for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE + 1), ""), start=1):
                if len(line) <= LONGEST_LINE:
                    yield number, line.lstrip("\ufeff") if number == 1 else line
                    continue
                while line and not line.endswith("\n"):
                    line = text.readline(LONGEST_LINE)
                yield Malformed(number, f"longer than the limit of {LONGEST_LINE:,} characters")

    def undecoded(self, text: str) -> str | None:
        if text.isascii() or not _UNDECODED.search(text):
            return None
        return f"not {self.encoding} text; `encoding` names the right encoding"

    def _blocks(self) -> Iterator[bytes]:
        with self._unpacked() as content:
            yield from iter(lambda: content.read1(1 << 16), b"")

    @contextmanager
    def _unpacked(self) -> Iterator[Any]:
        """The file's content from its start."""
        self._file.seek(0)
        magic = self._file.peek(4)[:4]
        try:
            if magic == b"\x28\xb5\x2f\xfd" or magic[1:] == b"\x2a\x4d\x18":
                self.compression = "zstd"  # Reddit dumps are made with the largest window there is
                content = zstd.ZstdFile(self._file, options={zstd.DecompressionParameter.window_log_max: 31})
                yield io.BufferedReader(_Limited(content, self._file), 1 << 16)
            elif magic[:2] == b"\x1f\x8b":
                self.compression = "gzip"
                yield io.BufferedReader(_Limited(gzip.GzipFile(fileobj=self._file), self._file), 1 << 16)
            else:
                yield self._file
        except EOFError as error:
            raise CutShort("the compressed file is cut short") from error
        except (zstd.ZstdError, zlib.error, gzip.BadGzipFile) as error:
            raise CutShort(f"the compressed file is damaged ({error})") from error


def _checked(encoding: str) -> str:
    try:
        b"text".decode(encoding, "ignore")
    except (LookupError, ValueError) as error:
        hint = "Try utf-8, cp1252, mac-roman or utf-16-le."
        raise UsageError(f"there is no encoding {encoding!r}. {hint}") from error
    return codecs.lookup(encoding).name
