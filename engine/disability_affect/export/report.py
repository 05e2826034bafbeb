"""One self-contained page that states the finding and shows its grounds, and a folder with each figure and table."""

import re
from base64 import b64encode
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from disability_affect.analysis.comparing import compare, with_shortfalls
from disability_affect.analysis.registry import ANALYSES
from disability_affect.coding.marking import chosen_excerpts
from disability_affect.coding.settling import once_each
from disability_affect.domain.bundles import TextAbsent, require_text
from disability_affect.domain.comparison import Comparison, Scope
from disability_affect.domain.errors import StudyError, UsageError, os_reason
from disability_affect.domain.results import ALL, Record, ResultTable
from disability_affect.domain.text import listed
from disability_affect.export.contents import export_contents
from disability_affect.export.csv_files import csv_bytes
from disability_affect.export.report_methods import about_the_study
from disability_affect.present.cells import text_tables
from disability_affect.present.coding import QUOTES_WARNING
from disability_affect.present.figures import charts_of
from disability_affect.present.finding import disability_finding, figure_findings, finding
from disability_affect.present.html import rendered
from disability_affect.present.latex import as_latex
from disability_affect.present.notes import with_notes, without_repeated_notes
from disability_affect.present.numbers import estimate_in_words, percent
from disability_affect.present.themes import theme_finding
from disability_affect.runtime.files import check_destination, write_atomically
from disability_affect.runtime.jobs import Job
from disability_affect.store.database import Store


def write_report(
    store: Store, scope: Scope, path: Path, job: Job, quotes: bool = False, overwrite: bool = False
) -> Path:
    """Returns the folder."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"A report is a web page. End {path.name!r} in .html.")
    folder = path.with_name(f"{path.stem}_files")
    for destination in (path, folder):
        check_destination(destination, overwrite)
    with store.reading_for(job):
        comparison = with_shortfalls(store, compare(store, scope, needs_reference=True, needs_controls=True))
        comparison.require_both_sides()
        sections, left_out = _sections(store, comparison, job)
    job.begin("Writing the report")
    tables = {table.name: table for table in chain(*sections.values())}
    files, figures = _files(tables, comparison, job)
    models_gaps = [row for row in tables["differences"].rows if row["kind"] == "generated"]
    excerpts = once_each(chosen_excerpts(store, scope)[0]) if quotes else None
    require_text([excerpt.post for excerpt in excerpts or ()])
    page = rendered(
        "report.html",
        finding=finding(
            *(_rows(tables, name) for name in ("differences", "by-disability", "difference-in-differences"))
        ),
        themes=theme_finding([row for row in _rows(tables, "themes") if row["kind"] == "generated"]),
        basis=with_notes([replace(tables["differences"], rows=models_gaps, basis=())], comparison)[0].basis,
        sections={
            heading: without_repeated_notes(list(map(_without_details, own)))
            for heading, own in sections.items()
        },
        figures=figures,
        left_out=left_out,
        excerpts=export_contents(store, excerpts).excerpts if excerpts else excerpts,
        quotes_warning=QUOTES_WARNING,
        folder=folder.name,
        **about_the_study(store, comparison, _rows(tables, "weak-points")),
    )
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise StudyError(f"Could not create {folder}: {os_reason(error)}. Choose another place.") from error
    for name, content in files.items():
        write_atomically(folder / name, content, overwrite)
    write_atomically(path, page.encode(), overwrite)
    return folder


def _sections(
    store: Store, comparison: Comparison, job: Job
) -> tuple[dict[str, list[ResultTable]], list[str]]:
    """And the titles of the results that need texts which a bundle left out."""
    sections: dict[str, list[ResultTable]] = defaultdict(list)
    left_out = []
    # A model's control differs little from its personas.
    shown = [item for item in comparison.selections if item.corpus.side == "real" or not item.corpus.control]
    for analysis in ANALYSES:
        needs_arguments = any(item.required for item in analysis.parameters)
        if analysis.report_section is None or (needs_arguments and not analysis.in_report):
            continue
        in_view = comparison
        if analysis.quotes_posts:
            in_view = comparison.narrowed_to(comparison.models)
        elif not analysis.needs_controls:
            in_view = comparison.narrowed_to(shown)
        for given in analysis.in_report(in_view) if analysis.in_report else [{}]:
            try:
                tables = analysis.run(store, in_view, job, **analysis.defaults | given)
            except TextAbsent:
                left_out.append(analysis.title)
                break
            for table in (
                with_notes(tables, in_view)
                if analysis.takes_filter
                else [item for item in tables if item.rows]
            ):
                # Advice on which command to run is for the user, and not for the report's readers.
                notes = list(map(_without_advice, table.notes))
                sections[analysis.report_section].append(replace(table, notes=notes))
    return sections, left_out


def _without_advice(note: str) -> str:
    return " ".join(sentence for sentence in re.split(r"(?<=\.) ", note) if "`" not in sentence)


def _rows(tables: Mapping[str, ResultTable], name: str) -> list[Record]:
    return tables[name].rows if name in tables else []


def _files(
    tables: Mapping[str, ResultTable], comparison: Comparison, job: Job
) -> tuple[dict[str, bytes], dict[str, list[Record]]]:
    """The folder's files by name, and the page's figures by the name of their table."""
    files: dict[str, bytes] = {}
    figures: dict[str, list[Record]] = defaultdict(list)
    corpora = [
        item.corpus.name for item in sorted(comparison.selections, key=lambda item: item.corpus.control)
    ]
    for name, table in tables.items():
        files |= {
            f"{name}.csv": _as_csv(table),
            f"{name}.tex": as_latex(text_tables(_without_details(table))),
        }
        for chart in charts_of(table, corpora):
            job.check()
            files |= chart.files()
            shows = _what_it_shows(table, chart.rows, _rows(tables, "differences"))
            alt = f"{chart.title}. {shows or 'The table below has its numbers.'}"
            figures[name].append({"svg": b64encode(files[f"{chart.name}.svg"]).decode(), "alt": alt})
    return files, figures


def _what_it_shows(table: ResultTable, rows: Sequence[Record], gaps: Sequence[Record]) -> str:
    if table.chart == "forest":
        return disability_finding(rows)
    if table.chart == "themes":
        return theme_finding([row for row in rows if row["kind"] == "generated"])
    if table.chart == "closed":
        closed = (row for row in rows if "closed" in row)
        return " ".join(
            f"{row['corpus']}, {row['measure']}: {estimate_in_words(row['closed'])}." for row in closed
        )
    if table.chart == "dots":
        return " ".join(figure_findings(gaps, rows[0]["measure"], rows[0]["scorer"]))
    totals = [row for row in rows if row["activity"] == ALL and row["estimate"]]
    shares = [f"{row['disability']} {percent(row['estimate'].value, 0)}" for row in totals]
    return f"Over all activities: {listed(shares)}." if shares else ""


def _without_details(table: ResultTable) -> ResultTable:
    rows = [row for row in table.rows if not row.get("detail")]
    more = [f"{table.name}.csv has all rows."] if len(rows) < len(table.rows) else []
    return replace(table, rows=rows, notes=[*table.notes, *more])


def _as_csv(table: ResultTable) -> bytes:
    keys, notes = [key for column in table.columns for key in column.flat_keys], " ".join(table.basis)
    return csv_bytes([[*keys, "notes"], *([*row.values(), notes] for row in table.flat_rows())])
