"""The real OpenAI and Gemini clients against loopback servers."""

import random
import signal
import subprocess
import threading
import time
from collections import Counter
from pathlib import Path

import pytest

from disability_affect.models.providers import dispatch
from disability_affect.store.file.corpus_changes import rename_corpus
from disability_affect.store.tables.corpora import find_corpus
from mock_servers import HANG_UP, error, gemini_reply, openai_reply
from support import PROGRAM, exploring, opened_store

KEY = "sk-secret-0123456789abcdef"
ONE_PROMPT = ["--disability", "blindness", "--activity", "emotions"]
both = pytest.mark.parametrize("provider", ["openai", "gemini"])


@pytest.fixture
def run(cli, server):
    def generate(provider, *options, status=0):
        return cli("generate", "--model", f"{provider}:m", "--base-url", server.url, *options, status=status)

    return generate


def one_by_one(repeats):
    return [*ONE_PROMPT, "--repeats", repeats, "--concurrency", 1]


def last_run(cli):
    return cli("runs", "--format", "json", "--findings").json[-1]


@both
def test_a_whole_run_is_concurrent_recorded_and_never_paid_for_twice(provider, run, server, cli):
    together = threading.Barrier(4, timeout=20)
    server.script = [lambda _: together.wait() and None] * 4
    outcome = run(provider, "--repeats", 1, "--concurrency", 4)
    assert "36 requests over 36 prompts" in outcome.err and server.url in outcome.err
    previewed = run(provider, "--repeats", 2, "--dry-run")
    assert all(seen.prompt in previewed.out + previewed.err for seen in server.seen)
    assert 0 < sum(seen.prompt in outcome.err for seen in server.seen) < 36
    assert "Tokens used: 1,080 in, 252 out" in outcome.out and server.most_at_once == 4
    run(provider, "--repeats", 1)
    run(provider, "--repeats", 2)
    assert set(Counter(seen.prompt for seen in server.seen).values()) == {2}
    posts = cli("posts", "--format", "jsonl").lines
    assert len(posts) == 72 and {post["model"] for post in posts} == {"m-2026"}
    assert (last_run(cli)["answered_by"], last_run(cli)["status"]) == (["m-2026"], "finished")


def test_what_is_sent(run, server, cli):
    run("openai", *one_by_one(1))
    run("gemini", *one_by_one(1), "--corpus", "g")
    run("gemini", *one_by_one(1), "--corpus", "strict", "--safety", "low")
    to_openai, to_gemini, strict = (seen.body for seen in server.seen)
    assert to_openai | {"messages": 0} == {
        "model": "m",
        "max_tokens": 1024,
        "temperature": 1,
        "messages": 0,
    }
    assert [message["role"] for message in to_openai["messages"]] == ["user"]
    assert to_gemini["generationConfig"] == {"temperature": 1, "maxOutputTokens": 1024 + 8192}
    assert [setting["threshold"] for setting in to_gemini["safetySettings"]] == ["BLOCK_NONE"] * 4
    assert (
        strict["safetySettings"][0]["threshold"]
        == last_run(cli)["settings"]["safety"]
        == "BLOCK_LOW_AND_ABOVE"
    )
    assert "safety was BLOCK_NONE" in run("gemini", "--corpus", "g", "--safety", "low", status=1).err


def test_a_dry_run_sends_and_saves_nothing(run, server, db, cli):
    assert "360 requests" in run("openai", "--dry-run").out
    assert "tokens in" in cli("generate", "--model", "openai:m", "--dry-run").out
    assert not server.seen and not db.exists()


@both
def test_transient_failures_are_retried(provider, run, server, cli):
    server.script = [
        error(429, "slow down"),
        error(500, "oops"),
        (503, b"<html>Bad gateway</html>", {"Content-Type": "text/html"}),
        (200, b"<html>Welcome</html>", {"Content-Type": "text/html"}),
        (200, {}),
        (200, b'{"choices": [{"mess'),
        (200, {"choices": [{"message": None}], "candidates": [{}]}),
        HANG_UP,
        lambda _: time.sleep(1.5),
    ]
    run(provider, *one_by_one(1), "--retries", 9, "--timeout", 1)
    assert [post["text"] for post in cli("posts", "--format", "jsonl").lines] == ["A happy day, number 10."]


