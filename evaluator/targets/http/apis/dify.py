"""Dify's chat messages API."""

from typing import Any, ClassVar

from evaluator.targets.http.apis.base import Api, Asking, Json
from evaluator.targets.replies.jsonpaths import dig
from evaluator.targets.replies.reader import Call, items, parse, reported


class Dify(Api):
    title, end = "Dify's chat API", "`message_end`"
    is_model = False
    url_endings = ("/chat-messages",)
    minimal_body: ClassVar = {"query": "{{message}}", "user": "{{session_id}}"}
    turn_keys = ("conversation_id",)
    generic_reply = True
    _agent = False

    @staticmethod
    def body(asking: Asking) -> Json:
        return {
            "query": asking.message,
            "inputs": {},
            "user": asking.session_id,
            "response_mode": "streaming" if asking.stream else "blocking",
            "conversation_id": asking.saved.get("conversation_id", ""),
        }

    def add_body(self, body: str, content_type: str) -> None:
        super().add_body(body, content_type)
        self.finished = True

    def take(self, document: Any) -> None:
        kind = document.get("event", "message")
        self.recognised |= "answer" in document or "conversation_id" in document
        if kind == "error":
            raise reported(document)
        if kind == "workflow_finished" and dig(document, "data", "status") in {"failed", "stopped"}:
            raise reported(dig(document, "data", "error") or "its workflow was stopped")
        if conversation := document.get("conversation_id"):
            self.saved["conversation_id"] = conversation
        # An agent app may close its pieces with the whole answer.
        if kind == "message_replace" or (kind == "message" and self._agent and document.get("answer")):
            self.pieces.clear()
            self._agent = False
        self._agent |= kind == "agent_message"
        if kind in {"message", "agent_message", "message_replace"}:
            self.say(document.get("answer"))
        elif kind == "agent_thought":
            self._take_thought(document)
        elif kind == "node_finished" and dig(document, "data", "node_type") == "tool":
            self.call({"name": dig(document, "data", "title"), "input": dig(document, "data", "inputs")})
        usage = dig(document, "metadata", "usage")
        self.count(dig(usage, "prompt_tokens"), dig(usage, "completion_tokens"))
        self.sources += items(dig(document, "metadata", "retriever_resources"))
        # A blocking reply is a `message` with the metadata of an end.
        self.finished |= kind == "message_end" or (kind == "message" and usage is not None)

    def _take_thought(self, thought: Json) -> None:
        """A thought is sent again as it grows. Its input is JSON text, by the tool's name."""
        inputs = thought.get("tool_input")
        try:
            inputs = parse(inputs) if isinstance(inputs, str) else inputs
        except ValueError:
            inputs = thought["tool_input"]
        for name in filter(None, (thought.get("tool") or "").split(";")):
            own = dig(inputs, name)
            self.calls[thought.get("id"), name] = Call(name, inputs if own is None else own)
