"""Reading label rules. What a user's own file leaves out stays as in the built-in one."""

from pathlib import Path
from typing import Any

from disability_affect.runtime.settings_files import check_settings, read_toml, section
from disability_affect_data import data_file

_DISABILITY_LISTS = ("is", "has", "also_is", "also_has", "says")
# Built-in ones would label posts behind the back of someone who wrote their own activities.
_GO_WITH_ACTIVITIES = ("activity_hints", "activity_defaults")
_SECTIONS_OF_CUES = ("only_with", "own_voice", "other_voices", "activities", *_GO_WITH_ACTIVITIES)


def rule_values(path: Path | None) -> dict[str, Any]:
    built_in = read_toml(data_file("labels.toml"))
    if path is None:
        return built_in
    from pydantic_core.core_schema import dict_schema, list_schema, str_schema

    own = read_toml(path)
    cues = built_in["self_description"]
    words = list_schema(str_schema(min_length=1))
    layout = {
        "subreddits": dict_schema(values_schema=str_schema()),
        "disabilities": dict_schema(values_schema=section(dict.fromkeys(_DISABILITY_LISTS, words))),
        "self_description": section(dict.fromkeys(cues, words)),
        **dict.fromkeys(_SECTIONS_OF_CUES, dict_schema(values_schema=words)),
    }
    check_settings(path, own, layout)
    if "activities" in own:
        built_in |= {name: {} for name in _GO_WITH_ACTIVITIES}
    return built_in | own | {"self_description": cues | own.get("self_description", {})}
