"""`openai:NAME`: OpenAI, or any server that speaks its chat completions."""

import re
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

from disability_affect.domain.answers import TOKEN_LIMIT, Answer, Outcome
from disability_affect.domain.connection import Connection
from disability_affect.domain.finish_reasons import AT_THE_LIMIT, BROKEN_OFF, ENDED, WITHHELD
from disability_affect.domain.text import one_line
from disability_affect.models.providers.failures import InputFlagged, Transient, failure_for, retry_after
from disability_affect.models.providers.hidden_errors import reveal_error, status_of
from disability_affect.models.providers.hosted import HostedProvider, token_count
from disability_affect.models.providers.provider import AnswerSettings, Prompt
from disability_affect.models.providers.token_limit import THINKING_ROOM, checked_against

_NO_QUOTA = ("insufficient_quota", "credit_balance_exhausted", "billing_not_active", "_spend_limit_exceeded")
_BLOCKED_PROMPT = ("content_filter", "content_policy_violation", "invalid_prompt")
_REASONS_BY_DEFAULT = re.compile(r"(^|/)(o\d|gpt-[5-9](?!.*-chat)|gpt-oss|gemini-(?!1\.|2\.0))")
_WANTS_THE_NEWER_LIMIT = re.compile(r"max_completion_tokens|unsupported parameter\W+max_tokens", re.I)


class OpenAIProvider(HostedProvider):
    OFFICIAL_URL = "https://api.openai.com/v1"
    KEY_VARIABLES = ("OPENAI_API_KEY",)

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        # Other servers get max_tokens until they refuse it: Ollama ignores the newer name without a word.
        self._refuses_max_tokens = False
        self._refuses_store = False  # a strict server that has no such switch

    def _client(self) -> AbstractContextManager[Any]:
        import openai

        # The client would add the account's names from the environment for any server.
        is_official = self.endpoint.key_env == "OPENAI_API_KEY"
        account = () if is_official else ("OpenAI-Organization", "OpenAI-Project")
        headers: dict[str, Any] = dict.fromkeys(account, openai.Omit())
        return openai.OpenAI(
            api_key=self.endpoint.key,
            base_url=self.endpoint.url,
            timeout=self.connection.timeout,
            max_retries=0,
            default_headers=headers | {"Authorization": f"Bearer {self.endpoint.key}"},
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False, event_hooks={"response": [reveal_error]}
            ),
        )

    def _send(self, client: Any, answer_settings: AnswerSettings, prompt: Prompt) -> Answer:
        import openai

        if answer_settings.is_private and not self._refuses_store:
            try:
                return self._send_with_a_limit(client, answer_settings, prompt)
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                if self._is_openai or not re.search(r"\bstore\b", error.message):
                    raise
                self._refuses_store = True
        return self._send_with_a_limit(client, replace(answer_settings, is_private=False), prompt)

    def _send_with_a_limit(self, client: Any, answer_settings: AnswerSettings, prompt: Prompt) -> Answer:
        import openai

        if not self._refuses_max_tokens:
            try:
                return self._request(client, answer_settings, prompt, max_tokens_refused=False)
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                if self._is_openai or not _WANTS_THE_NEWER_LIMIT.search(error.message):
                    raise
                self._refuses_max_tokens = True
        return self._request(client, answer_settings, prompt, max_tokens_refused=True)

    @property
    def _is_openai(self) -> bool:
        return f".{self.endpoint.host}".endswith(".api.openai.com")

    def _request(
        self, client: Any, answer_settings: AnswerSettings, prompt: Prompt, max_tokens_refused: bool
    ) -> Answer:
        name = self.connection.name
        effort = answer_settings.reasoning_effort
        # Only reasoning models refuse max_tokens, so that gives one away behind a proxy's own name for it.
        room = (
            THINKING_ROOM[effort] if effort or max_tokens_refused or _REASONS_BY_DEFAULT.search(name) else 0
        )
        limit = "max_completion_tokens" if max_tokens_refused or self._is_openai else "max_tokens"
        options = {
            limit: answer_settings.max_tokens + room,
            "temperature": answer_settings.temperature,
            "top_p": answer_settings.top_p,
            "seed": prompt.seed,
            "reasoning_effort": effort,
            "store": False if answer_settings.is_private else None,
        }
        given = {option: value for option, value in options.items() if value is not None}
        reply = client.chat.completions.create(model=name, messages=prompt.chat(), **given)
        choice = reply.choices[0]
        if error := getattr(choice, "error", None):
            raise self._failure(status_of(error), error, str(error), {})
        outcome, reason = ("refused", "refusal") if choice.message.refusal else _ending(choice.finish_reason)
        text = _text_of(choice.message.refusal or choice.message.content)
        read, written = (_count(reply.usage, f"{part}_tokens") for part in ("prompt", "completion"))
        answer = Answer(text, str(reply.model or name), outcome, reason, read, written)
        thought = _count(getattr(reply.usage, "completion_tokens_details", None), "reasoning_tokens")
        # Many servers count the thinking in with the answer, and do not say how much it was.
        if written is None or (thought is None and written <= answer_settings.max_tokens + room):
            return checked_against(answer_settings.max_tokens, answer, None)
        return checked_against(answer_settings.max_tokens, answer, written - (thought or 0))

    def _list_models(self, client: Any) -> list[str]:
        return [model.id for model in client.models.list()]

    def _sorted(self, error: Exception) -> Exception | None:
        import openai

        if not isinstance(error, openai.APIStatusError):
            return None
        return self._failure(error.status_code, error.body, error.message, error.response.headers)

    def _failure(self, status: int, body: object, whole: str, headers: Mapping[str, str]) -> Exception:
        fields = body if isinstance(body, dict) else {"message": body}
        if fields.get("code") in _BLOCKED_PROMPT:
            return InputFlagged(fields["code"])
        message = str(fields.get("message") or whole)
        message += f" ({fields['param']})" if fields.get("param") else ""
        no_quota = any(str(fields.get(name)).endswith(_NO_QUOTA) for name in ("code", "type"))
        model = self.connection.name
        delay = retry_after(headers)
        return failure_for(self.endpoint, model, status, message, delay, out_of_quota=no_quota)


def _ending(finish_reason: object) -> tuple[Outcome, str | None]:
    finish = one_line(str(finish_reason or "stop")).lower()[:100]
    if finish in BROKEN_OFF:
        raise Transient(f"an answer that the server broke off: {finish}")
    if finish in ENDED:
        return "complete", None
    if finish in WITHHELD:
        return "blocked", finish
    return "cut-off", TOKEN_LIMIT if finish in AT_THE_LIMIT else finish


def _count(usage: object, field: str) -> int | None:
    return token_count(getattr(usage, field, None))


def _text_of(content: Any) -> str:
    """Some servers send a list of parts, with the model's reasoning as one of them."""
    if content is None or isinstance(content, str):
        return content or ""
    return "".join(part["text"] for part in content if part["type"] == "text")
