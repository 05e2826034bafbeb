"""A result table as plain text, HTML, CSV and LaTeX. A cell is text in all of them."""

import csv
import io
import re
import textwrap
from html import escape

from disability_affect.analysis.tables import ResultTable
from disability_affect.text import one_line, spreadsheet_safe

_NUMBER = re.compile(r"[+-]\d+(\.\d+)?")
_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}"},
}


def as_text(table: ResultTable, width: int | None = None) -> str:
    """With a width, the last column wraps."""
    rows = [[one_line(cell) for cell in row] for row in [table.columns, *table.rows]]
    widths = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)][:-1]
    # On a narrow screen, a first column that mostly repeats becomes headings.
    headed = width and sum(widths) > width and len({row[0] for row in rows}) < len(rows) / 3
    lines, heading = [], rows[0][0]
    if headed:
        widths = widths[1:]
    for row in rows if table.rows else ():
        if headed and row[0] != heading:
            lines.append(f"{(heading := row[0])}:")
        *cells, last = row[1:] if headed else row
        start = "".join(cell.ljust(size) for cell, size in zip(cells, widths, strict=True))
        room = max(24, width - len(start)) if width else len(last) + 1
        lines.append((start + f"\n{' ' * len(start)}".join(textwrap.wrap(last, room))).rstrip())
    note = textwrap.fill(one_line(table.note), width or 110)
    return "\n".join([one_line(table.title), *(lines or ["None."]), note])


def as_html(table: ResultTable) -> str:
    def cells(tag: str, values: list[str], attributes: str = "") -> str:
        return "".join(f"<{tag}{attributes}>{escape(one_line(value))}</{tag}>" for value in values)

    title = escape(one_line(table.title))
    head = cells("th", table.columns, ' scope="col"')
    body = "\n".join(
        "<tr>" + cells("th", row[:1], ' scope="row"') + cells("td", row[1:]) + "</tr>" for row in table.rows
    )
    return (
        f'<div class="table" role="region" tabindex="0" aria-label="{title}"><table><caption>{title}</caption>\n'
        f'<thead><tr>{head}</tr></thead><tbody>\n{body}</tbody></table></div>\n<p class="note">{escape(table.note)}</p>'
    )


def as_csv(table: ResultTable) -> bytes:
    output = io.StringIO(newline="")
    rows = [table.columns, *table.rows]
    csv.writer(output).writerows(
        [cell if _NUMBER.fullmatch(cell) else spreadsheet_safe(cell) for cell in row] for row in rows
    )
    return output.getvalue().encode("utf-8-sig")


def as_latex(table: ResultTable) -> bytes:
    def text(value: str) -> str:
        return one_line(value).translate(str.maketrans(_LATEX))

    head, *body = (" & ".join(map(text, row)) + r" \\" for row in [table.columns, *table.rows])
    lines = [
        r"\begin{table}\centering\small",
        rf"\caption{{{text(table.title)}. {text(table.note)}}}",
        rf"\begin{{tabular}}{{{'l' * len(table.columns)}}}",
        *(r"\hline", head, r"\hline", *body, r"\hline"),
        r"\end{tabular}\end{table}",
    ]
    return ("\n".join(lines) + "\n").encode()
