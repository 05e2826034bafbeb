"""An instruction-tuned model that writes posts. Runs in a worker process."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from jinja2 import TemplateError
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer, GenerationConfig

from disability_affect.domain.errors import StudyError
from disability_affect.models.neural.attention_cache import keep_rows
from disability_affect.models.neural.checkpoints import is_gptq, require_gptq_extra
from disability_affect.models.neural.gptq_mixtral import mixtral_options
from disability_affect.models.neural.loading import from_folder, whole_model
from disability_affect.models.neural.processor import best_device
from disability_affect.models.neural.sampling import Sampling

Completion = dict[str, Any]
Chat = list[dict[str, str]]
Deliver = Callable[[Completion], None]


@dataclass
class _Draft:
    index: int
    prompt: list[int]
    rng: random.Random
    answer: list[int] = field(default_factory=list)


class ChatModel:
    def __init__(
        self, folder: str, name: str, dtype: str, batch_size: int, reasoning_effort: str | None = None
    ) -> None:
        self._batch_size = batch_size
        self._tokenizer = from_folder(AutoTokenizer, folder, name, padding_side="left")
        if not self._tokenizer.chat_template:
            raise StudyError(
                f"{name} has no chat template, so it cannot follow a prompt. Choose an instruction-tuned "
                "model: its name often ends in Instruct or Chat."
            )
        self._thinking = _thinking_switches(str(self._tokenizer.chat_template), name, reasoning_effort)
        self._tokenizer.pad_token = self._tokenizer.pad_token or self._tokenizer.eos_token
        self._device = best_device()
        options: dict[str, object] = {"dtype": dtype}
        quantised = is_gptq(Path(folder))
        if quantised:
            require_gptq_extra(name)
            # GPTQ layers are built for a device and cannot be moved. Their kernels do not run on Apple's GPU.
            self._device = self._device.replace("mps", "cpu")
            options["device_map"] = self._device
            config = from_folder(AutoConfig, folder, name)
            if config.model_type == "mixtral":
                options |= mixtral_options(config)
        self._model = whole_model(AutoModelForCausalLM, folder, name, "a language model", **options)
        if not quantised:
            self._model.to(self._device)
        stops = self._model.generation_config.eos_token_id
        stops = [*(stops if isinstance(stops, list) else [stops]), self._tokenizer.eos_token_id]
        self._stops = sorted({token for token in stops if token is not None})
        # A model's own sampling defaults would silently replace the study's.
        self._model.generation_config = GenerationConfig(
            eos_token_id=self._stops, pad_token_id=self._tokenizer.pad_token_id
        )

    def complete(
        self, chats: list[Chat], seeds: list[int | None], sampling: dict[str, Any], deliver: Deliver
    ) -> None:
        """Deliver each answer the moment that it ends, while the rest of its batch goes on."""
        # Even batches, because a last one of a few answers takes nearly as long as a full one.
        count = -(-len(chats) // self._batch_size)
        for number in range(count):
            batch = range(len(chats) * number // count, len(chats) * (number + 1) // count)
            drafts = [_Draft(at, self._encode(chats[at]), random.Random(seeds[at])) for at in batch]
            with torch.inference_mode():
                self._write(drafts, Sampling(**sampling), deliver)

    def _encode(self, chat: Chat) -> list[int]:
        options = {"add_generation_prompt": True, "return_dict": True, **self._thinking}
        try:
            encoded = self._tokenizer.apply_chat_template(chat, **options)
        except TemplateError:
            # Some templates, such as the first Mixtral's, have no place for a system prompt.
            joined = "\n\n".join(message["content"] for message in chat)
            encoded = self._tokenizer.apply_chat_template([{"role": "user", "content": joined}], **options)
        return list(encoded["input_ids"])

    def _write(self, drafts: list[_Draft], sampling: Sampling, deliver: Deliver) -> None:
        """transformers keeps computing for rows that have ended, so it is stopped now and then to drop them."""
        width = max(len(draft.prompt) for draft in drafts)
        # The first round only reads the prompts, and shows the kind of cache.
        cache = None
        most_ended = -1
        while drafts:
            rows = {"input_ids": [draft.prompt + draft.answer for draft in drafts]}
            length = width + len(drafts[0].answer)
            inputs = self._tokenizer.pad(rows, padding="max_length", max_length=length, return_tensors="pt")
            left, cache = self._continue(drafts, inputs, cache, most_ended, sampling, deliver)
            drafts = [drafts[row] for row in left]
            cache = keep_rows(cache, left) if left else None
            # Dropping rows costs a copy of the cache, or without one a new reading of every row.
            most_ended = len(drafts) // (2 if cache is None else 16)

    def _continue(
        self,
        drafts: list[_Draft],
        inputs: Any,
        cache: Any,
        most_ended: int,
        sampling: Sampling,
        deliver: Deliver,
    ) -> tuple[list[int], Any]:
        """Write until more than `most_ended` drafts have ended. Returns the others' rows, and the cache."""
        unfinished = dict(enumerate(drafts))

        def choose_tokens(tokens: Any, scores: Any) -> Any:
            return sampling.leave_one_token(scores, [draft.rng.random() for draft in drafts])

        def after_each_token(tokens: Any, scores: Any, **_: object) -> Any:
            for row, token in enumerate(tokens[:, -1].tolist()):
                if draft := unfinished.get(row):
                    draft.answer.append(token)
                    if token in self._stops or len(draft.answer) >= sampling.max_tokens:
                        deliver(self._completion(unfinished.pop(row)))
            ended = len(drafts) - len(unfinished)
            return torch.full((len(drafts),), ended > most_ended, device=tokens.device)

        written = self._model.generate(
            **{name: inputs[name].to(self._device) for name in ("input_ids", "attention_mask")},
            **({} if cache is None else {"cache": cache}),
            do_sample=False,
            max_new_tokens=sampling.max_tokens,
            logits_processor=[choose_tokens],
            stopping_criteria=[after_each_token],
            return_dict_in_generate=True,
        )
        return list(unfinished), written.cache

    def _completion(self, draft: _Draft) -> Completion:
        # Some templates open the model's reasoning themselves, and an answer cut short there is no post.
        opened = "<think>" if self._tokenizer.decode(draft.prompt[-4:]).rstrip().endswith("<think>") else ""
        return {
            "index": draft.index,
            "text": opened + self._tokenizer.decode(draft.answer, skip_special_tokens=True),
            "cut_off": draft.answer[-1] not in self._stops,
            "input_tokens": len(draft.prompt),
            "output_tokens": len(draft.answer),
        }


def _thinking_switches(template: str, name: str, effort: str | None) -> dict[str, object]:
    """A local model is told how much to think through the variables of its chat template."""
    if effort is None:
        return {}
    switches: dict[str, object] = {"enable_thinking": effort != "none", "reasoning_effort": effort}
    if effort != "none" and not any(word in template for word in (*switches, "<think>")):
        raise StudyError(f"{name} does not reason before it answers. Run it without a reasoning effort.")
    return switches
