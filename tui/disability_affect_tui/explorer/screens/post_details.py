"""Why a post got its scores, and where its labels came from."""

from asyncio import to_thread

from disability_affect.curate.labelling import labels_and_verdicts
from disability_affect.curate.operations import correct
from disability_affect.domain.comparison import Scope
from disability_affect.domain.records import Post
from disability_affect.present.curation import labels_in_words
from disability_affect.results import analyse
from disability_affect.runtime.jobs import Job
from disability_affect_tui.explorer.base import ExplorerBase
from disability_affect_tui.explorer.screens.result_page import ResultPage
from disability_affect_tui.explorer.screens.small_form import SmallForm


def explain_scores(explorer: ExplorerBase, post: Post) -> None:
    store = explorer.study.store
    heading = f"Why {post.id} got its scores · {post.corpus.source}"
    explorer.push_screen(
        ResultPage(heading, lambda job: analyse(store, "why", Scope(), job, {"post": post.id}).tables)
    )


async def show_labels(explorer: ExplorerBase, post: Post) -> None:
    study = explorer.study
    shown = {"Disability": ", ".join(post.disability), "Activity": ", ".join(post.activities)}

    def save(*typed: str) -> str:
        changed = {
            label.lower(): new.split(",")
            for (label, old), new in zip(shown.items(), typed, strict=True)
            if new != old
        }
        study.perform(correct(post.id, **changed), Job())
        return "Your labels are saved." if changed else "Nothing was changed."

    note = "\n".join(labels_in_words(post, *await to_thread(labels_and_verdicts, study.store, post)))
    SmallForm(f"Labels of {post.id}", shown, note, "Correct", save).open()
