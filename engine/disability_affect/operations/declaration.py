"""An operation is a function whose parameters are its options, and which returns the task to be done.

The command, plain mode's questions, the explorer's form and the method of `Study` are all made from it.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Literal, ParamSpec, TypeVar, get_args

from disability_affect.domain.comparison import Scope
from disability_affect.domain.distress import FOLDED, Folds
from disability_affect.domain.errors import OptionName, StudyError, UsageError
from disability_affect.domain.records import Post
from disability_affect.operations.filters import WHOLE_SCOPE, filter_names
from disability_affect.operations.options import UNSET, Option
from disability_affect.present.result import Result
from disability_affect.runtime.jobs import Job
from disability_affect.store.database import Store

Options = ParamSpec("Options")
Value = TypeVar("Value")

Group = Literal[
    "Get real posts",
    "Screen and label them",
    "Generate posts with a model",
    "Score and compare",
    "Work with themes",
    "Code passages",
    "Code as a team",
    "Publish and share",
    "Manage the study",
]
SAVED = "Saved. `undo` takes it back."
Quotes = Sequence[tuple[Post, str]]  # kept apart from other text, as a reader may have some posts folded


def quote_lines(quotes: Quotes, folds: Folds) -> list[str]:
    return [f"{post.id}: {FOLDED if folds.hides(post) else quote}" for post, quote in quotes]


@dataclass(frozen=True)
class Preview:
    lines: Sequence[str] = ()
    question: str = ""  # with none, the task starts unasked
    downloads: bool = False  # for this and the next, silence is not a yes
    is_irreversible: bool = False
    nothing_to_do: str = ""  # the reason
    quotes: Quotes = ()
    example: str = ""
    details: tuple[str, str] | None = None  # a title, and what is too long to be shown unasked
    is_output: bool = False  # the outcome does not repeat it

    @property
    def in_full(self) -> str:
        return "\n".join([self.details[1], *self.lines] if self.details else self.lines)


@dataclass(frozen=True)
class Outcome(Generic[Value]):
    message: str
    value: Value  # what the method of `Study` returns
    notes: Sequence[str] = ()
    failure: str = ""  # of a part of the work; the rest was done
    headline: str = ""  # in place of the message, where that stands alone and has little room
    is_verbatim: bool = False  # its message holds others' words, and is never reworded
    quotes: Quotes = ()
    posts: Sequence[Post] = ()  # to be read after it; a reader may have some folded


def no_preview(store: Store, job: Job) -> Preview:
    return Preview()


def said(message: str, *notes: str) -> Outcome[None]:
    return Outcome(message, None, notes)


@dataclass(frozen=True)
class Task(Generic[Value]):
    run: Callable[[Store, Job], Outcome[Value]]
    # "change" leaves a missing study uncreated, and "fill" creates it. The preview of that may only read.
    access: Literal["read", "change", "fill"] = "change"
    preview: Callable[[Store, Job], Preview] = no_preview  # every front end runs it first
    dry_run: Callable[[Store, Job], str] | None = None  # by default, the lines of the preview
    title: str = ""  # in a list of jobs
    lane: str = ""  # in place of its operation's
    # For a failure that other options would avoid: a question, if one is needed, and the task to do instead.
    fallback: "Callable[[StudyError], tuple[str, Task[Value]] | None]" = lambda _: None


@dataclass(frozen=True)
class Operation(Generic[Options, Value]):
    function: Callable[Options, Task[Value]]
    name: str  # of its command
    group: Group
    lane: str  # long work names one, and runs as a job; the jobs of one lane wait for each other
    dry_run_help: str  # if its command has a dry run
    needs_study_alone: bool
    gives_records: bool  # its command can print its value as JSON

    @property
    def help(self) -> str:
        return inspect.getdoc(self.function) or ""

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.function)

    @cached_property
    def options(self) -> dict[str, Option]:
        parameters = self.signature.parameters.values()
        return {item.name: Option.of(item) for item in parameters if item.kind is not item.VAR_KEYWORD}

    @cached_property
    def _variadic(self) -> str | None:
        parameters = self.signature.parameters.values()
        return next((item.name for item in parameters if item.kind is item.VAR_POSITIONAL), None)

    @property
    def gives_a_result(self) -> bool:
        """Whether its value is shown as that of an analysis is, as text or as JSON."""
        return get_args(self.signature.return_annotation) == (Result,)

    @property
    def takes_filter(self) -> bool:
        return len(self.options) < len(self.signature.parameters)

    def __call__(self, *arguments: Options.args, **named: Options.kwargs) -> Task[Value]:
        return self.task(self.named_values(arguments, named))

    def named_values(self, arguments: Sequence[object], named: Mapping[str, object]) -> dict[str, Any]:
        """The arguments of a call in Python, by the names of the options. Their flags do as names too."""
        try:
            values = dict(self.signature.bind_partial(*arguments).arguments)
        except TypeError:
            raise UsageError(
                f"{self.function.__name__} takes fewer arguments. Give its options by name."
            ) from None
        if self._variadic and self._variadic not in named:
            values.setdefault(self._variadic, ())  # as when a pattern matches no file
        for name, value in named.items():
            own_name, own_value = self._by_flag(name, value)
            if own_name in values:
                raise UsageError(OptionName(own_name), " was given twice. Give it once.")
            values[own_name] = own_value
        return values

    def _by_flag(self, name: str, value: object) -> tuple[str, object]:
        for option in () if name in self.options else self.options.values():
            if name in (option.flag, option.off_flag):
                return option.name, value if name == option.flag else not value
        return name, value

    def task(self, values: Mapping[str, object], scope: Scope | None = None) -> Task[Value]:
        """Checks every value. One that is left out, or is None, has its default. `scope` stands for all filters."""
        filters = {name: value for name, value in values.items() if name not in self.options}
        if unknown := [name for name in filters if not (self.takes_filter and name in filter_names())]:
            known = ", ".join([*self.options, *(filter_names() if self.takes_filter else ())]) or "none"
            raise UsageError(
                f"{self.function.__name__} has no option {unknown[0]!r}. Its options are: {known}."
            )
        variadic: Any = ()
        checked: dict[str, Any] = {}
        for name, option in self.options.items():
            value = values.get(name)
            value = None if value is None else option.checked(value)
            if option.is_required and value is None:
                raise UsageError(OptionName(name), " is missing.")
            if name == self._variadic:
                variadic = value or ()
            elif value is not None or (name in values and option.default is UNSET):
                checked[name] = value
        if scope and self.takes_filter:
            filters = {WHOLE_SCOPE: scope}
        function: Callable[..., Task[Value]] = self.function
        return function(*variadic, **checked, **filters)


DECLARED: dict[str, Operation[..., Any]] = {}


def operation(
    group: Group,
    *,
    name: str = "",
    lane: str = "",
    dry_run: str = "",
    needs_study_alone: bool = False,
    gives_records: bool = False,
) -> Callable[[Callable[Options, Task[Value]]], Operation[Options, Value]]:
    def declare(function: Callable[Options, Task[Value]]) -> Operation[Options, Value]:
        command = name or function.__name__.replace("_", "-")
        declared = Operation(function, command, group, lane, dry_run, needs_study_alone, gives_records)
        DECLARED[command] = declared
        return declared

    return declare
