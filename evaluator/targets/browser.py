"""A bot behind a chat page: one browser, and a fresh context for each conversation."""

import asyncio
import contextlib
import time
from collections.abc import Mapping
from typing import Any

from playwright.async_api import Browser, BrowserContext, Error, Page, Playwright

from evaluator.core import templates
from evaluator.core.cases import Reply
from evaluator.core.errors import TargetError
from evaluator.targets import chromium, gateway
from evaluator.targets.chat_page import ChatPage
from evaluator.targets.config import BrowserConfig, address
from evaluator.targets.http import url_part
from evaluator.targets.transport import status_error


class BrowserTarget:
    def __init__(self, config: BrowserConfig, timeout: float, *, headed: bool = False) -> None:
        self.config = config
        self.timeout = timeout
        self._headed = headed
        self._lock = asyncio.Lock()
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None

    def converse(self, fields: Mapping[str, Any]) -> "BrowserConversation":
        return BrowserConversation(self, fields)

    async def new_context(self) -> BrowserContext:
        async with self._lock:
            self._playwright = self._playwright or await chromium.start_driver()
            if not (self._browser and self._browser.is_connected()):
                arguments = await gateway.chromium_arguments(self.config.url)
                self._browser = await chromium.launch(self._playwright, arguments, headed=self._headed)
        return await self._browser.new_context(viewport={"width": 1100, "height": 750})

    async def close(self) -> None:
        # After Ctrl-C the driver is already gone, and says so with a plain Exception.
        with contextlib.suppress(Exception):
            async with asyncio.timeout(3):
                if self._browser:
                    await self._browser.close()
                if self._playwright:
                    await self._playwright.stop()


class BrowserConversation:
    def __init__(self, target: BrowserTarget, fields: Mapping[str, Any]) -> None:
        self._target = target
        self._fields = fields
        self._context: BrowserContext | None = None
        self._page: Page | None = None
        self._chat: ChatPage | None = None

    async def send(self, message: str, context: str) -> Reply:
        try:
            self._chat = self._chat or await self._open({"message": message, "context": context})
            deadline = time.perf_counter() + self._target.timeout
            # The page's own waits explain a timeout better; this one catches a frozen page.
            async with asyncio.timeout(self._target.timeout + 2):
                return await self._chat.ask(message, deadline)
        except TimeoutError:
            raise TargetError("timeout", "The page stopped responding.", retry=True) from None
        except Error as error:
            raise TargetError("browser", f"The browser failed: {_first_line(error)}", retry=True) from None

    async def screenshot(self) -> bytes | None:
        with contextlib.suppress(Error):
            if self._page:
                return await self._page.screenshot(timeout=5000)
        return None

    async def close(self) -> None:
        with contextlib.suppress(Error):
            if self._context:
                await self._context.close()

    async def _open(self, values: Mapping[str, Any]) -> ChatPage:
        config = self._target.config
        self._context = await self._target.new_context()
        page = await self._context.new_page()
        url = templates.fill_text(config.url, {**self._fields, **values, "history": []}, url_part)
        try:
            response = await page.goto(url, timeout=self._target.timeout * 1000)
        except Error as error:
            problem = (
                f"Could not open {address(config.url)}. {gateway.advice(config.url)} ({_first_line(error)})"
            )
            raise TargetError("unreachable", problem, retry=True) from None
        self._page = page
        if response and response.status >= 400:
            raise status_error("The chat page", response.status)
        chat = ChatPage(page, config)
        await chat.wait_until_ready(time.perf_counter() + self._target.timeout)
        return chat


def _first_line(error: Error) -> str:
    return error.message.partition("\n")[0]
