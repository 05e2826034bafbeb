"""A ConvoKit corpus as an archive that can be asked for pages of posts, as Arctic Shift can.

Its zip names the authors, so that is kept only until the submissions have been copied into an index without them.
"""

import hashlib
import json
import shutil
import sqlite3
import zlib
from contextlib import closing, suppress
from pathlib import Path
from zipfile import BadZipFile

from disability_affect.domain.archives import HostedCorpus
from disability_affect.domain.errors import StudyError, os_reason
from disability_affect.domain.text import size_in_words
from disability_affect.ingest.convokit_zip import submissions_in, titles_in
from disability_affect.ingest.submissions import Submission
from disability_affect.runtime.downloads import DownloadFailed, download_to, web_client
from disability_affect.runtime.jobs import Job
from disability_affect.runtime.paths import downloads_path

_ROOM = 2  # times the size of the zip, for it and its index
# The texts are kept as JSON, which can hold half an emoji.
_TABLES = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE posts (id TEXT PRIMARY KEY, second INTEGER, text TEXT);
    CREATE INDEX by_time ON posts (second, id);
    CREATE TABLE titles (id TEXT PRIMARY KEY, title TEXT);
"""


class ConvoKitArchive:
    page_size = 1000

    def __init__(self, study: Path, corpus: HostedCorpus, job: Job) -> None:
        self._corpus = corpus
        self._job = job
        self._study = study
        # A part of one version is never continued with another.
        version = hashlib.sha256(f"{corpus.file.size} {corpus.file.version}".encode()).hexdigest()[:12]
        self._zip = downloads_path(study) / f"{corpus.name.lower()}.{version}.zip"
        self._index = self._zip.with_suffix(".posts")

    def prepare(self) -> None:
        """Whatever an earlier run has done of this is not done again."""
        discard_download(self._study, self._corpus.name.lower(), but=(self._zip, self._index))
        try:
            if not self._index.exists():
                self._download()
                self._make_index()
            self._zip.unlink(missing_ok=True)
        except (OSError, sqlite3.OperationalError) as error:
            reason = os_reason(error) if isinstance(error, OSError) else error
            raise StudyError(
                f"Could not write in {self._zip.parent}: {reason}. Make room there, or check that it may be "
                "written to. Collecting again resumes."
            ) from error

    def page(self, subreddit: str, after: int, before: int, **options: str) -> list[Submission]:
        limit = options.get("limit", self.page_size)
        query = (
            "SELECT id, second, title, text FROM posts LEFT JOIN titles USING (id) WHERE second > ? AND second < ? "
            + (
                "ORDER BY second DESC, id DESC LIMIT ?"
                if options.get("sort") == "desc"
                else "ORDER BY 2, 1 LIMIT ?"
            )
        )
        self._job.check()
        with closing(sqlite3.connect(self._index)) as index:
            rows = index.execute(query, (after, before, -1 if limit == "auto" else int(limit))).fetchall()
        return [
            {
                "id": id_,
                "created_utc": second,
                "title": json.loads(title or "null"),
                "selftext": json.loads(text),
            }
            for id_, second, title, text in sorted(rows, key=lambda row: row[1])
        ]

    def _download(self) -> None:
        file = self._corpus.file
        self._zip.parent.mkdir(mode=0o700, exist_ok=True)
        self._zip.touch()
        needed = _ROOM * file.size - self._zip.stat().st_size
        if (free := shutil.disk_usage(self._zip.parent).free) < needed:
            raise StudyError(
                f"r/{self._corpus.name} needs {size_in_words(needed)} of room beside the study for a while, and "
                f"that disk has {size_in_words(free)}. Make room, then collect again."
            )
        self._job.begin(f"Downloading r/{self._corpus.name}", file.size, self._zip.stat().st_size, "bytes")
        with web_client() as client:
            download_to(client, file, self._zip, self._job)

    def _make_index(self) -> None:
        unfinished = self._zip.with_suffix(".unfinished")
        try:
            with closing(sqlite3.connect(unfinished)) as index, index:
                index.executescript(_TABLES)
                posts = submissions_in(self._zip, self._job)
                index.executemany(
                    "INSERT OR IGNORE INTO posts VALUES (?, ?, ?)",
                    ((id_, second, json.dumps(text)) for id_, second, text in posts),
                )
                index.executemany(
                    "INSERT OR IGNORE INTO titles VALUES (?, ?)",
                    ((id_, json.dumps(title)) for id_, title in titles_in(self._zip, self._job)),
                )
            unfinished.rename(self._index)
        except (BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError) as error:
            self._zip.unlink()
            raise DownloadFailed(f"what came is not a whole corpus ({error}), and was deleted") from error
        finally:
            unfinished.unlink(missing_ok=True)


def discard_download(study: Path, subreddit: str, but: tuple[Path, ...] = ()) -> None:
    for path in set(downloads_path(study).glob(f"{subreddit}.*")).difference(but):
        path.unlink()
    with suppress(OSError):  # it may hold another subreddit
        downloads_path(study).rmdir()


def note_unfinished_downloads(study: Path, job: Job) -> None:
    folder = downloads_path(study)
    if any(path.stat().st_size for path in folder.glob("*.*")):
        job.note(
            f"An unfinished download, which may name its authors, is kept in {folder}. Collect it again to "
            "finish it, or delete that folder."
        )
    else:
        shutil.rmtree(folder, ignore_errors=True)
