"""Exporting the marked excerpts."""

from asyncio import to_thread
from collections.abc import Sequence
from pathlib import Path

from textual.app import ComposeResult
from textual.widgets import Input

from disability_affect.export.files import FORMATS, FileInTheWay, export_excerpts
from disability_affect.records import SAMPLE_NOTICE, Excerpt
from disability_affect.text import count_of
from disability_affect_tui.screens.dialog import Confirm, Dialog, buttons, field, hint, typed_path
from disability_affect_tui.widgets.picker import Picker


class Export(Dialog[None]):
    def __init__(self, excerpts: Sequence[Excerpt]) -> None:
        super().__init__(f"Export {count_of(len(excerpts), 'excerpt')}")
        self._excerpts = excerpts
        self.file = Input("excerpts.csv", compact=True)

    def body(self) -> ComposeResult:
        yield field("File", self.file)
        yield field("Format", Picker([suffix[1:] for suffix in FORMATS]))
        kinds = {excerpt.post.corpus.kind for excerpt in self._excerpts}
        if "real" in kinds:
            yield hint(
                "A word-for-word quote can be searched back to the person who wrote it. Share it with care."
            )
        if "sample" in kinds:
            yield hint(f"{SAMPLE_NOTICE} The file says so too.")
        yield from (self.status, buttons(accept="Export", close="Cancel"))

    def on_picker_changed(self, event: Picker.Changed) -> None:
        name = self.file.value.strip()
        self.file.value = f"{name.removesuffix(Path(name).suffix) or 'excerpts'}.{event.picker.value}"

    async def action_accept(self) -> None:
        await self._export(overwrite=False)

    async def _export(self, overwrite: bool) -> None:
        with self.failures_shown():
            path = typed_path(self.file.value)
            try:
                await to_thread(export_excerpts, self.explorer.study, self._excerpts, path, overwrite)
            except FileInTheWay:
                question = Confirm("Replace the file?", f"{path} already exists.", "Replace", cautious=True)
                self.explorer.ask(question, lambda _: self.call_later(self._export, True))
                return
            self.explorer.say(f"Exported {count_of(len(self._excerpts), 'excerpt')} to {path}")
            self.close()
