"""Excerpts: everything that has been marked."""

from asyncio import to_thread
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from disability_affect.analysis.marking import excerpts_to_export, mark
from disability_affect.records import Excerpt
from disability_affect.store.excerpts import remove_excerpt
from disability_affect.text import count_of
from disability_affect_tui.actions import bindings
from disability_affect_tui.parts import MUTED, plain
from disability_affect_tui.screens.excerpt_notes import ExcerptNotes
from disability_affect_tui.tabs.tab import ExplorerTab
from disability_affect_tui.widgets.table import Table


class ExcerptsTab(ExplorerTab):
    BINDINGS: ClassVar[list[BindingType]] = bindings("excerpts")
    DEFAULT_CSS = """
    ExcerptsTab {
        & > Static { padding: 0 1; }
        & > Table { height: 1fr; }
        & > VerticalScroll { height: 40%; border: round $foreground 40%; padding: 0 1; }
    }
    """

    def __init__(self) -> None:
        super().__init__(id="excerpts")
        self.excerpts: list[Excerpt] = []
        self.removed: list[Excerpt] = []
        self.overview, self.table, self.detail = Static(), Table("Post", "Kind", "Codes", "Quote"), Static()

    def compose(self) -> ComposeResult:
        yield from (self.overview, self.table, VerticalScroll(self.detail))

    def take_focus(self) -> None:
        self.screen.set_focus(self.table)

    @property
    def chosen(self) -> Excerpt | None:
        return self.table.chosen(self.excerpts)

    async def load(self) -> None:
        self.excerpts, left_out = await to_thread(excerpts_to_export, self.explorer.study)
        overview = f"{count_of(len(self.excerpts), 'excerpt')}, whatever the filter. Press e to export."
        if left_out:
            overview += f" {left_out} more from the sample are kept apart: `export --sample` writes those."
        self.overview.update(
            plain(overview if self.excerpts else "Nothing is marked yet. Press 1, then m on a post.")
        )
        self.table.show(
            [
                (item.post.id, item.post.corpus.role, "; ".join(item.codes), item.quote)
                for item in self.excerpts
            ]
        )
        self.on_data_table_row_highlighted()

    def on_data_table_row_highlighted(self) -> None:
        excerpt = self.chosen
        self.query_one(VerticalScroll).display = excerpt is not None
        if excerpt:
            about = f"{excerpt.post.corpus.source}. Characters {excerpt.start} to {excerpt.end}."
            memo = [plain("Memo: ", "bold") + plain(excerpt.memo)] if excerpt.memo else []
            self.detail.update(Content("\n").join([plain(about, MUTED), *memo, plain(excerpt.quote)]))

    async def on_data_table_row_selected(self) -> None:
        await self.action_open()

    async def action_open(self) -> None:
        if self.chosen:
            await self.explorer.compare.open_excerpt(self.chosen)

    def action_edit(self) -> None:
        if self.chosen:
            self.app.push_screen(ExcerptNotes(self.chosen))

    async def action_remove(self) -> None:
        if self.chosen:
            await self.remove_excerpt(self.chosen)
            await self.load()

    async def remove_excerpt(self, excerpt: Excerpt) -> None:
        with self.explorer.failures_shown():
            await to_thread(remove_excerpt, self.explorer.study, excerpt.key)
            self.removed.append(excerpt)
            self.explorer.say("Excerpt removed. Press u in Excerpts to put it back.")

    async def action_restore(self) -> None:
        if not self.removed:
            self.explorer.say("There is no removed excerpt to put back.")
            return
        with self.explorer.failures_shown():
            excerpt = self.removed[-1]
            span = (excerpt.start, excerpt.end)
            await to_thread(mark, self.explorer.study, excerpt.post, span, excerpt.codes, excerpt.memo)
            self.removed.pop()
            await self.load()
