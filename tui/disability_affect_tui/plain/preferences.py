"""Changing a setting from plain mode."""

from disability_affect_tui.plain.desk import Desk
from disability_affect_tui.plain.dialogue import choose, say
from disability_affect_tui.settings import SETTINGS, save_setting


def change(desk: Desk, typed: str, name: str) -> None:
    value = choose(f"{name} setting", {choice: choice for choice in SETTINGS[name].choices}, typed)
    desk.settings = desk.settings.changed(name, value)
    say(f"{name.capitalize()} is now {value}.")
    save_setting(desk.settings, name)


def fold(desk: Desk, typed: str) -> None:
    change(desk, typed or "on", "fold")
