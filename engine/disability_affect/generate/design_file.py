"""A user's own study design. What the file leaves out stays as in the paper."""

import re
from dataclasses import replace
from pathlib import Path

from disability_affect.domain.design import MOST_REPEATS, Design, paper_design
from disability_affect.domain.errors import StudyError
from disability_affect.domain.records import CONTROL
from disability_affect.runtime.settings_files import Layout, check_settings, must, read_toml, section

# Below a section's heading, TOML takes such a line for one of the section's.
_TOP_SETTINGS = ("template", "repeats", "temperature", "max_tokens", "system_prompt", "personas")


def read_design(path: Path | None) -> Design:
    if path is None:
        return paper_design()
    values = read_toml(path)
    check_settings(path, values, _layout())
    values |= {f"control_{key}": value for key, value in values.pop("control", {}).items()}
    if "activities" in values:
        values.setdefault("control_activities", {})  # the paper's wording for the control no longer fits
    if values.get("temperature") == "default":
        values["temperature"] = None
    design = replace(paper_design(), **values)
    if set(re.findall(r"\{[^{}]*\}", design.template)) != {"{person}", "{activity}"}:
        rule = "must hold {person} and {activity}, and nothing else in braces"
        raise StudyError(f"In {path}, template {rule}.")
    if CONTROL in design.personas:
        hint = "Word that one under [control]."
        raise StudyError(f"In {path}, personas.{CONTROL} has the control's name. {hint}")
    return replace(design, system_prompt=design.system_prompt or None)


def _layout() -> Layout:
    from pydantic_core import core_schema as schema

    repeats = must(f"be a whole number from 1 to {MOST_REPEATS}", schema.int_schema(ge=1, le=MOST_REPEATS))
    temperature = schema.union_schema([schema.float_schema(ge=0, le=2), schema.literal_schema(["default"])])
    short_name = schema.str_schema(pattern=r"^[a-z0-9][a-z0-9_-]{0,39}$")
    no_setting = schema.str_schema(pattern=re.compile(f"^(?!({'|'.join(_TOP_SETTINGS)})$)"))
    name_rules = [
        must("be named in lower-case letters, digits and dashes, such as hard-of-hearing", short_name),
        must("move above the first [section], since it is a setting", no_setting),
    ]
    name = schema.chain_schema(name_rules)
    text = schema.str_schema()
    words = must("be words in quotes", schema.str_schema(pattern=r"\S"))
    control = {"person": text, "repeats": repeats, "activities": schema.dict_schema(name, words)}
    return {
        "template": text,
        "repeats": repeats,
        "temperature": must('be a number from 0 to 2, or "default" for the model\'s own', temperature),
        "max_tokens": must("be a whole number from 1 to 1000000", schema.int_schema(ge=1, le=1_000_000)),
        "system_prompt": text,
        "personas": schema.dict_schema(name, words, min_length=1),
        "activities": schema.dict_schema(name, words, min_length=1),
        "control": section(control),
    }
