"""The forms that write and import a replication bundle, and restore a backup. Each starts a job."""

from collections.abc import Callable

from disability_affect.domain.errors import UsageError
from disability_affect.present.bundles import BEFORE_PUBLISHING, bundle_imported, bundle_written
from disability_affect.present.team import restored_in_words
from disability_affect.runtime.files import check_destination
from disability_affect.runtime.jobs import Job
from disability_affect.runtime.paths import backups_path
from disability_affect_tui.explorer.base import ExplorerBase
from disability_affect_tui.explorer.job_queue import QueuedJob
from disability_affect_tui.explorer.screens.small_form import SmallForm
from disability_affect_tui.shared.typed import typed_path


def write_bundle(explorer: ExplorerBase) -> None:
    def start(file: str, memos: str) -> str:
        if memos.lower() not in ("yes", "no"):
            raise UsageError("Type yes or no for the memos.")
        path, with_memos = typed_path(file), memos.lower() == "yes"
        check_destination(path, overwrite=False)
        return _started(
            explorer,
            "Write a bundle",
            lambda job: bundle_written(explorer.study.bundles.write_bundle(path, job, with_memos), path),
        )

    fields = {"File": f"{explorer.study.path.stem}-bundle.zip", "Memos": "no"}
    SmallForm("Write a replication bundle", fields, BEFORE_PUBLISHING, "Write", start).open()


def import_bundle(explorer: ExplorerBase) -> None:
    def start(file: str) -> str:
        if not (path := typed_path(file)).is_file():
            raise UsageError("There is no such file. Check the path.")

        def work(job: Job) -> str:
            contents = explorer.study.bundles.import_bundle(path, job)
            explorer.read.clear()  # it held posts of the sample, whose keys are now other posts'
            return bundle_imported(contents)

        return _started(explorer, "Import a bundle", work)

    note = "The study must be empty, but for the built-in sample, which the bundle replaces."
    SmallForm("Import a replication bundle", {"File": ""}, note, "Import", start).open()


def restore(explorer: ExplorerBase) -> None:
    def start(folder: str) -> str:
        path, work = typed_path(folder), explorer.study.bundles.restore
        return _started(
            explorer, "Restore a backup", lambda job: " ".join(restored_in_words(work(path, job)))
        )

    note = "Load the real posts first. This then puts back the generated posts, codings, masks and review decisions."
    SmallForm(
        "Restore an automatic backup",
        {"Folder": str(backups_path(explorer.study.path))},
        note,
        "Restore",
        start,
    ).open()


def _started(explorer: ExplorerBase, title: str, work: Callable[[Job], str]) -> str:
    explorer.call_from_thread(explorer.start_job, QueuedJob("import", title, work))
    return f"{title}: started."
