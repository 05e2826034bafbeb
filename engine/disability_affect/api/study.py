"""The public face of a study. docs/python.md describes it, and later releases keep to that."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, fields, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from disability_affect.analysis.comparing import named_reference, reference_among
from disability_affect.api.parts import StudyParts
from disability_affect.domain.collecting import ArchiveRequest, named_sets
from disability_affect.domain.comparison import Scope
from disability_affect.domain.errors import UsageError
from disability_affect.domain.filters import Filter
from disability_affect.domain.records import Post
from disability_affect.domain.results import ALL, Record
from disability_affect.domain.text import OR, listed
from disability_affect.domain.themes import dictionary_theme
from disability_affect.runtime.jobs import Job
from disability_affect.store.corpora import named_corpus

if TYPE_CHECKING:
    import polars

    from disability_affect.api.result import Result

File = str | os.PathLike[str]
Names = str | Sequence[str]


class Study(StudyParts):
    """Keyword arguments named `filters` are the filters of the command line, each one value or a list."""

    def corpora(self) -> list[Record]:
        corpora = self.reading.visible_corpora()
        reference = [corpus.name for corpus in reference_among(corpora)]
        return [
            {
                "corpus": corpus.name,
                "kind": corpus.kind,
                "n": corpus.size,
                "stored": corpus.stored,
                "reference": corpus.name in reference,
                "control": corpus.control,
                "variant_of": next((other.name for other in corpora if corpus.is_variant_of(other)), None),
                "control_of": [other.name for other in corpora if corpus.is_control_of(other, reference)],
            }
            for corpus in corpora
        ]

    def posts(self, **filters: Any) -> "polars.DataFrame":
        from disability_affect.api.frames import posts_frame

        return posts_frame(list(self._posts(filters)))

    def excerpts(self, code: Names = (), **filters: Any) -> "polars.DataFrame":
        """Nothing is masked here, as the frame stays on this machine."""
        from disability_affect.api.frames import excerpts_frame

        return excerpts_frame(self.coding.chosen_excerpts(scope_of(filters), _names(code))[0])

    def analyse(self, name: str, /, *arguments: Any, **options: Any) -> "Result":
        """It takes the arguments and options of the command of that name, and the filters."""
        from disability_affect.analysis.registry import find_analysis

        parameters = find_analysis(name).parameters
        positional = [item.name for item in parameters if item.is_positional]
        if (
            parameters
            and positional
            and next(item for item in parameters if item.name == positional[-1]).many
        ):
            last = len(positional) - 1
            arguments = (*arguments[:last], [name for given in arguments[last:] for name in _names(given)])[
                : len(arguments)
            ]
        if len(arguments) > len(positional):
            raise UsageError(
                f"{name} takes {listed(positional) or 'nothing'} after its name, and then keywords."
            )
        given = {item.name: options.pop(item.name) for item in parameters if item.name in options}
        return self.results.run(
            name, scope_of(options), Job(), dict(zip(positional, arguments, strict=False)) | given
        )

    def import_paper(self, source: File | None = None, *, score: bool = True) -> int:
        """From a folder or a zip, or else downloaded. Returns how many posts were added."""
        needed = source or not self.data.has_paper()
        files = self.data.fetch_paper(_path(source) if source else None, Job()) if needed else {}
        return self.data.import_paper(files, Job(), score)

    def import_files(
        self,
        *files: File,
        corpus: str,
        subreddit: Names = (),
        column: Mapping[str, str] | None = None,
        **options: Any,
    ) -> list[Record]:
        """The options are those of the command, with `column` as a dict. Returns the account of each file."""
        from disability_affect.domain.import_options import ImportOptions

        readers: dict[str, Callable[[Any], object]] = {"rules": _path, "since": _day, "until": _day}
        options |= {name: read(options[name]) for name, read in readers.items() if options.get(name)}
        paths, chosen = (
            list(map(_path, files)),
            ImportOptions(corpus, subreddits=_names(subreddit), columns=column or {}, **options),
        )
        self.data.preview_import(paths, chosen, Job())  # no file is imported unless all can be
        return [
            {
                "file": str(report.path),
                "read": report.read,
                "kept": report.kept,
                "dropped": dict(report.dropped),
                "problems": report.problems,
                "cut_short": report.cut_short,
                "columns_left_out": report.columns_left_out,
                "mended": dict(report.mended),
                "unread_dates": report.unread_dates,
                "redated": report.redated,
            }
            for report in self.data.import_files(paths, chosen, Job())
        ]

    def collect(self, *sets: str) -> list[Record]:
        """Downloads the named open sets, or all. Returns the account of each, with any failure."""
        return list(map(asdict, self.collecting.collect_sets(named_sets(sets), Job())))

    def collect_subreddits(self, *subreddits: str, corpus: str, **options: Any) -> list[Record]:
        """The options are those of the command. Returns the account of each subreddit, with any failure."""
        options |= {name: _day(options[name]) for name in ("since", "until") if options.get(name)}
        request = ArchiveRequest(subreddits, corpus, **options)
        return list(map(asdict, self.collecting.collect_subreddits(request, Job())))

    def generate(
        self,
        model: str,
        *,
        design: File | None = None,
        disability: Names = (),
        activity: Names = (),
        control: bool = False,
        condition: Names = (),
        system_prompt: str | None = None,
        **options: Any,
    ) -> Record | None:
        """The other options are those of the command. Returns the run, or None if every answer was stored already."""
        from disability_affect.domain.conditions import named_conditions
        from disability_affect.domain.connection import Connection
        from disability_affect.generate.design_file import read_design
        from disability_affect.generate.plan import GenerationOptions
        from disability_affect.present.runs import run_record

        connection = {
            item.name: options.pop(item.name) for item in fields(Connection) if item.name in options
        }
        chosen = read_design(_path(design) if design else None)
        temperature = (
            None if options.pop("no_temperature", False) else options.pop("temperature", chosen.temperature)
        )
        run = self.generation.generate(
            GenerationOptions(
                Connection(model, **connection),
                replace(chosen, temperature=temperature),
                disabilities=_names(disability),
                activities=_names(activity),
                with_control=control,
                conditions=named_conditions(_names(condition), system_prompt),
                **options,
            ),
            Job(),
        )
        return run_record(run) if run else None

    def score(self, *scorers: str) -> dict[str, int]:
        """Returns how many posts each scorer scored."""
        return self.data.run_scorers(self.data.find_scorers(scorers, Job()), Job())

    def set_reference(self, *corpora: str) -> None:
        """`all` names every real corpus but the controls. With no name, it is the first real corpus again."""
        from disability_affect.store.corpus_changes import save_reference

        names = [name.strip() for given in corpora for name in given.split(",") if name.strip()]
        pools = (
            named_reference(self._store, [name]) if name.lower() == ALL else [named_corpus(self._store, name)]
            for name in names
        )
        save_reference(self._store, [corpus for pool in pools for corpus in pool])

    def set_control(self, corpus: str, of: str | None = None, *, clear: bool = False) -> None:
        """Without `of`, a real corpus becomes the control of the reference."""
        from disability_affect.store.corpus_changes import save_control

        base = named_corpus(self._store, of) if of else None
        save_control(self._store, named_corpus(self._store, corpus), base, not clear)

    def set_variant(self, corpus: str, of: str | None) -> None:
        """Links a corpus to the base whose gap it should close. None takes the link away."""
        from disability_affect.store.corpus_changes import save_variant

        save_variant(
            self._store, named_corpus(self._store, corpus), named_corpus(self._store, of) if of else None
        )

    def mark(
        self,
        post: str,
        quote: str | None = None,
        *,
        occurrence: int = 1,
        code: Names = (),
        memo: str = "",
        coder: str | None = None,
    ) -> Record:
        found = self.reading.find_post(post)
        span = (0, len(found.text)) if quote is None else self.coding.find_quote(found, quote, occurrence)[0]
        excerpt = self.coding.mark(found, span, _names(code), memo, coder)
        return {"post": found.id, "start": excerpt.start, "end": excerpt.end, "codes": list(excerpt.codes)}

    def add_theme(self, name: str, words: Names, *, exceptions: Names = (), description: str = "") -> None:
        """It replaces a dictionary theme of that name."""
        self.themes.import_themes([dictionary_theme(name, description, _names(words), _names(exceptions))])

    def export(
        self,
        file: File,
        *,
        code: Names = (),
        posts: bool = False,
        mask: bool = True,
        context: bool = True,
        by_code: bool = False,
        quotes_only: bool = False,
        replace_emoji: bool = True,
        keep_column: Names = (),
        overwrite: bool = False,
        **filters: Any,
    ) -> int:
        """Returns how many excerpts, or `posts`, were written."""
        from disability_affect.domain.export_layout import ExportLayout

        items = (
            self._posts(filters) if posts else self.coding.chosen_excerpts(scope_of(filters), _names(code))[0]
        )
        layout = ExportLayout(context, by_code, quotes_only, _names(code), _names(keep_column))
        self.exports.write_export(items, _path(file), mask, replace_emoji, overwrite, layout)
        return len(items)

    def report(self, file: File, *, quotes: bool = False, overwrite: bool = False, **filters: Any) -> Path:
        """Returns the folder with its figures and tables."""
        return self.exports.write_report(scope_of(filters), _path(file), Job(), quotes, overwrite)

    def bundle(self, file: File, *, memos: bool = False, overwrite: bool = False) -> Record:
        """Writes a zip without any real text. Returns how many posts, excerpts and memos it holds."""
        return asdict(self.bundles.write_bundle(_path(file), Job(), memos, overwrite))

    def import_bundle(self, file: File) -> Record:
        """Into an empty study. Returns the same counts as `bundle`."""
        return asdict(self.bundles.import_bundle(_path(file), Job()))

    def _posts(self, filters: Mapping[str, Any]) -> Sequence[Post]:
        return self.reading.lazy_posts(self.reading.compare(scope_of(filters)).strictly_filtered)


def scope_of(filters: Mapping[str, Any]) -> Scope:
    given = {name: value for name, value in filters.items() if value is not None}
    search, scorer, reference = (
        given.pop("search", ""),
        given.pop("depression_scorer", None),
        given.pop("reference", ()),
    )
    return Scope(
        Filter(OR.join(_names(search)), **{name: _names(value) for name, value in given.items()}),
        _names(reference),
        scorer,
    )


def _names(given: Names) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def _path(file: File) -> Path:
    return Path(file).expanduser()


def _day(given: date | str) -> date:
    return date.fromisoformat(given) if isinstance(given, str) else given
