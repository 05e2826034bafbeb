"""Refusing a workbook that would take far more memory than its size suggests.

Calamine reads a sheet whole, with every empty cell up to the last filled one, and cannot be stopped. So it is
tried in a process of its own first.
"""

import os
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from disability_affect.domain.errors import StudyError
from disability_affect.runtime.jobs import Job
from disability_affect.runtime.workers import WorkerProcess

FREE_MEMORY = 250_000_000
MEMORY_A_BYTE = 100
_BYTES_A_CELL = 32
_known_to_fit: set[tuple[object, ...]] = set()  # an import opens its file twice


def require_room(path: Path, sheet: str | None, job: Job) -> None:
    status = path.stat()
    version = (path.absolute(), status.st_size, status.st_mtime_ns, sheet)
    if version in _known_to_fit:
        return
    limit = FREE_MEMORY + MEMORY_A_BYTE * status.st_size
    try:
        with WorkerProcess(job, os.environ) as worker:
            (cells,) = worker.run(partial(_count_cells, path, sheet, limit))
    except StudyError:  # the process was ended
        cells = limit
    if cells * _BYTES_A_CELL > limit:
        raise StudyError(
            f"reading it would take over {limit // 10**6:,} MB of memory, the limit for a workbook of its size. "
            "Most often a stray cell lies far from the table: Ctrl+End finds it in Excel. Delete that cell, or "
            "copy the table into a new workbook."
        )
    _known_to_fit.add(version)


def _count_cells(path: Path, sheet: str | None, limit: int, send: Callable[[int], None]) -> None:
    from python_calamine import CalamineError, CalamineWorkbook

    threading.Thread(target=_end_above, args=[limit], daemon=True).start()
    try:
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
        sheets = [workbook.get_sheet_by_name(name) for name in workbook.sheet_names if sheet in (None, name)]
    except CalamineError as error:  # the real reading names any other fault
        send(limit if "limit exceeded" in str(error) else 0)
    else:
        send(sum((found.total_height + 1) * found.width for found in sheets))


def _end_above(limit: int) -> None:
    if sys.platform == "win32":  # it refuses an allocation that does not fit, and the cells are counted after
        return
    import resource

    def peak() -> int:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)

    at_start = peak()
    while peak() < at_start + limit:
        time.sleep(0.005)
    os._exit(1)
