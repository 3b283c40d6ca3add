"""OpenTelemetry's GenAI spans and events: OTLP's JSON, and what an SDK's console exporter prints."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from evaluator.core.errors import Place
from evaluator.importers.logs.found import Call, Found
from evaluator.importers.logs.messages import normalized, user_messages
from evaluator.importers.logs.votes import vote

_LEVELS = ("resourcespans", "scopespans", "spans", "resourcelogs", "scopelogs", "logrecords")
# How instrumentations wrote a prompt before `gen_ai.input.messages`, and how OpenInference does.
_NUMBERED = re.compile(r"(?:gen_ai\.prompt|llm\.input_messages)\.(\d+)\.(?:message\.)?(role|content)")


def is_telemetry(fields: Mapping[str, Any]) -> bool:
    is_span = "attributes" in fields and bool(fields.keys() & {"context", "traceid", "spanid"})
    return is_span or not fields.keys().isdisjoint(_LEVELS)


def read_telemetry(fields: Mapping[str, Any], place: Place, found: Found) -> None:
    """A span that is not about a conversation is passed over."""
    for inner in (item for level in _LEVELS for item in fields.get(level, ())):
        read_telemetry(normalized(inner), place, found)
    attributes = _attributes(fields)
    trace = str(fields.get("traceid") or fields.get("context", {}).get("trace_id") or "")
    session = str(attributes.get("gen_ai.conversation.id") or attributes.get("session.id") or "")
    events = [fields, *map(normalized, fields.get("events", ()))]
    for own in map(_attributes, events):
        if name := own.get("gen_ai.evaluation.name"):
            value = own.get("gen_ai.evaluation.score.value", own.get("gen_ai.evaluation.score.label"))
            found.votes.setdefault(trace or session, []).extend(vote(name, value))
    if questions := tuple(text for event in events for text in _questions(event)):
        time = str(
            fields.get("starttimeunixnano") or fields.get("starttime") or fields.get("timeunixnano") or ""
        )
        is_root = not (fields.get("parentspanid") or fields.get("parentid"))
        found.calls.append(Call(questions, (), trace, session, time, is_root))
    elif trace and not attributes.keys().isdisjoint({"gen_ai.request.model", "llm.model_name"}):
        found.model_calls.setdefault(trace, place)


def _questions(event: Mapping[str, Any]) -> Iterator[str]:
    attributes = _attributes(event)
    if messages := attributes.get("gen_ai.input.messages") or attributes.get("gen_ai.prompt"):
        yield from user_messages(messages)
    elif "gen_ai.user.message" in (event.get("name"), event.get("eventname"), attributes.get("event.name")):
        body = _value(event.get("body"))
        yield from user_messages({"role": "user"} | (body if isinstance(body, dict) else attributes))
    else:
        numbered: dict[int, dict[str, Any]] = {}
        for match in filter(None, map(_NUMBERED.fullmatch, attributes)):
            numbered.setdefault(int(match[1]), {})[match[2]] = attributes[match[0]]
        yield from user_messages([message for _, message in sorted(numbered.items())])


def _attributes(holder: Mapping[str, Any]) -> dict[str, Any]:
    given = holder.get("attributes") or {}
    return given if isinstance(given, dict) else {item["key"]: _value(item.get("value")) for item in given}


def _value(typed: Any) -> Any:
    """OTLP wraps each value in its type, as in `{"stringValue": "Hi"}`."""
    if not isinstance(typed, dict) or len(typed) != 1:
        return typed
    [(kind, value)] = typed.items()
    if kind == "arrayValue":
        return [*map(_value, value.get("values", ()))]
    if kind == "kvlistValue":
        return _attributes({"attributes": value.get("values")})
    return value if kind.endswith("Value") else typed
