"""Reviewing real posts, and reading their labels."""

from disability_affect.api.part import StudyPart, on_store
from disability_affect.curate import agreement, labelling
from disability_affect.curate.review import ReviewQueue, reviewer_name

__all__ = ["Curation", "ReviewQueue", "reviewer_name"]


class Curation(StudyPart):
    funnel = on_store(agreement.funnel)
    labels_of = on_store(labelling.labels_and_verdicts)
    review_queue = on_store(ReviewQueue)
