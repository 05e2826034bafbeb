"""Turning imported posts into a corpus: screening, sampling, review decisions and labels."""

from collections import Counter
from collections.abc import Callable
from typing import Annotated, Literal

from disability_affect.curate import added_disabilities, labelling, review, screening
from disability_affect.curate.own_voices import screen_by_rules
from disability_affect.curate.rules import Rules as LabelRules
from disability_affect.curate.rules import read_rules, study_rules
from disability_affect.domain.connection import Connection
from disability_affect.domain.errors import OptionName, UsageError
from disability_affect.domain.records import Corpus
from disability_affect.export import decisions as exporting
from disability_affect.ingest import decisions as importing
from disability_affect.models.providers.choose import choose_provider
from disability_affect.models.providers.provider import Provider
from disability_affect.operations.declaration import Outcome, Preview, Task, operation, said
from disability_affect.operations.model_options import Safety
from disability_affect.operations.options import (
    About,
    BaseUrl,
    Concurrency,
    CorpusName,
    File,
    KeyEnv,
    Names,
    Overwrite,
    PerMinute,
    PostId,
    Rules,
    Yes,
    argument,
    as_names,
    as_optional_path,
    as_path,
    comma_separated,
)
from disability_affect.present.added_disabilities import added_in_words, finds_in_words, removed_in_words
from disability_affect.present.curation import (
    answers_in_words,
    decisions_imported,
    labelled_in_words,
    labels_in_words,
    privacy_notice,
    review_sample_in_words,
    screened_by_rules,
)
from disability_affect.runtime.jobs import Job
from disability_affect.store.database import Store
from disability_affect.store.tables.corpora import named_corpus
from disability_affect.store.tables.curation import clear_review_sample, unscreened_keys
from disability_affect.store.tables.posts import find_post

Model = Annotated[str | None, About("Ask this model instead of applying the rules.")]


@operation("Screen and label them", lane="import")
def screen(
    corpus: CorpusName,
    *,
    model: Model = None,
    rules: Rules = None,
    base_url: BaseUrl = None,
    key_env: KeyEnv = None,
    safety: Safety = None,
    concurrency: Concurrency = Connection.concurrency,
    per_minute: PerMinute = None,
    undecided: Annotated[bool, About("Ask again about the undecided posts.")] = False,
    yes: Yes = False,
) -> Task[None]:
    """Keep the posts whose authors speak of their own disability, by rules or by a model."""
    if model:
        provider = choose_provider(Connection(model, base_url, key_env, safety, concurrency, per_minute))
        return _asking_a_model(
            "Screen",
            corpus,
            provider,
            lambda store, found: len(unscreened_keys(store, found.key, undecided)),
            lambda store, found, job: screening.screen(
                store, found, provider, job, undecided_again=undecided
            ),
        )
    if base_url or key_env or undecided:
        raise UsageError("That option is for screening by a model. Name one with ", OptionName("model"), ".")
    chosen = _rules_of_a_study(rules)

    def run(store: Store, job: Job) -> Outcome[None]:
        return said(
            screened_by_rules(screen_by_rules(store, _real_corpus(store, corpus), chosen(store), job))
        )

    return Task(run, title=f"Screen {corpus}")


@operation("Screen and label them", lane="import")
def label(
    corpus: CorpusName,
    *,
    rules: Rules = None,
    model: Model = None,
    base_url: BaseUrl = None,
    key_env: KeyEnv = None,
    safety: Safety = None,
    concurrency: Concurrency = Connection.concurrency,
    per_minute: PerMinute = None,
    yes: Yes = False,
) -> Task[None]:
    """Estimate each post's disabilities and activity. Your own corrections stay."""
    chosen = _rules_of_a_study(rules)
    if model:
        provider = choose_provider(Connection(model, base_url, key_env, safety, concurrency, per_minute))
        return _asking_a_model(
            "Label",
            corpus,
            provider,
            lambda store, _: len(labelling.keys_for_model(store, _real_corpus(store, corpus))),
            lambda store, found, job: labelling.label_by_model(store, found, provider, chosen(store), job),
        )

    def run(store: Store, job: Job) -> Outcome[None]:
        return said(
            labelled_in_words(
                labelling.label_by_rules(store, _real_corpus(store, corpus), chosen(store), job)
            )
        )

    return Task(run, title=f"Label {corpus}")


def _rules_of_a_study(file: File | None) -> Callable[[Store], LabelRules]:
    path = as_optional_path(file)
    if path:
        read_rules(path)  # a faulty file is reported before a job starts
    return lambda store: study_rules(store, path)


@operation("Screen and label them", lane="import", dry_run="Show whom it finds, and save nothing.")
def add_disability(
    name: Annotated[str, argument("A short name, such as stuttering. Adding it again replaces its words.")],
    *,
    words: Annotated[Names, About('What its authors call it, such as "stutter, stammer".', "WORDS")],
    persona: Annotated[str | None, About('For generating posts. Default: "a person with NAME".')] = None,
    yes: Yes = False,
) -> Task[None]:
    """Add a disability of your own from a few words, and label the real posts whose authors name it."""
    disability = added_disabilities.drafted(name, comma_separated(words), persona)

    def preview(store: Store, job: Job) -> Preview:
        finds = added_disabilities.search(store, disability, job)
        return Preview(finds_in_words(disability, finds), f"Save {disability.name}?", quotes=finds.quotes)

    def run(store: Store, job: Job) -> Outcome[None]:
        return said(added_in_words(disability, added_disabilities.add(store, disability, job)))

    return Task(run, "fill", preview, title=f"Add {disability.name}")


