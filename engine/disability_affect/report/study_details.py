"""Exactly which posts, prompts, models and versions a report rests on."""

from collections import defaultdict
from collections.abc import Sequence

from disability_affect.curate.agreement import funnel
from disability_affect.domain.classifiers import HUB
from disability_affect.domain.comparison import Comparison, by_scorer
from disability_affect.domain.filters import Selection
from disability_affect.domain.results import Record
from disability_affect.domain.text import listed
from disability_affect.ingest.paper_manifest import manifest
from disability_affect.present.curation import funnel_in_words
from disability_affect.present.mentions import reworded
from disability_affect.present.notes import caveat_in_words, filter_parts, reference_note
from disability_affect.score.registry import SCORERS
from disability_affect.sharing.records import without_folders
from disability_affect.store.database import Store
from disability_affect.store.queries.matching import count_matches
from disability_affect.store.queries.values import distinct_values, period_of
from disability_affect.store.tables.collecting import collections_of, subreddits_of
from disability_affect.store.tables.runs import runs_of
from disability_affect.store.tables.scores import current_scorers
from disability_affect.version import __version__


def about_the_study(store: Store, comparison: Comparison) -> Record:
    selections = comparison.selections
    generated = [item for item in selections if item.corpus.side == "generated"]
    filters = "; ".join(f"{name}: {value}" for name, value in filter_parts(comparison.filter).items())
    return {
        "version": __version__,
        "filter": filters,
        "reference": reference_note(comparison),
        "real": [_real_sample(store, comparison, item) for item in selections if item.corpus.side == "real"],
        "generated": [
            {
                "corpus": item.corpus,
                "models": distinct_values(store, item, "model"),
                "notes": _service_notes(store, item),
            }
            for item in generated
        ],
        "prompt_sets": _prompt_sets(store, generated),
        "scorers": _scorers(store, selections),
    }


def _real_sample(store: Store, comparison: Comparison, selection: Selection) -> Record:
    corpus = selection.corpus
    requests = [
        state["request"] for state in collections_of(store, corpus.key).values() if "request" in state
    ]
    return {
        "corpus": corpus,
        "n": count_matches(store, selection),
        "published": manifest().real_posts if "published" in corpus.settings else "",
        "subreddits": subreddits_of(store, selection),
        "period": period_of(store, selection),
        "requests": requests,
        "funnel": reworded(funnel_in_words(funnel(store, corpus)), str, str).splitlines(),
        "caveats": list(map(caveat_in_words, comparison.caveats.get(corpus.name, ()))),
    }


def _service_notes(store: Store, selection: Selection) -> list[str]:
    runs = runs_of(store, selection.corpus.key)
    return list(dict.fromkeys(note for run in runs for note in run.service_notes))


def _prompt_sets(store: Store, generated: Sequence[Selection]) -> list[tuple[str, list[str]]]:
    """Each prompt once, under the names of the corpora that have it."""
    users: dict[str, list[str]] = defaultdict(list)
    for selection in generated:
        for prompt in distinct_values(store, selection, "prompt"):
            users[prompt].append(selection.corpus.name)
    sets: dict[str, list[str]] = defaultdict(list)
    for prompt, names in users.items():
        sets[listed(names)].append(prompt)
    return list(sets.items())


def _scorers(store: Store, selections: Sequence[Selection]) -> list[Record]:
    versions = {scorer.name: scorer.version for scorer in current_scorers(store)}
    helps = {scorer.name: scorer.help for scorer in SCORERS} | {HUB: "a text classifier"}
    return [
        {
            "measure": measure.name,
            "name": without_folders(name),
            "version": versions.get(name, "not run"),
            "help": helps.get(name.partition(":")[0], ""),
        }
        for measure in selections[0].measures
        for name in by_scorer(selections, measure)
    ]
