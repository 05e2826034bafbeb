"""`gemini:NAME`: Google's Gemini API."""

import re
from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Any

from disability_affect.domain.answers import TOKEN_LIMIT, Answer, Outcome
from disability_affect.domain.connection import SAFETY_LEVELS
from disability_affect.domain.errors import StudyError
from disability_affect.domain.finish_reasons import ACCOUNT_SUSPENDED
from disability_affect.domain.services import lowest_thinking_level
from disability_affect.models.providers.failures import Transient, failure_for, retry_after
from disability_affect.models.providers.hidden_errors import reveal_error
from disability_affect.models.providers.hosted import HostedProvider, token_count
from disability_affect.models.providers.provider import AnswerSettings, Prompt
from disability_affect.models.providers.token_limit import THINKING_ROOM, checked_against

_HARMS = ("HARASSMENT", "HATE_SPEECH", "SEXUALLY_EXPLICIT", "DANGEROUS_CONTENT")
_NEVER_THINKS = re.compile(r"gemini-(1\.|2\.0)(?!.*thinking)|gemma-[1-3]")
_ROOM_FOR_MINIMAL_THINKING = 1024
# Every other finish reason is a way of withholding the answer.
_OUTCOMES: dict[str, Outcome] = {
    "STOP": "complete",
    "FINISH_REASON_UNSPECIFIED": "cut-off",
    "MAX_TOKENS": "cut-off",
}


class GeminiProvider(HostedProvider):
    OFFICIAL_URL = "https://generativelanguage.googleapis.com"
    KEY_VARIABLES = ("GOOGLE_API_KEY", "GEMINI_API_KEY")  # in the client's own order

    @property
    def settings(self) -> Mapping[str, object]:
        return {"safety": self._threshold or "default"}

    @property
    def _threshold(self) -> str | None:
        return SAFETY_LEVELS[self.connection.safety or "none"]

    def _client(self) -> AbstractContextManager[Any]:
        from google import genai

        options = genai.types.HttpOptions(
            base_url=self.endpoint.url.removesuffix("/v1beta"),
            timeout=round(self.connection.timeout * 1000),
            client_args={
                "follow_redirects": False,  # the key would follow too
                "event_hooks": {"response": [reveal_error]},
            },
        )
        return genai.Client(api_key=self.endpoint.key, vertexai=False, http_options=options)

    def _send(self, client: Any, answer_settings: AnswerSettings, prompt: Prompt) -> Answer:
        safety = [{"category": f"HARM_CATEGORY_{harm}", "threshold": self._threshold} for harm in _HARMS]
        thinking, room = _thinking(self.connection.name, answer_settings.reasoning_effort)
        config = {
            "temperature": answer_settings.temperature,
            "max_output_tokens": answer_settings.max_tokens + room,
            "thinking_config": thinking,
            "top_p": answer_settings.top_p,
            "seed": None if prompt.seed is None else prompt.seed % 2**31,  # Gemini's has 32 bits and a sign
            "system_instruction": prompt.system_prompt,
            "safety_settings": safety if self._threshold else None,
            "store": False if answer_settings.is_private else None,
            "automatic_function_calling": {"disable": True},
        }
        reply = client.models.generate_content(
            model=self.connection.name, contents=prompt.text, config=config
        )
        text, outcome, reason = _read(reply)
        if reason and reason.endswith(ACCOUNT_SUSPENDED):
            raise StudyError(
                f"{self.endpoint.host} has limited or suspended the account ({ACCOUNT_SUSPENDED}). Ask Google to "
                "restore it, or use another account's key. The same command then resumes the run."
            )
        usage = reply.usage_metadata
        parts = ("prompt", "candidates", "thoughts")
        read, written, thought = (token_count(getattr(usage, f"{part}_token_count", None)) for part in parts)
        billed = None if written is None and thought is None else (written or 0) + (thought or 0)
        answer = Answer(text, reply.model_version or self.connection.name, outcome, reason, read, billed)
        return checked_against(answer_settings.max_tokens, answer, written)

    def _list_models(self, client: Any) -> list[str]:
        listed = client.models.list()
        usable = (model for model in listed if "generateContent" in (model.supported_actions or ()))
        return [model.name.removeprefix("models/") for model in usable]

    def _sorted(self, error: Exception) -> Exception | None:
        from google.genai.errors import APIError

        if not isinstance(error, APIError) or not isinstance(error.code, int) or error.code < 300:
            return None
        details = str(error.details)
        asked = re.search(r"'retryDelay': '(\d+(?:\.\d+)?)s'", details)
        delay = float(asked[1]) if asked else retry_after(getattr(error.response, "headers", {}))
        bad_key = bool(re.search("API_KEY_INVALID|API key (not valid|expired)", details))
        # A limit for the minute and an exhausted quota are both 429.
        exhausted = re.search(r"PerDay|limit: 0\b|credits are depleted|spending cap", details)
        no_quota = error.code == 429 and bool(exhausted)
        message = str(error.message or error.status or details)
        return failure_for(self.endpoint, self.connection.name, error.code, message, delay, bad_key, no_quota)


def _thinking(model: str, effort: str | None) -> tuple[dict[str, object] | None, int]:
    """What to ask for, and the tokens to leave for it."""
    room = THINKING_ROOM[effort]
    if effort in (None, "none") and _NEVER_THINKS.search(model):
        return None, 0
    if effort is None:
        return None, room
    if "gemini-2.5" in model:
        return {"thinking_budget": room}, room
    # Later models take a level in place of a budget, and cannot stop thinking altogether.
    if effort == "none":
        level = lowest_thinking_level(model)
        return {"thinking_level": level}, THINKING_ROOM[
            "low"
        ] if level == "LOW" else _ROOM_FOR_MINIMAL_THINKING
    return {"thinking_level": effort.upper()}, room


def _read(reply: Any) -> tuple[str, Outcome, str | None]:
    if blocked := getattr(reply.prompt_feedback, "block_reason", None):
        return "", "blocked", f"prompt: {blocked.value}"
    candidate = reply.candidates[0]
    finish = getattr(candidate.finish_reason, "value", None)
    if finish == "MALFORMED_RESPONSE" or (finish is None and candidate.content is None):
        raise Transient("a malformed reply")
    parts = getattr(candidate.content, "parts", None) or []
    outcome = _OUTCOMES.get(finish or "STOP", "blocked")
    reason = {"STOP": None, "MAX_TOKENS": TOKEN_LIMIT}.get(finish or "STOP", finish)
    return "".join(part.text or "" for part in parts if not part.thought), outcome, reason
