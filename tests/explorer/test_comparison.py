"""One comparison serves every tab. The small studies are model-written."""

import threading
from random import Random

import pytest

from disability_affect.compare.paging import position_of, read_page
from disability_affect.compare.sides import side_by_side
from disability_affect.domain.comparison import Scope
from disability_affect.domain.filters import Filter, Sort
from disability_affect.results import findings_between
from disability_affect.score.vader import score_sentiment
from disability_affect.store.tables.posts import find_post
from disability_affect_tui.explorer.actions import ACTIONS_BY_ID
from disability_affect_tui.explorer.tabs.findings import page
from disability_affect_tui.explorer.widgets.bars import Bar
from support import add_corpus, exploring, make_study, opened_store

AUTISM = {"disability": ("autism",)}
LONG_POST = "Nothing yet. " * 300 + "My doctor was late. Then I ate. The nurse was kind."


@pytest.fixture
def two_sources(db):
    with opened_store(db) as store:
        add_corpus(store, "forum", [LONG_POST, "A calm day.", "My doctor left."], **AUTISM)
        add_corpus(store, "blog", ["The bus came.", "It rained."], disability=("adhd",))
        add_corpus(store, "first", ["The bus is a joy.", "What a journey."], "generated", **AUTISM)
        add_corpus(store, "second", ["My doctor is a joy."], "generated", **AUTISM)


@pytest.mark.parametrize("sort", [Sort(), Sort("compound", True), Sort("compound")])
@pytest.mark.parametrize("search", ["", "day"])
def test_several_corpora_page_as_one_list(study, sort, search):
    rng = Random(0)
    words = "good bad awful great day night calm sad".split()
    texts = {
        name: [" ".join(rng.choices(words, k=4)) for _ in range(size)]
        for name, size in (("a", 7), ("b", 1), ("c", 9))
    }
    for name, own in texts.items():
        add_corpus(study, name, own)
    expected = [
        (f"{name}/{n}", text)
        for name, own in texts.items()
        for n, text in enumerate(own, 1)
        if search in text
    ]
    if sort != Sort():
        expected.sort(key=lambda post: score_sentiment(post[1])["compound"] * (-1 if sort.descending else 1))
    pool = side_by_side(study, ((), ()), Scope(Filter(search))).left.pool
    for position, (post_id, _) in enumerate(expected):
        page = read_page(study, pool, sort, position, reach=2)
        assert page.total == len(expected) and position in page.posts
        assert all(post.id == expected[at][0] for at, post in page.posts.items())
        assert position_of(study, pool, sort, find_post(study, post_id).key) == position


def test_a_corpus_without_labels_does_not_count_for_every_disability(two_sources, study):
    add_corpus(study, "unlabelled", ["One.", "Two."])
    sides = side_by_side(study, ((), ()), Scope(Filter(disability=["autism"])))
    assert read_page(study, sides.left.pool, Sort()).total == 3


async def test_the_bar_names_both_sides_warns_and_keeps_a_saved_reference(two_sources, db, cli):
    async with exploring(db) as ui:
        assert "Real authors: all (5)  against: first (2)  about: anyone" in ui.screen
        assert "Not the same people: only real authors wrote about ADHD." in ui.screen
        await ui.press("j", "j", "j")
        assert "4 of 5 · Real · blog" in ui.screen
        await ui.press("f", "a", "enter")  # ADHD would come first in the alphabet
        assert "all (3)  against: first (2)  about: autism" in ui.screen and "same people" not in ui.screen
        await ui.press("f", "down", "s", "enter", "2")
        assert "Posts: second (1)  against: first (2)" in ui.screen and "by second" in ui.prose
    cli("set-reference", "blog")
    async with exploring(db) as ui:
        assert "Real authors: blog (2)" in ui.screen


async def test_a_theme_opens_at_its_sentence_and_one_key_goes_to_the_next(two_sources, db):
    def match():
        start, end = ui.left.text.shown.match
        return ui.left.post.text[start:end]

    async with exploring(db) as ui:
        await ui.press("app.page_themes")
        chart = ui.app.page.chart
        chart.highlighted = [row.name for row in chart.rows].index("health care")
        await ui.press("enter")
        assert (
            match() == "My doctor was late." and "doctor was late" in ui.prose and "match 1 of 2" in ui.screen
        )
        await ui.press("t", "v")
        assert match() == "The nurse was kind." and ui.left.text.passage == ui.left.text.shown.match
        await ui.press("escape", "t")
        assert match() == "My doctor left."
        await ui.press("t")
        assert "That was the last match" in ui.said
        await ui.press("m", "enter")
        assert ui.app.study.excerpts()["quote"].to_list() == ["My doctor left."]
        await ui.press("escape")
        assert ui.app.page.id == "themes" and "theme:" not in ui.screen and chart.chosen.name == "health care"


async def test_an_empty_side_offers_the_models_that_match_and_the_closest_posts(two_sources, db):
    async with exploring(db) as ui:
        await ui.press("slash", *"doctor", "enter", "tab")
        assert "No post by first matches" in ui.screen and "1 in second" in ui.screen
        await ui.press("enter", "enter")
        assert ui.right.post.id == "second/1"
        await ui.press("f", "down", "down", "left", "enter", "slash", "ctrl+u", *"came", "enter")
        await ui.press("enter", "enter", "enter")
        assert ui.right.post.text == "The bus is a joy." and not ui.app.view.filter.search


async def test_a_page_says_that_it_is_loading_and_never_shows_the_last_answer_meanwhile(
    two_sources, db, monkeypatch
):
    async with exploring(db) as ui:
        await ui.press("2")
        assert "2 by first" in ui.prose
        may_go_on = threading.Event()
        monkeypatch.setattr(
            page, "findings_between", lambda *given: may_go_on.wait(30) and findings_between(*given)
        )
        ui.app.set_view(ui.app.view.with_side(1, "second"))
        await ui.until(lambda: "Working this out" in ui.prose and "Updating" in ui.screen)
        assert "first" not in ui.screen
        may_go_on.set()
        await ui.settle()
        assert "1 by second" in ui.prose


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("Word", "app.export_quotes"),
        ("prompt", "app.find_prompt"),
        ("which prompt", "app.page_prompts"),
        ("nvivo", "app.export_project"),
        ("new study", "app.studies"),
    ],
)
async def test_the_menu_finds_things_by_users_words(db, typed, found):
    async with exploring(db) as ui:
        await ui.press("space")
        await ui.type(typed)
        assert ui.app.screen.table.shown[0][2] == ACTIONS_BY_ID[found].help


@pytest.mark.parametrize(
    ("kind", "shown"),
    [("quotes", {"Format", "Layout"}), ("project", {"Emoji"}), ("table", {"Format"})],
)
async def test_an_export_shows_only_the_options_that_apply(two_sources, db, kind, shown):
    async with exploring(db) as ui:
        await ui.press("j", "m", "enter", f"app.export_{kind}")
        assert {
            label for label in ("Format", "Layout", "Emoji", "Keep column") if label in ui.screen
        } == shown


async def test_an_idle_explorer_draws_nothing_under_a_dialog(db, monkeypatch):
    make_study(db, people=["A day."], model=["A night."])
    async with exploring(db) as ui:
        await ui.press("slash")
        refreshed = []
        monkeypatch.setattr(Bar, "refresh", lambda bar, *_, **__: refreshed.append(bar))
        ui.app.redraw_bars()
        assert refreshed == []
        ui.app.tab_bar.is_first_start = not ui.app.tab_bar.is_first_start
        ui.app.redraw_bars()
        assert refreshed == [ui.app.tab_bar]
