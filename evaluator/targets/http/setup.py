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
from evaluator.targets.config import display_url, filled_url
from evaluator.targets.errors import Server
from evaluator.targets.http.exchange import Exchange, build_request, filled_headers
from evaluator.targets.http.settings import HttpSettings, SetupRequest
from evaluator.targets.replies.jsonpaths import no_match_message
from evaluator.targets.replies.paths import PathReader, ReplyPaths
from evaluator.targets.replies.reader import parse_json

_CONVERSATION = re.compile("conversation|thread|chat", re.IGNORECASE)


@dataclass
class Login:
    """What the requests with `once` gave."""

    saved: dict[str, Any]
    cookies: httpx.Cookies = field(default_factory=httpx.Cookies)
    # Whether the bot has accepted it, so that a later refusal means that it has expired.
    accepted: bool = False


class Setup:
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
        """The first conversation sends the requests with `once`, and the others share the result."""
        async with self._lock:
            if self.login is None:
                for request in self._config.setup_requests:
                    if request.once:
                        saved |= await self._send(client, request, saved)
                self.login = Login(dict(saved), httpx.Cookies(client.cookies))
        saved |= self.login.saved
        client.cookies = httpx.Cookies(self.login.cookies)
        return self.login

    async def start_conversation(
        self, client: httpx.AsyncClient, values: Mapping[str, Any], saved: dict[str, Any]
    ) -> None:
        for request in self._config.setup_requests:
            if not request.once:
                saved |= await self._send(client, request, {**values, **saved})

    async def _send(
        self, client: httpx.AsyncClient, request: SetupRequest, values: Mapping[str, Any]
    ) -> dict[str, Any]:
        if missing := sorted(request.placeholders - values.keys()):
            problem = f"A `setup` request uses {{{{{missing[0]}}}}} before it is saved. Reorder the requests."
            raise TargetError("bad_reply", problem)
        url = filled_url(request.url, values)
        same_server = display_url(url).split("/")[:3] == display_url(self._config.url).split("/")[:3]
        inherited = self._headers if same_server else {}
        headers = filled_headers(inherited, values, templates.names(dict(inherited)) - values.keys())
        headers |= filled_headers(request.headers, values, ())
        reader = _SetupReader(request)
        exchange = Exchange([reader], server=Server(f"The set-up request to {display_url(url)}"))
        sent = build_request(client, request, url, headers, templates.fill(request.body, values))
        try:
            await exchange.perform(client, sent, self._timeout, request.save)
        finally:
            # Any saved value may be a credential, except the id of a conversation.
            suspect = {
                name
                for name, source in request.save.items()
                if request.once or not _CONVERSATION.search(f"{name} {source}")
            }
            note_credentials(self._redact, client, reader.saved, request.save, suspect)
            self._redact.add(*credentials_in(json.dumps(reader.samples)))
        for name, source in request.save.items():
            if name not in reader.saved:
                problem = no_match_message(f"setup.save.{name}", source, reader.samples)
                raise TargetError("bad_reply", f"The set-up request gave no `{name}`: {problem}")
        return reader.saved


def note_credentials(
    redact: Redactor,
    client: httpx.AsyncClient,
    saved: Mapping[str, Any],
    sources: Mapping[str, str],
    suspect: Collection[str],
) -> None:
    """Mask the cookies and saved values that are credentials. A `suspect` one is, unless it is plain."""
    redact.add(*(secret for item in client.cookies.jar for secret in in_cookie(item.name, item.value or "")))
    for name, source in sources.items():
        if isinstance(value := saved.get(name), str):
            named = is_credential(name, value) or is_credential(source.rpartition(".")[2], value)
            redact.add(
                *credentials_in(value), value if named or (name in suspect and not is_plain(value)) else ""
            )


class _SetupReader(PathReader):
    """The reply need not be JSON. It is never quoted, because it may hold a token."""

    def __init__(self, request: SetupRequest) -> None:
        super().__init__(ReplyPaths(save=request.save), streamed=False, needs_text=False)

    def add_body(self, body: str, content_type: str) -> None:
        try:
            document = parse_json(body)
        except ValueError:
            document = body.strip()
        self.add_document(document)
