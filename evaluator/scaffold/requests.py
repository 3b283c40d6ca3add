"""The requests that `init` tries: that of a known API's preset, or a guess at the body."""

import re
from urllib.parse import urlsplit

from evaluator.core import templates
from evaluator.scaffold.draft import Section
from evaluator.scaffold.placeholders import (
    HISTORY,
    HISTORY_NAME,
    MESSAGE,
    QUESTION_NAMES,
    SESSION,
    SESSION_NAME,
)
from evaluator.scaffold.trees import snake_case, text_nodes
from evaluator.scaffold.variables import REFERENCE
from evaluator.targets.http.apis import APIS
from evaluator.targets.http.apis.base import Api, ChatTurn
from evaluator.targets.replies.jsonpaths import dig
from evaluator.targets.replies.reader import items, parse_json

# Ollama reads `content`, and the Vercel AI SDK reads `parts`.
MESSAGES = [HISTORY, {"role": "user", "content": MESSAGE, "parts": [{"type": "text", "text": MESSAGE}]}]
COMMON_NAMES = ("message", "query", "question", "prompt", "input", "text")
_CAMEL_CASE = [re.sub("_(.)", lambda match: match[1].upper(), name) for name in QUESTION_NAMES]
# For a bot that accepts the first guess, but ignores the question in it.
ALL_FIELDS = dict.fromkeys((*COMMON_NAMES, *QUESTION_NAMES, *_CAMEL_CASE), MESSAGE) | {"messages": MESSAGES}
_SETTING = re.compile("(^|_)(id|model|key|token|user|role|lang|language|locale|tenant|mode)$")
# In the rejections of AG-UI and A2A, for which no field can be guessed.
_AGENT_PROTOCOL = re.compile(r"\brunId\b|\bjsonrpc\b")
_MISSING_FIELD = re.compile("(?i)requir|missing|expect|provide|must|need|empty|KeyError|invalid|no ")


def preset_for_url(url: str) -> str | None:
    address = "".join(urlsplit(url)[1:3]).rstrip("/")
    return next((name for name, preset in APIS.items() if address.endswith(preset.url_endings)), None)


def presets_for_body(request: Section) -> list[str]:
    body = request.get("body")
    if not isinstance(body, dict) or "format" in request or request.get("method") == "GET":
        return []
    return [name for name, preset in APIS.items() if preset.minimal_body.keys() <= body.keys()]


def with_preset(name: str, request: Section, url: str, guessed: bool) -> Section:
    """The request as a target with `api: name`, keeping only what the preset does not send by itself."""
    preset, body, headers = APIS[name], dict(request["body"]), dict(request["headers"])
    target: Section = {"url": request["url"], "api": name}
    if preset.is_model:
        target |= {"model": body.pop("model", None), "system": _pop_system_prompt(preset, body)}
    target |= {"api_key": _pop_key(preset, url, headers), "headers": headers}
    streaming = preset.body(ChatTurn(url, MESSAGE, [], "", None, True, SESSION, {}))
    blocking = preset.body(ChatTurn(url, MESSAGE, [], "", None, False, SESSION, {}))
    # The key that asks for a stream is the one in which these two differ.
    switch = next((key for key in blocking if key in body and blocking[key] != streaming[key]), None)
    streams = body[switch] == streaming[switch] if switch else preset.streams_unasked or guessed
    streams = body.pop("stream", streams)
    defaults = streaming if streams else blocking
    target["body"] = {
        key: value
        for key, value in body.items()
        if key not in preset.turn_keys and key not in preset.minimal_body
        if key not in defaults or (value != defaults[key] and not templates.names([value, defaults[key]]))
        if not (guessed and templates.names(value))
    }
    if not guessed:  # The user's request works without these, and the server may reject them.
        target["body"] |= {key: None for key in preset.optional_keys if key in defaults and key not in body}
    target = {key: value for key, value in target.items() if value}
    if preset.streams_by_default and not streams:
        target["stream"] = False
    return target | {key: request[key] for key in ("method", "proxy", "ca_file") if key in request}


def _pop_system_prompt(preset: type[Api], body: Section) -> str:
    prompts = [body.pop(key, None) for key in ("system", "instructions") if preset.takes_system]
    for turns in map(body.get, preset.minimal_body):
        if isinstance(turns, list) and HISTORY in turns:
            prompts += turns[: turns.index(HISTORY)]
    return "\n\n".join(node.value for node in text_nodes(prompts) if node.name in {"", "content", "text"})


