"""Values of which several can be ticked. In the filter, each shows the posts that it leaves."""

from collections.abc import Mapping, Sequence

from textual.content import Content
from textual.style import Style

from disability_affect_tui.explorer.actions import fixed_keys
from disability_affect_tui.explorer.parts import MUTED, plain
from disability_affect_tui.explorer.widgets.picker import Picker


class ValuePicker(Picker):
    """Until a value is ticked, the filter follows the cursor."""

    BINDINGS = fixed_keys({"space": "tick", "backspace,delete,home": "clear"})

    def __init__(
        self, field: str, choices: Sequence[str], chosen: Sequence[str], nothing: str = "any"
    ) -> None:
        super().__init__(choices, next(iter(chosen), None), nothing=nothing, id=field)
        self._ticked = list(chosen) if len(chosen) > 1 else []
        self._counts: Mapping[str, Sequence[int | None]] = {}

    @property
    def chosen(self) -> list[str]:
        return self._ticked or list(filter(None, [self.value]))

    def show_counts(self, counts: Mapping[str, Sequence[int | None]]) -> None:
        self._counts = counts
        self.refresh(layout=True)

    def action_tick(self) -> None:
        if self.value is None:
            self._ticked = []
        elif self.value in self._ticked:
            self._ticked = [value for value in self._ticked if value != self.value]
        else:
            self._ticked = [*self._ticked, self.value]
        self.action_pick(self._index)

    def action_clear(self) -> None:
        self._ticked = []
        self.action_pick(0)

    def action_click(self, index: int) -> None:
        """A second click on a value ticks it, and after that every click does."""
        ticks = self._ticked or index == self._index
        self._index = index
        if ticks:
            self.action_tick()
        else:
            self.action_pick(index)

    def on_resize(self) -> None:
        self.refresh(layout=True)

    def render(self) -> Content:
        """Left to itself, a line would break between a value and its counts."""
        first, *others = map(self._choice, range(len(self._values)))
        lines = [first]
        for choice in others:
            longer = lines[-1] + "  " + choice
            lines[-1:] = [longer] if longer.cell_length <= (self.size.width or 80) else [lines[-1], choice]
        return Content("\n").join(lines)

    def _choice(self, index: int) -> Content:
        value = self._values[index] or ""
        at_cursor = index == self._index
        name = f"✓{value}" if value in self._ticked else self._labels[index]
        style = "bold $text-accent" if value in self.chosen or (at_cursor and not self.chosen) else ""
        counts = "/".join("–" if count is None else f"{count:,}" for count in self._counts.get(value, ()))
        label = plain(f"[{name}]" if at_cursor else name, style)
        if counts:
            label += plain(f" {counts}", MUTED)
        return label.stylize(Style.from_meta({"@click": f"click({index})"}))
