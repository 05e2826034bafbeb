"""CSV that a spreadsheet opens correctly."""

import csv
import io
from collections.abc import Sequence

from disability_affect.export.fields import excerpt_record, flattened, score_columns
from disability_affect.records import Excerpt
from disability_affect.text import spreadsheet_safe


def render(excerpts: Sequence[Excerpt]) -> bytes:
    rows = [flattened(excerpt_record(excerpt)) for excerpt in excerpts]
    scores = score_columns(excerpt.post for excerpt in excerpts)
    columns = [*dict.fromkeys(key for row in rows for key in row if key not in scores), *scores]
    output = io.StringIO(newline="")
    writer = csv.DictWriter(output, columns)
    writer.writerow({name: spreadsheet_safe(name) for name in columns})
    writer.writerows({key: _cell(value) for key, value in row.items()} for row in rows)
    return output.getvalue().encode("utf-8-sig")  # Excel needs the BOM


def _cell(value: object) -> object:
    if isinstance(value, list):
        value = "; ".join(value)
    return spreadsheet_safe(value) if isinstance(value, str) else value
