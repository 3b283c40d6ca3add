"""What a page's traffic says about whether more of an answer is to come."""

import math
import re
import time
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import unquote, urlsplit

from evaluator.targets.browser.network import Received, Sent
from evaluator.targets.browser.placeholders import MAX_LENGTH, ends_in_ellipsis, is_promise, words

# Some indicators go with the first word, and some streams stay open for good. This much silence tells which.
LINGER = 10.0

_TEXT_KEY = re.compile("^$|text|answer|content|reply|message$")
_HEARTBEAT = re.compile(r"\b(?:ping|heart ?beat|keep ?alive|healthz?|presence|analytics|telemetry)$")
_JOB = re.compile(r"\b(?:job|task|result|run|operation)s?\b")


@dataclass
class Channel:
    """The requests to one address in one turn, or one WebSocket."""

    requests: list[Sent] = field(default_factory=list)

    @property
    def last(self) -> Sent:
        return self.requests[-1]

    @property
    def name(self) -> str:
        """The same for all conversations."""
        return re.sub(r"[^/]*\d[^/]*", "*", urlsplit(self.last.url).path)

    @property
    def is_heartbeat(self) -> bool:
        return bool(_HEARTBEAT.search(words(self.name)))

    @property
    def active(self) -> float:
        return time.perf_counter() if any(not sent.done for sent in self.requests) else self.last.ended

    @cached_property
    def received(self) -> list[Received]:
        return [item for sent in self.requests for item in sent.received if not item.is_heartbeat]

    def goes_on(self, asked: float) -> bool:
        """Whether a request is open, or the next can still be expected."""
        previous = self.requests[-2].ended if len(self.requests) > 1 else asked
        return time.perf_counter() - self.active < 2 * max(0, self.last.started - previous) + 0.5


