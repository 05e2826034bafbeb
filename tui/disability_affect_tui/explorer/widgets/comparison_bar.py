"""The bar that says what every tab compares: which real authors, which model, and about whom."""

from asyncio import sleep
from dataclasses import dataclass

from textual.content import Content
from textual.worker import Worker

from disability_affect.compare.availability import count_side, mismatch_of
from disability_affect.domain.filters import Filter, Sort
from disability_affect.domain.sides import Side, Sides
from disability_affect.open_study import OpenStudy
from disability_affect.present.notes import filter_parts, sort_titles
from disability_affect.present.sides import mismatch_in_words
from disability_affect.score.registry import declared_measures
from disability_affect_tui.explorer.background import query
from disability_affect_tui.explorer.keys import key
from disability_affect_tui.explorer.parts import MUTED, clickable, plain
from disability_affect_tui.explorer.widgets.bars import Bar
from disability_affect_tui.shared.view import View


@dataclass(frozen=True)
class _Counted:
    sizes: tuple[int, ...] = ()
    warning: str = ""


def _count(study: OpenStudy, sides: Sides) -> _Counted:
    sizes = tuple(count_side(study.store, side) for side in sides)
    return _Counted(sizes, mismatch_in_words(mismatch_of(study.store, sides)))


class ComparisonBar(Bar):
    DEFAULT_CSS = "ComparisonBar { height: auto; max-height: 4; text-wrap: wrap; }"
    _sides: Sides | None = None
    _counted = _Counted()
    _counted_for: View | None = None
    _overflow: list[int] | None = None  # by line

    def reload(self) -> None:
        self._counter: Worker[None] = self.run_worker(self._load, group="count", exclusive=True)

    def redraw(self) -> None:
        """A new layout draws the whole screen again, so it is asked for only if the bar's height may change."""
        room = self.app.size.width - 2
        overflow = [max(0, line.cell_length - room) for line in self.content().split()]
        if overflow == self._overflow:
            super().redraw()
        else:
            self.refresh(layout=True)
        self._overflow = overflow

    async def _load(self) -> None:
        study = self.study
        view = self.view
        with self.explorer.failures_shown():
            self._sides = sides = await self.explorer.sides_of(view)
            self.redraw()
            page = self.explorer.page
            # Posts come before their counts, and a page shows how far its search has come.
            while page.is_loading and (view.filter.search or page.id == "compare"):
                await sleep(0.05)
            if not view.paused:
                self._counted = await query(study, _count, study, sides)
                self._counted_for = view
                self.redraw()

    def content(self) -> Content:
        view = self.view
        is_current = self._counted_for and view.comparing_as(self._counted_for) == view
        counted = self._counted if is_current else _Counted(warning=self._counted.warning)
        parts = [*self._named_sides(counted), *self._narrowing()]
        said = self._flowed([*parts, self._progress() or plain(self._keys(), MUTED)])
        if not self._progress() and len(said.split()) > len(self._flowed(parts).split()):
            said = self._flowed(parts)  # the keys are not worth a line
        lines = [clickable(said, "app.compare")]
        if counted.warning and self.explorer.page.minds_who_is_compared:
            lines.append(plain(counted.warning, "$text-warning"))
        return Content("\n").join(lines)

    def _flowed(self, parts: list[Content]) -> Content:
        """A line breaks between two parts, and not between a label and its value."""
        lines = parts[:1]
        for part in parts[1:]:
            longer = lines[-1] + "  " + part
            lines[-1:] = [longer] if longer.cell_length <= self.app.size.width - 2 else [lines[-1], part]
        return Content("\n").join(lines)

    def _named_sides(self, counted: _Counted) -> list[Content]:
        if self._sides is None:
            return []
        left, right = self._sides
        sizes = [f" ({size:,})" for size in counted.sizes] or ["", ""]
        is_by_people = all(corpus.kind == "real" for corpus in left.corpora)
        return [
            _labelled("Real authors" if is_by_people else "Posts", _name(left), sizes[0]),
            _labelled("against", _name(right), sizes[1]),
        ]

    def _narrowing(self) -> list[Content]:
        view = self.view
        fields = filter_parts(view.filter)
        parts = [_labelled("about", fields.pop("disability", "anyone"))]
        parts += [
            _labelled(name, f"“{value}”" if name == "search" else value) for name, value in fields.items()
        ]
        if view.widened:
            parts.append(_labelled("real side", f"any {' or '.join(view.widened)}"))
        if view.sort != Sort():
            title = sort_titles(declared_measures()).get(view.sort.by, view.sort.by)
            parts.append(
                _labelled("sorted by", f"{title}, {'highest' if view.sort.descending else 'lowest'} first")
            )
        return parts

    def _progress(self) -> Content | None:
        if unfinished := self.explorer.page.unfinished:
            escape = key("app.back")
            way_on = f"Stopped: {escape} carries on." if self.view.paused else f"Press {escape} to stop."
            return plain(f"{unfinished}. {way_on}", "bold $text-warning")
        return plain("Updating…", "bold $text-warning") if self.explorer.is_slow_to_load else None

    def _keys(self) -> str:
        if self.view.filter.changed(disability=()) != Filter():
            return f"{key('app.compare')} changes, {key('app.clear_filter')} clears"
        return f"{key('app.compare')} changes"


def _name(side: Side) -> str:
    if side.is_everyone and side.corpora[0].kind == "real":
        return "all"
    return side.name or "none yet"


def _labelled(label: str, value: str, after: str = "") -> Content:
    return Content.assemble(f"{label}: ", plain(value, "bold"), after)
