"""Reading the submissions and titles in a ConvoKit zip, a piece at a time. No author's name leaves this module."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any
from zipfile import BadZipFile, ZipFile

from disability_affect.ingest.archive_client import created, is_whole
from disability_affect.runtime.jobs import Job

_PIECE = 1 << 20  # characters; Reddit's longest post has 40,000
_BEFORE_KEY = re.compile(r"\s*[{,]\s*")
_BEFORE_VALUE = re.compile(r"\s*:\s*")
_END = re.compile(r"\s*\{?\s*\}\s*")


def submissions_in(path: Path, job: Job) -> Iterator[tuple[str, int, object]]:
    """The id, second and text of each utterance that opens a conversation. The others are comments."""
    unread = lines = 0
    with _member(path, "utterances.jsonl", "Finding the posts", job) as text:
        for line in _lines(text, job):
            lines += 1
            try:
                utterance = json.loads(line)
                # The hosted corpora are older than the library's present names.
                conversation = utterance.get("conversation_id") or utterance["root"]
                record = {"id": utterance["id"], "created_utc": utterance["timestamp"]}
            except (ValueError, AttributeError, KeyError, RecursionError):
                unread += 1
                continue
            if record["id"] != conversation:
                continue
            if is_whole(record):
                yield record["id"], created(record), utterance.get("text")
            else:
                unread += 1
    if unread and unread == lines:
        raise BadZipFile("no line of utterances.jsonl can be read")
    if unread:
        job.note(f"Lines of ConvoKit's corpus that could not be read, and are left out: {unread:,}.")


def titles_in(path: Path, job: Job) -> Iterator[tuple[str, object]]:
    with _member(path, "conversations.json", "Finding their titles", job) as text:
        for id_, conversation in _entries(text, job):
            meta = conversation.get("meta", conversation) if isinstance(conversation, dict) else None
            if isinstance(meta, dict):
                yield id_, meta.get("title")


@contextmanager
def _member(path: Path, name: str, stage: str, job: Job) -> Iterator[io.TextIOWrapper]:
    with ZipFile(path) as archive:
        entry = next((item for item in archive.infolist() if PurePosixPath(item.filename).name == name), None)
        if entry is None:
            raise BadZipFile(f"it has no {name}")
        job.begin(stage, entry.file_size, unit="bytes")
        with io.TextIOWrapper(archive.open(entry), "utf-8", "replace") as text:
            yield text


def _piece(text: io.TextIOWrapper, job: Job) -> str:
    job.check()
    piece = text.read(_PIECE)
    job.advance(len(piece))
    return piece


def _lines(text: io.TextIOWrapper, job: Job) -> Iterator[str]:
    rest = ""
    while piece := _piece(text, job):
        *whole, rest = (rest + piece).split("\n")
        rest = rest[:_PIECE]  # a longer line is no post
        yield from filter(str.strip, whole)
    yield from filter(str.strip, [rest])


def _entries(text: io.TextIOWrapper, job: Job) -> Iterator[tuple[str, Any]]:
    """Those of one large JSON object. ijson would stop at a title that ends in half an emoji."""
    decode = json.JSONDecoder().raw_decode
    held = ""
    at = 0
    while True:
        if len(held) - at < _PIECE:
            held = held[at:] + _piece(text, job)
            at = 0
        if _END.fullmatch(held, at):
            return
        try:
            key, at = decode(held, _after(_BEFORE_KEY, held, at))
            value, at = decode(held, _after(_BEFORE_VALUE, held, at))
        except (ValueError, RecursionError) as error:
            raise BadZipFile("its conversations.json cannot be read") from error
        yield str(key), value


def _after(punctuation: re.Pattern[str], held: str, at: int) -> int:
    if found := punctuation.match(held, at):
        return found.end()
    raise ValueError(f"Expected {punctuation.pattern}")
