"""A word or phrase in its context."""

import re
from dataclasses import dataclass
from itertools import islice

from disability_affect.filters import Selection
from disability_affect.store.study import Study
from disability_affect.store.values import post_texts
from disability_affect.text import Span, folded, one_line

_CONTEXT = 50
MOST_IN_CONTEXT = 300


@dataclass(frozen=True)
class InContext:
    post_key: int
    span: Span
    before: str
    term: str
    after: str
    post_text: str


def in_context(study: Study, selection: Selection, term: str) -> list[InContext]:
    pattern = re.compile(rf"(?<!\w)(?<!\w'){' +'.join(map(re.escape, folded(term).split()))}(?!'?\w)")
    hits = (
        InContext(
            key,
            match.span(),
            one_line(text[max(0, match.start() - _CONTEXT) : match.start()] + "|")[:-1],
            one_line(text[match.start() : match.end()]),
            one_line("|" + text[match.end() : match.end() + _CONTEXT])[1:],
            text,
        )
        for key, text in post_texts(study, selection)
        if folded(term).split()[0] in (plain := folded(text))
        for match in pattern.finditer(plain)
    )
    return list(islice(hits, MOST_IN_CONTEXT)) if term.strip() else []
