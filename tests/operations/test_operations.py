"""One declaration gives the command, plain mode's questions, the explorer's form and the method."""

import inspect
import json
import re
from pathlib import Path

import pytest
import typer

import disability_affect
import toys
from disability_affect import Study, StudyError, UsageError
from disability_affect.operations.declaration import DECLARED
from disability_affect.operations.registry import operations
from disability_affect.runtime.paths import settings_path
from disability_affect.study import method
from disability_affect.themes.store.definitions import find_theme
from disability_affect_tui.cli.commands import command_table
from support import TESTS, exploring, make_study

TEXTS = ["The rain fell on my garden.", "My pain is back.", "A dry day."]
ONE_PROMPT = {"disability": "autism", "activity": "emotions", "repeats": 1}


@pytest.fixture
def toy(db, monkeypatch):
    make_study(db, people=TEXTS, model=TEXTS)
    monkeypatch.setitem(DECLARED, toys.repeat_memo.name, toys.repeat_memo)
    monkeypatch.setattr(Study, "repeat_memo", method(toys.repeat_memo), raising=False)
    command_table.cache_clear()
    yield
    command_table.cache_clear()


def memos(db):
    with disability_affect.open(db, read_only=True) as study:
        return study.excerpts()["memo"].to_list()


def test_the_command(toy, cli, db):
    assert "How often to say it." in cli("repeat-memo", "--help").out
    assert "--times" in cli("repeat-memo", "people/1", "--times", 4, status=2).err and memos(db) == []
    assert cli("repeat-memo", "people/1", "--times", 2).out == "The memo of people/1 is: Hooray! Hooray!\n"


def test_the_method(toy, db):
    with disability_affect.open(db) as study:
        assert str(inspect.signature(study.repeat_memo)) == "(post: str, *, times: int = 1)"
        with pytest.raises(UsageError, match="`times` must be at most 3") as refused:
            study.repeat_memo("people/1", times=4)
        assert refused.value.options == ["times"]
        assert study.repeat_memo("people/1", times=2) == "Hooray! Hooray!"
    assert memos(db) == ["Hooray! Hooray!"]


def test_the_questions(toy, plain, db):
    said = plain("repeat-memo", "people/1", "times", "2")
    assert "How often to say it." in said and "The memo of people/1 is" in said
    assert memos(db) == ["Hooray! Hooray!"]


async def test_the_form(toy, db):
    async with exploring(db) as ui:
        await ui.press("semicolon", *"cheers", "enter", *"people/1", "tab", "4", "up", "enter")
        assert "“Times” must be at most 3" in ui.screen and "How often to say it." in ui.screen
        await ui.press("backspace", "2", "enter")
        await ui.until(lambda: len(ui.app.screen_stack) == 1)
    assert memos(db) == ["Hooray! Hooray!"]


def test_every_operation_is_a_method():
    assert [name for name, item in operations().items() if not hasattr(Study, item.function.__name__)] == []


def test_every_released_command_and_flag_is_still_taken():
    released = json.loads((TESTS / "studies/format-2/commands.json").read_text("utf-8"))
    for name, was in released.items():
        parameters = command_table().commands[name].params
        arguments = [item for item in parameters if item.param_type_name == "argument"]
        assert [(item.required, item.nargs == -1) for item in arguments] == [
            ("required" in kind, "many" in kind) for kind in was["arguments"]
        ], name
        options = {flag: item for item in parameters for flag in (*item.opts, *item.secondary_opts)}
        for flag, kind in was["options"].items():
            assert (options[flag].is_flag, options[flag].required) == (
                "switch" in kind,
                "required" in kind,
            ), flag
            assert options[flag].multiple or "many" not in kind, flag


def test_no_help_shows_a_python_type():
    for name, command in command_table().commands.items():
        assert not re.search(r"list\[", command.get_help(typer.Context(command))), name


