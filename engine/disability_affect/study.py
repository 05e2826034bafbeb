"""The public face of a study. docs/python.md describes it, and later releases keep to that."""

import inspect
from collections.abc import Callable
from datetime import date
from functools import wraps
from typing import TYPE_CHECKING, Any, Concatenate, Literal, Unpack

from disability_affect.coding import operations as coding_operations
from disability_affect.coding.marking import chosen_excerpts
from disability_affect.coding.team import operations as team_operations
from disability_affect.compare.comparing import compare, corpus_records
from disability_affect.compare.paging import lazy_posts
from disability_affect.curate import operations as curation_operations
from disability_affect.domain.errors import UsageError
from disability_affect.domain.results import Record
from disability_affect.domain.text import listed
from disability_affect.evaluation import operations as evaluation_operations
from disability_affect.generate import operations as generation_operations
from disability_affect.ingest import operations as ingest_operations
from disability_affect.open_study import OpenStudy
from disability_affect.operations import corpora as corpus_operations
from disability_affect.operations.declaration import Operation, Options, Value
from disability_affect.operations.filters import Filters, scope_of
from disability_affect.operations.options import Names, as_names, comma_separated
from disability_affect.present.result import Result
from disability_affect.report import operations as report_operations
from disability_affect.runtime.jobs import Job
from disability_affect.score import operations as score_operations
from disability_affect.sharing import name_operations
from disability_affect.sharing import operations as sharing_operations
from disability_affect.themes import operations as theme_operations
from disability_affect.themes.editing import import_themes
from disability_affect.themes.records import dictionary_theme
from disability_affect.themes.validation import operations as validation_operations

if TYPE_CHECKING:
    import polars


def method(operation: Operation[Options, Value]) -> Callable[Concatenate[OpenStudy, Options], Value]:
    """Nothing is asked: calling it is the request."""

    @wraps(operation.function)
    def call(study: OpenStudy, /, *arguments: Options.args, **named: Options.kwargs) -> Value:
        values = operation.named_values(arguments, named)
        task = operation.task(values)
        job = Job()
        job.is_agreed = values.get("yes") is True
        study.preview(task, job)
        return study.perform(task, job).value

    study = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    options = (
        item if item.kind is item.VAR_KEYWORD else item.replace(annotation=item.annotation.__origin__)
        for item in operation.signature.parameters.values()
    )
    vars(call)["__signature__"] = inspect.Signature(
        [study, *options]
    )  # for help() and a notebook's completion
    return call


def refusing_unknown_options(function: Callable[Options, Value]) -> Callable[Options, Value]:
    @wraps(function)
    def call(*arguments: Options.args, **named: Options.kwargs) -> Value:
        try:
            inspect.signature(function).bind(*arguments, **named)
        except TypeError as error:
            raise UsageError(f"{function.__name__} cannot be called that way: {error}.") from None
        return function(*arguments, **named)

    return call


