"""Figures and tables worded for the ear. A screen reader skips or spells out most symbols."""

import re
from typing import TYPE_CHECKING

from disability_affect.text import one_line

if TYPE_CHECKING:
    from disability_affect.analysis.tables import ResultTable

_SPOKEN = {
    r"(?<![\w.])\+(?=\d)": "plus ",
    r"(?<![\w.])-(?=\d)": "minus ",
    r"(?<=\d)\.0%": "%",
    r"<(?=\d)": "below ",
    r" ×(\d+)": r" \1 times",
    r"\b1 s left": "1 second left",
    r"(?<=\d) s left": " seconds left",
    r"\b1 min left": "1 minute left",
    r"(?<=\d) min left": " minutes left",
    r"(?<=\d) h left": " hours left",
    r"(?<=%|\d)\*": " (few posts)",
    r"\* marks fewer than": "Few means fewer than",
    r"(?<=[a-z])~(?=[a-z])": ", variation ",
    r"^(· )+": "subcode ",
    r"^–$": "no figure",
    "±": "plus or minus ",
    "√": "the root of ",
    "²": " squared",
    " / ": " divided by ",
}
_COLUMN_NAMES = {
    "n": "posts",
    "Holm p": "corrected p",
    "Gap in points (95%)": "gap in points",
    "Gap (95%)": "gap",
}
_DRAWING = re.compile("[\u2500-\u259f]+")


def spoken(text: str) -> str:
    for pattern, words in _SPOKEN.items():
        text = re.sub(pattern, words, text)
    return text


def without_drawing(text: str) -> str:
    """A few posts are decorated with lines and blocks, which would be named one by one."""
    return _DRAWING.sub(" ", text)


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def table_in_sentences(table: "ResultTable") -> str:
    """A line a row, in which each figure has its column's name. What all rows share is said once."""
    rows = [[spoken(one_line(cell)) for cell in row] for row in table.rows]
    names = [_COLUMN_NAMES.get(name, name) for name in table.columns]
    shared = [at for at in range(1, len(names)) if len(rows) > 2 and len({row[at] for row in rows}) == 1]
    own = [at for at in range(1, len(names)) if at not in shared]

    def sentence(opening: str, row: list[str], columns: list[int]) -> str:
        figures = "; ".join(f"{names[at]} {row[at]}" for at in columns if row[at])
        return f"{': '.join(filter(None, [opening, figures])).rstrip('.')}."

    lines = [f"{one_line(table.title)}."]
    if any(rows[0][at] for at in shared):
        lines.append(sentence("In every row", rows[0], shared))
    if any("(95%)" in name for name in table.columns):
        lines.append("Ranges are 95% intervals.")
    lines += [sentence(row[0], row, own) for row in rows] or ["None."]
    return "\n".join([*lines, spoken(one_line(table.note))])
