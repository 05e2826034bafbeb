"""Choosing which posts are in view."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from disability_affect.compare.availability import (
    count_side,
    counts_for_filter,
    disabilities_by_use,
    mismatch_of,
    more_posts,
)
from disability_affect.compare.comparing import caveats_of, corpus_records, estimated_in
from disability_affect.compare.selecting import filter_choices, measures_in_use, scorer_choices
from disability_affect.domain.errors import StudyError, UsageError
from disability_affect.domain.filters import Filter, Sort
from disability_affect.domain.paper_measures import DEPRESSION
from disability_affect.domain.results import ALL
from disability_affect.domain.sides import EVERY_AUTHOR, EVERY_MODEL, Side
from disability_affect.domain.text import count_of, listed
from disability_affect.operations.corpora import set_reference
from disability_affect.present.notes import (
    caveat_in_words,
    estimate_note,
    filter_parts,
    not_filtered_note,
    sort_titles,
)
from disability_affect.present.sides import mismatch_in_words, more_posts_in_words
from disability_affect.store.queries.matching import count_matches
from disability_affect_tui.plain.dialogue import ask, choose, say
from disability_affect_tui.plain.state import PlainState
from disability_affect_tui.shared.performing import perform
from disability_affect_tui.shared.typed import several, unquoted
from disability_affect_tui.shared.view import Place, View


def where(state: PlainState, typed: str = "") -> None:
    view = state.view
    parts = [f"{name} {value}" for name, value in filter_parts(view.filter).items()]
    say(f"Filter: {listed(parts)}." if parts else "No filter.")
    if view.sort != Sort():
        order = "highest" if view.sort.descending else "lowest"
        say(f"Sorted by {_sorts(state)[view.sort.by]}, {order} first.")
    sides = view.sides(state.study)
    for number, side in enumerate(sides):
        if side.pool:
            _describe(state, side, is_current=number == state.side)
    if mismatch := mismatch_in_words(mismatch_of(state.study.store, sides)):
        say(state.once(mismatch))


def _describe(state: PlainState, side: Side, is_current: bool) -> None:
    store = state.study.store
    count = count_side(store, side)
    here = " You are on this side." if is_current else ""
    say(f"{side.name}: {count_of(count, f'{side.corpora[0].role} post')}.{here}")
    for selection in side.pool:
        say(
            not_filtered_note(selection),
            state.once(estimate_note(selection.corpus.name, estimated_in(store, selection))),
            *(state.once(caveat_in_words(item, False)) for item in caveats_of(store, selection)),
        )
    if facet := side.pool[0].facet_to_widen(count):
        say(f"That is only a few. Type widen to include real posts of any {facet}.")
    more = more_posts(store, side, state.view.scope)
    if more and more.elsewhere and (more.is_fuller_elsewhere or not count):
        say(f"{more_posts_in_words(side, more)} Type {'switch' if side.is_real else 'corpus'} to hear those.")
    elif more and more.can_collect:
        say(state.once("Type collect to download more real posts."))


def show(state: PlainState, view: View) -> None:
    state.look_at(view)
    where(state)


def filter_posts(state: PlainState, typed: str) -> None:
    """Several values, with commas or "or" between them, mean any of them."""
    offered = filter_choices(state.study.store)
    choices = {name: values for name, values in offered.items() if name != "corpus"}
    first, _, rest = typed.partition(" ")
    named = {name.lower().replace(" ", "-") for name in several(typed)}
    holders = [
        name
        for name, values in choices.items()
        if named and named <= {value.lower().replace(" ", "-") for value in values}
    ]
    if len(holders) == 1:
        field = holders[0]
        rest = typed
    elif holders:
        raise UsageError(f"Say which: {' or '.join(f'filter {name} {typed}' for name in holders)}.")
    else:
        field = choose("filter", {name: name for name in choices}, first)
    options: dict[str, tuple[str, ...]] = {"any": (), **{value: (value,) for value in choices[field]}}
    if not rest.strip():
        counts = counts_for_filter(state.study.store, state.view.chosen, state.view.scope)[field]
        say("1. any", *(f"{at}. {name}{_counted(counts[name])}" for at, name in enumerate(choices[field], 2)))
        rest = ask(f"Which {field}, or several with commas")
    values = [value for name in several(rest) for value in choose(field, options, name)]
    show(state, state.view.with_filter(**{field: list(dict.fromkeys(values))}))


def _counted(counts: Sequence[int | None]) -> str:
    sides = zip(counts, ("real", "generated"), strict=True)
    return "".join(f", {count:,} {side}" for count, side in sides if count is not None)


def switch(state: PlainState, typed: str) -> None:
    """Between all real authors and the one real corpus that has the most posts under the filter."""
    view = replace(state.view, widened=())
    everyone = view.with_side(0, EVERY_AUTHOR)
    pool = everyone.sides(state.study).left.pool
    if len(pool) < 2:
        raise StudyError("The study has no other corpus of real posts. Type collect to get more.")
    fullest = max(pool, key=partial(count_matches, state.study.store))
    state.side = 0
    show(
        state,
        view.with_side(0, fullest.corpus.name) if view.sides(state.study).left.is_everyone else everyone,
    )


def compare(state: PlainState, typed: str) -> None:
    if typed:
        first, _, second = typed.partition(" against ")
    else:
        say("Name the posts for each side, and then whom they are about.")
        first = second = ""
    corpora = {item.name: item.name for item in state.corpora()}
    authors = {"all real authors": EVERY_AUTHOR, **corpora}
    models = {**corpora, "all models": EVERY_MODEL}
    view = state.view
    if typed and not second:
        view = view.with_side(1, choose("model", models, first))
    else:
        view = view.with_side(0, choose("real authors", authors, first, "all real authors"))
        view = view.with_side(1, choose("model", models, second))
    if not typed:
        names = {"anyone": [], **{name: [name] for name in disabilities_by_use(state.study.store)}}
        view = view.with_filter(disability=choose("disability", names, default="anyone"))
    show(state, view)


def search(state: PlainState, typed: str) -> None:
    text = unquoted(typed or ask("Text to look for, or Enter for any", ""))
    show(state, state.view.with_filter(search=text))


def clear(state: PlainState, typed: str) -> None:
    show(state, replace(state.view.with_filter(), filter=Filter()))


def widen(state: PlainState, typed: str) -> None:
    show(state, state.view.wider())


def sort(state: PlainState, typed: str) -> None:
    order, _, direction = typed.lower().removesuffix(" first").rpartition(" ")
    if not (order and any(name.startswith(direction) for name in ("highest", "lowest", "1", "2"))):
        order = typed
        direction = ""
    by = choose("order", {name: key for key, name in _sorts(state).items()}, order.strip())
    if by == "stored" and direction:
        raise UsageError("The stored order has no direction. Type sort stored.")
    highest = by != "stored" and choose("direction", {"highest": True, "lowest": False}, direction, "highest")
    show(state, replace(state.view, sort=Sort(by, highest)))


def corpus(state: PlainState, typed: str) -> None:
    chosen = choose("corpus", {item.name: item for item in state.corpora()}, typed)
    state.side = int(chosen.side == "generated")
    state.places[state.side] = Place()
    show(state, state.view.with_side(state.side, chosen.name))


def depression_scorer(state: PlainState, typed: str) -> None:
    names = scorer_choices(state.study.store, DEPRESSION)
    options: dict[str, str | None] = {"automatic": None, **{name: name for name in names}}
    state.look_at(replace(state.view, depression_scorer=choose("depression scorer", options, typed)))
    say(f"Depression scorer: {state.view.depression_scorer or 'automatic'}.")


def reference(state: PlainState, typed: str) -> None:
    real = {item.name: item.name for item in state.corpora() if item.kind == "real"} | {ALL: ALL}
    names = [choose("corpus of real posts", real, name.strip()) for name in typed.split(",")]
    perform(state.file, set_reference(*names))
    state.look_at(state.view.with_side(0))
    chosen = [item["corpus"] for item in corpus_records(state.study.store) if item["reference"]]
    say(f"The reference is {listed(chosen)}.", state.once("Type several names with commas to combine them."))


def _sorts(state: PlainState) -> dict[str, str]:
    return sort_titles(measures_in_use(state.study.store))
