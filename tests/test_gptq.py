"""A real GPTQ checkpoint through the product. Run by `make test-gptq`."""

import json
import random

import pytest

import tiny_models

pytestmark = pytest.mark.gptq


def test_a_gptq_checkpoint_generates(tmp_path, cli, monkeypatch):
    monkeypatch.setenv("GPTQMODEL_CPU_WORKERS", "2")
    from gptqmodel import GPTQModel, QuantizeConfig

    plain, quantised = tiny_models.chat_model(tmp_path / "plain", width=128), tmp_path / "tiny-gptq"
    words = random.Random(0)
    model = GPTQModel.load(str(plain), QuantizeConfig(bits=4, group_size=32, device="cpu"))
    model.quantize([" ".join(words.choices(tiny_models.WORDS, k=64)) for _ in range(16)])
    model.save(str(quantised))
    assert (
        json.loads((quantised / "config.json").read_text())["quantization_config"]["quant_method"] == "gptq"
    )

    cli(
        "generate",
        "--model",
        f"local:{quantised}",
        "--disability",
        "autism",
        "--repeats",
        1,
        "--max-tokens",
        12,
    )
    (run,) = cli("runs", "--format", "json").json
    posts = cli("posts", "--format", "jsonl").lines
    assert run["answered"] == 6 and posts
    assert all(set(post["text"].split()) <= set(tiny_models.WORDS) and post["scores"] for post in posts)
