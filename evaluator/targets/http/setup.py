"""The set-up requests that come before a conversation's first question."""

import json
import re
from collections.abc import Collection, Mapping
from typing import Any

import httpx
from pydantic import Field

from evaluator.core import templates
from evaluator.core.credentials import credentials_in, in_cookie, is_credential, is_plain
from evaluator.core.errors import TargetError
from evaluator.core.secrets import Redactor
from evaluator.core.settings import Text
from evaluator.targets.config import display_url, filled_url
from evaluator.targets.errors import Server
from evaluator.targets.http.exchange import Exchange, Request, build_request, filled_headers
from evaluator.targets.replies.jsonpaths import no_match_message
from evaluator.targets.replies.paths import PathReader, ReplyPaths, Saves
from evaluator.targets.replies.reader import parse_json

_CONVERSATION = re.compile("conversation|thread|chat", re.IGNORECASE)


class SetupRequest(Request):
    """A request that comes before the first question, for a token or a session."""

    url: Text
    """The whole address, or a path on the bot's server."""
    save: Saves = Field(default_factory=dict)
    """Placeholders for later requests, such as {token: $.access_token}."""
    once: bool = False
    """Whether all cases share one result, as for a login. Otherwise each conversation has its own."""

    @property
    def placeholders(self) -> set[str]:
        return templates.names([self.url, self.headers, self.body])

    async def send(
        self,
        client: httpx.AsyncClient,
        values: Mapping[str, Any],
        bot_headers: Mapping[str, str],
        bot_url: str,
        seconds: float,
        redact: Redactor,
    ) -> dict[str, Any]:
        """Returns the saved values. A request to the bot's own server also gets the bot's headers."""
        if missing := sorted(self.placeholders - values.keys()):
            problem = f"A `setup` request uses {{{{{missing[0]}}}}} before it is saved. Reorder the requests."
            raise TargetError("bad_reply", problem)
        url = filled_url(self.url, values)
        same_server = display_url(url).split("/")[:3] == display_url(bot_url).split("/")[:3]
        inherited = {
            name: value
            for name, value in bot_headers.items()
            if same_server and name.lower() != "content-type"
        }
        headers = filled_headers(inherited, values, templates.names(inherited) - values.keys())
        headers |= filled_headers(self.headers, values, ())
        reader = _SetupReader(ReplyPaths(save=self.save), streamed=False, needs_text=False)
        exchange = Exchange([reader], server=Server(f"The set-up request to {display_url(url)}"))
        sent = build_request(client, self, url, headers, templates.fill(self.body, values))
        try:
            await exchange.perform(client, sent, seconds, self.save)
        finally:
            # Any saved value may be a credential, except the id of a conversation.
            suspect = {
                name
                for name, source in self.save.items()
                if self.once or not _CONVERSATION.search(f"{name} {source}")
            }
            note_credentials(redact, client, reader.saved, self.save, suspect)
            redact.add(*credentials_in(json.dumps(reader.samples)))
        for name, source in self.save.items():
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

    def add_body(self, body: str, content_type: str) -> None:
        try:
            document = parse_json(body)
        except ValueError:
            document = body.strip()
        self.add_document(document)
