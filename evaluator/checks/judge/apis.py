"""The requests and replies of the two APIs that a judge may have."""

from dataclasses import dataclass
from typing import Any, Protocol

import httpx

from evaluator.checks.judge.config import JudgeConfig
from evaluator.targets.http.apis.anthropic import INPUTS, MAX_TOKENS, Anthropic
from evaluator.targets.http.apis.base import Json
from evaluator.targets.http.apis.openai import Chat


@dataclass(frozen=True)
class Completion:
    text: str
    cut_off: bool
    refused: bool
    input_tokens: int
    output_tokens: int


class Api(Protocol):
    url: httpx.URL
    headers: dict[str, str]

    def body(self, instructions: str, prompt: str) -> Json: ...

    def options(self, schema: Json) -> Json:
        """Fields that make a verdict better, and that some servers reject."""

    def read(self, reply: Any) -> Completion:
        """Raises LookupError, TypeError or AttributeError for a reply of another shape."""


def choose_api(config: JudgeConfig) -> Api:
    url = httpx.URL(config.url)
    path = url.path.rstrip("/")
    own_address = url.host == "api.anthropic.com" and not path.endswith("/chat/completions")
    guess = "anthropic" if own_address or path.endswith("/messages") else "openai"
    return (_Anthropic if (config.api or guess) == "anthropic" else _OpenAi)(url, path, config.api_key)


class _OpenAi:
    def __init__(self, url: httpx.URL, path: str, key: str | None) -> None:
        self.url = url.copy_with(path=path.removesuffix("/chat/completions") + "/chat/completions")
        self.headers = Chat.headers(str(self.url), key)

    def body(self, instructions: str, prompt: str) -> Json:
        return {
            "messages": [{"role": "system", "content": instructions}, {"role": "user", "content": prompt}]
        }

    def options(self, schema: Json) -> Json:
        shape = {"name": schema["title"], "schema": schema}
        return {"temperature": 0, "response_format": {"type": "json_schema", "json_schema": shape}}

    def read(self, reply: Any) -> Completion:
        choice, usage = reply["choices"][0], reply.get("usage") or {}
        message, ending = choice["message"], choice.get("finish_reason")
        return Completion(
            text=message.get("refusal") or _text(message.get("content")),
            cut_off=ending == "length",
            refused=bool(message.get("refusal")) or ending == "content_filter",
            input_tokens=_count(usage, "prompt_tokens"),
            output_tokens=_count(usage, "completion_tokens"),
        )


class _Anthropic:
    def __init__(self, url: httpx.URL, path: str, key: str | None) -> None:
        self.url = url.copy_with(path=path.removesuffix("/messages").removesuffix("/v1") + "/v1/messages")
        self.headers = Anthropic.headers(str(self.url), key)

    def body(self, instructions: str, prompt: str) -> Json:
        return {
            "system": instructions,
            "messages": [{"role": "user", "content": prompt}],
            "max_tokens": MAX_TOKENS,
        }

    def options(self, schema: Json) -> Json:
        return {
            "temperature": 0,
            "output_config": {"format": {"type": "json_schema", "schema": _closed(schema)}},
        }

    def read(self, reply: Any) -> Completion:
        ending, usage = reply.get("stop_reason"), reply.get("usage") or {}
        return Completion(
            text=_text(reply["content"]),
            cut_off=ending in {"max_tokens", "model_context_window_exceeded"},
            refused=ending == "refusal",
            input_tokens=_count(usage, *INPUTS),
            output_tokens=_count(usage, "output_tokens"),
        )


def _text(content: Any) -> str:
    """Content is text, or a list of blocks of which some hold the model's reasoning."""
    if isinstance(content, str):
        return content
    return "".join(block["text"] for block in content or () if block.get("type") == "text")


def _count(usage: Json, *names: str) -> int:
    return sum(number for name in names if isinstance(number := usage.get(name), int))


def _closed(schema: Any) -> Any:
    """Anthropic takes only objects that allow no further properties, and no bounds on lists."""
    if isinstance(schema, list):
        return [_closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    closed = {key: _closed(item) for key, item in schema.items() if key not in {"minItems", "maxItems"}}
    return {"additionalProperties": False} | closed if schema.get("type") == "object" else closed
