"""The values that the spec's `target`, `browser` and `judge` sections share."""

import re
from collections.abc import Collection, Mapping
from typing import Annotated, Any
from urllib.parse import quote, urlsplit

from pydantic import AfterValidator, model_validator

from evaluator.core import templates
from evaluator.core.cases import Evidence
from evaluator.core.errors import TargetError, suggest
from evaluator.core.settings import Seconds, Settings, accepts
from evaluator.core.text import well_formed

# Placeholders that every case can fill.
BUILT_IN_FIELDS = frozenset({"message", "history", "session_id", "context", "id"})


def is_socket(url: str) -> bool:
    return url.strip().lower().startswith(("ws://", "wss://"))


def validate_url(value: str, schemes: tuple[str, ...] = ("http", "https")) -> str:
    value = value.strip()
    try:
        parts = urlsplit(value)
        valid = parts.scheme in schemes and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not value.isprintable():
        raise ValueError(f"`{value}` is not a web address. Write it like {schemes[0]}://localhost:8000/chat.")
    return value


def _headers(headers: dict[str, str]) -> dict[str, str]:
    for name, value in headers.items():
        if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
            raise ValueError(f"`{name}` is not a header name. Use letters, digits and hyphens.")
        if not value.strip().isprintable():
            raise ValueError(f"the value of `{name}` holds a line break or control character. Remove it.")
    return {name: value.strip() for name, value in headers.items()}


Url = Annotated[str, AfterValidator(validate_url)]
Headers = Annotated[dict[str, Annotated[str, accepts("string", "number")]], AfterValidator(_headers)]


def preset_among(names: Collection[str]) -> AfterValidator:
    def known(name: str) -> str:
        if name not in names:
            raise ValueError(f"`{name}` is not a preset. {suggest(name, names)}")
        return name

    return AfterValidator(known)


def display_url(url: str) -> str:
    """The URL without its credentials and query, so that reports may show it."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def filled_url(template: str, values: Mapping[str, Any]) -> str:
    url = templates.fill_text(template, values, lambda text: quote(well_formed(text), safe=""))
    # Escaping does not help, because servers unescape the dots before they resolve the path.
    if url != template and {".", ".."} & {*urlsplit(url).path.split("/")} - {*template.split("/")}:
        remedy = "Send it in the query or the body."
        raise TargetError(
            "bad_reply", f"`.` or `..` in the path of `url` would reach another endpoint. {remedy}"
        )
    return url


def evidence_of(settings: dict[Evidence, str | None]) -> frozenset[Evidence]:
    """The kinds of evidence whose setting has a value."""
    return frozenset(name for name, setting in settings.items() if setting)


class WaitFor(Settings):
    """How long to wait for the bot to start."""

    url: Url | None = None
    """An address that answers a GET with 2xx once the bot is ready."""
    timeout: Seconds = 60

    @model_validator(mode="before")
    @classmethod
    def _short_form(cls, data: object) -> object:
        if isinstance(data, dict):
            return data
        return {"url" if "/" in str(data) else "timeout": data}


WaitForSetting = Annotated[WaitFor | None, accepts("object", "string", "number")]
