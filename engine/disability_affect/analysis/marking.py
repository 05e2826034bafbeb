"""Marking passages by post id and quote, and choosing the excerpts to show or export."""

import re
from collections.abc import Sequence

from disability_affect.errors import StudyError, UsageError
from disability_affect.records import Excerpt, Post
from disability_affect.store.corpora import find_corpus
from disability_affect.store.excerpts import read_excerpts, save_excerpt
from disability_affect.store.posts import find_post_key, read_posts
from disability_affect.store.study import Study
from disability_affect.text import Span, count_of, search_spans


def find_post(study: Study, post_id: str) -> Post:
    name, slash, source_id = post_id.partition("/")
    if not slash:
        raise UsageError(f"{post_id!r} is not a post's id. Write CORPUS/ID, such as reddit/589.")
    corpus = find_corpus(study, name)
    key = find_post_key(study, corpus.key, source_id) if corpus else None
    if key is None:
        raise StudyError(f"This study has no post {post_id}. The `posts` command lists their ids.")
    return read_posts(study, [key])[0]


def find_quote(post: Post, quote: str, occurrence: int = 1) -> tuple[Span, int]:
    """Where a quote stands, and how often. Letter case, line breaks and apostrophes may differ."""
    if not quote.strip():
        raise UsageError("The quote is empty. Leave it out to mark the whole post.")
    spans = [match.span() for match in re.finditer(re.escape(quote), post.text)] or search_spans(
        post.text, quote
    )
    if not spans:
        raise StudyError(f"That quote is not in {post.id}. Copy it from the post's text. Nothing was marked.")
    if occurrence > len(spans):
        raise StudyError(
            f"That quote occurs only {count_of(len(spans), 'time')} in {post.id}. Nothing was marked."
        )
    return spans[occurrence - 1], len(spans)


def excerpt_at(study: Study, post: Post, span: Span) -> Excerpt | None:
    return next((item for item in read_excerpts(study, post.key) if (item.start, item.end) == span), None)


def mark(study: Study, post: Post, span: Span, codes: Sequence[str] = (), memo: str = "") -> Excerpt:
    """Mark a span. Marking it again adds to its codes and its memo, and takes nothing away."""
    with study.transaction():
        if before := excerpt_at(study, post, span):
            codes = [*before.codes, *codes]
            is_new = memo and f"\n{memo}\n" not in f"\n{before.memo}\n"
            memo = f"{before.memo}\n{memo}".strip("\n") if is_new else before.memo
        return annotate(study, post, span, codes, memo)


def annotate(study: Study, post: Post, span: Span, codes: Sequence[str], memo: str) -> Excerpt:
    """Mark a span, with exactly these codes and this memo."""
    if not 0 <= span[0] < span[1] <= len(post.text):
        raise StudyError(f"There is no text to mark at {span[0]}-{span[1]} in {post.id}.")
    names = [name for code in codes if (name := " ".join(code.split()))]
    key = save_excerpt(study, post.key, span, names, memo)
    return next(excerpt for excerpt in read_excerpts(study, post.key) if excerpt.key == key)


def excerpts_to_export(study: Study, sample: bool = False) -> tuple[list[Excerpt], int]:
    """The excerpts, and how many from the sample were left out: the two are never pooled."""
    excerpts = read_excerpts(study)
    from_sample = [excerpt for excerpt in excerpts if excerpt.post.corpus.kind == "sample"]
    others = [excerpt for excerpt in excerpts if excerpt.post.corpus.kind != "sample"]
    return (from_sample, 0) if sample or not others else (others, len(from_sample))
