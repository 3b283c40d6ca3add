"""A bot behind an HTTP endpoint, as a kind of target."""

import asyncio
import ssl
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self
from urllib.parse import urljoin

import anyio
import httpx
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from evaluator.core import templates
from evaluator.core.cases import Ask, Case, Evidence, Message, Reply
from evaluator.core.credentials import is_key_shaped, names_credential
from evaluator.core.errors import InputError, Place, TargetError, describe
from evaluator.core.files import display_path, existing, read_text
from evaluator.core.secrets import Redactor
from evaluator.core.settings import Text, accepts
from evaluator.core.text import well_formed
from evaluator.targets.base import Locate, TargetConfig
from evaluator.targets.client import open_client
from evaluator.targets.config import (
    Url,
    WaitFor,
    WaitForSetting,
    display_url,
    filled_url,
    preset_among,
    validate_url,
)
from evaluator.targets.http.apis import APIS
from evaluator.targets.http.apis.base import Api, ChatTurn
from evaluator.targets.http.exchange import Exchange, Request, build_request, filled_headers
from evaluator.targets.http.setup import SetupRequest, note_credentials
from evaluator.targets.replies.jsonpaths import no_match_message
from evaluator.targets.replies.paths import PARTS, PathReader, ReplyPaths
from evaluator.targets.replies.reader import Reader
from evaluator.targets.replies.streams import Framing
from evaluator.text.visible import split_reasoning

# The fields of a reply that a path of the spec can give in a preset's place.
_FIELDS = {part: part for part in PARTS} | {"tools": "tool_calls"}
DEFAULT_BODY = {"message": "{{message}}", "session_id": "{{session_id}}"}


def _parse_framing(value: object) -> object:
    word = str(value).lower()
    if value is not None and word not in {"sse", "ndjson", "text", "true", "false"}:
        raise ValueError(f"`{value}` is not a kind of stream. Write sse, ndjson or text, or true or false.")
    return {"true": True, "false": False}.get(word, value and word)


def _one_line(key: str) -> str:
    if not key.strip().isprintable():
        raise ValueError("holds a line break or control character. Remove it.")
    return key.strip()


