"""The Agent2Agent protocol over JSON-RPC, in its versions 1.0 and 0.3."""

import uuid
from typing import Any, ClassVar

from evaluator.core.errors import TargetError
from evaluator.targets.http.apis.base import Api, ChatTurn, Json
from evaluator.targets.replies.jsonpaths import dig
from evaluator.targets.replies.reader import as_text, items, reported_error, tool_call

# What the next turn needs: the conversation, a task that waits for input, and what has been read of it.
_CONTEXT, _TASK, _SEEN = "a2a.context", "a2a.task", "a2a.seen"
# Version 1.0 wraps a result in one of these keys, where 0.3 gives it a `kind`.
_WRAPPERS = ("task", "message", "statusUpdate", "artifactUpdate")


class A2a(Api):
    title, closing_event = "A2A 1.0", "a message or a finished task"
    evidence = frozenset({"tools"})
    is_model = streams_by_default = False
    minimal_body: ClassVar = {"jsonrpc": "2.0", "method": "SendMessage", "params": "{{message}}"}
    turn_keys = ("id",)

    def __init__(self) -> None:
        super().__init__()
        # The parts of each message and artifact, by its id.
        self._messages: dict[str, list[Any]] = {}
        self._artifacts: dict[str, list[Any]] = {}
        self._last_word: list[Any] = []

    @staticmethod
    def headers(url: str, key: str | None) -> dict[str, str]:
        return Api.headers(url, key) | {"a2a-version": "1.0"}

    @staticmethod
    def body(turn: ChatTurn) -> Json:
        message = {"role": "ROLE_USER", "parts": [{"text": turn.message}]}
        return _request("SendStreamingMessage" if turn.stream else "SendMessage", message, turn)

    @staticmethod
    def unwrapped(result: Json) -> Any:
        return None if "kind" in result else next(filter(None, map(result.get, _WRAPPERS)), None)

    def read_document(self, document: Any) -> None:
        if not (result := self.unwrapped(document.get("result") or {})):
            return
        self.recognised = True
        if context := result.get("contextId"):
            self.saved[_CONTEXT] = context
        for message in items(result.get("history")):
            self._add_message(message)
        for artifact in items(result.get("artifacts")) or filter(None, [result.get("artifact")]):
            key = str(artifact.get("artifactId"))
            earlier = self._artifacts.get(key, []) if result.get("append") else []
            earlier += items(artifact.get("parts"))
            self._artifacts[key] = earlier
            self.append_text(_text(items(artifact.get("parts"))))  # Only to time the first text.
        if "parts" in result:
            self._last_word, self.finished, self.saved[_TASK] = self._add_message(result), True, None
        elif status := result.get("status"):
            self._read_status(status, result.get("taskId") or result.get("id"))

    def _add_message(self, message: Json) -> list[Any]:
        if not str(message.get("role")).lower().endswith("agent"):
            return []
        parts = self._messages[str(message.get("messageId") or uuid.uuid4())] = items(message.get("parts"))
        return parts

    def _read_status(self, status: Json, task: Any) -> None:
        state = str(status.get("state")).lower().removeprefix("task_state_").replace("_", "-")
        self._last_word = self._add_message(status.get("message") or {})
        said = _text(self._last_word)
        if state == "auth-required":
            raise TargetError("auth", f"The agent asks for a login. Check the credentials. {said}".strip())
        if state in {"failed", "canceled", "cancelled", "rejected"}:
            raise reported_error(f"its task is {state}. {said}".strip())
        # A stream that goes on with a task starts with the state in which the last turn left it.
        is_stale = str(dig(status, "message", "messageId")) in self.earlier.get(_SEEN, ())
        self.finished = state == "completed" or (state == "input-required" and not is_stale)
        self.saved[_TASK] = task if state == "input-required" else None

    def validate_complete(self) -> None:
        """The answer is the artifacts and the last status. Earlier messages only tell of the progress."""
        super().validate_complete()
        seen = self.earlier.get(_SEEN, {}) if self.earlier.get(_TASK) else {}
        messages = [parts for key, parts in self._messages.items() if key not in seen]
        artifacts = [_new_parts(parts, seen.get(key, [])) for key, parts in self._artifacts.items()]
        texts = [*filter(None, map(_text, [*artifacts, self._last_word]))]
        self.pieces = ["\n\n".join(dict.fromkeys(texts or [*filter(None, map(_text, messages))][-1:]))]
        for part in (part for parts in (*messages, *artifacts) for part in parts if _is_call(part)):
            self.add_tool_call(part["data"], as_text(part["data"].get("id") or "") or None)
        self.saved[_SEEN] = seen | self._messages | self._artifacts


class A2aVersion03(A2a):
    title = "A2A 0.3"
    minimal_body: ClassVar = A2a.minimal_body | {"method": "message/send"}
    headers = staticmethod(Api.headers)

    @staticmethod
    def body(turn: ChatTurn) -> Json:
        message = {"kind": "message", "role": "user", "parts": [{"kind": "text", "text": turn.message}]}
        body = _request("message/stream" if turn.stream else "message/send", message, turn)
        body["params"]["configuration"] = {"blocking": True}
        return body

    @staticmethod
    def unwrapped(result: Json) -> Any:
        return result if "kind" in result else None


def _request(method: str, message: Json, turn: ChatTurn) -> Json:
    ids = {
        "messageId": str(uuid.uuid4()),
        "contextId": turn.saved.get(_CONTEXT),
        "taskId": turn.saved.get(_TASK),
    }
    message |= {name: value for name, value in ids.items() if value}
    return {"jsonrpc": "2.0", "id": ids["messageId"], "method": method, "params": {"message": message}}


def _new_parts(parts: list[Any], earlier: list[Any]) -> list[Any]:
    return parts[len(earlier) :] if parts[: len(earlier)] == earlier else parts


def _is_call(part: Any) -> bool:
    """The protocol has no tool calls. Google's ADK, and others after it, send each as data."""
    call = tool_call(part["data"]) if isinstance(dig(part, "data"), dict) else None
    return bool(call and (call.arguments is not None or "function_call" in str(dig(part, "metadata"))))


def _text(parts: list[Any]) -> str:
    """Data counts as the text only where there is no other."""
    texts = [text for part in parts if isinstance(text := dig(part, "text"), str) and not _is_thought(part)]
    data = [dig(part, "data") for part in parts if dig(part, "data") and not _is_call(part)]
    return "".join(texts) or "\n\n".join(as_text(own) for own in data if dig(own, "response") is None)


def _is_thought(part: Json) -> bool:
    return bool(dig(part, "metadata", "adk_thought"))
