"""The posts closest to one post. The list improves for as long as it is open."""

from functools import partial

from textual.app import ComposeResult
from textual.widgets import Static

from disability_affect.analysis.words.closest import closest_so_far, match_table
from disability_affect.domain.comparison import Pool, name_of
from disability_affect.domain.records import Post
from disability_affect.domain.view_results import Closest
from disability_affect.present.cells import TextTable, text_table
from disability_affect.runtime.jobs import Job
from disability_affect_tui.explorer.background import read_in_background
from disability_affect_tui.explorer.base import ExplorerBase
from disability_affect_tui.explorer.parts import plain, update
from disability_affect_tui.explorer.screens.dialog import Dialog
from disability_affect_tui.explorer.widgets.table import Table
from disability_affect_tui.shared.view import Place, View

_LISTED = 10


class ClosestPosts(Dialog[Place]):
    DEFAULT_CSS = "ClosestPosts Table { height: auto; }"

    def __init__(self, post: Post, among: Pool) -> None:
        heading = f"The closest posts in {name_of(among)}"
        super().__init__(heading, "up and down move · enter opens · esc stops and closes")
        self._post = post
        self._among = among
        self._job = Job()
        self.found: Closest | None = None
        self.table = Table("Post", "Similarity", "Shared terms")
        self.note = Static("Working…", classes="hint")

    def body(self) -> ComposeResult:
        yield from (self.table, self.note, self.status)

    def on_mount(self) -> None:
        self.run_worker(self._load(), group="load")
        self.set_interval(0.5, self._show_note)

    def on_data_table_row_selected(self) -> None:
        if match := self.table.chosen(self.found.matches if self.found else ()):
            self.close(Place(0, match.post.key))

    async def _load(self) -> None:
        results = closest_so_far(self.study.store, self._post, self._among, _LISTED, self._job)
        with self.failures_shown():
            while found := await read_in_background(self.study, partial(next, results, None), self._job):
                self.found = found
                self.table.show(self._as_table(found).rows)
                self._show_note()

    def _as_table(self, found: Closest) -> TextTable:
        return text_table(match_table(found, self._among))

    def _show_note(self) -> None:
        if found := self.found:
            provisional = (
                f"Provisional: these are the closest of {found.posts_compared:,} out of {found.posts:,} posts.\n"
                f"{self._job.progress}"
            )
            update(self.note, plain(self._as_table(found).note if found.finished else provisional))


def open_closest(explorer: ExplorerBase, post: Post, among: Pool, view: View, side: int) -> None:
    """The chosen post opens on that side of the view."""
    explorer.ask(
        ClosestPosts(post, among), lambda place: explorer.call_later(explorer.read_posts, view, side, place)
    )
