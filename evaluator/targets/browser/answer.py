"""Following one answer on a page: which messages are new, and when they last changed."""

import math
import re
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from evaluator.core.cases import Reply
from evaluator.targets.browser.placeholders import ends_in_placeholder, is_dots, is_placeholder, repeats
from evaluator.targets.browser.progress import LINGER
from evaluator.targets.browser.settings import SETTLE

# A redrawn message that is this much like the one in its place is that one, with another time or button.
ALIKE = 0.8


@dataclass(frozen=True)
class Shown:
    text: str
    # The element's text when the last message was sent. None if it was not there.
    was: str | None = None
    # Each link's text and address, and how often that text occurs before it.
    links: Sequence[Sequence[Any]] = ()

    @property
    def is_fresh(self) -> bool:
        return self.text != self.was

    @property
    def markdown(self) -> str:
        """The text with its links, as an API would have sent it."""
        pieces, done = [], 0
        for label, url, earlier in self.links:
            places = [found.start() for found in re.finditer(re.escape(label), self.text)] if label else []
            if ahead := [start for start in places[earlier:] or places if start >= done]:
                link = label if label == url else f"[{label.strip('[]')}]({url})"
                pieces += [self.text[done : ahead[0]], link]
                done = ahead[0] + len(label)
        return "".join(pieces) + self.text[done:]

    @property
    def source(self) -> Any:
        """A source that is only a link has no text that could support an answer."""
        if not self.links:
            return self.text
        title, url, _ = self.links[0]
        return {"title": title or self.text, "url": url} | ({} if self.text == title else {"text": self.text})


def new_messages(before: Sequence[str], now: Sequence[Shown]) -> list[Shown]:
    """A page may add messages at either end, drop old ones, draw all of them again, or reuse one box."""
    redrawn = Counter(before) - Counter(shown.was for shown in now if shown.was is not None)
    fresh = []
    for place, shown in enumerate(now):
        if shown.was is not None:
            continue
        former = before[place] if place < len(before) < len(now) else ""
        if redrawn[shown.text] > 0:
            redrawn[shown.text] -= 1
        elif redrawn[former] > 0 and SequenceMatcher(None, former[:2000], shown.text[:2000]).ratio() >= ALIKE:
            redrawn[former] -= 1
        else:
            fresh.append(shown)
    if not fresh and now and (was := now[-1].was) is not None and now[-1].is_fresh:
        return [now[-1]] if not was or len(now) == 1 else []
    return fresh


# Even with a busy indicator the text must rest briefly: pages hide it a frame before the last words.
REST = 0.25


@dataclass(frozen=True)
class View:
    """The page at one moment."""

    locked: bool
    busy: bool
    messages: list[Shown]
    errors: list[str]
    # The kinds of request that carry the question and have not ended.
    under_way: set[str]
    # The request that carries the question has had no reply yet.
    unanswered: bool


class Answer:
    """Complete means a new, non-empty message and no sign of more to come; either alone misleads."""

    def __init__(self, question: str, before: list[str], *, first: bool = False) -> None:
        """A greeting may still come during the `first` turn."""
        self.question = question.strip()
        self.bubbles: list[Shown] = []
        # Also those that have vanished again.
        self.errors: list[str] = []
        self.was_busy = self.was_locked = False
        # Whether the indicator outlasted the first words. Others only say that the bot is typing.
        self.covered = False
        # The newest message only says that the bot is at work.
        self.is_placeholder = False
        self._first = first
        self._early: set[str] = set()
        self._looks = 0
        self._before = before
        self._state: object = None
        self._started = self._changed = self.written = time.perf_counter()
        self._first_text: float | None = None
        self._open_early = self._open_last = False

    @property
    def text(self) -> str:
        return "\n\n".join(shown.text for shown in self.bubbles)

    @property
    def has_words(self) -> bool:
        return not all(is_placeholder(shown.text) for shown in self.bubbles)

    @property
    def is_question(self) -> bool:
        """Then it is the visitor's own message, unless the bot repeats what it is told."""
        return repeats(self.text, self.question)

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
        new = [shown for shown in new_messages(self._before, view.messages) if shown.text]
        is_newest_first = len(view.messages) > len(new) > 0 and view.messages[-1].was is not None
        is_newest_first = is_newest_first and view.messages[0] is new[0]
        self.is_placeholder = bool(new) and ends_in_placeholder(new[0 if is_newest_first else -1].text)
        if view.unanswered:
            self._early |= {
                shown.text for shown in self.bubbles if self._first or repeats(shown.text, self.question)
            }
        self._looks += self.has_words
        self.covered |= self._looks == 1 and view.busy
        self.bubbles = self._bots([shown for shown in new if not is_dots(shown.text)])
        self.errors += [error for error in view.errors if error not in self.errors]
        if text in self._early and self.text != text:
            self._first_text, self._looks, self.covered = None, 0, False
        if self.text != text and self.has_words:
            self.written = now
            self._first_text = self._first_text or now
            self._open_early |= self._open_last
        self._open_last = self.has_words and not view.locked
        self.was_busy |= view.busy
        self.was_locked |= view.locked
        state = self.text, self.is_placeholder, view.busy, view.errors, view.under_way
        if state != self._state:
            self._state, self._changed = state, now

    def _bots(self, bubbles: list[Shown]) -> list[Shown]:
        """Without the visitor's own message, which a selector may match too, and without a late greeting."""
        first = bubbles[0].text if bubbles else ""
        if repeats(first, self.question) and (bubbles[1:] or first in self._early):
            bubbles = bubbles[1:]
        return [shown for shown in bubbles if shown.text not in self._early] or bubbles

    def came_with(self, reply_ended: float) -> bool:
        """Whether the request brought the answer, rather than merely posting the question."""
        return reply_ended > self.written - 2 * REST

    def reply(self) -> Reply:
        links = tuple(dict.fromkeys(url for shown in self.bubbles for _, url, _ in shown.links))
        return Reply(
            text=self.text,
            latency=self.written - self._started,
            first_text=(self._first_text or self.written) - self._started,
            links=links,
            markdown="\n\n".join(shown.markdown for shown in self.bubbles) if links else None,
        )


def rest_needed(settle: float | None, has_indicator: bool, under_way: set[str]) -> float:
    """How long the page must have stayed as it is."""
    rest = settle or (REST if has_indicator else SETTLE)
    if not under_way:
        return rest
    return max(rest, LINGER) if has_indicator or under_way == {"eventsource"} else math.inf
