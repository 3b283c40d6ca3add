"""Finding the answer, the sources and the tool calls in a JSON reply or a stream: the spec's `reply`."""

import copy
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from evaluator.scaffold.draft import Section
from evaluator.scaffold.placeholders import QUESTION_NAMES, role_of
from evaluator.scaffold.trees import Node, snake_case, walk
from evaluator.targets.replies.jsonpaths import USUAL_NAMES, dig, likeliest_path, select
from evaluator.targets.replies.reader import as_text, parse_json, tool_call
from evaluator.targets.replies.streams import Event

_LIST_FIELDS = {name: part for part in ("sources", "follow_ups", "tools") for name in USUAL_NAMES[part]}
_COUNT_FIELDS = {name: part for part in ("input_tokens", "output_tokens") for name in USUAL_NAMES[part]}
_METADATA_FIELD = re.compile(
    r"(.*_)?(u?u?ids?|status|state|code|type|kind|role|event|object|model|version|reason|url|link|time|timestamp"
    r"|date|at|lang|language|locale|intent|sentiment|category|name|session|sender|author|encoding|format|tier"
    r"|fingerprint|errors?|warnings?|usage|debug|trace|logs?|steps|thoughts?|thinking|disclaimer|title|sources?)"
    r"|(.*_)?reasoning(_.*)?|(status|error|system|user|original|rewritten|standalone)_.*|request|echo|query|question"
)
_WRAPPER_FIELDS = {"event", "state", "query", "status", "model"}
_STATUS_FIELDS = {"message", "msg", "result", "detail", "info", "description"}
_STATUS_WORD = re.compile(
    r"(?i)(ok|success(ful)?|done|completed?|finished|accepted|queued|pending|processing|running|started|received"
    r"|created|healthy|error|failed|failure|true|false|null|none)\W*"
)
_STATUS_SENTENCE = re.compile(
    r"(?i)[\w ]{0,40}\b(success(ful(ly)?)?|processed|generated|queued|accepted|received|completed|(is|was) "
    r"(running|started|up))\.?"
)
_ID_OR_URL = re.compile(r"(?=(.*\d){2})(?=.*[A-Za-z_-])[\w:.+-]{8,}|https?://\S+", re.ASCII)
# The first item of a list that holds the parts of one answer, and not alternative answers.
_FIRST_PART = re.compile(
    r"(\$|\.(messages|responses?|replies|reply|answer|output|parts|content|text|generic))\[0\]"
)

_KIND_KEYS = ("type", "event", "kind", "event_type", "role")
_END_FLAGS = ("done", "finished", "final", "is_final", "is_finished", "complete", "end", "stop")
_END_KIND = re.compile(
    r"((stream|message|chat|response|answer|run)_)?(done|end|completed?|finish(ed)?|stop|close|eos)"
)
_METADATA_KIND = re.compile(
    r"(.*_)?(status|progress|think(ing)?|thought|reasoning|tools?|function|sources?|citations?|meta(data)?|ping|log|debug"
    r"|user|human|question|step|usage|info|heartbeat|error|search|suggestions)(_.*)?"
)
_TOOL_CALL = re.compile(
    r"(.*_)?(tools?|function)(_(call(ed|ing)?|use|invocation|input))?(_(start(ed)?|available))?"
)


def is_answer(text: str, question: str, *, field_known: bool = False) -> bool:
    """An echo is no answer. Nor is a status or an id, unless its field is known to hold the answer."""
    text = text.strip()
    is_echo = re.findall(r"\w+", text.casefold()) == re.findall(r"\w+", question.casefold())
    is_status_or_id = _STATUS_WORD.fullmatch(text) or _ID_OR_URL.fullmatch(text)
    return bool(text) and not is_echo and (field_known or not is_status_or_id)


def json_path(node: Node) -> str | None:
    """None unless each step is a plain name."""
    steps = list(map(str, node.path))
    return ".".join(["$", *steps]) if all(map(str.isidentifier, steps)) else None


def document_paths(document: Any, question: str) -> Section | None:
    path = _text_path([document], question, complete=True)
    return {"text": path} | _other_paths([document]) if path else None


