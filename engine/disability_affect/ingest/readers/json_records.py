"""Finding the posts in a JSON value, whatever is wrapped around them."""

from collections.abc import Iterator
from typing import Any

from disability_affect.ingest.readers.nested_sources import (
    path_rows,
    source_of,
    source_rows,
    text_steps,
    with_named_paths,
)
from disability_affect.ingest.readers.paths import Scopes, Steps, steps_of, value_at
from disability_affect.ingest.readers.rows import LISTING_KIND, NOT_A_POST, HeaderHints, column_key
from disability_affect.ingest.sources import COMMENT, source_data

_ITEMS_LOOKED_AT = 50


def records_in(value: Any, hints: HeaderHints, outer: Scopes = (), path: Steps = ()) -> Iterator[Any]:
    """`path` leads to the value from the top, through the objects in `outer`."""
    if isinstance(value, list):
        for item in value:
            yield from records_in(item, hints, outer, path)
        return
    if not isinstance(value, dict):
        yield value
        return
    scopes = (*outer, (path, value))
    if hints.of_posts and "selftext" not in value and (source := source_of(value)):
        yield from source_rows(source, scopes, hints)
        if source.replies:
            replies = steps_of(source.replies)
            yield from _as_comments(value_at(value, replies) or [], hints, scopes, path + replies)
    elif isinstance(data := value.get("data"), dict) and isinstance(data.get("children"), list):
        if value.get("kind") != "more":
            yield from records_in(data["children"], hints, scopes, (*path, "data", "children"))
    elif isinstance(data, dict) and "kind" in value:
        yield with_named_paths(
            {**data, LISTING_KIND: value["kind"]}, (*scopes, ((*path, "data"), data)), hints
        )
        if isinstance(data.get("replies"), dict):
            yield from records_in(data["replies"], hints)
    elif _is_a_row(value, hints):
        yield from _with_replies(scopes, hints)
    else:
        yield from _unwrapped(scopes, hints)


def _is_a_row(value: dict[str, Any], hints: HeaderHints) -> bool:
    has_header = ("selftext" in value and not hints.text_path) or hints.is_header(value)
    return has_header and any(isinstance(cell, str) for cell in value.values())


def _with_replies(scopes: Scopes, hints: HeaderHints) -> Iterator[Any]:
    """Other people's replies are rows of their own, and never a cell of the post."""
    path, record = scopes[-1]
    names = [name for name in source_data()["replies"] if _is_a_table(record.get(name))]
    cells = {name: cell for name, cell in record.items() if name not in names} if names else record
    yield with_named_paths(cells, scopes, hints)
    for name in names:
        yield from _as_comments(record[name], hints, scopes, (*path, name))


def _as_comments(value: Any, hints: HeaderHints, outer: Scopes, path: Steps) -> Iterator[Any]:
    for record in records_in(value, hints, outer, path):
        yield {NOT_A_POST: COMMENT, **record} if isinstance(record, dict) else record


def _unwrapped(scopes: Scopes, hints: HeaderHints) -> Iterator[Any]:
    """The user's path, the layouts that pandas writes, and {"posts": [...]}."""
    path, value = scopes[-1]
    cells = list(value.values())
    lists = list(_lists_in(value))
    known = [(steps, items) for steps, items in lists if any(map(source_of, items[:_ITEMS_LOOKED_AT]))]
    if not known and hints.text_path and _holds_the_path(scopes, hints):
        yield from path_rows(scopes, hints)
    elif isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = list(map(str, value["columns"]))
        for row in value["data"]:
            yield dict(zip(names, row, strict=False)) if isinstance(row, list) else row
    elif tables := known or [(steps, items) for steps, items in lists if _holds_posts(items, hints)]:
        for steps, items in tables:
            are_replies = len(tables) > 1 and steps[-1] in source_data()["replies"]
            yield from (_as_comments if are_replies else records_in)(items, hints, scopes, path + steps)
    elif hints.is_header(value) and all(isinstance(cell, list | dict) for cell in cells):
        columns = [cell if isinstance(cell, dict) else dict(enumerate(cell)) for cell in cells]
        indexes = dict.fromkeys(index for column in columns for index in column)
        if any(isinstance(index, str) and hints.is_header([index]) for index in indexes):
            yield value  # {"post": {"text": ...}} is one nested row, and not a column
            return
        for index in indexes:
            yield {name: column.get(index) for name, column in zip(value, columns, strict=True)}
    elif cells and all(isinstance(cell, dict) and hints.is_header(cell) for cell in cells):
        is_by_id = not value.keys() & source_data()["wrappers"]
        for key, cell in value.items():
            yield from records_in({"id": key, **cell} if is_by_id else cell, hints)
    else:
        yield value


def _holds_the_path(scopes: Scopes, hints: HeaderHints) -> bool:
    steps = text_steps(scopes, hints)
    is_nested = len(steps) > 1 or steps != steps_of(hints.text_path or "")
    return is_nested and value_at(scopes[-1][1], steps) is not None


def _holds_posts(items: list[Any], hints: HeaderHints) -> bool:
    steps = steps_of(hints.text_path or "")
    return any(
        hints.is_header(item) or (len(steps) > 1 and value_at(item, steps) is not None)
        for item in items[:_ITEMS_LOOKED_AT]
        if isinstance(item, dict)
    )


def _lists_in(value: dict[str, Any], path: Steps = ()) -> Iterator[tuple[Steps, list[Any]]]:
    """Only wrappers are looked into: the list of a post's hashtags has a field named text too."""
    for name, cell in value.items():
        steps = (*path, column_key(name))
        if _is_a_table(cell):
            yield steps, cell
        elif isinstance(cell, dict) and steps[-1] in source_data()["wrappers"]:
            yield from _lists_in(cell, steps)


def _is_a_table(cell: Any) -> bool:
    return isinstance(cell, list) and any(isinstance(item, dict) for item in cell[:_ITEMS_LOOKED_AT])
