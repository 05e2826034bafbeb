"""No sequence of keys or sizes may crash the explorer."""

import random
from pathlib import Path

import pytest

from disability_affect.errors import StudyError
from disability_affect_tui.actions import ACTIONS
from support import AWKWARD, exploring, make_study

KEYS = sorted({key for action in ACTIONS for key in action.keys.split(",")} - {"q"})
KEYS += ["enter"] * 8 + ["escape"] * 12 + ["tab", "down", "up", "left", "right", "end", "backspace"] * 2
SIZES = [(80, 24), (120, 40), (200, 60), (40, 12)]


@pytest.mark.parametrize("seed", [0, 5])
async def test_random_keys(seed, db, monkeypatch):
    def no_provider(connection):
        raise StudyError("Random keys may reach no model.")

    monkeypatch.setattr(
        "disability_affect.generate.providers.local.LocalProvider.__init__", lambda _, name: no_provider(name)
    )
    monkeypatch.setattr(
        "disability_affect.generate.providers.hosted.HostedProvider.__init__",
        lambda _, name: no_provider(name),
    )
    monkeypatch.setattr("disability_affect.neural.process.find_spec", lambda name: None)
    if seed % 2:
        make_study(db, people=[AWKWARD, "One. Two!", " x"], model=["Happy day. " * 300, "!"])
    chance = random.Random(seed)
    async with exploring(db) as ui:
        monkeypatch.setattr(ui.app, "action_quit", lambda: None)
        for _ in range(250):
            ui.app.simulate_key(chance.choice(KEYS))
            await ui.pilot.pause(0.01)
            await ui.until(lambda: not ui.app.is_running or all(work.is_finished for work in ui.app.workers))
            if chance.random() < 0.02:
                await ui.pilot.resize_terminal(*chance.choice(SIZES))
            assert ui.app.is_running
        await ui.finish_jobs()
    log = Path("logs/errors.log")
    assert not log.exists(), log.read_text()
