"""csv.reader, except that a stray quotation mark costs no row and merges none."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from disability_affect.ingest.readers.rows import Malformed

Record = tuple[int, list[str]]
Line = tuple[int, str] | Malformed

STRAY_QUOTE = "a stray quotation mark, which is kept as part of the text"


def csv_records(
    lines: Iterator[Line], dialect: dict[str, Any], width: int, mended: Counter[str]
) -> Iterator[Record | Malformed]:
    again = deque[Line]()
    taken = list[Line]()
    separator = dialect["delimiter"]

    def next_line() -> str | None:
        if line := again.popleft() if again else next(lines, None):
            taken.append(line)
            return "\n" if isinstance(line, Malformed) else line[1]
        return None

    while True:
        try:
            for cells in csv.reader(iter(next_line, None), strict=True, **dialect):
                if len(taken) > 1 and _are_rows([line[1] for line in taken], separator, width):
                    mended[STRAY_QUOTE] += 1
                    yield taken[0][0], _split(taken[0][1], separator)
                    break
                too_long = [line for line in taken if isinstance(line, Malformed)]
                yield too_long[0] if too_long else (taken[0][0], cells)
                taken.clear()
            else:
                return
        except csv.Error as error:
            at_end = "end of data" in str(error)
            yield _recovered(taken, dialect, width, at_end, mended)
            first = taken[0][1]
            if (
                at_end
                and width > 1
                and not any(_are_rows([first, line[1]], separator, width) for line in taken[1:])
            ):
                del taken[1:]  # they are the paragraphs of a text that is cut short, and no rows
        again.extendleft(reversed(taken[1:]))
        taken.clear()


def _recovered(
    taken: Sequence[Line], dialect: dict[str, Any], width: int, at_end: bool, mended: Counter[str]
) -> Record | Malformed:
    """Text such as `"No" she said`, typed without CSV's own quoting, is still clear."""
    number, line = taken[0][:2]
    separator = dialect["delimiter"]
    with suppress(csv.Error):
        return number, next(csv.reader([line.rstrip()], strict=True, **dialect))
    cells = _split(line, separator)
    following = [later[1] for later in taken[1:] if later[1].strip()][:1]
    # A file that is cut short seldom stops at the end of a line.
    is_whole = _are_rows([line, *following], separator, width) if following else line.endswith("\n")
    if len(cells) == width and (is_whole or all(cell.count('"') % 2 == 0 for cell in cells)):
        mended[STRAY_QUOTE] += 1
        return number, cells
    reason = "a quotation mark is not closed"
    return Malformed(number, f"{reason}, or the file is cut short" if at_end else reason)


def _are_rows(lines: Sequence[str], separator: str, width: int) -> bool:
    """Whether lines that a pair of quotation marks would join are each a row like the first."""
    if width < 2 or lines[0].count(separator) < width - 1 or '""' in lines[0]:
        return False
    rows = [_split(line, separator) for line in lines if line.strip()]
    if len(rows) < 2 or any(len(row) < width for row in rows):
        return False
    quoted = max((at for at, cell in enumerate(rows[0]) if cell.lstrip().startswith('"')), default=width)
    if quoted >= width or not all(row[quoted].strip('" ') for row in rows):
        return False
    # Prose has a space after its commas.
    if separator != "\t" and any(cell.startswith(" ") for row in rows for cell in row[1:width]):
        return False
    kinds = ({_kind(row[at]) for row in rows} - {""} for at in range(width) if at != quoted)
    if separator == "\t" and width > 2:
        return all(len(row) == width for row in rows)
    is_led = all(row[0].strip() for row in rows)
    return (
        is_led
        and all(len(found) <= 1 for found in kinds)
        and (quoted > 0 or separator == "\t" or _is_tidy(rows))
    )


def _is_tidy(rows: Sequence[Sequence[str]]) -> bool:
    """Where the text comes first, only the number of cells tells a row from a paragraph."""
    return len(set(map(len, rows))) == 1 and not rows[-1][0].endswith('""')


def _kind(cell: str) -> str:
    if not (cell := cell.strip()):
        return ""
    if re.fullmatch(r"\d+[.)]|\W+", cell):
        return "bullet"
    if re.search(r"\d", cell):
        return "words and digits" if " " in cell and re.search("[a-z]{2}", cell) else "code"
    return "sentence" if cell.count(" ") > 2 else "word"


def _split(line: str, separator: str) -> list[str]:
    return line.rstrip("\n").split(separator)
