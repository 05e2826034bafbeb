"""JSON: one object a line, as in Reddit dumps, or whole documents such as listings and arrays."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from disability_affect.ingest.readers import rows
from disability_affect.ingest.readers.json_records import records_in
from disability_affect.ingest.readers.rows import CutShort, HeaderHints, Malformed, Row, Table
from disability_affect.ingest.readers.text_stream import TextStream

# Numbers stay as they were typed, so that the id 1e5 is not 100000.0. ijson cannot do that, and refuses NaN.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)
_STRING_OR_BRACKET = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?|[\[\]{}]', re.DOTALL)
_DEPTH_STEPS = {"[": 1, "{": 1, "]": -1, "}": -1}
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")
_TOO_DEEP = f"nested deeper than the limit of {rows.DEEPEST_NESTING} levels"
_TOO_LARGE = f"a JSON item is broken or over {rows.LARGEST_JSON_VALUE:,} characters"


def looks_like_json(opening: str) -> bool:
    if re.match(r'\s*(\[\s*)*(\{\s*["}]|\]\s*$)|\s*\[\s*\[', opening):
        return True
    # The first line of a dump may be the broken one.
    lines = opening[:500_000].splitlines()[1:4]
    return sum(line.startswith('{"') and line.rstrip().endswith("}") for line in lines) > 1


def read_json(stream: TextStream, hints: HeaderHints) -> Table:
    if _is_one_a_line(stream.opening):
        return Table("JSON lines", _lines(stream, hints), is_json=True)
    return Table("JSON", _documents(stream, hints), unit="item", is_json=True)


def _is_one_a_line(opening: str) -> bool:
    lines = [line for line in opening.lstrip().split("\n", 20)[:20] if line.strip()]
    if (lines[0].startswith("[") and not lines[0].rstrip().endswith("]")) or lines[0].rstrip().endswith(
        ("[", "{")
    ):
        return False
    whole = [line for line in lines if line.startswith("{") and line.rstrip().endswith("}")]
    return bool(whole) and (len(lines) > 1 or len(opening) < 1_000_000)


def _lines(stream: TextStream, hints: HeaderHints) -> Iterator[Row | Malformed]:
    for item in stream.lines():
        if isinstance(item, Malformed):
            yield item
            continue
        number, line = item
        if line.isspace():
            continue
        if problem := stream.undecoded(line) or (_TOO_DEEP if _too_deep(line) else None):
            yield Malformed(number, problem)
            continue
        try:
            value = _DECODER.decode(line.strip("\ufeff\0,\n"))
        except ValueError:
            reason = "not valid JSON" if line.endswith("\n") else "not valid JSON: the file is cut short"
            yield Malformed(number, reason)
        else:
            yield from (_row(number, record) for record in records_in(value, hints))


def _documents(stream: TextStream, hints: HeaderHints) -> Iterator[Row | Malformed]:
    number = 0
    for value, text in _values(stream.chunks()):
        for record in records_in(value, hints):
            number += 1
            problem = stream.undecoded(text) and stream.undecoded(json.dumps(record, ensure_ascii=False))
            yield Malformed(number, problem) if problem else _row(number, record)


def _values(chunks: Iterator[str]) -> Iterator[tuple[Any, str]]:
    """Top-level values, or the items of top-level arrays, one in memory at a time."""
    buffer = ""
    at = 0
    in_array = False
    ended = False
    broke_off: CutShort | None = None
    while True:
        skipped = _BETWEEN_VALUES.match(buffer, at)
        at = skipped.end() if skipped else at
        if buffer[at : at + 1] == ("]" if in_array else "["):
            at = at + 1
            in_array = not in_array
            continue
        try:
            value, end = _DECODER.raw_decode(buffer, at)
        except RecursionError:
            raise CutShort(f"the JSON is {_TOO_DEEP}") from None
        except json.JSONDecodeError as error:
            if ended:
                if at == len(buffer) and not in_array and not broke_off:
                    return
                raise broke_off or CutShort(f"the JSON is cut short or broken ({error.msg})") from None
            if len(buffer) - at > rows.LARGEST_JSON_VALUE:
                raise CutShort(_TOO_LARGE) from None
            # Doubling keeps the repeated attempts at one large value linear.
            parts = [buffer[at:]]
            missing = len(buffer) - at + 1
            try:
                while missing > 0:
                    parts.append(next(chunks))
                    missing -= len(parts[-1])
            except StopIteration:
                ended = True
            except CutShort as cut:
                ended = True
                broke_off = cut
            buffer = "".join(parts)
            at = 0
        else:
            if _too_deep(buffer[at:end]):
                raise CutShort(f"the JSON is {_TOO_DEEP}")
            yield value, buffer[at:end]
            at = end


def _too_deep(text: str) -> bool:
    if text.count("{") + text.count("[") <= rows.DEEPEST_NESTING:
        return False
    steps = (_DEPTH_STEPS.get(text[token.start()], 0) for token in _STRING_OR_BRACKET.finditer(text))
    return any(depth > rows.DEEPEST_NESTING for depth in accumulate(steps))


def _row(number: int, record: Any) -> Row | Malformed:
    return Row(number, record) if isinstance(record, dict) else Malformed(number, "not a JSON object")
