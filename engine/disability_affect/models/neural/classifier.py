"""A depression classifier such as DepRoBERTa. Runs in a worker process."""

from collections.abc import Iterator

import torch
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

from disability_affect.domain.errors import StudyError
from disability_affect.domain.paper_measures import OPENING_CHARACTERS, PUBLISHED_DEPRESSION_LABELS
from disability_affect.models.neural.loading import from_folder, whole_model
from disability_affect.models.neural.processor import best_device

MAX_TOKENS = 512
_TOKENS_A_BATCH = {"cpu": 2048, "mps": 4096, "cuda": 16384}

Result = tuple[int, list[float], bool]  # the text's index, its probabilities, and whether it was cut


class DepressionClassifier:
    def __init__(self, folder: str, name: str) -> None:
        config = from_folder(AutoConfig, folder, name)
        columns = {label.lower().replace("_", " "): index for index, label in config.id2label.items()}
        if sorted(columns) != sorted(PUBLISHED_DEPRESSION_LABELS):
            raise StudyError(
                f"{name} has the labels {', '.join(list(columns)[:6])}. A depression model needs exactly "
                f"these: {', '.join(PUBLISHED_DEPRESSION_LABELS)}. Choose another model."
            )
        self._columns = [columns[label] for label in PUBLISHED_DEPRESSION_LABELS]
        self._device = best_device()
        self._tokenizer = from_folder(AutoTokenizer, folder, name)
        loader = AutoModelForSequenceClassification
        self._model = whole_model(loader, folder, name, "a classifier", dtype=torch.float32).to(self._device)

    def classify(self, texts: list[str]) -> Iterator[list[Result]]:
        """Yields results a batch at a time, shortest texts first, so that little is spent on padding."""
        tokens = self._tokenizer(texts)["input_ids"]
        too_long = [len(ids) > MAX_TOKENS for ids in tokens]
        for index in (index for index, cut in enumerate(too_long) if cut):
            # The paper's rule. Even so few characters can be too many tokens, if they are all emoji.
            opening = texts[index][:OPENING_CHARACTERS]
            tokens[index] = self._tokenizer(opening, truncation=True, max_length=MAX_TOKENS)["input_ids"]
        for batch in _batches([len(ids) for ids in tokens], _TOKENS_A_BATCH[self._device]):
            inputs = self._tokenizer.pad({"input_ids": [tokens[at] for at in batch]}, return_tensors="pt")
            with torch.inference_mode():
                logits = self._model(**inputs.to(self._device)).logits
            rows = logits.softmax(dim=-1)[:, self._columns].tolist()
            yield [(index, row, too_long[index]) for index, row in zip(batch, rows, strict=True)]


def _batches(lengths: list[int], budget: int) -> Iterator[list[int]]:
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
