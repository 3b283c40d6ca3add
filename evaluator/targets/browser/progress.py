"""What a page's traffic says about whether more of an answer is to come."""

import math
import re
import time
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import unquote, urlsplit

from evaluator.targets.browser.network import PageRequest, ServerMessage
from evaluator.targets.browser.placeholders import MAX_LENGTH, ends_in_ellipsis, promises_answer, words

# A stream or poll that has been silent for this long is taken to stay open for good.
MAX_SILENCE = 10.0

_TEXT_KEY = re.compile("^$|text|answer|content|reply|message$")
_HEARTBEAT = re.compile(r"\b(?:ping|heart ?beat|keep ?alive|healthz?|presence|analytics|telemetry)$")
_JOB = re.compile(r"\b(?:job|task|result|run|operation)s?\b")


@dataclass
class Channel:
    """The requests to one address in one turn, or one WebSocket."""

    requests: list[PageRequest] = field(default_factory=list)

    @property
    def last(self) -> PageRequest:
        return self.requests[-1]

    @property
    def name(self) -> str:
        """Its path without ids, which is the same for all conversations."""
        return re.sub(r"[^/]*\d[^/]*", "*", urlsplit(self.last.url).path)

    @property
    def is_heartbeat(self) -> bool:
        return bool(_HEARTBEAT.search(words(self.name)))

    @property
    def active_at(self) -> float:
        return time.perf_counter() if any(not sent.done for sent in self.requests) else self.last.ended

    @cached_property
    def received(self) -> list[ServerMessage]:
        return [item for sent in self.requests for item in sent.received if not item.is_heartbeat]

    def is_ongoing(self, asked: float) -> bool:
        """Whether a request is open, or the next can still be expected."""
        previous = self.requests[-2].ended if len(self.requests) > 1 else asked
        return time.perf_counter() - self.active_at < 2 * max(0, self.last.started - previous) + 0.5


