"""What the user said, in the many forms in which SDKs log a request."""

import contextlib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from evaluator.core.lists import literal
from evaluator.core.settings import yes_or_no
from evaluator.core.text import well_formed
from evaluator.importers.logs.found import Speaker
from evaluator.suites.columns import Columns, normalize_key

_USERS = {"user", "human", "customer", "visitor", "humanmessage", "humanmessagechunk"}
_USERS |= {
    "client",
    "kunde",
    "nutzer",
    "benutzer",
    "usuario",
    "cliente",
    "utilisateur",
    "inbound",
    "incoming",
}
_NOT_USERS = {"assistant", "bot", "chatbot", "ai", "gpt", "model", "agent", "system", "tool"}
_NOT_USERS |= {"assistent", "asistente", "outbound", "outgoing"}
_ROLE_KEYS = ("role", "from", "speaker", "sender", "type")
_SPEAKER_KEYS = (*_ROLE_KEYS, "author", "authorrole", "authortype", "sendertype", "actor", "who", "direction")
_TEXT_KEYS = ("content", "parts", "text", "value", "message", "utterance", "body")
# Keys above a conversation, in order of preference. They count before a key that names a question.
_HOLDERS = (
    "messages",
    "conversation",
    "conversations",
    "turns",
    "transcript",
    "contents",
)
# These count after it. `args` and `kwargs` are a function's.
_LATER_HOLDERS = ("inputs", "request", "kwargs", "args")
_EARLIER = ("chathistory", "history")
_COLUMNS = Columns()


def parsed(value: Any) -> Any:
    """Exports hold JSON in texts, some of it encoded twice."""
    if isinstance(value, str) and value.startswith(('{"', "{'", "{\n", "[{", "[[", '["', "[\n", '"')):
        with contextlib.suppress(ValueError):
            return parsed(inner) if isinstance(inner := literal(value), str | list | dict) else value
    return value


def normalized(record: Mapping[Any, Any]) -> dict[str, Any]:
    """By keys without case or spacing, so that `sessionId` is `session_id`. Empty values are left out."""
    return {
        normalize_key(str(key)): value for key, value in record.items() if value not in (None, "", [], {})
    }


@lru_cache(maxsize=1024)
def part_of(key: str) -> str | None:
    return _COLUMNS.part(key)


def user_messages(value: Any) -> tuple[str, ...]:
    return tuple(filter(None, (well_formed(text).strip() for text in _said(value))))


def _said(value: Any) -> Iterator[str]:
    value = parsed(value)
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        # LangChain takes a message as a pair too.
        if (
            len(value) == 2
            and isinstance(value[0], str)
            and value[0] in {*_USERS, "ai", "assistant", "system"}
        ):
            yield from [_text(value[1])] if value[0] in _USERS else ()
        else:
            yield from (text for item in value for text in _said(item))
    elif isinstance(value, dict):
        fields = normalized(value)
        role = _role(fields)
        if role not in _USERS and (speaker := speaker_of(fields)) in {"user", "bot"}:
            yield from message_text(fields) if speaker == "user" else ()
        elif role:
            inner = fields.get("kwargs") or fields.get("data") or value
            yield from [_text(inner)] if role in _USERS else ()
        else:
            yield from request_of(fields) or (_said(*fields.values()) if len(fields) == 1 else ())


def request_of(fields: Mapping[str, Any]) -> tuple[str, ...]:
    """For a record or a request, by its normalized keys."""
    asking = [key for key in fields if part_of(key) == "question"]
    for key in (
        *_HOLDERS,
        *sorted(asking, key=lambda key: (key == "message", key in {"prompt", "input"})),
        *_LATER_HOLDERS,
    ):
        if key in fields and (said := user_messages(fields[key])):
            if (
                key == "args"
                and isinstance(fields[key], list)
                and all(isinstance(own, str) for own in fields[key])
            ):
                said = (max(said, key=lambda text: len(text.split())),)  # The others are ids and the like.
            history = parsed(next(filter(None, map(fields.get, _EARLIER)), None))
            has_roles = isinstance(history, list) and all(isinstance(item, dict) for item in history)
            earlier = user_messages(history) if has_roles else ()
            return earlier if earlier[-len(said) :] == said else earlier + said
    return ()


def speaker_of(fields: Mapping[str, Any]) -> Speaker | None:
    """For a record that is one message, such as a row of a transcript."""
    if not any(key in fields for key in _TEXT_KEYS) or any(
        part_of(key) == "question" and key not in _TEXT_KEYS for key in fields
    ):
        return None
    words = {normalize_key(own) for own in map(fields.get, _SPEAKER_KEYS) if isinstance(own, str)}
    if "isbot" in fields:
        return "bot" if yes_or_no(fields["isbot"]) else "user"
    is_named = fields.keys() & {"speaker", "sender", "author"}
    return "user" if words & _USERS else "bot" if words & _NOT_USERS else "named" if is_named else None


def message_text(fields: Mapping[str, Any]) -> tuple[str, ...]:
    return user_messages({"role": "user", "content": next(filter(None, map(fields.get, _TEXT_KEYS)), "")})


def _role(fields: Mapping[str, Any]) -> str | None:
    if "lc" in fields and isinstance(fields.get("id"), list):  # LangChain names the message's class.
        return str(fields["id"][-1]).lower()
    role = next((role for role in map(fields.get, _ROLE_KEYS) if isinstance(role, str)), None)
    asks = any(part_of(key) == "question" and key != "message" for key in fields)
    return None if role is None or asks else normalize_key(role)


def _text(content: Any) -> str:
    """Without images and tools' results, which some APIs send as parts of the user's message."""
    if isinstance(content, list):
        return "\n".join(filter(None, map(_text, content)))
    if not isinstance(content, dict):
        return content if isinstance(content, str) else ""
    kind = str(content.get("type", "text")).lower()
    fields = normalized(content)
    is_text = "text" in kind or kind in _USERS or "role" in fields
    return _text(next(filter(None, map(fields.get, _TEXT_KEYS)), None)) if is_text else ""