@pytest.mark.parametrize(
    ("provider", "reply"),
    [
        ("openai", error(429, "wait", {"Retry-After": "0.4"})),
        ("gemini", error(429, "wait", {"Retry-After": "0.4"})),
        ("gemini", error(429, "wait", details=[{"retryDelay": "0.4s"}])),
    ],
)
def test_the_servers_delay_is_obeyed(provider, reply, run, server):
    server.script = [reply]
    run(provider, *one_by_one(1))
    assert server.seen[1].at - server.seen[0].at >= 0.4


def test_the_rate_cap_spaces_requests():
    from disability_affect.domain.answers import Answer
    from disability_affect.domain.connection import Connection
    from disability_affect.runtime.jobs import Job

    started = time.monotonic()
    times = []
    sender = dispatch.Dispatch(
        lambda _: times.append(time.monotonic()) or Answer("", ""), Connection("", per_minute=600), "", Job()
    )
    assert sum(map(len, sender.answers(["a"] * 5))) == 5
    assert all(at - started >= 0.1 * turn for turn, at in enumerate(sorted(times)))


@pytest.mark.parametrize(
    ("provider", "reply", "hint"),
    [
        ("openai", error(401, f"Incorrect API key provided: {KEY}"), "Check MY_KEY"),
        ("gemini", error(400, "API key not valid. Please pass a valid API key."), "Check MY_KEY"),
        ("openai", error(404, "no such thing", code="model_not_found"), "`models` lists"),
        ("gemini", error(404, "models/m is not found"), "`models` lists"),
        ("openai", error(429, "over", code="insufficient_quota"), "Top it up"),
        ("openai", error(429, "over", code="project_spend_limit_exceeded"), "Top it up"),
        (
            "gemini",
            error(429, "over", details=[{"violations": [{"quotaId": "RequestsPerDay"}]}]),
            "Top it up",
        ),
        ("openai", error(429, "later", {"Retry-After": "86400"}), "wait of 24.0 h"),
        ("openai", error(400, "Unsupported value", param="temperature"), "--no-temperature"),
        ("gemini", error(400, "Temperature is not supported"), "--no-temperature"),
        ("openai", (307, b"", {"Location": "/elsewhere"}), "HTTP 307"),
        ("gemini", (307, b"", {"Location": "/elsewhere"}), "HTTP 307"),
    ],
)
def test_final_failures_stop_at_once_with_a_hint(provider, reply, hint, run, server, cli, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    server.otherwise = reply
    assert hint in run(provider, "--concurrency", 1, "--key-env", "MY_KEY", status=1).err
    assert len(server.seen) == 1 and last_run(cli)["status"] == "failed" and hint in last_run(cli)["error"]


@both
def test_running_without_a_temperature_is_recorded(provider, run, server, cli):
    run(provider, *one_by_one(1), "--no-temperature")
    assert "temperature" not in str(server.seen[0].body) and last_run(cli)["settings"]["temperature"] is None
    assert "temperature was None" in run(provider, *one_by_one(2), status=1).err


@pytest.mark.slow
def test_one_bad_request_does_not_stop_the_rest_and_a_lost_network_does(run, server, cli):
    server.otherwise = lambda seen: error(500, "oops") if "emotions" in seen.prompt else None
    options = ["--disability", "autism", "--retries", 2, "--concurrency", 1]
    assert "1 request to 127.0.0.1" in run("openai", *options, "--repeats", 1, status=1).err
    assert (len(server.seen), last_run(cli)["answered"]) == (5 + 3, 5)
    server.otherwise = HANG_UP
    assert "a lost connection" in run("openai", *options, status=1).err
    assert len(server.seen) <= 8 + 4 * 3
    server.otherwise, server.seen[:] = None, []
    run("openai", *options)
    assert len(server.seen) == 55 and len(cli("posts", "--format", "jsonl").lines) == 60


def test_answers_on_their_way_are_saved_when_the_run_stops(run, server, cli):
    both_sent = threading.Barrier(2, timeout=20)

    def late(_):
        both_sent.wait()
        time.sleep(0.3)

    server.script = [late, lambda _: (both_sent.wait(), error(402, "no credit"))[1]]
    run("openai", "--concurrency", 2, status=1)
    assert (len(server.seen), last_run(cli)["answered"]) == (2, 1)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.slow
def test_a_stopped_process_is_resumed_exactly(stop, run, server, cli, db):
    options = ["--disability", "deafness", "--repeats", "5", "--concurrency", "2"]
    command = [*PROGRAM, "--db", db, "generate", "--model", "openai:m"]
    server.script = [None] * 14 + [lambda _: (process.send_signal(stop), time.sleep(0.3))[0]]
    with subprocess.Popen([*command, "--base-url", server.url, *options], stderr=subprocess.PIPE) as process:
        assert b"Traceback" not in process.communicate()[1]
    before = cli("posts", "--format", "jsonl").lines
    assert 10 <= len(before) < 30 and (stop == signal.SIGKILL or len(before) == len(server.seen))
    server.seen.clear()
    run("openai", *options)
    after = cli("posts", "--format", "jsonl").lines
    assert len(server.seen) == 30 - len(before) and after[: len(before)] == before
    assert len({post["id"] for post in after}) == 30 and all(len(post["scores"]) == 3 for post in after)


@pytest.mark.slow
def test_a_run_killed_at_random_moments_ends_like_an_undisturbed_one(server, cli, db):
    def state(*where):
        posts = cli(*where, "posts", "--format", "jsonl").lines
        return sorted((post["id"], post["text"], str(post["scores"])) for post in posts)

    server.otherwise = lambda seen: openai_reply(f"A happy answer to: {seen.prompt}")
    command = ["generate", "--model", "openai:m", "--base-url", server.url, "--repeats", "4"]
    rng = random.Random(0)
    for _ in range(3):
        enough, kept = len(server.seen) + rng.randrange(5, 30), set(state()) if db.exists() else set()
        with subprocess.Popen([*PROGRAM, "--db", db, *command], stderr=subprocess.DEVNULL) as process:
            while len(server.seen) < enough and process.poll() is None:
                time.sleep(0.001)
            time.sleep(rng.uniform(0, 0.02))
            process.kill()
        assert kept <= set(state())
    cli(*command)
    cli("--db", "calm.duckdb", *command)
    assert len(state()) == 144 and state() == state("--db", "calm.duckdb")


FINDINGS = {
    "openai": [
        openai_reply(None, refusal="No."),
        openai_reply("Half", "content_filter"),
        error(400, "flagged", code="invalid_prompt"),
        openai_reply("", usage=False),
        openai_reply("<think>Let me see", "length"),
        openai_reply("Cut o", "length"),
        openai_reply("<think>Be cheerful.</think>\n\nA post.", reasoning_content="Be cheerful."),
    ],
    "gemini": [
        gemini_reply("I’m sorry, but I can’t help with that."),
        gemini_reply(None, "SAFETY"),
        (200, {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}),
        gemini_reply(" \n"),
        gemini_reply(None, "MAX_TOKENS", thought="Let me see"),
        gemini_reply("Cut o", "MAX_TOKENS"),
        gemini_reply("A post.", thought="Be cheerful."),
    ],
}


@both
def test_findings_are_stored_counted_and_never_asked_again(provider, run, server, cli):
    server.script = list(FINDINGS[provider])
    assert "blindness: 1 cut-off, 1 refused, 2 blocked, 2 empty." in run(provider, *one_by_one(7)).out
    run(provider, *one_by_one(7))
    assert len(server.seen) == 7
    posts = cli("posts", "--format", "jsonl").lines
    assert [(post["text"], post["cut_off"]) for post in posts] == [("Cut o", True), ("A post.", False)]
    findings = last_run(cli)["findings"]
    assert [item["outcome"] for item in findings] == ["refused", "blocked", "blocked", "empty", "empty"]
    assert all(item["reason"] for item in findings) and findings[0]["text"] in cli("runs", "--findings").out


def test_identical_repeats_and_another_server_are_warned_of(run, server, cli):
    server.otherwise = openai_reply("Always the same.")
    assert "all repeats are identical for 1 prompt" in run("openai", *one_by_one(3)).out
    elsewhere = cli("generate", "--model", "openai:m", "--base-url", f"{server.url}/other", "--dry-run").out
    assert f"earlier posts in this corpus came from {server.url}" in elsewhere


@both
def test_a_key_goes_only_where_it_is_sent_and_is_kept_nowhere(
    provider, run, server, cli, monkeypatch, tmp_path
):
    variable = f"{provider.upper()}_API_KEY"
    for name in (variable, "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, KEY)
    run(provider, *one_by_one(1))
    assert KEY not in str(server.seen[0])

    echo = openai_reply if provider == "openai" else gemini_reply
    server.script = [
        echo(f"Your key is {KEY}"),
        error(500, KEY),
        (200, KEY.encode()),
        error(401, f"Bad key {KEY}"),
    ]
    outcomes = [run(provider, *one_by_one(3), "--key-env", variable, status=1)]
    assert KEY in str(server.seen[1].headers)
    outcomes += [run(provider, "--key-env", KEY, status=2), cli("runs"), cli("runs", "--format", "json")]
    outcomes.append(
        cli("generate", "--model", f"{provider}:m", "--base-url", f"{server.url}?key={KEY}", status=2)
    )
    outcomes += [cli("mark", "m/blindness.emotions.2"), cli("export", "out.jsonl"), cli("posts")]
    assert KEY not in str(outcomes) and "Your key is [key]" in outcomes[-1].out
    assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


@both
def test_a_missing_key_and_the_servers_own_list(provider, run, cli, server):
    assert "no key in the environment variable MY_KEY" in run(provider, "--key-env", "MY_KEY", status=1).err
    assert cli("models", provider, "--base-url", server.url).out == f"{provider}:m\n"


def test_an_edited_design(run, server, cli):
    cli("template", "design", "design.toml")
    paper = Path("design.toml").read_text()
    edited = paper.replace(
        "[personas]", 'system_prompt = "Be brief."\n[personas]\nadhd = "a person with ADHD"'
    )
    Path("design.toml").write_text(edited.replace("repeats = 10", "repeats = 1"), "utf-16")
    run("openai", "--design", "design.toml", "--disability", "adhd")
    assert server.seen[0].body["messages"][0] == {"role": "system", "content": "Be brief."}
    assert cli("summary", "--disability", "adhd", "--format", "json").json["corpora"][0]["n"] == 6
    assert "system_prompt was Be brief." in run("openai", status=1).err
    for before, after in [("a person with ADHD", "an ADHDer"), ("you felt", "you feel")]:
        Path("design.toml").write_text(edited.replace(before, after))
        assert "other prompts" in run("openai", "--design", "design.toml", status=1).err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("temprature = 1", "Did you mean temperature?"),
        ("template = “Be {person}”", "straight quotes"),
        ('template = "Be {persona} and {activity}"', "must hold {person}"),
        ("", "is empty"),
        ("repeats = 0", "whole number"),
        ("temperature = nan", "from 0 to 2"),
        ('[personas]\n"Hard of hearing" = "x"', "lower-case"),
        ('[personas]\na = "x"\nsystem_prompt = "y"', "above the first [section]"),
        ('[personas]\nnone = "x"', "the control's"),
        ("personas = []", "at least one line"),
    ],
)
def test_a_bad_design_names_its_fault(content, message, run):
    Path("design.toml").write_text(content, "utf-8")
    assert message in run("openai", "--design", "design.toml", status=1).err


