"""The set-up requests that come before a conversation's first question."""

import asyncio
import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import httpx

from evaluator.core import templates
from evaluator.core.credentials import credentials_in, in_cookie, is_credential, is_plain
from evaluator.core.errors import TargetError
from evaluator.core.secrets import Redactor
from evaluator.targets.config import address, filled_url
from evaluator.targets.errors import Server
from evaluator.targets.http.exchange import Exchange, build, filled_headers
from evaluator.targets.http.settings import HttpSettings, SetupRequest
from evaluator.targets.replies.jsonpaths import miss
from evaluator.targets.replies.paths import PathReader, ReplyPaths
from evaluator.targets.replies.reader import parse

_CONVERSATION = re.compile("conversation|thread|chat", re.IGNORECASE)


@dataclass
class Login:
    """What the requests with `once` gave."""

    saved: dict[str, Any]
    cookies: httpx.Cookies = field(default_factory=httpx.Cookies)
    # Whether the bot has accepted it, so that a later refusal means that it has expired.
    accepted: bool = False


class Handshake:
    def __init__(
        self, config: HttpSettings, timeout: float, headers: Mapping[str, str], redact: Redactor
    ) -> None:
        """`headers` go with every request to the bot's own server."""
        self._config = config
        self._timeout = timeout
        self._redact = redact
        self._headers = {name: value for name, value in headers.items() if name.lower() != "content-type"}
        self._lock = asyncio.Lock()
        self.login: Login | None = None

    async def log_in(self, client: httpx.AsyncClient, saved: dict[str, Any]) -> Login:
        """Like `open`, but the first conversation sends the requests for all."""
        async with self._lock:
            if self.login is None:
                for request in self._config.openings:
                    if request.once:
                        saved |= await self._send(client, request, saved)
                self.login = Login(dict(saved), httpx.Cookies(client.cookies))
        saved |= self.login.saved
        client.cookies = httpx.Cookies(self.login.cookies)
        return self.login

    async def open(self, client: httpx.AsyncClient, values: Mapping[str, Any], saved: dict[str, Any]) -> None:
        for request in self._config.openings:
            if not request.once:
                saved |= await self._send(client, request, {**values, **saved})

    async def _send(
        self, client: httpx.AsyncClient, request: SetupRequest, values: Mapping[str, Any]
    ) -> dict[str, Any]:
        if lacking := sorted(request.placeholders - values.keys()):
            problem = f"A `setup` request uses {{{{{lacking[0]}}}}} before it is saved. Reorder the requests."
            raise TargetError("bad_reply", problem)
        url = filled_url(request.url, values)
        same_server = address(url).split("/")[:3] == address(self._config.url).split("/")[:3]
        inherited = self._headers if same_server else {}
        headers = filled_headers(inherited, values, templates.names(dict(inherited)) - values.keys())
        headers |= filled_headers(request.headers, values, ())
        reader = _Saver(request)
        exchange = Exchange([reader], server=Server(f"The set-up request to {address(url)}"))
        sent = build(client, request, url, headers, templates.fill(request.body, values))
        try:
            await exchange.perform(client, sent, self._timeout, request.save)
        finally:
            # All but the id of a conversation, under whatever name it is saved.
            doubtful = {
                name
                for name, source in request.save.items()
                if request.once or not _CONVERSATION.search(f"{name} {source}")
            }
            note_credentials(self._redact, client, reader.saved, request.save, doubtful)
            self._redact.add(*credentials_in(json.dumps(reader.samples)))
        for name, source in request.save.items():
            if name not in reader.saved:
                problem = miss(f"setup.save.{name}", source, reader.samples).message
                raise TargetError("bad_reply", f"The set-up request gave no `{name}`: {problem}")
        return reader.saved


def note_credentials(
    redact: Redactor,
    client: httpx.AsyncClient,
    saved: Mapping[str, Any],
    sources: Mapping[str, str],
    doubtful: Collection[str],
) -> None:
    """The cookies and saved values that are credentials. A `doubtful` one is, unless it is plain."""
    redact.add(*(secret for one in client.cookies.jar for secret in in_cookie(one.name, one.value or "")))
    for name, source in sources.items():
        if isinstance(value := saved.get(name), str):
            named = is_credential(name, value) or is_credential(source.rpartition(".")[2], value)
            redact.add(
                *credentials_in(value), value if named or (name in doubtful and not is_plain(value)) else ""
            )


class _Saver(PathReader):
    """The reply need not be JSON. It is never quoted, because it may hold a token."""

    def __init__(self, request: SetupRequest) -> None:
        super().__init__(ReplyPaths(save=request.save), streamed=False, needs_text=False)

    def add_body(self, body: str, content_type: str) -> None:
        try:
            document = parse(body)
        except ValueError:
            document = body.strip()
        self.add_document(document)
