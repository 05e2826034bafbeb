"""A few text fields and one thing to do with them."""

from asyncio import to_thread
from collections.abc import Callable, Mapping

from textual.app import ComposeResult
from textual.widgets import Input

from disability_affect.domain.text import one_line
from disability_affect_tui.explorer.screens.dialog import Dialog, Field, buttons, hint


class SmallForm(Dialog[str]):
    """`act` gets the fields' values, on a thread. What it returns is shown, and is the dialog's result."""

    def __init__(
        self, heading: str, values: Mapping[str, str], note: str, accept: str, act: Callable[..., str]
    ) -> None:
        super().__init__(heading)
        self.boxes = {label: Input(one_line(value), compact=True) for label, value in values.items()}
        self._note = note
        self._accept = accept
        self._act = act

    def open(self, then: Callable[[str], object] = lambda _: None) -> None:
        self.explorer.ask(self, then)

    def body(self) -> ComposeResult:
        yield from (Field(label, box) for label, box in self.boxes.items())
        yield from (hint(self._note), self.status, buttons(accept=self._accept, close="Cancel"))

    async def action_accept(self) -> None:
        with self.failures_shown():
            outcome = await to_thread(self._act, *(box.value.strip() for box in self.boxes.values()))
            self.explorer.say(outcome)
            self.close(outcome)
