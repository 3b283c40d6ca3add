"""LangGraph's server. Each conversation is a thread, and each turn is a run on it."""

import re
from typing import Any, ClassVar

from evaluator.core.text import digest
from evaluator.targets.http.apis.base import Api, ChatTurn, Json
from evaluator.targets.http.apis.interruptions import approves, as_written, question_of
from evaluator.targets.replies.jsonpaths import dig
from evaluator.targets.replies.reader import items, raise_for_early_stop, stop_reasons

# What the next turn needs: the ids of the messages so far, the calls without a result, and the interrupts.
_SEEN, _WAITING, _INTERRUPTS = "langgraph.seen", "langgraph.waiting", "langgraph.interrupts"


def server_url(address: str) -> str:
    """The spec may also give the address of a run."""
    return re.sub(r"(/threads/[^/]+)?(/runs/(stream|wait))?/*$", "", address, count=1)


class LangGraph(Api):
    title, closing_event = "LangGraph's server", "the graph's last step"
    evidence = frozenset({"tools", "tokens"})
    is_model = False
    sends_state = True
    url_endings = ("/runs/stream", "/runs/wait")
    minimal_body: ClassVar = {"input": "{{message}}"}
    turn_keys = ("stream_mode", "stream_subgraphs", "checkpoint", "checkpoint_id", "command", "thread_id")
    streams_unasked = generic_reply = True

    def __init__(self) -> None:
        super().__init__()
        self._state: Json = {}
        # Those of the graph and of its subgraphs, by their ids.
        self._messages: dict[str, Json] = {}
        self._interrupts: dict[str, Json] = {}
        self._has_more_steps: bool | None = None

    @staticmethod
    def url(turn: ChatTurn) -> str:
        address, mark, query = turn.url.partition("?")
        return f"{server_url(address)}/threads/{turn.session_id}/runs/stream{mark}{query}"

    @staticmethod
    def headers(url: str, key: str | None) -> dict[str, str]:
        return {"x-api-key": key} if key else {}

    @staticmethod
    def body(turn: ChatTurn) -> Json:
        return {
            "assistant_id": "agent",
            "input": {"messages": [{"role": "user", "content": turn.message}]},
            "if_not_exists": "create",
            # Only a checkpoint says that the graph has ended, and only a subgraph's state has its tool calls.
            "stream_mode": ["values", "checkpoints", *["messages-tuple"] * turn.stream],
            "stream_subgraphs": True,
        }

    @classmethod
    def merged_body(cls, turn: ChatTurn, own: Json) -> Json:
        body = super().merged_body(turn, own)
        answers = {
            key: _answer(value, turn.message) for key, value in turn.saved.get(_INTERRUPTS, {}).items()
        }
        if not answers:
            return body
        resume = answers if len(answers) > 1 else next(iter(answers.values()))
        return body | {"input": None, "command": {"resume": resume}}

    def read(self, document: Any, name: str) -> None:
        # A graph's state may well have a key called `error`, so only the event of that name is one.
        mode, _, subgraph = name.partition("|")
        self.recognised |= mode == "values" or (mode == "metadata" and bool(dig(document, "run_id")))
        if mode == "messages" and dig(document, 0, "type") == "AIMessageChunk":
            self.append_text(_text(document[0]))  # Only to time the first text.
        elif mode == "checkpoints" and not subgraph:
            self._has_more_steps = bool(dig(document, "next"))
        elif mode == "values":
            self.read_document(document)
            if not subgraph and isinstance(document, dict) and document.keys() != {"__interrupt__"}:
                self._state = document
        self.documents = [self._state]

    def read_document(self, document: Any) -> None:
        self._messages |= _by_id(document)
        for interrupt in items(dig(document, "__interrupt__")):
            self._interrupts[str(dig(interrupt, "id"))] = dig(interrupt, "value")

    def validate_complete(self) -> None:
        seen = self.earlier.get(_SEEN, set())
        new = [message for key, message in self._messages.items() if key not in seen]
        own = [message for key, message in _by_id(self._state).items() if key not in seen]
        answers = [message for message in own if _role(message) == "ai"]
        ends_in_answer = bool(own) and own[-1] in answers and not own[-1].get("tool_calls")
        ended = ends_in_answer if self._has_more_steps is None else not self._has_more_steps
        self.finished = ended or bool(self._interrupts)
        super().validate_complete()
        for reason in stop_reasons(answers[-1:]):
            raise_for_early_stop(reason)
        # A tool with `return_direct` has the last word.
        last = own[-1:] if own and _role(own[-1]) == "tool" and not self._interrupts else []
        self.pieces = [text for text in map(_text, answers + last) if text][-1:]
        for value in self._interrupts.values():
            for request in items(dig(value, "action_requests")) or [value]:
                self.new_paragraph()
                self.append_text(question_of(request))
        self._add_calls(new)
        self.add_token_counts(
            [message.get("usage_metadata") for message in new], "input_tokens", "output_tokens"
        )
        self.saved |= {_SEEN: seen | self._messages.keys(), _INTERRUPTS: self._interrupts}

    def _add_calls(self, new: list[Json]) -> None:
        """A call that waits for approval counts in the turn in which it runs."""
        results = {str(own.get("tool_call_id")): own.get("status") for own in new if _role(own) == "tool"}
        waited = self.earlier.get(_WAITING, {})
        made = {
            str(dig(call, "id") or digest([number, position])): call
            for number, message in enumerate(new)
            for position, call in enumerate(items(message.get("tool_calls")))
        }
        calls = waited | made
        waiting = {key: call for key, call in calls.items() if self._interrupts and key not in results}
        for key, call in calls.items():
            was_rejected = key in waited and results.get(key, "error") == "error"
            if key not in waiting and not was_rejected:
                self.add_tool_call(call, key)
        self.saved[_WAITING] = waiting


def _answer(interrupt: Any, message: str) -> Any:
    """LangChain's middleware for approvals wants a decision on each call. Other graphs get the message."""
    requests, answer = items(dig(interrupt, "action_requests")), as_written(message)
    if not requests or isinstance(answer, dict):
        return answer
    decision = {"type": "approve"} if approves(message) else {"type": "reject", "message": message}
    return {"decisions": [decision] * len(requests)}


def _by_id(state: Any) -> dict[str, Json]:
    messages = [message for message in items(dig(state, "messages")) if isinstance(message, dict)]
    return {str(own.get("id") or digest([number, own])): own for number, own in enumerate(messages)}


def _role(message: Json) -> Any:
    role = message.get("type") or message.get("role")
    return "ai" if role in ("assistant", "AIMessageChunk") else role


def _text(message: Json) -> str:
    content = message.get("content")
    blocks = items(content) or [content]
    texts = (dig(block, "text") if dig(block, "type") == "text" else block for block in blocks)
    return "".join(text for text in texts if isinstance(text, str))
