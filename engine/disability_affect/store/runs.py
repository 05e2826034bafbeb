"""Generation runs, and every answer that they got."""

import json
from collections.abc import Mapping
from typing import Literal

from disability_affect.answers import Answer, Request
from disability_affect.records import NewPost
from disability_affect.store.posts import add_posts
from disability_affect.store.study import Study, now

Status = Literal["unfinished", "finished", "cancelled", "failed"]


def start_run(study: Study, corpus: str, settings: Mapping[str, object], requested: int) -> int:
    """A run stays "unfinished" if its process is killed."""
    with study.transaction():
        key = study.next_key("runs", "run_key")
        study.rows(
            "INSERT INTO runs VALUES (?, ?, ?, ?, ?, 'unfinished', NULL)",
            [key, corpus, json.dumps(dict(settings)), requested, now()],
        )
    return key


def end_run(study: Study, run_key: int, status: Status, error: str | None = None) -> None:
    with study.transaction():
        study.rows("UPDATE runs SET status = ?, error = ? WHERE run_key = ?", [status, error, run_key])


def answered_requests(study: Study, corpus_key: int) -> list[Request]:
    rows = study.rows(
        "SELECT disability, activity, repeat, prompt FROM answers WHERE corpus_key = ?", [corpus_key]
    )
    return [Request(*row) for row in rows]


def add_answer(study: Study, run_key: int, corpus_key: int, request: Request, answer: Answer) -> int | None:
    """Record an answer. Returns the key of its post, if it makes one."""
    answered_at, post_key = now(), None
    with study.transaction():
        if answer.is_post:
            post = NewPost(
                source_id=request.source_id,
                text=answer.text,
                disability=(request.disability,),
                activity=request.activity,
                prompt=request.prompt,
                model=answer.model,
                generated_at=answered_at,
                cut_off=answer.outcome == "cut-off",
            )
            post_key = add_posts(study, corpus_key, [post])[post.source_id]
        record = {
            **vars(request),
            **vars(answer),
            "text": None if answer.is_post else answer.text,
            "corpus_key": corpus_key,
            "run_key": run_key,
            "post_key": post_key,
            "answered_at": answered_at,
        }
        study.insert("answers", [record])
    return post_key
