"""The deproberta scorer beside a batched transformers pipeline, on a random checkpoint of DepRoBERTa's shape."""

import json
import time

import torch
from transformers import AutoTokenizer, RobertaConfig, RobertaForSequenceClassification, pipeline

from disability_affect import load_posts
from disability_affect.domain.paper_measures import OPENING_CHARACTERS, PUBLISHED_DEPRESSION_LABELS
from seeded_posts import seeded_posts
from workbench import FOLDER, fresh_study, report, run

POSTS = 48
BATCH = 8

checkpoint = FOLDER / "random-deproberta"
texts = list(seeded_posts(POSTS))
tokenizer = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")  # DepRoBERTa's vocabulary
if not checkpoint.exists():
    torch.manual_seed(0)
    shape = {
        "hidden_size": 1024,
        "intermediate_size": 4096,
        "num_hidden_layers": 24,
        "num_attention_heads": 16,
    }
    labels = dict(enumerate(PUBLISHED_DEPRESSION_LABELS))
    config = RobertaConfig(vocab_size=50265, max_position_embeddings=514, id2label=labels, **shape)
    RobertaForSequenceClassification(config).save_pretrained(checkpoint)
    tokenizer.save_pretrained(checkpoint)

(table := FOLDER / "deproberta.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in texts))
run(study := fresh_study("deproberta"), "import", table, "--corpus", "posts", "--no-score")
ours, _ = run(study, "score", "--scorer", f"deproberta:{checkpoint}", "--yes")

started = time.perf_counter()
seen = [text if len(tokenizer(text)["input_ids"]) <= 512 else text[:OPENING_CHARACTERS] for text in texts]
answers = pipeline("text-classification", str(checkpoint), device="cpu")(seen, batch_size=BATCH)
theirs = time.perf_counter() - started

scores = load_posts(study)
(column,) = (name for name in scores.columns if "random" in name and name.endswith("_label"))
expected = [answer["label"].replace("not depression", "none") for answer in answers]
found = [scores[f"{column.removesuffix('label')}{label}"][index] for index, label in enumerate(expected)]
gap = max(abs(probability - answer["score"]) for probability, answer in zip(found, answers, strict=True))
same = scores[column].to_list() == expected
report(
    f"deproberta, {POSTS} posts, whole process",
    f"{POSTS / ours:.2f}/s",
    f"pipeline in batches of {BATCH}, imports apart, {POSTS / theirs:.2f}/s",
    ours <= theirs,
)
report("  labels and probabilities", f"within {gap:.0e}", "the pipeline's", same and gap < 1e-4)
