"""Editing themes, and turning their hits into excerpts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal, Unpack

from disability_affect.compare.comparing import compare, compare_with_notes
from disability_affect.curate.asking import CHARACTERS_SENT
from disability_affect.domain.comparison import Scope
from disability_affect.domain.connection import Connection
from disability_affect.domain.errors import OptionName, UsageError
from disability_affect.domain.filters import Selection
from disability_affect.domain.results import Record
from disability_affect.domain.text import count_of
from disability_affect.models.providers.choose import choose_provider
from disability_affect.models.providers.provider import Provider
from disability_affect.operations.declaration import SAVED, Outcome, Preview, Task, operation, said
from disability_affect.operations.filters import Filters, scope_of
from disability_affect.operations.model_options import Retries, Safety, Timeout
from disability_affect.operations.options import (
    About,
    BaseUrl,
    Codes,
    Concurrency,
    File,
    KeyEnv,
    Names,
    PerMinute,
    Yes,
    argument,
    as_names,
    as_path,
    comma_separated,
)
from disability_affect.present.curation import privacy_notice
from disability_affect.present.naming import some_of
from disability_affect.runtime.jobs import Job
from disability_affect.store.database import Store
from disability_affect.store.tables.absent_texts import require_texts
from disability_affect.store.tables.posts import find_post, stream_posts
from disability_affect.themes import asking, editing
from disability_affect.themes import sentences as theme_sentences
from disability_affect.themes.records import Theme, ThemeDraft
from disability_affect.themes.store.answers import answers_to
from disability_affect.themes.store.definitions import find_theme, read_themes
from disability_affect.themes.theme_files import NAMED_IN_A_NOTE, read_theme_file
from disability_affect.themes.wording import (
    asking_in_words,
    forms_in_words,
    theme_in_words,
    verdicts_in_words,
)

ThemeName = Annotated[str, argument("The theme's name.")]
_SENTENCES_SHOWN = 3  # of each corpus
_THEMES_PREVIEWED = 25


@operation(
    "Work with themes", dry_run="Print the words that match, or what asking a model would cost, and stop."
)
def theme(
    name: ThemeName,
    *,
    words: Annotated[
        Names | None, About("Whole words or phrases, with commas. * is any letters.", "WORDS")
    ] = None,
    exceptions: Annotated[
        Names | None, About("Words or phrases that do not count.", "WORDS", flag="except")
    ] = None,
    example: Annotated[
        Names, About("Make it from sentences like this. May be repeated.", "TEXT", separator="")
    ] = (),
    from_code: Annotated[
        str | None, About("Make it from the excerpts of this code, or ask a model its description.", "CODE")
    ] = None,
    ask: Annotated[str | None, About("Have a model answer this about each post.", "QUESTION")] = None,
    model: Annotated[str | None, About("The model that reads the posts.", "MODEL")] = None,
    sample: Annotated[
        int | None, About("It reads only this many posts of each corpus, at random.", least=1)
    ] = None,
    description: Annotated[str | None, About("What it is about.")] = None,
    rename: Annotated[str | None, About("Its new name.", "NAME")] = None,
    merge_into: Annotated[str | None, About("That theme then has the hits of both.", "NAME")] = None,
    accept: Annotated[bool, About("Let a discovered theme into the findings.")] = False,
    discard: Annotated[bool, About("Take it out of the study.")] = False,
    base_url: BaseUrl = None,
    key_env: KeyEnv = None,
    safety: Safety = None,
    concurrency: Concurrency = Connection.concurrency,
    per_minute: PerMinute = None,
    timeout: Timeout = Connection.timeout,
    retries: Retries = Connection.retries,
    yes: Yes = False,
    **filters: Unpack[Filters],
) -> Task[None]:
    """Add, change, accept, merge or discard a theme. Without options, show its typical sentences."""
    scope = scope_of(filters)
    edits = bool(example) or any(
        part is not None for part in (words, exceptions, from_code, description, rename, model)
    )
    if sum([accept, discard, merge_into is not None, edits]) > 1:
        raise UsageError(
            OptionName("accept"),
            ", ",
            OptionName("discard"),
            " and ",
            OptionName("merge_into"),
            " each take no other option.",
        )
    if model is None and (ask is not None or sample or base_url or key_env):
        raise UsageError("Name the ", OptionName("model"), " that is to read the posts.")
    if model is not None:
        if words or exceptions or example:
            raise UsageError("A theme is made from words, from examples or from a question. Give only one.")
        provider = choose_provider(
            Connection(model, base_url, key_env, safety, concurrency, per_minute, timeout, retries)
        )
        return _ask(ThemeDraft(name, rename, description, from_code=from_code), ask, provider, sample, scope)
    if edits:
        terms = [None if given is None else comma_separated(given) for given in (words, exceptions)]
        return _edit(
            ThemeDraft(name, rename, description, terms[0], terms[1], as_names(example), from_code), scope
        )
    if accept:
        return _accept(name, scope)
    if not (discard or merge_into):
        return _show(name, scope)

    def run(store: Store, _: Job) -> Outcome[None]:
        if merge_into:
            editing.merge_theme(store, find_theme(store, name), find_theme(store, merge_into))
        else:
            editing.discard_theme(store, find_theme(store, name))
        return said(SAVED)

    return Task(run, "fill")


def _edit(draft: ThemeDraft, scope: Scope) -> Task[None]:
    def preview(store: Store, job: Job) -> Preview:
        new, old = editing.drafted_theme(store, draft, scope.filter, job, job.is_agreed)
        selections = compare_with_notes(store, scope, job.note).selections
        if new.is_by_words and (old is None or old.fingerprint != new.fingerprint):
            return Preview([forms_in_words(theme_sentences.theme_forms(store, new, selections))], "Save?")
        if old and old.is_suggestion and new.accepted:
            return _sentences_to_read(store, old, selections, new.name)
        return Preview()

    def dry_run(store: Store, job: Job) -> str:
        new = editing.drafted_theme(store, draft, scope.filter, job, job.is_agreed)[0]
        if not new.is_by_words:
            return theme_in_words(new)
        forms = theme_sentences.theme_forms(store, new, compare_with_notes(store, scope, job.note).selections)
        return f"{theme_in_words(new)}\n{forms_in_words(forms)}".strip()

    def run(store: Store, job: Job) -> Outcome[None]:
        editing.save_theme(store, *editing.drafted_theme(store, draft, scope.filter, job, job.is_agreed))
        return said(SAVED)

    return Task(run, "fill", preview, dry_run)


def _ask(
    draft: ThemeDraft, question: str | None, provider: Provider, sample: int | None, scope: Scope
) -> Task[None]:
    def prepared(store: Store, job: Job) -> tuple[Theme, Theme | None, list[int], str]:
        """And the notice that real posts would leave this machine, if any would."""
        new, old = asking.theme_to_ask(store, draft, question, provider.model)
        comparison = compare_with_notes(store, without_theme(scope, draft.name), job.note)
        selections = [
            own for own in comparison.selections if scope.filter["corpus"] or not own.corpus.control
        ]
        keys = asking.unasked_keys(store, new, selections, sample)
        require_texts(store, keys)
        real = len(
            asking.unasked_keys(store, new, [own for own in selections if own.corpus.kind == "real"], sample)
        )
        return (
            new,
            old,
            keys,
            privacy_notice(provider.model, provider.remote_host, real)
            if real and provider.remote_host
            else "",
        )

    def preview(store: Store, job: Job) -> Preview:
        new, old, keys, notice = prepared(store, job)
        if not keys:
            done = f"{provider.model} has answered this about every post already."
            return Preview([done], nothing_to_do=done if new == old else "")
        lengths = [len(asking.coding_prompt(new.question, post.text)) for post in stream_posts(store, keys)]
        cut = sum(len(post.text) > CHARACTERS_SENT for post in stream_posts(store, keys))
        lines = [*asking_in_words(new, old, lengths, cut), *provider.prepare(job), *filter(None, [notice])]
        return Preview(lines, "Send them?" if notice else "Start?", is_irreversible=bool(notice))

    def run(store: Store, job: Job) -> Outcome[None]:
        new, old, keys, notice = prepared(store, job)
        if notice and not job.is_agreed:
            raise UsageError("Real posts are sent only if you add ", OptionName("yes"), f". {notice}")
        try:
            verdicts = asking.ask_model(store, new, keys, provider, job)
        finally:
            # A job that fails at once leaves the theme as it was.
            if new != old and answers_to(store, new):
                editing.save_theme(store, new, old)
        return said(f"{verdicts_in_words(verdicts)} Its shares are unchecked until you use `validate`.")

    return Task(run, "change", preview, title=f"Ask about {draft.name}", lane="generate")


def without_theme(scope: Scope, name: str) -> Scope:
    """A theme cannot be measured in only the posts that have it."""
    others = [own for own in scope.filter["theme"] if own.lower() != name.lower()]
    return replace(scope, filter=scope.filter.changed(theme=others))


def _accept(name: str, scope: Scope) -> Task[None]:
    def preview(store: Store, _: Job) -> Preview:
        found = find_theme(store, name)
        if not found.is_suggestion:
            return Preview()
        return _sentences_to_read(store, found, compare(store, scope).selections, found.name)

    def run(store: Store, _: Job) -> Outcome[None]:
        editing.accept_theme(store, find_theme(store, name))
        return said(SAVED)

    return Task(run, "fill", preview)


def _sentences_to_read(store: Store, found: Theme, selections: Sequence[Selection], name: str) -> Preview:
    """A finding will speak of the theme by this name, so its sentences come first."""
    quotes = [
        (hit.post, hit.quote)
        for selection in selections
        if not selection.corpus.control
        for hit in theme_sentences.typical_hits(store, found, selection, _SENTENCES_SHOWN)
    ]
    return Preview(question=f"Are these sentences about “{name}”?", quotes=quotes)


def _show(name: str, scope: Scope) -> Task[None]:
    def run(store: Store, job: Job) -> Outcome[None]:
        found = find_theme(store, name)
        comparison = compare_with_notes(store, scope, job.note)
        quotes = [
            (hit.post, hit.quote)
            for selection in (*comparison.reference, *comparison.others)
            for hit in theme_sentences.typical_hits(store, found, selection, _SENTENCES_SHOWN)
        ]
        return Outcome(f"{found.name}: {theme_in_words(found)}", None, is_verbatim=True, quotes=quotes)

    return Task(run, "read")


@operation("Work with themes", dry_run="Print the words that match and stop.")
def import_themes(
    file: Annotated[File, argument("A LIWC or Empath dictionary, or a file from `template themes`.")],
    *,
    yes: Yes = False,
    **filters: Unpack[Filters],
) -> Task[int]:
    """Add or replace dictionary themes from a file. It first shows the words that match."""
    scope = scope_of(filters)
    found = read_theme_file(as_path(file))
    themes = found.themes

    def preview(store: Store, job: Job) -> Preview:
        selections = compare_with_notes(store, scope, job.note).selections
        known = set(read_themes(store))
        changed = [item for item in themes if item not in known]
        lines = [
            f"{item.name}\n{forms_in_words(theme_sentences.theme_forms(store, item, selections))}"
            for item in changed[:_THEMES_PREVIEWED]
        ]
        if rest := changed[_THEMES_PREVIEWED:]:
            lines.append(f"And {count_of(len(rest), 'more theme')}.")
        names = {item.name.lower() for item in known}
        if replaced := [item.name for item in changed if item.name.lower() in names]:
            lines.append(
                f"These replace the study's themes of the same name: {some_of(replaced, NAMED_IN_A_NOTE)}."
            )
        return Preview([*lines, *found.notes], "Save?" if changed else "")

    def run(store: Store, _: Job) -> Outcome[int]:
        saved = editing.import_themes(store, themes)
        return Outcome(f"Saved {count_of(saved, 'new or changed theme')}.", saved)

    return Task(run, "fill", preview)


@operation("Work with themes")
def mark_theme(
    name: ThemeName,
    *,
    code: Codes = (),
    sample: Annotated[
        int | None, About("Only this many posts of each corpus, at random.", label="Posts a side", least=1)
    ] = None,
    seed: Annotated[int, About("The same seed draws the same posts.")] = 1,
    **filters: Unpack[Filters],
) -> Task[int]:
    """Code a theme's sentences, as machine-made excerpts. The code has the theme's name unless you give one."""
    scope = scope_of(filters)

    def run(store: Store, job: Job) -> Outcome[int]:
        selections = compare_with_notes(store, scope, job.note).strictly_filtered
        marked = theme_sentences.mark_theme(
            store, find_theme(store, name), selections, as_names(code), sample, seed
        )
        return Outcome(f"Marked {count_of(marked, 'sentence')}.", marked)

    return Task(run)


@operation("Work with themes", gives_records=True)
def judge(
    name: ThemeName,
    post: Annotated[str | None, argument("A post from the list.")] = None,
    verdict: Annotated[Literal["yes", "no"] | None, argument("Whether it is about the theme.")] = None,
    *,
    limit: Annotated[int, About("How many hits to list.", least=1)] = 20,
    **filters: Unpack[Filters],
) -> Task[list[Record] | None]:
    """List a random sample of a theme's hits, or record whether one fits. `validate` also corrects the share."""
    scope = scope_of(filters)
    if post and not verdict:
        raise UsageError("Say yes or no after the post.")

    def record_verdict(store: Store, _: Job) -> Outcome[list[Record] | None]:
        theme_sentences.judge(store, find_theme(store, name), find_post(store, post or ""), verdict == "yes")
        return Outcome(f"{post}: {verdict}.", None, is_verbatim=True)

    def list_hits(store: Store, job: Job) -> Outcome[list[Record] | None]:
        found = find_theme(store, name)
        comparison = compare_with_notes(store, scope, job.note)
        hits = theme_sentences.hits_to_judge(store, found, [*comparison.reference, *comparison.others])[
            :limit
        ]
        advice = (
            "Judge them in this order, so that they stay a random sample."
            if hits
            else "No hit is left to judge."
        )
        records = [{"id": hit.post.id, "quote": hit.quote} for hit in hits]
        return Outcome("", records, [advice], quotes=[(hit.post, hit.quote) for hit in hits])

    return Task(record_verdict) if post else Task(list_hits, "read")
