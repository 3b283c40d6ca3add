"""YAML, built from the parser's events.

PyYAML's own loaders turn `no` into False and `1.10` into 1.1, keep the last of two equal keys,
forget lines, and expand aliases without limit.
"""

import sys
from collections.abc import Iterator
from typing import Any

import yaml

from evaluator.core.errors import InputError, Place
from evaluator.core.settings import UnquotedScalar
from evaluator.core.text import well_formed
from evaluator.spec.tree import MAX_DEPTH, Map, Seq

YAML = (".yml", ".yaml")
# Roughly the characters that aliases may add to a file.
MAX_ALIASED = 50_000_000

_NULLS = {"", "~", "null", "Null", "NULL"}


def parse_yaml(text: str, file: str) -> Any:
    # The C parser is much faster, but rejects the surrogate escapes that JSON writers use for emoji.
    fast = "\\ud" not in text.lower()
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader) if fast else yaml.SafeLoader
    try:
        return _Builder(yaml.parse(text, loader), file).document()
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text, file) from None
    except yaml.reader.ReaderError as error:
        place = Place(file, text.count("\n", 0, error.position) + 1)
        raise InputError.at(place, "holds a control character, which YAML forbids. Remove it.") from None


def _syntax_error(error: yaml.MarkedYAMLError, text: str, file: str) -> InputError:
    # An unclosed quote or bracket is noticed far from where it opened.
    unclosed = any(word in (error.context or "") for word in ("quoted", "flow", "simple key"))
    mark = (unclosed and error.context_mark) or error.problem_mark
    lines = text.split("\n")
    number = min(mark.line, len(lines) - 1) if mark else 0
    line = lines[number]
    if "\t" in line[: len(line) - len(line.lstrip())]:
        remedy = "Indent with spaces, not tabs."
    elif "\xa0" in "".join(lines[max(0, number - 1) : number + 1]):
        remedy = "This line or the one before holds a no-break space. Type its spaces again."
    elif "escape" in (error.problem or ""):
        remedy = "Put text with backslashes in 'single quotes'."
    else:
        remedy = (
            "Check the indentation, close every quote and bracket, and quote text that holds `: ` or braces."
        )
    return InputError.at(Place(file, number + 1), f"is not valid YAML ({error.problem}). {remedy}")


class _Builder:
    def __init__(self, events: Iterator[Any], file: str) -> None:
        self._events = events
        self._file = file
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._size = 0
        self._aliased = 0

    def document(self) -> Any:
        found = None
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                content = self._node(next(self._events), 0)
                if found is not None and content is not None:
                    raise self._error(event, "starts a second YAML document. Remove the `---`.")
                found = content if found is None else found
        return found

    def _node(self, event: Any, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise self._error(event, f"is nested more than {MAX_DEPTH} levels deep. Flatten it.")
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        if event.tag and not event.tag.startswith("tag:yaml.org,2002:str"):
            raise self._error(event, f"has the YAML tag `{event.tag}`. Remove it, or quote the text.")
        size_before = self._size
        self._size += 10
        node: Any
        if isinstance(event, yaml.ScalarEvent):
            self._size += len(event.value)
            bare = not event.style and not event.tag
            node = (
                (None if event.value in _NULLS else UnquotedScalar(event.value))
                if bare
                else well_formed(event.value)
            )
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Seq(_line(event))
            while not isinstance(item := next(self._events), yaml.SequenceEndEvent):
                node.put(self._node(item, depth + 1), _line(item))
        else:
            node = self._mapping(event, depth)
        if event.anchor:
            self._anchors[event.anchor] = node, self._size - size_before
        return node

    def _mapping(self, start: Any, depth: int) -> Map:
        mapping = Map(_line(start))
        merged = []
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise self._error(event, 'has a placeholder without quotes. Write it like "{{message}}".')
            key, value = sys.intern(event.value), self._node(next(self._events), depth + 1)
            if key in mapping:
                raise self._error(event, f"`{key}` is already given on line {mapping.lines[key]}. Keep one.")
            if key != "<<":
                mapping.put(key, value, _line(event))
                continue
            merged += value if isinstance(value, Seq) else [value]
            if not all(isinstance(other, Map) for other in merged):
                raise self._error(event, "`<<` can only merge mappings. Point it at one.")
        for other in merged:
            for key, value in other.items():
                if key not in mapping:
                    mapping.put(key, value, other.lines[key])
        return mapping

    def _alias(self, event: yaml.AliasEvent) -> Any:
        if event.anchor not in self._anchors:
            raise self._error(
                event, f"`*{event.anchor}` names no finished anchor. Quote text that starts with *."
            )
        node, size = self._anchors[event.anchor]
        self._size += size
        self._aliased += size
        if self._aliased > MAX_ALIASED:
            raise self._error(event, "has aliases that expand to too much data. Use fewer of them.")
        return node

    def _error(self, event: Any, message: str) -> InputError:
        return InputError.at(Place(self._file, _line(event)), message)


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1
