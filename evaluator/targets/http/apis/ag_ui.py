"""AG-UI. The client keeps the messages and the state, and sends both back in each turn."""

import json
import re
import uuid
from typing import Any, ClassVar

from evaluator.core.errors import TargetError, describe
from evaluator.targets.http.apis.base import Api, ChatTurn, Json
from evaluator.targets.http.apis.interruptions import approves, as_written, question_of
from evaluator.targets.replies.jsonpaths import dig
from evaluator.targets.replies.reader import as_text, items, reported_error

_MESSAGES, _STATE, _INTERRUPTS = "ag-ui.messages", "ag-ui.state", "ag-ui.interrupts"
# The protocol has no sign for it, so a call that the user turned down is known by its result.
_DENIED = re.compile(
    r"denied|reject|declin|cancel|abort|skip|not (approved|executed|run)|false", re.IGNORECASE
)


class AgUi(Api):
    title, closing_event = "AG-UI", "`RUN_FINISHED`"
    evidence = frozenset({"tools", "tokens"})
    is_model = False
    minimal_body: ClassVar = {"threadId": "{{session_id}}", "messages": "{{history}}"}
    turn_keys = ("runId", "parentRunId", "resume")
    streams_unasked = True

    def __init__(self) -> None:
        super().__init__()
        # The whole conversation and its tool calls, by their ids.
        self._messages: dict[str, Json] = {}
        self._functions: dict[str, Json] = {}
        # A chunk without an id continues the one before it.
        self._message_id = self._call_id = ""
        self._state: Any = {}
        self._interrupts: list[Json] = []

    @staticmethod
    def headers(url: str, key: str | None) -> dict[str, str]:
        return Api.headers(url, key) | {"accept": "text/event-stream"}

    @staticmethod
    def body(turn: ChatTurn) -> Json:
        messages = turn.saved.get(_MESSAGES, [])
        resume = [
            {
                "interruptId": interrupt.get("id"),
                "status": "resolved",
                "payload": _answer(interrupt, turn.message),
            }
            for interrupt in turn.saved.get(_INTERRUPTS, ())
        ]
        asked = [] if resume else [{"id": str(uuid.uuid4()), "role": "user", "content": turn.message}]
        body: Json = {
            "threadId": turn.session_id,
            "runId": str(uuid.uuid4()),
            "messages": [*messages, *asked],
        }
        body |= {"state": {}, "tools": [], "context": [], "forwardedProps": {}}
        return body | ({"resume": resume} if resume else {})

    @classmethod
    def merged_body(cls, turn: ChatTurn, own: Json) -> Json:
        """The spec's `state` is only the first."""
        return super().merged_body(turn, own) | (
            {"state": turn.saved[_STATE]} if _STATE in turn.saved else {}
        )

    def begin(self, turn: ChatTurn, body: Json) -> None:
        super().begin(turn, body)
        self._state = body.get("state", {})
        self._take_messages(json.loads(json.dumps(body.get("messages"))))

    def read_document(self, document: Any) -> None:
        kind = document.get("type", "")
        self.recognised |= kind.startswith(("RUN_", "TEXT_MESSAGE_", "TOOL_CALL_"))
        if kind == "RUN_ERROR":
            raise reported_error(document.get("message") or document)
        if kind.startswith("TEXT_MESSAGE_"):
            self._read_text(document)
        elif kind == "TOOL_CALL_RESULT":
            result = {key: document.get(key) for key in ("content", "toolCallId")}
            self._message(document.get("messageId"), "tool").update(result)
        elif kind.startswith("TOOL_CALL_"):
            self._read_call(document)
        elif kind == "MESSAGES_SNAPSHOT":
            self._take_messages(document.get("messages"))
        elif kind == "STATE_SNAPSHOT":
            self._state = document.get("snapshot")
        elif kind == "STATE_DELTA":
            self._state = _patched(self._state, document.get("delta"))
        elif kind == "RUN_FINISHED":
            self._finish(document)

    def _message(self, key: Any, role: Any) -> Json:
        key = str(key or uuid.uuid4())
        return self._messages.setdefault(key, {"id": key, "role": role or "assistant"})

    def _take_messages(self, messages: Any) -> None:
        self._messages = {str(message.get("id")): message for message in items(messages)}
        # A call counts even if a later snapshot leaves it out, as it may that of a subagent.
        for message in self._messages.values():
            self._functions |= {str(call["id"]): call["function"] for call in items(message.get("toolCalls"))}

    def _read_text(self, event: Json) -> None:
        message = self._message(event.get("messageId") or self._message_id, event.get("role"))
        self._message_id = message["id"]
        message["content"] = (message.get("content") or "") + (event.get("delta") or "")
        self.append_text(event.get("delta"))  # Only to time the first text.

    def _read_call(self, event: Json) -> None:
        self._call_id = key = str(event.get("toolCallId") or self._call_id)
        name = event.get("toolCallName")
        if name and key not in self._functions:
            self._functions[key] = {"name": name, "arguments": ""}
            call = {"id": key, "type": "function", "function": self._functions[key]}
            self._message(event.get("parentMessageId"), None).setdefault("toolCalls", []).append(call)
        elif event["type"] == "TOOL_CALL_START":  # A call is announced again once it is approved.
            self._functions[key]["arguments"] = ""
        self._functions[key]["arguments"] += event.get("delta") or ""

    def _finish(self, event: Json) -> None:
        if dig(event, "outcome", "type") == "cancelled":
            raise reported_error("its run was cancelled")
        self.finished = True
        self._interrupts = [dict(own) for own in items(dig(event, "outcome", "interrupts"))]
        self.add_token_counts(items(event.get("usage")), "inputTokens", "outputTokens")
        sent = items(self.request.get("messages"))
        known = {message["id"] for message in sent}
        # A snapshot may give the earlier messages new ids.
        messages = [*self._messages.values()]
        asked = max((number for number, own in enumerate(messages) if own["role"] == "user"), default=-1)
        new = [message for message in messages[asked + 1 :] if message["id"] not in known]
        texts = [own.get("content") for own in new if own["role"] == "assistant"]
        texts += [question_of(own) for own in self._interrupts]
        self.pieces = ["\n\n".join(text for text in texts if text and isinstance(text, str))]
        self._add_calls(sent, {str(own.get("toolCallId")): own.get("content") for own in new})
        self.saved |= {_MESSAGES: messages, _STATE: self._state, _INTERRUPTS: self._interrupts}
        self.documents.append({"state": self._state})

    def _add_calls(self, sent: list[Json], results: Json) -> None:
        """A call that waits for approval counts in the turn in which it runs."""
        left_out = {call["id"] for message in sent for call in items(message.get("toolCalls"))}
        answers = zip(self.earlier.get(_INTERRUPTS, ()), items(self.request.get("resume")), strict=False)
        for interrupt, answer in answers:
            key, payload = interrupt.get("toolCallId"), answer["payload"]
            values = payload.values() if isinstance(payload, dict) else [payload]
            is_denied = any(value is False for value in values)
            if not is_denied or (key in results and not _DENIED.search(as_text(results[key]))):
                left_out.discard(key)
        left_out.update(interrupt.get("toolCallId") for interrupt in self._interrupts)
        for key, function in self._functions.items():
            if key not in left_out:
                self.add_tool_call(function, key)


def _answer(interrupt: Json, message: str) -> Any:
    """The message in the form that the interrupt asks for."""
    if isinstance(written := as_written(message), dict):
        return written
    schema = interrupt.get("responseSchema")
    if not schema and (
        interrupt.get("toolCallId") or interrupt.get("reason") in ("tool_call", "confirmation")
    ):
        return {"approved": approves(message)}

    def value(wanted: Any) -> Any:
        return approves(message) if dig(wanted, "type") == "boolean" else message

    fields = dig(schema, "properties")
    names = items(dig(schema, "required")) or [*(fields if isinstance(fields, dict) else ())]
    return {str(names[0]): value(dig(fields, str(names[0])))} if names else value(schema)


def _patched(state: Any, changes: Any) -> Any:
    import jsonpatch
    import jsonpointer

    try:
        return jsonpatch.apply_patch(state, items(changes))
    except (jsonpatch.JsonPatchException, jsonpointer.JsonPointerException) as error:
        remedy = "Give the state that the agent starts from as `body: {state: …}`."
        raise TargetError("bad_reply", f"A STATE_DELTA does not fit ({describe(error)}). {remedy}") from None
