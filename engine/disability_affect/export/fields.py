"""Posts and excerpts as JSON records and as flat rows. Every format takes its fields from here."""

import json
from collections.abc import Iterable
from dataclasses import asdict

from disability_affect.domain.records import Excerpt, Post
from disability_affect.domain.results import Record
from disability_affect.export.context import context_after, context_before
from disability_affect.score.registry import SCORERS

_TYPES: dict[str, type] = {"count": int, "label": str, "flag": bool}


def post_record(post: Post) -> Record:
    return {
        "id": post.id,
        "corpus": post.corpus.name,
        "kind": post.corpus.kind,
        "source": post.corpus.source,
        "text": post.text,
        "language": post.language,
        "disability": list(post.disability),
        "activity": post.activity,
        "activities": list(post.activities),
        "model": post.model,
        "prompt": post.prompt,
        "generated_at": post.generated_at,
        "cut_off": post.cut_off,
        "preamble_or_sign_off": post.is_framed,
        "title": post.title,
        "subreddit": post.subreddit,
        "posted_on": post.posted_on,
        "labels": [asdict(label) for label in post.labels],
        "extra": json.loads(post.extra or "{}"),
        "scores": {name: score.as_json() for name, score in post.scores.items()},
    }


def excerpt_record(excerpt: Excerpt, context: bool = True) -> Record:
    post = excerpt.post
    about_post = {key: value for key, value in post_record(post).items() if key not in ("id", "text")}
    return {
        "post": post.id,
        "quote": excerpt.quote,
        "context_before": context_before(post.text, excerpt.start, post.language) if context else "",
        "context_after": context_after(post.text, excerpt.end, post.language) if context else "",
        "start": excerpt.start,
        "end": excerpt.end,
        "codes": list(excerpt.codes),
        "memo": excerpt.memo,
        "coder": excerpt.coder,
        "machine_made": list(excerpt.machine_made),
        **about_post,
    }


def score_columns(posts: Iterable[Post]) -> dict[str, type]:
    """The flat columns for these posts' scores. Each scorer has its own, so measures cannot mix."""
    measures = {scorer.name: scorer.measure for scorer in SCORERS}
    measures |= sorted({name: score.measure for post in posts for name, score in post.scores.items()}.items())
    return {
        _column(scorer, output.json_list or output.json_name or output.name): str
        if output.json_list
        else _TYPES.get(output.kind, float)
        for scorer, measure in measures.items()
        for output in measure.outputs
    }


def flattened(record: Record) -> Record:
    row = {key: value for key, value in record.items() if key not in ("scores", "labels", "extra")}
    row["label_origins"] = [f"{label['facet']}: {label['origin']}" for label in record["labels"]]
    row |= {f"extra_{name}": value for name, value in record["extra"].items()}
    for scorer, score in record["scores"].items():
        for key, value in score.items():
            parts = (
                value
                if isinstance(value, dict)
                else {key: "; ".join(value) if isinstance(value, list) else value}
            )
            row |= {_column(scorer, name): part for name, part in parts.items()}
    return row


def _column(scorer: str, part: str) -> str:
    return f"{scorer if ':' in scorer else scorer.replace('-', '_')}_{part}"
