"""Asking a question on a chat page, and knowing when the answer is complete."""

import asyncio
import json
import time
from dataclasses import dataclass
from urllib.parse import unquote_plus

from playwright.async_api import Locator, Page, Request, Response
from playwright.async_api import TimeoutError as PlaywrightTimeout

from evaluator.core.cases import Reply
from evaluator.core.errors import TargetError
from evaluator.targets.config import BrowserConfig
from evaluator.targets.transport import status_error

POLL = 0.05
# Even with a busy indicator the text must rest briefly: pages hide it a frame before the last words.
REST = 0.25
# A loaded page that has not shown an element by now is not going to.
FIND = 15.0


@dataclass(frozen=True)
class _View:
    """The texts on the page at one moment."""

    messages: list[str]
    errors: list[str]
    busy: bool


class ChatPage:
    def __init__(self, page: Page, config: BrowserConfig) -> None:
        self._page = page
        self._selectors = config.selectors
        self._rest = REST if config.selectors.busy else config.settle
        self._traffic = _Traffic(page)

    async def wait_until_ready(self, deadline: float) -> None:
        """Let a greeting finish, so that it is not taken for the first answer."""
        await self._find("input", deadline)
        seen, since = await self._look(), time.perf_counter()
        while time.perf_counter() < deadline and (seen.busy or time.perf_counter() - since < REST):
            await asyncio.sleep(POLL)
            if (view := await self._look()) != seen:
                seen, since = view, time.perf_counter()

    async def ask(self, message: str, deadline: float) -> Reply:
        box = await self._find("input", deadline)
        before = await self._look()
        await self._mark_old(self._selectors.sources, self._selectors.follow_ups)
        self._traffic.watch(message)
        try:
            await box.fill(message, timeout=_ms_until(deadline))
            if self._selectors.send:
                await (await self._find("send", deadline)).click(timeout=_ms_until(deadline))
            else:
                await box.press("Enter", timeout=_ms_until(deadline))
        except PlaywrightTimeout:
            problem = "The page did not take the message: its input or send button is disabled or covered."
            raise TargetError("browser", problem) from None
        text, first_text, latency = await self._answer(before, deadline)
        return Reply(
            text=text,
            latency=latency,
            first_text=first_text,
            sources=tuple(await self._new_texts(self._selectors.sources)),
            follow_ups=tuple(await self._new_texts(self._selectors.follow_ups)),
        )

    async def _answer(self, before: _View, deadline: float) -> tuple[str, float, float]:
        """Complete means a new, non-empty message and no busy indicator; either alone misleads."""
        started = changed = time.perf_counter()
        first_text: float | None = None
        seen, text = before, ""
        while (now := time.perf_counter()) < deadline:
            view = await self._look()
            if view != seen:
                seen, changed = view, now
                text = "\n\n".join(filter(None, view.messages[len(before.messages) :]))
            if text and first_text is None:
                first_text = now - started
            resting = not view.busy and now - changed >= self._rest
            if resting and (failure := self._traffic.failure()):
                raise failure
            if resting and (errors := view.errors[len(before.errors) :]):
                raise TargetError("bad_reply", f"The page shows an error: {errors[-1]}", retry=True)
            if resting and text and first_text is not None:
                return text, first_text, changed - started
            await asyncio.sleep(POLL)
        raise self._traffic.failure() or TargetError("timeout", self._why_late(seen, text), retry=True)

    def _why_late(self, view: _View, text: str) -> str:
        if view.busy:
            return f"The page was still busy (`{self._selectors.busy}`) at the end of `run.timeout`."
        if text:
            return "The answer was still changing at the end of `run.timeout`."
        selector = self._selectors.message
        return f"No new message matched `{selector}` within `run.timeout`. Check `selectors.message`."

    def _visible(self, selector: str) -> Locator:
        return self._page.locator(selector).filter(visible=True)

    async def _find(self, part: str, deadline: float) -> Locator:
        selector = getattr(self._selectors, part)
        element = self._visible(selector).first
        try:
            await element.wait_for(timeout=min(_ms_until(deadline), FIND * 1000))
        except PlaywrightTimeout:
            problem = f"Nothing visible on the page matches `{selector}`. Check `selectors.{part}`."
            raise TargetError("browser", problem) from None
        return element

    async def _look(self) -> _View:
        busy, error = self._selectors.busy, self._selectors.error
        is_busy = bool(busy and await self._visible(busy).count())
        messages = await self._page.locator(self._selectors.message).all_inner_texts()
        errors = await self._visible(error).all_inner_texts() if error else []
        return _View([message.strip() for message in messages], errors, is_busy)

    async def _mark_old(self, *selectors: str | None) -> None:
        """Pages either add to these lists or replace them, so counting cannot tell what is new."""
        for selector in filter(None, selectors):
            script = "all => all.forEach(one => { one.chatbotEvalSeen = one.textContent })"
            await self._page.locator(selector).evaluate_all(script)

    async def _new_texts(self, selector: str | None) -> list[str]:
        if not selector:
            return []
        script = (
            "all => all.filter(one => one.chatbotEvalSeen !== one.textContent).map(one => one.textContent)"
        )
        texts: list[str] = await self._page.locator(selector).evaluate_all(script)
        return list(dict.fromkeys(text.strip() for text in texts if text.strip()))


class _Traffic:
    """Follows the requests that carry the question, so that a page's apology is not taken for an answer."""

    def __init__(self, page: Page) -> None:
        self._spellings: set[str] = set()
        self._requests: dict[Request, TargetError | None] = {}
        page.on("request", self._sent)
        page.on("response", self._answered)
        page.on("requestfailed", self._dropped)

    def watch(self, message: str) -> None:
        message = message.strip()
        in_form = message.replace("\n", "\r\n")
        self._spellings = {message, in_form, json.dumps(message, ensure_ascii=False)[1:-1]} - {""}
        self._requests = {}

    def failure(self) -> TargetError | None:
        """The page may have retried, or also told its analytics, which may be blocked or may work."""
        latest = {request.url.partition("?")[0]: failure for request, failure in self._requests.items()}
        failures = list(latest.values())
        for failure in filter(None, failures):
            if failure.retry and failure.kind != "connection":
                return failure
        return failures[-1] if failures and all(failures) else None

    def _sent(self, request: Request) -> None:
        if request.resource_type in {"fetch", "xhr", "eventsource"}:
            content = request.url.partition("?")[2] + (request.post_data_buffer or b"").decode(
                errors="replace"
            )
            if any(text in content or text in unquote_plus(content) for text in self._spellings):
                self._requests[request] = None

    def _answered(self, response: Response) -> None:
        if response.request in self._requests and response.status >= 400:
            self._requests[response.request] = status_error("The bot behind the page", response.status)

    def _dropped(self, request: Request) -> None:
        # Pages abort a stream themselves once they have read its last event.
        if request in self._requests and request.failure != "net::ERR_ABORTED":
            problem = f"The page's request to the bot broke off ({request.failure})."
            self._requests[request] = TargetError("connection", problem, retry=True)


def _ms_until(deadline: float) -> float:
    return max(1.0, (deadline - time.perf_counter()) * 1000)
