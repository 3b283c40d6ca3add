"""Dify's chat messages API."""

from typing import Any, ClassVar

from evaluator.targets.http.apis.base import Api, ChatTurn, Json
from evaluator.targets.replies.jsonpaths import dig
from evaluator.targets.replies.reader import PartialToolCall, items, parse_json, reported_error


class Dify(Api):
    title, closing_event = "Dify's chat API", "`message_end`"
    is_model = False
    url_endings = ("/chat-messages",)
    minimal_body: ClassVar = {"query": "{{message}}", "user": "{{session_id}}"}
    turn_keys = ("conversation_id",)
    generic_reply = True
    _has_agent_pieces = False

    @staticmethod
    def body(turn: ChatTurn) -> Json:
        return {
            "query": turn.message,
            "inputs": {},
            "user": turn.session_id,
            "response_mode": "streaming" if turn.stream else "blocking",
            "conversation_id": turn.saved.get("conversation_id", ""),
        }

    def add_body(self, body: str, content_type: str) -> None:
        super().add_body(body, content_type)
        self.finished = True

    def read_document(self, document: Any) -> None:
        kind = document.get("event", "message")
        self.recognised |= "answer" in document or "conversation_id" in document
        if kind == "error":
            raise reported_error(document)
        if kind == "workflow_finished" and dig(document, "data", "status") in {"failed", "stopped"}:
            raise reported_error(dig(document, "data", "error") or "its workflow was stopped")
        if conversation := document.get("conversation_id"):
            self.saved["conversation_id"] = conversation
        # An agent app may close its pieces with the whole answer.
        if kind == "message_replace" or (
            kind == "message" and self._has_agent_pieces and document.get("answer")
        ):
            self.pieces.clear()
            self._has_agent_pieces = False
        self._has_agent_pieces |= kind == "agent_message"
        if kind in {"message", "agent_message", "message_replace"}:
            self.append_text(document.get("answer"))
        elif kind == "agent_thought":
            self._read_thought(document)
        elif kind == "node_finished" and dig(document, "data", "node_type") == "tool":
            self.add_tool_call(
                {"name": dig(document, "data", "title"), "input": dig(document, "data", "inputs")}
            )
        usage = dig(document, "metadata", "usage")
        self.set_token_counts(dig(usage, "prompt_tokens"), dig(usage, "completion_tokens"))
        self.sources += items(dig(document, "metadata", "retriever_resources"))
        # A blocking reply is a `message` with the metadata of an end.
        self.finished |= kind == "message_end" or (kind == "message" and usage is not None)

    def _read_thought(self, thought: Json) -> None:
        """A thought is sent again as it grows. Its input is JSON text, by the tool's name."""
        inputs = thought.get("tool_input")
        try:
            inputs = parse_json(inputs) if isinstance(inputs, str) else inputs
        except ValueError:
            inputs = thought["tool_input"]
        for name in filter(None, (thought.get("tool") or "").split(";")):
            own = dig(inputs, name)
            self.calls[thought.get("id"), name] = PartialToolCall(name, inputs if own is None else own)
