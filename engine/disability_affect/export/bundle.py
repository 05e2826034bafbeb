"""What goes into an export, with its masks applied."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from disability_affect.coding.masking import masked_note, masked_post, spans_to_mask
from disability_affect.errors import StudyError
from disability_affect.export.fields import excerpt_record, post_record
from disability_affect.records import Excerpt, Post
from disability_affect.store.codes import Code, read_codes
from disability_affect.store.excerpts import masked_spans, read_excerpts
from disability_affect.store.study import Study
from disability_affect.text import count_of, one_line


@dataclass(frozen=True)
class Bundle:
    posts: Sequence[Post]
    excerpts: Sequence[Excerpt]
    codes: Sequence[Code]
    of_posts: bool  # its items are the whole posts, and not the excerpts
    basic_plane: bool = False  # replace the emoji that some programs count as two characters

    def records(self) -> list[dict[str, Any]]:
        return (
            list(map(post_record, self.posts)) if self.of_posts else list(map(excerpt_record, self.excerpts))
        )

    def passages(self) -> Sequence[Excerpt]:
        return (
            [Excerpt(0, post, 0, len(post.text), (), "") for post in self.posts]
            if self.of_posts
            else self.excerpts
        )

    def __str__(self) -> str:
        return count_of(len(self.passages()), "post" if self.of_posts else "excerpt")


def make_bundle(study: Study, items: Sequence[Excerpt] | Sequence[Post], mask: bool = True) -> Bundle:
    if not items:
        raise StudyError(
            "Nothing is marked or matches. Mark a passage (m in the explorer, or `mark`), or widen the filter."
        )
    posts = {post.key: post for post in (item.post if isinstance(item, Excerpt) else item for item in items)}
    of_posts = isinstance(items[0], Post)
    excerpts = [
        item
        for item in (read_excerpts(study) if of_posts else items)
        if isinstance(item, Excerpt) and item.post.key in posts
    ]
    if mask:
        by_hand = masked_spans(study)
        posts = {key: masked_post(post, by_hand.get(key, ())) for key, post in posts.items()}
        excerpts = [
            replace(
                item,
                post=posts[item.post.key],
                memo=masked_note(item.post, by_hand.get(item.post.key, ()), item.memo),
            )
            for item in excerpts
        ]
    return Bundle(list(posts.values()), excerpts, read_codes(study), of_posts)


def mask_preview(study: Study, items: Sequence[Excerpt] | Sequence[Post]) -> Iterator[str]:
    """Each span that would be hidden in the posts."""
    by_hand = masked_spans(study)
    for post in {
        post.key: post for post in (item.post if isinstance(item, Excerpt) else item for item in items)
    }.values():
        for start, end in spans_to_mask(post, by_hand.get(post.key, ())):
            yield one_line(f"{post.id}: hides {post.text[start:end][:44]}")


def citation(study: Study, excerpt: Excerpt) -> str:
    """A quote for the clipboard, masked like any export."""
    (masked,) = make_bundle(study, [excerpt]).excerpts
    return f"“{masked.quote}” ({masked.post.id}, characters {masked.start}–{masked.end}. {masked.post.corpus.source}.)"
