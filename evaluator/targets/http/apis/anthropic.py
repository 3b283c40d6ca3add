"""Anthropic's Messages API."""

from typing import Any

from evaluator.targets.http.apis.base import Api, Asking, Json
from evaluator.targets.replies.jsonpaths import dig
from evaluator.targets.replies.reader import items

# The API demands a limit.
MAX_TOKENS = 4096
# The counts that add up to a request's tokens.
INPUTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class Anthropic(Api):
    title, end = "Anthropic's Messages API", "`message_stop`"
    url_endings = ("/v1/messages",)
    _after_tool = False

    @staticmethod
    def body(asking: Asking) -> Json:
        # This API takes no system message among the others.
        system = [message["content"] for message in asking.all_messages if message["role"] == "system"]
        messages = [message for message in asking.messages if message["role"] != "system"]
        optional = {"model": asking.model, "system": "\n\n".join(system)}
        given = {key: value for key, value in optional.items() if value}
        return given | {"max_tokens": MAX_TOKENS, "messages": messages, "stream": asking.stream}

    @staticmethod
    def headers(url: str, key: str | None) -> dict[str, str]:
        # The later version has no temperature, and fewer gateways know it.
        return {"anthropic-version": "2023-06-01"} | ({"x-api-key": key} if key else {})

    def take(self, document: Any) -> None:
        kind, delta = document.get("type", ""), document.get("delta") or {}
        whole = isinstance(document.get("content"), list)
        self.recognised |= whole or kind.startswith(("message_", "content_block_"))
        self._take_usage(document.get("usage") or dig(document, "message", "usage") or {})
        for index, block in enumerate(items(document.get("content"))):
            self._take_block(block, index)
        if kind == "content_block_start":
            self._take_block(document["content_block"], document.get("index"))
        elif kind == "content_block_delta":
            self.say(delta.get("text"))
            self.sources.append(delta.get("citation"))
            if call := self.calls.get(document.get("index")):
                call.pieces.append(delta.get("partial_json") or "")
        self.stopped(document.get("stop_reason") or delta.get("stop_reason"))
        self.finished |= whole or kind == "message_stop"

    def _take_block(self, block: Json, index: object) -> None:
        """Citations cut one sentence into several text blocks, so only a tool's block parts paragraphs."""
        if block.get("type", "").endswith("tool_use"):
            self.call(block, index)
            self._after_tool = True
        elif block.get("type") == "text":
            if self._after_tool:
                self.new_paragraph()
            self._after_tool = False
            self.say(block.get("text"))
            self.sources += items(block.get("citations"))

    def _take_usage(self, usage: Json) -> None:
        sent = None if usage.get("input_tokens") is None else sum(usage.get(key) or 0 for key in INPUTS)
        self.count(sent, usage.get("output_tokens"))
