"""A replication bundle, and the posts that came in one without their text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from disability_affect.domain.errors import StudyError
from disability_affect.domain.records import Post
from disability_affect.domain.text import count_of, listed

_FOLDERS = re.compile(r"(?s)^([a-z-]{2,}:)?\s*(?:[/\\~.]|[A-Za-z]:[/\\])(?:.*[/\\])?")
STAND_IN_ID = "post-{}"  # with the post's key, in place of an id that would give something away
NO_TEXT = "This post came in a bundle, without its text."
HOW_TEXTS_RETURN = "To bring the text back, import the same posts, or use `import_paper` or `collect`."


class TextAbsent(StudyError):
    """In place of a result that would have been computed from empty text."""

    def __init__(self, posts: str) -> None:
        super().__init__(
            f"This needs the text of {posts}, which came in a bundle without it. {HOW_TEXTS_RETURN}"
        )


class BadBundle(StudyError):
    """Its message says what is wrong. Whoever knows the file's name adds that, and what to do."""


@dataclass(frozen=True)
class BundleContents:
    real_posts: int
    generated_posts: int
    excerpts: int
    memos: int
    hidden_in: Sequence[str] = ()  # the notes and prompts in which a quote or a masked passage was hidden


def require_text(posts: Sequence[Post]) -> None:
    if absent := list({post.key: post for post in posts if not post.has_text}.values()):
        corpora = listed(list(dict.fromkeys(post.corpus.name for post in absent)))
        raise TextAbsent(
            absent[0].id if len(absent) == 1 else f"{count_of(len(absent), 'post')} of {corpora}"
        )


def without_folders(model: str) -> str:
    """A model in a folder is named by its path, which may hold the user's name. This keeps the last part."""
    return _FOLDERS.sub(r"\1", model.strip().rstrip("/\\"))