class Progress:
    """A turn's traffic at one moment, with the text that the page shows and the time when it appeared."""

    def __init__(
        self, text: str, written_at: float, question_requests: list[PageRequest], traffic: list[PageRequest]
    ) -> None:
        self._text, self._written_at, self._question_requests = text, written_at, question_requests
        self._words = words(text)
        self._asked_at = question_requests[0].started if question_requests else math.inf
        channels: dict[tuple[str, str, str], Channel] = defaultdict(Channel)
        for sent in traffic:
            channels[sent.kind, sent.method, sent.path].requests.append(sent)
        self._channels = [*channels.values()]

    @cached_property
    def is_from_server(self) -> bool:
        """Whether a server sent the text, or may have: a stream cannot be read while it is open."""
        return self._text_arrived_at is not None or any(
            sent.unread and sent.answered < self._written_at and not channel.is_heartbeat
            for channel in self._channels
            for sent in channel.requests
        )

    def expects_more(self) -> bool:
        """Whether the answer is known to be incomplete, and the page may still get the rest."""
        is_from_page = len(self._text) <= MAX_LENGTH and bool(self._words) and not self.is_from_server
        if self._question_requests and is_from_page and ends_in_ellipsis(self._text):
            return True
        lacks_answer = bool(self._question_requests) and (is_from_page or promises_answer(self._text))
        # A page may have canned answers, and poll for something else meanwhile.
        is_canned = not promises_answer(self._text) and time.perf_counter() - self._written_at > MAX_SILENCE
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
            or (self._is_job(channel) and self._is_empty(channel) and channel.is_ongoing(self._asked_at))
        ]
        return any(
            time.perf_counter() - channel.active_at < MAX_SILENCE or channel.is_ongoing(self._asked_at)
            for channel in waiting
        )

    def uncertain_channels(self) -> set[str]:
        """The names of the channels that may be fetching more of the answer, or may never stop."""
        return {
            channel.last.url if self._is_job(channel) else channel.name
            for channel in self._later_channels
            if channel.is_ongoing(self._asked_at)
            and not self._is_finished(channel)
            and (
                self._id_keys_in(channel)
                or self._is_pending(channel)
                or _JOB.search(words(channel.name))
                or (channel.last.own_host and channel.last.unread)
                or self._repeats_text(channel)
            )
        }

    def is_failed(self) -> bool:
        """Whether the last message of the answer's socket, event stream or job is an error."""
        if any(item.is_cut_off for sent in self._question_requests[-1:] for item in sent.received):
            return True
        return any(
            (latest := self._latest(channel)) and latest.is_failure
            for channel in self._channels
            if self._is_job(channel) or (channel.last.is_stream and self._is_related(channel))
        )

    def broken(self) -> PageRequest | None:
        """The job whose last request failed, or the WebSocket that closed before the answer's end."""
        for channel in self._channels:
            last = channel.last
            if last.kind != "socket":
                failed = last.is_refused or last.failure
                if failed and self._is_job(channel) and not channel.is_ongoing(self._asked_at):
                    return None if self._is_finished(channel) else last
            elif self._is_related(channel) and not self._is_finished(channel):
                for socket in channel.requests:
                    # One that was opened for this message is meant to close after the answer.
                    is_expected = socket.closed_cleanly and socket.for_this_turn and self.is_from_server
                    if socket.done and (not is_expected or self._is_pending(channel)):
                        return socket
        return None

    @cached_property
    def _later_channels(self) -> list[Channel]:
        """The channels that began after the question, and do not carry it."""
        return [
            channel
            for channel in self._channels
            if channel.requests[0].started > self._asked_at
            and not (self._carries(channel) or channel.is_heartbeat)
        ]

    @cached_property
    def _text_arrived_at(self) -> float | None:
        """When the last part of the text arrived."""
        times = [
            next(
                (item.at for item in reversed(channel.received) if self._is_source_of_text([item])),
                channel.received[-1].at,
            )
            for channel in self._channels
            if self._is_source_of_text(channel.received)
        ]
        return max(times, default=None)

    @cached_property
    def _ids(self) -> list[tuple[str, str]]:
        """The ids in the replies to the question, each with its key."""
        values = (pair for sent in self._question_requests for item in sent.received for pair in item.values)
        return [
            (key, value)
            for key, value in values
            if re.fullmatch(r"\S{1,200}", value)
            and (re.search(r"[\d/]", value) or key.endswith(("id", "job")))
        ]

    def _is_source_of_text(self, received: list[ServerMessage]) -> bool:
        """Whether the page's text came from these. It may show a part, add a name, or join single letters."""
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
        """Whether the question went out on it."""
        asked = self._question_requests
        same_url = any(sent.url == channel.requests[0].url for sent in asked)
        return same_url and (channel.last.kind == "socket" or any(sent in asked for sent in channel.requests))

    def _id_keys_in(self, channel: Channel) -> list[str]:
        """The keys of the ids that its last request holds."""
        url = urlsplit(channel.last.url)
        request = unquote(f" {url.path}?{url.query} {channel.last.body}")
        return [
            key for key, value in self._ids if re.search(rf"(?<![\w.]){re.escape(value)}(?![\w.])", request)
        ]

    def _is_job(self, channel: Channel) -> bool:
        keys = self._id_keys_in(channel) if channel in self._later_channels else []
        return bool(keys and _JOB.search(words(" ".join([channel.name, *keys]))))

    def _repeats_text(self, channel: Channel) -> bool:
        """Whether it is the stream that brought the text, or a poll that gives the same text again."""
        if channel.last.is_stream:
            return self._is_source_of_text(channel.received)
        last_two = channel.received[-2:]
        return len(last_two) == 2 and all(self._is_source_of_text([item]) for item in last_two)

    def _is_empty(self, channel: Channel) -> bool:
        return not (
            channel.last.is_stream or self._is_finished(channel) or self._is_source_of_text(channel.received)
        )

    def _is_related(self, channel: Channel) -> bool:
        return (
            self._carries(channel)
            or self._is_source_of_text(channel.received)
            or (channel in self._later_channels and bool(self._id_keys_in(channel)))
        )

    def _latest(self, channel: Channel) -> ServerMessage | None:
        """Its last message, unless the text came later."""
        last = channel.received[-1:]
        return last[0] if last and last[0].at >= (self._text_arrived_at or 0) else None

    def _is_pending(self, channel: Channel) -> bool:
        return bool((latest := self._latest(channel)) and latest.is_pending)

    def _is_finished(self, channel: Channel) -> bool:
        return self.is_from_server and bool((latest := self._latest(channel)) and latest.is_finished)
