"""What a reader must know about the posts that a result rests on."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from disability_affect.domain.collecting import Caveat
from disability_affect.domain.comparison import Comparison, by_scorer, name_of
from disability_affect.domain.filters import Filter, Selection
from disability_affect.domain.language import ENGLISH, language_named
from disability_affect.domain.measures import Measure, sort_keys_by_name
from disability_affect.domain.records import BUILT_IN_SAMPLE_NOTICE
from disability_affect.domain.results import Record, ResultTable
from disability_affect.domain.text import OR, count_of, listed

AN_ESTIMATE = "An estimate:"
ONE_LANGUAGE = "Languages are never pooled."
ONLY_FOR_ENGLISH = (
    "The paper's measures of tone and the starter themes are for English only, and are not applied."
)


def with_notes(tables: Sequence[ResultTable], comparison: Comparison) -> list[ResultTable]:
    selections = comparison.selections
    before = [BUILT_IN_SAMPLE_NOTICE] if any(item.corpus.kind == "sample" for item in selections) else []
    before += map(not_filtered_note, selections)
    before += thinning_notes(selections)
    noted = []
    for table in tables:
        scorers = {row["scorer"] for row in table.rows if row.get("scorer")}
        own = _in_table(comparison, table)
        after = [
            *table.basis,
            *scorer_notes(own, scorers),
            *estimate_notes(own),
            *shortfall_notes(own, scorers),
        ]
        offers = passed_over_notes(own) if scorers & _stand_ins(comparison) else []
        reference = "" if table.chart == "heat" else reference_note(comparison)
        basis = _once([*before, *after, *caveat_notes(own, with_citations=False)])
        sizes = [filter_note(comparison.filter), *([] if table.is_folded else [sizes_note(own)])]
        sides = [reference, unused_note(own) if reference else ""]
        if table.is_folded:  # a short text leaves the citations and the offers to the whole table
            notes = _once([*table.notes, *basis, *sizes, *sides])
        else:
            notes = _once([*before, *table.notes, *after, *offers, *caveat_notes(own), *sizes, *sides])
        noted.append(replace(table, notes=notes, basis=basis))
    return noted


def thinning_notes(selections: Sequence[Selection]) -> list[str]:
    return [
        f"{AN_ESTIMATE} it uses a random 1 in {item.one_in:,} of the posts of {item.corpus.name}."
        for item in selections
        if item.one_in > 1
    ]


def without_repeated_notes(tables: Sequence[ResultTable]) -> list[ResultTable]:
    """Keep each note only under the first table that has it."""
    said: set[str] = set()
    shortened = []
    for table in tables:
        shortened.append(replace(table, notes=[note for note in table.notes if note not in said]))
        said.update(table.notes)
    return shortened


def _in_table(comparison: Comparison, table: ResultTable) -> Comparison:
    """Only the corpora that its rows name, if they name any."""
    keys = ("corpus", "first", "second", "real_control", "base")
    cells = {str(row[key]) for row in table.rows for key in keys if key in row}
    names = {name for cell in cells for name in (cell, *re.split(r" \+ |, ", cell))}
    if any("reference" in row for row in table.rows):
        names.update(comparison.reference_names)
    return comparison.narrowed_to(
        [item for item in comparison.selections if not cells or item.corpus.name in names]
    )


def _stand_ins(comparison: Comparison) -> set[str]:
    return {comparison.selections[0].scorer_for(measure) for measure in comparison.passed_over}


def _once(notes: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, notes)))


def shortfall_notes(comparison: Comparison, scorers: Collection[str]) -> list[str]:
    in_view = [item.corpus.name for item in comparison.selections]
    found = {name: item for name, item in comparison.shortfalls.items() if name in in_view}
    notes = language_notes(
        comparison.language, {name: item.in_other_languages for name, item in found.items()}
    )
    if cut := [f"{count_of(item.cut_off, 'post')} of {name}" for name, item in found.items() if item.cut_off]:
        notes.append(f"The token limit cut off {listed(cut)}.")
    for scorer in sorted(scorers):
        seen = {name: item.opening_only.get(scorer, 0) for name, item in found.items()}
        if cut := [f"{count_of(count, 'post')} of {name}" for name, count in seen.items() if count]:
            notes.append(f"Long posts were cut off: {scorer} saw only the opening of {listed(cut)}.")
    if single := [name for name, item in found.items() if item.single_prompt]:
        notes.append(
            f"The figures of {listed(single)} come from a single prompt, and speak for that prompt alone."
        )
    return notes


def language_notes(language: str, left_out: Mapping[str, int]) -> list[str]:
    others = listed([f"{count_of(count, 'post')} of {name}" for name, count in left_out.items() if count])
    if language == ENGLISH and not others:
        return []
    name = language_named(language).name
    said = f"{ONE_LANGUAGE} This is about the posts in {name}" + (
        f", and leaves out {others}." if others else "."
    )
    return [said if language == ENGLISH else f"{said} {ONLY_FOR_ENGLISH}"]


def reference_note(comparison: Comparison) -> str:
    return f"The reference is {name_of(comparison.reference)}." if comparison.reference else ""


def comparison_in_words(comparison: Comparison) -> str:
    """For a summary, which gives each corpus's n itself."""
    notes = [filter_note(comparison.filter), reference_note(comparison), unused_note(comparison)]
    return " ".join(filter(None, notes))


def filter_note(filters: Filter) -> str:
    parts = [f"{name} {values}" for name, values in filter_parts(filters.changed(corpus=())).items()]
    return f"The filter is {'; '.join(parts)}." if parts else ""


