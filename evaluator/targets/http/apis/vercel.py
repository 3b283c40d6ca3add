"""The Vercel AI SDK: its UI message stream, the numbered lines of version 4, and its plain text stream."""

import re
from typing import Any

from evaluator.targets.http.apis.base import Api, ChatTurn, Json
from evaluator.targets.replies.jsonpaths import dig
from evaluator.targets.replies.reader import parse_json, reported_error
from evaluator.targets.replies.streams import Event

_NUMBERED = re.compile(r"([0-9a-k]):(.*)", re.DOTALL)


class Vercel(Api):
    title, closing_event = "the Vercel AI SDK", "`finish`"
    takes_system = False
    turn_keys = ("messageId",)
    streams_unasked = generic_url = True
    _needs_paragraph = False
    # How many pieces, sources and calls there were when the current step began.
    _step_start = (0, 0, 0)

    @staticmethod
    def body(turn: ChatTurn) -> Json:
        # Version 4 reads `content`, and later ones `parts`.
        messages = [
            {
                "id": f"{turn.session_id}-{number}",
                **message,
                "parts": [{"type": "text", "text": message["content"]}],
            }
            for number, message in enumerate(turn.all_messages)
        ]
        model = {"model": turn.model} if turn.model else {}
        return model | {"id": turn.session_id, "trigger": "submit-message", "messages": messages}

    @staticmethod
    def advice(turn: ChatTurn) -> str:
        if all(message["role"] != "system" for message in turn.all_messages):
            return ""
        return "The request has a system message, which version 7 refuses without `allowSystemInMessages`."

    def add_body(self, body: str, content_type: str) -> None:
        if content_type.startswith("text/plain"):
            self.append_text(body)
            self.finished = True
        else:
            super().add_body(body, content_type)

    def add_plain_event(self, event: Event) -> None:
        try:
            line = _NUMBERED.fullmatch(event.data)
            document = line and _as_current_event(line[1], parse_json(line[2]))
        except ValueError:
            document = None
        if document:
            self.add_document(document)
        else:
            super().add_plain_event(event)

    def read_document(self, document: Any) -> None:
        kind = document.get("type", "")
        self.recognised |= kind.startswith(("start", "text-", "tool-", "finish"))
        if kind in {"error", "abort"}:
            raise reported_error(document.get("errorText") or "the answer was aborted")
        if kind == "start-step":
            self._step_start = len(self.pieces), len(self.sources), len(self.calls)
        if kind in {"text-start", "start-step"}:
            self._needs_paragraph = True
        elif kind == "reset-step":
            pieces, sources, calls = self._step_start
            del self.pieces[pieces:], self.sources[sources:]
            self.calls = dict([*self.calls.items()][:calls])
            self._needs_paragraph = True
        elif kind == "text-delta":
            if self._needs_paragraph and document.get("delta"):
                self.new_paragraph()
                self._needs_paragraph = False
            self.append_text(document.get("delta"))
        elif kind in {"source-url", "source-document"}:
            self.sources.append(
                {key: document[key] for key in ("title", "url", "filename") if document.get(key)}
            )
        elif kind in {"tool-input-available", "tool-input-error"}:
            self.add_tool_call(document, document.get("toolCallId"))
        elif kind == "finish":
            self.validate_stop_reason(document.get("finishReason"))
            self.finished = True
        # The protocol has no place for usage, but apps put it in the metadata.
        usage = dig(document, "messageMetadata", "totalUsage") or dig(document, "messageMetadata", "usage")
        self.set_token_counts(dig(usage, "inputTokens"), dig(usage, "outputTokens"))


def _as_current_event(code: str, value: Any) -> Json:
    """A line of version 4, as the event of later versions."""
    fields = value if isinstance(value, dict) else {}
    usage = {
        "inputTokens": dig(value, "usage", "promptTokens"),
        "outputTokens": dig(value, "usage", "completionTokens"),
    }
    events: dict[str, Json] = {
        "0": {"type": "text-delta", "delta": value},
        "3": {"type": "error", "errorText": value},
        "9": fields | {"type": "tool-input-available"},
        "h": fields | {"type": "source-url"},
        "f": {"type": "start-step"},
        "d": fields | {"type": "finish", "messageMetadata": {"usage": usage}},
    }
    return events.get(code, {"type": "other"})
