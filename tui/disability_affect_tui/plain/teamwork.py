"""Coding as a team, and going through likely names."""

from contextlib import suppress

from disability_affect.coding.store import settlements
from disability_affect.coding.store.coders import read_team, set_blind, set_coder, set_done
from disability_affect.coding.store.codes import read_codes
from disability_affect.coding.team.settling import disagreements
from disability_affect.coding.team.wording import disagreement_in_words, name_in_words, team_in_words
from disability_affect.domain.distress import FOLDED
from disability_affect.domain.errors import UsageError
from disability_affect.domain.masking import FoundName
from disability_affect.domain.records import FIRST_CODER
from disability_affect.domain.text import count_of, one_line
from disability_affect.sharing import name_operations
from disability_affect.sharing.name_review import decide_names
from disability_affect.store.tables.posts import find_post
from disability_affect_tui.plain.dialogue import Withdrawn, ask, choose, say
from disability_affect_tui.plain.state import PlainState
from disability_affect_tui.shared.performing import perform
from disability_affect_tui.shared.terminal import agrees

_YES_OR_NO = {"yes": True, "no": False, "skip": None}


def coder(state: PlainState, typed: str) -> None:
    team = read_team(state.study.store)
    if typed:
        is_unnamed = team.coder == FIRST_CODER and FIRST_CODER in team.work and typed not in team.work
        set_coder(state.study.store, typed, is_unnamed and agrees("Is the work so far your own?"))
    say(*team_in_words(read_team(state.study.store)))


def blind(state: PlainState, typed: str) -> None:
    set_blind(state.study.store, choose("setting", {"on": True, "off": False}, typed or "on"))
    say(team_in_words(read_team(state.study.store))[0])


def done(state: PlainState, typed: str) -> None:
    post = state.post()
    is_done = choose("answer", {"yes": True, "no": False}, typed or "yes")
    set_done(state.study.store, [post.key], is_done)
    say(f"Marked post {post.source_id} as {'done' if is_done else 'not done'}.")


def settle(state: PlainState, typed: str) -> None:
    codes = {code.name: code.name for code in read_codes(state.study.store)}
    if typed and not codes:
        raise UsageError("There are no codes yet, so there is nothing to settle.")
    code = choose("code", codes, typed) if typed else None
    unsettled = [item for item in disagreements(state.study.store, code) if item.settled is None]
    saved = 0
    with suppress(Withdrawn):
        for number, item in enumerate(unsettled, 1):
            say(
                f"Disagreement {number:,} of {len(unsettled):,}, in {item.post.corpus.name} post {item.post.source_id}."
            )
            say(
                FOLDED if state.folds.hides(item.post) else one_line(item.sentence),
                *disagreement_in_words(item),
            )
            if (applies := _answer(f"Does {item.code} apply?")) is not None:
                settlements.settle(state.study.store, item, applies)
                saved += 1
    say(
        f"Settled {saved:,} of {count_of(len(unsettled), 'open disagreement')}. Each coder's own work is kept."
    )


def names(state: PlainState, typed: str) -> None:
    rules_only = bool(typed) and choose("method", {"rules": True}, typed)
    records = perform(state.file, name_operations.names(rules_only=rules_only)).value
    found = [
        FoundName(
            find_post(state.study.store, item["post"]),
            (item["start"], item["end"]),
            item["kind"],
            item["masked"],
        )
        for item in records
    ]
    say(f"Likely names and places in the real posts that have excerpts: {len(found):,}.")
    for name in found:
        say(f"{name.text}, in a folded post." if state.folds.hides(name.post) else name_in_words(name))
        if (masked := _answer("Mask it?")) is not None:
            decide_names(state.study.store, [name], masked)


def _answer(question: str) -> bool | None:
    while True:
        try:
            return choose("answer", _YES_OR_NO, ask(f"{question} Yes, no, skip or cancel"))
        except UsageError as error:
            say(str(error))
