"""A disability that the user adds from a few words: whom it finds, and giving and taking back its label."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from disability_affect.curate.rules import BETWEEN_QUOTES, label_name, read_rules
from disability_affect.domain.curation import Finds, OwnDisability
from disability_affect.domain.errors import OptionName, StudyError, UsageError
from disability_affect.domain.records import CONTROL, Label, Post
from disability_affect.domain.text import listed, one_line, storable
from disability_affect.runtime.jobs import Job
from disability_affect.store.database import Store
from disability_affect.store.tables.absent_texts import absent_keys
from disability_affect.store.tables.corpora import all_corpora
from disability_affect.store.tables.labels import add_labels, keys_ruled, labels_of, unlabelled_keys, winning
from disability_affect.store.tables.own_disabilities import (
    delete_own_disability,
    own_disabilities,
    save_own_disability,
)
from disability_affect.store.tables.posts import read_posts

_POSTS_A_READ = 2000
_QUOTES_A_CORPUS = 4
_MOST_WORDS = 50
_LONGEST_WORD = 60  # characters, and of a name too
_LONGEST_PERSONA = 200
_NAME = re.compile(r"[^\W_]+(?:['-][^\W_]+)*")
_KEPT_NAMES = (CONTROL, "all", "any")


def drafted(name: str, words: Sequence[str], persona: str | None) -> OwnDisability:
    """What the user typed, checked and tidied."""
    label = label_name(name)
    if not _NAME.fullmatch(label) or len(label) > _LONGEST_WORD or label in _KEPT_NAMES:
        raise UsageError(
            OptionName("name"),
            f" takes up to {_LONGEST_WORD} letters, digits and hyphens, such as long-covid, "
            f"but not {listed(_KEPT_NAMES)}, which have other meanings.",
        )
    rules = read_rules()
    if built_in := [known for known in rules.disabilities_named(label) if known in rules.disabilities]:
        raise UsageError(
            f"{label} is built in, as {listed(built_in)}. Choose another name, or edit its words in a copy of "
            "the rules: see `template`."
        )
    tidy = tuple(dict.fromkeys(one_line(storable(word)).strip('"“” ') for word in words))
    are_words = all(word[:1].isalnum() and len(word) <= _LONGEST_WORD for word in tidy)
    if not (are_words and 0 < len(tidy) <= _MOST_WORDS):
        raise UsageError(
            OptionName("words"),
            f' takes 1 to {_MOST_WORDS} words or short phrases between commas, such as "stutter, stammer". '
            f"Each starts with a letter or digit, and has up to {_LONGEST_WORD} characters.",
        )
    if any("*" in word for word in tidy):
        raise UsageError(
            OptionName("words"), ' takes no *. Write out each form, as in "stutter, stuttering".'
        )
    persona = one_line(storable(persona or "")) or f"a person with {one_line(name)}"
    if len(persona) > _LONGEST_PERSONA:
        raise UsageError(OptionName("persona"), f" is too long. Keep it to {_LONGEST_PERSONA} characters.")
    return OwnDisability(label, tidy, persona)


def named(store: Store, name: str) -> OwnDisability:
    added = {disability.name: disability for disability in own_disabilities(store)}
    if label_name(name) not in added:
        known = f"Yours are: {', '.join(added)}." if added else "This study has only the built-in ones."
        raise StudyError(f"You have added no disability named {one_line(name)}. {known}")
    return added[label_name(name)]


def search(store: Store, disability: OwnDisability, job: Job) -> Finds:
    return _search(store, disability, job)[0]


def add(store: Store, disability: OwnDisability, job: Job) -> Finds:
    """Only this one name changes in the stored labels, which may have come from other rules than today's."""
    finds, quotes = _search(store, disability, job)
    with store.transaction():
        for earlier in own_disabilities(store):
            if earlier.name == disability.name:
                remove(store, earlier)
        save_own_disability(store, disability)
        labels = []
        for post, stored in _with_labels(store, list(quotes)):
            label = _rule_label(post, stored)
            names = dict.fromkeys([*(label.values or ()), disability.name])
            evidence = BETWEEN_QUOTES.join(dict.fromkeys([*_quotes_in(label), quotes[post.key]]))
            labels.append((post.key, replace(label, values=tuple(names), evidence=evidence)))
        add_labels(store, labels)
    return finds


