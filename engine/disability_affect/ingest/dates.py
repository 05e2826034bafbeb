"""Reading dates. One that is partial, or could be two days, is never guessed."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache

from disability_affect.domain.import_options import DATE_ORDERS

_TIME = r"(\d\d?):(\d\d)(?::(\d\d))?(?:\.\d+)?(?: ?([ap])\.?m\b\.?)?"
_NUMERIC = re.compile(
    rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? |{_TIME},? )?"
    r"(?P<first>\d{1,4})(?P<mark>[-/.]) ?(?P<second>\d\d?)[-/.] ?(?P<third>\d{1,4})(?:[ T,_]|\.?$)",
    re.IGNORECASE,
)
_SINCE_1970 = re.compile(r"(\d{9,10})(?:\d{3}){0,3}(?:[.,]\d*)?")  # seconds, or their thousandths and so on
_SPREADSHEET_DAYS = re.compile(r"[3-6]\d{4}(?:[.,]\d*)?")
# What a text leaves open, dateutil fills in from these. So the two agree only on a date that is whole and clear.
_FILLERS = ((datetime(2000, 1, 1), False), (datetime(2004, 3, 20), True))
_LAST_CENTURY = 69  # a year of two digits from here on, as in POSIX


def read_date(text: str, order: str | None) -> date | None:
    """None where it is no date, or could be two."""
    days = readings(text)
    if order in days:
        return days[order]
    found = set(days.values())
    return found.pop() if len(found) == 1 and not order else None


def readings(text: str) -> dict[str, date]:
    """The day that the text is in each order of day, month and year. Most dates are the same in all."""
    text = " ".join(text.split())
    if len(text) > 80:
        return {}
    if moment := _exact_moment(text):
        return dict.fromkeys(DATE_ORDERS, moment.date())
    if match := _NUMERIC.match(text):  # dateutil would swap the parts of 13/02/2024, whatever the order given
        return _numeric_days(*match.group("first", "second", "third", "mark"))
    day = _spelt_day(re.sub(_TIME, "00:00", text, flags=re.IGNORECASE))
    return dict.fromkeys(DATE_ORDERS, day) if day else {}


def possible_orders(texts: Iterable[str], stop_at_one: bool = False) -> set[str]:
    """The orders in which every date of a column can be read. There are none if the column mixes them."""
    orders = set(DATE_ORDERS)
    for text in texts:
        orders &= readings(text).keys() or orders
        if stop_at_one and len(orders) <= 1:
            break
    return orders


def moments(text: str, orders: Iterable[str]) -> list[datetime]:
    """Each moment that the text can mean, the earliest first. A time without a zone is in UTC."""
    if moment := _exact_moment(text.strip()):
        return [moment]
    days = readings(text)
    clock = time(tzinfo=UTC)
    if match := re.search(_TIME, text, re.IGNORECASE):
        hour = int(match[1]) % 12 + 12 * (match[4].lower() == "p") if match[4] else int(match[1])
        with suppress(ValueError):
            clock = time(hour, int(match[2]), int(match[3] or 0), tzinfo=UTC)
    return sorted({datetime.combine(days[order], clock) for order in orders if order in days})


def _exact_moment(text: str) -> datetime | None:
    with suppress(ValueError, OverflowError, OSError):
        if re.fullmatch(r"(?:19|20)\d{12}", text):
            text = f"{text[:8]}T{text[8:]}"
        elif match := _SINCE_1970.fullmatch(text):
            return datetime.fromtimestamp(int(match[1]), UTC)
        elif _SPREADSHEET_DAYS.fullmatch(text):
            return datetime(1899, 12, 30, tzinfo=UTC) + timedelta(float(text.replace(",", ".")))
        if "W" not in text:  # a week is no day
            moment = datetime.fromisoformat(text)
            if 1900 <= moment.year < 2200:
                return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None


@lru_cache(maxsize=10_000)
def _numeric_days(first: str, second: str, third: str, mark: str) -> dict[str, date]:
    parts = {"dmy": (third, second, first), "mdy": (third, first, second)}
    if len(first) == 4:
        parts = dict.fromkeys(DATE_ORDERS, (first, second, third))
    elif mark == "-" and len(first + second + third) == 6 and len(third) == 2:  # as in 24-03-05
        parts["ymd"] = (first, second, third)
    days = {}
    for order, (year, month, day) in parts.items():
        century = 0 if len(year) != 2 else 1900 if int(year) >= _LAST_CENTURY else 2000
        with suppress(ValueError):
            if 1900 <= century + int(year) < 2200:
                days[order] = date(century + int(year), int(month), int(day))
    return days


@lru_cache(maxsize=10_000)  # dateutil is slow, and days repeat
def _spelt_day(text: str) -> date | None:
    if not re.search("[A-Za-z]{3}", text):
        return None
    from dateutil.parser import parse

    text = re.sub(r" ?\([^)]*\)$", "", text)  # JavaScript ends a date with the zone's name
    with suppress(ValueError, ArithmeticError):
        days = {parse(text, default=day, dayfirst=first, ignoretz=True).date() for day, first in _FILLERS}
        return days.pop() if len(days) == 1 else None
    return None
