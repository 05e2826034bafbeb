"""What every reader yields, and the limits that all of them keep."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

LONGEST_LINE = 8_000_000
LARGEST_JSON_VALUE = 64_000_000
DEEPEST_NESTING = 200
# A packed file may hold this much, and this much more for each of its bytes. Real dumps unpack to 10 to 25 times.
FREE_BYTES = 20_000_000
BYTES_A_BYTE = 100
FREE_ROWS = 100_000  # and one more for each byte

# Keys that no file has. A reader notes under them what it knows of a row.
OWN = "\0"
LISTING_KIND = f"{OWN}kind"  # t3 for a post, t1 for a comment
SOURCE = f"{OWN}source"  # the name of a source in import_sources.toml
NOT_A_POST = f"{OWN}dropped"  # why
AT_PATH = f"{OWN}."  # before a dotted path that the user named

Shape = Literal["table", "dump", "listing", "convokit", "extract"]


class Row(NamedTuple):
    number: int  # of its line, or of its item where there are no lines
    cells: dict[str, object]

    def texts(self) -> dict[str, str]:
        """The cells as trimmed text, by column key."""
        return {column_key(name): cell_text(value).strip() for name, value in self.cells.items()}


class Malformed(NamedTuple):
    number: int
    reason: str
    counted_as: str = "malformed"


class CutShort(Exception):
    """The rest of the file cannot be read. The rows before this were whole."""


@dataclass
class Table:
    description: str
    rows: Iterator[Row | Malformed]
    shape: Shape = "table"
    unit: str = "line"
    notes: list[str] = field(default_factory=list)
    is_json: bool = False
    mended: Counter[str] = field(default_factory=Counter)  # grows as the rows are read


@dataclass(frozen=True)
class HeaderHints:
    """What a reader needs to know to find a table's header."""

    headers: tuple[str, ...]  # the header row holds one of these, in the form of `column_key`
    encoding: str | None = None
    sheet: str | None = None
    other_headers: tuple[str, ...] = ()  # these will do too, and no message names them
    text_path: str | None = None  # as the user typed it
    paths: tuple[str, ...] = ()  # every column that the user named
    of_posts: bool = False  # so a document is a row too

    def is_text(self, key: str) -> bool:
        return key in self.headers or key in self.other_headers

    def is_header(self, cells: Iterable[object]) -> bool:
        names = (cell for cell in cells if isinstance(cell, str) and len(cell) < 200)
        return any(self.is_text(column_key(name)) for name in names)


def too_packed(packed: int, unpacked: int = 0, rows: int = 0) -> str | None:
    """Why so small a file cannot be read, if it holds more than the limits allow."""
    if unpacked > FREE_BYTES + BYTES_A_BYTE * packed:
        return f"it unpacks to over {BYTES_A_BYTE} times its size, which is the limit"
    if rows > FREE_ROWS + packed:
        return "it holds more lines or rows than it has bytes, which is the limit"
    return None


@lru_cache(maxsize=20_000)
def column_key(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.replace("\ufeff", "").strip().strip("\"'").lower())


def any_spelling(name: str) -> str:
    """The same for created_at, createdAt and "Created At"."""
    return column_key(name).replace("_", "")


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, bool | dict | list):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
