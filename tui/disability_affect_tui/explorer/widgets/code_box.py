"""Several codes on one line, with type-ahead."""

from collections.abc import Sequence

from textual.suggester import Suggester
from textual.widgets import Input

from disability_affect_tui.explorer.actions import fixed_keys


class _LastCode(Suggester):
    def __init__(self, box: "CodeBox") -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._box = box

    async def get_suggestion(self, value: str) -> str | None:
        typed = value.rpartition(";")[2].lstrip()
        offers = self._box.offers(value)
        found = next((name for name in offers if name.lower().startswith(typed.lower())), None)
        return value + found[len(typed) :] if found and typed else None


class CodeBox(Input):
    """Down and up go through the codes that hold what was typed, the most recent first."""

    BINDINGS = fixed_keys({"down": "offer(1)", "up": "offer(-1)"})

    def __init__(self, value: str) -> None:
        placeholder = "down picks one; put ; between codes"
        super().__init__(value, placeholder, compact=True, select_on_focus=False)
        self.known: Sequence[str] = ()
        self.suggester = _LastCode(self)
        self._typed = ""
        self._filled = ""
        self._index = -1

    def offers(self, value: str) -> list[str]:
        *earlier, typed = (part.strip().lower() for part in value.split(";"))
        return [name for name in self.known if typed in name.lower() and name.lower() not in earlier]

    def what_enter_does(self) -> str:
        typed = " ".join(self.value.rpartition(";")[2].split())
        offers = self.offers(self.value)
        if not typed:
            return f"Recent codes: {', '.join(offers[:5])}" if offers else ""
        if same := [name for name in self.known if name.lower() == typed.lower()]:
            return f"Enter gives it the code “{same[0]}”."
        instead = f" Down picks “{offers[0]}” instead." if offers else ""
        return f"Enter makes a new code, “{typed}”.{instead}"

    def action_offer(self, step: int) -> None:
        if self.value != self._filled or self._index < 0:
            # After a whole code, the pick is a further code and not a replacement.
            whole = self.value.rpartition(";")[2].strip() in self.known
            self._typed = f"{self.value};" if whole else self.value
            self._index = -1 if step > 0 else 0
        if offers := self.offers(self._typed):
            self._index = (self._index + step) % len(offers)
            earlier, separator, _ = self._typed.rpartition(";")
            self.value = self._filled = f"{earlier}{separator and '; '}{offers[self._index]}"
            self.cursor_position = len(self.value)
