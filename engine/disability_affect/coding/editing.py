"""Changing an excerpt that is already marked."""

from collections.abc import Sequence

from disability_affect.coding.marking import annotate
from disability_affect.domain.errors import StudyError
from disability_affect.domain.records import Excerpt, Post
from disability_affect.domain.text import Span, one_line
from disability_affect.store.coders import current_coder, known_coder
from disability_affect.store.database import Store
from disability_affect.store.excerpts import read_excerpts


def find_excerpt(store: Store, post: Post, span: Span | None, coder: str | None = None) -> Excerpt:
    """The coder's excerpt at that place, or else their only one that touches it."""
    name = known_coder(store, coder)
    start, end = span or (0, len(post.text))
    own = [item for item in read_excerpts(store, post.key) if item.coder == name]
    found = [item for item in own if (item.start, item.end) == (start, end)]
    found = found or [item for item in own if item.start < end and item.end > start]
    if not found:
        raise StudyError(f"{name} has no excerpt there in {post.id}. `excerpts` lists them.")
    if len(found) > 1:
        raise StudyError(f"{name} has {len(found)} excerpts there in {post.id}. Quote the whole of one.")
    return found[0]


def edit_excerpt(
    store: Store, excerpt: Excerpt, memo: str | None = None, without: Sequence[str] = ()
) -> Excerpt:
    """Replace its memo, and take codes away."""
    gone = {one_line(code).lower() for code in without}
    if lacking := gone - {code.lower() for code in excerpt.codes}:
        has = f"Its codes are: {'; '.join(excerpt.codes)}" if excerpt.codes else "It has no code"
        raise StudyError(f"That excerpt is not coded {min(lacking)}, so nothing was changed. {has}.")
    codes = [code for code in excerpt.codes if code.lower() not in gone]
    span = (excerpt.start, excerpt.end)
    return annotate(store, excerpt.post, span, codes, excerpt.memo if memo is None else memo, excerpt.coder)


def own_excerpt(store: Store, excerpt: Excerpt) -> Excerpt:
    """So that nobody changes a colleague's coding by accident."""
    if excerpt.coder != current_coder(store):
        raise StudyError(
            f"That excerpt belongs to {excerpt.coder}. To change it, take that name with `coder`."
        )
    return excerpt
