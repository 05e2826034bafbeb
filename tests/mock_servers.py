"""Loopback servers that speak the OpenAI and Gemini protocols and fail on demand."""

import json
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, field

from support import QuietHandler, loopback

HANG_UP = "hang up"


def openai_reply(content, finish="stop", usage=True, **message):
    choice = {
        "index": 0,
        "finish_reason": finish,
        "message": {"role": "assistant", "content": content, **message},
    }
    tokens = {"prompt_tokens": 30, "completion_tokens": 7, "total_tokens": 37} if usage else None
    return 200, {
        "id": "1",
        "object": "chat.completion",
        "model": "m-2026",
        "choices": [choice],
        "usage": tokens,
    }


def gemini_reply(text, finish="STOP", thought=None):
    parts = [{"text": thought, "thought": True}] * bool(thought) + [{"text": text}] * bool(text)
    candidate = {"finishReason": finish} | ({"content": {"role": "model", "parts": parts}} if parts else {})
    usage = {"promptTokenCount": 30, "candidatesTokenCount": 5, "thoughtsTokenCount": 2}
    return 200, {"candidates": [candidate], "modelVersion": "m-2026", "usageMetadata": usage}


def error(status, message, headers=(), **fields):
    return status, {"error": {"code": status, "message": message, **fields}}, headers


@dataclass
class Seen:
    path: str
    headers: dict
    body: dict
    at: float

    @property
    def prompt(self):
        if "messages" in self.body:
            return self.body["messages"][-1]["content"]
        return self.body["contents"][0]["parts"][0]["text"]


@dataclass
class MockServer:
    """Gives the replies in `script` first. After those it asks `otherwise`, and by default writes a post."""

    url: str = ""
    script: list = field(default_factory=list)
    otherwise: object = None
    seen: list = field(default_factory=list)
    busy: int = 0
    most_at_once: int = 0


@contextmanager
def mock_server():
    server, lock = MockServer(), threading.Lock()

    class Handler(QuietHandler):
        def do_GET(self):
            listed = {"name": "models/m", "supportedGenerationMethods": ["generateContent"]}
            self.reply(200, {"object": "list", "data": [{"id": "m"}], "models": [listed]})

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            seen = Seen(
                self.path, {key.lower(): value for key, value in self.headers.items()}, body, time.monotonic()
            )
            with lock:
                server.seen.append(seen)
                number, server.busy = len(server.seen), server.busy + 1
                server.most_at_once = max(server.most_at_once, server.busy)
                reply = server.script.pop(0) if server.script else server.otherwise
            reply = reply(seen) if callable(reply) else reply
            with lock:
                server.busy -= 1
            if reply != HANG_UP:
                post = openai_reply if "messages" in body else gemini_reply
                self.reply(*(reply or post(f"A happy day, number {number}.")))

    with loopback(Handler) as server.url:
        yield server