def _text_path(documents: Sequence[Any], question: str, *, complete: bool) -> str | None:
    """Unless the documents are `complete`, they are a stream's, where any word may be part of the answer."""
    rest = copy.deepcopy(list(documents))
    lists = [node.value for node in walk(rest) if isinstance(node.value, list) and len(node.value) > 1]
    conversations = [turns for turns in lists if role_of(turns[0]) in {"user", "human", "system"}]
    # What cannot be the answer is blanked out, so that `likeliest_path` chooses among the rest.
    for node in walk(rest):
        is_other_text = complete and isinstance(node.value, str) and not _may_be_answer(node, question)
        if is_other_text or _is_metadata(node):
            node.replace(None)
    for turns in conversations:
        turns[0] = {"role": "user"}  # This makes `likeliest_path` take the last turn.
    # A well-named text outside any list comes first: a list is more likely to hold retrieved passages.
    likeliest = copy.deepcopy(rest)
    for node in walk(likeliest):
        is_list = isinstance(node.value, list) and len(node.path) > 1
        if is_list or (isinstance(node.value, str) and not _has_answer_name(node)):
            node.replace(None)
    path = likeliest_path("text", likeliest, None) or likeliest_path("text", rest, None)
    return path and _FIRST_PART.sub(r"\1[*]", path)


def _has_answer_name(node: Node) -> bool:
    return node.name.rpartition("_")[2] in USUAL_NAMES["text"]


def _is_metadata(node: Node) -> bool:
    may_wrap_answer = isinstance(node.value, dict) and node.name in _WRAPPER_FIELDS
    is_named_so = node.name in _LIST_FIELDS or bool(_METADATA_FIELD.fullmatch(node.name))
    return isinstance(node.key, str) and is_named_so and not may_wrap_answer


def _may_be_answer(node: Node, question: str) -> bool:
    text = node.value.strip()
    if not is_answer(text, question) or (node.name in _STATUS_FIELDS and _STATUS_SENTENCE.fullmatch(text)):
        return False
    # Under an unknown name, a single word is a label.
    is_prose = " " in text or not text.isascii() or text.endswith((".", "!", "?"))
    return _has_answer_name(node) or (is_prose and not (node.name in QUESTION_NAMES and question in text))


def _other_paths(documents: Sequence[Any]) -> dict[str, str]:
    """The paths of the parts besides the text, where their names leave no doubt."""
    nodes = [node for document in documents for node in walk(document) if json_path(node)]
    paths: dict[str, str] = {}
    for node in sorted(nodes, key=lambda node: len(node.path)):
        is_list = isinstance(node.value, list) and all(isinstance(item, str | dict) for item in node.value)
        if is_list and node.name in _LIST_FIELDS and node.name != "actions":  # Those may be buttons.
            paths.setdefault(_LIST_FIELDS[node.name], f"{json_path(node)}[*]")
        elif type(node.value) is int and node.name in _COUNT_FIELDS:
            paths.setdefault(_COUNT_FIELDS[node.name], f"{json_path(node)}")
    return paths


@dataclass(frozen=True)
class ParsedEvent:
    data: str
    # None for text that is not JSON.
    document: Any
    # The fields that name its type, as `reply.when` takes them.
    kind: dict[str, str]

    @classmethod
    def of(cls, event: Event) -> "ParsedEvent":
        try:
            document = parse_json(event.data)
        except ValueError:
            document = None
        sse_name = {} if event.name in {"", "message"} else {"event": event.name}
        kind = sse_name | dict(list(_text_fields(document, _KIND_KEYS).items())[:1])
        return cls(event.data, document if isinstance(document, str | dict | list) else None, kind)

    @property
    def is_sentinel(self) -> bool:
        return bool(re.fullmatch(r"\[?(DONE|END|EOS)\]?", self.data.strip()))

    @property
    def until(self) -> Any:
        """If this event ends a stream, the `reply.until` that matches it."""
        if self.is_sentinel:
            return self.data.strip()
        names = self.kind | _text_fields(self.document, ["status"])
        by_name = [{key: name} for key, name in names.items() if _END_KIND.fullmatch(snake_case(name))]
        by_flag = [{flag: "true"} for flag in _END_FLAGS if dig(self.document, flag) is True]
        return next(iter(by_name + by_flag), None)

    @property
    def is_surely_last(self) -> bool:
        """A status may only say that one step of the bot's work is complete."""
        return bool(self.until) and "status" not in self.until

    def text(self, path: str | None) -> str:
        if path:
            return "".join(map(as_text, select(path, self.document, spread=False)))
        return self.data if self.document is None else ""


