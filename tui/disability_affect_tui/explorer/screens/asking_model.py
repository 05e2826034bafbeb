"""Having a model screen or label a corpus's posts."""

from collections.abc import Callable
from functools import partial
from typing import Any

from textual.app import ComposeResult

from disability_affect.curate.operations import label, screen
from disability_affect.domain.curation import criteria_for
from disability_affect.domain.records import Corpus
from disability_affect.operations.declaration import Task
from disability_affect_tui.explorer.screens.dialog import buttons, hint
from disability_affect_tui.explorer.screens.job_form import JobForm
from disability_affect_tui.explorer.screens.model_fields import ModelFields


class AskModel(JobForm):
    def __init__(self, corpus: Corpus, screening: bool) -> None:
        heading = f"{'Screen' if screening else 'Label'} {corpus.name} with a model"
        super().__init__(heading, "up and down move · enter previews · esc closes")
        self._corpus = corpus
        self._screening = screening
        self.operation = screen if screening else label
        self.models = ModelFields()

    def body(self) -> ComposeResult:
        yield from (self.models, self.models.connection)
        task = "The model names disabilities and activity."
        if self._screening:
            task = f"A post is kept if: {criteria_for(self._corpus)}"
        yield hint(f"{task} The small default model is poor at this.")
        yield from (self.status, buttons(accept="Preview", list_models="List models", close="Cancel"))

    async def action_list_models(self) -> None:
        await self.models.choose_from_list()

    def read_form(self) -> Callable[[], Task[Any]]:
        return partial(self.operation.task, {"corpus": self._corpus.name, **self.models.values()})
