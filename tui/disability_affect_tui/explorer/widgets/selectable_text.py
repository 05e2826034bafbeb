"""Selecting a passage of a post, by sentence and word or with the mouse."""

from textual import events
from textual.message import Message

from disability_affect.domain.splitting import sentence_spans
from disability_affect.domain.text import Span, word_spans
from disability_affect_tui.explorer.actions import actions_in, bindings, fixed_keys
from disability_affect_tui.explorer.widgets.post_layout import Glyph
from disability_affect_tui.explorer.widgets.post_text import PostText, Shown

_ONLY_WHILE_SELECTING = {action.call.partition("(")[0] for action in actions_in("selecting")}


class SelectableText(PostText):
    BINDINGS = bindings("selecting")
    BINDINGS += fixed_keys({"up": "scroll_up", "down": "scroll_down"})

    class PassageChanged(Message):
        pass

    class MarkWanted(Message):
        pass

    _dragging_from: Glyph | None = None

    @property
    def _sentences(self) -> list[Span]:
        return sentence_spans(self.shown.text, self.shown.language)

    def show(self, shown: Shown) -> None:
        if shown.post_key != self.shown.post_key:
            self.select(None)
        super().show(shown)

    def select(self, passage: Span | None) -> None:
        if passage != self.passage:
            self.passage = passage
            self.refresh()
            self.post_message(self.PassageChanged())

    def start_selecting(self) -> None:
        """At the match, or else at the first sentence in sight."""
        if self.shown.match:
            self._select_and_reveal(self.shown.match)
        elif sentences := self._sentences:
            visible = (span for span in sentences if span[0] >= self.top_offset)
            self._select_and_reveal(next(visible, sentences[-1]))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.passage is not None or action not in _ONLY_WHILE_SELECTING

    def action_mark(self) -> None:
        self.post_message(self.MarkWanted())

    def action_stop_selecting(self) -> None:
        self.select(None)

    def action_sentence(self, step: int) -> None:
        assert self.passage
        start, end = self.passage
        sentences = self._sentences[::step]
        further = (span for span in sentences if (span[0] >= end if step > 0 else span[1] <= start))
        self._select_and_reveal(next(further, self.passage))

    def action_move_end(self, unit: str, step: int) -> None:
        assert self.passage
        start, end = self.passage
        spans = (self._sentences if unit == "sentence" else word_spans(self.shown.text))[::step]
        end = next((edge for _, edge in spans if (edge - end) * step > 0 and edge > start), end)
        self.select((start, end))
        self.reveal(end - 1)

    def action_move_start(self, step: int) -> None:
        assert self.passage
        start, end = self.passage
        spans = word_spans(self.shown.text)[::step]
        start = next((edge for edge, _ in spans if (edge - start) * step > 0 and edge < end), start)
        self.select((start, end))
        self.reveal(start)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button == 1:
            self.select(None)
            self._dragging_from = self.glyph_under(event)
            self.capture_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        glyph = self.glyph_under(event)
        anchor = self._dragging_from
        if glyph and anchor and (glyph != anchor or self.passage):
            start, end = min(anchor.start, glyph.start), max(anchor.end, glyph.end)
            dragged = self.shown.text[start:end]
            start += len(dragged) - len(dragged.lstrip())
            self.select((start, start + len(dragged.strip())) if dragged.strip() else None)
            self.reveal(glyph.start)
        self.tooltip = (", ".join(self.emotions_at(glyph.start)) or None) if glyph and not anchor else None

    def on_mouse_up(self) -> None:
        self._dragging_from = None
        self.release_mouse()

    def _select_and_reveal(self, passage: Span) -> None:
        self.select(passage)
        self.reveal(passage[1] - 1)
        self.reveal(passage[0])
