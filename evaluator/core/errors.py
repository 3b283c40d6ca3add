"""The errors that users see, and the exit codes.

InputError    a bad spec, file or flag; nothing was sent to the bot (exit 2)
    UnsetVariableError    the spec reads a variable that has no value
    UnfinishedError       the command could not finish (exit 3)
TargetError   no answer could be had; the case is errored
    BrowserLostError      the browser went down, with every case that was in it
    CutOffError           the model stopped before the end of its answer
    InapplicableError     a page step cannot be taken on this kind of page
PageFailedError   a page is not as a step expects; the case has failed
ScorerError   no score could be had; the case is errored
"""

import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, Self


class Exit(IntEnum):
    PASSED = 0
    FAILED = 1
    BAD_INPUT = 2
    NOT_EVALUATED = 3


@dataclass(frozen=True)
class Place:
    file: str
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


@dataclass(frozen=True)
class Problem:
    """One thing wrong with the user's input. The message ends with the remedy."""

    place: Place | None
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


class InputError(Exception):
    """A bad spec, file or argument. Its text has a line for each problem, with the place and the remedy."""

    exit = Exit.BAD_INPUT

    def __init__(self, *problems: Problem) -> None:
        self.problems = tuple(dict.fromkeys(problems))
        super().__init__("\n".join(map(str, self.problems)))

    @classmethod
    def at(cls, place: Place | None, message: str) -> Self:
        return cls(Problem(place, message))


class UnsetVariableError(InputError):
    pass


class UnfinishedError(InputError):
    exit = Exit.NOT_EVALUATED


TargetFault = Literal[
    "unreachable",
    "connection",
    "timeout",
    "auth",
    "rate_limit",
    "http_status",
    "bad_reply",
    "content_filter",
    "browser",
    "function",
    "replay",
]


class TargetError(Exception):
    def __init__(
        self,
        kind: TargetFault,
        message: str,
        *,
        retry: bool = False,
        wait: float | None = None,
        status: int | None = None,
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.retry = retry
        self.wait = wait
        self.status = status
        # What the bot had said until then.
        self.partial_answer = ""


class BrowserLostError(TargetError):
    pass


class CutOffError(TargetError):
    def __init__(self, message: str, *, retry: bool = False) -> None:
        super().__init__("bad_reply", message, retry=retry)


class InapplicableError(TargetError):
    def __init__(self, message: str) -> None:
        super().__init__("browser", message)


class PageFailedError(AssertionError):
    pass


class ScorerError(Exception):
    pass


def as_scorer_error(error: Exception) -> ScorerError:
    return error if isinstance(error, ScorerError) else ScorerError(f"The scorer failed: {describe(error)}")


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    matches = difflib.get_close_matches(word, list(known), n=1, cutoff=cutoff)
    return matches[0] if matches else None


_POLARITIES = {
    "negative": r"not?|nto|ont|nt|\w+n['’]t|(do|does|should|must|is|can)no?t|never|none|neither|nor|without|"
    r"(avoid|omit|exclude|lack)s?|forbid(den)?|banned|prohibited|disallowed|off|dislikes?|disabled?",
    "lower limit": r"min(imum)?|least|longer|more|above",
    "upper limit": r"max(imum)?|most|shorter|less|fewer|below|under",
}


def polarity(text: str) -> set[str]:
    """Whether a name or step is negated, or a limit. `not_contains` must not be suggested for `contains`."""
    words = re.findall(r"[a-z'’]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", text).lower())
    return {name for name, marks in _POLARITIES.items() if any(re.fullmatch(marks, word) for word in words)}


def suggest(word: str, known: Iterable[str]) -> str:
    """The remedy for an unknown name: the nearest known one, or else all of them."""
    names = list(known)
    wanted = polarity(word)
    match = nearest(word.lower(), (name for name in names if polarity(name) == wanted))
    return f"Did you mean `{match}`?" if match else f"Use one of: {', '.join(names)}."


def describe(error: BaseException) -> str:
    """Name the type as well, because some exceptions (httpx's timeouts) have no text."""
    return f"{type(error).__name__}: {error}" if str(error) else type(error).__name__
