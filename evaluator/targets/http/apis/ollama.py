"""Ollama's own chat API."""

from typing import Any

from evaluator.targets.http.apis.base import Api, ChatTurn, Json
from evaluator.targets.replies.jsonpaths import dig
from evaluator.targets.replies.reader import items


class Ollama(Api):
    title, closing_event = "Ollama's chat API", "a line with `done: true`"
    evidence = frozenset({"tools", "tokens"})
    url_endings = (":11434/api/chat",)
    streams_unasked = generic_url = True

    @staticmethod
    def body(turn: ChatTurn) -> Json:
        model = {"model": turn.model} if turn.model else {}
        return model | {"messages": turn.all_messages, "stream": turn.stream}

    def read_document(self, document: Any) -> None:
        self.recognised |= isinstance(document.get("message"), dict)
        self.append_text(dig(document, "message", "content"))
        for call in items(dig(document, "message", "tool_calls")):
            self.add_tool_call(call)
        self.set_token_counts(document.get("prompt_eval_count"), document.get("eval_count"))
        self.validate_stop_reason(document.get("done_reason"))
        self.finished |= document.get("done") is True
