"""What every page does: load off the UI thread, whenever the view or the study changes."""

from asyncio import sleep
from collections.abc import AsyncIterator, Callable, Sequence
from functools import partial
from itertools import chain, repeat
from time import monotonic

from textual.worker import Worker

from disability_affect.domain.filters import Selection
from disability_affect.domain.records import Excerpt
from disability_affect.store.queries.searching import search_further
from disability_affect_tui.explorer import screens
from disability_affect_tui.explorer.actions import Action
from disability_affect_tui.explorer.background import query
from disability_affect_tui.explorer.pages import PAGES, pages_of
from disability_affect_tui.explorer.parts import Part, plain

_FIRST_RESULTS_SECONDS = 0.05
_MORE_RESULTS_SECONDS = 0.4
_LONGEST_WAIT_SECONDS = 3


class TabPage(Part):
    DEFAULT_CSS = "TabPage { width: 1fr; height: 1fr; }"

    _loader: Worker[None] | None = None
    unfinished = ""  # what is still being worked out, and how far it has come

    minds_who_is_compared = False  # its figures would mislead if the sides were about different people
    about = ""  # what its details say, if it has no method

    @property
    def scopes(self) -> tuple[str, ...]:
        """Those of the actions that work here, the nearest first."""
        name = self.id or ""
        return tuple(dict.fromkeys([name, PAGES[name].tab]))

    def hint_for(self, action: Action) -> str:
        """Its word in the bottom line, or none where it would do nothing."""
        if action.name == "other_side":
            return "pages" if pages_of(PAGES[self.id or ""].tab)[1:] else ""
        return "" if action.name == "details" else action.hint

    def action_other_side(self) -> None:
        """A page with two sides goes to the other."""

    def action_details(self) -> None:
        self.app.push_screen(screens.dialog.TextPage(PAGES[self.id or ""].title, plain(self.about)))

    async def action_open(self) -> None:
        """What Enter does."""

    async def on_option_list_option_selected(self) -> None:
        await self.action_open()

    async def on_data_table_row_selected(self) -> None:
        await self.action_open()

    @property
    def is_loading(self) -> bool:
        return self._loader is not None and not self._loader.is_finished

    def reload(self) -> None:
        """A newer load replaces an unfinished one."""
        self._loader = self.run_worker(self._load_or_report, group="load", exclusive=True)

    async def until_loaded(self) -> None:
        """Or for a while, as the explorer takes no key meanwhile."""
        deadline = monotonic() + _LONGEST_WAIT_SECONDS
        while self.is_loading and monotonic() < deadline:
            await sleep(0.01)

    async def _load_or_report(self) -> None:
        with self.explorer.failures_shown():
            await self.load()
        if not self.view.paused:
            self.report("")
        self.explorer.note_loading(is_slow=False)

    def report(self, unfinished: str) -> None:
        if unfinished != self.unfinished:
            self.unfinished = unfinished
            self.explorer.redraw_bars()

    async def searching(self, selections: Sequence[Selection]) -> AsyncIterator[list[Selection]]:
        """The selections as their search gets further: until it ends, or once if the reader has stopped it."""
        paused = self.view.paused
        for seconds in [0.0] if paused else chain([_FIRST_RESULTS_SECONDS], repeat(_MORE_RESULTS_SECONDS)):
            search = partial(search_further, self.study.store)
            reached = [await query(self.study, search, item, seconds) for item in selections]
            shares = [item.unfinished.share for item in reached if item.unfinished]
            self.report(f"Searched {int(min(shares) * 100)}% of the posts" if shares else "")
            yield reached
            if not shares:
                return

    async def search_to_the_end(
        self, selections: Sequence[Selection], meanwhile: Callable[[], object]
    ) -> bool:
        """For figures, which would mislead if they came from a part. False if the reader has stopped it."""
        async for _ in self.searching(selections):
            if self.unfinished:
                meanwhile()
        return not self.unfinished

    async def load(self) -> None:
        raise NotImplementedError

    def take_focus(self) -> None:
        raise NotImplementedError

    def picked_for_export(self) -> tuple[str, Sequence[Excerpt]]:
        """What the export dialog offers first on this page, and its name."""
        return "", ()

    def tick(self) -> None:
        """Called a few times a second while the page is shown."""
