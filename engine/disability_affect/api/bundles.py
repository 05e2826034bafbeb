"""Writing and importing a replication bundle, and restoring an automatic backup."""

from disability_affect.api.part import StudyPart, on_store
from disability_affect.export import bundle as writing
from disability_affect.export import restoring
from disability_affect.ingest import bundle as importing


class Bundles(StudyPart):
    write_bundle = on_store(writing.write_bundle)
    import_bundle = on_store(importing.import_bundle)
    restore = on_store(restoring.restore)
