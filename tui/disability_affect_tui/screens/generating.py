"""Starting a generation job."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.widgets import Input

from disability_affect.errors import UsageError
from disability_affect.generate.design import paper_design
from disability_affect.generate.plan import Order, plan_run
from disability_affect.generate.providers.choose import choose_provider
from disability_affect.generate.providers.local import DEFAULT_MODEL
from disability_affect.generate.runner import generate
from disability_affect.jobs import Job
from disability_affect.records import CONTROL
from disability_affect_tui.screens.dialog import buttons, field, hint
from disability_affect_tui.screens.job_form import JobForm, Proposal
from disability_affect_tui.widgets.picker import Picker


class StartGeneration(JobForm):
    def __init__(self) -> None:
        super().__init__("Generate posts")
        design, wanted = paper_design(), self.explorer.view.filter
        self.model = Input(f"local:{DEFAULT_MODEL}", compact=True)
        self.corpus = Input(placeholder="named after the model", compact=True)
        self.disability = Picker([*design.personas, CONTROL], next(iter(wanted.disability), None), "all")
        self.activity = Picker(list(design.activities), next(iter(wanted.activity), None), "all")
        self.control = Picker(["yes"], nothing="no")
        self.repeats = Input(placeholder=str(design.repeats), restrict="[0-9]{0,4}", compact=True)
        self.max_tokens = Input(placeholder=str(design.max_tokens), restrict="[0-9]{0,6}", compact=True)

    def body(self) -> ComposeResult:
        yield from (field("Model", self.model), field("Corpus", self.corpus))
        yield from (field("Disability", self.disability), field("Activity", self.activity))
        yield field("With control", self.control)
        yield from (field("Posts a prompt", self.repeats), field("Max tokens", self.max_tokens))
        yield hint(
            "The default model is a small one, bearable on a laptop. The same settings resume a stopped run."
        )
        yield from (self.status, buttons(accept="Preview", close="Cancel"))

    def read_form(self) -> Callable[[Job], Proposal]:
        study = self.explorer.study
        order = Order(
            choose_provider(self.model.value),
            corpus=self.corpus.value.strip() or None,
            disabilities=[self.disability.value] if self.disability.value else [],
            activities=[self.activity.value] if self.activity.value else [],
            with_control=bool(self.control.value),
            repeats=_count(self.repeats, "Posts a prompt"),
            max_tokens=_count(self.max_tokens, "Max tokens"),
        )

        def propose(checking: Job) -> Proposal:
            plan = plan_run(study, order)
            if not plan.missing:
                raise UsageError(plan.outline())
            notices = [plan.outline(), *order.provider.prepare(checking)]
            return Proposal(
                "generate",
                f"Generate {order.corpus_name}",
                lambda job: str(generate(study, order, job)),
                notices,
            )

        return propose


def _count(box: Input, label: str) -> int | None:
    if box.value and not int(box.value):
        raise UsageError(f"{label} must be at least 1.")
    return int(box.value) if box.value else None
