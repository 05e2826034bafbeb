"""Asking a model for posts."""

from dataclasses import asdict
from typing import Annotated, Literal

from disability_affect.domain.conditions import named_conditions, shipped_conditions
from disability_affect.domain.connection import Connection
from disability_affect.domain.errors import StudyError
from disability_affect.domain.results import Record
from disability_affect.domain.text import count_of
from disability_affect.export.automatic_backup import back_up_work
from disability_affect.generate import overruling, runner
from disability_affect.generate.design_file import design_in
from disability_affect.generate.plan import GenerationOptions
from disability_affect.generate.preview import preview_run
from disability_affect.models.providers.failures import TemperatureRefused
from disability_affect.operations.declaration import Outcome, Preview, Task, operation, said
from disability_affect.operations.model_options import (
    WITHOUT_A_TEMPERATURE,
    Activities,
    Control,
    DesignLanguage,
    Destination,
    MaxTokens,
    NoTemperature,
    ReasoningEffort,
    Repeats,
    Retries,
    Safety,
    Seed,
    Temperature,
    Timeout,
    TopP,
    with_temperature,
)
from disability_affect.operations.options import (
    UNSET,
    About,
    BaseUrl,
    Concurrency,
    CorpusName,
    File,
    KeyEnv,
    Names,
    PerMinute,
    Score,
    Yes,
    argument,
    as_names,
    as_optional_path,
)
from disability_affect.present.runs import preview_in_words, run_outcome, run_record
from disability_affect.runtime.jobs import Job
from disability_affect.store.database import Store
from disability_affect.store.tables.corpora import named_corpus
from disability_affect.store.tables.set_aside import read_set_aside


@operation(
    "Generate posts with a model", lane="generate", dry_run="Print the preview with all prompts, and stop."
)
def generate(
    model: Annotated[
        str, About("local:NAME (a hub model or a folder), openai:NAME or gemini:NAME.")
    ] = "local:",
    *,
    corpus: Destination = None,
    design: Annotated[
        File | None, About("paper, broad, or a file of your own: see `template`. Default: paper.")
    ] = None,
    language: DesignLanguage = None,
    disability: Annotated[Names, About("Only this persona; none is the control. May be repeated.")] = (),
    activity: Activities = (),
    control: Control = False,
    condition: Annotated[
        Names, About(f"Into CORPUS-NAME. May be repeated. One of: {', '.join(shipped_conditions())}.")
    ] = (),
    system_prompt: Annotated[
        Names | None,
        About("Make a condition with this system prompt. May be repeated.", "TEXT", separator=""),
    ] = None,
    top_p: TopP = None,
    seed: Seed = None,
    reasoning_effort: ReasoningEffort = None,
    repeats: Repeats = None,
    max_tokens: MaxTokens = None,
    temperature: Temperature = UNSET,
    no_temperature: NoTemperature = False,
    base_url: BaseUrl = None,
    key_env: KeyEnv = None,
    safety: Safety = None,
    concurrency: Concurrency = Connection.concurrency,
    per_minute: PerMinute = None,
    timeout: Timeout = Connection.timeout,
    retries: Retries = Connection.retries,
    score: Score = True,
    yes: Yes = False,
) -> Task[Record | None]:
    """Ask a model for posts. The same command resumes a stopped run."""
    prompts = dict.fromkeys(prompt.strip() for prompt in as_names(system_prompt or ()))
    own_conditions = [own for prompt in prompts for own in named_conditions([], prompt)]
    options = GenerationOptions(
        Connection(model, base_url, key_env, safety, concurrency, per_minute, timeout, retries),
        design_in(language, as_optional_path(design)),
        corpus=corpus,
        disabilities=as_names(disability),
        activities=as_names(activity),
        with_control=control,
        repeats=repeats,
        max_tokens=max_tokens,
        score=score,
        conditions=[*named_conditions(as_names(condition)), *own_conditions],
        top_p=top_p,
        seed=seed,
        reasoning_effort=reasoning_effort,
    )
    return generation_task(with_temperature(options, temperature, no_temperature))


def generation_task(options: GenerationOptions) -> Task[Record | None]:
    def preview(store: Store, job: Job) -> Preview:
        found = preview_run(store, options, job)
        *facts, first_prompt = lines = preview_in_words(found)
        if not found.requests:
            return Preview(lines, nothing_to_do=lines[0])
        all_prompts = preview_in_words(found, all_prompts=True)[-1]
        return Preview(facts, "Start?", example=first_prompt, details=("All prompts", all_prompts))

    def run(store: Store, job: Job) -> Outcome[Record | None]:
        try:
            stored = runner.generate(store, options, job, on_stop=lambda part: job.note(run_outcome(part)))
        finally:
            back_up_work(store)  # its answers cost money, and cannot be made again
        return Outcome(run_outcome(stored), run_record(stored) if stored else None)

    def fallback(error: StudyError) -> tuple[str, Task[Record | None]] | None:
        if not isinstance(error, TemperatureRefused):
            return None
        return WITHOUT_A_TEMPERATURE, generation_task(options.with_temperature(None))

    return Task(run, "fill", preview, title=f"Generate {options.corpus_name}", fallback=fallback)


@operation("Generate posts with a model", gives_records=True)
def set_aside(
    corpus: CorpusName,
    *,
    check: Annotated[bool, About("First look for refusals among its stored posts.")] = False,
) -> Task[list[Record]]:
    """List the answers that were not taken for posts, such as refusals."""

    def run(store: Store, job: Job) -> Outcome[list[Record]]:
        found = named_corpus(store, corpus)
        notes = []
        if check:
            notes.append(
                f"Found {count_of(overruling.set_refusals_aside(store, found, job), 'more refusal')}."
            )
        answers = read_set_aside(store, found)
        size = f"{found.name} has {count_of(len(answers), 'answer')} set aside."
        advice = "`overrule` makes a post of one." if answers else f"Nothing of {found.name} is set aside."
        return Outcome(
            "\n".join(f"{answer.id}: {answer.reason}\n{answer.text}\n" for answer in answers),
            list(map(asdict, answers)),
            [*notes, advice],
            headline=" ".join([*notes, size]),
            is_verbatim=True,
        )

    return Task(run, "change" if check else "read")


@operation("Generate posts with a model")
def overrule(
    answer: Annotated[str, argument("Its id.")],
    verdict: Annotated[Literal["post", "refusal"], argument("What it is.")],
) -> Task[None]:
    """Say that a model's answer is a post after all, or that a post is a refusal."""

    def run(store: Store, _: Job) -> Outcome[None]:
        overruling.overrule(store, answer, verdict == "post")
        return said(f"{answer} is now a {verdict}.")

    return Task(run)
