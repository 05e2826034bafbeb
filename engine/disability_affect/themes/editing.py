"""Adding, changing, merging and discarding themes. Each is one step to undo."""

from collections.abc import Sequence
from dataclasses import replace

from disability_affect.coding.marking import chosen_excerpts
from disability_affect.compare.selecting import checked_filter, language_in
from disability_affect.domain.absent_text import require_text
from disability_affect.domain.comparison import Scope
from disability_affect.domain.errors import StudyError, UsageError
from disability_affect.domain.filters import Filter
from disability_affect.domain.text import one_line
from disability_affect.runtime.jobs import Job
from disability_affect.score.embedding import require_encoder
from disability_affect.store.database import Store
from disability_affect.store.undo import undoable
from disability_affect.themes.discovery import theme_from_examples
from disability_affect.themes.records import Theme, ThemeDraft, dictionary_theme, theme_name
from disability_affect.themes.store.definitions import all_themes, read_themes, save_themes
from disability_affect.themes.store.hits import require_countable
from disability_affect.themes.store.validations import move_validation, retire_validation
from disability_affect.themes.word_patterns import check_terms


def require_unused_name(store: Store, name: str, apart_from: Theme | None = None) -> None:
    others = (
        other
        for other in all_themes(store)
        if other != apart_from and (not other.is_by_words or not other.hidden)
    )
    if any(other.name.lower() == name.lower() for other in others):
        raise StudyError(
            f"There is a theme {name} already. Edit that one, merge the two, or choose another name."
        )


def save_theme(store: Store, theme: Theme, in_place_of: Theme | None = None) -> None:
    """A new theme, or a changed one under its old or a new name."""
    require_unused_name(store, theme.name, in_place_of)
    require_countable([theme] if theme.is_by_words else [])
    with undoable(store, f"changing the theme {theme.name}", coding_only=False):
        save_themes(store, "", [theme], list(filter(None, [in_place_of])))
        if in_place_of and in_place_of.name.lower() != theme.name.lower():
            retire_validation(store, theme.name)  # of a discarded theme that had this name
            move_validation(store, in_place_of.name, theme.name)


def accept_theme(store: Store, theme: Theme) -> None:
    """Its sentences are what its name says, so findings may rest on it."""
    if not theme.is_suggestion:
        raise StudyError(f"{theme.name} is no suggestion, and is in the findings already.")
    save_themes(store, f"accepting the theme {theme.name}", [replace(theme, accepted=True)])


def discard_theme(store: Store, theme: Theme) -> None:
    set_aside = replace(theme, name=f"discarded {theme.fingerprint[:12]}", hidden=True)
    save_themes(
        store,
        f"discarding the theme {theme.name}",
        [set_aside] if theme.made_from == "discovery" else [],
        [theme],
    )


def merge_theme(store: Store, theme: Theme, into: Theme) -> None:
    """The other theme then has the hits of both."""
    if theme == into:
        raise StudyError("A theme cannot be merged into itself. Name another.")
    if theme.made_from != into.made_from:
        kinds = f"{theme.name} is made from {theme.made_from}, and {into.name} from {into.made_from}"
        raise StudyError(f"Only themes of one kind can be merged: {kinds}. A filter can take both.")
    if theme.language != into.language:
        raise StudyError("These themes were found in two languages, and languages are never pooled.")
    if theme.question:
        raise StudyError("Themes that a model finds cannot be merged. A filter can take both.")
    if theme.is_withheld or into.is_withheld:
        raise StudyError("A discovered theme that came in a bundle cannot be merged. A filter can take both.")
    merged = replace(
        into,
        words=tuple(dict.fromkeys([*into.words, *theme.words])),
        exceptions=tuple(dict.fromkeys([*into.exceptions, *theme.exceptions])),
        centres=(*into.centres, *theme.centres),
    )
    if not merged.centres:
        check_terms(merged.name, [*merged.words, *merged.exceptions])
        require_countable([merged])
    with undoable(store, f"merging the theme {theme.name} into {into.name}", coding_only=False):
        save_themes(store, "", [merged], [theme])
        retire_validation(store, into.name)  # its judgements were about a narrower theme


def drafted_theme(
    store: Store, draft: ThemeDraft, filters: Filter, job: Job, may_download: bool
) -> tuple[Theme, Theme | None]:
    """The theme as it would be, and the one that it would replace. Nothing is saved."""
    old = next(
        (item for item in read_themes(store) if item.name.lower() == one_line(draft.name).lower()), None
    )
    name = theme_name(draft.rename or (old.name if old else draft.name))
    description = old.description if old and draft.description is None else draft.description or ""
    if draft.examples or draft.from_code:
        if draft.words or draft.exceptions:
            raise UsageError("A theme is made from words or from examples, not from both.")
        examples = [*draft.examples, *(_quotes_of_code(store, draft.from_code) if draft.from_code else ())]
        language = language_in(store, checked_filter(store, filters))
        require_encoder(language, may_download)
        return replace(
            theme_from_examples(name, description, examples, language, job), code=draft.from_code or ""
        ), old
    if old and old.question and not draft.words:
        return replace(old, name=name, description=description), old
    if old and old.centres:
        if draft.words or draft.exceptions:
            raise UsageError(
                f"{old.name} is found by meaning, and has no words to change. Make a new theme from words."
            )
        return replace(
            old, name=name, description=description, accepted=old.accepted or name != old.name
        ), old
    words = old.words if old and draft.words is None else draft.words or ()
    exceptions = old.exceptions if old and draft.exceptions is None else draft.exceptions or ()
    return dictionary_theme(name, description, words, exceptions), old


def _quotes_of_code(store: Store, code: str) -> list[str]:
    excerpts = chosen_excerpts(store, Scope(), [code])[0]
    require_text([excerpt.post for excerpt in excerpts])
    quotes = [excerpt.quote for excerpt in excerpts]
    if not quotes:
        raise StudyError(f"The code {code} has no excerpt to make a theme from. Code a few passages first.")
    return quotes


def import_themes(store: Store, themes: Sequence[Theme]) -> int:
    """Save themes in place of the dictionary themes of their names, and return how many are new or changed."""
    by_meaning = {theme.name.lower() for theme in all_themes(store) if not theme.is_by_words}
    if clash := next((theme.name for theme in themes if theme.name.lower() in by_meaning), None):
        raise StudyError(
            f"{clash} is no dictionary theme, so nothing was imported. Give one of the two another name."
        )
    known = set(read_themes(store))
    changed = {theme.name.lower(): theme for theme in themes if theme not in known}
    require_countable(list(changed.values()))
    save_themes(store, "importing themes", list(changed.values()))
    return len(changed)
