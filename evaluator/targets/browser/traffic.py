"""What a page sends, and what becomes of it."""

import asyncio
import contextlib
import re
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from urllib.parse import urlsplit

from playwright.async_api import Error, Page, Request, Response, Route, WebSocket

from evaluator.core.errors import InapplicableError, TargetError
from evaluator.log.events import PageLog
from evaluator.targets.browser.answer import AnswerTracker
from evaluator.targets.browser.network import PageRequest, ServerMessage
from evaluator.targets.browser.progress import Progress
from evaluator.targets.config import display_url
from evaluator.targets.errors import status_error

MAX_LOG_LINES = 20
# The requests of one step that are kept.
MAX_REQUESTS = 500
# A longer reply is not searched for the answer.
MAX_BODY_BYTES = 200_000

# A form's post is a `document`.
_SCRIPTED = {"fetch", "xhr", "eventsource", "ping", "document"}
# Playwright cannot give the body of their replies.
_BODILESS = {"eventsource", "ping"}
# Pages abort a stream themselves once they have read its last event. One wording for each engine.
_ABORTED = re.compile("ERR_ABORTED|NS_BINDING_ABORTED|cancelled")

_VOTE = re.compile("like|vote|feedback|rating|thumb", re.IGNORECASE)


class Traffic:
    """Follows the requests that carry the question, so that a page's apology is not taken for an answer."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._message = ""
        self._recent: deque[PageRequest] = deque(maxlen=MAX_REQUESTS)
        self._question_requests: list[PageRequest] = []
        # The last request that ended before the first words appeared, if no other can have brought them.
        self._request_before_words: PageRequest | None = None
        # The path and body of requests from earlier steps, to recognise polling.
        self._routine: set[tuple[str, int]] = set()
        self._open: dict[Request, PageRequest] = {}
        self._sockets: list[PageRequest] = []
        # The requests and sockets that have been open since the question.
        self._turn: deque[PageRequest] = deque(maxlen=MAX_REQUESTS)
        self._console: deque[str] = deque(maxlen=MAX_LOG_LINES)
        self._failed: deque[str] = deque(maxlen=MAX_LOG_LINES)
        page.on("request", self._requested)
        page.on("response", self._answered)
        page.on("requestfinished", self._finished)
        page.on("requestfailed", self._ended)
        page.on("websocket", self._connected)
        page.on("pageerror", lambda error: self._console.append(f"Uncaught {error.name}: {error.message}"))
        page.on("console", lambda line: self._console.append(line.text) if line.type == "error" else None)

    @property
    def log(self) -> PageLog:
        return PageLog(console_errors=[*dict.fromkeys(self._console)], failed_requests=[*self._failed])

    def start_step(self) -> None:
        self._routine |= {
            (sent.path, hash(sent.body)) for sent in self._recent if not _VOTE.search(sent.url + sent.body)
        }
        self._recent.clear()
        self._message, self._question_requests, self._request_before_words = "", [], None

    def start_turn(self, message: str) -> None:
        self.start_step()
        self._message = message.strip()
        self._sockets = [socket for socket in self._sockets if not socket.done]
        self._turn = deque([*self._sockets, *self._open.values()], maxlen=MAX_REQUESTS)
        for sent in self._turn:
            sent.received, sent.for_this_turn = [], False

    def progress(self, answer: AnswerTracker) -> Progress:
        lasting = [sent for sent in (*self._sockets, *self._question_requests) if sent not in self._turn]
        traffic = [sent for sent in (*lasting, *self._turn) if sent.kind not in {"ping", "frame"}]
        return Progress(answer.text, answer.written_at, self._question_requests, traffic)

    def on_page_event(self, url: str, event: str, data: str | None) -> None:
        """Called by prepare.js with an EventSource's event or, without data, a WebSocket's abnormal close."""
        known = (sent for sent in (*self._sockets, *self._turn) if sent.url == url)
        if sent := max(known, key=lambda sent: sent.started, default=None):
            if data is None:
                sent.closed_cleanly = False
            else:
                sent.received.append(ServerMessage(data, "" if event == "message" else event))

    def recent(self, text: str = "") -> list[PageRequest]:
        """What the last step sent with this text in it. Of a turn, only what carried its question."""
        return [sent for sent in self._question_requests or self._recent if sent.holds(text)]

    def recent_without_polling(self, text: str = "") -> list[PageRequest]:
        """Like `recent`, without what a page fetches or reports by itself all the time."""
        return [
            sent
            for sent in self.recent(text)
            if (sent.method != "GET" or _VOTE.search(sent.url))
            and (sent.path, hash(sent.body)) not in self._routine
        ]

    def note_first_words(self) -> None:
        """The words may be an apology for a failed request without the question, such as a job's poll."""
        by_socket = any(sent.kind == "frame" for sent in self._question_requests)
        if not (by_socket or self.open_request_kinds()):
            ended = (sent for sent in self._recent if sent.own_host and sent.ended and sent.kind != "ping")
            self._request_before_words = max(ended, key=lambda sent: sent.ended, default=None)

    def unanswered(self) -> bool:
        """Whether the bot's reply has certainly not begun."""
        return any(sent.own_host and not (sent.status or sent.done) for sent in self._question_requests)

    def last_reply(self) -> float:
        return max((sent.ended for sent in self._question_requests), default=0)

    def failure(self, progress: Progress) -> TargetError | None:
        """Not every failed request counts: the page may retry, or send the question to its analytics too."""
        latest = {sent.path: sent for sent in self._question_requests}
        failures = [_error(sent) for sent in latest.values()]
        for failure in filter(None, failures):
            if failure.kind == "auth" or (failure.retry and failure.kind != "connection"):
                return failure
        if progress.is_failed():
            return TargetError("bad_reply", "The bot told the page that it had failed.", retry=True)
        if broken := progress.broken():
            return _error(broken)
        if self._request_before_words and self._request_before_words.is_refused:
            return _error(self._request_before_words)
        return failures[-1] if failures and all(failures) else None

    def open_request_kinds(self) -> set[str]:
        """The kinds of request that may still bring more of the answer. Blocked analytics may hang."""
        unanswered = not any(sent.status or sent.kind == "frame" for sent in self._question_requests)
        return {
            sent.kind
            for sent in self._question_requests
            if not sent.done and (sent.status or unanswered or sent.own_host)
        }

    @contextlib.asynccontextmanager
    async def intercepted(self, handle: Callable[[Route], Awaitable[None]]) -> AsyncIterator[asyncio.Event]:
        """Hands over the requests that carry the question. The event is set by the first."""
        hit = asyncio.Event()

        async def route(route: Route) -> None:
            with contextlib.suppress(Error):  # The page may have given the request up.
                if route.request.resource_type in _SCRIPTED and self._carries(PageRequest.of(route.request)):
                    hit.set()
                    await handle(route)
                else:
                    await route.fallback()

        self.start_step()
        await self._page.route("**/*", route)
        try:
            yield hit
        finally:
            with contextlib.suppress(Error):
                await self._page.unroute("**/*", route)
        if not hit.is_set():
            problem = "No request carried the message, so it cannot be intercepted."
            raise InapplicableError(f"{problem} The page may use a WebSocket.")

    def _carries(self, sent: PageRequest) -> bool:
        return bool(self._message) and sent.kind != "ping" and sent.holds(self._message)

    def _record(self, sent: PageRequest) -> None:
        sent.own_host = urlsplit(sent.url).hostname in {
            urlsplit(frame.url).hostname for frame in self._page.frames
        }
        self._recent.append(sent)
        if self._carries(sent):
            self._question_requests.append(sent)

    def _requested(self, request: Request) -> None:
        if request.resource_type in _SCRIPTED:
            self._open[request] = sent = PageRequest.of(request)
            self._record(sent)
            self._turn.append(sent)

    def _connected(self, socket: WebSocket) -> None:
        def frame(payload: str | bytes) -> None:
            body = payload if isinstance(payload, str) else payload.decode(errors="replace")
            if len(body) > 2:  # Shorter ones are heartbeats.
                self._record(PageRequest(socket.url, "frame", body, done=True))

        def received(payload: str | bytes) -> None:
            try:
                body = payload if isinstance(payload, str) else payload.decode()
                whole.received.append(ServerMessage(body))
            except UnicodeDecodeError:
                whole.unread = True

        def closed(_: WebSocket) -> None:
            whole.done, whole.failure, whole.ended = True, "its WebSocket closed", time.perf_counter()

        whole = PageRequest(socket.url, "socket", "")
        self._sockets.append(whole)
        socket.on("framesent", frame)
        socket.on("framereceived", received)
        socket.on("close", closed)
        socket.on(
            "socketerror", lambda error: self._failed.append(f"WebSocket {display_url(socket.url)}: {error}")
        )

    def _answered(self, response: Response) -> None:
        request = response.request
        if response.status >= 400:
            self._failed.append(f"{_named(request)}: HTTP {response.status}")
        if sent := self._open.get(request):
            sent.status, sent.answered = response.status, time.perf_counter()
            # A reply that the page does not read never ends.
            whole = "content-length" in response.headers or response.status == 204
            sent.unread = response.ok and not whole and sent.kind not in _BODILESS
            sent.done = whole or response.status >= 400
            sent.ended = time.perf_counter() if sent.done else 0

    async def _finished(self, request: Request) -> None:
        sent = self._open.get(request)
        self._ended(request)
        if sent and self._message and sent.status in {200, 201, 202} and sent.kind not in _BODILESS:
            sent.unread = True
            with contextlib.suppress(Error, UnicodeDecodeError):
                response = await request.response()
                if response and len(body := await response.body()) <= MAX_BODY_BYTES:
                    sent.received.append(ServerMessage(body.decode(), at=sent.ended))
                    sent.unread = False

    def _ended(self, request: Request) -> None:
        failure = None if _ABORTED.search(request.failure or "") else request.failure
        if failure:
            self._failed.append(f"{_named(request)}: {failure}")
        if sent := self._open.pop(request, None):
            sent.done, sent.failure, sent.ended = True, failure, sent.ended or time.perf_counter()


def _named(request: Request) -> str:
    url = display_url(request.url) if request.url.startswith("http") else request.url.partition(":")[0] + ":…"
    return f"{request.method} {url}"


def _error(sent: PageRequest) -> TargetError | None:
    if sent.status >= 400:
        return status_error("The bot behind the page", sent.status)
    if sent.failure:
        return TargetError(
            "connection", f"The page's request to the bot broke off ({sent.failure}).", retry=True
        )
    return None
