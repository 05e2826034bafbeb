"""Importing posts from a file or a folder."""

from collections.abc import Callable
from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.widgets import Input

from disability_affect.domain.distress import CONTENT_NOTE
from disability_affect.domain.errors import UsageError
from disability_affect.domain.import_options import DATE_ORDERS
from disability_affect.ingest.operations import import_files
from disability_affect.operations.declaration import Task
from disability_affect_tui.explorer.screens.dialog import Field, buttons, field_meaning
from disability_affect_tui.explorer.screens.job_form import JobForm
from disability_affect_tui.explorer.widgets.picker import Picker
from disability_affect_tui.shared.typed import typed_path, typed_value

_BOXES = {
    "File or folder": "a dump, a table, JSON or a folder; * matches many",
    "Corpus": "named after the file",
    "Disability": "from a column, the subreddit or the text",
    "Subreddit": "all; or such as: blind, deaf",
    "Since": "such as 2020-01-01",
    "Until": "such as 2024-12-31",
    "Text column": "recognised",
    "Id column": "recognised; none makes ids from the text",
    "Date column": "recognised",
    "Column": "recognised; or such as: disability=diagnosis",
    "Sheet": "recognised",
    "Encoding": "recognised",
    "Rules": "the built-in ones; or your own .toml",
}


class ImportFiles(JobForm):
    operation = import_files

    def __init__(self) -> None:
        super().__init__("Import posts", "up and down move · enter previews · esc closes")
        self.boxes = {label: Input(placeholder=hint, compact=True) for label, hint in _BOXES.items()}
        self.pickers = {
            "Written by": Picker(["a model"], nothing="real people"),
            "With title": Picker(["score both"], nothing="score the body"),
            "Comments": Picker(["keep"], nothing="drop"),
            "Date order": Picker(list(DATE_ORDERS), nothing="recognised"),
            "Entities": Picker(["unescape", "keep"], nothing="by the source"),
        }

    def body(self) -> ComposeResult:
        boxes = [Field(label, box) for label, box in self.boxes.items()]
        pickers = [Field(label, picker) for label, picker in self.pickers.items()]
        yield from (*boxes[:2], *pickers[:2], *boxes[2:], *pickers[2:])
        yield from (field_meaning(), self.status, buttons(accept="Preview", close="Cancel"))

    def warnings(self) -> list[str]:
        return [CONTENT_NOTE] if self.explorer.must_warn and not self.pickers["Written by"].value else []

    def read_form(self) -> Callable[[], Task[Any]]:
        typed = {label: box.value.strip() for label, box in self.boxes.items()}
        if not (file := typed.pop("File or folder")):
            raise UsageError("Type the file's path, or drag the file here.")
        path = typed_path(file)
        paths = (sorted(path.parent.glob(path.name)) if "*" in path.name else []) or [path]
        values: dict[str, object] = {
            "files": paths,
            "corpus": paths[0].name.partition(".")[0],
            "generated": bool(self.pickers["Written by"].value),
            "with_title": bool(self.pickers["With title"].value),
            "comments": bool(self.pickers["Comments"].value),
            "date_order": self.pickers["Date order"].value,
            "entities": self.pickers["Entities"].value,
        }
        for label, text in typed.items():
            option = import_files.options[label.lower().replace(" ", "_")]
            if text:
                values[option.name] = typed_value(option, text)
        return partial(import_files.task, values)
