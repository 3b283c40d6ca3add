"""Rasa's REST channel."""

from typing import Any, ClassVar

from evaluator.core.errors import TargetError
from evaluator.targets.http.apis.base import Api, ChatTurn, Json
from evaluator.targets.replies.reader import as_text, items


class Rasa(Api):
    title, closing_event = "Rasa's REST channel", "a message"
    evidence = frozenset({"follow_ups"})
    is_model = streams_by_default = False
    url_endings = ("/webhooks/rest/webhook",)
    minimal_body: ClassVar = {"sender": "{{session_id}}", "message": "{{message}}"}
    generic_reply = True

    @staticmethod
    def body(turn: ChatTurn) -> Json:
        return {"sender": turn.session_id, "message": turn.message}

    @staticmethod
    def url(turn: ChatTurn) -> str:
        if not turn.stream or "stream=" in turn.url:
            return turn.url
        return f"{turn.url}{'&' if '?' in turn.url else '?'}stream=true"

    def read_document(self, document: Any) -> None:
        for message in document if isinstance(document, list) else [document]:
            parts = [message[key] for key in ("text", "image", "attachment", "custom") if message.get(key)]
            self.recognised |= bool(parts) or "recipient_id" in message or "buttons" in message
            for part in parts:
                self.new_paragraph()
                self.append_text(as_text(part))
            buttons = items(message.get("buttons") or message.get("quick_replies"))
            self.follow_ups += [as_text(button.get("title") or button) for button in buttons]

    def validate_complete(self) -> None:
        """Nothing marks the end of its stream."""
        if not any(self.samples):
            raise TargetError("bad_reply", "Rasa sent no message, as it does after a crash. Look in its log.")
        self.finished = True
        super().validate_complete()
