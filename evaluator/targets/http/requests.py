"""From a request in the spec to one on the wire."""

import json
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any
from urllib.parse import urlencode

import httpx

from evaluator.core import templates
from evaluator.core.text import well_formed
from evaluator.targets.http.settings import Request

_CONTENT_TYPES = {
    "json": b"application/json",
    "form": b"application/x-www-form-urlencoded",
    "text": b"text/plain; charset=utf-8",
}

_parsed = lru_cache(maxsize=64)(httpx.URL)


def filled_headers(
    headers: Mapping[str, str], values: Mapping[str, Any], unknown: Collection[str]
) -> dict[str, str]:
    """By lower-case name. A header is left out while the server has yet to hand out a part of it."""
    return {
        name.lower(): " ".join(templates.fill_text(value, values).splitlines()).strip()
        for name, value in headers.items()
        if not unknown or templates.names(value).isdisjoint(unknown)
    }


def overlaid(preset: Any, own: Any) -> Any:
    """The user's keys over the preset's, at any depth. A null takes one of the preset's out."""
    if not (isinstance(preset, dict) and isinstance(own, dict)):
        return own
    merged = preset | {key: overlaid(preset.get(key), value) for key, value in own.items()}
    return {
        key: value
        for key, value in merged.items()
        if key not in own or key not in preset or own[key] is not None
    }


def build(
    client: httpx.AsyncClient, request: Request, url: str, headers: Mapping[str, str], body: Any
) -> httpx.Request:
    encoded = {name.encode(): well_formed(value).encode() for name, value in headers.items()}
    if body is None:
        return client.build_request(request.method, _parsed(url), headers=encoded)
    if request.method == "GET":
        url = f"{url}{'&' if '?' in url else '?'}{urlencode(_fields(body))}"
        return client.build_request("GET", url, headers=encoded)
    if request.encoding == "multipart":
        encoded.pop(b"content-type", None)  # It must name the boundary.
        parts = [(name, (None, value.encode())) for name, value in _fields(body)]
        return client.build_request(request.method, url, headers=encoded, files=parts)
    if request.encoding == "json":
        content = json.dumps(body)
    else:
        content = urlencode(_fields(body)) if request.encoding == "form" else _text(body)
    encoded.setdefault(b"content-type", _CONTENT_TYPES[request.encoding])
    return client.build_request(request.method, _parsed(url), headers=encoded, content=content.encode())


def _text(value: Any) -> str:
    return well_formed(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


def _fields(body: Mapping[str, Any]) -> list[tuple[str, str]]:
    """A list of plain values repeats its field. Any other structure, such as the history, goes as JSON."""
    fields = []
    for name, value in body.items():
        plain = isinstance(value, list) and value and not any(isinstance(one, dict | list) for one in value)
        fields += [(name, _text(one)) for one in (value if plain else [value]) if one is not None]
    return fields
