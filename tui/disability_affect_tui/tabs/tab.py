"""What every tab does: load off the UI thread, whenever the view or the study changes."""

from textual.worker import Worker

from disability_affect_tui.parts import Part


class ExplorerTab(Part):
    DEFAULT_CSS = "ExplorerTab { height: 1fr; }"

    _loader: Worker[None] | None = None

    @property
    def key_scope(self) -> str:
        return self.id or ""

    @property
    def is_loading(self) -> bool:
        return self._loader is not None and not self._loader.is_finished

    def reload(self) -> None:
        """A newer load replaces an unfinished one."""
        self._loader = self.run_worker(self._load_or_report, group="load", exclusive=True)

    async def _load_or_report(self) -> None:
        with self.explorer.failures_shown():
            await self.load()

    async def load(self) -> None:
        raise NotImplementedError

    def take_focus(self) -> None:
        raise NotImplementedError

    def tick(self) -> None:
        """Called a few times a second while the tab is shown."""
