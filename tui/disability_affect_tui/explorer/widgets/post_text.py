"""The text of one post, with its highlights. It draws only the lines that are on screen."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.color import Color
from textual.geometry import Offset, Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from disability_affect.domain.records import EmotionWord
from disability_affect.domain.text import Span, search_spans, widened_to_words
from disability_affect_tui.explorer.themes import colours_of
from disability_affect_tui.explorer.widgets.post_layout import Glyph, Line, glyph_at, lay_out, row_of

_GUTTER = 1


@dataclass(frozen=True)
class Shown:
    text: str = ""
    post_key: int | None = None
    words: Sequence[tuple[EmotionWord, str]] = ()  # each with the emotion whose colour it takes
    tags: bool = False
    search: str = ""
    marks: Sequence[Span] = ()
    masks: Sequence[Span] = ()
    on_theme: Sequence[Span] = ()
    match: Span | None = None  # the one that the reader is at
    language: str | None = None


class PostText(ScrollView, can_focus=True):
    ALLOW_SELECT: ClassVar[bool] = False  # Textual's own selection knows cells, not offsets
    DEFAULT_CSS = "PostText { overflow: hidden auto; scrollbar-gutter: stable; scrollbar-size-vertical: 1; }"

    def __init__(self) -> None:
        super().__init__()
        self.shown = Shown()
        self.passage: Span | None = None
        self.lines: list[Line] = []
        self._base = Style()
        self._wrapped_to = 0
        self._revealed = 0
        self._style_at: dict[int, Style] = {}

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self._paint())

    def show(self, shown: Shown) -> None:
        """The same post keeps its scroll position."""
        if shown == self.shown:
            return
        same_post = shown.post_key == self.shown.post_key
        top = self.top_offset if same_post else 0
        has_moved = not same_post or shown.match != self.shown.match
        self.shown = shown
        self._wrap(top)
        self._paint()
        if shown.match and has_moved:
            self.call_after_refresh(self._reveal_the_match)

    def _reveal_the_match(self) -> None:
        if self.shown.match:
            start, end = self.shown.match
            self.reveal(end - 1)
            self.reveal(start)

    @property
    def top_offset(self) -> int:
        return next((line[0].start for line in self.lines[self.scroll_offset.y :] if line), 0)

    @property
    def focus_offset(self) -> Offset:
        """The end of the selection that moved last, or else the top of what is in sight."""
        if not (self.passage and self.lines):
            return Offset(_GUTTER, self.scroll_offset.y)
        row = row_of(self.lines, self._revealed)
        return Offset(
            _GUTTER + sum(glyph.width for glyph in self.lines[row] if glyph.end <= self._revealed), row
        )

    def reveal(self, offset: int) -> None:
        self._revealed = offset
        row = row_of(self.lines, offset)
        top = self.scroll_offset.y
        height = max(1, self.size.height)
        if not top <= row < top + height:
            self._scroll_to_row(row if row < top else row - height + 1)

    def glyph_under(self, event: events.MouseEvent) -> Glyph | None:
        return glyph_at(self.lines, event.y + self.scroll_offset.y, event.x - _GUTTER)

    def emotions_at(self, offset: int) -> tuple[str, ...]:
        return next((word.emotions for word, _ in self.shown.words if word.start <= offset < word.end), ())

    def on_resize(self) -> None:
        if self._width != self._wrapped_to:
            self._wrap(self.top_offset)

    @property
    def _width(self) -> int:
        return max(10, self.scrollable_content_region.width - _GUTTER - 1)

    def render_lines(self, crop: Region) -> list[Strip]:
        self._base = self.rich_style  # slow to work out for each line
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        row = y + self.scroll_offset.y
        base = self._base
        if row >= len(self.lines):
            return Strip.blank(self.size.width, base)
        line = self.lines[row]
        marks = sum(start < line[-1].end and end > line[0].start for start, end in self.shown.marks if line)
        match = self.shown.match
        is_at_the_match = match and line and match[0] < line[-1].end and match[1] > line[0].start
        segments = [Segment("▌█"[marks > 1] if marks else "▸" if is_at_the_match else " ", base)]
        for style, glyphs in groupby(line, self._style_of):
            segments.append(Segment("".join([glyph.text for glyph in glyphs]), base + style))
        return Strip(segments).adjust_cell_length(self.size.width, base)

    def _style_of(self, glyph: Glyph) -> Style | None:
        if glyph.start == glyph.end:
            return Style(italic=True)
        style = self._style_at.get(glyph.start)
        selected = self.passage and self.passage[0] <= glyph.start < self.passage[1]
        return Style(reverse=True) + style if selected else style

    def _scroll_to_row(self, row: int) -> None:
        self.scroll_to(y=row, animate=False, immediate=True, force=True)

    def _wrap(self, top_offset: int) -> None:
        tagged = self.shown.words if self.shown.tags else ()
        tags = {word.end: f" ({', '.join(word.emotions)})" for word, _ in tagged}
        width = self._wrapped_to = self._width
        self.lines = lay_out(self.shown.text, width, tags)
        self.virtual_size = Size(width, len(self.lines))
        self._scroll_to_row(row_of(self.lines, top_offset) if top_offset else 0)
        self.refresh()

    def _paint(self) -> None:
        shown = self.shown
        colours = colours_of(self.app)
        layers = [(span, Style(bgcolor=colours.marked_background, underline=True)) for span in shown.marks]
        layers += [(shown.match, Style(bgcolor=colours.match_background))] if shown.match else []
        layers += [(span, Style(strike=True)) for span in shown.masks]
        hues = {name: Color.parse(hue).rich_color for name, hue in colours.emotions.items()}
        styles = {name: Style(color=hue, bold=True) for name, hue in hues.items()}
        layers += [((word.start, word.end), styles[emotion]) for word, emotion in shown.words]
        layers += [(span, Style(underline=True, italic=True)) for span in shown.on_theme]
        hits = widened_to_words(shown.text, search_spans(shown.text, shown.search))
        layers += [(span, Style(underline=True, bold=True, italic=True)) for span in hits]
        self._style_at = {}
        for (start, end), style in layers:
            for offset in range(start, end):
                below = self._style_at.get(offset)
                self._style_at[offset] = below + style if below else style
        self.refresh()
