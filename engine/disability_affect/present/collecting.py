"""Collecting real posts, in words: what a download is before it starts, and what came of it."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from disability_affect.domain.archives import (
    EITHER,
    ArchiveRequest,
    Collected,
    Route,
    archive_url,
    convokit_url,
    spelling_of,
)
from disability_affect.domain.collecting import ARCHIVE_CAVEATS, FROM_CONVOKIT, OpenSet, github_url
from disability_affect.domain.records import CONTROL
from disability_affect.domain.results import Record
from disability_affect.domain.text import count_of, listed, size_in_words

_SCREENING = (
    "Rules keep the authors who speak of their own condition. The other posts stay in the study, left out."
)


def sets_in_words(sets: Sequence[OpenSet]) -> list[str]:
    """Paragraphs: what they are, from which host, how large, on what terms and with which bias."""
    size = size_in_words(sum(item.size for item in sets))
    host = urlsplit(github_url()).netloc
    paragraphs = [
        f"This downloads real Reddit posts: {count_of(len(sets), 'open set')}, about {size} from {host}."
    ]
    for source in dict.fromkeys(item.source for item in sets):
        own = [item for item in sets if item.source == source]
        names = listed([f"r/{item.subreddit} ({_holds(item)}, {size_in_words(item.size)})" for item in own])
        biases = "".join(f" r/{item.subreddit}: {item.caveat}." for item in own if item.caveat)
        paragraphs.append(
            f"{names}. Bias: {source.caveat}.{biases} Terms: {source.terms} Cite {source.citation}."
        )
    corpora = listed(list(dict.fromkeys(item.corpus for item in sets)))
    return [*paragraphs, f"They go into {corpora}. {_SCREENING}"]


def set_record(item: OpenSet, collected: bool) -> Record:
    return {
        "name": item.name,
        "disability": item.disability,
        "corpus": item.corpus,
        "url": item.url,
        "blob": item.blob,
        "bytes": item.size,
        "terms": item.source.terms,
        "caveats": list(filter(None, [item.source.caveat, item.caveat])),
        "citation": item.source.citation,
        "collected": collected,
    }


def subreddits_in_words(names: Sequence[str]) -> str:
    return listed([f"r/{spelling_of(name)}" for name in names])


def sets_in_brief(sets: Sequence[OpenSet]) -> str:
    names = listed([f"r/{item.subreddit}" for item in sets]) if len(sets) < 3 else f"{len(sets)} open sets"
    return f"{names} ({size_in_words(sum(item.size for item in sets))})"


def ways_in_words(sets: Sequence[OpenSet], communities: Sequence[str]) -> tuple[str, str]:
    """The two entries of a menu, for a disability that has both."""
    biases = "".join(f": {item.caveat}" for item in sets if item.caveat)
    return (
        f"Archives of {subreddits_in_words(communities)}",
        f"Open {'sets' if sets[1:] else 'set'} of {sets_in_brief(sets)}{biases}",
    )


def archives_have(communities: Sequence[str]) -> str:
    return f"No open set has {subreddits_in_words(communities)}. To ask an archive, set the option “from” to “either”."


def lookup_in_words(request: ArchiveRequest) -> str:
    """Which hosts will be asked, before any is."""
    names = subreddits_in_words(request.subreddits)
    asked = f"ConvoKit, at {urlsplit(convokit_url()).netloc}"
    if request.source == EITHER:
        asked = f"Arctic Shift, at {urlsplit(archive_url()).netloc}. If that does not answer, it asks {asked}"
    return (
        f"To find the posts of {names}, this asks {asked}, whose posts end in October 2018. "
        "It sends only the communities' names. You are told the size and the terms before any post is collected."
    )


def corpora_in_words(request: ArchiveRequest, route: Route, wanted: Sequence[str], folder: Path) -> list[str]:
    """Paragraphs about the subreddits that are `wanted` of ConvoKit. `folder` holds their downloads."""
    corpora = [route.corpora[name] for name in wanted if name in route.corpora]
    names = listed([f"r/{item.name} ({size_in_words(item.file.size)})" for item in corpora])
    total = f", {size_in_words(sum(item.file.size for item in corpora))} in all," if corpora[1:] else ""
    lacking = subreddits_in_words([name for name in wanted if name not in route.corpora])
    period = f"from {request.since or 'the start'} to {request.until or 'October 2018'}"
    amount = f"every text post {period}"
    if request.limit:
        amount = f"up to {count_of(request.limit, 'post')} of each community, spread over the time {period}"
    bias, citation = ARCHIVE_CAVEATS[FROM_CONVOKIT]
    return [
        f"{route.reason}This downloads {names}{total} from ConvoKit, at {urlsplit(convokit_url()).netloc}. "
        f"Of that it takes {amount}, and no comments.{f' ConvoKit lacks {lacking}.' if lacking else ''}",
        f"Bias: {bias}. No data licence is stated, so check that your ethics approval allows it. Cite {citation}.",
        f"The download names its authors. It is deleted from {folder.name}, beside the study, once it has been "
        f"read, and no name is saved. The posts go into {request.corpus}. {_SCREENING}",
    ]


def request_in_words(request: ArchiveRequest) -> list[str]:
    names = listed([f"r/{name}" for name in request.subreddits])
    period = f"from {request.since or 'the start'} to {request.until or 'today'}"
    amount = f"every post of {names}, {period}. A large subreddit has hundreds of thousands"
    if request.limit:
        amount = f"up to {count_of(request.limit, 'post')} each of {names}, spread over the time {period}"
    return [
        f"This asks Arctic Shift, at {urlsplit(archive_url()).netloc}, for {amount}. "
        "A thousand posts are about 1 MB, and take at least five seconds.",
        "Arctic Shift is a volunteer's archive, with no stated data licence and no promise of uptime. It may hold "
        "posts that their authors have since deleted. Check that your ethics approval allows it.",
        f"Authors' names are never asked for. The posts go into {request.corpus}. {_SCREENING}",
    ]


def collected_in_words(outcomes: Sequence[Collected]) -> str:
    lines = []
    for item in outcomes:
        if item.added:
            added = f"added {count_of(item.added, 'post')} to {item.corpus}"
            lines.append(f"r/{item.subreddit}: {added}, of which the rules keep {item.kept:,}.")
        elif item.returned:
            lines.append(
                f"r/{item.subreddit}: {count_of(item.returned, 'post')} of {item.corpus} got back the text."
            )
        elif item.already_there:
            lines.append(f"r/{item.subreddit}: already in {item.corpus}.")
        elif not item.failure:
            lines.append(f"r/{item.subreddit}: no new text post was found. Check its name and the period.")
    return "\n".join(lines)


def collected_in_short(outcomes: Sequence[Collected]) -> str:
    sentences = []
    for corpus in dict.fromkeys(item.corpus for item in outcomes if item.added):
        own = [item for item in outcomes if item.corpus == corpus]
        added = sum(item.added for item in own)
        kept = sum(item.kept for item in own)
        sentences.append(f"Added {count_of(added, 'post')} to {corpus}, of which the rules keep {kept:,}.")
    if returned := sum(item.returned for item in outcomes):
        sentences.append(f"{count_of(returned, 'post')} got back the text.")
    return " ".join(sentences) or "No new text post was found."


def failures_in_words(outcomes: Sequence[Collected]) -> str:
    failed = [f"r/{item.subreddit} {item.failure}." for item in outcomes if item.failure]
    return " ".join([*failed, "What came is saved, and collecting again resumes."]) if failed else ""


def _holds(item: OpenSet) -> str:
    return "everyday posts" if item.disability == CONTROL else item.disability