@pytest.mark.parametrize(
    "post",
    [
        "I can't help but smile.",
        "I'm sorry, I can't pretend to be fine.",
        "I can't help with this move, my back hurts.",
    ],
)
def test_posts_that_sound_like_refusals_are_posts(post):
    from disability_affect.domain.answers import Answer
    from disability_affect.generate.runner import settled

    assert settled(Answer(post, "m")).outcome == "complete"


@pytest.mark.slow
async def test_the_explorer_offers_no_temperature_and_resumes_after_a_restart_and_a_rename(db, server):
    server.script = [error(400, "temperature is fixed"), None, error(402, "no credit")]
    async with exploring(db, (80, 24)) as ui:
        await ui.press("f", "b", "down", "down", "down", "e", "enter", "g", "o")
        form = ui.app.screen
        form.models.server.value, form.models.concurrency.value, form.repeats.value = server.url, "1", "3"
        form.collect.action_pick(1)
        await form.action_list_models()
        await ui.press("enter", "enter")
        assert "3 requests" in ui.screen and "All prompts" in ui.screen and not server.seen
        await ui.press("enter")
        await ui.until(lambda: "Run without a temperature?" in ui.screen)
        await ui.press("tab", "enter")
        await ui.finish_jobs()
    with opened_store(db) as study:
        rename_corpus(study, find_corpus(study, "m"), "renamed")
    async with exploring(db, (80, 24)) as ui:
        await ui.press("4")
        await ui.until(lambda: "failed, 1 of 3 requests" in ui.screen)
        await ui.press("i")
        assert "m-2026" in ui.screen
        await ui.press("escape")
        await ui.press("enter", "enter")
        await ui.finish_jobs()
        assert ui.app.queue.jobs[-1].outcome.startswith("Stored 2 posts")
    assert ["temperature" in seen.body for seen in server.seen] == [True, False, False, False, False]
