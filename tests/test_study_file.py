import subprocess
import sys

import duckdb
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from disability_affect.records import NewPost
from disability_affect.store import migrations
from disability_affect.store.corpora import all_corpora
from disability_affect.store.opening import open_study
from disability_affect.store.posts import add_posts, read_posts
from support import AWKWARD, add_corpus, make_study

COMMANDS = [["posts"], ["summary"], ["score"], ["mark", "a/1"], ["export", "out.csv"], ["import-paper"]]


@pytest.mark.parametrize("name", ["notes.csv", "notes.duckdb", "notes.json", "notes.parquet"])
def test_a_file_that_is_not_a_study_is_left_alone(name, tmp_path, cli):
    (tmp_path / name).write_text("id,text\n1,hello\n")
    for command in COMMANDS:
        assert "is not a study file" in cli("--db", name, *command, status=1).err
    assert (tmp_path / name).read_text() == "id,text\n1,hello\n"


def test_another_programs_database_is_left_alone(db, cli):
    with duckdb.connect(db) as other:
        other.execute("CREATE TABLE posts (a INTEGER)").fetchall()
    before = db.read_bytes()
    assert "is not a study file" in cli("score", status=1).err
    assert db.read_bytes() == before


def test_a_newer_study_is_refused_and_an_older_one_is_migrated(db, cli, monkeypatch):
    make_study(db, people=["Kept."])
    with monkeypatch.context() as next_release:
        next_release.setattr(
            migrations, "MIGRATIONS", (*migrations.MIGRATIONS, ("next", "CREATE TABLE t (a INT)"))
        )
        assert "Kept." in cli("posts").out
    before = db.read_bytes()
    assert "newer release" in cli("score", status=1).err
    assert db.read_bytes() == before


def test_a_study_open_in_another_process(study, db):
    command = [sys.executable, "-m", "disability_affect_tui", "--db", db, "summary"]
    other = subprocess.run(command, capture_output=True, text=True)
    assert other.returncode == 1
    assert "open in another program (process" in other.stderr and "Traceback" not in other.stderr


def test_a_folder_or_a_missing_folder_for_a_study(tmp_path, cli, shared_data):
    assert "is a folder" in cli("--db", tmp_path, "posts", status=1).err
    assert (
        "does not exist"
        in cli("--db", "no/study.duckdb", "import-paper", shared_data / "paper", status=1).err
    )


def test_a_failed_transaction_saves_nothing(study):
    with pytest.raises(duckdb.ConstraintException), study.transaction():
        add_corpus(study, "people", ["One."])
        study.rows("INSERT INTO posts SELECT * FROM posts")
    assert all_corpora(study) == []


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(text=st.text() | st.just(AWKWARD) | st.sampled_from(["null", "007", "1e5", "'; DROP TABLE posts; --"]))
def test_text_is_stored_exactly(study, text):
    corpus = add_corpus(study, "people", [], score=False)
    added = add_posts(study, corpus, [NewPost(source_id=str(study.revision), text=text)])
    assert [post.text for post in read_posts(study, list(added.values()))] == [text]


def test_half_a_surrogate_pair_is_replaced_in_place(study):
    add_corpus(study, "people", ["a\ud83db"])
    assert read_posts(study, [1])[0].text == "a�b"


def test_closing_leaves_one_file(db):
    with open_study(db) as study:
        add_corpus(study, "people", ["One."])
    assert [path.name for path in db.parent.iterdir()] == [db.name]
