"""One side of Compare: a place in a list of posts, the post there, and its scores."""

from collections.abc import Mapping, Sequence

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from disability_affect.compare.paging import matches_in
from disability_affect.domain.absent_text import HOW_TEXTS_RETURN, NO_TEXT
from disability_affect.domain.collecting import community_caveat
from disability_affect.domain.comparison import name_of
from disability_affect.domain.distress import FOLDED
from disability_affect.domain.filters import Page, Selection, Sort
from disability_affect.domain.records import STAND_IN_NOTICE, Post
from disability_affect.domain.text import Span, one_line
from disability_affect.present.notes import not_filtered_note
from disability_affect.present.numbers import score_in_brief, score_in_words
from disability_affect.present.summaries import flags_of, why_never_scored
from disability_affect.score.emolex import leading_emotions
from disability_affect_tui.explorer.keys import in_the_menu, key
from disability_affect_tui.explorer.parts import MUTED, Part, plain, update
from disability_affect_tui.explorer.widgets.post_text import Shown
from disability_affect_tui.explorer.widgets.selectable_text import SelectableText
from disability_affect_tui.explorer.wording import for_the_explorer
from disability_affect_tui.shared.view import Place

Spans = Mapping[int, list[Span]]  # by post key
_LOOK_AHEAD = 10
_CORNERS = 6  # cells of a border that no title can use


