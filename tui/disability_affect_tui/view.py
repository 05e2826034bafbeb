"""What the reader has chosen to look at. Every tab draws itself from this and from the study."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from disability_affect.filters import Filter, Sort
from disability_affect.measures import EMOTIONS
from disability_affect.records import Corpus


@dataclass(frozen=True)
class View:
    filter: Filter = field(default_factory=Filter)
    sort: Sort = field(default_factory=Sort)
    depression_scorer: str | None = None  # None lets the engine choose
    panes: tuple[str | None, str | None] = (None, None)  # corpus names, left and right
    emotions: frozenset[str] = frozenset(EMOTIONS)  # the highlighted ones
    widened: tuple[str, ...] = ()  # facets of the filter that are left out for real posts
    tags: bool = False
    controls: bool = False
    intervals: bool = False

    def pane_corpora(self, corpora: Sequence[Corpus]) -> list[Corpus | None]:
        """The chosen corpus of each pane, or else the first one of its side."""
        by_name = {corpus.name: corpus for corpus in corpora}
        return [
            by_name.get(chosen or "") or next((corpus for corpus in corpora if corpus.side == side), None)
            for chosen, side in zip(self.panes, ("real", "generated"), strict=True)
        ]

    def showing(self, corpus: Corpus, pane: int | None = None) -> "View":
        """With this corpus in a pane: by default, the pane of its side."""
        left, right = self.panes
        in_left = corpus.side == "real" if pane is None else pane == 0
        panes = (corpus.name, right) if in_left else (left, corpus.name)
        still_shown = tuple(name for name in self.filter.corpus if name in panes)
        return replace(self, panes=panes, filter=replace(self.filter, corpus=still_shown))
