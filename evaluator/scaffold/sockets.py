"""Finding out what a WebSocket takes and gives: the question's frame, its greeting and the answer's path."""

import asyncio
import contextlib
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field

from evaluator.core import templates
from evaluator.core.errors import TargetError
from evaluator.core.text import one_line
from evaluator.scaffold.draft import Draft, Section
from evaluator.scaffold.placeholders import MESSAGE, SESSION
from evaluator.scaffold.probe import Probe
from evaluator.scaffold.reply_paths import ParsedEvent, is_answer, stream_paths
from evaluator.scaffold.requests import COMMON_NAMES
from evaluator.targets.config import filled_url
from evaluator.targets.errors import ClosedError
from evaluator.targets.http.exchange import filled_headers
from evaluator.targets.replies.jsonpaths import is_from_user, storable
from evaluator.targets.replies.paths import PathReader, ReplyPaths, is_keep_alive
from evaluator.targets.replies.reader import validate_size
from evaluator.targets.replies.streams import Event
from evaluator.targets.websocket.connection import Connection
from evaluator.targets.websocket.frames import deadline
from evaluator.targets.websocket.target import SILENCE

# A socket often ignores a frame that it does not understand, so a guess is not given the whole --timeout.
GUESS_SECONDS = 15
# The frame that has them all is cut down once it has worked.
ALL_NAMES = dict.fromkeys((*COMMON_NAMES, "content"), MESSAGE)
_GUESSES = (
    {"message": MESSAGE, "session_id": SESSION},
    {"type": "message"} | ALL_NAMES,
    MESSAGE,
)


@dataclass
class _Recording:
    greeting: list[ParsedEvent] = field(default_factory=list)
    answer: list[ParsedEvent] = field(default_factory=list)
    # Whether the bot closed the socket, as one does that is done.
    closed: bool = False
    seconds: float = 0


def socket_targets(request: Section, probe: Probe, draft: Draft, timeout: float) -> Iterator[Section]:
    """Those that got an answer. Raises TargetError if none did."""
    guesses = _GUESSES if probe.guessed else [request["body"]]
    seconds, error, found = min(timeout, GUESS_SECONDS) if probe.guessed else timeout, None, False
    for body in guesses:
        target = {key: value for key, value in request.items() if key not in {"method", "format"}} | {
            "body": body
        }
        try:
            recording = asyncio.run(_record(target, probe, draft.question, seconds))
            # A bot that answers in plain text most likely reads it too, and would take JSON for the question.
            if body != MESSAGE and probe.guessed and all(own.document is None for own in recording.answer):
                with contextlib.suppress(TargetError):
                    as_text = target | {"body": MESSAGE}
                    yield _target(
                        as_text, asyncio.run(_record(as_text, probe, draft.question, seconds)), draft
                    )
            yield _target(target, recording, draft)
            found = True
        except TargetError as raised:
            if raised.kind in {"unreachable", "auth"} or raised.status:
                raise
            error = error or raised
    if error and not found:
        raise error


async def _record(target: Section, probe: Probe, question: str, seconds: float) -> _Recording:
    config, recording = probe.config(target), _Recording()
    values = {"message": question, "history": [], "session_id": str(uuid.uuid4())}
    url, headers = filled_url(config.url, values), filled_headers(config.headers, values, ())
    async with deadline(2 * SILENCE + seconds, "the bot sent no answer"):
        connection = await Connection.open(url, headers, config.proxy, config.ca_file)
        try:
            await _listen(connection, recording.greeting, None)
            await connection.send(templates.fill(config.template, values))
            started = time.perf_counter()
            await _listen(connection, recording.answer, question)
            recording.seconds = time.perf_counter() - started
        except ClosedError as error:
            if not (error.is_normal and recording.answer):
                raise
            recording.closed = True
        finally:
            await connection.close()
    return recording


async def _listen(connection: Connection, events: list[ParsedEvent], question: str | None) -> None:
    """Until a closing event, or a silence. After a question, only one that follows an answer counts."""
    size, quiet_at = 0, time.perf_counter() + SILENCE
    while not (events and events[-1].is_surely_last and question):
        frame = await connection.receive(max(0.001, quiet_at - time.perf_counter()))
        if frame is None and (
            question is None or _paths(events, question) is not None or _reports_error(events)
        ):
            return
        event = ParsedEvent.of(Event(frame or ""))
        validate_size(size := size + len(event.data))
        if frame is None or not is_keep_alive(event.document):
            quiet_at = time.perf_counter() + SILENCE
            events += [event] if frame else []


def _paths(events: list[ParsedEvent], question: str) -> Section | None:
    storable([event.document for event in events])  # Raises if they are nested too deeply to walk.
    return stream_paths([event for event in events if not is_from_user(event.document)], question)


def _reports_error(events: list[ParsedEvent]) -> bool:
    try:
        _read(events, {})
    except TargetError:
        return True
    return False


def _read(events: list[ParsedEvent], reply: Section) -> PathReader:
    reader = PathReader(ReplyPaths.model_validate(reply), streamed=True)
    for event in events:
        if not is_from_user(event.document):
            reader.add_event(Event(event.data))
    return reader


def _target(target: Section, recording: _Recording, draft: Draft) -> Section:
    reply = _paths(recording.answer, draft.question)
    text = "".join(_read(recording.answer, reply or {}).pieces)
    if reply is None or not is_answer(text, draft.question):
        frames = one_line(" ".join(event.data for event in recording.answer), 400)
        raise TargetError("bad_reply", f"The socket's frames hold no answer. They were: {frames}")
    draft.answer, draft.latency = text, recording.seconds
    reply = ({"until": "close"} if recording.closed else {}) | reply
    # A greeting's last event ends it at once, unless earlier ones are of the same kind.
    *earlier, last = [event.kind for event in recording.greeting] or [{}]
    greeting = last if last and last not in earlier else bool(recording.greeting)
    return target | {"greeting": greeting} | ({"reply": reply} if reply else {})