class PostPane(Part):
    DEFAULT_CSS = """
    PostPane {
        width: 1fr;
        height: 1fr;
        border: round $border-blurred;
        border-title-color: $foreground;
        border-subtitle-color: $foreground;
        &.active { border: heavy $primary; border-title-style: bold; }
        & > Static { height: auto; padding: 0 1; }
        & > .notice { color: $text-warning; }
        & > .scores { border-bottom: solid $border-blurred; }
        & > SelectableText { height: 1fr; background: $background; }
    }
    """

    def __init__(self, when_no_corpus: str, first_place: Place) -> None:
        super().__init__()
        self.page: Page | None = None
        self.position = 0
        self._titles = ("", "")
        self.heading_for: Place | None = first_place  # a place that is not loaded yet
        self.text = SelectableText()
        self.title = Static(classes="title")
        self.notice = Static(classes="notice")
        self.scores = Static(classes="scores")
        self._when_no_corpus = when_no_corpus
        self._marks: Spans = {}
        self.offer = ""  # where a side with few posts can get more
        self._match = (0, 0)  # a post's key, and the number of the match in it
        self._masks: Spans = {}

    def compose(self) -> ComposeResult:
        yield from (self.notice, self.scores, self.title, self.text)

    @property
    def post(self) -> Post | None:
        return self.page.posts.get(self.position) if self.page else None

    @property
    def place(self) -> Place:
        return self.heading_for or Place(self.position, self.post.key if self.post else None)

    @property
    def matches(self) -> Sequence[Span]:
        """In this post, of the filter's theme or search."""
        if self.page is None or self.post is None or self.is_hidden:
            return ()
        return matches_in(self.post, self.page, self.view.filter.search)

    @property
    def _match_number(self) -> int:
        post_key, number = self._match
        return min(number, len(self.matches) - 1) if self.post and self.post.key == post_key else 0

    def to_next_match(self) -> bool:
        """False if this post has no more."""
        if self.post is None or self._match_number + 1 >= len(self.matches):
            return False
        self._match = self.post.key, self._match_number + 1
        self.text.select(None)
        self.draw()
        return True

    @property
    def is_hidden(self) -> bool:
        """Whether the post is folded, or waits for the content note."""
        if (post := self.post) is None:
            return False
        return self.explorer.folds.hides(post) or (self.explorer.must_warn and post.corpus.kind == "real")

    @property
    def nears_the_edge(self) -> bool:
        """Whether the loaded posts are about to run out."""
        page = self.page
        near = (self.position - _LOOK_AHEAD, self.position + _LOOK_AHEAD)
        return page is not None and any(0 <= place < page.total and place not in page.posts for place in near)

    def place_in(self, pool: Sequence[Selection], sort: Sort) -> Place:
        """Where the reader should be once these posts are loaded."""
        if self.heading_for:
            return self.heading_for
        if self.page is None or self.post is None or self.page.sort != sort:
            return Place()
        return Place(self.position if self.shows(pool) else 0, self.post.key)

    def shows(self, pool: Sequence[Selection]) -> bool:
        """Whether it has the same corpora under the same filter."""
        shown = self.page.pool if self.page else ()
        return [(item.corpus.key, item.applied) for item in shown] == [
            (item.corpus.key, item.applied) for item in pool
        ]

    def move_to(self, position: int) -> bool:
        """False if the post has to be loaded first."""
        if self.page is None:
            return True
        position = max(0, min(position, self.page.total - 1))
        if self.page.total and position not in self.page.posts:
            self.heading_for = Place(position)
            return False
        self.position = position
        self.heading_for = None
        self.draw()
        return True

    def show_page(self, page: Page | None, marks: Spans, masks: Spans) -> None:
        self._masks = masks
        passage = self.heading_for and self.heading_for.passage
        self.page = page
        self._marks = marks
        # A search that is still under way may yet reach the wanted post.
        wanted = self.heading_for and self.heading_for.post_key
        found = page and page.posts.get(page.position)
        if not (page and page.is_unfinished and wanted and (not found or found.key != wanted)):
            self.heading_for = None
        self.position = page.position if page else 0
        self.draw()
        if passage:
            self.text.reveal(passage[1] - 1)
            self.text.reveal(passage[0])

    def draw(self) -> None:
        page = self.page
        post = self.post
        view = self.view
        self.scores.display = post is not None
        notices = [self._when_no_corpus] if page is None else self._notices(page)
        hidden = self.is_hidden
        if hidden and post and self.explorer.folds.hides(post):
            notices.append(f"{FOLDED} Press {key('compare.unfold')} to open it.")
        self.notice.display = bool(notices)
        update(self.notice, plain("\n".join(notices)))
        self._draw_titles()
        self.title.display = bool(post and post.title and not hidden)
        if page is None or post is None:
            self.text.show(Shown())
            return
        update(self.title, plain(one_line(post.title or "")[:300], "bold italic"))
        update(self.scores, _scores(post, page.selection_of(post)))
        spans = self._marks.get(post.key, ()), self._masks.get(post.key, ()), page.theme_spans[post.key]
        words = leading_emotions(post.text, view.emotions)
        match = self.matches[self._match_number] if self.matches else None
        shown = Shown(post.text, post.key, words, view.tags, view.filter.search, *spans, match, post.language)
        self.text.show(Shown() if hidden else shown)

    def on_resize(self) -> None:
        self._draw_titles()

    def _draw_titles(self) -> None:
        titles = self._title(self.page) if self.page else "", self._subtitle(self.post) if self.post else ""
        if titles != self._titles:
            self._titles = titles
            self.border_title, self.border_subtitle = (plain(title) if title else None for title in titles)

    def in_one_line(self, room: int) -> str:
        """Describe the pane, for when it is out of sight."""
        if self.page is None:
            return "no posts yet"
        sentiment = self.post and self.post.sentiment
        title = self._title(self.page)
        in_full = f"{title} · {score_in_words(sentiment)}" if sentiment else title
        return in_full if len(in_full) <= room else title

    def _title(self, page: Page) -> str:
        corpus = self.post.corpus if self.post else page.pool[0].corpus
        place = f"{self.position + 1:,} of {page.total:,}" if page.total else "0 posts"
        if page.is_unfinished:
            place += " so far"
        return f"{place} · {corpus.role.capitalize()} · {corpus.name if self.post else name_of(page.pool)}"

    def _subtitle(self, post: Post) -> str:
        marks = len(self._marks.get(post.key, ()))
        facts = [
            bool(self.matches) and f"match {self._match_number + 1} of {len(self.matches)}",
            post.key in self.explorer.read and "read",
            post.key in self.explorer.done and "done",
            marks and f"{marks} marked",
            *flags_of(post),
        ]
        start = [f"id {post.source_id}", *(fact for fact in facts if isinstance(fact, str))]
        labels = _labels(post)
        room = self.outer_size.width - _CORNERS
        # A label that was cut short could pass for another, or lose the note that it is an estimate.
        more = f"{key('app.details')} shows labels"
        shorter = ([*start, *labels[:kept], more] for kept in reversed(range(len(labels))))
        wordings = [" · ".join(parts) for parts in ([*start, *labels], *shorter, start)]
        return next((text for text in wordings if len(text) <= room), wordings[-1])

    def _notices(self, page: Page) -> list[str]:
        post = self.post
        notices = ["" if page.is_unfinished else self.offer]
        if post is None:
            return list(filter(None, notices))
        selection = page.selection_of(post)
        if post.corpus.role == "stand-in":
            notices.append(f"{STAND_IN_NOTICE}.")
        if not selection.widened:  # the bar says that
            notices.append(not_filtered_note(selection))
        if post.corpus.settings.get("collected") and (caveat := community_caveat(post.subreddit)):
            notices.append(f"r/{post.subreddit}: {caveat}.")
        if not post.has_text:
            notices.append(for_the_explorer(f"{NO_TEXT} {HOW_TEXTS_RETURN}"))
        return list(filter(None, notices))


def _labels(post: Post) -> list[str]:
    """A post's labels with their origins. The estimates come first, as a reader should check those."""
    labels = sorted(post.labels, key=lambda label: label.origin == "subreddit")
    with_origins = [f"{', '.join(item.values or ())} ({item.origin})" for item in labels]
    return with_origins or [*post.disability, *post.activities]


def _scores(post: Post, selection: Selection) -> Content:
    """Sentiment and the emotions on one line, and depression on another. The key for why gives every figure."""
    if not post.scores:
        return plain(why_never_scored(post) or f"Not scored yet. Use {in_the_menu('sources.score')}.")
    first = []
    lines = []
    for measure, scorer in selection.scorers:
        score = post.scores.get(scorer)
        if measure.has_rival_scorers:
            label = plain(score_in_brief(score) if score else "not scored", "bold")
            title = measure.title.partition(" in the text")[0].partition(":")[0]
            lines.append(plain(f"{title}: ") + label + plain(f" · {scorer.partition(':')[0]}", MUTED))
        elif score:
            first.append(plain(score_in_brief(score), "" if measure.parts else "bold"))
        else:
            first.append(plain(f"{measure.json_name or measure.name} not scored"))
    return Content("\n").join([Content(" · ").join(first), *lines])
