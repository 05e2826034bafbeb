"""The codebook: add, edit, merge and delete codes, and pass them to other programs."""

from asyncio import to_thread

from textual.app import ComposeResult
from textual.widgets import Static

from disability_affect.coding import operations
from disability_affect.coding.store.codes import read_codes
from disability_affect.domain.records import Code
from disability_affect.domain.text import count_of, one_line
from disability_affect.runtime.jobs import Job
from disability_affect_tui.explorer.actions import bindings
from disability_affect_tui.explorer.keys import key
from disability_affect_tui.explorer.parts import plain
from disability_affect_tui.explorer.screens.operation_form import OperationForm
from disability_affect_tui.explorer.screens.small_form import SmallForm
from disability_affect_tui.explorer.tabs.page import TabPage
from disability_affect_tui.explorer.widgets.table import Table
from disability_affect_tui.explorer.wording import for_the_explorer


class CodebookPage(TabPage):
    BINDINGS = bindings("codebook")
    DEFAULT_CSS = "CodebookPage > Static { padding: 0 1; } CodebookPage > Table { height: 1fr; }"
    about = "Every code of the study. Removing or merging one keeps its excerpts, and can be undone."

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.codes: list[Code] = []
        self.overview = Static("Reading the codes…")
        self.table = Table("Code", "Excerpts", "Description")

    def compose(self) -> ComposeResult:
        yield from (self.overview, self.table)

    def take_focus(self) -> None:
        self.screen.set_focus(self.table)

    async def load(self) -> None:
        self.codes = await to_thread(read_codes, self.study.store)
        self.table.show(
            ("· " * code.depth + code.name, str(code.excerpts), code.description) for code in self.codes
        )
        menu = (
            f"Press {key('app.menu')} to add one, import some, or take a starter set from the study's themes."
        )
        self.overview.update(plain(f"{count_of(len(self.codes), 'code')}. {menu}"))

    async def action_open(self) -> None:
        self._edit(self.table.chosen(self.codes))

    def action_new(self) -> None:
        self._edit(None)

    def action_merge(self) -> None:
        if code := self.table.chosen(self.codes):
            heading = f"Merge {code.name}"
            OperationForm(
                "code",
                heading,
                {"merge_into": ""},
                {"name": code.name},
                "Undo takes it back.",
                required="merge_into",
            ).open()

    async def action_remove(self) -> None:
        with self.explorer.failures_shown():
            if code := self.table.chosen(self.codes):
                await to_thread(self.study.perform, operations.code(code.name, delete=True), Job())
                self.explorer.say(f"Removed {code.name}. Its excerpts stay. Press {key('app.undo')} to undo.")

    async def action_starter(self) -> None:
        with self.explorer.failures_shown():
            outcome = await to_thread(self.study.perform, operations.import_codes(), Job())
            self.explorer.say(for_the_explorer(outcome.message))

    def action_import(self) -> None:
        note = "A .qdc or .qdpx file, or a table with the columns code, parent and description."
        OperationForm("import-codes", note=note, required="file").open()

    def action_export(self) -> None:
        OperationForm("export-codes", fields={"file": "codebook.qdc"}).open()

    def _edit(self, code: Code | None) -> None:
        before = code or Code("")

        def save(name: str, parent: str, description: str) -> str:
            changed = None if description == one_line(before.description) else description
            task = operations.code(
                before.name or name,
                description=changed,
                parent=parent if code or parent else None,
                rename=name if code else None,
            )
            self.study.perform(task, Job())
            return f"Saved {name}."

        values = {"Name": before.name, "Parent": before.parent or "", "Description": before.description}
        SmallForm("Code", values, "A parent that does not exist is created.", "Save", save).open()
