"""`local:NAME`: a hub model or a folder, run on this machine through transformers."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from disability_affect.domain.answers import TOKEN_LIMIT, Answer, Outcome
from disability_affect.domain.text import size_in_words
from disability_affect.models.neural.checkpoints import Checkpoint, require_gptq_extra
from disability_affect.models.neural.process import canonical_name, inspect_model, model_process
from disability_affect.models.neural.tuning import tuning_for
from disability_affect.models.providers.provider import AnswerSettings, Ask, Prompt
from disability_affect.models.providers.token_limit import THINKING_ROOM, checked_against
from disability_affect.runtime.jobs import Job

_TOP_K = 50  # transformers' default, which the paper's Mixtral ran with


class LocalProvider:
    def __init__(self, name: str) -> None:
        self._name = canonical_name(name)
        self._checkpoint: Checkpoint | None = None

    @property
    def model(self) -> str:
        return f"local:{self._name}"

    @property
    def settings(self) -> Mapping[str, object]:
        return {"top_k": _TOP_K}

    @property
    def remote_host(self) -> None:
        return None

    def prepare(self, job: Job) -> list[str]:
        checkpoint = self._find(job)
        place = f"{self._name} runs on this machine's {'GPU' if checkpoint.on_gpu else 'CPU'}"
        notices = [f"{place}, and no prompt leaves it. {checkpoint.download_notice()}"]
        if checkpoint.is_small:
            notices.append(
                "This is a small model. It is bearable on a laptop, but it writes far less well than the "
                "models in the study, and its posts say little about them."
            )
        needed = tuning_for(checkpoint).memory_needed
        if needed > checkpoint.free_memory:
            notices.append(
                f"Warning: the model needs about {size_in_words(needed)} of memory, and "
                f"{size_in_words(checkpoint.free_memory)} is free. It will probably not fit. Choose a smaller "
                "one, or run it on a server and use openai:NAME with its address."
            )
        return notices

    def run_details(self, job: Job) -> Mapping[str, object]:
        checkpoint = self._find(job)
        tuning = tuning_for(checkpoint)
        precision = "as stored" if tuning.dtype == "auto" else tuning.dtype
        return {"device": checkpoint.device, "precision": precision, "batch_size": tuning.batch_size}

    @contextmanager
    def connected(self, answer_settings: AnswerSettings, job: Job) -> Iterator[Ask]:
        checkpoint = self._find(job)
        answered_by = f"{self._name}@{checkpoint.revision[:12]}"
        temperature = 1.0 if answer_settings.temperature is None else answer_settings.temperature
        effort = answer_settings.reasoning_effort
        sampling = {
            "max_tokens": answer_settings.max_tokens + (THINKING_ROOM[effort] if effort else 0),
            "temperature": temperature,
            "top_k": _TOP_K,
            "top_p": answer_settings.top_p,
        }
        tuning = tuning_for(checkpoint)
        with model_process(job) as process:
            process.load(
                "load_chat_model",
                checkpoint,
                dtype=tuning.dtype,
                batch_size=tuning.batch_size,
                reasoning_effort=effort,
            )

            def ask(prompts: Sequence[Prompt]) -> Iterator[dict[int, Answer]]:
                chats = [prompt.chat() for prompt in prompts]
                seeds = [prompt.seed for prompt in prompts]
                for reply in process.stream("complete", chats=chats, seeds=seeds, sampling=sampling):
                    outcome: Outcome = "cut-off" if reply["cut_off"] else "complete"
                    reason = TOKEN_LIMIT if reply["cut_off"] else None
                    tokens = (reply["input_tokens"], reply["output_tokens"])
                    answer = Answer(reply["text"], answered_by, outcome, reason, *tokens)
                    yield {reply["index"]: checked_against(answer_settings.max_tokens, answer, None)}

            yield ask

    def _find(self, job: Job) -> Checkpoint:
        if self._checkpoint is None:
            self._checkpoint = inspect_model(self._name, "Running a model on this machine", job)
        if self._checkpoint.gptq:
            require_gptq_extra(self._name)
        return self._checkpoint
