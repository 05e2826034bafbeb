"""What the user can say about an import."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from disability_affect.ingest.readers.rows import Wanted, column_key

TEXT_COLUMNS = ("text", "selftext", "body", "post", "content")


@dataclass(frozen=True)
class ImportOptions:
    corpus: str
    text_column: str | None = None
    id_column: str | None = None  # "none" makes ids from the text
    disability: str | None = None
    generated: bool = False
    with_title: bool = False
    comments: bool = False
    subreddits: tuple[str, ...] = ()
    since: date | None = None
    until: date | None = None
    date_order: str | None = None  # "dmy" or "mdy"
    entities: str | None = None  # "unescape" or "keep"
    encoding: str | None = None
    sheet: str | None = None
    rules: Path | None = None
    score: bool = True

    @property
    def wanted(self) -> Wanted:
        headers = (column_key(self.text_column),) if self.text_column else TEXT_COLUMNS
        return Wanted(headers, self.encoding, self.sheet)
