"""Where a theme occurs. Shares, the filter, highlights and coding all come from here."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, TypeAlias

from disability_affect.domain.errors import CommandName, UsageError
from disability_affect.domain.filters import Selection
from disability_affect.domain.records import Corpus, Post
from disability_affect.domain.splitting import sentences_around
from disability_affect.domain.text import Span, folded, one_line
from disability_affect.runtime.jobs import Job
from disability_affect.runtime.lazy_numpy import np
from disability_affect.store.caching import until_posts_change
from disability_affect.store.database import Keys, Store
from disability_affect.store.queries.searching import among_keys
from disability_affect.store.tables.absent_texts import absent_keys, has_texts
from disability_affect.store.tables.languages import is_in
from disability_affect.store.tables.posts import texts_of
from disability_affect.store.tables.vectors import keys_with_vectors, read_vectors, unpacked, vector_sample
from disability_affect.themes.records import Theme
from disability_affect.themes.store.answers import answers_to
from disability_affect.themes.store.bundled_hits import (
    bundled_lengths,
    bundled_sentence_hits,
    bundled_word_hits,
    counted_fingerprints,
)
from disability_affect.themes.store.definitions import all_themes, named_themes

if TYPE_CHECKING:
    import polars
    from numpy.typing import NDArray

NOT_MEASURED = -1  # of a post without vectors, or without the text that a new theme needs
CLOSE_ENOUGH = {"discovery": 0.45, "examples": 0.5}  # the least cosine between a sentence and a centre
_POSTS_AT_ONCE = 8_000
EVERY_WORD = Theme("the words of a post", words=("*",))

Counts: TypeAlias = "NDArray[np.int32]"
Similarities = dict[int, dict[Span, float]]  # by post key and sentence


def hit_counts(
    store: Store, selection: Selection, themes: Sequence[Theme], keys: Keys, job: Job | None = None
) -> list[Counts]:
    """For each theme, its words in each post, or its sentences."""
    countable = [theme for theme in themes if theme.is_by_words and is_measurable(store, selection, [theme])]
    by_words = dict(zip(countable, counts_by_words(store, countable, keys, job or Job()), strict=True))
    unmeasured = np.full(len(keys), NOT_MEASURED, np.int32)
    return [
        by_words.get(theme, unmeasured)
        if theme.is_by_words or not theme.applies_in(selection.language)
        else _counts_by_meaning(store, selection.corpus, theme, keys)
        for theme in themes
    ]


def theme_spans(store: Store, theme: Theme, post: Post) -> list[Span]:
    """The sentences that have it."""
    if not theme.is_by_words and post.has_text:
        return sorted(sentence_hits(store, post.corpus.key, theme).get(post.key, ()))
    return sentences_around(post.text, theme.word_spans(post.text), post.language)


def theme_condition(store: Store, selection: Selection) -> tuple[str, bytes]:
    """SQL for the posts that have any theme of its filter, and its parameter."""
    keys = _keys_in(store, selection.corpus)
    hits = np.zeros(keys.max(initial=0) + 1, bool)
    for counts in hit_counts(store, selection, named_themes(store, selection.applied["theme"]), keys):
        hits[keys[counts > 0]] = True
    return among_keys(hits)


def is_measurable(store: Store, selection: Selection, themes: Sequence[Theme]) -> bool:
    corpus = selection.corpus

    def can_measure(theme: Theme) -> bool:
        if not theme.applies_in(selection.language):
            return False
        if theme.is_by_words:
            return (
                has_texts(store, corpus)
                or theme is EVERY_WORD
                or theme.fingerprint in counted_fingerprints(store)
            )
        keys = (
            vector_sample(store, corpus.key, theme.language)
            if theme.centres
            else _keys_in(store, corpus).tolist()
        )
        return not measured_keys(store, theme).isdisjoint(keys)

    return all(map(can_measure, themes))


def _keys_in(store: Store, corpus: Corpus) -> Keys:
    return store.keys(
        "SELECT post_key FROM posts WHERE corpus_key = ? AND NOT excluded ORDER BY 1", [corpus.key]
    )


def measured_keys(store: Store, theme: Theme) -> set[int]:
    """The posts in which a theme without words has been looked for."""
    if theme.question:
        return {key for key, answer in answers_to(store, theme).items() if answer.verdict in ("yes", "no")}
    if theme.is_withheld:
        return set(bundled_sentence_hits(store).get(theme.fingerprint, ()))
    return keys_with_vectors(store)


def sentence_hits(store: Store, corpus_key: int, theme: Theme) -> Similarities:
    if theme.question:
        return {
            key: dict.fromkeys(own.sentences, 1.0)
            for key, own in answers_to(store, theme).items()
            if own.sentences
        }
    if theme.is_withheld:
        return bundled_sentence_hits(store).get(theme.fingerprint, {})
    return _assignments(store, corpus_key, theme.language).get(theme.name, {})


@until_posts_change
def _assignments(store: Store, corpus_key: int, language: str) -> dict[str, Similarities]:
    """Among the discovered themes a sentence goes to the nearest. A theme from examples stands alone."""
    themes = [
        theme
        for theme in all_themes(store)
        if theme.centres and not theme.is_withheld and theme.language == language
    ]
    query = f"SELECT post_key FROM posts WHERE corpus_key = ? AND {is_in([language])}"
    posts = read_vectors(store, store.column(query, [corpus_key]))
    places = [(key, span) for key, sentences in posts.items() for span in sentences.spans]
    if not themes or not places:
        return {}
    vectors = np.vstack([sentences.vectors for sentences in posts.values()])
    cosines = [(vectors @ unpacked(theme.centres).T).max(axis=1) for theme in themes]
    rivals = [own for theme, own in zip(themes, cosines, strict=True) if theme.made_from == "discovery"]
    nearest = np.max(rivals, axis=0) if rivals else 0
    found = dict[str, Similarities]()
    for theme, own in zip(themes, cosines, strict=True):
        least = np.maximum(CLOSE_ENOUGH[theme.made_from], nearest if theme.made_from == "discovery" else 0)
        for at in np.flatnonzero(own >= least):
            found.setdefault(theme.name, {}).setdefault(places[at][0], {})[places[at][1]] = float(own[at])
    return found


def _counts_by_meaning(store: Store, corpus: Corpus, theme: Theme, keys: Keys) -> Counts:
    hits = sentence_hits(store, corpus.key, theme)
    counts = np.full(len(keys), NOT_MEASURED, np.int32)
    measured = np.flatnonzero(np.isin(keys, list(measured_keys(store, theme))))
    counts[measured] = [len(hits.get(key, ())) for key in keys[measured].tolist()]
    return counts


def counts_by_words(store: Store, themes: Sequence[Theme], keys: Keys, job: Job) -> list[Counts]:
    """What has been counted is kept, since no text changes."""
    kept: dict[str, Counts] = store.caches.setdefault(counts_by_words, {})
    size = keys.max(initial=0) + 1
    by_key = []
    for theme in themes:
        if (known := kept.get(theme.fingerprint)) is None:
            known = kept[theme.fingerprint] = _bundled_counts(store, theme)
        if len(known) < size:
            known = kept[theme.fingerprint] = np.append(
                known, np.full(size - len(known), NOT_MEASURED, np.int32)
            )
        by_key.append(known)
    lacking = {at: known[keys] == NOT_MEASURED for at, known in enumerate(by_key)}
    lacking = {at: posts for at, posts in lacking.items() if posts.any()}
    if lacking:
        uncounted = np.sort(keys[np.any(list(lacking.values()), axis=0)])
        job.begin("Looking for themes", len(uncounted))
        for start in range(0, len(uncounted), _POSTS_AT_ONCE):
            batch = uncounted[start : start + _POSTS_AT_ONCE]
            counted = _count(texts_of(store, batch.tolist()), [themes[at] for at in lacking])
            for at, counts in zip(lacking, counted, strict=True):
                by_key[at][batch] = counts
            job.advance(len(batch))
            job.check()
    return [known[keys] for known in by_key]


def _bundled_counts(store: Store, theme: Theme) -> Counts:
    """A theme's hits in the posts that came without their text, by post key."""
    brought = bundled_lengths(store) if theme is EVERY_WORD else bundled_word_hits(store, theme)
    counts = np.full(max(brought, default=0) + 1, NOT_MEASURED, np.int32)
    counts[list(brought)] = list(brought.values())
    return counts


