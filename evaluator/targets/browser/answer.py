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
from evaluator.targets.browser.progress import MAX_SILENCE

# How long the text must stay unchanged without `settle` or a busy indicator. It outlasts a pause of 3 s.
DEFAULT_SETTLE = 3.5
# With a busy indicator, a short wait is still needed, because pages hide it a frame before the last words.
MIN_SETTLE = 0.25
# A redrawn message counts as the old one in its place if it is this similar. Its timestamp may differ.
MIN_SIMILARITY = 0.8


@dataclass(frozen=True)
class ElementText:
    """The text and links of one element, as read.js reports them."""

    text: str
    # The element's text when the last message was sent. None if it was not there.
    previous: str | None = None
    # Each link's text and address, and how often that text occurs before it.
    links: Sequence[Sequence[Any]] = ()

    @property
    def is_new(self) -> bool:
        return self.text != self.previous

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


def new_messages(before: Sequence[str], now: Sequence[ElementText]) -> list[ElementText]:
    """A page may add messages at either end, drop old ones, draw all of them again, or reuse one box."""
    redrawn = Counter(before) - Counter(element.previous for element in now if element.previous is not None)
    fresh = []
    for place, element in enumerate(now):
        if element.previous is not None:
            continue
        former = before[place] if place < len(before) < len(now) else ""
        if redrawn[element.text] > 0:
            redrawn[element.text] -= 1
        elif (
            redrawn[former] > 0
            and SequenceMatcher(None, former[:2000], element.text[:2000]).ratio() >= MIN_SIMILARITY
        ):
            redrawn[former] -= 1
        else:
            fresh.append(element)
    if not fresh and now and (previous := now[-1].previous) is not None and now[-1].is_new:
        return [now[-1]] if not previous or len(now) == 1 else []
    return fresh


@dataclass(frozen=True)
class PageState:
    """The page at one moment."""

    locked: bool
    busy: bool
    messages: list[ElementText]
    errors: list[str]
    # The kinds of request that carry the question and have not ended.
    open_request_kinds: set[str]
    # The request that carries the question has had no reply yet.
    unanswered: bool


class AnswerTracker:
    """The messages that are new since the question, and how the page behaved while they appeared."""

    def __init__(self, question: str, before: list[str], *, first: bool = False) -> None:
        """`before` has the messages on the page until now. A greeting may still come in the `first` turn."""
        self.question = question.strip()
        self.bubbles: list[ElementText] = []
        # Including errors that have disappeared again.
        self.errors: list[str] = []
        self.was_busy = self.was_locked = False
        # An indicator that disappears with the first words does not mark the end of the answer.
        self.busy_outlasted_first_words = False
        # The newest message only says that the bot is at work.
        self.is_placeholder = False
        self._first = first
        # Texts that appeared before the server replied, and so are not its answer.
        self._early_texts: set[str] = set()
        self._polls_with_words = 0
        self._before = before
        self._snapshot: object = None
        self._started = self._changed = self.written_at = time.perf_counter()
        self._first_text: float | None = None
        # Whether the input was unlocked before the text ended, and whether it was at the last poll.
        self._unlocked_early = self._unlocked_at_last_poll = False

    @property
    def text(self) -> str:
        return "\n\n".join(element.text for element in self.bubbles)

    @property
    def has_words(self) -> bool:
        return not all(is_placeholder(element.text) for element in self.bubbles)

    @property
    def is_question(self) -> bool:
        """Then it is the visitor's own message, unless the bot repeats what it is told."""
        return repeats(self.text, self.question)

    @property
    def locked(self) -> bool:
        return self.was_locked and not self._unlocked_early

    @property
    def unchanged_for(self) -> float:
        return time.perf_counter() - self._changed

    def start(self) -> None:
        self._started = self._changed = time.perf_counter()

    def observe(self, state: PageState) -> None:
        now, text = time.perf_counter(), self.text
        new = [element for element in new_messages(self._before, state.messages) if element.text]
        is_newest_first = len(state.messages) > len(new) > 0 and state.messages[-1].previous is not None
        is_newest_first = is_newest_first and state.messages[0] is new[0]
        self.is_placeholder = bool(new) and ends_in_placeholder(new[0 if is_newest_first else -1].text)
        if state.unanswered:
            self._early_texts |= {
                element.text
                for element in self.bubbles
                if self._first or repeats(element.text, self.question)
            }
        self._polls_with_words += self.has_words
        self.busy_outlasted_first_words |= self._polls_with_words == 1 and state.busy
        self.bubbles = self._bot_messages([element for element in new if not is_dots(element.text)])
        self.errors += [error for error in state.errors if error not in self.errors]
        if text in self._early_texts and self.text != text:
            self._first_text, self._polls_with_words, self.busy_outlasted_first_words = None, 0, False
        if self.text != text and self.has_words:
            self.written_at = now
            self._first_text = self._first_text or now
            self._unlocked_early |= self._unlocked_at_last_poll
        self._unlocked_at_last_poll = self.has_words and not state.locked
        self.was_busy |= state.busy
        self.was_locked |= state.locked
        snapshot = self.text, self.is_placeholder, state.busy, state.errors, state.open_request_kinds
        if snapshot != self._snapshot:
            self._snapshot, self._changed = snapshot, now

    def _bot_messages(self, bubbles: list[ElementText]) -> list[ElementText]:
        """Without the visitor's own message, which a selector may match too, and without a late greeting."""
        first = bubbles[0].text if bubbles else ""
        if repeats(first, self.question) and (bubbles[1:] or first in self._early_texts):
            bubbles = bubbles[1:]
        return [element for element in bubbles if element.text not in self._early_texts] or bubbles

    def arrived_with(self, reply_ended: float) -> bool:
        """Whether the text appeared as the request ended. Otherwise that only posted the question."""
        return reply_ended > self.written_at - 2 * MIN_SETTLE

    def reply(self) -> Reply:
        links = tuple(dict.fromkeys(url for element in self.bubbles for _, url, _ in element.links))
        return Reply(
            text=self.text,
            latency=self.written_at - self._started,
            first_text=(self._first_text or self.written_at) - self._started,
            links=links,
            markdown="\n\n".join(element.markdown for element in self.bubbles) if links else None,
        )


def settle_time(settle: float | None, has_indicator: bool, open_request_kinds: set[str]) -> float:
    """How long the page must stay unchanged for the answer to be complete."""
    seconds = settle or (MIN_SETTLE if has_indicator else DEFAULT_SETTLE)
    if not open_request_kinds:
        return seconds
    return max(seconds, MAX_SILENCE) if has_indicator or open_request_kinds == {"eventsource"} else math.inf
