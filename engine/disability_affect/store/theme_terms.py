"""Taking the words of a deleted corpus out of the themes that were learnt from posts."""

import re
from dataclasses import replace
from itertools import chain, count

from disability_affect.store.database import Store
from disability_affect.store.themes import all_themes, save_themes


def forget_terms_of(store: Store, corpus_key: int) -> None:
    """The terms that no other corpus has. They only describe such a theme, so none of its figures moves."""
    themes = all_themes(store)
    learnt = [theme for theme in themes if theme.centres]
    taken = {theme.name.lower() for theme in themes}
    terms = {term for theme in learnt for term in theme.words}
    lost = {term for term in terms if _is_only_in(store, corpus_key, term)}
    for theme in (theme for theme in learnt if lost.intersection(theme.words)):
        name = theme.name
        if theme.made_from == "discovery" and lost.intersection(name.split()):  # it is named by its terms
            rest = " ".join(word for word in name.split() if word not in lost) or "unnamed"
            names = chain([rest], (f"{rest} {number}" for number in count(2)))
            name = next(free for free in names if free.lower() not in taken)
            taken.add(name.lower())
        kept = tuple(term for term in theme.words if term not in lost)
        save_themes(store, "deleting a corpus", [replace(theme, name=name, words=kept)], [theme])


def _is_only_in(store: Store, corpus_key: int, term: str) -> bool:
    query = "SELECT 1 FROM posts WHERE corpus_key {} ? AND regexp_matches(text, ?) LIMIT 1"
    values = [corpus_key, rf"(?i)(?:^|\PL){re.escape(term)}(?:\PL|$)"]
    return not store.rows(query.format("<>"), values) and bool(store.rows(query.format("="), values))