def stream_paths(events: list[ParsedEvent], question: str) -> Section | None:
    content = [event for event in events if not event.is_sentinel]
    if not (answer := _find_answer(content, question)):
        return None
    path, kind = answer
    reply: Section = {"text": path} if path else {}
    if any(event.text(path) or (kind and not event.until) for event in content if event.kind != kind):
        reply["when"] = kind or "message"
    if _is_cumulative([text for event in content if event.kind == kind and (text := event.text(path))]):
        reply["cumulative"] = True
    if until := next((event.until for event in reversed(events[-2:]) if event.until), None):
        reply["until"] = until
    reply |= _other_paths([event.document for event in events])
    return reply | ({"tools": tools} if (tools := _tools_path(events)) else {})


def _find_answer(events: list[ParsedEvent], question: str) -> tuple[str | None, dict[str, str]] | None:
    """The path of the text, and the kind of event, that give the most pieces of an answer."""
    groups: dict[object, list[ParsedEvent]] = {}
    for event in events:
        if not any(_METADATA_KIND.fullmatch(snake_case(name)) for name in event.kind.values()):
            shape = tuple(event.document) if isinstance(event.document, dict) else type(event.document)
            groups.setdefault(tuple(event.kind.items()) or shape, []).append(event)
    best, best_size = None, (0, 0)
    for group in groups.values():
        path = _text_path([event.document for event in group], question, complete=len(group) == 1)
        pieces = [text for event in group if (text := event.text(path))]
        size = len(pieces), len(joined := "".join(pieces))
        if size > best_size and is_answer(joined, question, field_known=True):
            best, best_size = (path, group[0].kind), size
    return best


def _is_cumulative(pieces: list[str]) -> bool:
    """Whether each piece repeats the text so far, or the last one repeats it all."""
    grows = len(set(pieces)) > 1 and all(later.startswith(earlier) for earlier, later in pairwise(pieces))
    return grows or (len(pieces) > 2 and "".join(pieces[:-1]).strip() == pieces[-1].strip())


def _tools_path(events: list[ParsedEvent]) -> str | None:
    """A path that selects the events which start a tool call, and not those with its result."""

    def calls(path: str, among: list[ParsedEvent]) -> list[Any]:
        return [value for event in among for value in select(path, event.document) if tool_call(value)]

    for event in events:
        labels = _labels(event)
        for steps in _steps_to_calls(event):
            keys = _plain_keys(event.document)
            alike = [other for other in events if _labels(other) == labels]
            alike = [other for other in alike if labels or steps or _plain_keys(other.document) == keys]
            tests = [f"@.{key}=={name!r}" for key, name in labels.items() if dig(event.document, key) == name]
            by_labels = [f"$[?{' && '.join(tests)}]{steps}"] if tests and "\\" not in "".join(tests) else []
            # A path cannot test an SSE event's name, so such an event is selected by its keys.
            by_keys = f"${steps}" if steps else f"$[?{' && '.join(f'@.{key}' for key in keys)}]"
            for path in (*by_labels, by_keys):
                if calls(path, events) == calls(f"${steps}", alike):
                    return path
    return None


def _steps_to_calls(event: ParsedEvent) -> Iterator[str]:
    """The JSONPath of each tool call in the event, without the `$`."""
    is_call_event = any(_TOOL_CALL.fullmatch(snake_case(name)) for name in event.kind.values())
    for node in walk([event.document]):
        if not (isinstance(node.value, dict) and tool_call(node.value)):
            continue
        steps = [f".{key}" if isinstance(key, str) else "[*]" for key in node.path[1:]]
        is_named_so = _TOOL_CALL.fullmatch(node.name.removesuffix("s")) if steps else "tool" in node.value
        if (is_call_event or is_named_so) and all(step == "[*]" or step[1:].isidentifier() for step in steps):
            yield "".join(steps)


def _labels(event: ParsedEvent) -> dict[str, str]:
    """Some bots tell the start of a call from its end only by a status."""
    return event.kind | _text_fields(event.document, ("status", "state", "phase"))


def _text_fields(document: Any, keys: Sequence[str]) -> dict[str, str]:
    return {key: value for key in keys if isinstance(value := dig(document, key), str)}


def _plain_keys(value: Any) -> list[str]:
    return [key for key in value if key.isidentifier() and key.isascii()] if isinstance(value, dict) else []
