"""What a reply of an unknown API says about itself: its error, its stop reason and its end."""

import re
from collections.abc import Iterator
from typing import Any

from evaluator.targets.replies.reader import parse
from evaluator.targets.replies.streams import Event

_KINDS = ("type", "event", "object")
_STOP_REASONS = {"finish_reason", "stop_reason", "done_reason", "finishReason", "stopReason"}
# Where a bot passes on its model's own reply.
_HOLDERS = {
    "choices",
    "candidates",
    "delta",
    "output",
    "data",
    "message",
    "metadata",
    "response_metadata",
    "messageStop",
}
# The end of a tool's call or of a step is not that of the answer.
_CLOSING = re.compile(
    r"\W*(?:(?:is|message|stream|response|run|answer|chat|turn|text|workflow)\W?)?"
    r"(?:done|end|stop|final|finish(?:ed)?|completed?|eos|close)(?:\W?of\W?\w+)?\W*",
    re.IGNORECASE,
)
_NO_ERROR = {"", "0", "ok", "none", "null", "false", "success", "no error"}


def json_object(text: str) -> dict[str, Any] | None:
    try:
        document = parse(text) if text.lstrip().startswith("{") else None
    except ValueError:
        return None
    return document


def is_error(value: Any) -> bool:
    """For what stands at `reply.error`, which some servers fill in every reply."""
    if isinstance(value, dict):
        return any(map(is_error, value.values()))
    return bool(value) and str(value).lower() not in _NO_ERROR


def is_error_event(document: Any) -> bool:
    return any(kind in {"error", "run_error"} for kind in _kinds(document))


def is_of_a_tool(document: Any, name: str) -> bool:
    """The bot may go on after a tool has failed."""
    return any("tool" in kind for kind in (name, *_kinds(document)))


def reports_failure(document: Any) -> bool:
    if not isinstance(document, dict):
        return False
    return (
        document.get("status") == "error"
        or document.get("success") is False
        or is_error(document.get("errors"))
    )


def stop_reasons(document: Any, depth: int = 3) -> Iterator[Any]:
    document = document[0] if isinstance(document, list) and document else document
    if isinstance(document, dict):
        yield from (document[key] for key in _STOP_REASONS.intersection(document) if document[key])
        for key in _HOLDERS.intersection(document) if depth else ():
            yield from stop_reasons(document[key], depth - 1)


def is_closing_word(word: str) -> bool:
    return bool(_CLOSING.fullmatch(word[:60].replace("_", " ")))


def closes(event: Event, is_text: bool) -> bool:
    """By its name, its type or a flag, or as a bare word such as `[DONE]`."""
    words, document = [event.name], json_object(event.data)
    if is_of_a_tool(document, event.name):
        return False
    if document:
        words += _kinds(document) or [str(document.get("status"))]
        words += [key for key, value in document.items() if value is True]
    elif not is_text:
        words.append(event.data)
    return any(stop_reasons(document)) or any(map(is_closing_word, words))


def _kinds(document: Any) -> list[str]:
    kinds = map(document.get, _KINDS) if isinstance(document, dict) else ()
    return [kind.lower() for kind in kinds if isinstance(kind, str)]
