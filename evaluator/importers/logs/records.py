"""One record of any tool: a logged conversation, a trace of Langfuse or LangSmith, a score, or a golden."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from evaluator.core.errors import Place
from evaluator.importers.logs.files import records_of
from evaluator.importers.logs.found import Call, Found, Speaker, Test
from evaluator.importers.logs.goldens import expectations_of, is_copied
from evaluator.importers.logs.messages import message_text, normalized, parsed, request_of, speaker_of
from evaluator.importers.logs.promptfoo import is_promptfoo, read_promptfoo
from evaluator.importers.logs.telemetry import is_telemetry, read_telemetry
from evaluator.importers.logs.votes import votes_in

# Keys above further records.
_LISTS = (
    "data",
    "trace",
    "traces",
    "observations",
    "runs",
    "goldens",
    "examples",
    "items",
    "cases",
    "conversations",
    "sessions",
    "questions",
    "scores",
)
_SESSIONS = ("sessionid", "threadid", "conversationid", "chatid")
_TIMES = ("starttime", "timestamp", "createdat")
_OTHER_TIMES = ("ts", "time", "datetime", "sentat", "created")
_LOG_LEVELS = {"trace", "debug", "info", "warn", "warning", "error", "fatal", "critical"}
_TOTAL = re.compile(r"(?i)(?:grand )?(?:total|sum|summe|gesamt|gesamtergebnis|totale?s?):?")
# The steps inside a trace that were given the user's words. The input of a tool or a search is the bot's.
_MODEL_CALLS = {"generation", "llm", "agent"}


def read_file(path: Path, encoding: str, found: Found, on_read: Callable[[float], None]) -> None:
    for place, record in records_of(path, encoding, found, on_read):
        try:
            if isinstance(record, dict) and is_promptfoo(record):
                read_promptfoo(record, place, path, encoding, found)
            else:
                _read(record, place, found)
        except (AttributeError, LookupError, TypeError, RecursionError):
            found.bad(place, "has a field of an unexpected kind. Correct it, or remove it.")


def _read(record: Any, place: Place, found: Found) -> None:
    fields = normalized(record if isinstance(record, dict) else {"messages": record})
    if is_telemetry(fields):
        read_telemetry(fields, place, found)
        return
    is_step = bool(fields.keys() & {"runtype", "starttime"}) and "traceid" in fields
    rated = fields.get("traceid") or fields.get("runid") or fields.get("sessionid")
    if rated and not is_step and fields.keys() & {"value", "score"} and fields.keys() & {"name", "key"}:
        found.votes.setdefault(str(rated), []).extend(votes_in(fields))
    elif (inner := _inner_records(fields)) is not None:
        for item in inner:
            _read(item, Place(place.file, getattr(item, "line", place.line)), found)
    else:
        # A table of messages has a row for each. The bot's may hold a rating.
        speaker = speaker_of(fields)
        is_message = bool(
            speaker in {"user", "bot"} or ("role" in fields and fields.keys() & {"content", "text", "parts"})
        )
        if is_message:
            questions = message_text(fields) if speaker == "user" else ()
        elif _is_log_line(fields):
            # In an application's log, `message` is the program's own.
            questions = request_of({key: value for key, value in fields.items() if key != "message"})
        else:
            questions = request_of(fields) or (message_text(fields) if speaker else ())
        if len(questions) == 1 and not speaker and _TOTAL.fullmatch(questions[0]):
            return  # A sheet's row of totals.
        if keys := expectations_of(fields, place, found):
            if questions or "goal" in keys:
                found.tests.append(
                    Test(questions, keys, place, False, tuple(votes_in(fields)), is_copied(keys, fields))
                )
                return
        elif questions or is_message:
            _add_call(questions, fields, speaker, found)
        if not (questions or is_step or is_message):
            remedy = "Give it `messages` with the role `user`, or a `question`."
            found.bad(place, f"holds no message of a user. {remedy}")


def _is_log_line(fields: Mapping[str, Any]) -> bool:
    levels = (str(fields.get(key)).lower() for key in ("level", "levelname", "severity"))
    return not (_LOG_LEVELS.isdisjoint(levels) or fields.keys() & {"response", "answer", "reply"})


def _sortable(time: object) -> str:
    """Empty for a form such as 1/2/2026 9:58, whose order is not clear. The file's order then counts."""
    if number := re.fullmatch(r"(\d+)(\.\d+)?", str(time)):
        return number[1].zfill(20) + (number[2] or "")
    return (
        re.sub(r"(?<=[T ])(?=\d:)", "0", str(time))
        if re.fullmatch(r"\d{4}-\d\d-\d\d(?!.*[AP]M).*", str(time))
        else ""
    )


def _inner_records(fields: Mapping[str, Any]) -> list[Any] | None:
    """None unless the record only wraps others. A `conversations` list may also be one conversation."""
    if any(key in fields for key in ("messages", "input", "inputs", "question")):
        return None
    held = [fields[key] for key in _LISTS if isinstance(fields.get(key), list | dict)]
    items = [item for value in held for item in (value if isinstance(value, list) else [value])]
    are_messages = "conversations" in fields and any(
        isinstance(own, dict) and own.keys() & {"role", "from"} for own in items
    )
    return items if items and not are_messages else None


def _add_call(
    questions: tuple[str, ...], fields: Mapping[str, Any], speaker: Speaker | None, found: Found
) -> None:
    is_root = fields.get("isrootobservation") is True or not fields.keys() & {
        "parentobservationid",
        "parentrunid",
    }
    if not (is_root or str(fields.get("runtype") or fields.get("type")).lower() in _MODEL_CALLS):
        return
    extra = parsed(fields.get("extra"))
    metadata = parsed(extra.get("metadata") if isinstance(extra, dict) else fields.get("metadata"))
    # In LangSmith, a run's own `session_id` is its project.
    holders = [
        normalized(metadata) if isinstance(metadata, dict) else {},
        {} if "runtype" in fields else fields,
    ]
    session = next((own[key] for own in holders for key in _SESSIONS if key in own), "")
    time = next(filter(None, map(fields.get, _TIMES)), "")
    # Only a tracing tool's ids are known to be unique across files.
    trace = fields.get("traceid") or (fields.get("id", "") if time else "")
    time = time or next(filter(None, map(fields.get, _OTHER_TIMES)), "")
    found.calls.append(
        Call(
            questions,
            tuple(votes_in(fields)),
            str(trace),
            str(session),
            _sortable(parsed(time)),
            is_root,
            speaker,
        )
    )
