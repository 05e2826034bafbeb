"""Flat rows from the nested JSON of a known source, or from the paths that the user named."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from disability_affect.ingest.readers.html_text import html_text
from disability_affect.ingest.readers.paths import (
    Gathered,
    Scopes,
    Steps,
    from_the_top,
    nearest,
    one_for_each_item,
    steps_of,
    value_at,
    without,
)
from disability_affect.ingest.readers.rows import AT_PATH, NOT_A_POST, SOURCE, HeaderHints, cell_text
from disability_affect.ingest.sources import Source, any_case, nested_sources

Cells = dict[str, Any]


def source_of(record: Any) -> Source | None:
    if isinstance(record, dict):
        for source, fields in _outer_fields():
            if fields <= record.keys() and all(
                "." not in path or value_at(record, steps_of(path)) is not None for path in source.has
            ):
                return source
    return None


def source_rows(source: Source, scopes: Scopes, hints: HeaderHints) -> Iterator[Cells]:
    start = scopes[-1][0]
    named = text_steps(scopes, hints)
    lists = named[:-1] or steps_of(source.rows)
    for row in one_for_each_item(scopes, lists):

        def at(path: str, row: Scopes = row) -> Any:
            return from_the_top(row, start + steps_of(path)) if path else None

        spread = at(source.spread)
        cells: Cells = {**spread} if isinstance(spread, dict) else {}
        for name, paths in source.columns.items():
            read = text_in if name in ("text", "prompt") else _single
            found = next(filter(None, (read(at(path)) for path in paths)), "")
            cells[name] = found or (None if name == "text" else cells.get(name))
        if cells.get("id") and (ending := cell_text(_single(at(source.id_ending)))) not in ("", "0"):
            cells["id"] = f"{cells['id']}-{ending}"
        cells[SOURCE] = source.name
        for path, pattern, reason in source.drop:
            if any_case(pattern).fullmatch(cell_text(at(path))):
                cells.setdefault(NOT_A_POST, reason)
        cells = with_named_paths(cells, row, hints, start + named)
        text = AT_PATH + hints.text_path if hints.text_path and AT_PATH + hints.text_path in cells else "text"
        if text != "text":
            del cells["text"]
        if source.html and isinstance(cells[text], str):
            cells[text] = html_text(cells[text])
        yield cells


def path_rows(scopes: Scopes, hints: HeaderHints) -> Iterator[Cells]:
    """The rows of an object whose text is at the user's dotted path."""
    start = scopes[-1][0]
    steps = text_steps(scopes, hints)
    for row in one_for_each_item(scopes, steps[:-1]):
        prefix, record = row[-1]
        rest = without(record, (start + steps)[len(prefix) :])  # the text is not to be stored twice
        yield with_named_paths(rest or {}, row, hints, start + steps)


def text_steps(scopes: Scopes, hints: HeaderHints) -> Steps:
    """The user's path from the innermost object on, though they may have begun it further out."""
    steps = steps_of(hints.text_path or "")
    here = scopes[-1][0]
    for prefix, _ in scopes[:-1]:
        between = here[len(prefix) :]
        if steps[: len(between)] == between:
            return steps[len(between) :]
    return steps


def with_named_paths(cells: Cells, scopes: Scopes, hints: HeaderHints, text: Steps = ()) -> Cells:
    """A date or an id may stand outside the row. Its text may not: that would be its parent's."""
    for path in hints.paths:
        if path in cells:
            continue
        if path == hints.text_path:
            value = text_in(from_the_top(scopes, text or scopes[-1][0] + text_steps(scopes, hints)))
        else:
            value = _single(nearest(scopes, steps_of(path)))
        if value is not None:
            cells = {**cells, AT_PATH + path: value}
    return cells


def text_in(value: Any) -> Any:
    """A model's answer may come in parts, with its reasoning as one of them."""
    if not isinstance(value, list):
        return value
    parts = []
    for part in value:
        if isinstance(part, dict):
            is_text = part.get("type") in (None, "text", "output_text") and not part.get("thought")
            part = part.get("text") if is_text else None
        parts.append(cell_text(text_in(part)))
    return ("\n\n" if isinstance(value, Gathered) else "").join(filter(None, parts))


def _single(value: Any) -> Any:
    return _single(value[0]) if isinstance(value, Gathered) else value


@cache
def _outer_fields() -> list[tuple[Source, set[str]]]:
    return [(source, {path.partition(".")[0] for path in source.has}) for source in nested_sources().values()]
