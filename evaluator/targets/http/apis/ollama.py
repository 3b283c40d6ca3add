"""Ollama's own chat API."""

from typing import Any

from evaluator.targets.http.apis.base import Api, Asking, Json
from evaluator.targets.replies.jsonpaths import dig
from evaluator.targets.replies.reader import items


class Ollama(Api):
    title, end = "Ollama's chat API", "a line with `done: true`"
    evidence = frozenset({"tools", "tokens"})
    url_endings = (":11434/api/chat",)
    streams_unasked = generic_url = True

    @staticmethod
    def body(asking: Asking) -> Json:
        model = {"model": asking.model} if asking.model else {}
        return model | {"messages": asking.all_messages, "stream": asking.stream}

    def take(self, document: Any) -> None:
        self.recognised |= isinstance(document.get("message"), dict)
        self.say(dig(document, "message", "content"))
        for call in items(dig(document, "message", "tool_calls")):
            self.call(call)
        self.count(document.get("prompt_eval_count"), document.get("eval_count"))
        self.stopped(document.get("done_reason"))
        self.finished |= document.get("done") is True
