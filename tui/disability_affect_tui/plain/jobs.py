"""Loading, collecting, importing and scoring. Questions ask for whatever the line and its options leave out."""

from collections.abc import Callable
from functools import partial

from disability_affect.domain.archives import EITHER
from disability_affect.domain.classifiers import HUB
from disability_affect.domain.collecting import ARCHIVE_CORPUS, open_sets, sets_about
from disability_affect.domain.errors import UsageError
from disability_affect.domain.language import ENGLISH
from disability_affect.ingest import operations as ingest_operations
from disability_affect.ingest.routes import communities
from disability_affect.operations.registry import operations
from disability_affect.present.collecting import ways_in_words
from disability_affect.present.naming import disability_in_words
from disability_affect.score.classifier import HELP as CLASSIFIER_HELP
from disability_affect.score.registry import declared_scorers
from disability_affect_tui.plain.arguments import has_flag, shell_words, split_at_flags
from disability_affect_tui.plain.dialogue import ask, choose, say
from disability_affect_tui.plain.narrowing import show, where
from disability_affect_tui.plain.state import PlainState
from disability_affect_tui.plain.waiting import require_no_job, run_job
from disability_affect_tui.shared.performing import operate
from disability_affect_tui.shared.typed import typed_path, unquoted


def load(state: PlainState, typed: str) -> None:
    folder, flags = split_at_flags(typed)
    work = subcommand(state, "import-paper", *([str(typed_path(folder))] if folder else []), *flags)
    if run_job(state, "Loading the study", work):
        where(state)


def collect(state: PlainState, typed: str) -> None:
    require_no_job(state)
    state.warn_if_due(about_to_import=True)
    sets, flags = split_at_flags(typed)
    names = sets.replace(",", " ").split()
    if flags:
        work = subcommand(state, "collect", *names, *flags)
    else:
        work = partial(operate, state.file, ingest_operations.collect, _what_to_collect(names))
    if run_job(state, "Collecting", work):
        where(state)


def import_file(state: PlainState, typed: str) -> None:
    require_no_job(state)
    name, flags = split_at_flags(typed)
    generated = has_flag(flags, "--generated")
    if has_flag(flags, "--corpus", "--help"):
        files = [str(typed_path(name))] if name and typed_path(name).exists() else shell_words(name)
        work = subcommand(state, "import", *files, *flags)
    else:
        path = typed_path(name or ask("File or folder"))
        corpus = ask("Name for the corpus", path.name.partition(".")[0])
        generated = generated or choose(
            "author", {"real people": False, "a model": True}, default="real people"
        )
        flags += ["--generated"] if generated else []
        work = subcommand(state, "import", str(path), f"--corpus={corpus}", *flags)
    state.warn_if_due(about_to_import=not generated)
    add_posts(state, "The import", work)


def score(state: PlainState, typed: str) -> None:
    require_no_job(state)
    name, flags = split_at_flags(typed)
    others = {f"{item.name}, {item.help}": [item.name] for item in declared_scorers() if not item.by_default}
    menu = {"quick scorers": [], **others, f"{HUB}, {CLASSIFIER_HELP}": [HUB]}
    if name and not name.isdigit() and not any(entry.startswith(name.lower()) for entry in menu):
        scorers = [unquoted(name)]  # such as vader, or a scorer with a model of the user's choice
    else:
        scorers = choose("scorer", menu, name, "quick scorers") if name or not flags else []
    if scorers == [HUB]:
        scorers = [f"{HUB}:{ask('The model, as OWNER/NAME or a folder', '')}"]
        flags = [f"--language={ask('Its languages, as codes with commas', ENGLISH)}", *flags]
    work = subcommand(state, "score", *(f"--scorer={scorer}" for scorer in scorers), *flags)
    run_job(state, "Scoring", work)


def run(state: PlainState, typed: str) -> None:
    words = [] if typed in ("--help", "help") else shell_words(typed)
    if not words:
        say("Type run and a subcommand, as in run funnel reddit. Add --help to hear its options.")
    elif words[0].startswith("-"):
        raise UsageError(f"The subcommand comes first, and {words[0]} is an option. Type run to hear them.")
    elif words[0] in operations() and operations()[words[0]].lane:
        run_job(state, f"The {words[0]} command", subcommand(state, *words))
        return
    require_no_job(state)  # a subcommand could delete or rename what the job is writing
    try:
        state.run_subcommand(state.file, words)
    finally:
        state.catch_up()


def subcommand(state: PlainState, *words: str) -> Callable[[], None]:
    return partial(state.run_subcommand, state.file, words)


def add_posts(state: PlainState, title: str, work: Callable[[], None]) -> None:
    """A corpus that has grown takes its side, unless the user went on reading another one meanwhile."""
    before = {(corpus.name, corpus.stored) for corpus in state.corpora()}
    if not run_job(state, title, work):
        say(state.once("When it has finished, type corpus to choose the new posts."))
    elif grown := [item for item in state.corpora() if (item.name, item.stored) not in before]:
        show(state, state.view.including(state.study, grown[0])[0])


def _what_to_collect(names: list[str]) -> dict[str, object]:
    typed = "-".join(names).lower()
    if typed in communities().keys() - {item.name for item in open_sets()}:
        return _ask_about(typed)
    if names:
        return {"sets": names}
    sources: dict[str, Callable[[], dict[str, object]]] = {
        "the open sets": dict,
        "any subreddit": _ask_for_subreddits,
        "one disability": lambda: _ask_about(
            choose("disability", {disability_in_words(name): name for name in communities()})
        ),
    }
    return choose("source", sources, default="the open sets")()


def _ask_about(disability: str) -> dict[str, object]:
    if sets := sets_about(disability):
        archives, published = ways_in_words(sets, communities()[disability])
        if choose("source", {archives: False, published: True}, default="1"):
            return {"sets": [item.name for item in sets]}
    return {"disability": disability, "source": EITHER, "limit": _ask_for_limit() or None}


def _ask_for_limit() -> str:
    return ask("Posts from each subreddit, or all", "500").lower().removeprefix("all")


def _ask_for_subreddits() -> dict[str, object]:
    answers = {
        "subreddit": ask("Subreddits, with commas, or paper for the six that the paper used"),
        "corpus": ask("Name for the corpus", ARCHIVE_CORPUS),
        "disability": ask("Their disability, or Enter for the subreddit's own", ""),
        "since": ask("First day, such as 2024-12-31, or Enter for any", ""),
        "until": ask("Last day, such as 2024-12-31, or Enter for any", ""),
        "limit": _ask_for_limit(),
    }
    return {name: answer for name, answer in answers.items() if answer}
