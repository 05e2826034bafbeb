"""Finding likely names and places, as an operation."""

from collections.abc import Sequence
from typing import Annotated, Unpack

from disability_affect.coding.marking import chosen_excerpts
from disability_affect.coding.team.wording import name_in_words
from disability_affect.compare.comparing import compare_with_notes
from disability_affect.compare.selecting import matching_posts
from disability_affect.domain.errors import StudyError
from disability_affect.domain.masking import FoundName
from disability_affect.domain.records import Post
from disability_affect.domain.results import Record
from disability_affect.models.neural.process import has_models_extra
from disability_affect.operations.declaration import Outcome, Preview, Task, operation
from disability_affect.operations.filters import Filters, scope_of
from disability_affect.operations.options import About, Yes
from disability_affect.runtime.jobs import Cancelled, Job
from disability_affect.sharing.name_review import decide_names, undecided_names
from disability_affect.store.database import Store


@operation("Publish and share")
def names(
    *,
    posts: Annotated[bool, About("In all filtered posts, and not only those with an excerpt.")] = False,
    mask_all: Annotated[bool, About("Mask all that are found.")] = False,
    rules_only: Annotated[bool, About("Use no model, even if the models extra is installed.")] = False,
    model: Annotated[str | None, About("A model for named entities: a hub name or a folder.")] = None,
    yes: Yes = False,
    **filters: Unpack[Filters],
) -> Task[list[Record]]:
    """Find likely names and places in real posts, to mask them before an export."""
    scope = scope_of(filters)

    def chosen_posts(store: Store, job: Job) -> list[Post]:
        if posts:
            return list(matching_posts(store, compare_with_notes(store, scope, job.note)))
        return [excerpt.post for excerpt in chosen_excerpts(store, scope)[0]]

    def task(by_model: bool, why_rules_only: str = "") -> Task[list[Record]]:
        found: list[FoundName] = []

        def look(store: Store, job: Job) -> Preview:
            """It runs as the preview, since that is where a front end asks before a download."""
            job.note(why_rules_only)
            found[:] = undecided_names(store, chosen_posts(store, job), job, by_model, job.is_agreed, model)
            return Preview()

        def run(store: Store, _: Job) -> Outcome[list[Record]]:
            if mask_all and found:
                decide_names(store, found, masked=True)
            return _outcome(found, mask_all)

        def by_rules(error: StudyError) -> tuple[str, Task[list[Record]]] | None:
            if model or not by_model or isinstance(error.__cause__, Cancelled | KeyboardInterrupt):
                return None
            reason = str(error).removeprefix("Nothing was done.")
            return "", task(False, f"Only the rules are used, without the model. {reason.strip()}".strip())

        return Task(run, "change", look, fallback=by_rules)

    return task(by_model=bool(model) or (has_models_extra() and not rules_only))


def _outcome(found: Sequence[FoundName], are_masked: bool) -> Outcome[list[Record]]:
    summary = f"{'Masked' if are_masked else 'Found'} {len(found):,}."
    if found and not are_masked:
        summary += " `mask` hides one or leaves it in, and `mask_all` hides all."
    records = [
        {
            "post": name.post.id,
            "start": name.span[0],
            "end": name.span[1],
            "text": name.text,
            "kind": name.kind,
            "masked": are_masked or name.masked,
        }
        for name in found
    ]
    return Outcome(
        "\n".join(map(name_in_words, found)), records, [summary], headline=summary, is_verbatim=True
    )
