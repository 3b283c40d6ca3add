"""Parsed files that remember their lines, and validation errors that point at them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from evaluator.core.errors import InputError, Place, Problem
from evaluator.core.settings import Settings

MAX_DEPTH = 50

KeyPath = Sequence[str | int]
# The values of a file, each with its line.
Records = Iterator[tuple[int, Any]]
Model = TypeVar("Model", bound=BaseModel)


class Map(dict[str, Any]):
    __slots__ = ("line", "lines")

    def __init__(self, line: int) -> None:
        super().__init__()
        self.line = line
        self.lines: dict[str | int, int] = {}

    def put(self, key: str, value: Any, line: int) -> None:
        self[key] = value
        self.lines[key] = line

    @classmethod
    def on_line(cls, line: int, pairs: Iterable[tuple[str, Any]]) -> "Map":
        mapping = cls(line)
        mapping.update(pairs)
        mapping.lines = dict.fromkeys(mapping, line)
        return mapping


class Seq(list[Any]):
    __slots__ = ("line", "lines")

    def __init__(self, line: int) -> None:
        super().__init__()
        self.line = line
        self.lines: dict[str | int, int] = {}

    def put(self, value: Any, line: int) -> None:
        self.lines[len(self)] = line
        self.append(value)


def line_of(tree: Any, path: KeyPath = ()) -> int:
    """The line of the deepest part of the path that exists."""
    line: int = getattr(tree, "line", 1)
    for key in path:
        if not isinstance(tree, Map | Seq) or key not in tree.lines:
            break
        line, tree = tree.lines[key], tree[key]  # type: ignore[index]
    return line


def dotted(path: KeyPath) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path).lstrip(".")


def validate(model: type[Model], tree: Any, file: str, redact: Callable[[str], str] = str) -> Model:
    try:
        return model.model_validate(tree)
    except ValidationError as error:
        problems = []
        for detail in error.errors():
            path = list(detail["loc"])
            if detail["type"] == "unknown_key":
                path.append(detail["ctx"]["key"])
            key = f"`{dotted(path)}`: " if path else ""
            message = key + explain(detail) + _purpose(model, detail)
            problems.append(Problem(Place(file, line_of(tree, path)), redact(message)))
        raise InputError(*problems) from None


def explain(detail: ErrorDetails) -> str:
    """Pydantic's complaint in the terms of someone who is writing YAML."""
    kind, context, given = detail["type"], detail.get("ctx", {}), detail["input"]
    if kind == "value_error":
        return str(context["error"])
    if kind == "missing":
        return "is missing. Add it."
    if kind == "unknown_key":
        return detail["msg"]
    if given is None:
        return "is empty. Give it a value, or remove it."
    got = "a mapping" if isinstance(given, dict) else "a list" if isinstance(given, list) else f"`{given}`"
    if kind == "string_type":
        return f"must be text, not {got}. Put it in quotes."
    wanted = {
        "model": "a mapping of `key: value` lines",
        "dict": "a mapping of `key: value` lines",
        "list": "a list, with a `- ` before each item",
        "int": "a whole number",
        "bool": "true or false",
        "literal": context.get("expected"),
        "greater": f"at least {context.get('ge')}",
        "less": f"at most {context.get('le')}",
    }.get(kind.partition("_")[0])
    if kind == "too_short":
        return "is empty. Add at least one item."
    return f"must be {wanted}, not {got}. Change it." if wanted else f"{detail['msg']}."


def _purpose(model: type[BaseModel], detail: ErrorDetails) -> str:
    """The documentation of a missing key, which says what to put there."""
    if detail["type"] != "missing":
        return ""
    kind: Any = model
    description = None
    for key in detail["loc"]:
        if isinstance(key, str) and key in getattr(kind, "model_fields", ()):
            annotation, description = (
                kind.model_fields[key].annotation,
                kind.description_of(key) if issubclass(kind, Settings) else None,
            )
            kind = getattr(annotation, "__args__", [annotation])[0]
    return f" {description}" if description else ""
