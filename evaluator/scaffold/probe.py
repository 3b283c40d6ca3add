"""Sending the first question, and finding a target that can read the recorded response."""

import asyncio
import contextlib
import copy
import re
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import httpx

from evaluator.core.cases import Ask, Reply
from evaluator.core.errors import InputError, Place, TargetError, describe
from evaluator.core.text import decoded, one_line
from evaluator.scaffold.draft import Draft, Section
from evaluator.scaffold.placeholders import SESSION_NAME
from evaluator.scaffold.reply_paths import ParsedEvent, document_paths, is_answer, json_path, stream_paths
from evaluator.scaffold.requests import preset_for_url, presets_for_body, with_preset
from evaluator.scaffold.trees import snake_case, walk
from evaluator.scaffold.variables import Variables
from evaluator.spec.tree import validate
from evaluator.targets.config import display_url
from evaluator.targets.http.apis import APIS
from evaluator.targets.http.exchange import TRAILING_SECONDS, filled_headers, limited_chunks
from evaluator.targets.http.target import HttpConfig, HttpConversation, HttpTarget
from evaluator.targets.replies.jsonpaths import dig, storable
from evaluator.targets.replies.reader import parse_json, reported_error
from evaluator.targets.replies.streams import Event, SniffingDecoder
from evaluator.targets.websocket.target import WebSocketConfig

_BROKEN_JSON_OR_BINARY = re.compile(r'\A\s*(\{\s*"|\[\s*[\[{"])|\x00')


@dataclass
class Recording:
    """One response. Its status is 0 if none arrived."""

    status: int = 0
    headers: httpx.Headers = field(default_factory=httpx.Headers)
    body: bytes = b""
    events: list[Event] = field(default_factory=list)
    seconds: float = 0
    # What a run would have raised for the request as it was sent.
    error: TargetError | None = None

    @cached_property
    def text(self) -> str:
        return decoded(self.body, self.replay().charset_encoding)

    @property
    def document(self) -> Any:
        """None unless the body is JSON."""
        try:
            return storable(parse_json(self.text))
        except ValueError:
            return None

    @property
    def content_type(self) -> str:
        return str(self.headers.get("content-type", "")).lower()

    @property
    def succeeded(self) -> bool:
        return 200 <= self.status < 300

    @property
    def is_page(self) -> bool:
        """The content type is not enough, because Flask labels any text as HTML."""
        has_tags = bool(re.search(r"(?i)<(!doctype|html|body|script|form)", self.text))
        return self.succeeded and "html" in self.content_type and has_tags

    def replay(self) -> httpx.Response:
        headers = [pair for pair in self.headers.raw if pair[0].lower() != b"content-encoding"]
        return httpx.Response(self.status, headers=headers, content=self.body)

    def has_form_of(self, api: str) -> bool:
        """Whether the preset recognises the response, even if that is an error or is cut off."""
        reader = APIS[api]()
        with contextlib.suppress(TargetError):
            for event in self.events:
                reader.add_event(event)
            if not self.events:
                reader.add_body(self.text, self.content_type)
        return reader.recognised


