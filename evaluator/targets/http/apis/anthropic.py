"""Anthropic's Messages API."""

from typing import Any

from evaluator.targets.http.apis.base import Api, ChatTurn, Json
from evaluator.targets.replies.jsonpaths import dig
from evaluator.targets.replies.reader import items

# The API demands a limit.
MAX_TOKENS = 4096
# The counts that add up to a request's tokens.
INPUTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class Anthropic(Api):
    title, closing_event = "Anthropic's Messages API", "`message_stop`"
    url_endings = ("/v1/messages",)
    _after_tool = False

    @staticmethod
    def body(turn: ChatTurn) -> Json:
        # This API takes no system message among the others.
        system = [message["content"] for message in turn.all_messages if message["role"] == "system"]
        messages = [message for message in turn.messages if message["role"] != "system"]
        optional = {"model": turn.model, "system": "\n\n".join(system)}
        given = {key: value for key, value in optional.items() if value}
        return given | {"max_tokens": MAX_TOKENS, "messages": messages, "stream": turn.stream}

    @staticmethod
    def headers(url: str, key: str | None) -> dict[str, str]:
        # The later version has no temperature, and fewer gateways know it.
        return {"anthropic-version": "2023-06-01"} | ({"x-api-key": key} if key else {})

    def read_document(self, document: Any) -> None:
        kind, delta = document.get("type", ""), document.get("delta") or {}
        whole = isinstance(document.get("content"), list)
        self.recognised |= whole or kind.startswith(("message_", "content_block_"))
        self._read_usage(document.get("usage") or dig(document, "message", "usage") or {})
        for index, block in enumerate(items(document.get("content"))):
            self._read_block(block, index)
        if kind == "content_block_start":
            self._read_block(document["content_block"], document.get("index"))
        elif kind == "content_block_delta":
            self.append_text(delta.get("text"))
            self.sources.append(delta.get("citation"))
            if call := self.calls.get(document.get("index")):
                call.pieces.append(delta.get("partial_json") or "")
        self.validate_stop_reason(document.get("stop_reason") or delta.get("stop_reason"))
        self.finished |= whole or kind == "message_stop"

    def _read_block(self, block: Json, index: object) -> None:
        """Citations cut one sentence into several text blocks, so only a tool call starts a new paragraph."""
        if block.get("type", "").endswith("tool_use"):
            self.add_tool_call(block, index)
            self._after_tool = True
        elif block.get("type") == "text":
            if self._after_tool:
                self.new_paragraph()
            self._after_tool = False
            self.append_text(block.get("text"))
            self.sources += items(block.get("citations"))

    def _read_usage(self, usage: Json) -> None:
        sent = None if usage.get("input_tokens") is None else sum(usage.get(key) or 0 for key in INPUTS)
        self.set_token_counts(sent, usage.get("output_tokens"))
