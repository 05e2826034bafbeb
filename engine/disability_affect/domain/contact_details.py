"""User names, e-mail addresses, links and phone numbers in a text."""

import re

from disability_affect.domain.text import Span

_IDENTIFIER = re.compile(
    r"(?:https?://|www\.)[^\s<>\"\]]*[^\s<>\")\].,;:!?]"
    r"|(?<![\w.+-])[\w.+\\-]{1,64}@[\w-]+(?:\.[\w-]+)+"
    r"|(?<![\w.-])(?:[a-z0-9-]{1,63}\.){1,4}(?:(?:com|org|net|gov|edu|io|co\.uk|org\.uk)\b|[a-z]{2}(?=/\w))"
    r"(?:/[^\s)\]]*[^\s)\].,;:!?])?"
    r"|(?<![\w/])/?(?:u|user)/[\w\\-]{2,}"
    r"|(?<!\w)@\w[\w.\\]*\w",
    re.IGNORECASE,
)
_IN_EVERY_IDENTIFIER = re.compile(r"[@/]|\.\S")  # most posts have none, and this is far quicker
_PHONE = re.compile(r"(?<![\w$£€¥₹.,])[+(]{0,2}\d(?:[ .()-]{0,3}\d){6,14}(?!\w)")
_AMOUNT = r"\d+(?:[.,]\d+| \d\d0(?!\d))*k?"
_AMOUNTS = rf"{_AMOUNT}(?: ?(?:[-–]|to) ?[$£€¥₹]?{_AMOUNT})?"
_CURRENCY = r"(?:[$£€¥₹]|\b(?:usd|gbp|eur|cad|aud|inr|kr|dollars|bucks|pounds|quid|euros?|rupees)\b)"
_DATE = r"(?:19|20)\d\d[-/.][01]?\d[-/.][0-3]?\d|[0-3]?\d[-/.][0-3]?\d[-/.](?:19|20)\d\d"
# Other long numbers. They are taken out of the text before phone numbers are looked for.
_NOT_A_PHONE = re.compile(
    rf"{_CURRENCY} ?{_AMOUNTS}(?! ?\d)|(?<![\d+-])(?<!\d[ .]){_AMOUNTS} ?{_CURRENCY}(?! ?\d)"
    r"|(?<![\d+])(?<!\d[.-])(?:"
    rf"(?:{_DATE})(?:[ T][0-2]?\d[.-][0-5]\d(?:[.-][0-5]\d)?)?"
    r"|[0-2]?\d:[0-5]\d(?::[0-5]\d(?:[.,]\d+)?)?(?: ?[+-][01]\d:?[03]0)?"
    r"|(?<![\d)] )(?<!\))(?:"
    r"(?:19|20)\d\d ?- ?(?:19|20)\d\d"
    r"|1[1-9]\d{8}(?:\d{3})?(?:\.\d+)?"  # seconds or milliseconds since 1970
    r"|(?:19|20)\d\d[01]\d[0-3]\d(?:\d{6})?"
    r"|[1-9]\d*0 - [1-9]\d*0|[1-9]\d*[05]0 ?- ?[1-9]\d*00"  # a range of round sums
    r"|[1-9]\d{0,2}(?:[ .]\d00)+[ .]000|[1-9]\d?(?:[ .]\d{3}){2}|\d+\.\d\d?"
    r")(?! \d{2,}(?![:/.-]))"
    r")(?!\d|[.-]\d)",
    re.IGNORECASE,
)


def identifiers(text: str) -> list[Span]:
    spans = (
        [match.span() for match in _IDENTIFIER.finditer(text)] if _IN_EVERY_IDENTIFIER.search(text) else []
    )
    if _PHONE.search(text):
        rest = _NOT_A_PHONE.sub(lambda match: "#" * len(match[0]), text)
        spans += [match.span() for match in _PHONE.finditer(rest)]
    return sorted(spans)
