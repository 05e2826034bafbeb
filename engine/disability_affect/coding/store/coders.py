"""Who is coding, what they may see, and which posts they have finished."""

from collections.abc import Sequence

from disability_affect.coding.records import Team, coder_name
from disability_affect.domain.errors import StudyError
from disability_affect.domain.records import FIRST_CODER
from disability_affect.domain.text import count_of
from disability_affect.store.caching import until_next_write
from disability_affect.store.database import Store
from disability_affect.store.sql import key_in, literal
from disability_affect.store.undo import delete_rows, insert_rows, undoable, update_rows

_TABLES_WITH_A_CODER = ("excerpts", "posts_done", "settlements")


def current_coder(store: Store) -> str:
    return _setting(store, "coder") or FIRST_CODER


def is_blind(store: Store) -> bool:
    return _setting(store, "blind") == "on"


def visible_work(store: Store) -> str:
    """SQL for the rows that blind coding leaves in view."""
    return f"coder = {literal(current_coder(store))}" if is_blind(store) else "true"


def read_team(store: Store) -> Team:
    rows = store.rows("""
        SELECT coder, count(*) FILTER (is_excerpt), count(*) FILTER (NOT is_excerpt)
        FROM (SELECT coder, true AS is_excerpt FROM excerpts UNION ALL SELECT coder, false FROM posts_done)
        GROUP BY coder ORDER BY lower(coder)
    """)
    return Team(current_coder(store), is_blind(store), {name: (marked, done) for name, marked, done in rows})


def known_coder(store: Store, typed: str | None) -> str:
    """A name in the letter case that the study has it in, so that Ann and ann are one coder."""
    if typed is None:
        return current_coder(store)
    name = coder_name(typed)
    team = read_team(store)
    return next((known for known in (team.coder, *team.work) if known.lower() == name.lower()), name)


def set_coder(store: Store, typed: str, rename: bool = False) -> None:
    """With `rename`, the work of the coder so far gets the new name too."""
    before = current_coder(store)
    name = known_coder(store, typed)
    if rename and name == before:
        name = coder_name(typed)
    elif rename and name in read_team(store).work:
        raise StudyError(f"{name} has work of their own in this study. Choose another name.")
    with undoable(store, f"renaming the coder {before}" if rename else f"changing the coder to {name}"):
        for table in _TABLES_WITH_A_CODER if rename else ():
            update_rows(store, table, f"coder = {literal(before)}", coder=name)
        _save_setting(store, "coder", name)


def set_blind(store: Store, blind: bool) -> None:
    with store.transaction(coding_only=True):
        _save_setting(store, "blind", "on" if blind else "off")


def last_backup(store: Store) -> str:
    """The token of the last automatic backup."""
    return _setting(store, "backup")


def set_last_backup(store: Store, token: str) -> None:
    with store.transaction(coding_only=True):
        _save_setting(store, "backup", token)


def set_done(store: Store, post_keys: Sequence[int], done: bool = True, coder: str | None = None) -> None:
    name = known_coder(store, coder)
    with undoable(store, f"marking {count_of(len(post_keys), 'post')} as {'done' if done else 'not done'}"):
        delete_rows(store, "posts_done", f"coder = ? AND {key_in(post_keys)}", [name])
        insert_rows(store, "posts_done", [{"post_key": key, "coder": name} for key in set(post_keys) if done])


@until_next_write
def done_keys(store: Store, coder: str | None = None) -> frozenset[int]:
    return frozenset(
        store.column("SELECT post_key FROM posts_done WHERE coder = ?", [known_coder(store, coder)])
    )


def visible_done_keys(store: Store, coder: str | None = None) -> set[int]:
    """Of one coder, or else of all whose work is in view."""
    whose = f"coder = {literal(known_coder(store, coder))}" if coder else "true"
    return set(store.column(f"SELECT post_key FROM posts_done WHERE {visible_work(store)} AND {whose}"))


def _setting(store: Store, name: str) -> str:
    return str(store.value("SELECT value FROM team_settings WHERE name = ?", [name]) or "")


def _save_setting(store: Store, name: str, value: str) -> None:
    delete_rows(store, "team_settings", "name = ?", [name])
    insert_rows(store, "team_settings", [{"name": name, "value": value}])


def coders_done(store: Store) -> dict[int, set[str]]:
    """The coders who have finished each post, by post key."""
    return {
        key: set(names)
        for key, names in store.rows("SELECT post_key, list(coder) FROM posts_done GROUP BY ALL")
    }


def all_coders(store: Store) -> list[str]:
    return store.column(
        " UNION ".join(f"SELECT coder FROM {table}" for table in _TABLES_WITH_A_CODER) + " ORDER BY 1"
    )


def state_of_the_work(store: Store) -> str | None:
    """It differs after any change to coding or reviewing. None while there is none."""
    state = store.value("""
        SELECT string_agg(part) FROM (
            (SELECT change_key || md5(change) AS part FROM changes ORDER BY change_key DESC LIMIT 1)
            UNION ALL SELECT count(*) || max(marked_at) FROM excerpts
            UNION ALL SELECT count(*) || max(decided_at) FROM decisions
        )
    """)
    return None if state is None else str(state)
