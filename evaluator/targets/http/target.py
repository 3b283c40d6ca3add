"""A bot behind an HTTP endpoint, as a kind of target."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import httpx

from evaluator.core import templates
from evaluator.core.cases import Ask, Message, Reply
from evaluator.core.errors import TargetError, describe
from evaluator.core.secrets import Redactor
from evaluator.core.text import well_formed
from evaluator.targets.config import (
    filled_url,
)
from evaluator.targets.http.apis.base import Api, ChatTurn
from evaluator.targets.http.exchange import Exchange, build_request, filled_headers
from evaluator.targets.http.settings import HttpSettings
from evaluator.targets.http.setup import note_credentials
from evaluator.targets.replies.jsonpaths import no_match_message
from evaluator.targets.replies.paths import PARTS, PathReader
from evaluator.targets.replies.reader import Reader
from evaluator.text.visible import split_reasoning

# The fields of a reply that a path of the spec can give in a preset's place.
_FIELDS = {part: part for part in PARTS} | {"tools": "tool_calls"}


class HttpConfig(HttpSettings):
    """A bot behind an HTTP endpoint."""

    def open(self, timeout: float, redact: Redactor, *, headed: bool = False) -> "HttpTarget":
        return HttpTarget(self, timeout, redact)


@dataclass
class Login:
    """What the set-up requests with `once` gave."""

    saved: dict[str, Any]
    cookies: httpx.Cookies
    # Whether the bot has accepted it, so that a later refusal means that it has expired.
    accepted: bool = False


class HttpTarget:
    """Lends each conversation a client of its own, because one shared pool takes several times the CPU."""

    def __init__(self, config: HttpConfig, timeout: float, redact: Redactor) -> None:
        self.config = config
        self.redact = redact
        self.timeout = timeout
        self.placeholders = config.placeholders
        keyed = (config.preset or Api).headers(config.url, config.api_key)
        self.headers = {name: templates.Verbatim(value) for name, value in keyed.items()} | config.headers
        self.login: Login | None = None
        self.login_lock = asyncio.Lock()
        all_headers = [self.headers, *(request.headers for request in config.setup_requests)]
        # A saved value that goes into a header may be a credential.
        self.sent_in_headers = templates.names(all_headers) - {"session_id"}
        self._clients: list[httpx.AsyncClient] = []
        self._idle: list[httpx.AsyncClient] = []

    def converse(self, fields: Mapping[str, Any]) -> "HttpConversation":
        return HttpConversation(self, self.lend_client(), fields)

    def lend_client(self) -> httpx.AsyncClient:
        if not self._idle:
            self._clients.append(self.config.http_client())
            self._idle.append(self._clients[-1])
        return self._idle.pop()

    def release(self, client: httpx.AsyncClient) -> None:
        client.cookies.clear()
        self._idle.append(client)

    async def close(self) -> None:
        for client in self._clients:
            await client.aclose()


class _Filled(NamedTuple):
    """A request with its placeholders filled in, and their values."""

    url: str
    headers: dict[str, str]
    body: Any
    values: dict[str, Any]


class HttpConversation:
    def __init__(self, target: HttpTarget, client: httpx.AsyncClient, fields: Mapping[str, Any]) -> None:
        self._target = target
        self._config = target.config
        self._client = client
        self._fields = fields
        self._history: list[dict[str, str]] = []
        self._saved: dict[str, Any] = {}
        self._login: Login | None = None
        # Set if the last reply lacked a value that `reply.save` names.
        self._save_problem: str | None = None
        self._advice = ""

    async def send(self, ask: Ask) -> Reply:
        try:
            return await self._turn(ask)
        except httpx.InvalidURL as error:
            raise TargetError("bad_reply", f"The request has no valid address ({describe(error)}).") from None
        except TargetError as error:
            login = self._login
            if error.status == 401 and login and login.accepted and self._config.setup_requests[0].once:
                # The login has expired, so the retry logs in again.
                error.retry, error.status = True, None
                if self._target.login is login:
                    self._target.login = None
            raise

    async def close(self) -> None:
        self._target.release(self._client)

    async def _turn(self, ask: Ask) -> Reply:
        config, target = self._config, self._target
        if self._save_problem:
            raise TargetError("bad_reply", f"The conversation cannot go on: {self._save_problem}")
        self._history += ask.earlier
        asked = [*self._history, {"role": "user", "content": ask.message}]
        history = self._history if "message" in target.placeholders else asked
        values = {**self._fields, "message": ask.message, "history": history, "context": ask.joined_context}
        if config.setup_requests and self._login is None:
            await self._set_up(values)
        readers = self._readers()
        try:
            latency, first_text = await self._exchange(readers, values, asked, ask)
        except TargetError as error:
            error.partial_answer = "".join(readers[0].pieces)
            if self._advice and error.kind in {"bad_reply", "http_status"}:
                error.args = (f"{error} {self._advice}",)
            raise
        finally:
            for reader in readers:
                self._saved |= reader.saved
            note_credentials(
                target.redact, self._client, self._saved, config.reply.save, target.sent_in_headers
            )
        if isinstance(readers[-1], PathReader):
            readers[-1].note_echo(ask.message)
        reply = self._reply(readers, latency, first_text)
        if self._login:
            self._login.accepted = True
        for name, source in config.reply.save.items():
            if name not in self._saved:
                self._save_problem = no_match_message(f"reply.save.{name}", source, readers[-1].samples)
        # A model's API refuses an empty message, and a reply with only a tool call has no text.
        said = split_reasoning(well_formed(reply.text))[1]
        self._history = [*asked, *([{"role": "assistant", "content": said}] if said else [])]
        return reply

    async def _set_up(self, values: Mapping[str, Any]) -> None:
        """The first conversation sends the requests with `once`, and the others share the result."""
        target = self._target
        async with target.login_lock:
            if target.login is None:
                await self._send_setup({}, once=True)
                target.login = Login(dict(self._saved), httpx.Cookies(self._client.cookies))
        self._login = target.login
        self._saved |= self._login.saved
        self._client.cookies = httpx.Cookies(self._login.cookies)
        await self._send_setup(values, once=False)

    async def _send_setup(self, values: Mapping[str, Any], *, once: bool) -> None:
        target = self._target
        for request in self._config.setup_requests:
            if request.once == once:
                known = {**values, **self._saved}
                self._saved |= await request.send(
                    self._client, known, target.headers, self._config.web_url, target.timeout, target.redact
                )

    def _filled(self, template: Any, given: Mapping[str, Any]) -> _Filled:
        config = self._config
        unknown = config.reply.save.keys() - self._saved.keys()
        values = {**given, **dict.fromkeys(unknown, ""), **self._saved}
        for name, own in (("model", config.model), ("system", config.system)):
            if own:
                values[name] = templates.fill_text(own, values)
        body = templates.fill(templates.without(template, unknown) if unknown else template, values)
        headers = filled_headers(self._target.headers, values, unknown)
        return _Filled(filled_url(config.url, values), headers, body, values)

    async def _exchange(
        self, readers: list[Reader], given: Mapping[str, Any], asked: list[Message], ask: Ask
    ) -> tuple[float, float | None]:
        """Send the question, and give the reply to the readers. Returns the latency and the first text's."""
        config, main = self._config, readers[0]
        url, headers, body, values = self._filled(config.template, given)
        if isinstance(preset := main, Api):
            sends_context = ask.context_in_prompt and "context" not in self._target.placeholders
            system = config.system and values["system"], values["context"] if sends_context else ""
            stream = (body or {}).get("stream", config.stream)
            turn = ChatTurn(
                url=url,
                message=values["message"],
                messages=asked,
                system="\n\n".join(filter(None, system)),
                model=config.model and values["model"],
                stream=preset.streams_by_default if stream is None else bool(stream),
                session_id=self._fields["session_id"],
                saved=self._saved,
            )
            self._advice = preset.advice(turn)
            url, body = preset.url(turn), preset.merged_body(turn, body or {})
            preset.begin(turn, body)
        sends_state = config.preset and config.preset.sends_state
        exchange = Exchange([main] if sends_state else readers, True if config.preset else config.stream)
        request = build_request(self._client, config, url, headers, body)
        await exchange.perform(self._client, request, self._target.timeout, config.reply.save)
        for reader in readers[1:] if sends_state else ():
            for state in main.documents:
                reader.add_document(state)
        return exchange.latency, exchange.first_text

    def _readers(self) -> list[Reader]:
        config, preset = self._config, self._config.preset
        if preset is None:
            return [PathReader(config.reply, streamed=bool(config.stream))]
        if not config.reply.model_fields_set:
            return [preset()]
        return [preset(), PathReader(config.reply, streamed=True, needs_text=bool(config.reply.text))]

    def _reply(self, readers: list[Reader], latency: float, first_text: float | None) -> Reply:
        reply, *others = (reader.reply(latency, first_text) for reader in readers)
        # An agent's preset knows what to save only once its reply is complete.
        self._saved |= readers[0].saved | readers[-1].saved
        for own in others:
            fields = [field for part, field in _FIELDS.items() if getattr(self._config.reply, part)]
            taken = {field: getattr(own, field) for field in (*fields, "unmatched", "doubts")}
            reply = replace(reply, **taken)
        return reply
