"""An instruction-tuned model that writes posts. Runs in the model process."""

from collections.abc import Callable
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, GenerationConfig

from disability_affect.errors import StudyError
from disability_affect.neural.hardware import best_device
from disability_affect.neural.loading import from_folder, whole_model

Completion = dict[str, Any]
_BATCH_SIZE = {"cpu": 6, "mps": 6, "cuda": 16}


class ChatModel:
    def __init__(self, folder: str, name: str) -> None:
        self._name = name
        self._tokenizer = from_folder(AutoTokenizer, folder, name, padding_side="left")
        if not self._tokenizer.chat_template:
            raise StudyError(
                f"{name} has no chat template, so it cannot follow a prompt. Choose an instruction-tuned "
                "model: its name often ends in Instruct or Chat."
            )
        self._tokenizer.pad_token = self._tokenizer.pad_token or self._tokenizer.eos_token
        self._device = best_device()
        # Most processors are slower in half precision than in full.
        precision = torch.float32 if self._device == "cpu" else "auto"
        self._model = whole_model(AutoModelForCausalLM, folder, name, "a language model", dtype=precision)
        self._model.to(self._device)
        stops = self._model.generation_config.eos_token_id
        stops = [*(stops if isinstance(stops, list) else [stops]), self._tokenizer.eos_token_id]
        self._stops = sorted({token for token in stops if token is not None})
        # A model's own sampling defaults would silently replace the study's.
        self._model.generation_config = GenerationConfig(
            eos_token_id=self._stops, pad_token_id=self._tokenizer.pad_token_id
        )

    def complete(
        self,
        chats: list[list[dict[str, str]]],
        sampling: dict[str, Any],
        deliver: Callable[[Completion], None],
    ) -> None:
        """Deliver each answer the moment that it ends, while the rest of its batch goes on."""
        size = _BATCH_SIZE[self._device]
        for first in range(0, len(chats), size):
            self._complete_batch(chats[first : first + size], first, sampling, deliver)

    def _complete_batch(
        self,
        chats: list[list[dict[str, str]]],
        first: int,
        sampling: dict[str, Any],
        deliver: Callable[[Completion], None],
    ) -> None:
        inputs = self._tokenizer.apply_chat_template(
            chats, add_generation_prompt=True, padding=True, return_dict=True, return_tensors="pt"
        ).to(self._device)
        prompt_length = inputs["input_ids"].shape[1]
        unfinished = set(range(len(chats)))

        def finish(row: int, tokens: Any, cut_off: bool) -> None:
            unfinished.remove(row)
            answer = tokens[row, prompt_length:]
            deliver(
                {
                    "index": first + row,
                    "text": self._tokenizer.decode(answer, skip_special_tokens=True),
                    "cut_off": cut_off,
                    "input_tokens": int(inputs["attention_mask"][row].sum()),
                    "output_tokens": len(answer),
                }
            )

        def after_each_token(tokens: Any, scores: Any, **_: object) -> Any:
            for row, token in enumerate(tokens[:, -1].tolist()):
                if row in unfinished and token in self._stops:
                    finish(row, tokens, cut_off=False)
            return torch.zeros(len(chats), dtype=torch.bool, device=tokens.device)

        tokens = self._model.generate(
            input_ids=inputs["input_ids"],
            attention_mask=inputs["attention_mask"],
            stopping_criteria=[after_each_token],
            **sampling,
        )
        for row in sorted(unfinished):
            finish(row, tokens, cut_off=True)
