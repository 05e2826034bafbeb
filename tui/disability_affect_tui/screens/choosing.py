"""Dialogs that pick from a list."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import OptionList, SelectionList

from disability_affect.measures import EMOTIONS
from disability_affect_tui.colours import colours_for
from disability_affect_tui.parts import plain
from disability_affect_tui.screens.dialog import Dialog, Result, hint

LIST_KEYS: list[BindingType] = [
    Binding("j", "focused.cursor_down", show=False),
    Binding("k", "focused.cursor_up", show=False),
]


class Choose(Dialog[Result]):
    BINDINGS: ClassVar[list[BindingType]] = LIST_KEYS
    DEFAULT_CSS = "Choose OptionList { max-height: 70vh; }"

    def __init__(
        self, heading: str, options: Mapping[str, Result], current: Result | None, note: str = ""
    ) -> None:
        super().__init__(heading, "up and down move · enter chooses · esc closes")
        self.options, self._current, self._note = options, current, note

    def body(self) -> ComposeResult:
        values = list(self.options.values())
        choices = OptionList(*map(plain, self.options), compact=True)
        choices.highlighted = values.index(self._current) if self._current in values else 0
        yield choices
        if self._note:
            yield hint(self._note)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.close(list(self.options.values())[event.option_index])


class ChooseEmotions(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = LIST_KEYS
    DEFAULT_CSS = "ChooseEmotions > Vertical.frame { width: 44; }"

    def __init__(self) -> None:
        super().__init__("Highlighted emotions", "space switches · esc closes")

    def body(self) -> ComposeResult:
        lit = self.explorer.view.emotions
        yield SelectionList[str](*((self._label(name), name, name in lit) for name in EMOTIONS), compact=True)
        yield hint("This changes no score.")

    def on_selection_list_selected_changed(self, event: SelectionList.SelectedChanged[str]) -> None:
        choices = event.selection_list
        self.explorer.set_view(replace(self.explorer.view, emotions=frozenset(choices.selected)))
        for index, name in enumerate(EMOTIONS):
            choices.replace_option_prompt_at_index(index, self._label(name))

    def _label(self, emotion: str) -> Content:
        # The list's own tick differs from its blank in colour alone.
        state = "on" if emotion in self.explorer.view.emotions else "off"
        return plain(f"{emotion:<14}{state}", colours_for(self.app.current_theme.dark).emotions[emotion])
