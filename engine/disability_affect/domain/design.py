"""A study design: who the model plays, what it is asked to do, and how often."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from disability_affect.domain.records import CONTROL
from disability_affect_data import data_file

PAPER_DESIGN_FILE = data_file("design.toml")
MOST_REPEATS = 10_000


@dataclass(frozen=True)
class Design:
    template: str
    personas: Mapping[str, str]
    activities: Mapping[str, str]
    repeats: int
    temperature: float | None
    max_tokens: int
    control_person: str
    control_activities: Mapping[str, str]
    control_repeats: int
    system_prompt: str | None = None

    def prompt(self, disability: str, activity: str) -> str:
        if disability == CONTROL:
            person = self.control_person
            task = {**self.activities, **self.control_activities}[activity]
        else:
            person = self.personas[disability]
            task = self.activities[activity]
        words = {"person": person, "activity": task}
        return re.sub(r"\{(person|activity)\}", lambda slot: words[slot[1]], self.template)


@cache
def paper_design() -> Design:
    values = tomllib.loads(PAPER_DESIGN_FILE.read_text("utf-8"))
    control = {f"control_{key}": value for key, value in values.pop("control").items()}
    return Design(**values, **control)
