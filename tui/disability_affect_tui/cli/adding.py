"""Commands that add posts or scores to a study."""

from pathlib import Path
from typing import Annotated

import typer

from disability_affect.measures import DEFAULT_SCORERS
from disability_affect_tui.cli.terminal import confirm, note, shown_job

NoScore = Annotated[bool, typer.Option("--no-score", help="Do not run the default scorers.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Start without asking.")]


def import_paper(
    context: typer.Context,
    folder: Annotated[
        Path | None, typer.Argument(help="A folder or zip of the authors' repository. Default: download it.")
    ] = None,
    no_score: NoScore = False,
) -> None:
    """Load the published study: 2,512 real and generated posts."""
    from disability_affect.ingest import paper, paper_files
    from disability_affect.store.opening import open_study

    with open_study(context.obj, read_only=True) as study:
        loaded = paper.has_paper(study)
    with shown_job() as job:
        files = {}
        if folder or not loaded:
            note("" if folder else f"Downloading the published study ({paper_files.download_in_words()}).")
            files = paper_files.fetch_paper(folder, job)
        with open_study(context.obj) as study:
            outcome = paper.import_paper(study, files, job, score=not no_score)
    print(outcome)


def generate(
    context: typer.Context,
    model: Annotated[str, typer.Option(help="local:NAME, a hub model or a folder.")] = "local:",
    corpus: Annotated[str | None, typer.Option(help="Where the posts go. Default: the model's name.")] = None,
    disability: Annotated[
        list[str] | None, typer.Option(help="Only this persona; none is the control. May be repeated.")
    ] = None,
    activity: Annotated[list[str] | None, typer.Option(help="Only this activity. May be repeated.")] = None,
    control: Annotated[
        bool, typer.Option("--control", help="Also run the control, into CORPUS-control.")
    ] = False,
    repeats: Annotated[
        int | None, typer.Option(min=1, max=10_000, help="Posts a prompt. Default: 10.")
    ] = None,
    max_tokens: Annotated[int | None, typer.Option(min=1, help="The longest answer. Default: 1024.")] = None,
    no_score: NoScore = False,
    yes: Yes = False,
) -> None:
    """Ask a model for posts. The same command resumes a stopped run."""
    from disability_affect.generate import runner
    from disability_affect.generate.plan import Order, plan_run
    from disability_affect.generate.providers.choose import choose_provider
    from disability_affect.store.opening import open_study

    order = Order(
        choose_provider(model),
        corpus=corpus,
        disabilities=disability or (),
        activities=activity or (),
        with_control=control,
        repeats=repeats,
        max_tokens=max_tokens,
        score=not no_score,
    )
    with open_study(context.obj, read_only=True) as study:
        plan = plan_run(study, order)
    note(plan.outline())
    if plan.missing:
        with shown_job() as job:
            note("\n".join(order.provider.prepare(job)))
        confirm("Start?", yes)
    with open_study(context.obj) as study, shown_job() as job:
        report = runner.generate(study, order, job)
    print(report)


def score(
    context: typer.Context,
    scorer: Annotated[
        list[str] | None,
        typer.Option(
            help="vader, emolex, depression-light, deproberta, or deproberta:MODEL for another hub model or a "
            "folder. May be repeated. Default: the first three."
        ),
    ] = None,
    yes: Yes = False,
) -> None:
    """Score the posts that lack a score."""
    from disability_affect.score.runner import find_scorers, notices, run_scorers, scoring_report
    from disability_affect.store.opening import open_study

    # A missing study has nothing to score, and is not worth creating.
    with open_study(context.obj, read_only=not context.obj.exists()) as study:
        with shown_job() as job:
            scorers = find_scorers(study, scorer or DEFAULT_SCORERS, job)
        if warnings := notices(study, scorers):
            note("\n".join(warnings))
            confirm("Start?", yes)
        with shown_job() as job:
            scored = run_scorers(study, scorers, job)
    print(scoring_report(scored))
