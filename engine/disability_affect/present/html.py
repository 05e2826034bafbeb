"""Tables and the report as HTML. The templates are in the data package, and escape all text."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from disability_affect.domain.results import Line, ResultTable
from disability_affect.domain.text import printable
from disability_affect.present.cells import TextTable, in_column_blocks, text_tables
from disability_affect_data import data_file

_TEMPLATES = Environment(
    loader=FileSystemLoader(data_file("templates")),
    autoescape=True,
    finalize=lambda value: value if isinstance(value, Markup) else printable(str(value)),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_CHARACTERS_ACROSS = 128  # of a printed A4 page
_WRAPPED_CELL = 26


def _printable_parts(table: ResultTable) -> list[TextTable]:
    parts = []
    for part in text_tables(table):
        columns = zip(part.columns, *part.rows, strict=True)
        widths = [2 + max([8, *(min(_WRAPPED_CELL, len(cell)) for cell in cells)]) for _, *cells in columns]
        parts += in_column_blocks(part, widths, _CHARACTERS_ACROSS) if widths else [part]
    return parts


def _by_role(answer: Sequence[Line]) -> list[tuple[str, list[str]]]:
    return [(role, [line.text for line in lines]) for role, lines in groupby(answer, attrgetter("role"))]


_TEMPLATES.filters |= {"parts": _printable_parts, "by_role": _by_role}


def rendered(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)
