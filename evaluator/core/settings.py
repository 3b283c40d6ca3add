"""The base class and value types of everything that users write in YAML.

The readers hand over every scalar as the text that was typed. The type of the field decides what
it means, so `no`, `1.10` and `010` stay as they are wherever text is expected.
"""

import ast
import inspect
import json
import math
import re
from functools import cache
from itertools import pairwise
from typing import Annotated, Any, ClassVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetJsonSchemaHandler,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import CoreSchema, PydanticCustomError

from evaluator.core.errors import suggest

_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,99})(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?")
_YES = re.compile(r"true|yes|y|1|1\.0|x|✓|ja|wahr|oui|vrai|s[iíì]|verdadero|vero")
_NO = re.compile(r"false|no|n|0|0\.0|off|none|n/a|[-–—]|nein|falsch|non|faux|falso|nee")
_DURATION = re.compile(r"([0-9]*\.?[0-9]+)\s*(ms|s|secs?|seconds?|m|mins?|minutes?|h)?")


class UnquotedScalar(str):
    """A scalar that was written without quotes, and so may stand for a number or a boolean."""

    __slots__ = ()


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)
    # Required keys that the loader may fill in, and that an editor therefore should not demand.
    defaulted: ClassVar[tuple[str, ...]] = ()

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: object) -> object:
        if isinstance(data, dict):
            known = _keys(cls)
            for key in data:
                if key not in known:
                    context = {"key": key, "remedy": suggest(key, known)}
                    raise PydanticCustomError("unknown_key", "unknown key. {remedy}", context)
        return data

    @classmethod
    def __get_pydantic_json_schema__(cls, core: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        schema = handler(core)
        own = handler.resolve_ref_schema(schema)
        if required := own.get("required"):
            required[:] = [key for key in required if key not in cls.defaulted]
        for name, field in cls.model_fields.items():
            if text := cls.description_of(name):
                own["properties"][field.alias or name]["description"] = text
        return schema

    @classmethod
    def description_of(cls, name: str) -> str | None:
        """The text under a field. If pydantic read these, every command would start 0.1 s later."""
        owner = next(kind for kind in cls.__mro__ if name in inspect.get_annotations(kind))
        return cls.model_fields[name].description or _docstrings(inspect.getmodule(owner)).get(
            (owner.__name__, name)
        )


@cache
def _docstrings(module: Any) -> dict[tuple[str, str], str]:
    """By class and field."""
    found = {}
    for kind in (
        node for node in ast.parse(inspect.getsource(module)).body if isinstance(node, ast.ClassDef)
    ):
        for pair in pairwise(kind.body):
            match pair:
                case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                    found[kind.name, name] = inspect.cleandoc(text)
    return found


@cache
def _keys(model: type[Settings]) -> tuple[str, ...]:
    return tuple(field.alias or name for name, field in model.model_fields.items())


def schema_text(schema: dict[str, Any]) -> str:
    return json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}, indent=2) + "\n"


def typed(value: Any) -> Any:
    """Give bare scalars their JSON meaning, for values that have no declared type."""
    if isinstance(value, dict):
        return {str(key): typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [typed(item) for item in value]
    if not isinstance(value, UnquotedScalar):
        return value
    if value.lower() in {"true", "false"}:
        return value.lower() == "true"
    if number := _NUMBER.fullmatch(value):
        return float(value) if number[2] or number[3] else int(value)
    return str(value)


def parse_seconds(value: object) -> float:
    match = _DURATION.fullmatch(str(value).strip().lower())
    if not match or not 0 < float(match[1]) < math.inf:
        raise ValueError(f"`{value}` is not a duration. Write it like 500ms, 30s or 2m.")
    unit = match[2] or "s"
    return float(match[1]) * (0.001 if unit == "ms" else {"s": 1, "m": 60, "h": 3600}[unit[0]])


def parse_share(value: object) -> float:
    text = str(value).strip().replace(",", ".")
    try:
        share = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        share = math.nan
    if not 0 <= share <= 1:
        raise ValueError(f"`{value}` is not between 0 and 1. Write it like 0.8 or 80%.")
    return share


def yes_or_no(value: object) -> bool | None:
    """Read a yes/no cell, as people and spreadsheets write it. None if it holds anything else."""
    word = str(value).strip().lower()
    return True if _YES.fullmatch(word) else False if _NO.fullmatch(word) else None


def as_list(value: object) -> object:
    return [] if value is None else [value] if isinstance(value, str) else value


def accepts(*types: str) -> WithJsonSchema:
    """Tell editors the JSON types of a field. Numbers admit text because of `${VAR}` and units."""
    return WithJsonSchema({"type": list(types)})


def _not_blank(value: object) -> object:
    if isinstance(value, str) and not value.strip():
        raise ValueError("is empty. Give it a value.")
    return value


Json = Annotated[Any, BeforeValidator(typed)]
Text = Annotated[str, BeforeValidator(_not_blank), accepts("string", "number")]
Texts = Annotated[list[Text], BeforeValidator(as_list), accepts("array", "string", "number")]
Seconds = Annotated[float, BeforeValidator(parse_seconds), accepts("number", "string")]
Count = Annotated[int, Field(ge=0), accepts("integer", "string")]
Positive = Annotated[int, Field(ge=1), accepts("integer", "string")]
