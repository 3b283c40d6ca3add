"""The keys of an HTTP target, and what follows from them."""

import ssl
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urljoin

import httpx
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from evaluator.core import templates
from evaluator.core.cases import Case, Evidence
from evaluator.core.credentials import is_key_shaped, names_credential
from evaluator.core.errors import InputError, Place
from evaluator.core.files import display_path, existing, read_text
from evaluator.core.settings import Text, accepts
from evaluator.targets.base import Locate, TargetConfig
from evaluator.targets.client import open_client, tls_context
from evaluator.targets.config import (
    Url,
    WaitFor,
    WaitForSetting,
    display_url,
    preset_among,
    validate_url,
)
from evaluator.targets.http.apis import APIS
from evaluator.targets.http.apis.base import Api
from evaluator.targets.http.exchange import Request
from evaluator.targets.http.setup import SetupRequest
from evaluator.targets.replies.paths import ReplyPaths
from evaluator.targets.replies.streams import Framing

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


class HttpSettings(Request, TargetConfig):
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
        if self.url.lower().startswith(("https:", "wss:")):
            tls_context(self.ca_file)  # Now, so that it does not count as the bot's latency.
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
