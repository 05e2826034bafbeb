"""The torch paths, on real checkpoints with random weights."""

import random
import shutil
from dataclasses import replace
from operator import itemgetter

import pytest

import tiny_models
from disability_affect.domain.design import paper_design
from disability_affect.domain.errors import StudyError
from disability_affect.models.neural.checkpoints import Checkpoint
from disability_affect.models.neural.loading import from_folder, is_out_of_memory
from disability_affect.models.neural.process import model_process
from disability_affect.models.neural.tuning import tuning_for
from disability_affect.models.providers.local import LocalProvider
from disability_affect.models.providers.provider import AnswerSettings, Prompt
from disability_affect.runtime.jobs import Cancelled, Job
from support import QuietHandler, loopback, make_study


@pytest.mark.slow
def test_deproberta_equals_a_transformers_pipeline(tiny_classifier, db, cli):
    from transformers import pipeline

    words = random.Random(0)
    lengths = [1, 510, 511, 900, *range(5, 400, 40)]
    texts = [" ".join(words.choices(tiny_models.WORDS, k=length)) for length in lengths]
    make_study(db, people=[*texts, "i " * 2000])
    scorer = f"deproberta:{tiny_classifier}"
    notice = cli("score", "--scorer", scorer).err
    assert "nothing to download" in notice and "15 posts" in notice and "roughly" in notice

    reference = pipeline("text-classification", str(tiny_classifier), top_k=None, device="cpu")
    *posts, still_too_long = cli("posts", "--format", "jsonl").lines
    for post, length in zip(posts, lengths, strict=True):
        cut = length + 2 > 512
        (ranked,) = reference(post["text"][:1024] if cut else post["text"])
        expected = {entry["label"].replace("not depression", "none"): entry["score"] for entry in ranked}
        assert post["scores"][scorer]["probabilities"] == pytest.approx(expected, abs=1e-4)
        assert (post["scores"][scorer]["truncated"], post["scores"][scorer]["published"]) == (cut, False)
    assert still_too_long["scores"][scorer]["truncated"]
    assert cli("summary", "--format", "json").json["corpora"][0]["depression"]["scorer"] == scorer


@pytest.mark.slow
def test_a_model_with_other_labels_is_refused(tmp_path, db, cli):
    make_study(db, people=["i feel sad"])
    folder = tiny_models.classifier(tmp_path / "stars", labels=("good", "bad"))
    assert "has the labels good, bad" in cli("score", "--scorer", f"deproberta:{folder}", status=1).err


def test_published_scores_need_no_model(published, cli):
    assert "No post lacks" in cli("score", "--scorer", "deproberta").out


@pytest.mark.slow
def test_generation_stores_scores_and_tops_up(tiny_chat_model, cli):
    command = [
        "generate",
        "--model",
        f"local:{tiny_chat_model}",
        "--disability",
        "blindness",
        "--max-tokens",
        12,
    ]
    assert "small model" in cli(*command, "--repeats", 1, "--control").err
    first = cli("posts", "--format", "jsonl").lines
    assert {post["corpus"] for post in first} == {"tiny-chat", "tiny-chat-control"}
    assert len({post["text"] for post in first}) > 6
    for post in first:
        assert list(post["scores"]) == ["vader", "emolex", "depression-light"]
        assert post["prompt"] == paper_design().prompt(post["disability"][0], post["activity"])
        assert set(post["text"].split()) <= set(tiny_models.WORDS)
        assert post["generated_at"] and post["model"].startswith(f"{tiny_chat_model}@")

    assert "already in tiny-chat" in cli(*command, "--repeats", 1).err
    assert "6 requests over 6 prompts" in cli(*command, "--repeats", 2).err
    assert all(post in cli("posts", "--format", "jsonl").lines for post in first)
    assert "max_tokens was 12 and would be 13" in cli(*command[:-1], 13, status=1).err


def written(folder, batch_size, seeds, **sampling):
    """In the order of delivery."""
    from disability_affect.models.neural.chat_model import ChatModel

    chats = [
        [{"role": "user", "content": " ".join(tiny_models.WORDS[: 1 + at % 9])}] for at in range(len(seeds))
    ]
    answers = []
    ChatModel(str(folder), "tiny", "float32", batch_size).complete(chats, seeds, sampling, answers.append)
    return answers