def _pop_key(preset: type[Api], url: str, headers: dict[str, str]) -> str | None:
    """Removes the headers that the preset sends by itself, and returns the API key among them."""
    api_key = None
    for name, value in list(headers.items()):
        secret = match[0] if (match := REFERENCE.search(value)) else None
        if preset.headers(url, secret).get(name.lower()) == value:
            api_key = secret or api_key
            del headers[name]
    return api_key


def first_guess(url: str) -> Section:
    if name := preset_for_url(url):
        return dict(APIS[name].minimal_body)
    body: Section = {"message": MESSAGE, "session_id": SESSION}
    # Ollama, the Vercel AI SDK and many custom bots all use this path.
    return body | {"messages": MESSAGES} if urlsplit(url).path.rstrip("/").endswith("/api/chat") else body


def next_guess(body: Section, url: str, rejection: str) -> Section | None:
    """The body with the fields that the bot's rejection names, or else with all the common ones."""
    if _AGENT_PROTOCOL.search(rejection[:5000]):
        return None
    if errors := _fastapi_errors(rejection):
        kept = {name: value for name, value in body.items() if "extra" not in errors.get(name, "")}
        guess = _with_fields(kept, _fields_for([name for name in errors if "missing" in errors[name]], body))
    elif named := _fields_named_in(rejection[:5000], body):
        guess = _with_fields(body, named)
    elif preset_for_url(url) or re.search(r"\bmodel\b", rejection):
        return None
    else:
        guess = body | dict.fromkeys(COMMON_NAMES, MESSAGE) | {"messages": MESSAGES}
    return None if guess == body else guess


def _fastapi_errors(rejection: str) -> dict[str, str]:
    """The type of the error for each field of the body that FastAPI rejected."""
    try:
        errors = items(dig(parse_json(rejection), "detail"))
    except ValueError:
        return {}
    in_body = [error for error in errors if dig(error, "loc", 0) == "body"]
    return {str(dig(error, "loc", 1)): str(error.get("type")) for error in in_body}


def _fields_for(missing: list[str], body: Section) -> Section:
    fields = {name: value for name in missing if (value := _placeholder_for(name))}
    # A single missing field of an unknown name must be the question's, unless that was found earlier.
    if len(missing) == 1 and not fields and "message" in body and not _SETTING.search(snake_case(missing[0])):
        return {missing[0]: MESSAGE}
    return fields


def _fields_named_in(rejection: str, body: Section) -> Section:
    if not _MISSING_FIELD.search(rejection):
        return {}
    # HTML tags and the keys of an error object say `input`, `text` and `message`, whatever went wrong.
    words = re.findall(r"[A-Za-z_]\w*", re.sub(r'<[^>]*>|"(message|text)"\s*:', " ", rejection))
    quoted = re.findall(r"""['"`](\w+)\\?['"`](?!\s*:)""", rejection)
    names = [word.lower() if word.istitle() else word for word in quoted + words]
    fields = {name: _placeholder_for(name) for name in names if name not in body}
    questions = [name for name in fields if fields[name] == MESSAGE or name == "messages"]
    # A plain word such as "session" or "user" counts only in quotes.
    sessions = [key for key in fields if fields[key] == SESSION and (key in quoted or "_" in snake_case(key))]
    return {name: fields[name] for name in questions[:1] + sessions}


def _placeholder_for(field: str) -> str | None:
    name = snake_case(field)
    if SESSION_NAME.fullmatch(name) or name in {"user_id", "user"}:
        return SESSION
    if HISTORY_NAME.fullmatch(name):
        return HISTORY
    return MESSAGE if name in QUESTION_NAMES else None


def _with_fields(body: Section, fields: Section) -> Section:
    """A field that the bot asked for replaces our guess at the same thing."""
    if MESSAGE in fields.values() or fields.get("messages") == HISTORY:
        body = {key: value for key, value in body.items() if key != "message" and value != MESSAGES}
    if any(SESSION_NAME.fullmatch(snake_case(name)) for name in fields):
        body = {key: value for key, value in body.items() if key != "session_id"}
    return fields | {key: value for key, value in body.items() if key not in fields}
