"""JSONPaths into a reply."""

import math
import re
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any

from pydantic import AfterValidator

from evaluator.core.errors import TargetError

MAX_DEPTH = 30

# Nearly every path is only names and indices. Those are followed by hand, once for each event of a stream.
_STEP = re.compile(r"\.([A-Za-z_][A-Za-z0-9_]*)|\[(0|[1-9][0-9]{0,8})\]")
_PLAIN = re.compile(rf"\$(?:{_STEP.pattern})*")


def dig(value: Any, *steps: str | int) -> Any:
    """The value that these keys and indices lead to, or else None."""
    for step in steps:
        if isinstance(step, str):
            value = value.get(step) if isinstance(value, dict) else None
        else:
            value = value[step] if isinstance(value, list) and step < len(value) else None
    return value


def select(path: str, document: Any, *, spread: bool = True) -> list[Any]:
    """The values at `path`, but no null. With `spread`, `$.sources` means the same as `$.sources[*]`."""
    values = _finder(path)(document)
    if spread:
        values = [item for value in values for item in (value if isinstance(value, list) else [value])]
    return [value for value in values if value is not None]


def storable(value: Any, depth: int = 0) -> Any:
    """The value as strict JSON can hold it."""
    if depth > MAX_DEPTH:
        raise TargetError("bad_reply", f"The reply is nested more than {MAX_DEPTH} levels deep.")
    if isinstance(value, dict):
        return {key: storable(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [storable(item, depth + 1) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


@cache
def _finder(path: str) -> Callable[[Any], list[Any]]:
    if _PLAIN.fullmatch(path):
        steps = [name or int(index) for name, index in _STEP.findall(path)]
        return lambda document: [dig(document, *steps)]

    import jsonpath_rfc9535 as jsonpath

    try:
        query = jsonpath.compile(path)
    except jsonpath.JSONPathError as error:
        example = "$.choices[0].text" if path.startswith("$") else f"$.{path}"
        raise ValueError(f"`{path}` is not a JSONPath ({error}). Write it like {example}.") from None

    def find(document: Any) -> list[Any]:
        try:
            found = query.find(document).values()
            # A filter looks at a value's children, but on a stream people mean the event itself.
            if not found and path.startswith("$[?") and isinstance(document, dict):
                found = query.find([document]).values()
        except jsonpath.JSONPathError as error:
            raise TargetError("bad_reply", f"`{path}` cannot be applied to the reply: {error}") from None
        return list(found)

    return find


def checked(path: str) -> str:
    _finder(path)
    return path


JsonPath = Annotated[str, AfterValidator(checked)]
