"""Asking a model for posts."""

from disability_affect.api.part import StudyPart, on_store
from disability_affect.domain.answers import Run
from disability_affect.generate import overruling, preview, runner
from disability_affect.generate.design_file import read_design
from disability_affect.generate.plan import GenerationOptions
from disability_affect.models.providers.choose import available_models, suggested_models
from disability_affect.models.providers.endpoint import check_url
from disability_affect.models.providers.failures import TemperatureRefused
from disability_affect.present.runs import run_outcome
from disability_affect.runtime.jobs import Job
from disability_affect.store import set_aside
from disability_affect.store.runs import read_runs, run_in_detail

__all__ = [
    "Generation",
    "GenerationOptions",
    "TemperatureRefused",
    "available_models",
    "check_url",
    "read_design",
    "suggested_models",
]


class Generation(StudyPart):
    preview_run = on_store(preview.preview_run)
    read_set_aside = on_store(set_aside.read_set_aside)
    set_refusals_aside = on_store(overruling.set_refusals_aside)
    overrule = on_store(overruling.overrule)

    def runs(self) -> list[Run]:
        return [run_in_detail(self._store, run) for run in read_runs(self._store)]

    def generate(self, options: GenerationOptions, job: Job) -> Run | None:
        from disability_affect.export.automatic_backup import back_up_work  # the form opens without it

        try:
            return runner.generate(self._store, options, job, on_stop=lambda run: job.note(run_outcome(run)))
        finally:
            back_up_work(self._store)  # its answers cost money, and cannot be made again
