"""Finding the answer in a JSON document, among the echoes, statuses and ids around it."""

import copy
import re
from collections.abc import Sequence
from typing import Any

from evaluator.scaffold.placeholders import QUESTION_NAMES, speaker
from evaluator.scaffold.trees import Spot, spots, texts
from evaluator.targets.http.shapes import NAMES, guess

_LISTS = {name for part in ("sources", "follow_ups", "tools") for name in NAMES[part]}
_ASIDE = re.compile(
    r"(.*_)?(u?u?ids?|status|state|code|type|kind|role|event|object|model|version|reason|url|link|time|timestamp"
    r"|date|at|lang|language|locale|intent|sentiment|category|name|session|sender|author|encoding|format|tier"
    r"|fingerprint|errors?|warnings?|usage|debug|trace|logs?|steps|thoughts?|thinking|disclaimer|title|sources?)"
    r"|(.*_)?reasoning(_.*)?|(status|error|system|user|original|rewritten|standalone)_.*|request|echo|query|question"
)
_ENVELOPE = {"message", "msg", "result", "detail", "info", "description"}
_STATUS = re.compile(
    r"(ok|success(ful)?|done|completed?|finished|accepted|queued|pending|processing|running|started|received"
    r"|created|healthy|error|failed|failure|true|false|null|none)\W*",
    re.IGNORECASE,
)
_REPORT = re.compile(
    r"[\w ]{0,40}\b(success(ful(ly)?)?|processed|generated|queued|accepted|received|completed|(is|was) "
    r"(running|started|up))\.?",
    re.IGNORECASE,
)
_ID = re.compile(r"(?=(.*\d){2})(?=.*[A-Za-z_-])[\w:.+-]{8,}|https?://\S+", re.ASCII)
# Lists that hold the pieces of one answer, and not alternatives.
_PIECES = re.compile(
    r"(\$|\.(messages|responses?|replies|reply|answer|output|parts|content|text|generic))\[0\]"
)


def is_echo(text: str, question: str) -> bool:
    return re.findall(r"\w+", text.casefold()) == re.findall(r"\w+", question.casefold())


def is_answer(text: str, question: str) -> bool:
    text = text.strip()
    return bool(text) and not (is_echo(text, question) or _STATUS.fullmatch(text) or _ID.fullmatch(text))


def text_path(documents: Sequence[Any], question: str, *, whole: bool) -> str | None:
    """Unless they are `whole`, the documents are a stream's, where any word may be a piece of the answer."""
    left = copy.deepcopy(list(documents))
    lists = [spot.value for spot in spots(left) if isinstance(spot.value, list) and len(spot.value) > 1]
    conversations = [one for one in lists if speaker(one[0]) in {"user", "human", "system"}]
    for spot in spots(left):
        if isinstance(spot.slot, str) and _is_aside(spot):
            spot.put(None)
        elif isinstance(spot.value, str) and whole and not _may_answer(spot, question):
            spot.put("")
    for turns in conversations:
        turns[0] = {"role": "user"}  # By this, `guess` knows to take the last turn.
    # A list beside the answer is more likely what was retrieved, whatever its texts are called.
    outside = copy.deepcopy(left)
    for spot in spots(outside):
        if (isinstance(spot.value, list) and len(spot.path) > 1) or (
            isinstance(spot.value, str) and not _is_named(spot.name)
        ):
            spot.put(None)
    path = guess("text", outside, None) if texts(outside) else None
    path = path or guess("text", left, None)
    return path and _PIECES.sub(r"\1[*]", path)


def extras(documents: Sequence[Any]) -> dict[str, str]:
    """The paths of the parts besides the text, where their names leave no doubt."""
    found = {}
    for part in ("sources", "follow_ups", "tools", "input_tokens", "output_tokens"):
        counts = part.endswith("tokens")
        fitting = (
            spot
            for document in documents
            for spot in spots(document)
            if spot.name in NAMES[part] and all(str(key).isidentifier() for key in spot.path)
            if (type(spot.value) is int if counts else _is_list(spot.value)) and spot.name != "actions"
        )
        if spot := min(fitting, key=lambda one: len(one.path), default=None):
            found[part] = path_of(spot) + ("" if counts else "[*]")
    return found


def path_of(spot: Spot) -> str:
    return ".".join(["$", *map(str, spot.path)])


def _is_list(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str | dict) for item in value)


def _is_named(name: str) -> bool:
    return name.rpartition("_")[2] in NAMES["text"]


def _is_aside(spot: Spot) -> bool:
    wrapper = isinstance(spot.value, dict) and spot.name in {"event", "state", "query", "status", "model"}
    return not wrapper and (spot.name in _LISTS or bool(_ASIDE.fullmatch(spot.name)))


def _may_answer(spot: Spot, question: str) -> bool:
    text = spot.value.strip()
    if spot.name in _ENVELOPE and _REPORT.fullmatch(text):
        return False
    if _is_named(spot.name):
        return is_answer(text, question)
    # Under an unknown name, a single word is a label.
    worded = " " in text or not text.isascii() or text.endswith((".", "!", "?"))
    return worded and is_answer(text, question) and not (spot.name in QUESTION_NAMES and question in text)
