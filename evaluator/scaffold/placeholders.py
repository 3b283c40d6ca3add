"""Turning a request into a template: its question, history and session id become placeholders."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote_plus

from evaluator.core import templates
from evaluator.core.errors import InputError
from evaluator.scaffold.draft import Draft, Section
from evaluator.scaffold.trees import Node, snake_case, text_nodes, walk
from evaluator.scaffold.variables import REFERENCE, in_spec_syntax
from evaluator.targets.replies.jsonpaths import dig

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

_ROLE_KEYS = ("role", "sender", "author", "from", "speaker", "type")
_ROLES = {"user", "human", "assistant", "ai", "bot", "model", "system", "developer", "tool"}
_SETTING = re.compile(r"(.*_)?(system|instructions?|context|model|id|role|type|lang|language|locale)(_.*)?")
_GRAPHQL = re.compile(r"\s*(query|mutation|subscription)\b[^{]*\{")
_SESSION_IN_PATH = re.compile(r"(/(?:session|conversation|thread)s?/)(?!v\d+\b)[\w-]*\d[\w-]*")


def mark_sessions(request: Section) -> list[str]:
    """Replaces each fixed session id, and returns the names of the fields that held one."""
    with _fields_of(request) as fields:
        nodes = text_nodes(fields | {"headers": request["headers"]})
        named = list(filter(_is_session_id, nodes))
        # A long id may occur again under another name. A short one may be equal by chance.
        long_ids = {node.value for node in named if len(node.value) > 12}
        for node in named + [node for node in nodes if node.value in long_ids]:
            node.replace(SESSION)
    request["url"], in_path = _SESSION_IN_PATH.subn(rf"\1{SESSION}", request["url"])
    names = [str(node.path[-2] if node.name == "id" else node.key) for node in named]
    return [*names, "the address"] if in_path else names


def has_question(request: Section, question: str | None) -> bool:
    with _fields_of(request) as fields:
        return bool(_question_nodes(fields, question)) or HISTORY in str(fields)


def mark_question(request: Section, question: str | None, draft: Draft) -> None:
    """Replaces the question and the history. `question` is the value of --question."""
    with _fields_of(request) as fields:
        nodes = _question_nodes(fields, question)
        if nodes and MESSAGE not in nodes[0].value:
            if (text := _text(nodes[0]).strip()) and not REFERENCE.search(text):
                draft.question = question or text
            for node in nodes:
                node.replace(MESSAGE)
        for node in filter(_is_history, walk(fields)):
            node.replace(_history_template(node, draft))


def refuse_unknown_placeholders(request: Section) -> None:
    """A spec has no way to escape double braces."""
    if unknown := sorted(templates.names(request) - {"message", "history", "session_id"}):
        problem = f"The request holds {{{{{in_spec_syntax(unknown[0])}}}}}, which is not a known placeholder."
        remedy = "Put its value there. A system prompt with braces can go in `system_file` afterwards."
        raise InputError.at(None, f"{problem} {remedy}")


def role_of(message: Any) -> str | None:
    values = (str(message.get(key)).lower() for key in _ROLE_KEYS) if isinstance(message, dict) else ()
    return next((value for value in values if value in _ROLES), None)


@contextmanager
def _fields_of(request: Section) -> Iterator[Section]:
    """The body and the URL's query as one tree. Changes to it are written back to the request."""
    address, _, query = request["url"].partition("?")
    pairs = [pair.split("=", 1) for pair in query.split("&") if pair]
    # A mapping would lose a parameter that is repeated or has no value, so such a query is left as it is.
    is_mapping = len({pair[0] for pair in pairs if len(pair) == 2}) == len(pairs)
    fields = {"body": request.get("body"), "query": dict(pairs) if is_mapping else {}}
    yield fields
    if fields["query"]:
        request["url"] = f"{address}?{'&'.join(map('='.join, fields['query'].items()))}"
    if "body" in request:
        request["body"] = fields["body"]


def _text(node: Node) -> str:
    return unquote_plus(node.value) if node.path[0] == "query" else str(node.value)


def _is_session_id(node: Node) -> bool:
    name = snake_case(str(node.path[-2])) if node.name == "id" else node.name
    is_role = node.name == "sender" and len(node.path) > 2 and node.value in _ROLES
    return bool(SESSION_NAME.fullmatch(name) and re.fullmatch(r"[^\s{]+", node.value)) and not is_role


def _is_history(node: Node) -> bool:
    if not isinstance(node.value, list) or HISTORY in node.value:
        return False
    if any(map(role_of, node.value)):
        return True
    if node.name == "messages":  # Without roles, these may be the parts of the question.
        return not node.value
    return isinstance(node.key, str) and bool(HISTORY_NAME.fullmatch(node.name))


def _question_nodes(fields: Section, question: str | None) -> list[Node]:
    """The likeliest place of the question, and then each other field that repeats it."""
    histories = list(filter(_is_history, walk(fields)))
    last_turns = [turn for node in histories for turn in node.value[-1:]]
    in_last_turn = text_nodes([turn for turn in last_turns if role_of(turn) in {"user", "human"}])
    outside = [
        node
        for node in text_nodes(fields)
        if not _GRAPHQL.match(node.value)
        if not any(node.path[: len(history.path)] == history.path for history in histories)
    ]
    nodes = in_last_turn + outside
    # The last turn of a list that is called a history is usually the previous question.
    is_previous = all("history" in node.name for node in histories)
    preferred, fallback = (outside, in_last_turn) if is_previous else (in_last_turn, outside)
    given = [node for node in nodes if _text(node) == question or MESSAGE in node.value]
    found = given or _by_name(preferred) or _by_name(fallback) or _by_wording(outside)
    return found and [found[0], *(node for node in _by_name(nodes) if _text(node) == _text(found[0]))]


def _by_name(nodes: list[Node]) -> list[Node]:
    named = [node for node in nodes if node.name in QUESTION_NAMES]
    return sorted(named, key=lambda node: (not node.value, QUESTION_NAMES.index(node.name), len(node.path)))


def _by_wording(nodes: list[Node]) -> list[Node]:
    """The only text that ends with a question mark, else the only one of several words, else the only one."""
    possible = [
        node
        for node in nodes
        if not (_SETTING.fullmatch(node.name) or REFERENCE.fullmatch(node.value))
        if node.value not in {"", SESSION} and (node.path[0] == "body" or " " in _text(node))
    ]
    questions = [node for node in possible if node.value.rstrip().endswith(("?", "？", "؟"))]
    phrases = [node for node in possible if " " in node.value]
    return next((found for found in (questions, phrases, possible) if len(found) == 1), [])


def _history_template(node: Node, draft: Draft) -> Any:
    """Keeps the system messages and the turn with the question. The placeholder replaces the other turns."""
    system = [turn for turn in node.value if role_of(turn) in {"system", "developer"}]
    turns = [turn for turn in node.value if turn not in system]
    current = [turn for turn in turns[-1:] if "message" in templates.names(turn)]
    if all(dig(turn, "role") and ("content" in turn or "type" in str(turn)) for turn in turns):
        return [*system, HISTORY, *current] if system or current else HISTORY
    draft.notes.append(
        f"`{node.key}` does not hold {{role, content}} objects, so earlier turns are not sent in it. "
        "A `python` target can send any form."
    )
    return [*system, *current]
