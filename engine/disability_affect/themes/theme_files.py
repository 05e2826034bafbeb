"""Reading a file of dictionary themes."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from disability_affect.domain.errors import StudyError, UsageError
from disability_affect.domain.text import one_line
from disability_affect.present.naming import some_of
from disability_affect.runtime.decoding import read_lines
from disability_affect.runtime.settings_files import check_settings, read_toml, section
from disability_affect.themes.dictionary_formats import Dictionary, read_dictionary
from disability_affect.themes.records import Theme, dictionary_theme, themes_from
from disability_affect.themes.word_patterns import check_terms

MOST_THEMES = 500
NAMED_IN_A_NOTE = 20


@dataclass(frozen=True)
class ThemeFile:
    themes: list[Theme]
    notes: Sequence[str] = ()  # on what was passed over


def read_theme_file(path: Path) -> ThemeFile:
    ending = path.suffix.lower()
    lines = [] if ending == ".toml" else read_lines(path)
    try:
        dictionary = read_dictionary(lines, ending)
    except (StudyError, csv.Error) as error:
        raise StudyError(f"{path} was not imported: {error}") from error
    return _from_a_dictionary(path, dictionary) if dictionary else _from_toml(path)


def _from_toml(path: Path) -> ThemeFile:
    from pydantic_core.core_schema import list_schema, str_schema

    values = read_toml(path)
    words = list_schema(str_schema(min_length=1))
    entry = section({"description": str_schema(), "words": words, "except": words})
    check_settings(path, values, dict.fromkeys(values, entry))
    _check_names(path, list(values))
    return ThemeFile(themes_from(values))


def _from_a_dictionary(path: Path, dictionary: Dictionary) -> ThemeFile:
    """A published dictionary is not the user's to mend, so an entry such as :) costs only itself."""
    _check_names(path, [category.name for category in dictionary.categories])
    entries = dict.fromkeys(word for category in dictionary.categories for word in category.words)
    unfit = dict.fromkeys(word for word in entries if not _can_be_matched(word))
    themes = []
    empty = []
    for category in dictionary.categories:
        if words := [word for word in category.words if word not in unfit]:
            themes.append(dictionary_theme(category.name.replace(",", " "), category.description, words))
        else:
            empty.append(category.name)
    if not themes:
        raise StudyError(f"{path} has no category with a word in it. Check that tabs separate its columns.")
    passed_over = {
        "Passed over, as they cannot be matched as whole words": list(unfit),
        "Passed over where their category is unknown or has a condition": dictionary.unread,
        "Categories that were passed over, as they have no words": empty,
    }
    return ThemeFile(
        themes,
        [
            f"{why}: {one_line(some_of(names, NAMED_IN_A_NOTE))}."
            for why, names in passed_over.items()
            if names
        ],
    )


def _can_be_matched(word: str) -> bool:
    try:
        check_terms("", [word])
    except UsageError:
        return False
    return "(" not in word  # LIWC's "i (like) it" counts one word of the phrase


def _check_names(path: Path, names: Sequence[str]) -> None:
    if len(names) > MOST_THEMES:
        raise StudyError(
            f"{path} has over {MOST_THEMES:,} themes, so none was imported. Keep those that you need."
        )
    earlier: dict[str, str] = {}
    for name in names:
        if (key := one_line(name).lower()) in earlier:
            hint = "Letter case does not tell themes apart, so rename or join them."
            raise StudyError(
                f"In {path}, the names {earlier[key]} and {name} clash, and nothing was imported. {hint}"
            )
        earlier[key] = name
