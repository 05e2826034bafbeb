"""Bringing posts into a study."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Annotated, Literal

from disability_affect.domain.archives import ArchiveRequest, Collected, Route
from disability_affect.domain.collecting import (
    ARCHIVE_CORPUS,
    FROM_ARCHIVE,
    FROM_CONVOKIT,
    OpenSet,
    named_sets,
    sets_about,
)
from disability_affect.domain.errors import NeedsLookup, OptionName, UsageError
from disability_affect.domain.import_options import ImportOptions, typed_columns
from disability_affect.domain.results import Record
from disability_affect.ingest import archive, importing, open_sets, paper, routes
from disability_affect.ingest.paper_files import fetch_paper, paper_download
from disability_affect.operations.declaration import Outcome, Preview, Task, operation
from disability_affect.operations.options import (
    About,
    File,
    Names,
    Rules,
    Score,
    Since,
    Until,
    Yes,
    argument,
    as_day,
    as_names,
    as_optional_path,
    as_path,
    comma_separated,
)
from disability_affect.present.collecting import (
    archives_have,
    collected_in_short,
    collected_in_words,
    corpora_in_words,
    failures_in_words,
    lookup_in_words,
    request_in_words,
    sets_in_words,
)
from disability_affect.present.curation import file_report_in_words, paper_imported
from disability_affect.runtime.jobs import Job
from disability_affect.runtime.paths import downloads_path
from disability_affect.store.database import Store
from disability_affect.store.tables.collecting import uncollected_sets


@operation("Get real posts", lane="import")
def import_paper(
    source: Annotated[
        File | None,
        argument(
            "A folder or zip of the authors' repository. Default: download it.", "[FOLDER]", "Folder or zip"
        ),
    ] = None,
    *,
    score: Score = True,
) -> Task[int]:
    """Load the published study: 2,512 real and generated posts."""
    files: dict[str, bytes] = {}

    def fetch(store: Store, job: Job) -> Preview:
        """Before the study is created, so that a failed download leaves no file."""
        if source or not paper.has_paper(store):
            job.note("" if source else f"Downloading the published study ({paper_download()}).")
            files.update(fetch_paper(as_optional_path(source), job))
        return Preview()

    def run(store: Store, job: Job) -> Outcome[int]:
        added = paper.import_paper(store, files, job, score)
        return Outcome(paper_imported(added), added)

    return Task(run, "fill", fetch, title="Load the published study")


@operation("Get real posts", lane="import")
def collect(
    *sets: Annotated[str, argument("Open sets. Default: all of them.", "[SET]...")],
    subreddit: Annotated[
        Names,
        About("Ask an archive for these. paper means the paper's six.", "NAME...", label="Subreddits"),
    ] = (),
    source: Annotated[
        Literal["arctic-shift", "convokit", "either"] | None,
        About(
            "The archive. ConvoKit ends in 2018; either takes the first that answers. Default: arctic-shift.",
            flag="from",
            label="From",
        ),
    ] = None,
    corpus: Annotated[str | None, About("Where the subreddits' posts go.")] = None,
    disability: Annotated[
        str | None,
        About(
            "Its open sets, or else its communities. With subreddits, whom they are about; none makes a control."
        ),
    ] = None,
    since: Since = None,
    until: Until = None,
    limit: Annotated[
        int | None,
        About(
            "Posts of each subreddit, spread over the period. Default: all.", label="Posts of each", least=1
        ),
    ] = None,
    seed: Annotated[int, About("Decides which posts a limit takes.")] = 1,
    yes: Yes = False,
) -> Task[list[Record]]:
    """Download real posts: the open sets, or any subreddit. The same command resumes it."""
    if disability and not (subreddit or sets):
        disability = routes.disability_named(disability)
        if source or not sets_about(disability):
            subreddit = _communities_of(disability)
            source = source or "either"
            disability = None
    if not subreddit:
        if corpus or since or until or limit or source:
            raise UsageError(
                "An open set is collected whole, into its own corpus. Those options go with ",
                OptionName("subreddit"),
                ", or with ",
                OptionName("disability"),
                " and ",
                OptionName("source"),
                ".",
            )
        return _collect_sets(named_sets(sets, disability), routes.beyond_the_sets(disability))
    if corpus is None and source is None:
        raise UsageError(
            "Name the corpus that the subreddit's posts go into, with ", OptionName("corpus"), "."
        )
    names = [*as_names(subreddit), *sets]
    corpus = ARCHIVE_CORPUS if corpus is None else corpus
    return _collect_subreddits(
        ArchiveRequest(
            names, corpus, disability, as_day(since), as_day(until), limit, seed, source or FROM_ARCHIVE
        )
    )


def _communities_of(disability: str) -> list[str]:
    known = routes.communities()
    if names := known.get(disability):
        return names
    raise UsageError(
        f"No community is known for {disability!r}. Choose from: {', '.join(known)}. Any subreddit can be "
        "collected with ",
        OptionName("subreddit"),
        ".",
    )


def _collect_sets(sets: Sequence[OpenSet], other_communities: Sequence[str]) -> Task[list[Record]]:
    notes = [archives_have(other_communities)] if other_communities else []

    def preview(store: Store, _: Job) -> Preview:
        missing = [item for item in uncollected_sets(store) if item in sets]
        return Preview(sets_in_words(missing), "Download them?", downloads=True) if missing else Preview()

    def run(store: Store, job: Job) -> Outcome[list[Record]]:
        return replace(_collected(open_sets.collect_sets(store, sets, job)), notes=notes)

    return Task(run, "fill", preview, title="Collect the open sets")


def _collect_subreddits(request: ArchiveRequest) -> Task[list[Record]]:
    route = Route(FROM_CONVOKIT)

    def preview(store: Store, job: Job) -> Preview:
        nonlocal route
        wanted = archive.left_to_download(store, request)
        if request.source == FROM_CONVOKIT and not wanted:
            return Preview()
        if request.source != FROM_ARCHIVE and not job.is_agreed:
            raise NeedsLookup(lookup_in_words(request))
        route = routes.find_route(request, wanted, job)
        if route.source == FROM_ARCHIVE:
            return Preview(request_in_words(request), "Download them?", downloads=True)
        if not wanted:
            return Preview()
        lines = corpora_in_words(request, route, wanted, downloads_path(store.location))
        return Preview(lines, "Download them?", downloads=True)

    def run(store: Store, job: Job) -> Outcome[list[Record]]:
        return _collected(archive.collect_subreddits(store, request, route, job))

    return Task(run, "fill", preview, title=f"Collect {request.corpus}")


def _collected(accounts: Sequence[Collected]) -> Outcome[list[Record]]:
    return Outcome(
        collected_in_words(accounts),
        list(map(asdict, accounts)),
        failure=failures_in_words(accounts),
        headline=collected_in_short(accounts),
    )


@operation("Get real posts", name="import", lane="import", dry_run="Print what is recognised and stop.")
def import_files(
    *files: Annotated[
        File,
        About(
            "Reddit dumps, tables, JSON, documents, or folders of them.",
            is_argument=True,
            label="File or folder",
            least=1,
            separator="",
        ),
    ],
    corpus: Annotated[str, About("The corpus to create or add to.")],
    text_column: Annotated[
        str | None,
        About("A name, or a path such as record.text. Default: text, selftext, body, post or content."),
    ] = None,
    id_column: Annotated[str | None, About("Default: id. With none, ids are made from the text.")] = None,
    date_column: Annotated[str | None, About("Default: recognised. It corrects an earlier import.")] = None,
    column: Annotated[
        Mapping[str, str] | Names | None,
        About("Another column's name, as in disability=diagnosis. May be repeated.", "ROLE=NAME"),
    ] = None,
    disability: Annotated[str | None, About("For rows that name none.")] = None,
    generated: Annotated[bool, About("A model wrote these posts.")] = False,
    with_title: Annotated[bool, About("Score the title as part of the text.")] = False,
    comments: Annotated[bool, About("Keep comments too.")] = False,
    subreddit: Annotated[Names, About("Only this one. May be repeated.")] = (),
    since: Since = None,
    until: Until = None,
    date_order: Annotated[Literal["dmy", "mdy", "ymd"] | None, About("How to read 01/02/2024.")] = None,
    entities: Annotated[
        Literal["unescape", "keep"] | None, About("What to do with &amp;. Default: by the source.")
    ] = None,
    encoding: Annotated[str | None, About("Default: recognised.")] = None,
    sheet: Annotated[str | None, About("Which sheet of a workbook.")] = None,
    rules: Rules = None,
    score: Score = True,
) -> Task[list[Record]]:
    """Import posts from files. The same command resumes a stopped import."""
    paths = list(map(as_path, files))
    options = ImportOptions(
        corpus,
        text_column=text_column,
        id_column=id_column,
        date_column=date_column,
        columns=typed_columns(column or ()),
        disability=disability,
        generated=generated,
        with_title=with_title,
        comments=comments,
        subreddits=tuple(" ".join(comma_separated(subreddit)).split()),
        since=as_day(since),
        until=as_day(until),
        date_order=date_order,
        entities=entities,
        encoding=encoding,
        sheet=sheet,
        rules=as_optional_path(rules),
        score=score,
    )

    def preview(store: Store, job: Job) -> Preview:
        return Preview(importing.preview_import(store, paths, options, job))

    def run(store: Store, job: Job) -> Outcome[list[Record]]:
        reports = importing.import_files(store, paths, options, job)
        cut = ", ".join(f"{report.path.name} ({report.cut_short})" for report in reports if report.cut_short)
        failure = f"Not all could be read of {cut}. What was whole is imported." if cut else ""
        accounts: list[Record] = [
            {
                "file": str(report.path),
                "read": report.read,
                "kept": report.kept,
                "dropped": dict(report.dropped),
                "problems": report.problems,
                "cut_short": report.cut_short,
                "columns_left_out": report.columns_left_out,
                "mended": dict(report.mended),
                "unread_dates": report.unread_dates,
                "redated": report.redated,
            }
            for report in reports
        ]
        return Outcome("\n".join(map(file_report_in_words, reports)), accounts, failure=failure)

    return Task(run, "fill", preview, title=f"Import into {corpus}")
