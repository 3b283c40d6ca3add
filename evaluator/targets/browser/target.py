"""Starting a browser for a suite, and holding each conversation in a fresh context of it."""

import asyncio
import contextlib
import os
import shutil
import tempfile
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from playwright.async_api import Browser, BrowserContext, Error, Playwright, async_playwright
from playwright.async_api import TimeoutError as PlaywrightTimeout

from evaluator.core.cases import Ask, PageStep, Reply
from evaluator.core.errors import BrowserLostError, PageFailedError, TargetError, describe
from evaluator.core.metrics import milliseconds
from evaluator.core.secrets import Redactor
from evaluator.log.events import Status, Step
from evaluator.targets.base import FailureArtifacts, PendingTurn
from evaluator.targets.browser import actions, steps
from evaluator.targets.browser.chat import ChatPage, Observations
from evaluator.targets.browser.parts import first_line, script
from evaluator.targets.browser.secrets import credentials_among, masked_screenshot
from evaluator.targets.browser.settings import BrowserSettings, Engine
from evaluator.targets.client import chromium_arguments
from evaluator.targets.config import filled_url

CHROMIUM_VARIABLE = "CHATBOT_EVAL_CHROMIUM"

# A page that has frozen never responds, so these calls need limits of their own.
CLOSE_SECONDS = 10
STORAGE_SECONDS = 3

_READ_STORAGE = "[localStorage, sessionStorage].flatMap(storage => Object.entries(storage))"
_FULL_BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
)


def _chromium_paths(headed: bool) -> list[str | None]:
    """Executables to try, in order. None stands for the one that Playwright downloaded."""
    if chosen := os.environ.get(CHROMIUM_VARIABLE):
        return [chosen]
    # The headless shell opens a page for about a tenth of the CPU, but has no window.
    shell = None if headed else shutil.which("chromium-headless-shell")
    full = [found for name in _FULL_BROWSERS if (found := shutil.which(name))]
    return [*([shell] if shell else []), None, *full]


async def start_driver() -> Playwright:
    try:
        return await async_playwright().start()
    except Exception as error:  # Playwright raises a plain Exception here.
        remedy = "Run `python -m playwright --version` to see why; on Linux it needs libatomic1."
        raise TargetError("browser", f"Playwright did not start ({describe(error)}). {remedy}") from None


async def launch(
    playwright: Playwright, engine: Engine = "chromium", arguments: Sequence[str] = (), *, headed: bool
) -> Browser:
    failures = []
    for executable in _chromium_paths(headed) if engine == "chromium" else [None]:
        try:
            return await playwright[engine].launch(
                executable_path=executable,
                args=arguments,
                headless=not headed,
                handle_sigint=False,
                handle_sigterm=False,
            )
        except Error as error:
            name = Path(executable).name if executable else "Playwright's own"
            failures.append(f"{name}: {error.message.splitlines()[0]}")
    remedy = f"Run `playwright install --with-deps {engine}`"
    remedy += f", or set {CHROMIUM_VARIABLE} to the browser's path" if engine == "chromium" else ""
    remedy += ". `--headed` also needs a display" if headed else ""
    raise TargetError("browser", f"Could not start {engine}. {remedy}. ({'; '.join(failures)})")


class BrowserTarget:
    def __init__(
        self, config: BrowserSettings, timeout: float, session: Any, redact: Redactor, *, headed: bool = False
    ) -> None:
        """`session` is Playwright's storage state."""
        self.config = config
        self.timeout = timeout
        self.session = session
        self.redact = redact
        self.observations = Observations()
        self._headed = headed
        self._lock = asyncio.Lock()
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None

    def converse(self, fields: Mapping[str, Any]) -> "PageConversation":
        return PageConversation(self, fields)

    async def close(self) -> None:
        # After Ctrl-C the driver is already gone, and says so with a plain Exception.
        with contextlib.suppress(Exception):
            async with asyncio.timeout(3):
                if self._browser:
                    await self._browser.close()
                if self._playwright:
                    await self._playwright.stop()

    async def browser(self) -> Browser:
        """Starts it for the first conversation, and again after a crash."""
        config = self.config
        async with self._lock:
            self._playwright = self._playwright or await start_driver()
            if not (self._browser and self._browser.is_connected()):
                arguments = await chromium_arguments(config.url) if config.engine == "chromium" else []
                self._browser = await launch(self._playwright, config.engine, arguments, headed=self._headed)
            return self._browser


