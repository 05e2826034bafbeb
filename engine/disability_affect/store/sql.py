"""Pieces of SQL that several queries share. Only numbers are ever written into a statement."""

from collections.abc import Sequence


def key_in(keys: Sequence[int], column: str = "post_key") -> str:
    if not keys:
        return "false"
    # The range lets DuckDB skip whole row groups, which a bare IN list does not.
    listed = ", ".join(str(int(key)) for key in keys)
    return f"{column} BETWEEN {int(min(keys))} AND {int(max(keys))} AND {column} IN ({listed})"
