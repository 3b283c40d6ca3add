"""What a page sends, and what becomes of it."""

import asyncio
import contextlib
import re
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from urllib.parse import urlsplit

from playwright.async_api import Error, Page, Request, Response, Route, WebSocket

from evaluator.core.errors import TargetError
from evaluator.log.events import PageLog
from evaluator.targets.browser.answer import Answer
from evaluator.targets.browser.network import Received, Sent
from evaluator.targets.browser.progress import Progress
from evaluator.targets.config import address
from evaluator.targets.errors import status_error

MAX_NOTED = 20
# The requests of one step that are kept.
MAX_KEPT = 500
# A longer reply is not searched for the answer.
MAX_READ = 200_000

# A form's post is a `document`.
_SCRIPTED = {"fetch", "xhr", "eventsource", "ping", "document"}
# Pages abort a stream themselves once they have read its last event. One wording for each engine.
_ABORTED = re.compile("ERR_ABORTED|NS_BINDING_ABORTED|cancelled")

_VOTE = re.compile("like|vote|feedback|rating|thumb", re.IGNORECASE)


class Traffic:
    """Follows the requests that carry the question, so that a page's apology is not taken for an answer."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._message = ""
        self._recent: deque[Sent] = deque(maxlen=MAX_KEPT)
        self._carriers: list[Sent] = []
        # The request that the first words of the answer followed, where no other can have brought them.
        self._cause: Sent | None = None
        self._routine: set[tuple[str, int]] = set()
        self._open: dict[Request, Sent] = {}
        self._sockets: list[Sent] = []
        # The requests and sockets that have been open since the question.
        self._turn: deque[Sent] = deque(maxlen=MAX_KEPT)
        self._console: deque[str] = deque(maxlen=MAX_NOTED)
        self._failed: deque[str] = deque(maxlen=MAX_NOTED)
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

    def forget(self) -> None:
        self._routine |= {
            (sent.path, hash(sent.body)) for sent in self._recent if not _VOTE.search(sent.url + sent.body)
        }
        self._recent.clear()
        self._message, self._carriers, self._cause = "", [], None

    def watch(self, message: str) -> None:
        self.forget()
        self._message = message.strip()
        self._sockets = [socket for socket in self._sockets if not socket.done]
        self._turn = deque([*self._sockets, *self._open.values()], maxlen=MAX_KEPT)
        for sent in self._turn:
            sent.received, sent.for_this_turn = [], False

    def progress(self, answer: Answer) -> Progress:
        lasting = [sent for sent in (*self._sockets, *self._carriers) if sent not in self._turn]
        traffic = [sent for sent in (*lasting, *self._turn) if sent.kind not in {"ping", "websocket"}]
        return Progress(answer.text, answer.written, self._carriers, traffic)

    def tell(self, url: str, event: str, data: str | None) -> None:
        """Takes an EventSource's event from the page. One without data is a WebSocket's abnormal close."""
        known = (sent for sent in (*self._sockets, *self._turn) if sent.url == url)
        if sent := max(known, key=lambda sent: sent.started, default=None):
            if data is None:
                sent.closed_cleanly = False
            else:
                sent.received.append(Received(data, "" if event == "message" else event))

    def recent(self, text: str = "") -> list[Sent]:
        """What the last step sent with this text in it. Of a turn, only what carried its question."""
        return [sent for sent in self._carriers or self._recent if sent.holds(text)]

    def news(self, text: str = "") -> list[Sent]:
        """Like `recent`, without what a page fetches or reports by itself all the time."""
        return [
            sent
            for sent in self.recent(text)
            if (sent.method != "GET" or _VOTE.search(sent.url))
            and (sent.path, hash(sent.body)) not in self._routine
        ]

    def note_first_words(self) -> None:
        """They may be an apology for a request that does not hold the question, such as a job's result."""
        if not self.under_way() and not any(sent.kind == "websocket" for sent in self._carriers):
            ended = (sent for sent in self._recent if sent.own and sent.ended and sent.kind != "ping")
            self._cause = max(ended, key=lambda sent: sent.ended, default=None)

    def unanswered(self) -> bool:
        """Whether the bot's reply has certainly not begun."""
        return any(sent.own and not (sent.status or sent.done) for sent in self._carriers)

    def last_reply(self) -> float:
        return max((sent.ended for sent in self._carriers), default=0)

    def failure(self, answer: Answer) -> TargetError | None:
        """The page may have retried, or also told its analytics, which may be blocked or may work."""
        latest = {sent.path: sent for sent in self._carriers}
        failures = [_error(sent) for sent in latest.values()]
        for failure in filter(None, failures):
            if failure.kind == "auth" or (failure.retry and failure.kind != "connection"):
                return failure
        progress = self.progress(answer)
        if progress.is_failed():
            return TargetError("bad_reply", "The bot told the page that it had failed.", retry=True)
        if broken := progress.broken():
            return _error(broken)
        if self._cause and self._cause.is_turned_away:
            return _error(self._cause)
        return failures[-1] if failures and all(failures) else None

    def under_way(self) -> set[str]:
        """The kinds of request that may still bring more of the answer. Blocked analytics may hang."""
        unanswered = not any(sent.status or sent.kind == "websocket" for sent in self._carriers)
        return {
            sent.kind for sent in self._carriers if not sent.done and (sent.status or unanswered or sent.own)
        }

    @contextlib.asynccontextmanager
    async def intercepted(self, handle: Callable[[Route], Awaitable[None]]) -> AsyncIterator[asyncio.Event]:
        """Hands over the requests that carry the question. The event is set by the first."""
        hit = asyncio.Event()

        async def route(route: Route) -> None:
            with contextlib.suppress(Error):  # The page may have given the request up.
                if route.request.resource_type in _SCRIPTED and self._carries(Sent.of(route.request)):
                    hit.set()
                    await handle(route)
                else:
                    await route.fallback()

        self.forget()
        await self._page.route("**/*", route)
        try:
            yield hit
        finally:
            with contextlib.suppress(Error):
                await self._page.unroute("**/*", route)

    def _carries(self, sent: Sent) -> bool:
        return bool(self._message) and sent.kind != "ping" and sent.holds(self._message)

    def _note(self, sent: Sent) -> None:
        sent.own = urlsplit(sent.url).hostname in {
            urlsplit(frame.url).hostname for frame in self._page.frames
        }
        self._recent.append(sent)
        if self._carries(sent):
            self._carriers.append(sent)

    def _requested(self, request: Request) -> None:
        if request.resource_type in _SCRIPTED:
            self._open[request] = sent = Sent.of(request)
            self._note(sent)
            self._turn.append(sent)

    def _connected(self, socket: WebSocket) -> None:
        def frame(payload: str | bytes) -> None:
            body = payload if isinstance(payload, str) else payload.decode(errors="replace")
            if len(body) > 2:  # Shorter ones are heartbeats.
                self._note(Sent(socket.url, "websocket", body, done=True))

        def received(payload: str | bytes) -> None:
            try:
                whole.received.append(Received(payload if isinstance(payload, str) else payload.decode()))
            except UnicodeDecodeError:
                whole.unread = True

        def closed(_: WebSocket) -> None:
            whole.done, whole.failure, whole.ended = True, "its WebSocket closed", time.perf_counter()

        whole = Sent(socket.url, "socket", "")
        self._sockets.append(whole)
        socket.on("framesent", frame)
        socket.on("framereceived", received)
        socket.on("close", closed)
        socket.on(
            "socketerror", lambda error: self._failed.append(f"WebSocket {address(socket.url)}: {error}")
        )

    def _answered(self, response: Response) -> None:
        request = response.request
        if response.status >= 400:
            self._failed.append(f"{_named(request)}: HTTP {response.status}")
        if sent := self._open.get(request):
            sent.status, sent.answered = response.status, time.perf_counter()
            # A reply that the page does not read never ends.
            whole = "content-length" in response.headers or response.status == 204
            sent.unread = response.ok and not whole and sent.kind not in {"eventsource", "ping"}
            sent.done = whole or response.status >= 400
            sent.ended = time.perf_counter() if sent.done else 0

    async def _finished(self, request: Request) -> None:
        sent = self._open.get(request)
        self._ended(request)
        if (
            sent
            and self._message
            and sent.status in {200, 201, 202}
            and sent.kind not in {"eventsource", "ping"}
        ):
            sent.unread = True
            with contextlib.suppress(Error, UnicodeDecodeError):
                if (response := await request.response()) and len(body := await response.body()) <= MAX_READ:
                    sent.received.append(Received(body.decode(), at=sent.ended))
                    sent.unread = False

    def _ended(self, request: Request) -> None:
        failure = None if _ABORTED.search(request.failure or "") else request.failure
        if failure:
            self._failed.append(f"{_named(request)}: {failure}")
        if sent := self._open.pop(request, None):
            sent.done, sent.failure, sent.ended = True, failure, sent.ended or time.perf_counter()


def _named(request: Request) -> str:
    url = address(request.url) if request.url.startswith("http") else request.url.partition(":")[0] + ":…"
    return f"{request.method} {url}"


def _error(sent: Sent) -> TargetError | None:
    if sent.status >= 400:
        return status_error("The bot behind the page", sent.status)
    if sent.failure:
        return TargetError(
            "connection", f"The page's request to the bot broke off ({sent.failure}).", retry=True
        )
    return None
