"""Following one answer on a page, and knowing when it is complete."""

import math
import time
from dataclasses import dataclass

from evaluator.core.cases import Reply
from evaluator.targets.browser.config import SETTLE
from evaluator.targets.browser.reading import Shown, new_messages

# Even with a busy indicator the text must rest briefly: pages hide it a frame before the last words.
REST = 0.25
# Some indicators go with the first word, and some streams stay open for good. This much silence tells which.
LINGER = 10.0


@dataclass(frozen=True)
class View:
    """The page at one moment."""

    locked: bool
    busy: bool
    messages: list[Shown]
    errors: list[str]
    # The kinds of request that carry the question and have not ended.
    under_way: set[str]


class Answer:
    """Complete means a new, non-empty message and no sign of more to come; either alone misleads."""

    def __init__(self, question: str, before: list[str]) -> None:
        self.question = question.strip()
        self.bubbles: list[Shown] = []
        self.was_busy = self.was_locked = False
        self._before = before
        self._state: object = None
        self._started = self._changed = self._written = time.perf_counter()
        self._first_text: float | None = None
        self._open_early = self._open_last = False

    @property
    def text(self) -> str:
        return "\n\n".join(one.text for one in self.bubbles)

    @property
    def locked(self) -> bool:
        return self.was_locked and not self._open_early

    @property
    def rested(self) -> float:
        return time.perf_counter() - self._changed

    def start(self) -> None:
        self._started = self._changed = time.perf_counter()

    def see(self, view: View) -> None:
        now, text = time.perf_counter(), self.text
        # Dots stand for an answer that is yet to come.
        bubbles = [one for one in new_messages(self._before, view.messages) if one.text.strip(" \n.…•·●▌")]
        # A selector may match the visitor's message too, whose words must not pass for the bot's.
        self.bubbles = bubbles[1:] if len(bubbles) > 1 and bubbles[0].text == self.question else bubbles
        if self.text != text:
            self._written = now
            self._first_text = self._first_text or now
            self._open_early |= self._open_last
        self._open_last = bool(self.bubbles) and not view.locked
        self.was_busy |= view.busy
        self.was_locked |= view.locked
        state = self.text, view.busy, view.errors, view.under_way
        if state != self._state:
            self._state, self._changed = state, now

    def reply(self) -> Reply:
        links = tuple(dict.fromkeys(url for one in self.bubbles for _, url, _ in one.links))
        return Reply(
            text=self.text,
            latency=self._written - self._started,
            first_text=(self._first_text or self._written) - self._started,
            links=links,
            markdown="\n\n".join(one.markdown for one in self.bubbles) if links else None,
        )


def rest_needed(settle: float | None, has_indicator: bool, under_way: set[str]) -> float:
    """How long the page must have stayed as it is."""
    rest = settle or (REST if has_indicator else SETTLE)
    if not under_way:
        return rest
    return max(rest, LINGER) if has_indicator or under_way == {"eventsource"} else math.inf
