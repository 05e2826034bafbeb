"""A program in a pseudo-terminal, and the time from a key to what it draws. POSIX only."""

import fcntl
import os
import re
import select
import struct
import subprocess
import termios
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Self

_ESCAPE = re.compile(r"\x1b\[[0-9;?<>=$ ]*[A-Za-z]")


class Terminal:
    def __init__(self, command: Sequence[object], columns: int = 120, rows: int = 40) -> None:
        self._screen, program_end = os.openpty()
        fcntl.ioctl(program_end, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
        self._drawn = b""
        self._since = time.perf_counter()
        self.process = subprocess.Popen(
            list(map(str, command)),
            stdin=program_end,
            stdout=program_end,
            stderr=program_end,
            env={**os.environ, "TERM": "xterm-256color", "COLORTERM": "truecolor"},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(program_end)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        self.hang_up()

    @property
    def raw(self) -> str:
        """All output since the last key."""
        return self._drawn.decode(errors="replace")

    @property
    def drawn(self) -> str:
        return _ESCAPE.sub("", self.raw)

    def send(self, keys: str) -> Self:
        self.rest(0)
        self._drawn = b""
        self._since = time.perf_counter()
        os.write(self._screen, keys.encode())
        return self

    def until(self, *patterns: str, seconds: float = 20) -> float:
        """Seconds from the last key, or from the start, until every pattern was drawn."""
        arrived = time.perf_counter()
        while not all(re.search(pattern, self.drawn) for pattern in patterns):
            if time.perf_counter() > self._since + seconds:
                raise TimeoutError(f"{patterns} was not drawn. The last text was: {self.drawn[-1000:]}")
            if self._read(0.05):
                while self._read(0):
                    pass
                arrived = time.perf_counter()
        return arrived - self._since

    def rest(self, seconds: float) -> None:
        deadline = time.perf_counter() + seconds
        while self._read(max(0, deadline - time.perf_counter())) or time.perf_counter() < deadline:
            pass

    def until_exit(self, seconds: float = 30) -> float:
        while self.process.poll() is None:
            if time.perf_counter() > self._since + seconds:
                raise TimeoutError(f"It is still running. The last text was: {self.drawn[-4000:]}")
            self._read(0.01)
        self.rest(0)
        return time.perf_counter() - self._since

    def hang_up(self) -> None:
        """As when its window is closed."""
        with suppress(OSError):
            os.close(self._screen)
        self._screen = -1

    def _read(self, seconds: float) -> bool:
        if self._screen >= 0 and select.select([self._screen], [], [], seconds)[0]:
            with suppress(OSError):  # the program has ended
                self._drawn += (chunk := os.read(self._screen, 1 << 16))
                return bool(chunk)
        time.sleep(min(seconds, 0.002))
        return False
