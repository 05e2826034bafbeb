"""Reading the TOML files that users copy and edit.

pydantic's core checks them, and is imported only then. The rest of pydantic would add 100 ms to every start.
"""

import difflib
import tomllib
from pathlib import Path
from typing import Any

from disability_affect.domain.errors import CommandName, StudyError
from disability_affect.runtime.decoding import read_small_text
from disability_affect_data import data_file

Layout = dict[str, Any]  # the core schema of each setting, by its name

_LARGEST = 1_000_000
_HINTS = {  # by the type of pydantic's error
    "string_type": "must be text in quotes",
    "string_too_short": "must not hold empty quotes",
    "list_type": 'must be words in square brackets, as in ["one", "two"]',
    "dict_type": "must be a [section], with at least one line below its heading",
    "too_short": 'must have at least one line such as: name = "its words"',
}


def read_toml(path: Path, may_be_empty: bool = False) -> dict[str, Any]:
    text = read_small_text(path, _LARGEST)
    if not text.strip() and not may_be_empty:
        raise StudyError(f"{path} is empty. Start from a copy that ", CommandName("template"), " saves.")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = 'Save it as plain text, with "straight quotes" around words.'
        raise StudyError(f"{path} is not valid TOML: {error}. {hint}") from error


def section(layout: Layout) -> Any:
    """Any setting may be left out. None may be unknown, or a misspelt one would be ignored without a word."""
    from pydantic_core.core_schema import typed_dict_field, typed_dict_schema

    fields = {name: typed_dict_field(schema) for name, schema in layout.items()}
    return typed_dict_schema(fields, total=False, extra_behavior="forbid", config={"strict": True})


def must(hint: str, schema: Any) -> Any:
    """Our words for whatever is wrong with a value."""
    from pydantic_core.core_schema import custom_error_schema

    return custom_error_schema(schema, "hint", custom_error_message=f"must {hint}")


def check_settings(path: Path, values: dict[str, Any], layout: Layout) -> None:
    from pydantic_core import SchemaValidator, ValidationError

    schema = section(layout)
    try:
        SchemaValidator(schema).validate_python(values)
    except ValidationError as error:
        fault = error.errors()[0]
        place = [name for name in fault["loc"] if isinstance(name, str)]
        setting = repr(".".join(place).removesuffix(".[key]"))  # a name may hold any character
        if fault["type"] != "extra_forbidden":
            raise StudyError(f"In {path}, {setting} {_HINTS.get(fault['type'], fault['msg'])}.") from error
        for name in place[:-1]:
            schema = schema.get("values_schema") or schema["fields"][name]["schema"]
            schema = schema.get("items_schema", schema)
        close = difflib.get_close_matches(place[-1].lower(), schema["fields"], n=1)
        hint = f"Did you mean {close[0]}?" if close else f"The settings are: {', '.join(schema['fields'])}."
        raise StudyError(f"{path} has an unknown setting {setting}. {hint}") from error


def template_file(name: str) -> bytes:
    return data_file(f"{name}.toml").read_bytes()
