"""Adding collected Reddit submissions to a corpus: labelled, screened by the rules, and without their authors."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from disability_affect.curate.labelling import with_labels
from disability_affect.curate.own_voices import rule_verdicts
from disability_affect.curate.rules import study_rules
from disability_affect.domain.archives import Collected
from disability_affect.domain.import_options import ImportOptions
from disability_affect.domain.records import Corpus, NewPost
from disability_affect.ingest.layout import Layout
from disability_affect.ingest.readers.rows import Row
from disability_affect.ingest.row_to_post import RowReader
from disability_affect.runtime.jobs import Job
from disability_affect.score.runner import run_default_scorers
from disability_affect.store.database import Store
from disability_affect.store.tables.collecting import save_collection
from disability_affect.store.tables.corpora import ensure_corpus, find_corpus
from disability_affect.store.tables.curation import add_rule_screenings, record_import
from disability_affect.store.tables.labels import add_labels
from disability_affect.store.tables.posts import add_posts, awaited_ids

Submission = Mapping[str, Any]
FIELDS = ("id", "created_utc", "title", "selftext", "is_self", "url")  # no other is ever read

_LAYOUT = Layout(
    "dump", ("selftext",), {"id": "id", "title": "title", "date": "created_utc"}, True, False, []
)


class Collector:
    """The posts of one subreddit on their way into one corpus. `disability` replaces the subreddit's own."""

    def __init__(self, store: Store, corpus: Corpus, subreddit: str, disability: str | None) -> None:
        self._store = store
        self._corpus = corpus
        self._rules = study_rules(store)
        self._reader = RowReader(_LAYOUT, ImportOptions(corpus.name, disability=disability), self._rules)
        self.outcome = Collected(subreddit, corpus.name)

    def post(self, submission: Submission) -> NewPost | str:
        """The post, or why there is none."""
        post = self._reader.post(Row(0, {name: submission.get(name) for name in FIELDS}))
        return post if isinstance(post, str) else replace(post, subreddit=self.outcome.subreddit)

    def save(self, posts: Sequence[NewPost], name: str, state: Mapping[str, Any]) -> None:
        """The posts and the state of the collection `name`, together or not at all."""
        store = self._store
        rules = self._rules
        estimates = rules.labels([post.with_title for post in posts])
        labelled = [with_labels(post, rules, found) for post, found in zip(posts, estimates, strict=True)]
        verdicts = rule_verdicts(rules, self._corpus, labelled)
        with store.transaction():
            corpus_key = ensure_corpus(store, self._corpus)
            awaited = awaited_ids(store, corpus_key, [post.source_id for post in posts])
            added = add_posts(store, corpus_key, [post for post, _ in labelled])
            returned = awaited - awaited_ids(store, corpus_key, list(awaited))
            new = {key: at for at, post in enumerate(posts) if (key := added.pop(post.source_id, None))}
            add_labels(
                store, [(key, label) for key in new for label in labelled[new[key]][1]], already_applied=True
            )
            add_rule_screenings(store, corpus_key, {key: verdicts[at] for key, at in new.items()})
            record_import(store, corpus_key, name, state["read"], state["dropped"])
            save_collection(store, corpus_key, name, state)
        self.outcome.added += len(new)
        self.outcome.returned += len(returned)
        self.outcome.kept += sum(verdicts[at][0] == "keep" for at in new.values())


def score_collected(store: Store, outcomes: Sequence[Collected], job: Job) -> None:
    corpora = filter(None, (find_corpus(store, name) for name in {item.corpus for item in outcomes}))
    run_default_scorers(store, job, [corpus.key for corpus in corpora])
