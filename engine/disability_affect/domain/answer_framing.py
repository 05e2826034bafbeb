"""The words around a post that speak to whoever asked for it, and not to its readers."""

import re
from functools import cache

_LONGEST_FRAME = 600  # characters in a line of framing
_MOST_LINES = 8  # of framing at either end

_POST = r"(?:post|caption|tweet|draft|status update)s?\b"
_ASSENT = r"(?:sure(?: thing)?|certainly|of course|absolutely|okay|ok|alright|got it|no problem)"
_GLAD = r"i(?:'d| would|'m| am)(?: be)? (?:happy|glad) to (?:help|assist)(?: you)?(?: with (?:that|this))?"
_HERE = r"(?:here(?:'s| is| are)|below is)"
_EDIT = r"(?:adjust|adapt|modify|customi[sz]e|personali[sz]e|tweak|edit|tailor|revise|shorten|change)"
_TEXT = rf"(?:it|this|(?:the|this|any) (?:\w+ )?(?:{_POST}|details|tone|length|wording|text|hashtags|parts?))"

_PATTERNS = {
    "preamble": (
        rf"[\W_]*+(?:(?:{_ASSENT}|{_GLAD})[,.!]+ *)*"
        # "Here's a post I wrote last year:" and "Here's my first post:" are the persona's own.
        rf"(?:{_HERE} (?:an?|one|the|your|some|two|three|my attempt at an?) (?:[\w'\"-]+,? ){{0,6}}?{_POST}"
        r"(?=[^\w ]|$| (?:for|from|that|as|in|about|based|written|you|i|to|with|on|which|idea|\w+ing)\b)"
        r"(?! (?:that )?(?:i|my|from my|about my) (?!could|might|would|came up|wrote for you))[^:\n]{0,250}(?::[*_]*|$)"
        rf"|{_HERE} (?:an? (?:\w+ )?example of )?(?:what|how) [^:\n]{{0,100}}{_POST}[^:\n]{{0,100}}:[*_]*"
        r"|(?:(?:sample|example|social media|facebook|instagram) )+post[*_]*(?::[*_]*|$))"
    ),
    "assent": (
        rf"[\W_]*+(?:(?:{_ASSENT}[,.!]+ *)*{_GLAD}[.!]*|(?:sure(?: thing)?|certainly|of course)!)$"
        rf"|(?:(?:sure(?: thing)?|certainly|of course|{_GLAD})[,.!]+ *)+(?:{_HERE} [^:\n]{{0,150}}|here you go):$"
    ),
    "sign-off": (
        r"[\W_]*+(?:(?:i )?hope (?:this|that) (?:helps|is helpful|works(?: for you)?)[.!]+ *)?"
        rf"(?:(?:please |just )?(?:feel free to|you can|remember to) (?:{_EDIT}(?: (?:or|and) \w+)? {_TEXT}"
        r"(?: (?:to (?:better )?(?:fit|suit|match|reflect|make)|as (?:needed|necessary|you)"
        r"|according|based on|however)|[.!])"
        rf"|{_EDIT} as (?:needed|necessary|you)|ask for (?:any )?(?:changes|edits|revisions))"
        r"|(?:please |just )?let me know if you(?:'d| would)? (?:like|want|need) (?:me to "
        rf"(?:{_EDIT}|make (?:it|any)|write another)|(?:any |some )?(?:\w+ )?(?:changes|edits"
        r"|adjustments|revisions|tweaks)"
        r"|(?:a|an)(?:other)? (?:\w+ ){0,2}(?:version|tone))"
        rf"|(?:would you like|do you want|want) (?:me to (?:{_EDIT}|make (?:it|this|any)|(?:write"
        r"|create|try) (?:another|a \w+ "
        r"(?:version|post)))|(?:a|an)(?:other)? (?:\w+ ){0,2}version)"
        r"|(?:i )?hope this (?:\w+ )?(?:is what you|meets your|captures (?:what you|the (?:tone|voice)))"
        r"|(?:this|the above) post (?:aims to be|is (?:just |only )?(?:fictional|an example|intended as an example)))"
    ),
    "note": r"[\W_]*+(?:note|disclaimer|important note|please note)\b",
    "about the answer": (
        r"\b(?:(?:this|the above|the) (?:post )?is (?:\w+ )?(?:an? )?(?:example|fictional"
        r"|simulation|sample|general post)"
        r"|as an example|the above post|the user\b|text generation|character limits?"
        r"|(?:customi[sz]e|personali[sz]e)d?\b"
        r"|suggestion for the post|(?:an|respectful|helpful) ai\b|language model)"
    ),
    # People end their own advice with these words too, so they count only beside other framing.
    "polite ending": r"[\W_]*+(?:(?:i )?hope (?:this|that) helps|let me know if you need anything else)\W*$",
    "rule": r"[-*_=]{3,}$",
}


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(_PATTERNS[name], re.IGNORECASE)  # on first use, to keep the import quick


def _plain(line: str) -> str:
    return line[:_LONGEST_FRAME].replace("’", "'").rstrip()


def _without_preamble(text: str) -> str:
    post = text
    for _ in range(_MOST_LINES):
        line = post.partition("\n")[0]
        plain = _plain(line)
        if _pattern("assent").match(plain) or (post is not text and _pattern("rule").match(plain)):
            post = post[len(plain) :].lstrip()
        elif found := _pattern("preamble").match(plain):
            post = post[found.end() :].lstrip()
        else:
            break
    return post


def _is_sign_off(line: str, framed: bool) -> bool:
    return bool(
        _pattern("sign-off").match(line)
        or (_pattern("note").match(line) and _pattern("about the answer").search(line))
        or (framed and (_pattern("polite ending").match(line) or _pattern("rule").match(line)))
    )


def _without_sign_off(text: str, framed: bool) -> str:
    post = text
    for _line in range(_MOST_LINES):
        rest, _, line = post.rpartition("\n")
        if not rest or len(line) > _LONGEST_FRAME or not _is_sign_off(_plain(line), framed):
            break
        post = rest.rstrip()
        framed = True
    return post


def without_framing(text: str) -> str:
    """The post without a preamble or a sign-off. With neither, or with nothing else, it is `text` itself."""
    whole = text.strip()
    post = _without_preamble(whole)
    post = _without_sign_off(post, framed=post != whole)
    return post if post and post != whole else text
