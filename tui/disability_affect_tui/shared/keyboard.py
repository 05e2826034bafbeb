"""Typing at plain mode's prompts: line editing, a history for each prompt, and a terminal that closes.

The history stays in memory. It holds memos and searches, which may quote or name a person.
"""

import os
import re
import select
import signal
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from disability_affect_tui.shared.plain_output import fitted

_KEY_CODE = re.compile(r"\x1b(?:\[[0-9;]*[A-Za-z~]|O[A-Z])")
_COPY_SECONDS = 0.1
_SECONDS_TO_CLOSE = 15


class Keyboard:
    def __init__(self) -> None:
        self.unfinished = ""  # what had been typed when the last prompt was interrupted
        self.is_closed = False
        self._is_reading = False
        self._history: dict[str, list[str]] = defaultdict(list)

    def remember(self, prompt: str, line: str) -> None:
        """The up arrow then brings that line back at that prompt."""
        if line.strip() and self._history[prompt][-1:] != [line]:
            self._history[prompt].append(line)

    def read_line(self, prompt: str) -> str | None:
        """None at the end of the input."""
        self.unfinished = ""
        try:
            self._is_reading = True
            if self.is_closed:
                return None
            *opening, last = fitted(prompt, sys.stdout).split("\n")
            print("".join(f"{line}\n" for line in opening), end="")
            with self._noting_what_is_typed(_editor(self._history[prompt])):
                line = input(f"{last} ")
            if not sys.stdin.isatty():  # a terminal that closes may hand over a half-typed line
                raise EOFError
        except (EOFError, OSError, KeyboardInterrupt) as interruption:
            self._is_reading = False
            self.remember(prompt, self.unfinished)
            if not sys.stdin.isatty():
                self._close()
            print()
            if isinstance(interruption, KeyboardInterrupt):
                raise
            return None
        finally:
            self._is_reading = False
        line = _KEY_CODE.sub("", line).strip()  # without readline, an arrow key types its code
        self.unfinished = ""
        self.remember(prompt, line)
        return line

    @contextmanager
    def _noting_what_is_typed(self, editor: ModuleType | None) -> Iterator[None]:
        """readline empties its line when the terminal closes, so a timer copies it while it waits for a key."""
        if sys.platform == "win32" or editor is None:
            yield
            return
        earlier = editor.get_line_buffer()  # it holds the last line until the new one has begun

        def copy(*_: object) -> None:
            try:
                typed = editor.get_line_buffer()
            except SystemError as error:  # the timer came just after Ctrl+C, whose exception is its cause
                raise (error.__cause__ or error) from None
            if sys.stdin.isatty() and (self.unfinished or typed != earlier):
                self.unfinished = typed.strip()

        signal.signal(signal.SIGALRM, copy)
        signal.siginterrupt(signal.SIGALRM, False)
        signal.setitimer(signal.ITIMER_REAL, _COPY_SECONDS, _COPY_SECONDS)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            copy()

    def has_input(self) -> bool:
        if sys.platform == "win32":
            import msvcrt

            return msvcrt.kbhit()
        return bool(select.select([sys.stdin], [], [], 0)[0])

    @contextmanager
    def closing_gently(self) -> Iterator[None]:
        """A closed terminal or a plain kill ends the input, so that a memo can still be saved."""
        if sys.platform == "win32" or not sys.stdin.isatty():
            yield
            return

        def on_signal(*_: object) -> None:
            self._close()
            if self._is_reading:
                self._is_reading = False
                raise EOFError

        before = {number: signal.signal(number, on_signal) for number in (signal.SIGHUP, signal.SIGTERM)}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, signal.SIG_IGN if self.is_closed else handler)

    def _close(self) -> None:
        self.is_closed = True
        for descriptor in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        last_resort = threading.Timer(_SECONDS_TO_CLOSE, os._exit, [1])  # should some work not stop
        last_resort.daemon = True
        last_resort.start()


keyboard = Keyboard()


def _editor(history: list[str]) -> ModuleType | None:
    """Importing readline makes `input` use it. Windows lacks it, and its console edits lines itself."""
    if sys.platform == "win32" or not sys.stdout.isatty():
        return None
    try:
        import readline
    except ImportError:
        return None
    readline.set_auto_history(False)
    readline.clear_history()
    for line in history:
        readline.add_history(line)
    return readline
