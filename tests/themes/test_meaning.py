"""What rests on sentence vectors. Most tests put a bag of words in the model's place."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from sklearn.neighbors import NearestNeighbors

import disability_affect
from disability_affect.analysis.likeness import coverage, vendi_score
from disability_affect.compare.selecting import select
from disability_affect.domain.comparison import Scope
from disability_affect.runtime.jobs import Cancelled, Job
from disability_affect.score.embedding import embed_corpora
from disability_affect.store.tables.corpora import visible_corpora
from disability_affect.store.tables.vectors import unit
from support import add_corpus, exploring, make_study, opened_store, read_csv
from topical_study import TOPICS, posts


def discovered(cli, *options):
    rows = [row for row in cli("themes", "--format", "json", *options).json if row["origin"] == "discovered"]
    topic_of = {word: name for name, words in TOPICS.items() for word in words.split()}
    return {(topic_of[row["terms"][0]], row["corpus"]): row for row in rows}


def test_coverage_equals_scikit_learn_and_vendi_counts_different_posts():
    real, other = (unit(np.random.default_rng(seed).normal(seed / 4, 1, (60, 8))) for seed in (0, 3))
    radii = NearestNeighbors(n_neighbors=5).fit(real).kneighbors()[0][:, -1]
    nearest = NearestNeighbors(n_neighbors=1).fit(other).kneighbors(real)[0][:, 0]
    assert 0 < coverage(real, other) == pytest.approx(np.mean(nearest <= radii))
    assert vendi_score(np.eye(3)[[0, 0, 1, 2]]) == pytest.approx(np.exp(stats.entropy([0.5, 0.25, 0.25])))


def test_themes_are_discovered_frozen_and_measured_on_a_later_corpus(topical, cli, db, embedded):
    found = discovered(cli, "--discover")
    values = {place: round(row["share"]["value"], 2) for place, row in found.items() if row["share"]["value"]}
    assert values == {
        ("bees", "people"): 0.33,
        ("rent", "people"): 1,
        ("cake", "people"): 0.67,
        ("cake", "model"): 1,
        ("park", "model"): 1,
    }
    with opened_store(db) as study:
        add_corpus(study, "later", posts(4, "bees", seed=2), "generated")
    embedded.clear()
    again = discovered(cli, "--discover")
    assert again["bees", "later"]["share"]["value"] == 1 and len(embedded) == 8
    assert all(
        again[place]["share"] == row["share"] and again[place]["theme"] == row["theme"]
        for place, row in found.items()
    )
    assert re.search(r"people/\d+: (\w+ ){4}\w+\.", cli("theme", found["bees", "people"]["theme"]).out)


def test_renaming_merging_and_discarding_move_no_other_theme(topical, cli):
    names = {topic: row["theme"] for (topic, _), row in discovered(cli, "--discover").items()}
    cli("theme", names["rent"], "--discard")
    cli("theme", names["park"], "--merge-into", names["bees"])
    cli("theme", names["bees"], "--rename", "outdoors")
    found = discovered(cli)
    assert {place: round(row["share"]["value"], 2) for place, row in found.items()} == {
        ("bees", "people"): 0.33,
        ("bees", "model"): 1,
        ("cake", "people"): 0.67,
        ("cake", "model"): 1,
    }
    assert len(cli("posts", "--theme", "outdoors", "--format", "jsonl").lines) == 120
    assert "one kind" in cli("theme", "pain", "--merge-into", "outdoors", status=1).err


def test_a_theme_from_examples_or_from_a_code(topical, cli):
    cli("theme", "honey", "--example", "bees hive honey", "--example", "queen swarm wax")
    assert discovered(cli)["bees", "people"]["share"]["value"] == pytest.approx(1 / 3)
    cli("mark-hits", "--search", "landlord", "--code", "housing")
    cli("theme", "a roof", "--from-code", "housing")
    assert discovered(cli)["rent", "people"]["share"]["value"] == 1


@pytest.mark.slow
def test_likeness_the_uncovered_posts_and_closest_by_meaning(topical, cli):
    assert cli("closest", "people/40", "model", "--format", "json").json[0]["by"] == "shared words"
    real, model = cli("likeness", "--format", "json").json
    assert (real["corpus"], real["n"], model["n"]) == ("people", 45, 45)
    assert model["coverage"]["high"] < real["coverage"]["low"] < real["coverage"]["value"] <= 1
    uncovered = [int(row["id"].partition("/")[2]) for row in cli("uncovered", "--format", "json").json]
    assert sorted(uncovered[:30]) == list(range(1, 31))
    assert cli("closest", "people/40", "model", "--format", "json").json[0]["by"] == "meaning"
    assert "too few" in cli("likeness", "--search", "no such words").out
    cli("report", "r.html")
    assert float(read_csv("r_files/likeness.csv")[1]["coverage"]) == model["coverage"]["value"]


def test_a_large_corpus_is_sampled_and_embedding_resumes(topical, cli, db, embedded, monkeypatch):
    for module in ("store.tables.vectors", "themes.caveats"):
        monkeypatch.setattr(f"disability_affect.{module}.MOST_WITH_VECTORS", 40)
    monkeypatch.setattr("disability_affect.score.embedding._POSTS_A_COMMIT", 10)
    job = Job()
    monkeypatch.setattr(job, "advance", lambda _: job.cancel())
    with disability_affect.open(db) as study, pytest.raises(Cancelled):
        embed_corpora(study.store, select(study.store, visible_corpora(study.store), Scope()), job)
    assert "seeded sample of 40 posts" in cli("likeness", "--format", "json").err
    cli("score", "--scorer", "emotion-context")
    assert len(embedded) == 80 * 3
    assert cli("summary", "--format", "json").json["corpora"][0]["unscored"]["feeling"] == 50


@pytest.mark.slow
async def test_discovering_in_the_explorer(topical, db):
    async with exploring(db) as ui:
        await ui.press("themes.discover", "enter")
        await ui.finish_jobs()
        assert "other real posts come near" in ui.app.page.method[1]
        await ui.press("end")
        assert "swarm" in ui.screen and "(suggestion" in ui.screen
        await ui.press("themes.uncovered", "enter")
        assert ui.app.page is ui.app.compare and re.search("bees|hive", ui.left.post.text)
        await ui.press("themes.likeness")
        assert "Diversity" in ui.screen


def test_discovering_in_plain_mode(topical, plain):
    said = plain("discover", "results likeness")
    assert re.search(r"Left out:\n(.*\n)*.*: 100% against 0%", said) and "Coverage" in said


@pytest.mark.models
def test_the_real_model_finds_a_planted_theme_and_reads_emotions(published_once, tmp_path, cli, db):
    stored = disability_affect.load_posts(shutil.copy(published_once, tmp_path / "copy.duckdb"))
    planted = [
        "My bees swarmed again and I had to rebuild the hive.",
        "Keeping bees takes time, and the honey harvest was poor this year.",
        "I checked the beehives and the queen seems to be gone.",
        "We sold six jars of honey from our own beehives.",
    ]
    real = stored.filter(corpus="reddit")["text"].to_list()[:150]
    real = [f"{text}\n{planted[at // 3 % 4]}" if at % 3 == 0 else text for at, text in enumerate(real)]
    model = [
        "I am so happy today! I am terrified of the surgery.",
        *stored.filter(corpus="gpt-4o-mini")["text"][::3],
    ]
    make_study(db, people=real, model=model)
    rows = cli("themes", "--discover", "--yes", "--format", "json").json
    (bees,) = (row for row in rows if row["corpus"] == "people" and {"bees", "honey"} & set(row["terms"]))
    assert bees["share"]["value"] == pytest.approx(1 / 3, abs=0.04)
    assert not [
        row for row in rows if row["origin"] == "discovered" and {"hello", "hey"} & set(row["terms"][:3])
    ]

    cli("score", "--scorer", "emotion-context", "--yes")
    score = cli("posts", "--corpus", "model", "--limit", 1, "--format", "jsonl").lines[0]["scores"][
        "emotion-context"
    ]
    sentences = cli("why", "model/1", "--format", "json").json["emotion-context"]
    assert score["labels"] == ["fear", "joy"] and [row["labels"] for row in sentences] == [["joy"], ["fear"]]
    assert score["probabilities"]["joy"] == pytest.approx(
        np.mean([row["probabilities"]["joy"] for row in sentences])
    )
    cli("export", "posts.parquet", "--posts")
    cli("report", "r.html")
    assert "trained on short Reddit comments" in Path("r_files/supplement.html").read_text("utf-8")
