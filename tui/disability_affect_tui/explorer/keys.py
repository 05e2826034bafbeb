"""Which key runs each action once the user's remapping is applied, and what to call it on screen."""

import re
import string
from collections.abc import Mapping

from textual.keys import _character_to_key, key_to_character

from disability_affect.domain.errors import StudyError
from disability_affect.runtime.paths import settings_path
from disability_affect_tui.explorer.actions import ACTIONS, SCOPES, TABS, Action, actions_in

_NAMED_KEY = re.compile(
    r"((ctrl|alt|shift)\+)*(f[1-9]|f1[0-2]|up|down|left|right|home|end|pageup|pagedown|insert|delete|backspace|"
    r"enter|escape|tab|space)|((ctrl|alt)\+)+[a-z]"
)
_PUNCTUATION = {_character_to_key(character): character for character in string.punctuation}
# A settings file from before these keys were added, or moved, must still work.
_ADDED_LATER = {"app": "6 N O R S T", "compare": "D X", "summary": "F l w", "words": "i", "data": "b n t v"}
_MOVED = {("words", "u"): "i"}
_SPARE_KEYS = [f"{held}f{number}" for held in ("", "shift+") for number in range(2, 13)]
_remapped: dict[str, str] = {}  # by action id; a process has one keyboard


def remap(wishes: Mapping[str, Mapping[str, str]]) -> dict[str, str]:
    """Takes new keys by scope and original key. Returns them as Textual's keymap."""
    changed = {
        _action_with(scope, _MOVED.get((scope, old), old)).id: ",".join(
            map(_textual_name, new.split() or [new])
        )
        for scope, keys in wishes.items()
        for old, new in keys.items()
    }
    for action in [action for action in ACTIONS if action.id in changed]:
        rivals = ["app", *TABS] if action.scope == "app" else [action.scope]
        if action.scope in TABS:
            rivals.append("app")
        wanted = set(changed[action.id].split(","))
        for other in (other for other in ACTIONS if other.scope in rivals and other is not action):
            shared = wanted.intersection(changed.get(other.id, other.keys).split(","))
            if shared and other.id not in changed and _is_added_later(other):
                taken = ",".join(changed.values()).split(",")
                changed[other.id] = next(name for name in _SPARE_KEYS if name not in taken)
            elif shared:
                raise _in_settings(
                    f"{_shown(min(shared))} would run both “{action.help}” and “{other.help}”. "
                    f"Choose another key, or give the second a new one under [keys.{other.scope}]."
                )
    _remapped.clear()
    _remapped.update(changed)
    return changed


def _is_added_later(action: Action) -> bool:
    return action.scope == "themes" or action.keys in _ADDED_LATER.get(action.scope, "").split()


def keys_of(action: Action) -> list[str]:
    return _remapped.get(action.id, action.keys).split(",")


def key_names(action: Action) -> list[str]:
    return list(map(_shown, keys_of(action)))


def key(original: str, scope: str = "app") -> str:
    """For a message: the key that now does what `original` does by default."""
    return key_names(_action_with(scope, original))[0]


def hints(scope: str) -> str:
    return " · ".join(f"{key_names(action)[0]} {action.hint}" for action in actions_in(scope) if action.hint)


def _in_settings(problem: str) -> StudyError:
    return StudyError(f"{settings_path()}: {problem}")


def _action_with(scope: str, original: str) -> Action:
    if scope not in SCOPES:
        raise _in_settings(f"there is no [keys.{scope}]. Choose from: {', '.join(SCOPES)}.")
    for action in actions_in(scope):
        if _textual_name(original) in action.keys.split(","):
            return action
    raise _in_settings(f"{original} does nothing in [keys.{scope}]. The `keys` command lists the keys.")


def _textual_name(typed: str) -> str:
    if len(typed) == 1 and typed.isprintable():
        return _character_to_key(typed)
    name = "escape" if typed.lower() == "esc" else typed.lower()
    if not _NAMED_KEY.fullmatch(name):
        raise _in_settings(f"{typed!r} is not a key. Write one character, or such as f2 or ctrl+n.")
    return name


def _shown(name: str) -> str:
    if _NAMED_KEY.fullmatch(name):
        return name.replace("escape", "esc")
    return _PUNCTUATION.get(name) or key_to_character(name) or name
