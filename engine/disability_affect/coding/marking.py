"""Marking passages by post id and quote, and choosing the excerpts to show or export."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain

from disability_affect.coding.records import AGREED
from disability_affect.coding.store.coders import current_coder, known_coder, read_team
from disability_affect.coding.store.codes import read_codes
from disability_affect.coding.store.excerpts import Passage, add_excerpts, read_excerpts, save_excerpt
from disability_affect.coding.team.settling import agreed_excerpts
from disability_affect.compare.comparing import compare
from disability_affect.domain.absent_text import require_text
from disability_affect.domain.comparison import Scope
from disability_affect.domain.errors import CommandName, OptionName, StudyError, UsageError
from disability_affect.domain.filters import Filter, Selection, Sort
from disability_affect.domain.records import Code, Excerpt, Post
from disability_affect.domain.splitting import sentences_around
from disability_affect.domain.text import Span, count_of, folded, one_line, search_spans
from disability_affect.store.database import Store
from disability_affect.store.queries.matching import matching_keys, thinned
from disability_affect.store.queries.values import post_texts
from disability_affect.store.undo import undoable
from disability_affect.themes.records import WordForms

_MOST_IN_A_PREVIEW = 5000  # posts of one corpus


def find_quote(post: Post, quote: str, occurrence: int = 1) -> tuple[Span, int]:
    """Where a quote stands, and how often. Letter case, line breaks and apostrophes may differ."""
    require_text([post])
    if not quote.strip():
        raise UsageError("The quote is empty. Leave it out to mark the whole post.")
    exact = [match.span() for match in re.finditer(re.escape(quote), post.text)]
    spans = exact or search_spans(post.text, quote)
    if not spans:
        raise StudyError(f"That quote is not in {post.id}. Copy it from the post's text. Nothing was marked.")
    if occurrence > len(spans):
        times = count_of(len(spans), "time")
        raise StudyError(f"That quote occurs only {times} in {post.id}. Nothing was marked.")
    return spans[occurrence - 1], len(spans)


def excerpt_at(store: Store, post: Post, span: Span, coder: str | None = None) -> Excerpt | None:
    place = (*span, known_coder(store, coder))
    marked = read_excerpts(store, post.key, despite_blinding=True)
    return next((item for item in marked if (item.start, item.end, item.coder) == place), None)


def mark(
    store: Store, post: Post, span: Span, codes: Sequence[str] = (), memo: str = "", coder: str | None = None
) -> Excerpt:
    """Mark a span. Marking it again adds to its codes and its memo, and takes nothing away."""
    with undoable(store, f"marking a passage of {post.id}"):
        if before := excerpt_at(store, post, span, coder):
            codes = [*before.codes, *codes]
            memo = joined_memos(before.memo, memo)
        return annotate(store, post, span, codes, memo, coder)


def joined_memos(old: str, new: str) -> str:
    if f"\n{new}\n" in f"\n{old}\n" or not new:
        return old
    return new if f"\n{old}\n" in f"\n{new}\n" else f"{old}\n{new}".strip("\n")


def annotate(
    store: Store, post: Post, span: Span, codes: Sequence[str], memo: str, coder: str | None = None
) -> Excerpt:
    """Mark a span, with exactly these codes and this memo."""
    require_text([post])
    if not 0 <= span[0] < span[1] <= len(post.text):
        raise StudyError(f"There is no text to mark at {span[0]}-{span[1]} in {post.id}.")
    with undoable(store, f"coding a passage of {post.id}"):
        key = save_excerpt(store, (post.key, *span), list(filter(str.strip, codes)), memo, coder)
    return next(
        excerpt for excerpt in read_excerpts(store, post.key, despite_blinding=True) if excerpt.key == key
    )


def mark_hits(
    store: Store, selections: Sequence[Selection], codes: Sequence[str], whole_words: bool = False
) -> int:
    """Mark the sentences that hold the selections' search, as one step to undo. Returns how many."""
    passages = [
        (key, *span)
        for selection in _searching(selections)
        for key, text in post_texts(store, selection)
        for span in sentences_around(text, search_spans(text, selection.applied.search, whole_words))
    ]
    return mark_by_machine(store, passages, codes, "coding the hits of a search")


def mark_by_machine(store: Store, passages: Sequence[Passage], codes: Sequence[str], step: str) -> int:
    if not passages:
        return 0
    with undoable(store, step):
        return len(set(add_excerpts(store, passages, list(filter(str.strip, codes)), machine_made=True)))


def search_forms(store: Store, selections: Sequence[Selection], whole_words: bool = False) -> WordForms:
    """The whole words in which the search is found."""
    search = next((item.applied.search for item in _searching(selections)), "")

    def forms_in(texts: Sequence[str]) -> Counter[str]:
        hits = ((text, span) for text in texts for span in search_spans(text, search, whole_words))
        return Counter(folded(one_line(_whole_words(text, *span))) for text, span in hits)

    return word_forms(store, selections, forms_in)