def sizes_note(comparison: Comparison) -> str:
    names = [item.corpus.name for item in comparison.selections]
    sizes = [f"{item.posts:,} of {name}" for name, item in comparison.shortfalls.items() if name in names]
    return f"The posts are {listed(sizes)}." if sizes else ""


def unused_note(comparison: Comparison) -> str:
    if not (comparison.unused and comparison.reference):
        return ""
    used = sum(
        item.posts for name, item in comparison.shortfalls.items() if name in comparison.reference_names
    )
    more = count_of(sum(comparison.unused.values()), "more matching real post")
    return (
        f"It has {count_of(used, 'post')} here, and the study holds {more}, in {listed(list(comparison.unused))}. "
        "They count too if you choose all with `reference`."
    )


def estimate_notes(comparison: Comparison) -> list[str]:
    in_view = [item.corpus.name for item in comparison.selections]
    return [estimate_note(name, facets) for name, facets in comparison.estimated.items() if name in in_view]


def estimate_note(corpus: str, facets: Sequence[str]) -> str:
    return f"The {' and '.join(facets)} labels of {corpus} are estimates." if facets else ""


def caveat_notes(comparison: Comparison, with_citations: bool = True) -> list[str]:
    return [
        f"In {item.corpus.name}, {caveat_in_words(caveat, with_citations)}"
        for item in comparison.selections
        for caveat in comparison.caveats.get(item.corpus.name, ())
    ]


def scorer_notes(comparison: Comparison, scorers: Collection[str]) -> list[str]:
    """Names those of these scorers that the comparison reads, with their caveats."""
    named = []
    caveats = []
    for measure in comparison.selections[0].measures if comparison.selections else ():
        if own := [name for name in by_scorer(comparison.selections, measure) if name in scorers]:
            named.append(f"{measure.name.replace('_', ' ').capitalize()} is scored by {' or '.join(own)}.")
            caveats += [comparison.scorer_caveats.get(name, "") for name in own]
    return _once([" ".join(named), *caveats])


def summary_notes(comparison: Comparison, with_citations: bool = False) -> list[str]:
    """The notes of a summary, which names its scorers itself."""
    selections = comparison.selections
    scorers = [
        name
        for item in selections[:1]
        for measure in item.measures
        for name in by_scorer(selections, measure)
    ]
    return [
        *passed_over_notes(comparison),
        *filter(None, map(comparison.scorer_caveats.get, scorers)),
        *shortfall_notes(comparison, scorers),
        *caveat_notes(comparison, with_citations),
    ]


def passed_over_notes(comparison: Comparison) -> list[str]:
    """Which corpora lack the best scorer of a measure, and how to give it to them."""
    notes = []
    for measure, best in comparison.passed_over.items():
        shared = comparison.selections[0].scorer_for(measure)
        lacking = [item.corpus.name for item in comparison.selections if (measure, best) not in item.better]
        if len(lacking) == len(comparison.selections):
            cause = f"Some posts here lack {best}, so all {measure.name} figures use {shared}."
        else:
            cause = f"Posts of {listed(lacking)} lack {best}, so their results use {shared} and are shown separately."
        notes.append(f"{cause} To run {best} on the rest, use `score` with that scorer.")
    return notes


def why_not_applied(selection: Selection) -> str:
    """Such as "reddit has no disability or activity labels"."""
    scorers = {measure.name: scorer for measure, scorer in selection.scorers if measure.has_rival_scorers}
    lacking = (scorers.get(name, name) for name in selection.not_applied)
    return f"{selection.corpus.name} has no {' or '.join(lacking)} labels"


def not_filtered_note(selection: Selection) -> str:
    facets = " or ".join(selection.not_applied)
    if not facets:
        return ""
    if selection.language != ENGLISH and not {"disability", "activity"} & set(selection.not_applied):
        return (
            f"Not filtered by {facets}, which is not measured in {language_named(selection.language).name}."
        )
    if selection.widened:
        return f"Widened: {selection.corpus.name} is not filtered by {facets}."
    if selection.corpus.control and facets == "disability":
        return "Not filtered by disability: a control is written without one."
    if any(item.has_rival_scorers and item.name in selection.not_applied for item in selection.all_measures):
        return f"Not filtered by {facets}: {why_not_applied(selection)}."
    return f"Not filtered by {facets}: {selection.corpus.name} has no such labels."


def few_in_words(selection: Selection, matches: int) -> str:
    return f"Only {count_of(matches, 'real post')} of {selection.corpus.size:,} in {selection.corpus.name}."


def filter_parts(filters: Filter) -> dict[str, str]:
    """The fields that are set, each with its values."""
    search = {"search": filters.search.replace(OR, " or ")} if filters.search else {}
    return {name: " or ".join(values) for name, values in filters.fields.items()} | search


def sort_titles(measures: Iterable[Measure]) -> dict[str, str]:
    titles = {name: key.title for name, (_, key) in sort_keys_by_name(measures).items()}
    return {"stored": "stored order", **titles}


def roles_in_words(corpus: Record) -> str:
    """Describe an entry of `Study.corpora`, such as "real, the reference"."""
    roles = ["the reference"] if corpus["reference"] else []
    if corpus["variant_of"]:
        roles.append(f"a variant of {corpus['variant_of']}")
    if corpus["control"]:
        bases = corpus["control_of"]
        roles.append(f"the control of {listed(bases)}" if bases else "a control")
    return ", ".join([corpus["kind"], *roles])


def caveat_in_words(caveat: Caveat, with_citation: bool = True) -> str:
    source = f" ({caveat.citation})" if with_citation and caveat.citation else ""
    return f"{', '.join(f'r/{name}' for name in caveat.subreddits)}: {caveat.text}{source}."
