"""Downloads other people's posts and schemas, which the tests read and the repository may not hold.

Usage: python scripts/get_test_data.py FOLDER
"""

import json
import sys
import tomllib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from disability_affect.domain.collecting import github_url, named_sets
from disability_affect.domain.errors import StudyError
from disability_affect.ingest.open_sets import blob_id
from disability_affect.ingest.paper_manifest import manifest
from disability_affect.runtime.downloads import DownloadFailed, download, web_client
from disability_affect.runtime.files import write_atomically
from disability_affect.runtime.jobs import Job

PINS = Path(__file__).with_name("test_data.toml")
MOST_BYTES = 10_000_000  # of one file
TOP_POSTS = ("aspergers", "autism", "depression", "adhd", "self", "offmychest")
POST_FIELDS = (
    *("id", "created_utc", "subreddit", "title", "selftext", "is_self"),
    *("score", "num_comments", "over_18", "stickied", "removed_by_category"),
)


@dataclass(frozen=True)
class Wanted:
    name: str  # in the folder
    url: str
    is_right: Callable[[bytes], bool]  # the download
    derive: Callable[[bytes], bytes] = bytes
    derived_blob: str = ""

    def is_in(self, folder: Path) -> bool:
        if not (folder / self.name).is_file():
            return False
        content = (folder / self.name).read_bytes()
        return blob_id(content) == self.derived_blob if self.derived_blob else self.is_right(content)


def has_blob_id(blob: str) -> Callable[[bytes], bool]:
    return lambda content: blob_id(content) == blob


def without_authors(content: bytes) -> bytes:
    posts = [
        {name: post[name] for name in POST_FIELDS if name in post}
        | {"author": "[deleted]" if post["author"] == "[deleted]" else "someone"}
        for post in json.loads(content)
    ]
    return json.dumps(posts).encode()


def words_that_only_nrclex_tags(lexicon: bytes) -> bytes:
    rows = (line.split("\t") for line in lexicon.decode().splitlines() if line)
    tagged = {word for word, _, applies in rows if applies == "1"}
    bundled = json.loads(distribution("nrclex").locate_file("nrclex/data/nrc_en.json").read_bytes())
    return "".join(f"{word}\n" for word in sorted(bundled) if bundled[word] and word not in tagged).encode()


def wanted_files() -> Iterator[Wanted]:
    pins = tomllib.loads(PINS.read_text("utf-8"))
    paper = manifest()
    scores = pins["paper"]["files"]
    lexicon = pins["paper"]["lexicon"]
    derived = pins["derived"]
    for file in paper.files:
        yield Wanted(f"paper/{file.path}", f"{paper.files_url}/{file.path}", file.matches)
    for path, blob in scores.items():
        yield Wanted(f"paper/{path}", f"{paper.files_url}/{path}", has_blob_id(blob))
    name = "emolex-excluded-words.txt"
    url = f"{paper.files_url}/{lexicon['path']}"
    yield Wanted(name, url, has_blob_id(lexicon["blob"]), words_that_only_nrclex_tags, derived[name])
    for item in named_sets(TOP_POSTS):
        yield Wanted(f"open/umbrae/{item.subreddit}.csv", item.url, has_blob_id(item.blob))
    name = "open/ncats/MonoHearing_posts.json"
    (item,) = named_sets(["monohearing"])
    yield Wanted(name, item.url, has_blob_id(item.blob), without_authors, derived[name])
    for folder in ("goemotions", "lt-edi", "refi"):
        root = f"{github_url()}/{pins[folder]['repository']}/{pins[folder]['commit']}"
        for path, blob in pins[folder]["files"].items():
            yield Wanted(f"{folder}/{PurePosixPath(path).name}", f"{root}/{path}", has_blob_id(blob))


def get(folder: Path, files: Sequence[Wanted]) -> int:
    """Returns how many were lacking. Nothing is written until all have arrived, so tests never meet a part."""
    lacking = [file for file in files if not file.is_in(folder)]
    contents = {}
    if lacking:
        print(f"Downloading {len(lacking)} files from {urlsplit(github_url()).netloc}.", file=sys.stderr)
    with web_client() as client:
        for file in lacking:
            content = download(client, file.url, MOST_BYTES, Job())
            if not file.is_right(content):
                raise DownloadFailed(f"{file.url} does not have its pinned checksum")
            contents[folder / file.name] = file.derive(content)
    for path, content in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content, overwrite=True)
    return len(lacking)


def main(folder: Path) -> None:
    try:
        get(folder, list(wanted_files()))
    except DownloadFailed as error:
        hint = "Check the connection and try again, or name a mirror in DISABILITY_AFFECT_GITHUB_URL."
        sys.exit(f"The test data could not be downloaded: {error}. Nothing was written. {hint}")
    except (OSError, StudyError) as error:
        sys.exit(f"The test data could not be saved in {folder}: {error}")
    print(f"The test data is in {folder}. Real people wrote these posts: never commit or share them.")


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
