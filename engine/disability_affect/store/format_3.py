"""From format 2 to format 3."""

from disability_affect.domain.themes import earlier_starter_themes
from disability_affect.store.database import Store
from disability_affect.store.themes import save_starter_themes

_NEW_TABLES = """
-- The starter themes with which the study began, so that a later release moves none of its figures.
CREATE TABLE starter_themes (
    name VARCHAR NOT NULL,
    definition VARCHAR NOT NULL  -- JSON
);
"""


def to_format_3(store: Store) -> None:
    store.rows(_NEW_TABLES)
    save_starter_themes(store, earlier_starter_themes())
