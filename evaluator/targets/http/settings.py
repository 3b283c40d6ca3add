"""The spec's `target` section, for a bot behind an HTTP endpoint."""

import json
from functools import cached_property
from typing import Annotated, Any, Literal, Self
from urllib.parse import urljoin

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from evaluator.core import templates
from evaluator.core.cases import Evidence
from evaluator.core.settings import Json, Settings, Text, accepts
from evaluator.targets.config import Headers, Url, WaitForSetting, preset_among, validate_url
from evaluator.targets.http.apis import APIS
from evaluator.targets.http.apis.base import Api
from evaluator.targets.replies.paths import ReplyPaths, Saves
from evaluator.targets.replies.streams import Framing

Format = Literal["json", "form", "multipart", "text"]

_DEFAULT_BODY = {"message": "{{message}}", "session_id": "{{session_id}}"}
_CONTENT_TYPES: dict[str, Format] = {"urlencoded": "form", "form-data": "multipart", "json": "json"}


def _parse_pasted_json(body: Any) -> Any:
    """JSON that is pasted as one text would break at the first quote in a question."""
    if not (isinstance(body, str) and body.lstrip().startswith(('{"', "{ ", "{\n"))):
        return body
    try:
        return json.loads(body)
    except ValueError as error:
        remedy = 'Write it as YAML, with each placeholder in quotes: {history: "{{history}}"}.'
        raise ValueError(f"looks like JSON, but is not ({error}). {remedy}") from None


def _parse_framing(value: object) -> object:
    word = str(value).lower()
    if value is not None and word not in {"sse", "ndjson", "text", "true", "false"}:
        raise ValueError(f"`{value}` is not a kind of stream. Write sse, ndjson or text, or true or false.")
    return {"true": True, "false": False}.get(word, value and word)


def _one_line(key: str) -> str:
    if not key.strip().isprintable():
        raise ValueError("holds a line break or control character. Remove it.")
    return key.strip()


class Request(Settings):
    url: Text
    method: Annotated[
        Literal["GET", "POST", "PUT", "PATCH"], BeforeValidator(lambda name: name and str(name).upper())
    ] = "POST"
    headers: Headers = Field(default_factory=dict)
    body: Annotated[Json, AfterValidator(_parse_pasted_json)] = None
    """What to send, with {{message}} and other placeholders. A GET sends it as the query."""
    format: Format | None = None
    """How the body is encoded. By default as the Content-Type header says, else as text or JSON."""

    @cached_property
    def encoding(self) -> Format:
        declared = next((value for name, value in self.headers.items() if name.lower() == "content-type"), "")
        fitting = (name for word, name in _CONTENT_TYPES.items() if word in declared.lower())
        return self.format or next(fitting, "text" if isinstance(self.body, str) else "json")

    @model_validator(mode="after")
    def _body_fits(self) -> Self:
        if self.body is None:
            return self
        as_fields = self.method == "GET" or self.encoding in {"form", "multipart"}
        if as_fields and not isinstance(self.body, dict):
            raise ValueError(
                'needs a `body` of fields for a query or form. Write it like {q: "{{message}}"}.'
            )
        if self.encoding == "text" and not isinstance(self.body, str):
            raise ValueError('needs text as its `body` for `format: text`. Write it like "{{message}}".')
        return self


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


class HttpSettings(Request):
    """The keys of the section. `HttpConfig` makes a kind of target of them."""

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
            if name not in used and not (preset and preset.is_model):
                reason = f"the `{self.api}` API takes none" if preset else "nothing sends it"
                raise ValueError(
                    f'has a `{name}`, but {reason}. Remove it, or put "{{{{{name}}}}}" in `body`.'
                )
        return self

    @model_validator(mode="after")
    def _setup_can_run(self) -> Self:
        for request in self.setup:
            validate_url(urljoin(self.url, request.url))
        known: set[str] = set()
        for request in sorted(self.setup, key=lambda request: not request.once):
            if request.once and (own := sorted(request.placeholders - known)):
                raise ValueError(
                    f"has a `setup` with `once` that uses a single case's {{{{{own[0]}}}}}. Remove `once`."
                )
            known |= request.save.keys()
        return self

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
        return "{{message}}" if self.format == "text" else _DEFAULT_BODY

    @cached_property
    def setup_requests(self) -> list[SetupRequest]:
        """The set-up requests in the order in which they are sent, each with its whole address."""
        own = self.preset.setup_request(self.url, self.body or {}) if self.preset else None
        replaced = own and any(own["save"].keys() <= request.save.keys() for request in self.setup)
        requests = [*self.setup, *([SetupRequest.model_validate(own)] if own and not replaced else [])]
        return [
            request.model_copy(update={"url": urljoin(self.url, request.url)})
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
        return self.reply.evidence | (self.preset.evidence if self.preset else frozenset())
