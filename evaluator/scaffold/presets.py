"""Telling a known API by its address and its request, and writing that request with its preset."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from evaluator.core import templates
from evaluator.scaffold.draft import Section
from evaluator.scaffold.placeholders import HISTORY, MESSAGE, SESSION
from evaluator.scaffold.trees import texts
from evaluator.scaffold.variables import REFERENCE
from evaluator.targets.http.apis import APIS
from evaluator.targets.http.apis.base import Asking


@dataclass(frozen=True)
class Signs:
    # How its address ends.
    paths: tuple[str, ...]
    # The least that its request holds.
    body: Section


_LISTED = {"messages": HISTORY}
SIGNS = {
    "openai": Signs(("/chat/completions",), _LISTED),
    "openai-responses": Signs(("/responses",), {"input": HISTORY}),
    "anthropic": Signs(("/v1/messages",), _LISTED),
    "ollama": Signs((":11434/api/chat",), _LISTED),
    "vercel-ai": Signs((), _LISTED),
    "dify": Signs(("/chat-messages",), {"query": MESSAGE, "user": SESSION}),
    "rasa": Signs(("/webhooks/rest/webhook",), {"sender": SESSION, "message": MESSAGE}),
    "onyx": Signs(
        ("/send-chat-message", "/chat/send-message"), {"message": MESSAGE, "chat_session_id": SESSION}
    ),
}
# What ties a copied request to an earlier turn.
_STALE = {"previous_response_id", "parent_message_id", "messageId", "conversation_id"}
# What a preset sends although the user's request works without.
_UNASKED = {"stream_options"}


def by_address(url: str) -> str | None:
    address = "".join(urlsplit(url)[1:3]).rstrip("/")
    return next((name for name, signs in SIGNS.items() if address.endswith(signs.paths)), None)


def fitting(request: Section) -> list[str]:
    """The presets that could send this request."""
    body = request.get("body")
    if not isinstance(body, dict) or "format" in request or request.get("method") == "GET":
        return []
    return [name for name, signs in SIGNS.items() if signs.body.keys() <= body.keys()]


def with_preset(name: str, request: Section, url: str, *, exact: bool) -> Section:
    """If `exact`, the request is the user's own, and streams only if that did."""
    preset, body, headers = APIS[name], dict(request["body"]), dict(request["headers"])
    section: Section = {"url": request["url"], "api": name}
    if preset.is_model:
        prompts = [body.pop(key, None) for key in ("system", "instructions") if name != "vercel-ai"]
        for turns in (body.get("messages"), body.get("input")):
            prompts += turns[: turns.index(HISTORY)] if isinstance(turns, list) and HISTORY in turns else []
        parts = [spot.value for spot in texts(prompts) if spot.name in {"", "content", "text"}]
        section |= {"model": body.pop("model", None), "system": "\n\n".join(parts)}
    section["api_key"] = _key(name, url, headers)
    streams = body.pop("stream", name in {"ollama", "vercel-ai", "onyx"} or not exact)
    if name == "dify":
        streams = body.get("response_mode", "blocking" if exact else "streaming") == "streaming"
    asking = Asking(url, MESSAGE, [], "", None, bool(streams), SESSION, {})
    own = preset.body(asking)
    extra = {
        key: value
        for key, value in body.items()
        if key not in _STALE and (key not in own or (value != own[key] and _is_setting(key, value, own[key])))
        if exact or not templates.names(value)
    }
    section |= {
        "headers": headers,
        "body": extra | dict.fromkeys(_UNASKED & own.keys() - body.keys() if exact else ()),
    }
    section = {key: value for key, value in section.items() if value}
    stream = {"stream": False} if preset.streams_by_default and not streams else {}
    return section | stream | {key: request[key] for key in ("method", "proxy", "ca_file") if key in request}


def _is_setting(key: str, given: Any, own: Any) -> bool:
    return key not in {"messages", "input"} and not (
        templates.names([given, own]) or key == "chat_session_id"
    )


def _key(name: str, url: str, headers: dict[str, str]) -> str | None:
    """Takes out the headers that the preset sends itself, and returns the key among them."""
    key = None
    for header, value in list(headers.items()):
        found = REFERENCE.search(value)
        if APIS[name].headers(url, found[0] if found else None).get(header.lower()) == value:
            key = found[0] if found else key
            del headers[header]
    return key
