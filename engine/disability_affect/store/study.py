"""An open study: one connection a thread, and one writer at a time."""

import json
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import wraps
from pathlib import Path
from types import TracebackType
from typing import Any, Self, TypeVar, cast

import duckdb

from disability_affect.errors import StudyError
from disability_affect.text import storable

Row = tuple[Any, ...]
T = TypeVar("T")


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def precise_now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


class Study:
    def __init__(self, path: Path, connection: duckdb.DuckDBPyConnection) -> None:
        self.path = path
        self.revision = 0  # rises with each commit, so that a reader can tell when to look again
        self.memos: dict[object, tuple[int, object]] = {}
        self._connection = connection
        self._thread = threading.local()
        self._writing = threading.RLock()
        self._opening_cursor = threading.Lock()
        self._shapes: dict[str, dict[str, str]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def close(self) -> None:
        with self._writing:
            if self.revision:
                # Should this fail, the committed rows are still in the .wal file beside the study.
                with suppress(StudyError, duckdb.Error):
                    self.rows("CHECKPOINT")
            self._connection.close()

    @property
    def in_transaction(self) -> bool:
        return getattr(self._thread, "in_transaction", False)

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        if not hasattr(self._thread, "cursor"):
            with self._opening_cursor:
                self._thread.cursor = self._connection.cursor()
        cursor: duckdb.DuckDBPyConnection = self._thread.cursor
        values = [storable(value) if isinstance(value, str) else value for value in parameters]
        try:
            return cursor.execute(sql, values).fetchall()
        except (duckdb.IOException, duckdb.FatalException, duckdb.TransactionException) as error:
            raise StudyError(
                f"Could not read or write {self.path} ({error}). Check that its disk has room and is "
                "connected, then start again. What was saved before is kept."
            ) from error

    def value(self, sql: str, parameters: Sequence[object] = ()) -> Any:
        rows = self.rows(sql, parameters)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. A transaction inside another one joins it."""
        if self.in_transaction:
            yield
            return
        with self._writing:
            self.rows("BEGIN")
            self._thread.in_transaction = True
            try:
                yield
                self.rows("COMMIT")
            except BaseException:
                with suppress(StudyError, duckdb.Error):
                    self.rows("ROLLBACK")
                raise
            finally:
                self._thread.in_transaction = False
                self.revision += 1

    @contextmanager
    def no_writes(self) -> Iterator[None]:
        with self._writing:
            yield

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Several reads that must agree, while a job may be writing."""
        revision = self.revision
        self.rows("BEGIN")
        self._thread.snapshot_revision = revision
        try:
            yield
        finally:
            del self._thread.snapshot_revision
            self.rows("ROLLBACK")

    @property
    def revision_in_view(self) -> int:
        """This thread sees at least the commits up to this one."""
        return getattr(self._thread, "snapshot_revision", self.revision)

    def next_key(self, table: str, column: str) -> int:
        """Safe inside a transaction, which has the study to itself."""
        return int(self.value(f"SELECT coalesce(max({column}), 0) + 1 FROM {table}"))

    def insert(self, table: str, records: Sequence[Mapping[str, object]]) -> None:
        if not records:
            return
        if table not in self._shapes:
            self._shapes[table] = {row[0]: row[1] for row in self.rows(f"DESCRIBE {table}")}
        source, parameters = json_rows(records, self._shapes[table])
        self.rows(f"INSERT INTO {table} FROM {source}", parameters)


def json_rows(records: Sequence[Mapping[str, object]], types: Mapping[str, str]) -> tuple[str, list[object]]:
    """Records as a subquery. They travel as one JSON document, many times faster than by `executemany`."""
    source = "(SELECT unnest(record) FROM (SELECT unnest(from_json(?, ?)) AS record))"
    return source, [json.dumps(records, ensure_ascii=False), json.dumps([types])]


def until_next_write(read: Callable[[Study], T]) -> Callable[[Study], T]:
    """Remember what a query answered for as long as the study stays the same."""

    @wraps(read)
    def remembered(study: Study) -> T:
        if study.in_transaction:
            return read(study)
        revision = study.revision_in_view
        memo = study.memos.get(read)
        if memo is None or memo[0] != revision:
            memo = study.memos[read] = (revision, read(study))
        return cast(T, memo[1])

    return remembered