class HttpConfig(Request, TargetConfig):
    """A bot behind an HTTP endpoint."""

    defaulted = ("url",)

    url: Url
    """The endpoint, such as http://localhost:8000/chat."""
    api: Annotated[str, preset_among(APIS), Field(json_schema_extra={"enum": [*APIS]})] | None = None
    """A preset for the request and the reply. `body` then adds to the preset's."""
    model: Text | None = None
    """The model's name, for a preset."""
    api_key: Annotated[str, AfterValidator(_one_line)] | None = None
    """Sent in the header that the API expects; by default as a bearer token."""
    system: Text | None = None
    """The system prompt, for a model's API or for {{system}}."""
    system_file: Text | None = None
    """A file that holds the system prompt, which is sent as it is."""
    reply: ReplyPaths = Field(default_factory=ReplyPaths)
    stream: Annotated[Framing, BeforeValidator(_parse_framing), accepts("string", "boolean")] = None
    """sse, ndjson or text; true detects the first two. false asks a preset for whole replies."""
    setup: Annotated[
        list[SetupRequest],
        BeforeValidator(lambda value: [value] if isinstance(value, dict) else value),
        accepts("object", "array"),
    ] = Field(default_factory=list)
    """One request or several that come before the first question."""
    proxy: Url | None = None
    """In place of HTTP_PROXY and HTTPS_PROXY."""
    ca_file: Text | None = None
    """A PEM file of certificates to trust besides the public ones."""
    wait_for: WaitForSetting = None
    """In place of `run.wait_for`."""

    @model_validator(mode="after")
    def _sends_its_values(self) -> Self:
        used, preset = self._placeholders_used, self.preset
        if self.system and self.system_file:
            raise ValueError("has both `system` and `system_file`. Keep one.")
        if not (preset or used & {"message", "history"}):
            raise ValueError('never sends the question. Put "{{message}}" somewhere in `body`.')
        if preset and (self.method == "GET" or self.encoding != "json" or isinstance(self.body, list)):
            raise ValueError("has an `api`, which sends a JSON object. Give `body` only the keys to add.")
        for name in self._values_from_keys:
            if name not in used and not self._is_model:
                reason = f"the `{self.api}` API takes none" if preset else "nothing sends it"
                raise ValueError(
                    f'has a `{name}`, but {reason}. Remove it, or put "{{{{{name}}}}}" in `body`.'
                )
        return self

    @model_validator(mode="after")
    def _setup_can_run(self) -> Self:
        for request in self.setup:
            validate_url(urljoin(self.web_url, request.url))
        known: set[str] = set()
        for request in sorted(self.setup, key=lambda request: not request.once):
            if request.once and (own := sorted(request.placeholders - known)):
                raise ValueError(
                    f"has a `setup` with `once` that uses a single case's {{{{{own[0]}}}}}. Remove `once`."
                )
            known |= request.save.keys()
        return self

    @property
    def web_url(self) -> str:
        """The address that those of `setup` are relative to."""
        return self.url

    @cached_property
    def preset(self) -> type[Api] | None:
        return APIS[self.api] if self.api else None

    @cached_property
    def template(self) -> Any:
        """The body, with its default."""
        if self.body is not None or self.api:
            return self.body
        if templates.names([self.url, self.headers]) & {"message", "history"}:
            return None
        return "{{message}}" if self.format == "text" else DEFAULT_BODY

    @cached_property
    def setup_requests(self) -> list[SetupRequest]:
        """The set-up requests in the order in which they are sent, each with its whole address."""
        own = self.preset.setup_request(self.url, self.body or {}) if self.preset else None
        replaced = own and any(own["save"].keys() <= request.save.keys() for request in self.setup)
        requests = [*self.setup, *([SetupRequest.model_validate(own)] if own and not replaced else [])]
        return [
            request.model_copy(update={"url": urljoin(self.web_url, request.url)})
            for request in sorted(requests, key=lambda request: not request.once)
        ]

    @property
    def _values_from_keys(self) -> set[str]:
        given = {"model": self.model, "system": self.system or self.system_file}
        return {name for name, value in given.items() if value}

    @property
    def _placeholders_used(self) -> set[str]:
        return templates.names([self.url, self.headers, self.template, self.system, self.model])

    @property
    def placeholders(self) -> set[str]:
        """Those that the conversation or the case must fill."""
        saved = set(self.reply.save).union(*(request.save for request in self.setup_requests))
        named = self._placeholders_used.union(*(request.placeholders for request in self.setup_requests))
        return (named - saved - self._values_from_keys) | (templates.names(self.model) - saved)

    @property
    def evidence(self) -> frozenset[Evidence]:
        fields: set[Evidence] = set() if self.stream == "text" else {"fields"}
        return self.reply.evidence.union(fields, self.preset.evidence if self.preset else ())

    def load(self, folder: Path, locate: Locate, *, asks: bool = True) -> Self:
        loaded: dict[str, str] = {}
        if self.system_file:
            loaded["system"] = _system_prompt(folder / self.system_file, locate("system_file"))
        if self.ca_file:
            loaded["ca_file"] = _certificates_path(folder / self.ca_file, locate("ca_file"))
        return self.model_copy(update=loaded)

    def open(self, timeout: float, redact: Redactor, *, headed: bool = False) -> "HttpTarget":
        return HttpTarget(self, timeout, redact)

    @property
    def label(self) -> str:
        return display_url(self.url)

    @property
    def files(self) -> list[str]:
        return [self.system_file] if self.system_file else []

    def _masked_ids(self) -> list[str]:
        """Such as an assistant's id in a header."""
        headers = self.headers.items()
        return [value for name, value in headers if is_key_shaped(value) and not names_credential(name)]

    @property
    def _is_model(self) -> bool:
        return bool(self.preset and self.preset.is_model)

    @property
    def placeholders_sent(self) -> set[str]:
        sends_context = self.preset and self.preset.is_model and self.preset.takes_system
        return self.placeholders | ({"context"} if sends_context else set())

    def case_problem(self, case: Case) -> str | None:
        return None if self._is_model else super().case_problem(case)

    def with_model_placeholder(self) -> Self:
        body = self.body if isinstance(self.body, dict) else {}
        is_fixed_in_body = "model" in body and not templates.names(body["model"])
        if templates.names(self.model) or is_fixed_in_body or not (self.model or self._is_model):
            return self
        return self.model_copy(update={"model": "{{model}}"})

    @property
    def startup_wait(self) -> WaitFor | None:
        return self.wait_for

    def http_client(self) -> httpx.AsyncClient:
        # llama.cpp offers to keep a connection, but closes it after a stream, losing the next request.
        # Only without TLS is a new connection so quick that it does not add to the bot's latency.
        may_stream = self.stream or (self.preset and self.stream is None)
        closes = may_stream and self.url.lower().startswith("http:")
        client = open_client(self.ca_file, self.proxy, keep_alive=not closes)
        if self.stream == "sse":
            client.headers["accept"] = "text/event-stream, */*"
        return client


def _system_prompt(path: Path, place: Place) -> templates.Verbatim:
    if prompt := read_text(existing(path, place)).strip():
        return templates.Verbatim(prompt)
    raise InputError.at(place, f"`{display_path(path)}` is empty. Write the prompt into it.")


def _certificates_path(path: Path, place: Place) -> str:
    try:
        ssl.create_default_context(cafile=existing(path, place))
    except OSError:
        remedy = "Give a PEM file, with BEGIN CERTIFICATE in it."
        raise InputError.at(place, f"`{display_path(path)}` holds no certificate. {remedy}") from None
    return str(path.absolute())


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
        # httpx loads anyio's backend during its first request, which would count as the bot's latency.
        anyio.Event()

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
        self._saved |= readers[0].saved | readers[-1].saved
        for own in others:
            fields = [field for part, field in _FIELDS.items() if getattr(self._config.reply, part)]
            taken = {field: getattr(own, field) for field in (*fields, "unmatched", "doubts")}
            reply = replace(reply, **taken)
        return reply