def test_python_has_the_limits_of_the_command(db, server):
    Path("in.csv").write_text("text\nA day.\n")
    with disability_affect.open(db) as study:
        for mistake, words in (
            (
                lambda: study.generate("openai:m", base_url=server.url, concurrency=0),
                "`concurrency` must be at least",
            ),
            (
                lambda: study.generate("openai:m", base_url=server.url, temperature=float("nan")),
                "`temperature`",
            ),
            (
                lambda: study.import_files("in.csv", corpus="c", entities="nonsense"),
                "`entities` must be one of",
            ),
            (lambda: study.import_files("in.csv", corpus="c", since=2020), "`since` must be a day"),
            (lambda: study.import_files("in.csv"), "`corpus` is missing"),
            (lambda: study.import_files("in.csv", corpus="c", colour="red"), "no option 'colour'"),
            (lambda: study.export("out.csv", disabilty="autism"), "no option 'disabilty'"),
            (lambda: study.add_theme("w", "rain", colour="red"), "colour"),
            (lambda: study.bundle("a.zip", "b.zip"), "fewer arguments"),
        ):
            with pytest.raises(StudyError, match=words):
                mistake()
        assert study.corpora() == [] and server.seen == []


def test_python_reads_values_as_the_command_does(db):
    Path("in.csv").write_text(f"text,subreddit\n{TEXTS[0]},deaf\n{TEXTS[1]},blind\n{TEXTS[2]},other\n")
    with disability_affect.open(db) as study:
        assert study.import_files("in.csv", corpus="c", subreddit="deaf,blind", no_score=True)[0]["kept"] == 2
        assert study.score("vader") == {"vader": 2} and study.import_files(corpus="c") == []
        study.add_theme("w", "rain, garden")
        assert study.posts(theme="w")["text"].to_list() == TEXTS[:1]


def test_a_temperature_of_none_still_leaves_it_to_the_model(db, server):
    with disability_affect.open(db) as study:
        study.generate("openai:a", base_url=server.url, **ONE_PROMPT)
        study.generate("openai:b", base_url=server.url, temperature=None, **ONE_PROMPT)
    assert [seen.body.get("temperature") for seen in server.seen if seen.body] == [1.0, None]


def test_a_run_with_impossible_limits_can_be_bundled(db, server, cli):
    with disability_affect.open(db) as study:
        study.generate("openai:m", base_url=server.url, **ONE_PROMPT)
        order = json.loads(study.store.value("SELECT run_order FROM runs"))
        order["connection"] |= {"concurrency": 0, "retries": -1}  # as Python could record it
        study.store.write("UPDATE runs SET run_order = ?", [json.dumps(order)])
        study.bundle("study.zip")
    db.unlink()
    cli("import-bundle", "study.zip")
    assert cli("runs", "--format", "json").json[0]["answered"] == 1


def test_python_sends_no_real_post_without_a_yes(db, remote_server):
    make_study(db, people=TEXTS)
    with disability_affect.open(db) as study:
        with pytest.raises(StudyError, match="sent only if you add `yes`"):
            study.screen("people", model="openai:m", base_url=remote_server.url)
        assert remote_server.seen == []
        study.screen("people", model="openai:m", base_url=remote_server.url, yes=True)
        assert len(remote_server.seen) >= len(TEXTS)


def test_no_repeated_option_is_dropped(cli, server):
    asking = [
        "generate",
        "--base-url",
        server.url,
        "--disability=autism",
        "--activity=emotions",
        "--repeats=1",
    ]
    assert "--model takes one value" in cli(*asking, "--model", "openai:a", "--model=openai:b", status=2).err
    assert "--limit takes one value" in cli("posts", "--limit", 1, "--limit", 2, status=2).err
    cli(
        *asking,
        "--model=openai:a",
        "--model=openai:a",
        "--system-prompt",
        "Be brief.",
        "--system-prompt",
        "Be sad.",
    )
    assert {seen.body["messages"][0]["content"] for seen in server.seen if seen.body} == {
        "Be brief.",
        "Be sad.",
    }


