"""CSV that a spreadsheet opens correctly."""

import csv
import io
from collections.abc import Sequence

from disability_affect.export.fields import excerpt_record, flattened, score_columns
from disability_affect.records import Excerpt


def render(excerpts: Sequence[Excerpt]) -> bytes:
    records = [excerpt_record(excerpt) for excerpt in excerpts]
    columns = [
        *(key for key in records[0] if key != "scores"),
        *score_columns(item.post for item in excerpts),
    ]
    output = io.StringIO(newline="")
    writer = csv.DictWriter(output, columns)
    writer.writeheader()
    writer.writerows({key: _cell(value) for key, value in flattened(record).items()} for record in records)
    return output.getvalue().encode("utf-8-sig")  # Excel needs the BOM


def _cell(value: object) -> object:
    if isinstance(value, list):
        value = "; ".join(value)
    if isinstance(value, str) and (
        value.startswith(("\t", "\r")) or value.lstrip().startswith(tuple("=+-@"))
    ):
        return f"'{value}"  # or the spreadsheet would run it as a formula
    return value
