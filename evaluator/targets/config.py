"""The spec's `target` section, and the values that other sections share with it."""

import re
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

import jsonpath_rfc9535 as jsonpath
from pydantic import AfterValidator, Field, model_validator

from evaluator.core import templates
from evaluator.core.cases import Evidence
from evaluator.core.settings import Json, Settings, accepts

# Placeholders that every case can fill.
BUILT_IN_FIELDS = frozenset({"message", "history", "session_id", "context", "id"})


def _url(value: str) -> str:
    value = value.strip()
    try:
        parts = urlsplit(value)
        valid = parts.scheme in {"http", "https"} and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not value.isprintable():
        raise ValueError(f"`{value}` is not a web address. Write it like http://localhost:8000/chat.")
    return value


def _path(value: str) -> str:
    try:
        jsonpath.compile(value)
    except jsonpath.JSONPathError as error:
        example = "$.choices[0].text" if value.startswith("$") else f"$.{value}"
        raise ValueError(f"`{value}` is not a JSONPath ({error}). Write it like {example}.") from None
    return value


def _headers(headers: dict[str, str]) -> dict[str, str]:
    for name, value in headers.items():
        if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
            raise ValueError(f"`{name}` is not a header name. Use letters, digits and hyphens.")
        if not value.strip().isprintable():
            raise ValueError(f"the value of `{name}` holds a line break or control character. Remove it.")
    return {name: value.strip() for name, value in headers.items()}


Url = Annotated[str, AfterValidator(_url)]
JsonPath = Annotated[str, AfterValidator(_path)]
Headers = Annotated[dict[str, Annotated[str, accepts("string", "number")]], AfterValidator(_headers)]


def address(url: str) -> str:
    """The URL without its credentials and query, fit for reports."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


class ReplyPaths(Settings):
    """JSONPaths into the reply. On a stream, each is applied to every event."""

    text: JsonPath | None = None
    """The answer. Without it, the reply must be plain text or a JSON string."""
    sources: JsonPath | None = None
    """The documents that the answer is based on."""
    follow_ups: JsonPath | None = None
    """Suggested next questions."""
    tools: JsonPath | None = None
    """The tools that the bot called: names, or objects with a name."""
    error: JsonPath | None = "$.error"
    """A value here that is not empty, false or zero makes the reply an error."""


class HttpConfig(Settings):
    """A bot behind an HTTP endpoint."""

    url: Url
    """The endpoint, such as http://localhost:8000/chat."""
    method: Literal["POST", "PUT", "PATCH"] = "POST"
    headers: Headers = Field(default_factory=dict)
    body: Json = Field(default={"message": "{{message}}", "session_id": "{{session_id}}"})
    """The JSON to send, with {{message}}, {{history}}, {{session_id}} and other placeholders."""
    reply: ReplyPaths = Field(default_factory=ReplyPaths)
    stream: Literal["sse", "ndjson"] | None = None
    """How a streamed reply is framed."""

    @model_validator(mode="after")
    def _sends_the_question(self) -> Self:
        if not self.placeholders & {"message", "history"}:
            raise ValueError('never sends the question. Put "{{message}}" somewhere in `body`.')
        return self

    @property
    def placeholders(self) -> set[str]:
        return templates.names([self.url, self.headers, self.body])

    @property
    def evidence(self) -> frozenset[Evidence]:
        paths = self.reply
        return given({"sources": paths.sources, "follow_ups": paths.follow_ups, "tools": paths.tools})


def given(settings: dict[Evidence, str | None]) -> frozenset[Evidence]:
    return frozenset(name for name, setting in settings.items() if setting)
