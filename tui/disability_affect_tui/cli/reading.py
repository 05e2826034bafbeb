"""Commands that print posts and figures."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from disability_affect.filters import Filter
from disability_affect.records import SAMPLE_NOTICE
from disability_affect_tui.cli.options import TextOrJson
from disability_affect_tui.cli.terminal import note

if TYPE_CHECKING:
    from disability_affect.store.study import Study

Names = list[str] | None
Corpus = Annotated[Names, typer.Option(help="Only this corpus. Every filter may be repeated, meaning 'or'.")]
Disability = Annotated[Names, typer.Option(help="Such as blindness. The control is none.")]
Activity = Annotated[Names, typer.Option(help="Such as emotions.")]
Sentiment = Annotated[Names, typer.Option(help="positive, neutral or negative.")]
Emotion = Annotated[Names, typer.Option(help="The dominant emotion, such as fear.")]
Depression = Annotated[Names, typer.Option(help="none, moderate or severe.")]
Search = Annotated[str, typer.Option(help="Text that the post contains, in any letter case.")]
DepressionScorer = Annotated[
    str | None, typer.Option(help="Default: deproberta if every post in view has it, else depression-light.")
]


class PostsFormat(StrEnum):
    text = "text"
    jsonl = "jsonl"


@contextmanager
def filtered_study(path: Path, search: str, *fields: Names) -> Iterator[tuple["Study", Filter]]:
    """The study, open for reading, and the filter in its spelling. `fields` are in the order of Filter's."""
    from disability_affect.analysis.selecting import checked_filter, corpora_for
    from disability_affect.store.opening import open_study

    corpus, disability, activity, sentiment, emotion, depression = (tuple(names or ()) for names in fields)
    with open_study(path, read_only=True) as study:
        wanted = checked_filter(
            study, Filter(corpus, disability, activity, sentiment, emotion, depression, search)
        )
        corpora = corpora_for(study, wanted)
        if not corpora:
            note(f"There are no posts in {path}. Load the published study with `import-paper`.")
        if any(corpus.kind == "sample" for corpus in corpora):
            note(SAMPLE_NOTICE)
        yield study, wanted


def posts(
    context: typer.Context,
    corpus: Corpus = None,
    disability: Disability = None,
    activity: Activity = None,
    sentiment: Sentiment = None,
    emotion: Emotion = None,
    depression: Depression = None,
    search: Search = "",
    depression_scorer: DepressionScorer = None,
    limit: Annotated[
        int | None, typer.Option(min=0, max=2**62, metavar="N", help="Default: all matches.")
    ] = None,
    format: PostsFormat = PostsFormat.text,
) -> None:
    """Print the posts that match, with their scores."""
    from disability_affect.analysis.selecting import corpora_for, matching_posts, select, why_not_applied
    from disability_affect.analysis.summary import is_outside
    from disability_affect.export.fields import post_record
    from disability_affect_tui.cli.text_output import post_as_text

    fields = (corpus, disability, activity, sentiment, emotion, depression)
    with filtered_study(context.obj, search, *fields) as (study, wanted):
        corpora = [corpus for corpus in corpora_for(study, wanted) if not is_outside(corpus, wanted)]
        selections = select(study, corpora, wanted, depression_scorer)
        if not selections:
            return
        for selection in selections:
            if selection.not_applied:
                note(f"{why_not_applied(selection)}, so none of its posts can match.")
        scorer = selections[0].depression_scorer
        if wanted.depression:
            note(f"The depression filter uses {scorer}.")
        printed = False
        for post in matching_posts(study, selections, wanted, limit):
            print(json.dumps(post_record(post)) if format == "jsonl" else post_as_text(post, scorer))
            printed = True
        if not printed and limit != 0:
            note("No post matches.")


def summary(
    context: typer.Context,
    corpus: Corpus = None,
    disability: Disability = None,
    activity: Activity = None,
    sentiment: Sentiment = None,
    emotion: Emotion = None,
    depression: Depression = None,
    search: Search = "",
    depression_scorer: DepressionScorer = None,
    format: TextOrJson = TextOrJson.text,
) -> None:
    """Print sentiment, emotions and signs of depression for each corpus."""
    from disability_affect.analysis.selecting import (
        corpora_for,
        facet_to_widen,
        few_in_words,
        not_filtered_note,
        select,
    )
    from disability_affect.analysis.summary import is_outside, summarise
    from disability_affect_tui.cli.text_output import summaries_as_text

    fields = (corpus, disability, activity, sentiment, emotion, depression)
    with filtered_study(context.obj, search, *fields) as (study, wanted):
        corpora = [corpus for corpus in corpora_for(study, wanted) if not is_outside(corpus, wanted)]
        summaries = [
            summarise(study, selection) for selection in select(study, corpora, wanted, depression_scorer)
        ]
    for item in summaries:
        note(item.caveat)
        if facet := facet_to_widen(item.selection, item.n):
            note(f"{few_in_words(item.selection, item.n)} Leave out --{facet} to widen the filter.")
    if format == "json":
        for item in summaries:
            note(not_filtered_note(item.selection))
        print(json.dumps({"corpora": [item.as_json() for item in summaries]}, indent=2))
    elif summaries:
        print(summaries_as_text(summaries))
