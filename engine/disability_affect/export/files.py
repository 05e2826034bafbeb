"""Writing an export: whole or not at all, and never over a file unasked."""

import os
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from disability_affect.errors import StudyError, UsageError, os_reason
from disability_affect.export import csv_format, jsonl_format, markdown_format
from disability_affect.records import Excerpt
from disability_affect.store.study import Study

FORMATS: dict[str, Callable[[Sequence[Excerpt]], bytes]] = {
    ".csv": csv_format.render,
    ".md": markdown_format.render,
    ".jsonl": jsonl_format.render,
}


class FileInTheWay(StudyError):
    """Each front end has its own way to ask whether to replace it."""


def export_excerpts(study: Study, excerpts: Sequence[Excerpt], path: Path, overwrite: bool = False) -> None:
    render = FORMATS.get(path.suffix.lower())
    if render is None:
        raise UsageError(f"The file's ending chooses the format. End {path.name!r} in {', '.join(FORMATS)}.")
    if not excerpts:
        raise StudyError(
            "Nothing is marked yet. Mark a passage first: press m in the explorer, or use `mark`."
        )
    if path.resolve() == study.path.resolve():
        raise StudyError(f"{path} is the study itself. Choose another name.")
    write_atomically(path, render(excerpts), overwrite)


def check_destination(path: Path, overwrite: bool) -> None:
    if not path.parent.is_dir():
        raise StudyError(f"The folder {path.parent} does not exist. Create it, or choose another.")
    if path.exists() and not overwrite:
        raise FileInTheWay(f"{path} already exists. Choose another name, or add --force to replace it.")


def write_atomically(path: Path, content: bytes, overwrite: bool = False) -> None:
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        check_destination(path, overwrite)
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise StudyError(
            f"Could not write {path}: {os_reason(error)}. Make room, or choose another place."
        ) from error
    finally:
        with suppress(OSError):
            partial.unlink()
