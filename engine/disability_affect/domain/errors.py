"""Failures that a user can mend. The message names the cause and what to do."""

from collections.abc import Callable


class StudyError(Exception):
    """Shown to the user as it is, with no traceback."""


class UsageError(StudyError):
    """A name or an option that cannot be right, whatever the state of the machine."""


class OptionError(UsageError):
    """About options of an operation. Each {} in its text stands for one of them, which a front end names its way."""

    def __init__(self, text: str, *options: str) -> None:
        super().__init__(text, *options)
        self.text = text
        self.options = options

    def worded(self, name_of: Callable[[str], str]) -> str:
        first, *rest = self.text.split("{}", len(self.options))
        return first + "".join(name_of(name) + part for name, part in zip(self.options, rest, strict=True))

    def __str__(self) -> str:
        return self.worded("`{}`".format)


class ReadOnly(StudyError):
    """A change to a study that was opened only for reading."""


class NeedsDownload(StudyError):
    """Its message says what would be downloaded. Each front end has its own way to ask."""


def os_reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