class Probe:
    """`send` asks the bot. `find_target` then tries targets on the recording, without asking again."""

    def __init__(self, draft: Draft, variables: Variables, timeout: float) -> None:
        self._draft, self._variables, self._timeout = draft, variables, timeout
        self._session_id = ""
        # Those of a preset's set-up requests, and then that of the question.
        self._recordings: list[Recording] = []
        # Whether the user gave only an address, so that the body is our guess.
        self.guessed = False
        # The last request, and the form in which it was sent: with its preset, if the address has one.
        self.request: Section = {}
        self._sent: Section = {}
        self.response = Recording()

    def send(self, request: Section) -> Recording:
        name = None if "api" in request else preset_for_url(self._variables.expand(request["url"]))
        self.request = request
        self._sent = self._with_preset(name) if name and name in presets_for_body(request) else request
        self._recordings, self._session_id, error = [], str(uuid.uuid4()), None
        try:
            asyncio.run(self._ask(self.config(self._sent)))
        except TargetError as raised:
            error = raised
        arrived = self._recordings and not (error and error.kind in {"unreachable", "connection", "timeout"})
        self.response = self._recordings[-1] if arrived else Recording()
        self.response.error = error
        return self.response

    def find_target(self) -> Section:
        """Raises TargetError if the response holds no answer."""
        response, question, last_error = self.response, self._draft.question, None
        if response.error and not response.succeeded:
            raise response.error
        for target in self._candidates():
            try:
                reply = self._replay(target)
            except TargetError as error:
                # A preset that recognises the response is also right about its being cut off or an error.
                if target is self._sent and "api" in target and response.has_form_of(target["api"]):
                    raise
                last_error = None if "api" in target else error
                continue
            if is_answer(reply.text, question, field_known="api" in target):
                self._draft.answer, self._draft.latency = reply.text, response.seconds
                self._draft.sources_have_text = bool(reply.passages) if reply.sources else None
                return target if "api" in target else self._with_issued_session(target)
        text = one_line(self._variables.redact(response.text), 400) or "empty"
        remedy = "Check that this is the request that gets the answer."
        raise last_error or TargetError("bad_reply", f"The reply holds no answer. {remedy} It was: {text}")

    def open(self, target: Section) -> HttpTarget:
        return self.config(target).open(self._timeout, self._variables.redact)

    def fetch(self, url: str) -> Recording:
        """As a browser would open the address: without the request's headers, and following redirects."""
        config = self.config({"url": url})

        async def get() -> Recording:
            async with config.http_client() as client, asyncio.timeout(self._timeout):
                response = await client.get(config.url, follow_redirects=True)
                return Recording(response.status_code, response.headers, response.content)

        try:
            return asyncio.run(get())
        except (httpx.HTTPError, TimeoutError) as error:
            problem = f"Could not open {display_url(config.url)} ({describe(error)})."
            return Recording(error=TargetError("unreachable", f"{problem} Check that it is running."))

    def look_up(self, request: Section) -> Any:
        """The JSON that a GET gives, or a POST if the request has a body. None if there is none."""
        config = self.config({key: value for key, value in request.items() if key != "body"})
        method, headers = (
            "POST" if "body" in request else "GET",
            filled_headers(config.headers, {}, ["session_id"]),
        )

        async def get() -> Recording:
            async with config.http_client() as client, asyncio.timeout(self._timeout):
                sent = client.build_request(method, config.url, headers=headers, json=request.get("body"))
                return await _record(client, sent)

        with contextlib.suppress(httpx.HTTPError, TimeoutError, TargetError, UnicodeError):
            response = asyncio.run(get())
            return response.document if response.succeeded else None
        return None

    def _with_preset(self, name: str) -> Section:
        return with_preset(name, self.request, self._variables.expand(self.request["url"]), self.guessed)

    def _candidates(self) -> Iterator[Section]:
        request, response, question = self.request, self.response, self._draft.question
        if "api" in self._sent:
            yield self._sent
        if "api" in request:
            return
        for name in presets_for_body(request):
            # A custom bot that relays a model's reply may need the guessed `message`, which presets lack.
            needs_message = self.guessed and "message" in request["body"] and not APIS[name].generic_url
            if response.has_form_of(name) and not (APIS[name].generic_reply or needs_message):
                yield self._with_preset(name)
        document = response.document
        if response.events and (document is None or "ndjson" in response.content_type):
            events = list(map(ParsedEvent.of, response.events))
            storable([event.document for event in events])  # Raises if they are nested too deeply to walk.
            if (reply := stream_paths(events, question)) is not None:
                framing = "ndjson" if response.text.lstrip().startswith("{") else "sse"
                yield request | {"stream": framing, "reply": reply}
        elif isinstance(document, dict | list):
            if _reports_failure(document):
                raise reported_error(document)
            if reply := document_paths(document, question):
                yield request | {"reply": reply}
        elif not _BROKEN_JSON_OR_BINARY.search(response.text):
            is_whole = response.content_type.startswith("text/plain") and "content-length" in response.headers
            yield request | ({} if is_whole or isinstance(document, str) else {"stream": "text"})

    def _with_issued_session(self, target: Section) -> Section:
        """If the bot issues its own session id, the next turn sends it back in the same field or header."""
        target, response = copy.deepcopy(target), self.response
        documents = [ParsedEvent.of(event).document for event in response.events] or [response.document]
        ids = [
            node
            for document in documents
            for node in walk(document)
            if SESSION_NAME.fullmatch(node.name) and not node.name.startswith("sender")
            if type(node.value) in {str, int} and node.value and json_path(node)
        ]
        headers = [
            name
            for name, value in response.headers.items()
            if SESSION_NAME.fullmatch(snake_case(name)) and value != self._session_id
        ]
        is_ours = any(node.value == self._session_id for node in ids)
        if ids and not is_ours and isinstance(target.get("body"), dict):
            name = "bots_session_id" if ids[0].name == "session_id" else ids[0].name
            same = next((node for node in walk(target["body"]) if node.name == ids[0].name), None)
            parent, key = (same.parent, same.key) if same else (target["body"], ids[0].key)
            parent[key], source = f"{{{{{name}}}}}", json_path(ids[0])
        elif headers:
            name, source = f"bots_{snake_case(headers[0])}", f"header:{headers[0]}"
            others = {key: value for key, value in target["headers"].items() if key.lower() != headers[0]}
            target["headers"] = others | {headers[0]: f"{{{{{name}}}}}"}
        else:
            return target
        return target | {"reply": target.get("reply", {}) | {"save": {name: source}}}

    def config(self, target: Section) -> HttpConfig:
        given: Any = self._variables.expand(target)
        given |= {"ca_file": str(given["ca_file"])} if "ca_file" in given else {}
        try:
            kind = WebSocketConfig if WebSocketConfig.claims(given) else HttpConfig
            return validate(kind, given, "").load(Path(), lambda *keys: Place(""))
        except InputError as error:
            raise InputError.at(None, f"The request cannot be used: {error.problems[0].message}") from None

    def _replay(self, target: Section) -> Reply:
        """What a run with this target would make of the response."""
        config = self.config(target)
        recordings = self._recordings[-1 - len(config.setup_requests) :]
        if len(recordings) <= len(config.setup_requests):
            raise TargetError("bad_reply", "No conversation was opened.")
        return asyncio.run(self._ask(config, recordings))

    async def _ask(self, config: HttpConfig, replayed: list[Recording] | None = None) -> Reply:
        async def respond(request: httpx.Request) -> httpx.Response:
            if replayed is not None:
                return replayed.pop(0).replay()
            self._recordings.append(await _record(network, request))
            return self._recordings[-1].replay()

        target = config.open(self._timeout, self._variables.redact)
        async with config.http_client() as network:
            client = httpx.AsyncClient(
                transport=httpx.MockTransport(respond), headers=network.headers, timeout=network.timeout
            )
            conversation = HttpConversation(target, client, {"session_id": self._session_id, "id": "probe"})
            return await conversation.send(Ask(self._draft.question))


async def _record(client: httpx.AsyncClient, request: httpx.Request) -> Recording:
    started, decoder, body, events = time.perf_counter(), SniffingDecoder(), bytearray(), []
    async with contextlib.aclosing(await client.send(request, stream=True)) as response:
        with contextlib.suppress(TimeoutError):
            # Some streams stay open after their last event, so that event starts a short deadline.
            async with asyncio.timeout(None) as deadline:
                async for chunk in limited_chunks(response):
                    body += chunk
                    for event in decoder.feed(chunk):
                        events.append(event)
                        if deadline.when() or ParsedEvent.of(event).is_surely_last:
                            deadline.reschedule(asyncio.get_running_loop().time() + TRAILING_SECONDS)
    seconds = time.perf_counter() - started
    return Recording(response.status_code, response.headers, bytes(body), events + decoder.finish(), seconds)


def _reports_failure(document: Any) -> bool:
    error = dig(document, "error")
    failed = dig(document, "success") is False or dig(document, "status") in ("error", "failed", "fail")
    return failed or (any(error.values()) if isinstance(error, dict) else bool(error))
