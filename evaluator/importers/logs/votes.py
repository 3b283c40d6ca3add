"""What users thought of an answer, under whatever name and on whatever scale a team logs it."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from evaluator.importers.logs.found import Vote
from evaluator.importers.logs.messages import normalized, parsed
from evaluator.suites.columns import normalize_key

_RATING = re.compile(r"feedback|thumb|rating|vote|like|helpful|csat|satisf|stars|^(?:user)?score$")
# A true value of these is bad.
_REVERSED = re.compile(r"dislike|down(?:vote[ds]?)?$|(?:un|not)helpful|negative")
_NO_VALUE = re.compile(r"comment|text|reason|id$|at$|time|date|count|likel")
_BAD = re.compile(
    r"(?:thumbs?)?down(?:vote)?|disliked?|negative|bad|poor|wrong|(?:un|not)helpful|false|no|👎"
)
_GOOD = re.compile(r"(?:thumbs?)?up(?:vote)?|liked?|positive|good|helpful|true|yes|👍")
# Keys under which further ratings may be.
_HOLDERS = ("metadata", "messages", "scores", "feedbackstats")


def votes_in(fields: Mapping[str, Any]) -> Iterator[Vote]:
    """For a record by its normalized keys. It may be a score by itself, as Langfuse and LangSmith have."""
    name = fields.get("name") or fields.get("key")
    if isinstance(name, str) and fields.keys() & {"value", "score"}:
        yield from vote(name, fields.get("stringvalue", fields.get("score", fields.get("value"))))
        return
    for key, value in fields.items():
        if key in _HOLDERS:
            inner = parsed(value)
            for item in inner if isinstance(inner, list) else [inner]:
                yield from votes_in(normalized(item)) if isinstance(item, dict) else ()
        elif _is_rating(key):
            yield from vote(key, value)


def vote(name: str, value: Any) -> Iterator[Vote]:
    name, value = normalize_key(name), parsed(value)
    if not _is_rating(name):
        return
    if isinstance(value, dict):
        keys = ("avg", "score", "value", "rating", "type", "thumbs")
        yield from vote(name, next((value[key] for key in keys if value.get(key) is not None), None))
    elif isinstance(value, list):
        yield from (own for item in value for own in vote(name, item))
    elif (number := _number(str(value))) is not None:
        yield name, float(not number) if _REVERSED.search(name) else number


@lru_cache(maxsize=1024)
def _is_rating(name: str) -> bool:
    return bool(_RATING.search(name)) and not _NO_VALUE.search(name.replace("csat", ""))


def _number(text: str) -> float | None:
    word = normalize_key(text)
    if _BAD.fullmatch(word) or _GOOD.fullmatch(word):
        return float(not _BAD.fullmatch(word))
    try:
        return number if math.isfinite(number := float(text.strip("[] "))) else None
    except ValueError:
        return None


def dislike_test(every: Iterable[Vote]) -> Callable[[Vote], bool]:
    """A vote is bad in the lower half of its scale. That ends at 1, 5, 10 or 100, or has 0 in its middle."""
    values: dict[str, set[float]] = {}
    for name, value in every:
        values.setdefault(name, set()).add(value)
    middles = {
        name: 0 if min(own) < 0 else next((top for top in (1, 5, 10) if max(own) <= top), 100) / 2
        for name, own in values.items()
    }
    return lambda own: own[1] < middles[own[0]]
