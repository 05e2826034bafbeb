"""The communities of a disability, and which archive will bring a request's posts."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from disability_affect.curate.rules import label_name, read_rules
from disability_affect.domain.archives import (
    CONVOKIT_ENDS,
    EITHER,
    NOT_IN_CONVOKIT,
    ArchiveRequest,
    Route,
    archive_url,
    convokit_url,
    spelling_of,
)
from disability_affect.domain.collecting import FROM_ARCHIVE, FROM_CONVOKIT, open_sets
from disability_affect.domain.errors import StudyError
from disability_affect.domain.text import listed
from disability_affect.ingest.archive_client import ArchiveClient
from disability_affect.ingest.convokit_host import ConvoKitHost
from disability_affect.runtime.downloads import DownloadFailed, web_client
from disability_affect.runtime.jobs import Job


def communities() -> dict[str, list[str]]:
    """By disability. One that an open set covers is left out if there are others, so that no post comes twice."""
    about: dict[str, list[str]] = {}
    for name, disability in read_rules().subreddits.items():
        about.setdefault(disability, []).append(spelling_of(name))
    return {disability: _uncovered(names) or names for disability, names in about.items()}


def beyond_the_sets(disability: str | None) -> list[str]:
    """Its communities that only an archive has."""
    return _uncovered(communities().get(disability, [])) if disability else []


def _uncovered(names: Sequence[str]) -> list[str]:
    return [name for name in names if name not in {item.subreddit for item in open_sets()}]


def disability_named(typed: str) -> str:
    """So that "deaf" and "Cerebral Palsy" will do."""
    names = [label_name(typed), *read_rules().disabilities_named(typed)]
    return next(filter(communities().__contains__, names), names[0])


def find_route(request: ArchiveRequest, wanted: Sequence[str], job: Job) -> Route:
    """It contacts the hosts, and downloads no corpus. ConvoKit is asked only for the subreddits `wanted`."""
    silence = _why_arctic_shift_is_silent(request, job) if request.source == EITHER else ""
    if request.source != FROM_CONVOKIT and not silence:
        return Route(FROM_ARCHIVE)
    if request.since and request.since > CONVOKIT_ENDS:
        raise StudyError(f"{silence}ConvoKit ends in October 2018. Try later, or choose an earlier period.")
    job.begin("Asking ConvoKit for the size")
    try:
        with web_client() as client:
            host = ConvoKitHost(client, job)
            found = {name: host.find(name, request.as_typed(name)) for name in wanted}
    except DownloadFailed as reason:
        other_way = "" if silence else ", or collect from arctic-shift"
        raise StudyError(
            f"{silence}ConvoKit, at {urlsplit(convokit_url()).netloc}, failed: {reason}. Nothing was collected. "
            f"Check the connection and try later{other_way}."
        ) from reason
    if found and not any(found.values()):
        names = listed([f"r/{spelling_of(name)}" for name in found])
        raise StudyError(f"{silence}{names} {'were' if len(found) > 1 else 'was'} {NOT_IN_CONVOKIT}.")
    return Route(FROM_CONVOKIT, {name: corpus for name, corpus in found.items() if corpus}, silence)


def _why_arctic_shift_is_silent(request: ArchiveRequest, job: Job) -> str:
    job.begin("Asking whether Arctic Shift answers")
    try:
        with web_client() as client:
            ArchiveClient(client, job).ask_once(request.subreddits[0])
    except DownloadFailed as reason:
        return f"Arctic Shift, at {urlsplit(archive_url()).netloc}, failed: {reason}. "
    return ""
