"""The formats with one row an item: CSV, xlsx, JSONL and Parquet."""

import json
from itertools import chain, islice
from tempfile import TemporaryDirectory
from typing import BinaryIO

from disability_affect.domain.errors import StudyError
from disability_affect.domain.results import Record
from disability_affect.export.contents import ExportContents
from disability_affect.export.csv_files import write_csv_rows
from disability_affect.export.flat_table import flat_table

_LONGEST_CELL = 16_000  # Excel holds 32,767 UTF-16 units, and an emoji takes two
_MOST_COLUMNS = 16_384  # in Excel
_WIDE_COLUMNS = ("quote", "text", "memo", "context_before", "context_after")
_ROWS_A_GROUP = 5000


def write_jsonl(contents: ExportContents, file: BinaryIO) -> None:
    file.writelines(f"{json.dumps(record)}\n".encode() for record, _ in contents.records())


def write_csv(contents: ExportContents, file: BinaryIO) -> None:
    with flat_table(contents.records(), contents.scratch) as table:
        rows = ([row.get(name) for name in table.columns] for row in table.rows())
        write_csv_rows(file, chain([list(table.columns)], rows))


def write_parquet(contents: ExportContents, file: BinaryIO) -> None:
    import pyarrow
    from pyarrow.parquet import ParquetWriter

    types = {str: "large_string", int: "int64", float: "float64", bool: "bool"}
    with flat_table(contents.records(), contents.scratch) as table:
        schema = pyarrow.schema((name, types[kind]) for name, kind in table.columns.items())
        rows = table.rows()
        with ParquetWriter(file, schema, compression="zstd") as writer:
            while group := list(islice(rows, _ROWS_A_GROUP)):
                writer.write_table(pyarrow.Table.from_pylist(group, schema))


def write_xlsx(contents: ExportContents, file: BinaryIO) -> None:
    import xlsxwriter

    with (
        flat_table(contents.records(), contents.scratch) as table,
        TemporaryDirectory(".partial", ".", contents.scratch) as folder,
    ):
        columns = dict.fromkeys(
            chain(table.columns, (name for row in table.rows() for name in _in_cells(row)))
        )
        if len(columns) > _MOST_COLUMNS:
            problem = f"This needs {len(columns):,} columns, and a spreadsheet holds {_MOST_COLUMNS:,}."
            raise StudyError(f"{problem} Export a .csv, .jsonl or .parquet file.")
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        sheet = book.add_worksheet()
        wrapped = book.add_format({"text_wrap": True, "valign": "top"})
        sheet.freeze_panes(1, 0)
        for column, name in enumerate(columns):
            sheet.write_string(0, column, name, book.add_format({"bold": True}))
            sheet.set_column(column, column, *((60, wrapped) if name in _WIDE_COLUMNS else (16,)))
        for number, row in enumerate(map(_in_cells, table.rows()), start=1):
            for column, cell in enumerate(map(row.get, columns)):
                if isinstance(cell, str):
                    # `write` would turn text into formulas and links, and xlsxwriter reads <r>…</r> as XML.
                    sheet.write_string(number, column, f"{cell} " if cell.startswith("<r>") else cell)
                elif cell is not None:
                    sheet.write(number, column, cell)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the OSError, such as a full disk


def _in_cells(row: Record) -> Record:
    """Text that is too long for a cell goes on in a further column, such as "text (2)"."""
    for name, text in list(row.items()):
        if isinstance(text, str) and len(text) > _LONGEST_CELL:
            row[name] = text[:_LONGEST_CELL]
            for part, start in enumerate(range(_LONGEST_CELL, len(text), _LONGEST_CELL), start=2):
                row[f"{name} ({part})"] = text[start : start + _LONGEST_CELL]
    return row
