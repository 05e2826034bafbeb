"""Fetching a file: a small one into memory, and a large one to disk, where it can be resumed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from disability_affect.domain.archives import RemoteFile
from disability_affect.domain.errors import StudyError
from disability_affect.runtime.jobs import Job
from disability_affect.runtime.paths import APP_NAME
from disability_affect.version import __version__

if TYPE_CHECKING:
    import httpx2

TIMEOUT_SECONDS = 30.0
FIRST_DELAY = 1.0
_TRIES = 6  # in a row that bring nothing new
_AS_STORED = {"Accept-Encoding": "identity"}  # sizes and ranges then count the file's own bytes


class DownloadFailed(StudyError):
    """Its message is the reason alone, for the caller to put into a sentence."""

    status: int | None = None  # of HTTP, where the host refused


@contextmanager
def web_client() -> Iterator["httpx2.Client"]:
    import httpx2

    headers = {"User-Agent": f"{APP_NAME}/{__version__} (research on how disability is portrayed)"}
    try:
        with httpx2.Client(timeout=TIMEOUT_SECONDS, follow_redirects=True, headers=headers) as client:
            yield client
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise DownloadFailed(network_reason(error)) from error


def network_reason(error: Exception) -> str:
    return str(error).rstrip(".") or type(error).__name__


def download(client: "httpx2.Client", url: str, most_bytes: int, job: Job) -> bytes:
    """It stops soon after `most_bytes`, which then fails the caller's checksum."""
    content = bytearray()
    with client.stream("GET", url) as response:
        _require_success(response)
        for chunk in response.iter_bytes():
            content += chunk
            job.advance(len(chunk))
            job.check()
            if len(content) > most_bytes:
                break
    return bytes(content)


def remote_file(client: "httpx2.Client", url: str) -> RemoteFile | None:
    """What the host says of a file, without downloading it. None if there is no such file."""
    response = client.head(url, headers=_AS_STORED)
    if response.status_code in (405, 501):  # not every mirror knows HEAD
        with client.stream("GET", url, headers=_AS_STORED) as response:
            pass
    if response.status_code == 404:
        return None
    _require_success(response)
    if not (size := response.headers.get("Content-Length", "")).isdecimal():
        raise DownloadFailed(f"it does not say how large {url.rpartition('/')[2]} is")
    return RemoteFile(
        url, int(size), response.headers.get("ETag") or response.headers.get("Last-Modified", "")
    )


def download_to(client: "httpx2.Client", file: RemoteFile, path: Path, job: Job) -> None:
    """It continues what `path` holds, also after a dropped connection. The caller checks the content."""
    import httpx2

    most = path.stat().st_size
    failures = 0
    while most < file.size:
        try:
            _download_the_rest(client, file, path, job)
            reason = "the file broke off"
        except httpx2.TransportError as error:
            reason = network_reason(error)
        except DownloadFailed as refusal:
            if (refusal.status or 0) < 500 and refusal.status not in (408, 429):
                raise
            reason = str(refusal)
        failures = 1 if path.stat().st_size > most else failures + 1
        most = max(most, path.stat().st_size)
        if failures >= _TRIES:
            raise DownloadFailed(reason)
        if most < file.size:
            job.set_back("the download broke off; trying again")
            job.wait(FIRST_DELAY * 2 ** (failures - 1))


def _download_the_rest(client: "httpx2.Client", file: RemoteFile, path: Path, job: Job) -> None:
    held = path.stat().st_size
    headers = _AS_STORED | ({"Range": f"bytes={held}-"} if held else {})
    with client.stream("GET", file.url, headers=headers) as response:
        _require_success(response)
        if response.status_code != 206:  # a host that knows no ranges starts again
            job.begin(job.progress.stage, file.size, unit="bytes")
            held = 0
        with path.open("ab" if held else "wb") as part:
            for chunk in response.iter_bytes():
                held += part.write(chunk[: file.size - held])  # never more than the user agreed to
                part.flush()
                job.advance(len(chunk))
                job.check()
                if held == file.size:
                    break


def _require_success(response: "httpx2.Response") -> None:
    if not response.is_success:
        name = response.url.path.rstrip("/").rpartition("/")[2]
        failure = DownloadFailed(f"it answered HTTP {response.status_code} for {name}")
        failure.status = response.status_code
        raise failure
