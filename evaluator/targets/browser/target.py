"""One browser for a suite, and a fresh context for each conversation."""

import asyncio
import contextlib
from collections.abc import Mapping
from typing import Any

from playwright.async_api import Browser, Playwright

from evaluator.core.secrets import Redactor
from evaluator.targets.browser import engines
from evaluator.targets.browser.chat import Experience
from evaluator.targets.browser.settings import BrowserSettings
from evaluator.targets.browser.visit import Site, Visit
from evaluator.targets.client import chromium_arguments


class BrowserTarget:
    def __init__(
        self, config: BrowserSettings, timeout: float, session: Any, redact: Redactor, *, headed: bool = False
    ) -> None:
        self._site = Site(config, timeout, session, self._running, Experience(), redact)
        self._headed = headed
        self._lock = asyncio.Lock()
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None

    def converse(self, fields: Mapping[str, Any]) -> Visit:
        return Visit(self._site, fields)

    async def close(self) -> None:
        # After Ctrl-C the driver is already gone, and says so with a plain Exception.
        with contextlib.suppress(Exception):
            async with asyncio.timeout(3):
                if self._browser:
                    await self._browser.close()
                if self._playwright:
                    await self._playwright.stop()

    async def _running(self) -> Browser:
        config = self._site.config
        async with self._lock:
            self._playwright = self._playwright or await engines.start_driver()
            if not (self._browser and self._browser.is_connected()):
                arguments = await chromium_arguments(config.url) if config.engine == "chromium" else []
                self._browser = await engines.launch(
                    self._playwright, config.engine, arguments, headed=self._headed
                )
            return self._browser