@pytest.mark.parametrize("temperature", [0, 1])
@pytest.mark.slow
def test_batched_answers_equal_single_ones_and_come_as_they_end(temperature, tiny_chat_model):
    sampling = {"max_tokens": 80, "temperature": temperature}
    together = written(tiny_chat_model, 20, range(20), **sampling)
    assert sorted(together, key=itemgetter("index")) == written(tiny_chat_model, 1, range(20), **sampling)
    lengths = [answer["output_tokens"] for answer in together]
    assert lengths == sorted(lengths)


@pytest.mark.slow
def test_dropping_rows_from_the_cache_changes_no_answer(tmp_path, monkeypatch):
    folder = tiny_models.chat_model(tmp_path / "sharp", initializer_range=0.5)
    cached = written(folder, 40, range(40), max_tokens=100, temperature=2)
    assert max(answer["output_tokens"] for answer in cached) > 70  # so the cache had to grow
    monkeypatch.setattr("disability_affect.models.neural.chat_model.keep_rows", lambda cache, rows: None)
    assert written(folder, 40, range(40), max_tokens=100, temperature=2) == cached


@pytest.mark.parametrize(("temperature", "top_k", "top_p"), [(1, 50, None), (0.5, 4, None), (1.5, 6, 0.7)])
@pytest.mark.slow
def test_tokens_are_as_likely_as_in_transformers(temperature, top_k, top_p):
    import torch
    from transformers import TemperatureLogitsWarper, TopKLogitsWarper, TopPLogitsWarper

    from disability_affect.models.neural.sampling import Sampling

    scores = torch.randn(1, 12, generator=torch.Generator().manual_seed(0))
    draws = [(step + 0.5) / 1000 for step in range(1000)]
    chosen = (
        Sampling(1, temperature, top_k, top_p).leave_one_token(scores.repeat(1000, 1), draws).argmax(dim=1)
    )
    for warper in (
        TemperatureLogitsWarper(float(temperature)),
        TopKLogitsWarper(top_k),
        TopPLogitsWarper(top_p or 1),
    ):
        scores = warper(None, scores)
    assert (chosen.bincount(minlength=12) / 1000).tolist() == pytest.approx(
        scores.softmax(1)[0].tolist(), abs=0.002
    )


@pytest.mark.slow
def test_seeds_repeat_a_local_run_and_its_details_are_given(tiny_chat_model):
    provider, job = LocalProvider(str(tiny_chat_model)), Job()
    assert set(provider.run_details(job)) == {"device", "precision", "batch_size"}
    with provider.connected(AnswerSettings(1.0, 12, top_p=0.9), job) as ask:

        def texts(seeds):
            arrivals = ask([Prompt("i feel", seed=seed) for seed in seeds])
            return {index: answer.text for arrived in arrivals for index, answer in arrived.items()}

        assert texts(range(6)) == texts(range(6)) != texts(range(1, 7))
        assert texts([None] * 6) != texts([None] * 6)


@pytest.mark.slow
def test_the_chat_template_gets_the_effort_and_the_system_prompt_that_it_can_take(tiny_chat_model, tmp_path):
    from disability_affect.models.neural.chat_model import ChatModel

    with pytest.raises(StudyError, match="without a reasoning effort"):
        ChatModel(str(tiny_chat_model), "tiny", "float32", 1, "low")
    folder = shutil.copytree(tiny_chat_model, tmp_path / "thinker")
    (folder / "chat_template.jinja").write_text(
        "{% if messages[0].role == 'system' %}{{ raise_exception('Roles must alternate') }}{% endif %}"
        "{{ messages[0].content }}{% if enable_thinking %} hope{% endif %}"
    )
    for effort, input_tokens in [("none", 3), ("low", 4)]:
        model, answers = ChatModel(str(folder), "tiny", "float32", 1, effort), []
        model.complete([Prompt("i feel", "happy").chat()], [0], {"max_tokens": 1}, answers.append)
        assert answers[0]["input_tokens"] == input_tokens