@operation("Screen and label them")
def remove_disability(name: Annotated[str, argument("One that you added.")]) -> Task[None]:
    """Remove a disability that you added, and the labels that its words gave. Your own corrections stay."""

    def run(store: Store, _: Job) -> Outcome[None]:
        disability = added_disabilities.named(store, name)
        return said(removed_in_words(disability, added_disabilities.remove(store, disability)))

    return Task(run)


def _real_corpus(store: Store, name: str) -> Corpus:
    corpus = named_corpus(store, name)
    labelling.require_real(corpus)
    return corpus


def _asking_a_model(
    verb: Literal["Screen", "Label"],
    corpus: str,
    provider: Provider,
    count_posts: Callable[[Store, Corpus], int],
    ask: Callable[[Store, Corpus, Job], Counter[str]],
) -> Task[None]:
    def preview(store: Store, job: Job) -> Preview:
        if not (posts := count_posts(store, named_corpus(store, corpus))):
            return Preview(nothing_to_do="A model has been asked about every post already.")
        lines = [*provider.prepare(job), privacy_notice(provider.model, provider.remote_host, posts)]
        if provider.remote_host:
            return Preview(lines, "Send them?", is_irreversible=True)
        return Preview(lines, "Start?")

    def run(store: Store, job: Job) -> Outcome[None]:
        found = named_corpus(store, corpus)
        if provider.remote_host and not job.is_agreed and (posts := count_posts(store, found)):
            notice = privacy_notice(provider.model, provider.remote_host, posts)
            raise UsageError("Real posts are sent only if you add ", OptionName("yes"), f". {notice}")
        return said(answers_in_words(provider.model, ask(store, found, job), verb == "Screen"))

    return Task(run, "change", preview, title=f"{verb} {corpus}", lane="generate")


@operation("Screen and label them")
def sample(
    corpus: CorpusName,
    *,
    size: Annotated[
        Names, About("N for each subreddit, or NAME=N. Default: 220 and disability=450.", "N", label="Sizes")
    ] = (),
    seed: Annotated[int, About("The same seed draws the same posts.", least=0, most=2**31 - 1)] = 1,
    screened_out: Annotated[bool, About("Also draw from what screening dropped.")] = False,
    clear: Annotated[bool, About("Take the sample back.")] = False,
) -> Task[None]:
    """Draw a seeded random sample from each subreddit. It replaces an earlier one."""

    def run(store: Store, _: Job) -> Outcome[None]:
        found = named_corpus(store, corpus)
        if clear:
            clear_review_sample(store, found.key)
            return said("There is no sample now.")
        drawn = review.draw_review_sample(store, found, as_names(size), seed, screened_out)
        return said(review_sample_in_words(drawn, seed))

    return Task(run)


@operation("Screen and label them")
def decide(
    post: PostId,
    verdict: Annotated[Literal["keep", "drop", "unsure", "undo"], argument("undo takes a decision back.")],
    *,
    reviewer: Annotated[str, About("The reviewer's name.")],
    settle: Annotated[bool, About("Settle a disagreement: this overrides all.")] = False,
) -> Task[None]:
    """Record a reviewer's decision on a post."""

    def run(store: Store, _: Job) -> Outcome[None]:
        review.decide(store, find_post(store, post), reviewer, None if verdict == "undo" else verdict, settle)
        return said(f"{post}: {verdict}, by {reviewer}.")

    return Task(run)


@operation("Screen and label them")
def export_decisions(
    corpus: CorpusName,
    file: Annotated[File, argument("It holds ids, and no post's text.")],
    *,
    reviewer: Annotated[str | None, About("Only this reviewer's. Default: everyone's.")] = None,
    overwrite: Overwrite = False,
) -> Task[None]:
    """Write the review decisions as CSV, for a colleague."""

    def run(store: Store, _: Job) -> Outcome[None]:
        exporting.export_decisions(store, named_corpus(store, corpus), as_path(file), reviewer, overwrite)
        return said(f"Saved {file}")

    return Task(run, "read")


@operation("Screen and label them")
def import_decisions(
    corpus: CorpusName, file: Annotated[File, argument("Your colleague must have imported the same posts.")]
) -> Task[None]:
    """Add a colleague's review decisions."""

    def run(store: Store, job: Job) -> Outcome[None]:
        counts = importing.import_decisions(store, named_corpus(store, corpus), as_path(file), job)
        return said(decisions_imported(*counts))

    return Task(run)


@operation("Screen and label them")
def correct(
    post: PostId,
    *,
    disability: Annotated[Names, About('May be repeated. "" means none.')] = (),
    activity: Annotated[Names, About('May be repeated, the main one first. "" means none.')] = (),
) -> Task[None]:
    """Correct a post's labels. Without options, show where they and its screening verdict came from."""

    def run(store: Store, _: Job) -> Outcome[None]:
        found = find_post(store, post)
        if disability or activity:
            labelling.correct(store, found, as_names(disability) or None, as_names(activity) or None)
        lines = labels_in_words(found, *labelling.labels_and_verdicts(store, found))
        return Outcome("\n".join(lines), None, is_verbatim=True)

    return Task(run)