def word_forms(
    store: Store, selections: Sequence[Selection], forms_in: Callable[[Sequence[str]], Counter[str]]
) -> WordForms:
    parts = [thinned(store, selection, _MOST_IN_A_PREVIEW) for selection in selections]
    counts = {part.corpus.name: forms_in([text for _, text in post_texts(store, part)]) for part in parts}
    return WordForms(counts, any(part.one_in > 1 for part in parts))


def _whole_words(text: str, start: int, end: int) -> str:
    while start and text[start - 1].isalnum():
        start -= 1
    while end < len(text) and text[end].isalnum():
        end += 1
    return text[start:end]


def _searching(selections: Sequence[Selection]) -> Sequence[Selection]:
    if not all(selection.applied.search.strip() for selection in selections):
        raise UsageError("Give the text to look for, with ", OptionName("search"), ".")
    return selections


def family_of(codes: Sequence[Code], name: str) -> set[str]:
    """A code and all under it. `codes` has parents before their children."""
    family = {code.name for code in codes if code.name.lower() == name.lower()}
    for code in codes:
        if code.parent in family:
            family.add(code.name)
    return family


def chosen_excerpts(
    store: Store, scope: Scope, codes: Sequence[str] = (), built_in: bool = False, coder: str | None = None
) -> tuple[list[Excerpt], int]:
    """The excerpts that match, and how many of the built-in sample were left out: the two are never pooled."""
    excerpts = read_excerpts(store) if coder is None else _excerpts_of(store, coder)
    others = [item for item in excerpts if item.post.corpus.kind != "sample"]
    if built_in or not others:
        excerpts = [item for item in excerpts if item.post.corpus.kind == "sample"]
        left_out = 0
    else:
        left_out = len(excerpts) - len(others)
        excerpts = others
    if scope.filter != Filter():
        comparison = compare(store, Scope(scope.filter, scorer=scope.scorer))
        marked = {item.post.key for item in excerpts}
        matches = (matching_keys(store, item, Sort()).tolist() for item in comparison.strictly_filtered)
        keys = marked.intersection(chain.from_iterable(matches))
        excerpts = [item for item in excerpts if item.post.key in keys]
    if codes:
        families = {name: family_of(read_codes(store), name) for name in codes}
        if unknown := [name for name, family in families.items() if not family]:
            raise UsageError(f"There is no code {unknown[0]!r}. ", CommandName("codes"), " lists them.")
        wanted = set(chain.from_iterable(families.values()))
        excerpts = [item for item in excerpts if wanted.intersection(item.codes)]
    return excerpts, left_out


def _excerpts_of(store: Store, coder: str) -> list[Excerpt]:
    if coder.lower() == AGREED:
        return agreed_excerpts(store)
    name = known_coder(store, coder)
    team = read_team(store)
    if name not in (team.coder, *team.work):
        raise UsageError(f"There is no coder {coder!r}. Choose from: {', '.join([*team.work, AGREED])}.")
    return [item for item in read_excerpts(store) if item.coder == name]


def find_excerpt(store: Store, post: Post, span: Span | None, coder: str | None = None) -> Excerpt:
    """The coder's excerpt at that place, or else their only one that touches it."""
    name = known_coder(store, coder)
    start, end = span or (0, len(post.text))
    own = [item for item in read_excerpts(store, post.key) if item.coder == name]
    found = [item for item in own if (item.start, item.end) == (start, end)]
    found = found or [item for item in own if item.start < end and item.end > start]
    if not found:
        raise StudyError(
            f"{name} has no excerpt there in {post.id}. ", CommandName("excerpts"), " lists them."
        )
    if len(found) > 1:
        raise StudyError(f"{name} has {len(found)} excerpts there in {post.id}. Quote the whole of one.")
    return found[0]


def edit_excerpt(
    store: Store, excerpt: Excerpt, memo: str | None = None, without: Sequence[str] = ()
) -> Excerpt:
    """Replace its memo, and take codes away."""
    gone = {one_line(code).lower() for code in without}
    if lacking := gone - {code.lower() for code in excerpt.codes}:
        has = f"Its codes are: {'; '.join(excerpt.codes)}" if excerpt.codes else "It has no code"
        raise StudyError(f"That excerpt is not coded {min(lacking)}, so nothing was changed. {has}.")
    codes = [code for code in excerpt.codes if code.lower() not in gone]
    span = (excerpt.start, excerpt.end)
    return annotate(store, excerpt.post, span, codes, excerpt.memo if memo is None else memo, excerpt.coder)


def own_excerpt(store: Store, excerpt: Excerpt) -> Excerpt:
    """So that nobody changes a colleague's coding by accident."""
    if excerpt.coder != current_coder(store):
        raise StudyError(
            f"That excerpt belongs to {excerpt.coder}. To change it, take that name with ",
            CommandName("coder"),
            ".",
        )
    return excerpt
