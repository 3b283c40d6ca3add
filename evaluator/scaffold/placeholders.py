"""Turning one request into the pattern for all: its question, history and session become placeholders."""

import re
from typing import Any
from urllib.parse import unquote_plus

from evaluator.core import templates
from evaluator.core.errors import InputError
from evaluator.scaffold.draft import Draft, Section
from evaluator.scaffold.trees import Spot, snake, spots, texts
from evaluator.scaffold.variables import REFERENCE, spelled

MESSAGE, HISTORY, SESSION = "{{message}}", "{{history}}", "{{session_id}}"

# The likeliest first.
QUESTION_NAMES = (
    *("question", "user_question", "user_message", "user_query", "user_input", "chat_input", "message"),
    *("query", "input_text", "input_value", "utterance", "text", "input", "prompt", "msg", "q", "content"),
    "inputs",
)
SESSION_NAME = re.compile(
    r"(.*_)?((session|conversation|conv|thread|dialog)(_?(uu)?id)?|chat_?id|sender(_id)?)"
)
HISTORY_NAME = re.compile(r"(.*_)?history|(previous|past|prior)_.*|messages|conversation|turns")

_SPEAKER = ("role", "sender", "author", "from", "speaker", "type")
_NOT_ASKED = re.compile(r"(.*_)?(system|instructions?|context|model|id|role|type|lang|language|locale)(_.*)?")
_GRAPHQL = re.compile(r"\s*(query|mutation|subscription)\b[^{]*\{")
_IN_PATH = re.compile(r"(/(?:session|conversation|thread)s?/)(?!v\d+\b)[\w-]*\d[\w-]*")


def mark_sessions(request: Section) -> list[str]:
    """Returns the names of the fields that held a fixed id."""
    names, fixed = [], set()
    address, query = _split(request["url"])
    for spot in texts([request.get("body"), query, request["headers"]]):
        value = spot.value
        speaks = spot.name == "sender" and (
            len(spot.path) > 2 and value in {"user", "human", "bot", "assistant"}
        )
        nested = spot.name == "id" and SESSION_NAME.fullmatch(snake(str(spot.path[-2])))
        if (SESSION_NAME.fullmatch(spot.name) or nested) and re.fullmatch(r"[^\s{]+", value) and not speaks:
            names.append(str(spot.path[-2] if nested else spot.slot))
            fixed.add(value)
            spot.put(SESSION)
    for spot in texts([request.get("body"), query, request["headers"]]):
        if spot.value in fixed and len(spot.value) > 12:
            spot.put(SESSION)
    address, count = _IN_PATH.subn(rf"\1{SESSION}", address)
    request["url"] = _joined(address, query)
    return names + ["the address"] * bool(count)


def mark_question(request: Section, wanted: str | None, draft: Draft) -> bool:
    """Whether there was one. `wanted` is its text, if the user has said."""
    address, query = _split(request["url"])
    tree = [request.get("body"), query]
    lists = [spot for spot in spots(tree) if _is_conversation(spot)]
    inner = [
        spot for one in lists for spot in texts(one.value[-1:]) if speaker(one.value[-1]) in {"user", "human"}
    ]
    outer = [spot for spot in texts(tree) if not any(spot.path[: len(one.path)] == one.path for one in lists)]

    def said(spot: Spot) -> str:
        return unquote_plus(spot.value) if spot.holder is query else str(spot.value)

    exact = [spot for spot in inner + outer if said(spot) == wanted or MESSAGE in spot.value]
    # What a list that is called a history ends with was asked before.
    current = [] if all("history" in one.name for one in lists) else inner
    found = exact or _named(current) or _named(outer) or _named(inner) or _worded(outer)
    if not found and HISTORY not in str(tree):
        return False
    if found and MESSAGE not in found[0].value:
        asked = said(found[0])
        if asked.strip() and not REFERENCE.search(asked):
            draft.question = wanted or asked.strip()
        for spot in [found[0], *(one for one in inner + outer if said(one) == asked and _named([one]))]:
            spot.put(MESSAGE)
    for one in lists:
        one.put(_with_history(one, draft))
    request["url"] = _joined(address, query)
    request |= {"body": tree[0]} if "body" in request else {}
    _shorten(request)
    return True


