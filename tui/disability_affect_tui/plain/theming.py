"""Hearing the themes, and reading, coding, judging and editing one."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any

from disability_affect.compare.selecting import language_in
from disability_affect.domain.distress import FOLDED
from disability_affect.domain.errors import StudyError, UsageError
from disability_affect.domain.results import Record
from disability_affect.domain.sides import Sides
from disability_affect.domain.text import count_of, listed
from disability_affect.operations.declaration import Operation
from disability_affect.present.numbers import estimate_in_words, percent
from disability_affect.present.speech import spoken
from disability_affect.results import analyse
from disability_affect.themes import operations
from disability_affect.themes.discovery import discovered_themes
from disability_affect.themes.editing import require_unused_name
from disability_affect.themes.records import Hit, Theme, shipped_questions, theme_name
from disability_affect.themes.sentences import typical_hits
from disability_affect.themes.shares import theme_table
from disability_affect.themes.store.definitions import read_themes
from disability_affect.themes.store.validations import save_judgements, withdraw_judgement
from disability_affect.themes.validation.corrections import USUAL_WIDTH, standing_of
from disability_affect.themes.validation.operations import further_posts
from disability_affect.themes.validation.wording import question_for_a_person, standing_in_words
from disability_affect.themes.wording import checks_in_words, name_with_standing, theme_in_words
from disability_affect_tui.plain.dialogue import Withdrawn, ask, choose, say
from disability_affect_tui.plain.generating import ask_for_a_model
from disability_affect_tui.plain.narrowing import show
from disability_affect_tui.plain.state import PlainState
from disability_affect_tui.plain.waiting import require_no_job, run_job
from disability_affect_tui.shared.performing import operate, perform
from disability_affect_tui.shared.terminal import agrees, shown_job, with_consent, worded
from disability_affect_tui.shared.typed import typed_codes, whole_number

_POSTS_BETWEEN_REPORTS = 10
_SENTENCES_HEARD = 2  # of each side


def themes(state: PlainState, typed: str) -> None:
    full = state.verbosity(typed) == "full"
    real, other = _sides(state)
    if other.pool[1:]:
        raise UsageError("themes takes one model at a time. Type corpus to choose one, or findings for all.")
    with shown_job() as job:
        table = theme_table(state.study.store, real.pool, other.pool, job)
    say(f"Share of posts: {real.name} first, then {other.name}.")
    for direction, group in groupby(table.rows, itemgetter("direction")):
        rows = list(group)
        if not full and direction not in ("left out", "added"):
            say(f"{direction.capitalize()}: {listed(list(map(name_with_standing, rows)))}.")
            continue
        say(
            f"{direction.capitalize()}:",
            *(f"{name_with_standing(row)}: {spoken(_shares(row, full))}." for row in rows),
        )
    say(
        *(
            f"{row['theme']}: {spoken(checks_in_words(row))}"
            for row in table.rows
            if not full and checks_in_words(row) and row["direction"] not in ("left out", "added")
        )
    )
    say(*(state.once(worded(note)) for note in table.basis))
    say(
        state.once(
            "Here a gap counts only if it holds for other prompts too. Type findings for all that is clear."
        )
    )
    say(state.once("Type theme and a name to read, code or edit one."))


def _shares(row: Record, full: bool) -> str:
    shares = [row["first_share"], row["second_share"]]
    words = " against ".join(
        estimate_in_words(item) if full or not item else percent(item.value, 0) for item in shares
    )
    if full and "first_rate" in row:
        words += f"; per thousand words {row['first_rate']:.1f} against {row['second_rate']:.1f}"
    return f"{words}. {checks_in_words(row)}".rstrip(". ")


def discover(state: PlainState, typed: str) -> None:
    require_no_job(state)
    is_frozen = bool(discovered_themes(state.study.store, language_in(state.study.store, state.view.filter)))
    again = is_frozen and agrees("Replace the themes that were discovered before?", by_default=False)
    run = partial(analyse, state.study.store, "themes", state.view.sides(state.study).scope)

    def work() -> None:
        with_consent(lambda job, yes: run(job, {"discover": True, "again": again, "yes": yes}))

    if run_job(state, "Theme discovery", work):
        themes(state, "")
    else:
        say("When it has finished, type themes to hear them.")


def theme(state: PlainState, typed: str) -> None:
    chosen = choose(
        "theme",
        {"a new one": None, **{item.name: item for item in read_themes(state.study.store)}},
        "a new one" if typed == "new" else typed,
    )
    if chosen is None:
        _edit(state, None)
        return
    say(theme_in_words(chosen))
    steps: dict[str, Callable[[PlainState, Theme], None]] = {
        "read its posts": _read,
        "sentences that are typical of it": _sentences,
        "code the sentences that match it": _code,
        "judge random posts, to correct its share": _judge,
        "have a model code the posts instead": _ask_a_model,
        **({"accept it into the findings": _accept} if chosen.is_suggestion else {}),
        "edit or rename": _edit,
        "merge into another": _merge,
        "discard": _discard,
    }
    choose("step", steps)(state, chosen)
    state.catch_up()


def _sides(state: PlainState) -> Sides:
    sides = state.view.with_filter(theme=()).sides(state.study)
    if not (sides.left.pool and sides.right.pool):
        raise StudyError(
            "Themes need two corpora to compare. Type load for the published study, or generate."
        )
    return sides


def _read(state: PlainState, theme: Theme) -> None:
    show(state, state.view.with_filter(theme=[theme.name]))


def _heard(state: PlainState, hit: Hit) -> str:
    return FOLDED if state.folds.hides(hit.post) else hit.quote


def _sentences(state: PlainState, theme: Theme) -> None:
    for side in _sides(state).selections:
        hits = typical_hits(state.study.store, theme, side, _SENTENCES_HEARD)
        say(f"In {side.corpus.name}:", *([_heard(state, hit) for hit in hits] or ["None."]))


def _change(state: PlainState, operation: Operation[..., Any], **values: object) -> str:
    """Run an operation on the two sides that are being read, and return what it did."""
    scope = state.view.with_filter(theme=()).sides(state.study).own_scope
    return perform(state.file, operation.task(values, scope)).message


def _code(state: PlainState, theme: Theme) -> None:
    codes = typed_codes(ask("Codes, with semicolons between them", theme.name))
    posts = ask("How many posts from each side", "all")
    sample = None if posts == "all" else whole_number(posts, "number of posts")
    marked = _change(state, operations.mark_theme, name=theme.name, code=codes, sample=sample)
    say(f"{marked} Their code is recorded as machine-made. Type undo to take that back.")


def _judge(state: PlainState, theme: Theme) -> None:
    store = state.study.store
    selections = _sides(state).selections
    waiting = further_posts(store, theme, selections)

    def say_the_standing() -> None:
        say(standing_in_words(standing_of(store, theme, selections, USUAL_WIDTH / 100)))

    say(
        question_for_a_person(theme),
        "Answer y or n after each post. Type undo to take one back, or Enter to stop.",
    )
    place = 0
    with suppress(Withdrawn):
        while place < len(waiting):
            drawn, post = waiting[place]
            say(post.text if not state.folds.hides(post) or agrees(f"{FOLDED} Open it?") else "")
            while (answer := ask("Yes or no").lower()) not in (
                "y",
                "yes",
                "n",
                "no",
                *["undo"] * bool(place),
            ):
                say("Type y or n, or Enter to stop.")
            if answer == "undo":
                place -= 1
                withdraw_judgement(store, theme, waiting[place][0].key)
                continue
            save_judgements(store, theme, [(drawn.key, answer.startswith("y"), drawn.draw)])
            place += 1
            if place % _POSTS_BETWEEN_REPORTS == 0:
                say_the_standing()
    say(f"Saved {count_of(place, 'judgement')}.")
    say_the_standing()
    say("When you have finished, type themes to hear the corrected shares.")


def _ask_a_model(state: PlainState, theme: Theme) -> None:
    require_no_job(state)
    question = ask("A question about each post", theme.question or shipped_questions().get(theme.name, ""))
    model = ask_for_a_model([])
    posts = ask("How many posts from each corpus", "all")
    values = {"name": theme.name, "description": theme.description, "ask": question or None, **model}
    values["sample"] = None if posts == "all" else str(whole_number(posts, "number of posts"))
    run_job(
        state,
        "The model's coding",
        partial(operate, state.file, operations.theme, values, _sides(state).own_scope),
    )


def _edit(state: PlainState, theme: Theme | None) -> None:
    name = ask("Name", theme.name if theme else None)
    require_unused_name(state.study.store, theme_name(name), theme)
    draft = {"name": theme.name if theme else name, "rename": name}
    draft["description"] = ask("Description", theme.description if theme else "")
    source = (
        "words"
        if theme
        else choose(
            "source",
            {kind: kind for kind in ("words", "examples", "a code", "question to a model")},
            default="words",
        )
    )
    if source == "question to a model":
        _ask_a_model(state, Theme(name, draft["description"]))
        return
    if source == "examples":
        draft["example"] = ask("A few example sentences")
    elif source == "a code":
        draft["from_code"] = ask("The code whose excerpts are the examples")
    elif theme is None or theme.is_by_words:
        draft["words"] = ask(
            "Words and phrases, with commas. A star stands for any letters",
            ", ".join(theme.words) if theme else None,
        )
        draft["exceptions"] = ask("Exceptions, with commas", ", ".join(theme.exceptions) if theme else "")
    _change(state, operations.theme, **draft)
    say(
        "Saved."
        + (
            " If themes does not list it yet, type discover to run the sentence model."
            if source != "words"
            else ""
        )
    )


def _accept(state: PlainState, theme: Theme) -> None:
    _change(state, operations.theme, name=theme.name, accept=True)
    say("Accepted. Type undo to take that back.")


def _merge(state: PlainState, theme: Theme) -> None:
    alike = {
        item.name: item
        for item in read_themes(state.study.store)
        if item.made_from == theme.made_from and item != theme
    }
    _change(state, operations.theme, name=theme.name, merge_into=choose("theme", alike).name)
    say("Merged. Type undo to take that back.")


def _discard(state: PlainState, theme: Theme) -> None:
    _change(state, operations.theme, name=theme.name, discard=True)
    say("Discarded. Type undo to take that back.")