class PageConversation:
    """A Conversation that is also a Page. The page is opened on first use."""

    def __init__(self, target: BrowserTarget, fields: Mapping[str, Any]) -> None:
        # Opening the page and setting it up, for the log.
        self._steps: list[Step] = []
        self._target = target
        self.evidence = target.config.evidence
        self._fields = fields
        self._browser: Browser | None = None
        self._context: BrowserContext | None = None
        self._chat: ChatPage | None = None
        self._tracing = False

    def pop_steps(self) -> list[Step]:
        taken, self._steps = self._steps, []
        return taken

    async def send(self, ask: Ask) -> Reply:
        async with self._chat_page(message=ask.message, context=ask.joined_context) as chat:
            await self._enter(chat)
        async with self._chat_page() as chat:
            return await chat.ask(ask.message)

    async def perform(self, step: PageStep) -> PendingTurn | None:
        async with self._chat_page() as chat:
            # A step for any page may be part of a login. But if the chat is there, it may be meant for that.
            needs_chat = actions.DEFINITIONS[step.wording].needs_chat
            if needs_chat or (step.role != "leaves" and await chat.shows_chat()):
                await self._enter(chat)
        async with self._chat_page() as chat:
            turn = await _run_step(chat, step)
        if turn is None:
            return None

        async def finish() -> Reply:
            async with self._chat_page():
                return await turn.finish()

        return PendingTurn(turn.question, finish)

    async def give_feedback(self, vote: str) -> None:
        async with self._chat_page() as chat:
            await actions.give_feedback(chat, vote)

    async def fact_check_score(self) -> tuple[float, str]:
        async with self._chat_page() as chat:
            return await actions.fact_check_score(chat)

    async def wait_for_extras(self, reply: Reply, part: str, number: int) -> Reply:
        async with self._chat_page() as chat:

            async def enough() -> bool:
                nonlocal reply
                reply = await chat.with_extras(reply)
                return len(getattr(reply, part)) >= number

            await chat.parts.wait_until(enough, max(0, self._target.config.wait - chat.answer.unchanged_for))
            return reply

    async def selector_hint(self, part: str) -> str:
        async with self._chat_page() as chat:
            return "" if await chat.parts.all(part).count() else await chat.parts.no_match_message(part)

    async def failure_artifacts(self) -> FailureArtifacts:
        if not (self._chat and self._context):
            return FailureArtifacts()
        trace, log = None, self._chat.traffic.log
        if self._tracing:
            with contextlib.suppress(Error, TimeoutError, OSError), tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "trace.zip")
                await asyncio.wait_for(self._context.tracing.stop(path=path), CLOSE_SECONDS)
                trace = await asyncio.to_thread(path.read_bytes)
        knows_secrets = await self._collect_credentials()
        screenshot = await masked_screenshot(self._chat.page, self._target.redact) if knows_secrets else None
        return FailureArtifacts(screenshot, trace, log)

    async def close(self) -> None:
        with contextlib.suppress(Error, TimeoutError):
            if self._context:
                await asyncio.wait_for(self._context.close(), CLOSE_SECONDS)

    @contextlib.asynccontextmanager
    async def _chat_page(self, **values: str) -> AsyncIterator[ChatPage]:
        try:
            chat = self._chat or await self._open(values)
            async with self._freeze_timeout():
                yield chat
        except TimeoutError:
            raise TargetError("timeout", "The page stopped responding.", retry=True) from None
        except (Error, TargetError) as error:
            raise await self._translated(error) from None
        finally:
            if not ((task := asyncio.current_task()) and task.cancelling()):
                await self._collect_credentials()

    async def _collect_credentials(self) -> bool:
        """Any step may log in or renew a token. Returns False if the page could not be read."""
        if not (self._chat and self._context):
            return False
        cookies: list[tuple[str, str]] = []
        stored: list[tuple[str, str]] = []
        try:
            async with asyncio.timeout(STORAGE_SECONDS):
                cookies = [(cookie["name"], cookie["value"]) for cookie in await self._context.cookies()]
                for frame in self._chat.page.frames:
                    with contextlib.suppress(Error):  # A sandboxed frame has no storage.
                        stored += await frame.evaluate(_READ_STORAGE) if frame.url else []
        except (Error, TimeoutError):
            return False
        finally:
            self._target.redact.add(*credentials_among(cookies, stored))
        return True

    async def _enter(self, chat: ChatPage) -> None:
        if not chat.entered:
            async with self._timed("find the chat"):
                await chat.enter()

    def _freeze_timeout(self) -> asyncio.Timeout:
        """Longer than the waits inside ChatPage, whose messages say more. It only catches a frozen page."""
        return asyncio.timeout(self._target.timeout + self._target.config.wait + 2)

    async def _translated(self, error: Error | TargetError) -> Exception:
        if isinstance(error, PlaywrightTimeout):
            return PageFailedError("The element is missing, disabled or covered by another.")
        await asyncio.sleep(0.1)  # Playwright may report a crash after the errors that it causes.
        if self._browser and not self._browser.is_connected():
            return BrowserLostError("browser", "The browser crashed.", retry=True)
        if isinstance(error, TargetError):
            return error
        return TargetError("browser", f"The browser failed: {first_line(error)}", retry=True)

    async def _open(self, values: Mapping[str, str]) -> ChatPage:
        config, target = self._target.config, self._target
        self._browser = await target.browser()
        async with self._timed("open the page"):
            width, height = config.viewport
            self._context = context = await self._browser.new_context(
                viewport={"width": width, "height": height},
                locale=config.locale,
                storage_state=target.session,
            )
            context.set_default_timeout(config.wait * 1000)
            await context.add_init_script(script("prepare"))
            page = await context.new_page()
            page.on("dialog", lambda dialog: dialog.accept())
            self._chat = chat = ChatPage(page, config, target.timeout, target.observations, target.redact)
            await page.expose_function("chatbotEvalReport", chat.traffic.on_page_event)
            fields = {"message": "", "context": "", **self._fields, **values, "history": []}
            await chat.go_to(filled_url(config.url, fields))
        for step in map(steps.parse_required, config.setup):
            async with self._timed(f"setup: {step.text}"):
                try:
                    await _run_step(chat, step)
                except (PageFailedError, PlaywrightTimeout) as error:
                    problem = f"The setup step `{step.text}` failed. {first_line(error)}"
                    raise TargetError("browser", problem) from None
            # The next step may leave the origin that holds them.
            await self._collect_credentials()
        # Tracing starts after the setup, so that the trace holds no password.
        if config.trace:
            await context.tracing.start(screenshots=True, snapshots=True)
            self._tracing = True
        return chat

    @contextlib.asynccontextmanager
    async def _timed(self, name: str) -> AsyncIterator[None]:
        started = time.perf_counter()
        status: Status = "errored"
        try:
            async with self._freeze_timeout():
                yield
            status = "passed"
        finally:
            took = milliseconds(time.perf_counter() - started)
            self._steps.append(Step(name=name, status=status, duration_ms=took))


async def _run_step(chat: ChatPage, step: PageStep) -> PendingTurn | None:
    if step.role != "verifies":
        chat.traffic.start_step()
    definition = actions.DEFINITIONS[step.wording]
    turn: PendingTurn | None = await definition.action(chat, **definition.fixed, **dict(step.arguments))
    return turn
