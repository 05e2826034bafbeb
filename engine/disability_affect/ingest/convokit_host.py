"""Finding a subreddit's corpus on ConvoKit's host, whose names are case-sensitive, and learning its size."""

import re
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import quote

import httpx2

from disability_affect.domain.archives import HostedCorpus, convokit_url, spelling_of
from disability_affect.runtime.downloads import DownloadFailed, download, remote_file
from disability_affect.runtime.jobs import Job

_ENDING = ".corpus.zip"
_LONGEST_LIST = 20_000_000  # bytes
_RANGE = re.compile(r"^([\w.:-]+)~-~([\w.:-]+)\s*$", re.MULTILINE)
_LISTED = re.compile(rf"(\w+){re.escape(_ENDING)}")


class ConvoKitHost:
    def __init__(self, client: httpx2.Client, job: Job) -> None:
        self._client = client
        self._job = job

    def find(self, subreddit: str, typed: str) -> HostedCorpus | None:
        for name in self._spellings(subreddit, typed):
            for first, last in self._ranges:
                url = f"{_folder(first, last)}{name}{_ENDING}"
                if first <= name <= last and (file := remote_file(self._client, url)):
                    return HostedCorpus(name, file)
        return None

    @cached_property
    def _ranges(self) -> list[tuple[str, str]]:
        if ranges := _RANGE.findall(self._text(f"{convokit_url()}/subreddit-groupings.txt")):
            return ranges
        raise DownloadFailed("its subreddit-groupings.txt is not a list of ranges")

    def _spellings(self, subreddit: str, typed: str) -> Iterator[str]:
        """The likely ones first, as they cost less than the lists of folders, which a mirror may also lack."""
        yield from dict.fromkeys(
            [spelling_of(subreddit), typed, subreddit, subreddit.capitalize(), subreddit.upper()]
        )
        for first, last in self._ranges:
            if _may_hold(first, last, subreddit):
                yield from (name for name in self._listed(first, last) if name.lower() == subreddit)

    def _listed(self, first: str, last: str) -> list[str]:
        try:
            return _LISTED.findall(self._text(_folder(first, last)))
        except DownloadFailed as reason:
            if reason.status in (403, 404):
                return []
            raise

    def _text(self, url: str) -> str:
        return download(self._client, url, _LONGEST_LIST, self._job).decode("utf-8-sig", "replace")


def _folder(first: str, last: str) -> str:
    return f"{convokit_url()}/corpus-zipped/{quote(f'{first}~-~{last}')}/"


def _may_hold(first: str, last: str, rest: str, start: str = "") -> bool:
    """Whether `start`, followed by `rest` in some mixture of capitals and small letters, is in the range."""
    if start > last or start < first[: len(start)]:
        return False
    if not rest:
        return first <= start
    return any(_may_hold(first, last, rest[1:], start + letter) for letter in {rest[0], rest[0].upper()})
