"""Which columns of a user's table name or locate a person, by their names and by their values."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

from disability_affect.domain.names import is_ordinary
from disability_affect_data import data_file

_SHORTEST_DETAIL = 3
_LONGEST_DETAIL = 300  # characters; a longer cell is prose, which is masked like a post
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_QUOTED_KEY = re.compile(r"""["'](\w[\w .-]{0,60})["']\s*:""")
_COORDINATE = re.compile(r"-?(?:1[0-7]\d|\d\d?)[.,]\d{4,}")
_QUESTION = 5  # words; in a question, "did", "by" and "place" are ordinary English


@lru_cache(maxsize=5000)
def names_people(column: str, allow_study_members: bool = False) -> bool:
    plain = unicodedata.normalize("NFKD", column).encode("ascii", "ignore").decode()
    in_order = [word.lower() for word in _WORD.findall(plain)]
    words = set(in_order) - (_listed("ordinary") if len(in_order) >= _QUESTION else frozenset())
    joined = "".join(in_order)
    if words & _listed("words") or any(part in joined for part in _listed("parts")):
        return True
    if " ".join(in_order) in _data()["names"]["whole"]:
        return True
    for word in words:
        if word.endswith(("name", "names")):
            named = words | {word.removesuffix("s").removesuffix("name")}
            if not named & _listed("things") or named & _listed("people"):
                return True
    people = _listed("people") | (frozenset() if allow_study_members else _listed("study_members"))
    glued = {word.removesuffix("id") for word in words}
    return bool((words | glued) & people) and not words & _listed("attributes")


def is_personal(cell: str) -> bool:
    """An address, an account or a position; or an object, written as text, that has a field for one."""
    if cell.startswith(("{", "[")) and any(map(names_people, _QUOTED_KEY.findall(cell))):
        return True
    if not _SHORTEST_DETAIL <= len(cell) <= _LONGEST_DETAIL:
        return False
    cell = cell.strip().lower()
    return bool(_pattern("openings").match(cell) or _pattern("anywhere").search(cell))


def personal_columns(columns: Mapping[str, Sequence[str]], of_real_people: bool) -> list[str]:
    """`columns` holds a sample of each column's filled cells, in the table's order."""
    found = {name for name, cells in columns.items() if names_people(name) or _mostly(is_personal, cells)}
    if of_real_people:
        unclear = {name: cells for name, cells in columns.items() if not is_an_attribute(name)}
        people = {cell for name in found for cell in columns[name] if _could_be_a_name(cell)}
        for name, cells in unclear.items():
            is_varied = 2 * len(set(cells)) > len(cells)
            tests = [people.__contains__, _is_a_user_name, *[is_a_full_name] * is_varied]
            if any(_mostly(test, cells) for test in tests):
                found.add(name)
        for pair in pairwise(unclear):
            if _are_coordinates(*(columns[name] for name in pair)):
                found.update(pair)
    return [name for name in columns if name in found]


def is_a_full_name(cell: str) -> bool:
    words = cell.replace(",", " ").split() if len(cell) < 50 else []
    are_capitalised = all(word.istitle() and re.sub("['’.-]", "", word).isalpha() for word in words)
    return 2 <= len(words) <= 3 and are_capitalised and not any(map(is_ordinary, words))


def _is_a_user_name(cell: str) -> bool:
    return len(cell) < 40 and bool(re.fullmatch(_data()["values"]["user_name"], cell))


def _could_be_a_name(cell: str) -> bool:
    """Reddit's column `name` holds the post's own id, which other columns repeat."""
    is_no_name = is_ordinary(cell) or re.fullmatch(r"(?i)true|false|t[135]_\w+", cell)
    return len(cell) > 3 and cell[0].isalpha() and not is_no_name


def _are_coordinates(first: Sequence[str], second: Sequence[str]) -> bool:
    """Probabilities and sentiment scores have as many decimals, and stay within 1."""
    if not (_mostly(_COORDINATE.fullmatch, first) and _mostly(_COORDINATE.fullmatch, second)):
        return False
    return any(not cell.lstrip("-").startswith(("0", "1.", "1,")) for cell in (*first, *second))


def is_an_attribute(column: str) -> bool:
    words = {word.lower() for word in _WORD.findall(column)}
    return bool(words & (_listed("attributes") | _listed("things")))


def _mostly(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    return bool(cells) and 2 * sum(bool(test(cell)) for cell in cells) >= len(cells)


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(data_file("personal_columns.toml").read_text("utf-8"))


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(_data()["names"][name].split())


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile("|".join(_data()["values"][name]))
