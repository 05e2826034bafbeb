"""What makes a large study quick must change no result. Small studies stand in, cut into small steps."""

import os
import re
import threading
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from math import log, sqrt
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from disability_affect.analysis.words import tokens
from disability_affect.analysis.words.log_odds import weigh_terms
from disability_affect.analysis.words.similarity import closest_posts
from disability_affect.coding.marking import mark
from disability_affect.coding.store.reading_list import set_read
from disability_affect.curate.rules import read_rules
from disability_affect.domain.errors import StudyError
from disability_affect.domain.filters import Filter, Selection, Sort
from disability_affect.domain.measures import Score
from disability_affect.domain.paper_measures import SENTIMENT
from disability_affect.domain.text import words_of
from disability_affect.runtime.jobs import Cancelled, Job
from disability_affect.runtime.workers import WORTH_WORKERS, WorkerPool
from disability_affect.score.registry import default_scorers
from disability_affect.store.file.corpus_changes import delete_corpus
from disability_affect.store.queries import searching
from disability_affect.store.queries.matching import lacks_scores, matching_keys
from disability_affect.store.tables.corpora import all_corpora, find_corpus
from disability_affect.store.tables.posts import read_posts
from seeded_posts import seeded_posts
from support import AWKWARD, add_corpus, exploring, make_study

TEXTS = list(seeded_posts(90))


@pytest.fixture
def small_steps(monkeypatch):
    monkeypatch.setattr(tokens, "POSTS_A_BLOCK", 4)
    monkeypatch.setattr(searching, "_LONGEST_STRETCH", 9)
    monkeypatch.setattr(searching, "_FIRST_STRETCH", 4)


def selection(study, name, **wanted):
    return Selection(find_corpus(study, name), Filter(**wanted))


def keys_of(study, selected):
    return matching_keys(study, selected, Sort()).tolist()


@pytest.mark.slow
def test_workers_give_the_scores_of_one_process(study):
    texts = [AWKWARD, *(text[:80] for text in seeded_posts(WORTH_WORKERS))]
    add_corpus(study, "posts", texts)
    for post in read_posts(study, range(1, len(texts) + 1)):
        assert post.scores == {
            item.name: Score(item.measure, item.score(post.text)) for item in default_scorers()
        }


def test_a_worker_that_fails_or_dies_is_reported():
    with WorkerPool(Job()) as workers:
        with pytest.raises(ValueError, match="invalid literal"):
            list(workers.map(int, ["1", "one"], WORTH_WORKERS))
        with pytest.raises(StudyError, match="ended unexpectedly"):
            list(workers.map(os._exit, [1], WORTH_WORKERS))


def test_what_a_worker_prints_reaches_neither_its_results_nor_the_screen(capfd):
    with WorkerPool(Job()) as workers:
        assert list(workers.map(print, ["noise" * 9000] * 3, WORTH_WORKERS)) == [None] * 3
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "cue", ["cp", r"c\w+", "(?<=my )cp", "[[:alpha:]]p", "c{,2}p", "(c|d)p?+", "[^.!?]*day"]
)
@pytest.mark.filterwarnings("ignore:Possible nested set")
def test_ruling_texts_out_early_changes_no_label(cue, monkeypatch):
    Path("rules.toml").write_text(f"[activities]\nown = ['{cue}']")
    texts = [*TEXTS, AWKWARD, "I have my CP", "I’m Deaf a]p \ud800", "p", ""]
    both = [read_rules(), read_rules(Path("rules.toml"))]
    quick = [rules.labels(texts) for rules in both]
    monkeypatch.setattr("disability_affect.curate.cues._candidates", lambda *_: None)
    assert quick == [rules.labels(texts) for rules in both]
    assert any(activity.values for _, activity in quick[1])