def count_ahead(store: Store, themes: Sequence[Theme], keys: Keys, job: Job) -> None:
    """For the posts of several corpora, so that each theme's pattern is compiled once."""
    with_text = keys[~np.isin(keys, list(absent_keys(store)))]
    counts_by_words(store, [*(theme for theme in themes if theme.is_by_words), EVERY_WORD], with_text, job)


def require_countable(themes: Sequence[Theme]) -> None:
    list(_count(["text"], themes))


def hit_forms(texts: Sequence[str], theme: Theme) -> Counter[str]:
    """Its hits as they are written, in lower case."""
    (matches,) = _matches(texts, [theme])
    forms = Counter[str]()
    for form, count in Counter(matches.explode().drop_nulls()).items():
        if theme.is_hit(form):
            forms[folded(one_line(form))] += count
    return forms


def _count(texts: Sequence[str], themes: Sequence[Theme]) -> Iterator[Counts]:
    import polars

    for theme, column in zip(themes, _matches(texts, themes), strict=True):
        if theme is not EVERY_WORD:
            hits = [form for form in column.explode().drop_nulls().unique() if theme.is_hit(form)]
            column = column.list.eval(polars.element().is_in(hits).cast(polars.Int32)).list.sum()
        yield column.to_numpy().astype(np.int32)


def _matches(texts: Sequence[str], themes: Sequence[Theme]) -> list[polars.Series]:
    """The matches of each theme in each text. EVERY_WORD gets a count in place of a list."""
    import polars

    text = polars.col("text")
    frame = polars.DataFrame({"text": texts}, {"text": polars.String})
    columns = (
        text.str.count_matches(r"\S+") if theme is EVERY_WORD else text.str.extract_all(_for_polars(theme))
        for theme in themes
    )
    try:
        return frame.select(column.alias(str(at)) for at, column in enumerate(columns)).get_columns()
    except polars.exceptions.ComputeError as error:
        for theme in themes if themes[1:] else ():
            _matches(["text"], [theme])  # to name the one that fails
        raise UsageError(
            f"The theme {themes[0].name} has too many words to be matched. Divide it into several, or "
            "discard it, with ",
            CommandName("theme"),
            ".",
        ) from error


def _for_polars(theme: Theme) -> str:
    """Unicode's word boundary is many times slower. So an accented letter beside a match is taken in, and spoils it."""
    pattern = theme.pattern(backtracks=False)
    if not pattern.replace("’", "").isascii():
        return rf"(?i)\b(?:{pattern})\b"
    accented = r"[\p{L}\p{N}&&[^\x00-\x7f]]"
    return rf"{accented}?(?-u:\b)(?i:{pattern})(?:{accented}|(?-u:\b))"