def remove(store: Store, disability: OwnDisability) -> int:
    """Counts the posts whose rule label had it."""
    others = [other for other in own_disabilities(store) if other.name != disability.name]
    its_rules = read_rules(added=[disability])
    other_rules = read_rules(added=others)
    found = list(_with_labels(store, keys_ruled(store, disability.name)))
    texts = [post.with_title for post, _ in found]
    quoted = zip(its_rules.quotes_for_added(disability.name, texts), other_rules.labels(texts), strict=True)
    labels = []
    for (post, stored), (its_quote, (without_it, _)) in zip(found, quoted, strict=True):
        label = _rule_label(post, stored)
        names = tuple(name for name in label.values or () if name != disability.name)
        # "I have epilepsy" is also the evidence for `general`.
        kept = [quote for quote in _quotes_in(label) if quote != its_quote or quote in _quotes_in(without_it)]
        labels.append((post.key, replace(label, values=names, evidence=BETWEEN_QUOTES.join(kept))))
    with store.transaction():
        delete_own_disability(store, disability.name)
        add_labels(store, labels)
    return len(labels)


def _search(store: Store, disability: OwnDisability, job: Job) -> tuple[Finds, dict[int, str]]:
    """What is found, and each found post's quote by its key."""
    real = [corpus for corpus in all_corpora(store) if corpus.kind == "real"]
    every_key = [key for corpus in real for key in unlabelled_keys(store, corpus.key, None)]
    absent = absent_keys(store)
    keys = [key for key in every_key if key not in absent]
    in_analysis = {
        key for corpus in real for key in unlabelled_keys(store, corpus.key, None, in_analysis=True)
    }
    rules = read_rules(added=[disability])
    finds = Finds(without_text=len(every_key) - len(keys))
    quotes: dict[int, str] = {}
    job.begin("Searching", len(keys))
    for start in range(0, len(keys), _POSTS_A_READ):
        posts = read_posts(store, keys[start : start + _POSTS_A_READ], with_scores=False)
        finds.searched.update(post.corpus.name for post in posts if post.key in in_analysis)
        found = rules.quotes_for_added(disability.name, [post.with_title for post in posts])
        quotes |= {post.key: quote for post, quote in zip(posts, found, strict=True) if quote}
        job.advance(len(posts))
        job.check()
    for post, stored in _with_labels(store, list(quotes)):
        label = _rule_label(post, stored)
        if label not in winning([*stored, label]):
            finds.overruled += 1
        elif post.key not in in_analysis:
            finds.left_out += 1
        else:
            finds.labelled[post.corpus.name] += 1
            if finds.labelled[post.corpus.name] <= _QUOTES_A_CORPUS:
                finds.quotes.append((post, quotes[post.key]))
    return finds, quotes


def _with_labels(store: Store, keys: Sequence[int]) -> Iterator[tuple[Post, list[Label]]]:
    for start in range(0, len(keys), _POSTS_A_READ):
        part = keys[start : start + _POSTS_A_READ]
        stored = labels_of(store, part)
        yield from ((post, stored.get(post.key, [])) for post in read_posts(store, part))


def _rule_label(post: Post, stored: Sequence[Label]) -> Label:
    """A post from before there were labels has none, and must keep the disabilities that it came with."""
    by_origin = {label.origin: label for label in stored if label.facet == "disability"}
    return by_origin.get("rule") or Label("disability", "rule", () if by_origin else post.disability, "")


def _quotes_in(label: Label) -> list[str]:
    return label.evidence.split(BETWEEN_QUOTES) if label.evidence else []
