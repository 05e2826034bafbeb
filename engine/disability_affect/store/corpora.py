"""The corpora of a study, and the labels that their posts carry."""

import json
import re

from disability_affect.errors import UsageError
from disability_affect.records import SAMPLE_CORPORA, Corpus
from disability_affect.store.remembering import until_posts_change
from disability_affect.store.study import Study


def check_corpus_name(name: str) -> None:
    # A slash would break post ids, and a comma the lists of corpora on the command line.
    if not re.fullmatch(r"\w[\w.+ -]{0,79}(?<! )", name):
        raise UsageError(
            f"{name!r} cannot name a corpus. Use up to 80 letters, digits, dots, dashes and spaces."
        )
    if name.lower() in SAMPLE_CORPORA:
        raise UsageError(f"The name {name} is kept for the built-in sample. Choose another.")


@until_posts_change
def all_corpora(study: Study) -> list[Corpus]:
    """The real side first and the controls last, each in order of arrival."""
    rows = study.rows("""
        SELECT name, kind, side, control, model, settings, corpus_key,
               coalesce(size, 0), coalesce(stored, 0), coalesce(has_disability, false), coalesce(has_activity, false)
        FROM corpora LEFT JOIN (
            SELECT corpus_key, count(*) FILTER (NOT excluded) AS size, count(*) AS stored,
                   bool_or(len(disability) > 0) AS has_disability,
                   count(activity) > 0 AS has_activity
            FROM posts GROUP BY corpus_key
        ) USING (corpus_key)
        ORDER BY side = 'generated', control, corpus_key
    """)
    return [Corpus(row[0], row[1], row[2], row[3], row[4], json.loads(row[5]), *row[6:]) for row in rows]


@until_posts_change
def key_range(study: Study, corpus_key: int) -> tuple[int, int]:
    ((first, last),) = study.rows(
        "SELECT min(post_key), max(post_key) FROM posts WHERE corpus_key = ?", [corpus_key]
    )
    return first or 0, last or 0


def visible_corpora(study: Study) -> list[Corpus]:
    """Corpora that hold posts. The sample is among them only until real posts are loaded."""
    corpora = [corpus for corpus in all_corpora(study) if corpus.stored]
    if any(corpus.kind == "real" for corpus in corpora):
        return [corpus for corpus in corpora if corpus.kind != "sample"]
    return corpora


def find_corpus(study: Study, name: str) -> Corpus | None:
    return next((corpus for corpus in all_corpora(study) if corpus.name.lower() == name.lower()), None)


def ensure_corpus(study: Study, corpus: Corpus) -> int:
    """The key of the corpus with this name, which is added if it is new."""
    with study.transaction():
        key = study.value("SELECT corpus_key FROM corpora WHERE lower(name) = lower(?)", [corpus.name])
        if key is None:
            key = study.next_key("corpora", "corpus_key")
            study.rows(
                "INSERT INTO corpora VALUES (?, ?, ?, ?, ?, ?, ?)",
                [
                    key,
                    corpus.name,
                    corpus.kind,
                    corpus.side,
                    corpus.control,
                    corpus.model,
                    json.dumps(dict(corpus.settings)),
                ],
            )
    return int(key)


@until_posts_change
def disabilities_in_use(study: Study) -> list[str]:
    return [name for (name,) in study.rows("SELECT DISTINCT unnest(disability) FROM posts ORDER BY 1")]


@until_posts_change
def activities_in_use(study: Study) -> list[str]:
    rows = study.rows("SELECT DISTINCT activity FROM posts WHERE activity IS NOT NULL ORDER BY 1")
    return [name for (name,) in rows]
