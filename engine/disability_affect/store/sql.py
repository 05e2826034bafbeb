"""Pieces of SQL that several queries share. A post's text is never written into a statement."""

from collections.abc import Sequence


def key_in(keys: Sequence[int], column: str = "post_key") -> str:
    if not keys:
        return "false"
    # The range lets DuckDB skip whole row groups, which a bare IN list does not.
    first = int(min(keys))
    last = int(max(keys))
    within = f"{column} BETWEEN {first} AND {last}"
    if len(set(keys)) == last - first + 1:
        return within
    return f"{within} AND {column} IN ({', '.join(str(int(key)) for key in keys)})"


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
