"""Forms for a theme, and the question before posts are embedded."""

from asyncio import to_thread
from collections.abc import Callable

from textual.app import ComposeResult
from textual.widgets import Input

from disability_affect.compare.comparing import compare
from disability_affect.domain.text import count_of, one_line
from disability_affect.runtime.jobs import Job
from disability_affect.score.embedding import embed_corpora, embedding_notice, lacking_vectors
from disability_affect.themes import operations
from disability_affect.themes.editing import require_unused_name
from disability_affect.themes.records import Theme, WordForms, dictionary_theme, theme_name
from disability_affect.themes.sentences import theme_forms
from disability_affect_tui.explorer.base import ExplorerBase
from disability_affect_tui.explorer.job_queue import QueuedJob
from disability_affect_tui.explorer.screens.dialog import Confirm, Field, buttons, field_meaning
from disability_affect_tui.explorer.screens.operation_form import OperationForm
from disability_affect_tui.explorer.screens.preview_form import PreviewForm


class EditTheme(PreviewForm):
    def __init__(self, theme: Theme | None) -> None:
        super().__init__(f"The theme {theme.name}" if theme else "A new theme")
        self._theme = theme
        shown = theme or Theme("")
        values = {"Name": shown.name, "Description": shown.description}
        if shown.is_by_words:
            values |= {"Words": ", ".join(shown.words), "Except": ", ".join(shown.exceptions)}
        if theme is None:
            values |= {"Or examples": "", "Or a code": ""}
        self.boxes = {
            label: Input(one_line(value), compact=True, select_on_focus=False)
            for label, value in values.items()
        }

    def body(self) -> ComposeResult:
        yield from (Field(label, box) for label, box in self.boxes.items())
        yield from (field_meaning(), self.preview, self.status, buttons(accept="Save", close="Cancel"))

    def _typed(self, label: str) -> str:
        return self.boxes[label].value.strip() if label in self.boxes else ""

    def counting(self) -> Callable[[], WordForms] | None:
        if not self._typed("Words"):
            return None
        study = self.study
        view = self.view.with_filter(theme=())
        theme = dictionary_theme(
            "this", "", self._typed("Words").split(","), self._typed("Except").split(",")
        )
        return lambda: theme_forms(study.store, theme, view.sides(study).selections)

    async def action_accept(self) -> None:
        name = self._typed("Name")
        example = self._typed("Or examples")
        code = self._typed("Or a code")
        study = self.study
        scope = self.view.scope
        values = {
            "name": self._theme.name if self._theme else name,
            "rename": name,
            "description": self._typed("Description"),
            "words": self._typed("Words"),
            "exceptions": self._typed("Except"),
            "example": example or None,
            "from_code": code or None,
        }

        def save(job: Job) -> str:
            job.is_agreed = True
            study.perform(operations.theme.task(values, scope), job)
            return f"Saved the theme {name}."

        with self.failures_shown():
            await to_thread(require_unused_name, study.store, theme_name(name), self._theme)
            if example or code:
                # Until the job has started, the form keeps what was typed.
                await with_vectors(
                    self.explorer, f"Make the theme {name}", save, on_start=self.close, needs_model=True
                )
            else:
                self.explorer.say(await to_thread(save, Job()))
                self.close()


async def with_vectors(
    explorer: ExplorerBase,
    title: str,
    work: Callable[[Job], str] | None = None,
    on_start: Callable[[], object] = lambda: None,
    on_success: Callable[[], object] | None = None,
    needs_model: bool = False,
    warning: str = "",
) -> None:
    """Embeds the posts in view in the background, after saying what that takes, and then does `work`."""
    study = explorer.study
    sides = await to_thread(explorer.view.sides, study)
    comparison = await to_thread(compare, study.store, sides.scope)
    pool = [*comparison.reference, *comparison.others, *sides.selections]
    lacking = len(await to_thread(lacking_vectors, study.store, pool))

    def embed(job: Job) -> str:
        embedded = embed_corpora(study.store, pool, job, True)
        return work(job) if work else f"Embedded {count_of(embedded, 'post')}."

    def start(_: object = None) -> None:
        explorer.start_job(QueuedJob("score", title, embed, on_success=on_success))
        explorer.call_later(on_start)

    notice = await to_thread(embedding_notice, lacking, comparison.language) if lacking or needs_model else ""
    if notice or warning:
        explorer.ask(Confirm(title, f"{warning}\n\n{notice}".strip(), "Start", cautious=bool(warning)), start)
    elif work or not on_success:
        start()
    else:
        on_success()


def code_theme(explorer: ExplorerBase, theme: Theme) -> None:
    note = "The theme's sentences become excerpts, recorded as machine-made. Give a number to take a seeded sample."
    fields = {"code": theme.name, "sample": "", "seed": "1"}
    view = explorer.view.with_filter(theme=())
    OperationForm(
        "mark-theme", f"Code the hits of {theme.name}", fields, {"name": theme.name}, note, view
    ).open()
