"""What the reader has chosen to look at. Every tab draws itself from this and from the study."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from disability_affect.coding.store.coders import done_keys
from disability_affect.coding.store.excerpts import marked_spans
from disability_affect.compare.paging import position_of, read_page
from disability_affect.compare.selecting import filter_choices
from disability_affect.compare.sides import side_by_side
from disability_affect.domain.comparison import Scope
from disability_affect.domain.errors import StudyError
from disability_affect.domain.filters import Filter, Sort
from disability_affect.domain.paper_measures import EMOTIONS
from disability_affect.domain.records import Corpus, Post
from disability_affect.domain.results import Analysis
from disability_affect.domain.sides import SideChoices, Sides
from disability_affect.domain.text import Span
from disability_affect.open_study import OpenStudy
from disability_affect.runtime.jobs import Job
from disability_affect.sharing.store.masks import masked_spans

if TYPE_CHECKING:
    from disability_affect.present.result import Result


@dataclass(frozen=True)
class Place:
    """A post if the list has it, and else a position."""

    position: int = 0
    post_key: int | None = None
    passage: Span | None = None


@dataclass(frozen=True)
class View:
    filter: Filter = field(default_factory=Filter)
    sort: Sort = field(default_factory=Sort)
    depression_scorer: str | None = None  # None lets the engine choose
    chosen: SideChoices = ((), ())
    emotions: frozenset[str] = frozenset(EMOTIONS)  # the highlighted ones
    widened: tuple[str, ...] = ()  # facets of the filter that are left out for real posts
    tags: bool = False
    words_of: str | None = None  # an emotion
    code: str = ""  # narrows the list of excerpts
    controls: bool = False
    intervals: bool = False
    paused: bool = False  # a long search or count has been stopped

    @property
    def scope(self) -> Scope:
        return Scope(
            self.filter, (), self.depression_scorer, self.widened, self.controls, with_built_in_sample=True
        )

    def sides(self, study: OpenStudy) -> Sides:
        return side_by_side(study.store, self.chosen, self.scope)

    def read_ahead(self, study: OpenStudy, places: Sequence[Place]) -> None:
        """Run the first screen's queries, whose answers the study keeps."""
        for side, place in () if self.filter.search else zip(self.sides(study), places, strict=True):
            if side.pool:
                read_page(study.store, side.pool, self.sort, place.position, place.post_key, reach=0)
        done_keys(study.store)
        marked_spans(study.store)
        masked_spans(study.store)

    def analysed(
        self, study: OpenStudy, analysis: Analysis, job: Job, side: int, given: Mapping[str, Any]
    ) -> "Result":
        """The corpora that an analysis asks for are those in view: both sides, or the first on the reader's."""
        from disability_affect.results import analyse  # the first screen needs no analysis

        sides = self.sides(study)
        pools = [item for item in analysis.parameters if item.kind == "corpora" and not item.many]
        in_view = {item.name: own.names or None for item, own in zip(pools, sides, strict=False)}
        in_view |= {
            item.name: sides[side].names[:1] or None
            for item in analysis.parameters
            if item.kind == "corpus" and item.required
        }
        scope = sides.own_scope if analysis.quotes_posts else sides.scope
        return analyse(study.store, analysis.name, scope, job, {**in_view, **given}, quick=True)

    def with_filter(self, **changes: Any) -> "View":
        return replace(self, filter=self.filter.changed(**changes), widened=(), paused=False)

    def without_lost_values(self, study: OpenStudy) -> "View":
        """A theme of the filter may have been renamed or discarded."""
        themes = self.filter["theme"]
        is_lost = themes and not set(filter_choices(study.store)["theme"]).issuperset(themes)
        return self.with_filter(theme=()) if is_lost else self

    def wider(self) -> "View":
        """Leaves out the activity for real posts, then the disability too, then neither."""
        in_use = tuple(facet for facet in ("activity", "disability") if self.filter[facet])
        return replace(self, widened=in_use[: (len(self.widened) + 1) % (len(in_use) + 1)])

    def comparing_as(self, other: "View") -> "View":
        """With the other's sides and filter, and its own way of showing posts."""
        return replace(
            self,
            filter=other.filter,
            chosen=other.chosen,
            widened=other.widened,
            depression_scorer=other.depression_scorer,
            paused=False,
        )

    def with_side(self, side: int, *names: str) -> "View":
        left, right = self.chosen
        return replace(self, chosen=(left, names) if side else (names, right))

    def including(self, study: OpenStudy, corpus: Corpus) -> tuple["View", int]:
        """A view that has this corpus on one of its sides, and which side that is."""
        usual = int(corpus.side == "generated")
        sides = self.sides(study)
        for side in (usual, 1 - usual):
            if sides[side].holds(corpus):
                return self, side
        return self.with_side(usual, corpus.name), usual

    def showing_post(self, study: OpenStudy, post: Post) -> tuple["View", int]:
        """A view that has this post on one of its sides, and which side. The filter is cleared if it hides the post."""
        view, side = self.including(study, post.corpus)
        for candidate in (view, replace(view.with_filter(), filter=Filter())):
            if position_of(study.store, candidate.sides(study)[side].pool, self.sort, post.key) is not None:
                return candidate, side
        raise StudyError("That post cannot be shown: it is in the hidden sample, or it was dropped.")
