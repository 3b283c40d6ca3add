"""What the readers find in the files."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from evaluator.core.errors import Place, Problem

# A rating's name and its value. Only all values of one name show whether 1 is a thumb up or one star.
Vote = tuple[str, float]
# Who wrote a message. A name, such as Ava, may be the user's or the bot's.
Speaker = Literal["user", "bot", "named"]


class Call(NamedTuple):
    """One logged request: all that the user had said by then, or only the latest message."""

    questions: tuple[str, ...]
    votes: tuple[Vote, ...] = ()
    # The calls of one trace serve one message, and the traces of one session are one conversation.
    trace: str = ""
    session: str = ""
    # Sorts as the calls were made.
    time: str = ""
    is_root: bool = True
    speaker: Speaker | None = None


@dataclass
class Test:
    """A case with expectations that somebody wrote."""

    questions: tuple[str, ...]
    # A fixture's other keys.
    keys: dict[str, Any]
    place: Place
    # Whether it comes from a team's own tests, so that its addresses and numbers are meant.
    is_written: bool = False
    votes: tuple[Vote, ...] = ()
    # Whether its reference is the logged answer.
    is_copied: bool = False


@dataclass
class Found:
    calls: list[Call] = field(default_factory=list)
    tests: list[Test] = field(default_factory=list)
    # Ratings that are stored apart from what they rate, by the id of its trace or session.
    votes: dict[str, list[Vote]] = field(default_factory=dict)
    # The traces with a model's call that holds no message, each with its first place.
    model_calls: dict[str, Place] = field(default_factory=dict)
    bad_lines: list[Problem] = field(default_factory=list)
    untranslated: list[Problem] = field(default_factory=list)

    def name_empty_traces(self) -> None:
        """Once every file has been read, since a trace's messages may be in a file of events."""
        read = {call.trace for call in self.calls} if self.model_calls else set()
        for place in (place for trace, place in self.model_calls.items() if trace not in read):
            self.bad(place, "has a trace without a user's message. Have the instrumentation record content.")

    def bad(self, place: Place, problem: str) -> None:
        self.bad_lines.append(Problem(place, problem))
