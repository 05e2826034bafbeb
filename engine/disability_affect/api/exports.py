"""Everything that is written to a file."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Concatenate

from disability_affect.api.part import Answer, Arguments, StudyPart, on_store
from disability_affect.domain.bundles import require_text
from disability_affect.domain.comparison import Scope
from disability_affect.domain.records import Excerpt
from disability_affect.export import codebook, contents, decisions, fields, formats
from disability_affect.runtime.jobs import Job
from disability_affect.sharing.gate import Gate
from disability_affect.store import copying
from disability_affect.store.absent_texts import absent_keys
from disability_affect.store.database import Store


def _needing_texts(
    export: Callable[Concatenate[Store, contents.Items, Arguments], Answer],
) -> Callable[Concatenate[Store, contents.Items, Arguments], Answer]:
    """Posts that came in a bundle would otherwise be exported as empty quotes."""

    def checked(
        store: Store, items: contents.Items, /, *arguments: Arguments.args, **named: Arguments.kwargs
    ) -> Answer:
        require_text(list(contents.posts_in(items).among(absent_keys(store))))
        return export(store, items, *arguments, **named)

    return checked


class Exports(StudyPart):
    write_export = on_store(_needing_texts(formats.write_export))
    mask_preview = on_store(_needing_texts(contents.mask_preview))
    hidden_columns = on_store(contents.hidden_columns)
    export_codebook = on_store(codebook.export_codebook)
    export_decisions = on_store(decisions.export_decisions)
    back_up = on_store(copying.back_up)
    endings = tuple(formats.FORMATS)
    post_record = staticmethod(fields.post_record)

    def masked(self, excerpt: Excerpt) -> Excerpt:
        require_text([excerpt.post])
        return replace(excerpt, post=Gate(self._store).post(excerpt.post))

    def hidden_in(self, with_prompts: bool = False) -> list[str]:
        return Gate(self._store).hidden_in(with_prompts)

    def write_report(
        self, scope: Scope, path: Path, job: Job, quotes: bool = False, overwrite: bool = False
    ) -> Path:
        from disability_affect.export.report import write_report  # Jinja2 is slow to import

        return write_report(self._store, scope, path, job, quotes, overwrite)
