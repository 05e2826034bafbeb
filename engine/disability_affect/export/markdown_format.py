"""Markdown for reading. A post's own markup is escaped, so it shows as the text that it is."""

import json
import re
from collections.abc import Iterator, Sequence

from disability_affect.analysis.wording import depression_in_words, emotions_in_words, sentiment_in_words
from disability_affect.measures import NOT_A_DIAGNOSIS, Depression
from disability_affect.records import SAMPLE_NOTICE, Excerpt
from disability_affect.text import one_line, printable

_INLINE_MARKUP = re.compile(r"[\\`*_\[\]<>&|~$#]")
_BLOCK_MARKUP = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)])")


def render(excerpts: Sequence[Excerpt]) -> bytes:
    blocks = ["# Excerpts", f"Scores are those of the whole post. {NOT_A_DIAGNOSIS}"]
    if any(excerpt.post.corpus.kind == "sample" for excerpt in excerpts):
        blocks.append(f"**{SAMPLE_NOTICE}**")
    for number, excerpt in enumerate(excerpts, start=1):
        lines = (_escaped(line.strip()) for line in printable(excerpt.quote).split("\n"))
        blocks += [
            f"## {number}. {_escaped(one_line(excerpt.post.id))}",
            "\n".join(f"> {line}  " if line else ">" for line in lines),
            "\n".join(f"- {_escaped(one_line(f'{name}: {fact}'))}" for name, fact in _facts(excerpt) if fact),
        ]
    return ("\n\n".join(blocks) + "\n").encode()


def _facts(excerpt: Excerpt) -> Iterator[tuple[str, str | None]]:
    post = excerpt.post
    yield "Source", f"{post.corpus.name}. {post.corpus.source}"
    yield "Title", post.title
    yield "Codes", "; ".join(excerpt.codes)
    yield "Memo", excerpt.memo
    yield "Disability", ", ".join(post.disability) or "not labelled"
    yield "Activity", post.activity or "not labelled"
    yield "Prompt", post.prompt
    yield from json.loads(post.extra or "{}").items()
    yield "Offsets", f"{excerpt.start} to {excerpt.end}"
    yield "Sentiment (vader)", sentiment_in_words(post.sentiment, digits=4) if post.sentiment else None
    yield "Emotions (emolex)", emotions_in_words(post.emotions, most=8) if post.emotions else None
    for name, score in post.scores.items():
        if isinstance(score, Depression):
            yield f"Depression ({name})", depression_in_words(score)


def _escaped(line: str) -> str:
    return _BLOCK_MARKUP.sub(r"\1\\\2", _INLINE_MARKUP.sub(r"\\\g<0>", line))