def test_a_search_in_steps_finds_what_a_scan_finds_and_follows_the_study(study, small_steps):
    add_corpus(study, "other", ["A friend."] * 3, score=False)
    add_corpus(study, "posts", TEXTS[:60], score=False)
    expected = [key for key, text in enumerate(TEXTS, 4) if "friend" in text.lower()]
    steps = []
    while (
        reached := searching.search_further(study, selection(study, "posts", search="Friend"), 1e-9)
    ).unfinished:
        steps.append(reached)
    assert len(steps) > 3 and all(a.unfinished.share < b.unfinished.share < 1 for a, b in pairwise(steps))
    for step in steps:
        assert keys_of(study, step) == [key for key in expected if key <= step.unfinished.last_key]
    add_corpus(study, "posts", TEXTS, score=False)
    assert keys_of(study, reached) == expected
    delete_corpus(study, reached.corpus, set())
    add_corpus(study, "posts", ["No."] * 5 + ["Friendly."], score=False)  # the same keys, with other texts
    assert keys_of(study, selection(study, "posts", search="Friend")) == [9]


def test_a_search_for_a_post_without_a_score_stops_at_the_first(study, small_steps):
    add_corpus(study, "posts", TEXTS[:30])
    add_corpus(study, "posts", [*TEXTS[:30], "A zebra.", *TEXTS[30:]], score=False)
    zebra, nothing = (
        replace(selection(study, "posts", search=word), scorers=((SENTIMENT, "vader"),))
        for word in ("zebra", "okapi")
    )
    assert not lacks_scores(study, nothing, SENTIMENT)
    assert lacks_scores(study, zebra, SENTIMENT)
    reached = searching.search_further(study, zebra, 0).unfinished
    assert lacks_scores(study, zebra, SENTIMENT)
    assert reached and searching.search_further(study, zebra, 0).unfinished == reached


def test_coding_keeps_remembered_lists_and_reading_does_not_go_stale(study):
    add_corpus(study, "posts", TEXTS[:3])
    everything, unread = selection(study, "posts"), selection(study, "posts", reading=("unread",))
    before = matching_keys(study, everything, Sort())
    assert keys_of(study, unread) == [1, 2, 3]
    mark(study, read_posts(study, [1])[0], (0, 4))
    set_read(study, 2, True)
    assert matching_keys(study, everything, Sort()).base is before.base and keys_of(study, unread) == [1, 3]


def test_cancelling_stops_a_query_that_would_never_end(study):
    job = Job()
    threading.Timer(0.2, job.cancel).start()
    with pytest.raises(Cancelled), study.reading_for(job), study.snapshot():
        study.rows("SELECT sum(hash(range)) FROM range(1e15::BIGINT)")
    with study.transaction():
        assert study.value("SELECT 1") == 1


@given(st.text(st.sampled_from("ab É'’_1²İ\u0301漢.\n😀") | st.characters(max_codepoint=0x52F)))
def test_polars_and_python_cut_the_same_words(text):
    assert tokens.text_series([text]).str.extract_all(tokens.WORD).to_list() == [words_of(text)]


@pytest.mark.slow
def test_words_counted_in_steps_equal_a_plain_count(study, small_steps):
    nameless = [
        re.sub("Alex|Bertie|Heli|@HuggingFace", "fine", text) for text in TEXTS
    ]  # authors' names are withheld
    sides = {"a": [*nameless[:50], AWKWARD, "it's  so ''so, so"], "b": nameless[50:]}
    for name, texts in sides.items():
        add_corpus(study, name, texts, score=False)
    steps = []
    while not steps or not steps[-1].finished:
        steps.append(
            weigh_terms(study, [selection(study, "a")], [selection(study, "b")], 10**6, None, True, seconds=0)
        )
    assert [step.posts_counted for step in steps[:2]] == [8, 16] and steps[-1].posts == 92

    def phrases(text):
        runs = re.findall(r"\w+(?:(?:'| +)\w+)*", text.replace("İ", "I").lower().replace("’", "'"))
        return [" ".join(pair) for run in runs for pair in pairwise(run.split())]

    expected = {}
    for terms_of in (words_of, phrases):
        a, b = (Counter(term for text in texts for term in terms_of(text)) for texts in sides.values())
        holders = {
            side: Counter(term for text in sides[side] for term in set(terms_of(text))) for side in sides
        }
        size_a, size_b = 2 * a.total() + b.total(), a.total() + 2 * b.total()
        for term, prior in (a + b).items():
            x, y = a[term] + prior, b[term] + prior
            z = (log(x / (size_a - x)) - log(y / (size_b - y))) / sqrt(1 / x + 1 / y)
            posts = [holders[side][term] for side in sides]
            if z and posts[z < 0] >= 3:
                expected[term] = (pytest.approx(z), a[term], b[term], *posts)
    assert {
        item.term: (item.z, item.count_a, item.count_b, item.posts_a, item.posts_b)
        for item in steps[-1].found
    } == expected


