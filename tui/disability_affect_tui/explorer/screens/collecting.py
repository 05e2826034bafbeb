"""Getting real posts: the published study, the open sets, or any subreddit."""

from asyncio import to_thread
from collections.abc import Callable, Sequence
from functools import partial

from disability_affect.domain.archives import EITHER, PAPER_PRESET
from disability_affect.domain.collecting import ARCHIVE_CORPUS, FROM_ARCHIVE
from disability_affect.ingest.operations import collect, import_paper
from disability_affect.ingest.paper import has_paper
from disability_affect.ingest.paper_manifest import manifest
from disability_affect.ingest.routes import beyond_the_sets, communities
from disability_affect.present.collecting import ways_in_words
from disability_affect.present.naming import disability_in_words
from disability_affect.store.tables.collecting import uncollected_sets
from disability_affect_tui.explorer.base import ExplorerBase
from disability_affect_tui.explorer.keys import key
from disability_affect_tui.explorer.screens.choosing import Choose
from disability_affect_tui.explorer.screens.job_form import JobForm, TaskPreview, start_task
from disability_affect_tui.explorer.screens.operation_form import OperationForm

_WAYS = (
    "With an archive, you choose the years and the number of posts. An open set is one file that other "
    "researchers have published. Nothing is contacted yet."
)


async def load_paper(explorer: ExplorerBase) -> None:
    if await to_thread(has_paper, explorer.study.store):
        explorer.say("The published study is already loaded.")
    elif not any(job.kind == import_paper.lane for job in explorer.queue.active):
        way_on = f"Press {key('app.tab_findings')} for its findings."
        start_task(explorer, import_paper(), import_paper.lane, is_previewed=False, way_on=way_on)


async def collect_about(explorer: ExplorerBase, disability: str | None, offers_both: bool = False) -> None:
    """Its open sets, or its communities in an archive. The user chooses, where those are other communities."""
    missing = await to_thread(uncollected_sets, explorer.study.store)
    sets = [item for item in missing if disability in (None, item.disability)]
    names = (await to_thread(communities)).get(disability or "", [])
    from_sets = partial(TaskPreview, collect, lambda: collect(*(item.name for item in sets)))
    from_archive = partial(subreddits_form, disability, names)
    if not sets:
        from_archive().open()
    elif disability and names and (offers_both or await to_thread(beyond_the_sets, disability)):
        archives, published = ways_in_words(sets, names)
        ways: dict[str, Callable[[], JobForm]] = {archives: from_archive, published: from_sets}
        heading = f"Collect posts about {disability_in_words(disability)}"
        explorer.ask(Choose(heading, ways, None, _WAYS), lambda way: explorer.push_screen(way()))
    else:
        explorer.push_screen(from_sets())


def paper_form() -> OperationForm:
    note = f"A copy of the authors' repository, github.com/{manifest().repository}"
    return OperationForm(
        "import-paper",
        "Load the published study from this machine",
        {"source": ""},
        note=note,
        required="source",
    )


def subreddits_form(disability: str | None = None, names: Sequence[str] = ()) -> OperationForm:
    fields = {
        "subreddit": ", ".join(names) if disability else PAPER_PRESET,
        "source": EITHER if disability else FROM_ARCHIVE,
        "corpus": ARCHIVE_CORPUS,
        "disability": disability or "",
        "since": "",
        "until": "",
    }
    note = "They come from an archive of Reddit. You will see its host before it is asked."
    heading = (
        f"Collect posts about {disability_in_words(disability)}"
        if names and disability
        else "Collect any subreddit"
    )
    return OperationForm("collect", heading, fields | {"limit": "500"}, note=note, required="subreddit")
