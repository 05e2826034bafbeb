"""Splitting a post into sentences, by the rules of its language."""

import re
from collections.abc import Iterator, Sequence

from disability_affect.domain.language import language_named, language_of
from disability_affect.domain.text import Span, storable

_LINE = re.compile(r"\S(?:.*\S)?")
_CLOSING = re.compile(r"[^\w\s]*")  # such as a bracket, a quotation mark or Markdown's stars
_WORD_AND_STOP = re.compile(r"(?<= )(\w{1,4})\.(?=\s+[^\s\d])")
_WORD_BEFORE_A_STOP = re.compile(r"(?:^|[\s(])(\w+)\.$")


def sentence_spans(text: str, language: str | None = None) -> list[Span]:
    """A sentence also ends with its line. By default the language is detected."""
    language = language or language_of(text)
    spans: list[Span] = []
    for line in _LINE.finditer(storable(text)):
        for start, end in _sentences_of_a_line(line[0], language):
            spans.append((line.start() + start, line.start() + end))
    return spans


def sentences_around(text: str, spans: Sequence[Span], language: str | None = None) -> list[Span]:
    """The sentences that the spans touch. A span that runs over several gives them as one."""
    sentences = sentence_spans(text, language) if spans else []
    touched = ([span for span in sentences if span[0] < end and span[1] > start] for start, end in spans)
    return list(dict.fromkeys((own[0][0], own[-1][1]) for own in touched if own))


def _sentences_of_a_line(line: str, language: str) -> list[Span]:
    spans: list[Span] = []
    start = 0
    for end in sorted({*_ends(line, language), *_ends_taken_for_abbreviations(line, language), len(line)}):
        sentence = line[start:end].lstrip()
        if not sentence or (end < len(line) and _goes_on(sentence, language)):
            continue
        # Emoji after a full stop belong to the sentence that they follow.
        is_trailing = spans and not re.search(r"\w", sentence)
        spans.append((spans.pop()[0] if is_trailing else end - len(sentence), end))
        start = end
    return spans


def _ends(line: str, language: str) -> Iterator[int]:
    """Only those before a space, so that no address or file name is cut."""
    import sentencex

    reached = 0
    for sentence in filter(None, map(str.strip, sentencex.segment(language, line))):
        if (start := line.find(sentence, reached)) >= 0:
            reached = start + len(sentence)
            closing = _CLOSING.match(line, reached)
            if closing and line[closing.end() : closing.end() + 1].isspace():
                yield closing.end()


def _ends_taken_for_abbreviations(line: str, language: str) -> Iterator[int]:
    """The splitter reads the end of "It hurts me." as Maine."""
    ordinary = language_named(language).ordinary_words
    return (stop.end() for stop in _WORD_AND_STOP.finditer(line) if stop[1] in ordinary)


def _goes_on(sentence: str, language: str) -> bool:
    """After a list's number, an initial or an abbreviation that the splitter lacks."""
    if re.fullmatch(r"\d{1,2}\.|[A-HJ-Z]\.", sentence):
        return True
    last = _WORD_BEFORE_A_STOP.search(sentence[-12:])
    return bool(last and last[1].lower() in language_named(language).abbreviations)
