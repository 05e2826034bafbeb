"""A table of plain text that keeps its cursor when its rows change."""

from collections.abc import Sequence
from typing import ClassVar, TypeVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widgets import DataTable

from disability_affect_tui.parts import cell

Item = TypeVar("Item")


def fill(table: DataTable[Text], rows: Sequence[Sequence[Text]]) -> None:
    """The first row is the header. DataTable measures columns late, and may draw them too narrow meanwhile."""
    for heading, *cells in zip(*rows, strict=True):
        table.add_column(heading, width=max(text.cell_len for text in (heading, *cells)))
    table.add_rows(rows[1:])


class Table(DataTable[Text]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "cursor_down", show=False),
        Binding("k", "cursor_up", show=False),
    ]
    DEFAULT_CSS = "Table { background: $background; scrollbar-size: 0 1; }"

    def __init__(self, *headings: str) -> None:
        super().__init__(cursor_type="row")
        self._headings = headings
        self.shown: Sequence[Sequence[str]] = ()

    def show(self, rows: Sequence[Sequence[str]]) -> None:
        if rows == self.shown and self.columns:
            return
        self.shown = rows
        cursor, scroll = self.cursor_row, self.scroll_y
        self.clear(columns=True)
        fill(self, [[cell(value) for value in row] for row in (self._headings, *rows)])
        self.scroll_y = self.scroll_target_y = scroll
        self.move_cursor(row=min(cursor, len(rows) - 1))

    def chosen(self, items: Sequence[Item]) -> Item | None:
        """The one of `items`, given in the order of the rows, that the cursor is on."""
        return items[self.cursor_row] if 0 <= self.cursor_row < len(items) else None
