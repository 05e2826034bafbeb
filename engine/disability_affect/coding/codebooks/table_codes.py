"""The codes of a table with a header: ours, a typed one, or that of ATLAS.ti, MAXQDA, Dedoose or NVivo."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from disability_affect.coding.codebooks.code_tree import CodeTree, is_a_fence
from disability_affect.coding.codebooks.columns import UNNAMED, Columns, find_columns, header_names
from disability_affect.coding.codebooks.foreign_codes import ForeignCode
from disability_affect.coding.codebooks.row_paths import Cells, paths_of
from disability_affect.domain.errors import StudyError
from disability_affect.domain.text import count_of, one_line, spreadsheet_safe
from disability_affect.ingest.readers.recognise import open_table
from disability_affect.ingest.readers.rows import CutShort, HeaderHints, Malformed, Row, Table, column_key
from disability_affect.runtime.jobs import Job


def read_table_codes(path: Path, sheet: str | None, notes: list[str]) -> list[ForeignCode]:
    """What is passed over is added to `notes`."""
    with open_table(
        path, HeaderHints(("code", "name", "tag"), sheet=sheet, other_headers=header_names()), Job()
    ) as table:
        read = _whole_rows(table)
        headings = {column_key(name): name for row in read for name in row.cells}
        rows = [{key: _unguarded(texts.get(key, "")) for key in headings} for texts in map(Row.texts, read)]
        columns = find_columns(list(headings))
        if rows and _is_a_total(rows[-1]):
            notes.append("Passed over the last row, which holds totals.")
            rows.pop()
        paths = paths_of(rows, columns)
    tree = CodeTree()
    for cells, levels in zip(rows, paths, strict=True):
        if levels:
            code = tree.at(levels)
            code.description = code.description or _description(cells, columns, headings)
            code.groups += map(tree.group, _groups(cells, columns))
    notes += _passed_over(rows, columns, headings)
    return tree.codes()


def _whole_rows(table: Table) -> list[Row]:
    rows = []
    try:
        for row in table.rows:
            if isinstance(row, Malformed):
                raise StudyError(f"{table.unit} {row.number}: {row.reason}. No code was imported.")
            if not is_a_fence(row.cells.values()):
                rows.append(row)
    except CutShort as cut:
        raise StudyError(f"{cut}. No code was imported.") from cut
    return rows


def _is_a_total(cells: Cells) -> bool:
    """A table of counts may end with their sums. A code that is called Total has words of its own, or no count."""
    first, *others = [cell.strip() for cell in cells.values() if cell.strip()] or [""]
    is_a_number = re.compile(r"[\d.,% ]+").fullmatch
    return column_key(first) in ("total", "totals", "sum") and bool(others) and all(map(is_a_number, others))


def _description(cells: Cells, columns: Columns, headings: Mapping[str, str]) -> str:
    criteria = (f"{headings[key]}: {cells[key]}" for key in columns.criteria if cells[key])
    return "\n".join([*filter(None, (cells[key] for key in columns.descriptions)), *criteria])


def _groups(cells: Cells, columns: Columns) -> Iterator[str]:
    for key in columns.groups:
        names = re.split("[;\n]", cells[key]) if key.endswith("s") else [cells[key]]
        yield from filter(None, map(str.strip, names))


def _passed_over(rows: Sequence[Cells], columns: Columns, headings: Mapping[str, str]) -> Iterator[str]:
    unused = [
        one_line(heading)
        for key, heading in headings.items()
        if key not in columns.used and (not UNNAMED.fullmatch(key) or any(cells[key] for cells in rows))
    ]
    if unused:
        hint = 'A column joins the descriptions if its heading has the word "definition" or "memo".'
        yield f"Passed over {count_of(len(unused), 'column')}: {', '.join(unused)}. {hint}"
    if nameless := sum(not any(map(cells.get, columns.levels)) for cells in rows):
        yield f"Passed over {count_of(nameless, 'row')} with nothing under {headings.get(columns.levels[0], 'code')}."


def _unguarded(cell: str) -> str:
    return cell[1:] if spreadsheet_safe(cell[1:]) == cell else cell
