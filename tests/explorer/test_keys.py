"""Few keys with one meaning each, and the key files of earlier releases."""

import string
import tomllib
from collections import defaultdict

import pytest
from textual.keys import _character_to_key

from disability_affect.domain.errors import StudyError
from disability_affect.runtime.paths import settings_path
from disability_affect_data import data_file
from disability_affect_tui.explorer.actions import ACTIONS, ACTIONS_BY_ID
from disability_affect_tui.explorer.keys import key, keys_of, remap
from support import exploring, make_study

RELEASED = tomllib.loads(data_file("released_keys.toml").read_text("utf-8"))
# Names of actions that mean the same to a user, though each acts on what is in front of them.
SAME_MEANING = {"edit": "mark", "code": "mark", "stop": "back"}
PUNCTUATION = {_character_to_key(character): character for character in string.punctuation}


def typed(name):
    return PUNCTUATION.get(name, name)


@pytest.fixture(autouse=True)
def default_keys_afterwards():
    yield
    remap({})


def test_there_are_about_fifty_keys_and_each_has_one_meaning():
    meanings = defaultdict(set)
    for action in ACTIONS:
        for name in keys_of(action):
            meanings[name].add(SAME_MEANING.get(action.name, action.name))
    assert 45 <= len(meanings) <= 55
    assert {name: own for name, own in meanings.items() if len(own) > 1} == {}
    assert {name for name, own in meanings.items() if own == {"remove"}} == {"delete", "backspace"}


def test_every_key_of_an_earlier_release_can_still_be_moved():
    for heading, actions in RELEASED.items():
        for names, action_id in actions.items():
            for name in names.split():
                remap({heading: {typed(name): "f9"}})
                assert key(action_id) == "f9", (heading, name)


def test_a_key_that_was_free_in_an_earlier_release_can_still_be_taken():
    in_use = {heading: {name for names in own for name in names.split()} for heading, own in RELEASED.items()}
    today = {name for action in ACTIONS for name in keys_of(action)}
    tabs = ("compare", "summary", "words", "excerpts", "data", "themes")
    for heading, actions in RELEASED.items():
        rivals = [*tabs, "app"] if heading == "app" else [heading, "app"] if heading in tabs else [heading]
        for free in today.difference(*(in_use[name] for name in rivals)):
            for names, action_id in actions.items():
                old = names.split()[0]
                remap({heading: {typed(old): typed(free)}})
                assert free in keys_of(ACTIONS_BY_ID[action_id])
                assert all(keys_of(action) for action in ACTIONS if action.keys)


def test_a_newer_key_gives_way_to_a_saved_one_unless_the_action_is_named():
    remap({"compare": {"j": "+"}})
    assert key("compare.next") == "+"
    remap({"excerpts": {"m": "+"}})
    assert (key("excerpts.edit"), key("excerpts.tick")) == ("+", "f2")
    with pytest.raises(StudyError, match="give tick a new one"):
        remap({"excerpts": {"edit": "+"}})


async def test_a_saved_key_runs_an_action_that_is_now_in_the_menu(db):
    settings_path().parent.mkdir(exist_ok=True)
    settings_path().write_text(
        'content_note = false\n[keys.compare]\n">" = "G"\nfirst = "H"\n[keys.app]\n6 = "T"'
    )
    make_study(db, people=["One.", "Two.", "Three."], model=["Fine."])
    async with exploring(db, as_launched=True) as ui:
        await ui.press("G")
        assert ui.left.post.text == "Three."
        await ui.press("T", "H")
        assert ui.app.page.id == "themes" and ui.left.post.text == "Three."
        await ui.press("1", "H")
        assert ui.left.post.text == "One."
