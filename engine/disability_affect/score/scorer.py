"""What every scorer offers to the scoring job."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Protocol

from disability_affect.jobs import Job
from disability_affect.measures import Score
from disability_affect.store.scores import ScorerId

# Takes texts, and yields their scores by index, in as many parts and in whatever order suits it.
ScoreTexts = Callable[[list[str]], Iterator[dict[int, Score]]]


class Scorer(Protocol):
    @property
    def id(self) -> ScorerId: ...

    def notice(self, posts: int) -> str | None:
        """What the user should know before so many posts are scored."""

    def loaded(self, job: Job) -> AbstractContextManager[ScoreTexts]: ...


@dataclass(frozen=True)
class QuickScorer:
    """A scorer that needs no download and no model process."""

    id: ScorerId
    score: Callable[[str], Score]

    def notice(self, posts: int) -> str | None:
        return None

    def loaded(self, job: Job) -> AbstractContextManager[ScoreTexts]:
        return nullcontext(lambda texts: iter([dict(enumerate(map(self.score, texts)))]))