def refuse_braces(request: Section) -> None:
    """A spec has no way to write braces that are no placeholder."""
    if foreign := sorted(templates.names(request) - {"message", "history", "session_id"}):
        problem = f"The request holds {{{{{spelled(foreign[0])}}}}}, which would be read as a placeholder."
        remedy = "Put its value there. A system prompt with braces can go in `system_file` afterwards."
        raise InputError.at(None, f"{problem} {remedy}")


def _split(url: str) -> tuple[str, dict[str, str]]:
    """The query's values stay encoded. It is left whole if that would lose a part of it."""
    address, _, query = url.partition("?")
    pairs = {name: value for name, _, value in (one.partition("=") for one in query.split("&") if one)}
    return (address, pairs) if _joined(address, pairs) == url else (url, {})


def _joined(address: str, query: dict[str, str]) -> str:
    return f"{address}?{'&'.join(map('='.join, query.items()))}" if query else address


def speaker(message: Any) -> str | None:
    names = (str(message.get(key)).lower() for key in _SPEAKER) if isinstance(message, dict) else ()
    known = {"user", "human", "assistant", "ai", "bot", "model", "system", "developer", "tool"}
    return next((name for name in names if name in known), None)


def _is_conversation(spot: Spot) -> bool:
    if not isinstance(spot.value, list):
        return False
    earlier = HISTORY_NAME.fullmatch(spot.name) and isinstance(spot.slot, str) and spot.name != "messages"
    empty = spot.name == "messages" and not spot.value
    return HISTORY not in spot.value and bool(earlier or empty or any(map(speaker, spot.value)))


def _named(found: list[Spot]) -> list[Spot]:
    fitting = [spot for spot in found if spot.name in QUESTION_NAMES and not _GRAPHQL.match(spot.value)]
    return sorted(fitting, key=lambda spot: (not spot.value, QUESTION_NAMES.index(spot.name), len(spot.path)))


def _worded(found: list[Spot]) -> list[Spot]:
    """Under any other name, it is the one text that reads like a question."""
    free = [
        spot
        for spot in found
        if not (_NOT_ASKED.fullmatch(spot.name) or _GRAPHQL.match(spot.value) or spot.value == SESSION)
        if spot.path[0] == 0 or re.search(r"\+|%20| ", spot.value)
        if spot.value and not REFERENCE.fullmatch(spot.value)
    ]
    asking = [spot for spot in free if spot.value.rstrip().endswith(("?", "？", "؟"))]
    spaced = [spot for spot in free if " " in spot.value]
    return next((some for some in (asking, spaced, free) if len(some) == 1), [])


def _with_history(spot: Spot, draft: Draft) -> Any:
    rules = [one for one in spot.value if speaker(one) in {"system", "developer"}]
    turns = [one for one in spot.value if one not in rules]
    asking = [one for one in turns[-1:] if "message" in templates.names(one)]
    if all(
        isinstance(one, dict) and "role" in one and ("content" in one or "type" in str(one)) for one in turns
    ):
        return [*rules, HISTORY, *asking] if rules or asking else HISTORY
    draft.notes.append(
        f"`{spot.slot}` does not hold {{role, content}} objects, so earlier turns are not sent in it. "
        "A `python` target can send any form."
    )
    return [*rules, *asking]


def _shorten(request: Section) -> None:
    """Where the request has no other {{message}}, the history ends with the question anyway."""
    for spot in spots(request) if str(request).count(MESSAGE) == 1 else ():
        if isinstance(spot.value, list) and spot.value[-2:] == [
            HISTORY,
            {"role": "user", "content": MESSAGE},
        ]:
            spot.put(spot.value[:-1] if len(spot.value) > 2 or spot.path == ("body",) else HISTORY)