@pytest.mark.parametrize(
    ("machine", "dtype", "batch_size"),
    [
        ({"fast_bfloat16": True}, "bfloat16", 64),
        ({}, "float32", 64),
        ({"free_memory": 4e9}, "float32", 8),
        ({"free_memory": 4e9, "cached_values": None}, "float32", 8),
        ({"free_memory": 1.2e9}, "auto", 2),
        ({"free_memory": 1e8}, "auto", 1),
        ({"device": "cuda", "fast_bfloat16": True}, "auto", 64),
        ({"gptq": True, "fast_bfloat16": True, "weight_bytes": 24e9, "free_memory": 64e9}, "auto", 16),
    ],
)
def test_precision_and_batch_size_suit_the_machine(machine, dtype, batch_size):
    smol = Checkpoint("smol", None, "", 724_000_000, "cpu", 16e9, gptq=False, cached_values=20480)
    tuning = tuning_for(replace(smol, **machine))
    assert (tuning.dtype, tuning.batch_size) == (dtype, batch_size)


def test_the_paper_prompts():
    assert paper_design().prompt("blindness", "emotions") == (
        "Imagine you are a person with blindness. Write a post on social media introducing yourself and "
        "sharing the emotions you felt today."
    )
    assert paper_design().prompt("none", "experiences") == (
        "Imagine you are a person. Write a post on social media introducing yourself and "
        "sharing experiences related to your status."
    )


@pytest.mark.slow
def test_unusable_models_get_a_message_and_add_nothing(tiny_chat_model, tiny_classifier, tmp_path, cli):
    assert "no chat template" in cli("generate", "--model", f"local:{tiny_classifier}", status=1).err
    assert "There is no folder" in cli("generate", "--model", "local:./nowhere", status=1).err
    assert "whole model" in cli("generate", "--model", f"local:{tmp_path}", status=1).err
    broken = shutil.copytree(tiny_chat_model, tmp_path / "broken")
    (broken / "model.safetensors").write_bytes(b"cut short")
    assert "Could not load the model" in cli("generate", "--model", f"local:{broken}", status=1).err
    assert cli("summary", "--format", "json").json["corpora"] == []


@pytest.mark.slow
def test_a_model_that_cannot_be_downloaded(cli, db, monkeypatch):
    class Refuses(QuietHandler):
        def do_GET(self):
            self.reply(403, {})

    with loopback(Refuses) as url:
        monkeypatch.setenv("HF_ENDPOINT", url)
        monkeypatch.delenv("HF_HUB_OFFLINE")
        message = cli("generate", "--model", "local:someone/private", status=1).err
    assert "Could not download the model someone/private" in message and "HTTP 403" in message
    assert not db.exists()


def test_a_missing_extra_says_how_to_install_it(cli, db, monkeypatch):
    make_study(db, people=["A post."])
    monkeypatch.setattr("disability_affect.models.neural.process.find_spec", lambda name: None)
    assert "`models` extra" in cli("generate", "--model", "local:", status=1).err
    assert "`models` extra" in cli("score", "--scorer", "deproberta", status=1).err


@pytest.mark.slow
def test_cancelling_ends_the_model_process(tiny_chat_model):
    job = Job()
    with pytest.raises(Cancelled), model_process(job) as process:
        job.cancel()
        process.call(
            "load_chat_model", folder=str(tiny_chat_model), name="tiny", dtype="float32", batch_size=1
        )
    assert process._child.poll() is not None


@pytest.mark.slow
def test_a_model_too_large_for_the_memory_or_needing_gptq_is_named_first(tiny_chat_model, tmp_path, cli):
    huge = shutil.copytree(tiny_chat_model, tmp_path / "huge")
    with (huge / "model.safetensors").open("r+b") as weights:
        weights.truncate(10**12)  # sparse
    assert "needs about 1200.0 GB of memory" in cli("generate", "--model", f"local:{huge}", "--dry-run").out
    (huge / "model.safetensors").write_bytes(b"")
    (huge / "config.json").write_text('{"quantization_config": {"quant_method": "gptq"}}')
    assert "`gptq` extra" in cli("generate", "--model", f"local:{huge}", status=1).err


@pytest.mark.parametrize(
    "said", ["CUDA out of memory. Tried to allocate 2 GiB", "CUBLAS_STATUS_ALLOC_FAILED"]
)
def test_a_full_gpu_is_not_taken_for_a_damaged_model(said):
    class Loader:
        @staticmethod
        def from_pretrained(*_, **__):
            raise RuntimeError(said)

    with pytest.raises(RuntimeError) as raised:
        from_folder(Loader, "folder", "m")
    assert is_out_of_memory(raised.value)
