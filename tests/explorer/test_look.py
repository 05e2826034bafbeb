"""Snapshots of the built-in sample, which is model-written."""

from pathlib import Path

import pytest

from disability_affect.study import Study
from disability_affect_tui.explorer.app import Explorer
from disability_affect_tui.shared.settings import Settings
from support import Driver

LOOKS = [
    (page, "dark")
    for page in ("compare", "answer", "tone", "themes", "words", "excerpts", "models", "collecting")
]
LOOKS += [(page, colours) for page in ("compare", "tone") for colours in ("light", "no-colour")]


@pytest.mark.parametrize("size", [(80, 24), (120, 40)], ids=["80x24", "120x40"])
@pytest.mark.parametrize(("page", "colours"), LOOKS)
def test_look(page, colours, size, snap_compare, monkeypatch):
    async def arrange(pilot):
        ui = Driver(pilot)
        await ui.settle()
        await ui.press("f", "b", "enter", "j", "v", "m")
        await ui.type("waiting")
        await ui.press("enter")
        await ui.app.show_page(page)
        await pilot.pause(0.1)  # a page that is laid out for the first time draws again
        await ui.settle()

    if colours == "no-colour":
        monkeypatch.setenv("NO_COLOR", "1")
    # This is shown, and not fetched.
    monkeypatch.setenv("DISABILITY_AFFECT_PAPER_URL", "https://raw.githubusercontent.com")
    with Study(Path("study.duckdb")) as study:
        explorer = Explorer(study, Settings(theme="light" if colours == "light" else "dark"))
        assert snap_compare(explorer, terminal_size=size, run_before=arrange)
