"""The one-line bars around the tabs: tab names, the emotion legend and the key hints."""

from collections.abc import Sequence

from textual.content import Content

from disability_affect.domain.paper_measures import EMOTIONS
from disability_affect_tui.explorer.actions import ACTIONS_BY_ID, Action, actions_in
from disability_affect_tui.explorer.keys import key, key_names, keys_of
from disability_affect_tui.explorer.pages import PAGES, TABS
from disability_affect_tui.explorer.parts import MUTED, Part, clickable, plain
from disability_affect_tui.explorer.themes import colours_of
from disability_affect_tui.explorer.widgets.page_list import PageList

_ROOMY = 76  # columns
_FEWEST_HINTS = 4  # of the page, before those that work anywhere give way


class Bar(Part):
    DEFAULT_CSS = """
    Bar {
        height: 1;
        padding: 0 1;
        text-wrap: nowrap;
        text-overflow: ellipsis;
    }
    """
    auto_links = False

    _drawn = Content()

    def redraw(self) -> None:
        """Only on a change, since under a dialog each refresh draws the whole screen again."""
        if not self.content().is_same(self._drawn):
            self.refresh()

    def render(self) -> Content:
        self._drawn = self.content()
        return self._drawn

    def content(self) -> Content:
        raise NotImplementedError


class TabBar(Bar):
    DEFAULT_CSS = "TabBar { background: $panel; padding: 0 1 0 0; }"

    def __init__(self, is_first_start: bool) -> None:
        super().__init__()
        self.is_first_start = is_first_start

    def content(self) -> Content:
        explorer = self.explorer
        names = Content()
        gap = " " if self.size.width >= _ROOMY else ""
        for name in TABS:
            style = "bold reverse" if name == PAGES[explorer.page.id or ""].tab else ""
            label = plain(f" {key(f'app.tab_{name}')} {name.capitalize()}{gap}", style)
            names += clickable(label, f"app.show_tab('{name}')")
        room = self.size.width - names.cell_length
        study = f"Study: {self.study.name}"
        statuses = self._job_statuses()
        wordings = [*(f"{status}  {study}" for status in statuses[:1]), *statuses, study, self.study.name]
        said = next((text for text in wordings if len(text) < room), "")
        status = plain(said.rjust(room), "bold" if explorer.queue.active else MUTED)
        return names + clickable(status, "app.studies")

    def _job_statuses(self) -> list[str]:
        """What to say of the jobs, from the fullest wording to the shortest."""
        queue = self.explorer.queue
        if active := queue.active:
            progress = active[0].job.progress
            more = f" (+{len(active) - 1})" if len(active) > 1 else ""
            shorter = " · ".join(filter(None, [progress.amount(), progress.time_left()]))
            share = f"{progress.done / progress.total:.0%}" if progress.total else "…"
            return [*(f"{text}{more}" for text in (progress, shorter, progress.amount()) if text), share]
        if queue.jobs and queue.jobs[-1].status == "failed":
            return [f"A job failed: press {key('app.tab_sources')}", "!"]
        return ["With a screen reader, start with --plain", "Speech: --plain"] if self.is_first_start else []


class Legend(Bar):
    def content(self) -> Content:
        colours = colours_of(self.app).emotions
        lit = self.view.emotions
        gap = "  " if self.size.width >= 86 else " "
        return Content(gap).join(
            clickable(
                plain(f"■ {name}", f"bold {colours[name]}") if name in lit else plain(f"□ {name}", MUTED),
                f"app.toggle_emotion('{name}')",
            )
            for name in EMOTIONS
        )


class KeyHints(Bar):
    DEFAULT_CSS = "KeyHints { background: $panel; }"

    def content(self) -> Content:
        page = self.explorer.page
        here = actions_in(*page.scopes[:1] if page.scopes[0] == "selecting" else page.scopes)
        if isinstance(self.screen.focused, PageList):
            local = [_hint("up down", "choose a page", "down"), _hint("enter", "go to it", "enter")]
        else:
            local = self._hints([*here, *_named("back", "other_side", "details")])
        always = self._hints(_named("menu"))
        last = self._hints(_named("help", "quit"))
        general = self._hints(_named("compare", "export", "search"))
        # Where room is short, the later hints of each group give way.
        while True:
            line = Content("  ").join([*local, *always, *general, *last])
            if line.cell_length <= self.size.width or not local:
                return line
            (local if len(local) > _FEWEST_HINTS or not general else general).pop()

    def _hints(self, actions: Sequence[Action]) -> list[Content]:
        words = ((action, self.explorer.page.hint_for(action)) for action in actions if keys_of(action))
        return [_hint(key_names(action)[0], word, keys_of(action)[0]) for action, word in words if word]


def _named(*names: str) -> list[Action]:
    return [ACTIONS_BY_ID[f"app.{name}"] for name in names]


def _hint(name: str, word: str, pressed: str) -> Content:
    return clickable(
        Content.assemble((name, "bold $text-accent"), f" {word}"), f"app.simulate_key('{pressed}')"
    )