class Progress:
    """One look at a turn's traffic, given the text that the page shows and when it was written."""

    def __init__(self, text: str, written: float, carriers: list[Sent], traffic: list[Sent]) -> None:
        self._text, self._written, self._carriers = text, written, carriers
        self._words = words(text)
        self._asked = carriers[0].started if carriers else math.inf
        channels: dict[tuple[str, str, str], Channel] = defaultdict(Channel)
        for sent in traffic:
            channels[sent.kind, sent.method, sent.path].requests.append(sent)
        self._channels = [*channels.values()]

    @cached_property
    def is_from_server(self) -> bool:
        """Whether a server sent the text, or may have: a stream cannot be read while it is open."""
        return self._delivered is not None or any(
            sent.unread and sent.answered < self._written and not channel.is_heartbeat
            for channel in self._channels
            for sent in channel.requests
        )

    def is_awaited(self) -> bool:
        """Whether the answer is known to be incomplete, and the page may still get the rest."""
        is_own = len(self._text) <= MAX_LENGTH and bool(self._words) and not self.is_from_server
        if self._carriers and is_own and ends_in_ellipsis(self._text):
            return True
        lacks_answer = bool(self._carriers) and (is_own or is_promise(self._text))
        # A page may have answers of its own, and poll for something else all the while.
        is_canned = not is_promise(self._text) and time.perf_counter() - self._written > LINGER
        waiting = [
            channel
            for channel in self._channels
            if (
                lacks_answer
                and (not is_canned or self._is_related(channel) or channel.last.is_stream)
                and not channel.is_heartbeat
                and not self._is_finished(channel)
            )
            or (self._is_pending(channel) and self._is_related(channel))
            or (self._is_job(channel) and self._is_empty(channel) and channel.goes_on(self._asked))
        ]
        return any(
            time.perf_counter() - channel.active < LINGER or channel.goes_on(self._asked)
            for channel in waiting
        )

    def doubts(self) -> set[str]:
        """The names of the channels that may be fetching more of the answer, or may never stop."""
        return {
            channel.last.url if self._is_job(channel) else channel.name
            for channel in self._followers
            if channel.goes_on(self._asked)
            and not self._is_finished(channel)
            and (
                self._names_id(channel)
                or self._is_pending(channel)
                or _JOB.search(words(channel.name))
                or (channel.last.own and channel.last.unread)
                or self._stays_with_text(channel)
            )
        }

    def is_failed(self) -> bool:
        """Whether the last word on the answer's socket, event stream or job is an error."""
        if any(item.is_cut_off for sent in self._carriers[-1:] for item in sent.received):
            return True
        return any(
            (latest := self._latest(channel)) and latest.is_failure
            for channel in self._channels
            if self._is_job(channel) or (channel.last.is_stream and self._is_related(channel))
        )

    def broken(self) -> Sent | None:
        """The job whose last request failed, or the WebSocket that closed before the answer's end."""
        for channel in self._channels:
            last = channel.last
            if last.kind != "socket":
                failed = last.is_turned_away or last.failure
                if failed and self._is_job(channel) and not channel.goes_on(self._asked):
                    return None if self._is_finished(channel) else last
            elif self._is_related(channel) and not self._is_finished(channel):
                for socket in channel.requests:
                    # One that was opened for this message is meant to close after the answer.
                    is_expected = socket.closed_cleanly and socket.for_this_turn and self.is_from_server
                    if socket.done and (not is_expected or self._is_pending(channel)):
                        return socket
        return None

    @cached_property
    def _followers(self) -> list[Channel]:
        """Those that began after the question, and do not carry it."""
        return [
            channel
            for channel in self._channels
            if channel.requests[0].started > self._asked
            and not (self._carries(channel) or channel.is_heartbeat)
        ]

    @cached_property
    def _delivered(self) -> float | None:
        """When the last part of the text came."""
        times = [
            next(
                (item.at for item in reversed(channel.received) if self._brought([item])),
                channel.received[-1].at,
            )
            for channel in self._channels
            if self._brought(channel.received)
        ]
        return max(times, default=None)

    @cached_property
    def _ids(self) -> list[tuple[str, str]]:
        """What the replies to the question handed out."""
        values = (pair for sent in self._carriers for item in sent.received for pair in item.values)
        return [
            (key, value)
            for key, value in values
            if re.fullmatch(r"\S{1,200}", value)
            and (re.search(r"[\d/]", value) or key.endswith(("id", "job")))
        ]

    def _brought(self, received: list[Received]) -> bool:
        """A page may show a part of what it got, add a name to it, or join it from single letters."""
        parts: dict[str, list[str]] = defaultdict(list)
        for item in received:
            for key, text in item.texts:
                parts[key].append(text)
        shown = self._words.split()
        for key, texts in parts.items():
            joined = "".join(text for text in texts if len(text) <= MAX_LENGTH)
            for said in filter(None, map(words, {*texts, joined})):
                is_id = said.replace(" ", "").isdigit() and said != self._words and not _TEXT_KEY.search(key)
                known = set(said.split())
                if (not is_id and f" {said} " in f" {self._words} ") or (
                    sum(len(word) for word in shown if word in known) > 0.6 * sum(map(len, shown))
                ):
                    return True
                # Some scripts have no spaces between words.
                if not said.isascii() and said in self._words:
                    return True
        return False

    def _carries(self, channel: Channel) -> bool:
        return any(
            carrier.url == sent.url for carrier in self._carriers for sent in channel.requests[:1]
        ) and (channel.last.kind == "socket" or any(sent in self._carriers for sent in channel.requests))

    def _names_id(self, channel: Channel) -> list[str]:
        """The keys of the ids that its last request holds."""
        address = urlsplit(channel.last.url)
        request = unquote(f" {address.path}?{address.query} {channel.last.body}")
        return [
            key for key, value in self._ids if re.search(rf"(?<![\w.]){re.escape(value)}(?![\w.])", request)
        ]

    def _is_job(self, channel: Channel) -> bool:
        keys = self._names_id(channel) if channel in self._followers else []
        return bool(keys and _JOB.search(words(" ".join([channel.name, *keys]))))

    def _stays_with_text(self, channel: Channel) -> bool:
        """Whether it is the stream that brought the text, or a poll that gives the same text again."""
        if channel.last.is_stream:
            return self._brought(channel.received)
        return len(channel.received) > 1 and all(self._brought([item]) for item in channel.received[-2:])

    def _is_empty(self, channel: Channel) -> bool:
        return not (channel.last.is_stream or self._is_finished(channel) or self._brought(channel.received))

    def _is_related(self, channel: Channel) -> bool:
        return (
            self._carries(channel)
            or self._brought(channel.received)
            or (channel in self._followers and bool(self._names_id(channel)))
        )

    def _latest(self, channel: Channel) -> Received | None:
        """Its last message, unless the text came later."""
        news = channel.received[-1:]
        return news[0] if news and news[0].at >= (self._delivered or 0) else None

    def _is_pending(self, channel: Channel) -> bool:
        return bool((latest := self._latest(channel)) and latest.is_pending)

    def _is_finished(self, channel: Channel) -> bool:
        return self.is_from_server and bool((latest := self._latest(channel)) and latest.is_finished)
