"""Reading a person's text file, whatever its encoding."""

from pathlib import Path

from disability_affect.domain.errors import StudyError, os_reason
from disability_affect.domain.text import size_in_words

_WRONGLY_GUESSED = ("iso2022_jp_2", "iso2022_jp_2004", "iso2022_jp_ext")  # any ESC in a post suggests these
_LARGEST_LIST = 20_000_000  # bytes


def detected_encoding(content: bytes) -> str:
    import chardet

    encoding = chardet.detect(
        content,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        exclude_encodings=_WRONGLY_GUESSED,
        max_bytes=len(content) or 1,
        compat_names=False,
    )["encoding"]
    # UTF-8 reads all of ASCII, and also the accent that may come later in the file.
    return "utf-8" if encoding is None or encoding == "ascii" else encoding


def decoded(content: bytes) -> str:
    """A whole small file. Raises UnicodeDecodeError."""
    if content.isascii() and b"\0" not in content:  # UTF-16 has zeros. This spares each start the detector.
        return content.decode()
    return content.decode(detected_encoding(content))


def read_small_text(path: Path, most_bytes: int) -> str:
    """A file that a person wrote by hand, with each of its line breaks as a line feed."""
    try:
        with path.open("rb") as file:
            content = file.read(most_bytes + 1)
        if len(content) > most_bytes:
            limit = size_in_words(most_bytes)
            raise StudyError(
                f"{path} is over {limit}, which is the limit for such a file. Check the file's name."
            )
        text = decoded(content)
    except OSError as error:
        raise StudyError(f"Could not read {path}: {os_reason(error)}. Check the file's name.") from error
    except UnicodeError as error:
        raise StudyError(f"{path} is not plain text. Save it as text in UTF-8.") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_lines(path: Path) -> list[str]:
    """The lines of a codebook or a dictionary."""
    return read_small_text(path, _LARGEST_LIST).split("\n")
