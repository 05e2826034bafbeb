"""Where the focus is on the screen. The terminal's cursor is put there, for a magnifier to follow."""

from textual.geometry import Offset
from textual.widget import Widget


def focus_point(widget: Widget) -> Offset:
    # Only text fields have it, and importing their classes would slow the start.
    if isinstance(cursor := getattr(widget, "cursor_screen_offset", None), Offset):
        return cursor
    region = widget.content_region
    return region.offset + region.size.clamp_offset(_in_content(widget) - widget.scroll_offset)


def _in_content(widget: Widget) -> Offset:
    if isinstance(own := getattr(widget, "focus_offset", None), Offset):
        return own
    from textual.widgets import DataTable, OptionList  # the first screen has neither

    if isinstance(widget, DataTable):
        before = widget.ordered_columns[: widget.cursor_column] if widget.cursor_type == "cell" else []
        header = widget.header_height if widget.show_header else 0
        above = sum(row.height for row in widget.ordered_rows[: widget.cursor_row])
        return Offset(sum(column.get_render_width(widget) for column in before), header + above)
    if isinstance(widget, OptionList):
        return Offset(0, widget._index_to_line.get(widget.highlighted or 0, 0))
    return widget.scroll_offset
