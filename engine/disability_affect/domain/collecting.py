"""Where real posts can be collected: the catalogue of open sets, and what a reader must know of each source."""

import os
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from disability_affect.domain.errors import OptionName, UsageError
from disability_affect.domain.records import CONTROL
from disability_affect_data import data_file

OPEN_CORPUS = "reddit-open"
EVERYDAY_CORPUS = "reddit-everyday"
ARCHIVE_CORPUS = "reddit-archive"
# A corpus's setting "collected" is one of the first two names above, or this for either archive.
FROM_ARCHIVE = "arctic-shift"
FROM_CONVOKIT = "convokit"


@dataclass(frozen=True)
class Source:
    repository: str
    commit: str
    path: str
    terms: str
    caveat: str
    citation: str


@dataclass(frozen=True)
class OpenSet:
    subreddit: str
    source: Source
    disability: str
    blob: str
    size: int  # bytes
    caveat: str = ""  # about the community, wherever its posts came from

    @property
    def name(self) -> str:
        return self.subreddit.lower()

    @property
    def corpus(self) -> str:
        return EVERYDAY_CORPUS if self.disability == CONTROL else OPEN_CORPUS

    @property
    def url(self) -> str:
        path = self.source.path.format(subreddit=self.subreddit)
        return f"{github_url()}/{self.source.repository}/{self.source.commit}/{path}"


@dataclass(frozen=True)
class Caveat:
    """What a reader of a result must know about some of a corpus's posts."""

    subreddits: list[str]
    text: str
    citation: str


# Of each archive: its bias, and its citation.
ARCHIVE_CAVEATS = {
    FROM_ARCHIVE: (
        "an archive's copies, which their authors may have deleted since",
        "Arctic Shift, github.com/ArthurHeitmann/arctic_shift",
    ),
    FROM_CONVOKIT: (
        "an incomplete archive's copies up to October 2018, which their authors may have deleted since",
        "Chang and others (2020), ConvoKit, convokit.cornell.edu, built from Pushshift",
    ),
}


def github_url() -> str:
    return (os.environ.get("DISABILITY_AFFECT_GITHUB_URL") or "https://raw.githubusercontent.com").rstrip("/")


@cache
def open_sets() -> list[OpenSet]:
    values = tomllib.loads(data_file("open_sets.toml").read_text("utf-8"))
    sources = {name: Source(**source) for name, source in values["sources"].items()}
    return [OpenSet(**entry | {"source": sources[entry["source"]]}) for entry in values["sets"]]


def community_caveat(subreddit: str | None) -> str:
    return next((item.caveat for item in open_sets() if item.name == subreddit), "")


def named_sets(typed: Sequence[str], disability: str | None = None) -> list[OpenSet]:
    """Those that are named, and those of the disability. With neither, all of them."""
    known = {item.name: item for item in open_sets()}
    names = list(dict.fromkeys([*subreddit_names(typed), *(_names_about(disability) if disability else ())]))
    if unknown := [name for name in names if name not in known]:
        raise UsageError(
            f"There is no open set {unknown[0]!r}. Choose from: {', '.join(known)}. Any other subreddit "
            "can be collected with ",
            OptionName("subreddit"),
            ".",
        )
    return [known[name] for name in names or known]


def sets_about(disability: str) -> list[OpenSet]:
    wanted = disability.strip().lower().replace(" ", "-")
    return [item for item in open_sets() if item.disability == wanted]


def _names_about(disability: str) -> list[str]:
    if names := [item.name for item in sets_about(disability)]:
        return names
    known = ", ".join(dict.fromkeys(item.disability for item in open_sets()))
    raise UsageError(
        f"No open set is about {disability!r}. Choose from: {known}. To ask an archive, give only ",
        OptionName("disability"),
        ", or name any community with ",
        OptionName("subreddit"),
        ".",
    )


def subreddit_names(typed: Sequence[str]) -> list[str]:
    words = " ".join(typed).lower().replace(",", " ").split()
    return list(dict.fromkeys(word.strip("/").removeprefix("r/") for word in words))
