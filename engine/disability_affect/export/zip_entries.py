"""Writing a long text into a zip file, piece by piece."""

from collections.abc import Iterable
from io import BufferedWriter
from zipfile import ZIP64_LIMIT, ZipFile

from disability_affect.domain.errors import StudyError

_MOST_BYTES = int(ZIP64_LIMIT * 0.95)  # more needs an extension of the format that not every program reads


def write_entry(archive: ZipFile, name: str, pieces: Iterable[str]) -> None:
    size = 0
    with BufferedWriter(archive.open(name, "w")) as entry:
        for content in map(str.encode, pieces):
            if (size := size + len(content)) > _MOST_BYTES:
                raise StudyError(
                    "This format holds at most 2 GB of text, so nothing was written. "
                    "Narrow the filter, or export a .csv, .jsonl or .parquet file."
                )
            entry.write(content)
