"""What a case's tags and priority say, however they are spelt."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from evaluator.core.errors import nearest
from evaluator.core.settings import yes_or_no

CRITICAL = "critical"

_LEVELS = (CRITICAL, "high", "medium", "low")
# What stands around a level, as in `priority:high` or `P0 - Critical`.
_AROUND_LEVEL = re.compile(r"priority|prio|severity|sev|level|p?\d*")
_NEGATIONS = {"non", "not", "no", "un", "nicht"}
_TRANSLATIONS = {"kritisch", "critique", "critico", "critica", "kritiek", "krytyczny", "crit"}
_KNOWN_FAILURE = re.compile(r"known[-_ ]?fail(?:ure|ing)?(?:[:=(]\s*(?P<reason>.*?)\)?)?", re.IGNORECASE)
_NO_REASON = "marked as a known failure"


@dataclass(frozen=True, slots=True)
class Tags:
    names: tuple[str, ...]
    priority: str | None
    known_failure: str | None


def read_tags(written: Iterable[str], priority: str | None = None, known_failure: str | None = None) -> Tags:
    """`priority` and `known_failure` are a fixture's keys. A tag can give either too."""
    tags = [tag for text in written for tag in _split(text)]
    own = priority.strip().lower() if priority else None
    levels = set(map(_level, tags))
    if own and _says_critical(own):
        levels.add(CRITICAL)
    tagged = next((level for level in _LEVELS if level in levels), None)
    chosen = CRITICAL if tagged == CRITICAL else own or tagged
    reasons = [found["reason"] or _NO_REASON for tag in tags if (found := _KNOWN_FAILURE.fullmatch(tag))]
    if known_failure and (is_marked := yes_or_no(known_failure)) is not False:
        reasons.insert(0, _NO_REASON if is_marked else known_failure.strip())
    return Tags(tuple(dict.fromkeys(filter(None, [*tags, own, chosen]))), chosen, next(iter(reasons), None))


def _split(text: str) -> list[str]:
    """People write `@critical, @smoke` in both forms of a case."""
    parts = re.split(r"(?:^|[\s,;])\s*@", text)
    return [tag for part in parts if (tag := part.strip(" ,;"))]


def _words(text: str) -> list[str]:
    bare = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.lower()))
    return [word for word in re.findall(r"[^\W_]+", bare) if not _AROUND_LEVEL.fullmatch(word)]


def _is_critical(word: str) -> bool:
    """A typing error in one letter counts, but `critic` and `uncritical` are other words."""
    return word.startswith("c") and nearest(word, [CRITICAL], 0.87) is not None


def _level(tag: str) -> str | None:
    """`smoke critical` may be two tags, but `critical-care` is a subject and no level."""
    alone = [found[0] for part in re.split(r"[,;@/\s]", tag) if len(found := _words(part)) == 1]
    if _NEGATIONS.isdisjoint(alone) and any(map(_is_critical, alone)):
        return CRITICAL
    return alone[0] if len(alone) == 1 and alone[0] in _LEVELS else None


def _says_critical(priority: str) -> bool:
    words = _words(priority)
    return _NEGATIONS.isdisjoint(words) and any(_is_critical(word) or word in _TRANSLATIONS for word in words)