def test_plain_mode_splits_codes_alike_everywhere(db, plain):
    make_study(db, people=TEXTS, model=TEXTS)
    plain("mark 1 hurt; body", "theme pain", "code", "hurt; body", "all")
    with disability_affect.open(db, read_only=True) as study:
        assert [sorted(codes) for codes in study.excerpts()["codes"]] == [["body", "hurt"]] * 3


def test_colleagues_draw_the_same_hits_of_a_theme(tmp_path):
    drawn = []
    for name, earlier in (("ann", {}), ("ben", {"first": TEXTS})):
        make_study(
            path := tmp_path / f"{name}.duckdb", **earlier, people=[f"Pain on day {n}." for n in range(40)]
        )
        with disability_affect.open(path) as study:
            study.mark_theme("pain", sample=5, corpus="people")
            drawn.append(sorted(study.excerpts()["quote"]))
    assert drawn[0] == drawn[1] and len(drawn[0]) == 5


def test_a_quoted_sentence_is_not_reworded(db, cli):
    sentence = "My pain is `all` that I can think of."
    make_study(db, people=[sentence], model=TEXTS)
    assert f"people/1: {sentence}" in cli("theme", "pain").out


def test_an_error_carries_its_option_and_a_name_in_it_is_never_reworded(cli, db):
    Path("`encoding`.csv").write_text("a,b\nOne two,Three four\nFive six,Seven eight\n")
    with Study(db) as study, pytest.raises(StudyError) as refused:
        study.import_files("`encoding`.csv", corpus="c", text_column="nope")
    assert refused.value.options == ["text_column"]
    said = cli("import", "`encoding`.csv", "--corpus", "c", "--text-column", "nope", status=1).err
    assert "`encoding`.csv" in said and "--text-column" in said


def test_judging_hits_is_one_operation_for_the_command_and_the_method(db, cli):
    make_study(db, people=TEXTS, model=TEXTS[:1])
    hits = [{"id": "people/2", "quote": "My pain is back."}]
    assert json.loads(cli("judge", "pain", "--format", "json").out) == hits
    with disability_affect.open(db) as study:
        assert study.judge("pain") == hits
        with pytest.raises(UsageError, match="one of yes and no"):
            study.judge("pain", "people/2", "maybe")
        study.judge("pain", "people/2", "yes")
    assert json.loads(cli("judge", "pain", "--format", "json").out) == []


async def test_a_form_shows_the_quotes_of_its_outcome_and_keeps_a_folded_post_folded(db):
    make_study(db, people=["My pain is back.", "The pain makes me want to die."], model=TEXTS[:1])
    async with exploring(db, fold=True) as ui:
        await ui.press("space", *"judge:", "enter", *"pain", "enter")
        await ui.until(lambda: "people/1: My pain is back." in ui.prose)
        assert "people/2: Folded" in ui.prose and "die" not in ui.prose


def test_names_are_found_and_masked_from_python(db):
    make_study(db, people=["I saw Dr Okafor about it."], model=TEXTS[:1])
    with disability_affect.open(db) as study:
        assert study.names(posts=True, rules_only=True) == [
            {"post": "people/1", "start": 9, "end": 15, "text": "Okafor", "kind": "person", "masked": False}
        ]
        study.names(posts=True, rules_only=True, mask_all=True)
        assert study.names(posts=True, rules_only=True) == []


async def test_the_form_of_a_new_theme_never_replaces_one(db):
    make_study(db, people=TEXTS, model=TEXTS)
    async with exploring(db) as ui:
        before = find_theme(ui.store, "pain")
        await ui.press("themes.new", *"Pain", "tab", "tab", *"rain", "enter")
        assert "There is a theme Pain already" in ui.prose and find_theme(ui.store, "pain") == before


def test_a_broken_settings_file_stops_no_command_that_quotes_posts(db, cli):
    make_study(db, people=TEXTS, model=TEXTS[:1])
    settings_path().parent.mkdir(exist_ok=True)
    settings_path().write_text("fold = maybe")
    for command in ("judge", "theme"):
        outcome = cli(command, "pain")
        assert "people/2: My pain is back." in outcome.out and "The settings are ignored" in outcome.err
