"""What every way of reaching a model offers to a run."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from disability_affect.domain.answers import Answer
from disability_affect.runtime.jobs import Job


@dataclass(frozen=True)
class AnswerSettings:
    temperature: float | None  # None leaves it to the model, here and below
    max_tokens: int  # of the answer itself, without any reasoning
    top_p: float | None = None
    reasoning_effort: str | None = None  # one of REASONING_EFFORTS
    is_private: bool = (
        False  # the prompts hold real people's words, so the provider is asked not to store them
    )


@dataclass(frozen=True)
class Prompt:
    text: str
    system_prompt: str | None = None
    seed: int | None = None  # each request has its own, or all repeats would be the same post

    def chat(self) -> list[dict[str, str]]:
        system = [{"role": "system", "content": self.system_prompt}] if self.system_prompt else []
        return [*system, {"role": "user", "content": self.text}]


class Ask(Protocol):
    def __call__(self, prompts: Sequence[Prompt]) -> Iterator[dict[int, Answer]]:
        """Yields all answers that have arrived since the last time, by the index of their prompt."""


class Provider(Protocol):
    @property
    def model(self) -> str:
        """The name as it is recorded, such as local:OWNER/NAME."""

    @property
    def settings(self) -> Mapping[str, object]:
        """Whatever else shapes the answers. Runs that differ in it never share a corpus."""

    @property
    def remote_host(self) -> str | None:
        """Where prompts go, if they leave this machine."""

    def prepare(self, job: Job) -> list[str]:
        """What the user should know before a run starts. No prompt is sent."""

    def run_details(self, job: Job) -> Mapping[str, object]:
        """What is recorded with a run and may differ between the runs of one corpus, such as the batch size."""

    def connected(self, answer_settings: AnswerSettings, job: Job) -> AbstractContextManager[Ask]: ...
