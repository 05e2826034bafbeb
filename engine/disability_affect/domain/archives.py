"""Requests to the two archives of Reddit, and what came of collecting."""

import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache

from disability_affect.domain.collecting import FROM_ARCHIVE, FROM_CONVOKIT, open_sets, subreddit_names
from disability_affect.domain.errors import OptionName, UsageError
from disability_affect_data import data_file

EITHER = "either"  # Arctic Shift if it answers, and otherwise ConvoKit
CONVOKIT_ENDS = date(2018, 10, 31)
NOT_IN_CONVOKIT = (
    "not found in ConvoKit, which ends in October 2018. Check the spelling, with Reddit's capitals"
)
PAPER_PRESET = "paper"
PAPER_SUBREDDITS = ("disability", "autism", "blind", "cerebralpalsy", "deaf", "depression")


@dataclass(frozen=True)
class RemoteFile:
    url: str
    size: int  # bytes
    version: str  # the host's mark of its content, if it gives one


@dataclass(frozen=True)
class HostedCorpus:
    name: str  # as ConvoKit spells it
    file: RemoteFile


@dataclass(frozen=True)
class Route:
    """The archive that a request's posts will come from."""

    source: str
    corpora: Mapping[str, HostedCorpus] = field(default_factory=dict)  # ConvoKit's, by subreddit
    reason: str = ""  # why it is not Arctic Shift


@dataclass(frozen=True)
class ArchiveRequest:
    subreddits: Sequence[str]
    corpus: str
    disability: str | None = None
    since: date | None = None
    until: date | None = None
    limit: int | None = None  # posts of each subreddit
    seed: int = 1
    source: str = FROM_ARCHIVE
    _typed: str = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_typed", " ".join(self.subreddits))
        object.__setattr__(self, "subreddits", _named_subreddits(self.subreddits))
        if self.since and self.until and self.since > self.until:
            raise UsageError(
                f"The period ends on {self.until}, before it begins on {self.since}. Swap the two."
            )
        if self.limit is not None and self.limit < 1:
            raise UsageError("The limit must be at least 1. Leave it out to collect every post.")
        if self.source == FROM_CONVOKIT and self.since and self.since > CONVOKIT_ENDS:
            raise UsageError(
                "ConvoKit ends in October 2018. Choose an earlier day for ",
                OptionName("since"),
                f", or collect from {FROM_ARCHIVE}.",
            )

    def as_typed(self, subreddit: str) -> str:
        return next(
            (word for word in re.findall(r"\w+", self._typed) if word.lower() == subreddit), subreddit
        )


@dataclass
class Collected:
    """What came of one set or subreddit."""

    subreddit: str
    corpus: str
    added: int = 0
    kept: int = 0  # of those, by the screening rules
    returned: int = 0  # texts of posts that came in a bundle
    already_there: bool = False
    failure: str | None = None


def archive_url() -> str:
    usual = "https://arctic-shift.photon-reddit.com"
    return (os.environ.get("DISABILITY_AFFECT_ARCHIVE_URL") or usual).rstrip("/")


def convokit_url() -> str:
    usual = "https://zissou.infosci.cornell.edu/convokit/datasets/subreddit-corpus"
    return (os.environ.get("DISABILITY_AFFECT_CONVOKIT_URL") or usual).rstrip("/")


@cache
def spelling_of(subreddit: str) -> str:
    """With its capitals, where those are known."""
    names: list[str] = tomllib.loads(data_file("communities.toml").read_text("utf-8"))["spellings"]
    names += [item.subreddit for item in open_sets()]
    return next((name for name in names if name.lower() == subreddit), subreddit)


def _named_subreddits(typed: Sequence[str]) -> list[str]:
    names = [
        each
        for name in subreddit_names(typed)
        for each in (PAPER_SUBREDDITS if name == PAPER_PRESET else [name])
    ]
    if not names:
        raise UsageError(f"Name a subreddit, or {PAPER_PRESET} for the paper's six.")
    for name in names:
        if not re.fullmatch(r"[a-z0-9_]{2,21}", name):
            raise UsageError(
                f"{name!r} cannot be a subreddit. Its name has 2 to 21 letters, digits and underscores."
            )
        if name.startswith("u_"):
            raise UsageError(f"{name} is one person's profile. Only communities can be collected.")
    return list(dict.fromkeys(names))
