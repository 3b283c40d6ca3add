"""Holding conversations with a bot over HTTP."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import anyio
import httpx

from evaluator.core import templates
from evaluator.core.cases import Ask, Reply
from evaluator.core.errors import TargetError, describe
from evaluator.core.secrets import Redactor
from evaluator.core.text import well_formed
from evaluator.targets.config import filled_url
from evaluator.targets.http.apis.base import Api, Asking
from evaluator.targets.http.config import HttpConfig
from evaluator.targets.http.exchange import Exchange, open_client
from evaluator.targets.http.handshake import Handshake, Login, note_credentials
from evaluator.targets.http.paths import PARTS, PathReader
from evaluator.targets.http.reader import Reader
from evaluator.targets.http.requests import build, filled_headers, overlaid
from evaluator.targets.http.shapes import miss
from evaluator.text.visible import split_reasoning

# The fields of a reply that a path of the spec can give in a preset's place.
_FIELDS = {part: part for part in PARTS} | {"tools": "tool_calls"}


def make_client(config: HttpConfig) -> httpx.AsyncClient:
    # llama.cpp offers to keep a connection, but closes it after a stream, which loses the next request.
    # A new connection is cheap without TLS. With it, the handshake would count as the bot's latency.
    may_stream = config.stream or (config.preset and config.stream is None)
    closes = may_stream and config.url.lower().startswith("http:")
    client = open_client(config.ca_file, config.proxy, keep_alive=not closes)
    if config.stream == "sse":
        client.headers["accept"] = "text/event-stream, */*"
    return client


class HttpTarget:
    """Lends each conversation a client of its own: one shared pool costs several times the CPU."""

    def __init__(self, config: HttpConfig, timeout: float, redact: Redactor) -> None:
        self.config = config
        self.redact = redact
        self.timeout = timeout
        named = config.placeholders
        self.names_message = "message" in named
        self.names_context = "context" in named
        keyed = (config.preset or Api).headers(config.url, config.api_key)
        self.headers = {name: templates.Verbatim(value) for name, value in keyed.items()} | config.headers
        self.handshake = Handshake(config, timeout, self.headers, redact)
        self.in_headers = templates.names([self.headers, *(one.headers for one in config.openings)])
        self._clients: list[httpx.AsyncClient] = []
        self._idle: list[httpx.AsyncClient] = []
        # httpx loads anyio's backend during its first request, which would count as the bot's latency.
        anyio.Event()

    def converse(self, fields: Mapping[str, Any]) -> "HttpConversation":
        if not self._idle:
            self._clients.append(make_client(self.config))
            self._idle.append(self._clients[-1])
        return HttpConversation(self, self._idle.pop(), fields)

    def take_back(self, client: httpx.AsyncClient) -> None:
        client.cookies.clear()
        self._idle.append(client)

    async def close(self) -> None:
        for client in self._clients:
            await client.aclose()


class HttpConversation:
    page = None

    def __init__(self, target: HttpTarget, client: httpx.AsyncClient, fields: Mapping[str, Any]) -> None:
        self._target = target
        self._config = target.config
        self._client = client
        self._fields = fields
        self._history: list[dict[str, str]] = []
        self._saved: dict[str, Any] = {}
        self._login: Login | None = None
        # Why the last reply did not hand out all that `reply.save` names.
        self._unsaved: str | None = None
        self._advice = ""

    async def send(self, ask: Ask) -> Reply:
        try:
            return await self._turn(ask)
        except httpx.InvalidURL as error:
            raise TargetError("bad_reply", f"The request has no valid address ({describe(error)}).") from None
        except TargetError as error:
            if error.status == 401 and self._login and self._login.accepted and self._config.openings[0].once:
                self._renew_login(error)
            raise

    async def close(self) -> None:
        self._target.take_back(self._client)

    async def _turn(self, ask: Ask) -> Reply:
        config, target = self._config, self._target
        if self._unsaved:
            raise TargetError("bad_reply", f"The conversation cannot go on: {self._unsaved}")
        self._history += ask.earlier
        asked = [*self._history, {"role": "user", "content": ask.message}]
        history = self._history if target.names_message else asked
        values = {**self._fields, "message": ask.message, "history": history, "context": ask.joined_context}
        if config.openings and self._login is None:
            self._login = await target.handshake.log_in(self._client, self._saved)
            await target.handshake.open(self._client, values, self._saved)
        readers = self._readers()
        exchange = Exchange(readers, True if config.preset else config.stream)
        request = self._request(values, asked, tells_context=ask.instructs and not target.names_context)
        try:
            await exchange.perform(self._client, request, target.timeout, config.reply.save)
        except TargetError as error:
            error.partial_answer = "".join(readers[0].pieces)
            if self._advice and error.kind in {"bad_reply", "http_status"}:
                error.args = (f"{error} {self._advice}",)
            raise
        finally:
            for reader in readers:
                self._saved |= reader.saved
            self._note_credentials()
        if isinstance(readers[-1], PathReader):
            readers[-1].doubt_echo(ask.message)
        reply = self._reply(readers, exchange)
        if self._login:
            self._login.accepted = True
        for name, source in config.reply.save.items():
            if name not in self._saved:
                self._unsaved = miss(f"reply.save.{name}", source, readers[-1].samples).message
        # A model's API refuses an empty message, which is all that a mere tool call would leave.
        said = split_reasoning(well_formed(reply.text))[1]
        self._history = [*asked, *([{"role": "assistant", "content": said}] if said else [])]
        return reply

    def _request(
        self, given: Mapping[str, Any], asked: list[dict[str, str]], *, tells_context: bool
    ) -> httpx.Request:
        config = self._config
        unknown = config.reply.save.keys() - self._saved.keys()
        values = {**given, **dict.fromkeys(unknown, ""), **self._saved}
        for name, own in (("model", config.model), ("system", config.system)):
            if own:
                values[name] = templates.fill_text(own, values)
        url = filled_url(config.url, values)
        body = templates.fill(
            templates.without(config.template, unknown) if unknown else config.template, values
        )
        if preset := config.preset:
            system = (
                config.system and values["system"],
                values["context"] if tells_context else "",
            )
            asking = Asking(
                url=url,
                message=values["message"],
                messages=asked,
                system="\n\n".join(filter(None, system)),
                model=config.model and values["model"],
                stream=_streams(config, preset, body or {}),
                session_id=self._fields["session_id"],
                saved=self._saved,
            )
            self._advice = preset.advice(asking)
            url, body = preset.url(asking), overlaid(preset.body(asking), body or {})
        return build(self._client, config, url, filled_headers(self._target.headers, values, unknown), body)

    def _readers(self) -> list[Reader]:
        config, preset = self._config, self._config.preset
        if preset is None:
            return [PathReader(config.reply, streamed=bool(config.stream))]
        if not config.reply.model_fields_set:
            return [preset()]
        return [preset(), PathReader(config.reply, streamed=True, needs_text=bool(config.reply.text))]

    def _reply(self, readers: list[Reader], exchange: Exchange) -> Reply:
        reply, *others = (reader.reply(exchange.latency, exchange.first_text) for reader in readers)
        for own in others:
            fields = [field for part, field in _FIELDS.items() if getattr(self._config.reply, part)]
            reply = replace(
                reply,
                unmatched=own.unmatched,
                doubts=own.doubts,
                **{field: getattr(own, field) for field in fields},
            )
        return reply

    def _note_credentials(self) -> None:
        """Those that the bot has handed out with its reply."""
        sent, sources = self._target.in_headers - {"session_id"}, self._config.reply.save
        note_credentials(self._target.redact, self._client, self._saved, sources, sent)

    def _renew_login(self, error: TargetError) -> None:
        error.retry, error.status = True, None
        if self._target.handshake.login is self._login:
            self._target.handshake.login = None


def _streams(config: HttpConfig, preset: type[Api], body: Mapping[str, Any]) -> bool:
    wish = body.get("stream", config.stream)
    return preset.streams_by_default if wish is None else bool(wish)