def test_the_closest_posts_in_steps_end_as_those_found_at_once(study, monkeypatch):
    add_corpus(study, "posts", TEXTS, score=False)
    (post,), among = read_posts(study, [7]), selection(study, "posts")
    (at_once,) = closest_posts(study, post, [among], 5, Job())
    monkeypatch.setattr(tokens, "POSTS_A_BLOCK", 1)
    steps = list(closest_posts(study, post, [among], 5, Job()))
    assert [(step.posts_compared, step.finished) for step in steps] == [(1, False), (10, False), (89, True)]
    assert [replace(match, similarity=pytest.approx(match.similarity)) for match in at_once.matches] == steps[
        -1
    ].matches


@pytest.mark.slow
async def test_unfinished_work_is_called_so_and_can_be_stopped_and_carried_on(db, small_steps, monkeypatch):
    make_study(db, people=TEXTS[:60], model=TEXTS[60:])
    slowed, step = threading.Event(), searching._search_a_stretch
    monkeypatch.setattr(searching, "_search_a_stretch", lambda *given: (slowed.wait(0.4), step(*given)))
    async with exploring(db) as ui:
        ui.app.set_view(replace(ui.app.view, filter=Filter(search="friend")))
        await ui.until(lambda: "so far" in ui.screen and "esc to stop" in ui.screen)
        await ui.press("escape")
        assert "Stopped: esc carries on" in ui.screen and "Positive … vs …" in ui.screen
        await ui.press("app.page_tone")
        assert "n = " not in ui.screen and "This follows the search" in ui.screen
        slowed.set()
        await ui.press("escape")
        assert f"n = {sum('friend' in text.lower() for text in TEXTS[:60])} " in ui.screen
        await ui.press("x")
        ui.app.set_view(replace(ui.app.view, paused=True))
        await ui.press("app.page_words")
        assert "Provisional: counted" in ui.screen
        await ui.press("escape")
        assert "Provisional" not in ui.screen and "▇" in ui.screen
        monkeypatch.setattr("disability_affect.compare.comparing._MOST_WHILE_WAITING", 30)
        await ui.press("words.audit")
        assert "random 1 in 2 of the posts of people" in ui.screen


@pytest.mark.parametrize("large_from", [0, 3, 100])
def test_the_shortcuts_for_a_whole_corpus_allow_for_gaps_and_missing_labels(large_from, study, monkeypatch):
    monkeypatch.setattr("disability_affect.store.tables.corpora._WORTH_OWN_QUERIES", large_from)
    add_corpus(study, "gap", "ab", score=False)
    add_corpus(study, "whole", "abc", score=False, activity="events")
    add_corpus(study, "gap", "abcd", score=False, disability=("blindness",))
    add_corpus(study, "dropped", "abc", score=False)
    with study.transaction():
        study.rows("UPDATE posts SET excluded = true WHERE post_key = 9")
    assert {
        item.name: (
            item.has_disability,
            item.has_activity,
            matching_keys(study, Selection(item, Filter()), Sort()).tolist(),
        )
        for item in all_corpora(study)
    } == {
        "gap": (True, False, [1, 2, 6, 7]),
        "whole": (False, True, [3, 4, 5]),
        "dropped": (False, False, [8, 10]),
    }
