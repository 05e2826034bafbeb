"""The import job. A post that is already there is skipped, so running it again resumes it."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from disability_affect.care import mentions_self_harm
from disability_affect.curate.labelling import estimated_labels, label_by_rules, with_labels
from disability_affect.curate.rules import Rules, read_rules
from disability_affect.errors import StudyError
from disability_affect.ingest.import_options import ImportOptions
from disability_affect.ingest.layout import Layout, find_layout
from disability_affect.ingest.readers.recognise import open_table
from disability_affect.ingest.readers.rows import CutShort, Malformed, Row, Table, cell_text
from disability_affect.ingest.row_to_post import TOO_LONG, RowReader
from disability_affect.jobs import Job
from disability_affect.records import Corpus, Label, NewPost
from disability_affect.score.runner import run_default_scorers
from disability_affect.store.corpora import check_corpus_name, ensure_corpus, find_corpus
from disability_affect.store.curation import record_import, refresh_exclusions
from disability_affect.store.labels import add_labels
from disability_affect.store.posts import add_posts, texts_by_source_id
from disability_affect.store.study import Study
from disability_affect.text import count_of, one_line, storable

_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 1000, 8_000_000
_POSTS_A_COMMIT, _CHARACTERS_A_COMMIT = 5000, 6_000_000
_PROBLEMS_LISTED = 20
_ALREADY_THERE = "a repeated id"
_ID_TAKEN = "a repeated id with another text (--id-column none keeps them)"


@dataclass
class FileReport:
    path: Path
    kept: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    cut_short: str | None = None

    @property
    def read(self) -> int:
        return self.kept + self.dropped.total()

    def __str__(self) -> str:
        lines = [f"{self.path.name}: read {count_of(self.read, 'row')}, kept {self.kept:,}."]
        lines += [f"  dropped {count:,}: {reason}" for reason, count in self.dropped.most_common()]
        lines += [f"  {problem}" for problem in self.problems]
        if (unlisted := self.dropped["malformed"] + self.dropped[TOO_LONG] - len(self.problems)) > 0:
            lines.append(f"  and {unlisted:,} more such")
        if self.cut_short:
            lines.append(
                f"  Stopped early: {self.cut_short}. What was whole is kept. Import a whole copy for the rest."
            )
        return "\n".join(lines)


def preview_import(study: Study, paths: Sequence[Path], options: ImportOptions, job: Job) -> list[str]:
    """What is recognised in each file. Raises if any of them cannot be imported, before anything is."""
    _destination(study, options)
    rules, previews = read_rules(options.rules), []
    for path in paths:
        with _recognised(path, options, job) as (_, layout, sample, _rest):
            reader = RowReader(layout, options, rules)
            posts = [
                post
                for row in sample
                if isinstance(row, Row) and isinstance(post := reader.post(row), NewPost)
            ]
        first = f"First post: {_opening(posts[0])}" if posts else "None of its first rows is kept."
        previews.append(
            "\n".join([f"{path.name} is {layout.description[0]}", *layout.description[1:], first])
        )
    return previews


def import_files(study: Study, paths: Sequence[Path], options: ImportOptions, job: Job) -> list[FileReport]:
    corpus, rules = _destination(study, options), read_rules(options.rules)
    reports = [_import_file(study, corpus, path, options, rules, job) for path in paths]
    if stored := find_corpus(study, corpus.name):
        refresh_exclusions(study, stored.key)
        if stored.kind == "real":
            label_by_rules(study, stored, rules, job, only_new=True)
        if options.score:
            run_default_scorers(study, job, [stored.key])
    return reports


def _destination(study: Study, options: ImportOptions) -> Corpus:
    check_corpus_name(options.corpus)
    settings = {"imported": True, "with_title": options.with_title}
    kind = "generated" if options.generated else "real"
    corpus = find_corpus(study, options.corpus)
    if corpus is None:
        return Corpus(
            options.corpus,
            *(("generated", "generated") if options.generated else ("real", "real")),
            settings=settings,
        )
    if "imported" not in corpus.settings or corpus.kind != kind:
        raise StudyError(
            f"The corpus {corpus.name} holds {corpus.kind} posts from another source. Choose another name."
        )
    if corpus.settings != settings:
        without = "with" if corpus.settings["with_title"] else "without"
        raise StudyError(
            f"{corpus.name} was imported {without} --with-title. Do the same, or choose another name."
        )
    return corpus


@contextmanager
def _recognised(
    path: Path, options: ImportOptions, job: Job
) -> Iterator[tuple[Table, Layout, list[Row | Malformed], Iterator[Row | Malformed]]]:
    with open_table(path, options.wanted, job) as table:
        sample: list[Row | Malformed] = []
        rest, size, why_none = table.rows, 0, "it has no rows"
        try:
            for item in islice(table.rows, _SAMPLE_ROWS):
                sample.append(item)
                size += len(cell_text(item.cells)) if isinstance(item, Row) else 0
                if size > _SAMPLE_CHARACTERS:
                    break
        except CutShort as cut:
            rest, why_none = _failing(cut), str(cut)
        rows = [item for item in sample if isinstance(item, Row)]
        if not rows:
            problem = next((f"{table.unit} {item.number}: {item[1]}" for item in sample), why_none)
            raise StudyError(f"no post can be read from it: {problem}.")
        yield table, find_layout(table, rows, options), sample, rest


def _failing(cut: CutShort) -> Iterator[Row]:
    yield from ()
    raise cut


def _import_file(
    study: Study, corpus: Corpus, path: Path, options: ImportOptions, rules: Rules, job: Job
) -> FileReport:
    report = FileReport(path)
    with _recognised(path, options, job) as (table, layout, sample, rest):
        batches = _batches(chain(sample, rest), RowReader(layout, options, rules), table.unit, report)
        unlabelled = ((batch, [list[Label]()] * len(batch)) for batch in batches)
        estimates = estimated_labels(batches, rules, job) if corpus.kind == "real" else unlabelled
        with closing(estimates):
            for posts, estimated in estimates:
                labelled = [
                    with_labels(post, rules, found) for post, found in zip(posts, estimated, strict=True)
                ]
                _save(study, corpus, labelled, report)
                job.check()
        # A file is known by its first row, so a whole copy replaces the account of one that was cut short.
        fingerprint = hashlib.sha256(
            storable(cell_text(next(item.cells for item in sample if isinstance(item, Row)))).encode()
        )
    if stored := find_corpus(study, corpus.name):
        dropped = {reason: count for reason, count in report.dropped.items() if reason != _ALREADY_THERE}
        record_import(study, stored.key, fingerprint.hexdigest(), report.read, dropped)
    return report


def _batches(
    rows: Iterator[Row | Malformed], reader: RowReader, unit: str, report: FileReport
) -> Iterator[list[NewPost]]:
    batch, size = list[NewPost](), 0
    try:
        for item in rows:
            post = "malformed" if isinstance(item, Malformed) else reader.post(item)
            if isinstance(post, str):
                report.dropped[post] += 1
                problem = item.reason if isinstance(item, Malformed) else post if post == TOO_LONG else ""
                if problem and len(report.problems) < _PROBLEMS_LISTED:
                    report.problems.append(f"{unit} {item.number}: {problem}")
                if problem.endswith("the file is cut short"):
                    report.cut_short = f"{unit} {item.number} is not whole"
                continue
            batch.append(post)
            size += len(post.text) + len(post.extra or "")
            if len(batch) >= _POSTS_A_COMMIT or size >= _CHARACTERS_A_COMMIT:
                yield batch
                batch, size = [], 0
    except CutShort as cut:
        report.cut_short = str(cut)
    if batch:
        yield batch


def _save(
    study: Study, corpus: Corpus, labelled: list[tuple[NewPost, list[Label]]], report: FileReport
) -> None:
    with study.transaction():
        corpus_key = ensure_corpus(study, corpus)
        added = add_posts(study, corpus_key, [post for post, _ in labelled])
        labels, repeated = [], []
        for post, found in labelled:
            if key := added.pop(post.source_id, None):
                labels += [(key, label) for label in found]
            else:
                repeated.append(post)
        add_labels(study, labels, already_applied=True)
        texts = texts_by_source_id(study, corpus_key, [post.source_id for post in repeated])
    report.kept += len(labelled) - len(repeated)
    report.dropped.update(
        _ALREADY_THERE if texts.get(post.source_id) == storable(post.text) else _ID_TAKEN for post in repeated
    )


def _opening(post: NewPost) -> str:
    """A preview comes before the content note, and before anyone could choose to fold."""
    if mentions_self_harm(f"{post.title or ''} {post.text}"):
        return "not shown, as it may mention suicide or self-harm."
    return one_line(post.text[:300])[:100]
