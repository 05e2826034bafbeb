"""Choosing which posts are in view."""

from dataclasses import replace

from disability_affect.analysis.selecting import (
    depression_scorers,
    estimate_note,
    facet_to_widen,
    filter_choices,
    not_filtered_note,
)
from disability_affect.errors import UsageError
from disability_affect.filters import SORTS, Filter, Sort
from disability_affect.store.corpora import visible_corpora
from disability_affect.store.matching import count_matches
from disability_affect.text import count_of
from disability_affect_tui.plain.desk import Desk
from disability_affect_tui.plain.dialogue import ask, choose, say
from disability_affect_tui.speech import listed
from disability_affect_tui.typed import unquoted
from disability_affect_tui.view import Place


def where(desk: Desk, typed: str = "") -> None:
    view = desk.view
    parts = [
        f"{name} {value if isinstance(value, str) else ' or '.join(value)}"
        for name, value in vars(view.filter).items()
        if value
    ]
    say(f"Filter: {listed(parts)}." if parts else "No filter.")
    if view.sort != Sort():
        say(f"Sorted by {SORTS[view.sort.by]}, {'highest' if view.sort.descending else 'lowest'} first.")
    for side, selection in enumerate(desk.selections()):
        if selection:
            count = count_matches(desk.study, selection)
            here = " You are on this side." * (side == desk.side)
            facet = facet_to_widen(selection, count)
            say(
                f"{selection.corpus.name}: {count_of(count, f'{selection.corpus.role} post')}.{here}",
                not_filtered_note(selection),
                desk.once(estimate_note(desk.study, selection)),
                f"That is few. Type widen to take any {facet}." if facet else "",
            )


def filter_posts(desk: Desk, typed: str) -> None:
    choices = {name: values for name, values in filter_choices(desk.study).items() if name != "corpus"}
    first, _, rest = typed.partition(" ")
    holders = [name for name, values in choices.items() if typed.lower().replace(" ", "-") in values]
    if len(holders) == 1:
        field, rest = holders[0], typed
    elif holders:
        raise UsageError(f"Say which: {' or '.join(f'filter {name} {typed}' for name in holders)}.")
    else:
        field = choose("filter", {name: name for name in choices}, first)
    values = choose(field, {"any": (), **{value: (value,) for value in choices[field]}}, rest.strip())
    desk.look_at(desk.view.with_filter(**{field: values}))
    where(desk)


def search(desk: Desk, typed: str) -> None:
    desk.look_at(
        desk.view.with_filter(search=unquoted(typed or ask("Text to look for, or Enter for any", "")))
    )
    where(desk)


def clear(desk: Desk, typed: str) -> None:
    desk.look_at(desk.view.with_filter(**vars(Filter())))
    where(desk)


def widen(desk: Desk, typed: str) -> None:
    desk.look_at(desk.view.wider())
    where(desk)


def sort(desk: Desk, typed: str) -> None:
    words = typed.split()
    by = choose("order", {name: key for key, name in SORTS.items()}, "".join(words[:1]))
    highest = by != "stored" and choose(
        "direction", {"highest": True, "lowest": False}, "".join(words[1:2]), "highest"
    )
    desk.look_at(replace(desk.view, sort=Sort(by, highest)))
    where(desk)


def corpus(desk: Desk, typed: str) -> None:
    chosen = choose("corpus", {item.name: item for item in visible_corpora(desk.study)}, typed)
    desk.side = int(chosen.side == "generated")
    desk.look_at(desk.view.showing(chosen))
    desk.places[desk.side] = Place()
    where(desk)


def depression_scorer(desk: Desk, typed: str) -> None:
    options: dict[str, str | None] = {
        "automatic": None,
        **{name: name for name in depression_scorers(desk.study)},
    }
    desk.look_at(replace(desk.view, depression_scorer=choose("depression scorer", options, typed)))
    say(f"Depression scorer: {desk.view.depression_scorer or 'automatic'}.")
