"""Starting a scoring job, and choosing the depression scorer."""

from asyncio import to_thread
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.widgets import Input

from disability_affect.compare.selecting import scorer_choices
from disability_affect.domain.classifiers import HUB
from disability_affect.domain.paper_measures import DEPRESSION, DEPROBERTA
from disability_affect.operations.declaration import Task
from disability_affect.score.classifier import HELP as CLASSIFIER_HELP
from disability_affect.score.operations import score
from disability_affect.score.registry import declared_scorers
from disability_affect_tui.explorer.base import ExplorerBase
from disability_affect_tui.explorer.screens.choosing import Choose
from disability_affect_tui.explorer.screens.dialog import Field, buttons, hint
from disability_affect_tui.explorer.screens.job_form import JobForm
from disability_affect_tui.explorer.widgets.picker import Picker

_RUN_ON_THE_REST = f"run {DEPROBERTA} on the posts that lack it"


class StartScoring(JobForm):
    operation = score

    def __init__(self, scorer: str | None = None) -> None:
        super().__init__("Score the posts that lack a score")
        self._offered = {scorer.name: scorer for scorer in declared_scorers() if not scorer.by_default}
        self.scorers = Picker([*self._offered, HUB], scorer, nothing="quick scorers")
        self.model = Input(compact=True, disabled=True)
        self.languages = Input(placeholder="en; or codes such as it, es", compact=True, disabled=True)

    def body(self) -> ComposeResult:
        yield from (
            Field("Scorer", self.scorers),
            Field("Model", self.model),
            Field("Languages", self.languages),
        )
        quick = ", ".join(scorer.name for scorer in declared_scorers() if scorer.by_default)
        others = " ".join(f"{name} is {scorer.help}." for name, scorer in self._offered.items())
        yield hint(
            f"The quick scorers are {quick}. {others} {HUB} is {CLASSIFIER_HELP}. "
            "You will see any download's size and time first."
        )
        yield from (self.status, buttons(accept="Continue", close="Cancel"))

    def on_mount(self) -> None:
        self.on_picker_changed()

    def on_picker_changed(self) -> None:
        chosen = self._offered.get(self.scorers.value or "")
        self.model.value = chosen.version if chosen and not chosen.score else ""
        self.languages.disabled = self.scorers.value != HUB
        self.model.disabled = not self.model.value and self.languages.disabled

    def read_form(self) -> Callable[[], Task[Any]]:
        names = [f"{self.scorers.value}:{self.model.value.strip()}"] if self.scorers.value else []
        return partial(score, *names, language="" if self.languages.disabled else self.languages.value)


async def choose_depression_scorer(explorer: ExplorerBase) -> None:
    def use(name: str) -> None:
        if name == _RUN_ON_THE_REST:
            explorer.push_screen(StartScoring(DEPROBERTA))
        else:
            explorer.choose_view(replace(explorer.view, depression_scorer=name or None))

    names = [*await to_thread(scorer_choices, explorer.study.store, DEPRESSION), _RUN_ON_THE_REST]
    options = {"automatic: deproberta if both sides have it": "", **{name: name for name in names}}
    note = "The scorers disagree on many posts, so a comparison never mixes them."
    explorer.ask(Choose("Depression scorer", options, explorer.view.depression_scorer or "", note), use)
