"""The day on which a post was made, in UTC."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

_NUMERIC = re.compile(r"(\d{1,4})[-/.](\d{1,2})[-/.](\d{1,4})(?:[ T,]|$)")
_SPELT_OUT = ("%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y", "%d-%b-%Y", "%d-%b-%y")


def read_date(text: str, order: str | None) -> date | None:
    """None where it is no date, or could be two."""
    text = text.strip()
    with suppress(ValueError, OverflowError, OSError):
        if re.fullmatch(r"\d{9,13}(\.\d*)?", text):
            seconds = float(text)
            return datetime.fromtimestamp(seconds / 1000 if seconds > 1e11 else seconds, UTC).date()
        if re.fullmatch(r"[3-6]\d{4}(\.\d*)?", text):  # a spreadsheet's count of days
            return date(1899, 12, 30) + timedelta(int(float(text)))
        moment = datetime.fromisoformat(text)
        return (moment.astimezone(UTC) if moment.tzinfo else moment).date()
    if match := _NUMERIC.match(text):
        first, second, third = map(int, match.groups())
        year = third + 2000 * (third < 100)
        readings = {"dmy": (year, second, first), "mdy": (year, first, second)}
        tried = [(first, second, third)] if first > 999 else [readings[order]] if order else readings.values()
        days = set()
        for reading in tried:
            with suppress(ValueError):
                days.add(date(*reading))
        return days.pop() if len(days) == 1 else None
    for pattern in _SPELT_OUT:
        with suppress(ValueError):
            return datetime.strptime(text, pattern).date()
    return None
