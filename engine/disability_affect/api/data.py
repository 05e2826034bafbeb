"""Bringing posts in, scoring them, and managing the corpora."""

from disability_affect.api.part import StudyPart, on_store
from disability_affect.domain.curation import Remains
from disability_affect.domain.records import Corpus
from disability_affect.ingest import importing, paper, paper_files
from disability_affect.score import runner
from disability_affect.sharing.users_texts import quotes_from
from disability_affect.store import corpora, corpus_changes, scores


class Data(StudyPart):
    has_paper = on_store(paper.has_paper)
    import_paper = on_store(paper.import_paper)
    preview_import = on_store(importing.preview_import)
    import_files = on_store(importing.import_files)
    find_scorers = on_store(runner.find_scorers)
    scoring_notices = on_store(runner.scoring_notices)
    run_scorers = on_store(runner.run_scorers)
    scored_counts = on_store(scores.scored_counts)
    all_corpora = on_store(corpora.all_corpora)
    named_corpus = on_store(corpora.named_corpus)
    rename_corpus = on_store(corpus_changes.rename_corpus)
    what_deleting_loses = on_store(corpus_changes.what_deleting_loses)
    fetch_paper = staticmethod(paper_files.fetch_paper)

    def delete_corpus(self, corpus: Corpus) -> Remains:
        return corpus_changes.delete_corpus(self._store, corpus, quotes_from(self._store, corpus))