class Study(OpenStudy):
    """Keyword arguments named `filters` are the filters of the command line, each one value or a list."""

    import_paper = method(ingest_operations.import_paper)
    collect = method(ingest_operations.collect)
    import_files = method(ingest_operations.import_files)
    score = method(score_operations.score)

    evaluate = method(evaluation_operations.evaluate)
    find_prompt = method(evaluation_operations.find_prompt)
    generate = method(generation_operations.generate)
    set_aside = method(generation_operations.set_aside)
    overrule = method(generation_operations.overrule)

    screen = method(curation_operations.screen)
    label = method(curation_operations.label)
    sample = method(curation_operations.sample)
    decide = method(curation_operations.decide)
    export_decisions = method(curation_operations.export_decisions)
    import_decisions = method(curation_operations.import_decisions)
    correct = method(curation_operations.correct)
    add_disability = method(curation_operations.add_disability)
    remove_disability = method(curation_operations.remove_disability)

    theme = method(theme_operations.theme)
    import_themes = method(theme_operations.import_themes)
    mark_theme = method(theme_operations.mark_theme)
    judge = method(theme_operations.judge)
    validate = method(validation_operations.validate)

    mark = method(coding_operations.mark)
    mark_hits = method(coding_operations.mark_hits)
    edit_excerpt = method(coding_operations.edit_excerpt)
    unmark = method(coding_operations.unmark)
    mask = method(coding_operations.mask)
    undo = method(coding_operations.undo)
    reading_list = method(coding_operations.reading_list)
    code = method(coding_operations.code)
    import_codes = method(coding_operations.import_codes)
    export_codes = method(coding_operations.export_codes)

    coder = method(team_operations.coder)
    done = method(team_operations.done)
    export_list = method(team_operations.export_list)
    export_codings = method(team_operations.export_codings)
    import_codings = method(team_operations.import_codings)

    report = method(report_operations.report)
    names = method(name_operations.names)
    export = method(sharing_operations.export)
    bundle = method(sharing_operations.bundle)
    import_bundle = method(sharing_operations.import_bundle)

    set_reference = method(corpus_operations.set_reference)
    set_control = method(corpus_operations.set_control)
    set_variant = method(corpus_operations.set_variant)
    rename = method(corpus_operations.rename)
    delete = method(corpus_operations.delete)
    backup = method(corpus_operations.backup)
    restore = method(corpus_operations.restore)

    @refusing_unknown_options
    def corpora(self) -> list[Record]:
        return corpus_records(self.store)

    def posts(self, **filters: Unpack[Filters]) -> "polars.DataFrame":
        from disability_affect.export.frames import posts_frame

        selections = compare(self.store, scope_of(filters)).strictly_filtered
        return posts_frame(list(lazy_posts(self.store, selections)))

    def excerpts(self, code: Names = (), **filters: Unpack[Filters]) -> "polars.DataFrame":
        """Nothing is masked here, as the frame stays on this machine."""
        from disability_affect.export.frames import excerpts_frame

        return excerpts_frame(chosen_excerpts(self.store, scope_of(filters), as_names(code))[0])

    def analyse(self, name: str, /, *arguments: Any, **options: Any) -> Result:
        """It takes the arguments and options of the command of that name, and the filters."""
        from disability_affect.analysis.registry import find_analysis
        from disability_affect.results import analyse

        parameters = find_analysis(name).parameters
        positional = [item for item in parameters if item.is_positional]
        if positional and positional[-1].many and len(arguments) >= len(positional):
            last = len(positional) - 1
            arguments = (*arguments[:last], [own for given in arguments[last:] for own in as_names(given)])
        names = [item.name for item in positional]
        if len(arguments) > len(names):
            raise UsageError(f"{name} takes {listed(names) or 'nothing'} after its name, and then keywords.")
        given = {item.name: options.pop(item.name) for item in parameters if item.name in options}
        return analyse(
            self.store, name, scope_of(options), Job(), dict(zip(names, arguments, strict=False)) | given
        )

    @refusing_unknown_options
    def collect_subreddits(
        self,
        *subreddits: str,
        corpus: str,
        disability: str | None = None,
        since: date | str | None = None,
        until: date | str | None = None,
        limit: int | None = None,
        seed: int = 1,
        source: Literal["arctic-shift", "convokit", "either"] | None = None,
    ) -> list[Record]:
        """The same as `collect` with `subreddit`."""
        return self.collect(
            subreddit=subreddits,
            corpus=corpus,
            disability=disability,
            since=since,
            until=until,
            limit=limit,
            seed=seed,
            source=source,
            yes=True,
        )

    @refusing_unknown_options
    def add_theme(self, name: str, words: Names, *, exceptions: Names = (), description: str = "") -> None:
        """It replaces a dictionary theme of that name."""
        theme = dictionary_theme(name, description, comma_separated(words), comma_separated(exceptions))
        import_themes(self.store, [theme])
