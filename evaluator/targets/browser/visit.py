"""One conversation on a chat page, from opening it to what is kept of a failure."""

import asyncio
import contextlib
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.async_api import Browser, BrowserContext, Error
from playwright.async_api import TimeoutError as PlaywrightTimeout

from evaluator.core.cases import Ask, Evidence, PageStep, Reply
from evaluator.core.errors import BrowserLostError, PageFailedError, TargetError
from evaluator.core.metrics import milliseconds
from evaluator.core.secrets import Redactor
from evaluator.log.events import Status, Step
from evaluator.targets.base import FailureArtifacts, PendingTurn
from evaluator.targets.browser import steps
from evaluator.targets.browser.chat import ChatPage, Experience
from evaluator.targets.browser.parts import first_line
from evaluator.targets.browser.screenshot import masked_screenshot
from evaluator.targets.browser.scripts import script
from evaluator.targets.browser.settings import BrowserSettings
from evaluator.targets.browser.steps import answers
from evaluator.targets.browser.storage import credentials_among
from evaluator.targets.config import filled_url

# For what a page that has frozen never answers.
LAST_WORDS = 10
STORAGE_LIMIT = 3

_STORED = "[localStorage, sessionStorage].flatMap(storage => Object.entries(storage))"


@dataclass(frozen=True)
class Site:
    """What the visits of a suite share."""

    config: BrowserSettings
    timeout: float
    # Playwright's storage state.
    session: Any
    browser: Callable[[], Awaitable[Browser]]
    experience: Experience
    redact: Redactor


class Visit:
    def __init__(self, site: Site, fields: Mapping[str, Any]) -> None:
        self.config = site.config
        # Opening the page and setting it up, for the log.
        self.steps: list[Step] = []
        self._site = site
        self._fields = fields
        self._browser: Browser | None = None
        self._context: BrowserContext | None = None
        self._chat: ChatPage | None = None
        self._tracing = False

    @property  # SHIM
    def page(self) -> "Visit":
        return self

    def pop_steps(self) -> list[Step]:
        taken, self.steps = self.steps, []
        return taken

    def offers(self) -> frozenset[Evidence]:
        return self.config.evidence

    async def send(self, ask: Ask) -> Reply:
        async with self._using(message=ask.message, context=ask.joined_context) as chat:
            await self._enter(chat)
        async with self._using() as chat:
            return await chat.ask(ask.message)

    async def perform(self, step: PageStep) -> PendingTurn | None:
        """Raises PageFailedError if the page is not as the step expects."""
        async with self._using() as chat:
            # Such a step may be a login. Otherwise the chat is opened first, as the step may be meant for it.
            if step.wording not in steps.ANY_PAGE or (step.role != "leaves" and await chat.is_near()):
                await self._enter(chat)
        async with self._using() as chat:
            sending = await _take(chat, step)
        if sending is None:
            return None

        async def finish() -> Reply:
            async with self._using():
                return await sending.finish()

        return PendingTurn(sending.question, finish)

    async def give_feedback(self, vote: str) -> None:
        async with self._using() as chat:
            await answers.give_feedback(chat, vote)

    async def fact_check_score(self) -> tuple[float, str]:
        async with self._using() as chat:
            return await answers.fact_check_score(chat)

    async def wait_for_extras(self, reply: Reply, part: str, number: int) -> Reply:
        """The reply with that many `sources` or `follow_ups`, if they follow its text in time."""
        async with self._using() as chat:

            async def enough() -> bool:
                nonlocal reply
                reply = await chat.with_extras(reply)
                return len(getattr(reply, part)) >= number

            await chat.parts.until(enough, max(0, self.config.wait - chat.answer.rested))
            return reply

    async def selector_hint(self, part: str) -> str:
        """A hint, if the part's selector matches nothing at all."""
        async with self._using() as chat:
            return "" if await chat.parts.all(part).count() else await chat.parts.absence(part)

    async def failure_artifacts(self) -> FailureArtifacts:
        if not (self._chat and self._context):
            return FailureArtifacts()
        trace, log = None, self._chat.traffic.log
        if self._tracing:
            with contextlib.suppress(Error, TimeoutError, OSError), tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "trace.zip")
                await asyncio.wait_for(self._context.tracing.stop(path=path), LAST_WORDS)
                trace = await asyncio.to_thread(path.read_bytes)
        knows_secrets = await self._learn_credentials()
        screenshot = await masked_screenshot(self._chat.page, self._site.redact) if knows_secrets else None
        return FailureArtifacts(screenshot, trace, log)

    shown_score, awaiting, absence = fact_check_score, wait_for_extras, selector_hint  # SHIM
    remains = failure_artifacts  # SHIM

    async def close(self) -> None:
        with contextlib.suppress(Error, TimeoutError):
            if self._context:
                await asyncio.wait_for(self._context.close(), LAST_WORDS)

    @contextlib.asynccontextmanager
    async def _using(self, **values: str) -> AsyncIterator[ChatPage]:
        try:
            chat = self._chat or await self._open(values)
            async with self._unfrozen():
                yield chat
        except TimeoutError:
            raise TargetError("timeout", "The page stopped responding.", retry=True) from None
        except (Error, TargetError) as error:
            raise await self._explained(error) from None
        finally:
            if not ((task := asyncio.current_task()) and task.cancelling()):
                await self._learn_credentials()

    async def _learn_credentials(self) -> bool:
        """Any step may log in or renew a token. Whether the page could be asked."""
        if not (self._chat and self._context):
            return False
        cookies: list[tuple[str, str]] = []
        stored: list[tuple[str, str]] = []
        try:
            async with asyncio.timeout(STORAGE_LIMIT):
                cookies = [(cookie["name"], cookie["value"]) for cookie in await self._context.cookies()]
                for frame in self._chat.page.frames:
                    with contextlib.suppress(Error):  # A sandboxed frame has no storage.
                        stored += await frame.evaluate(_STORED) if frame.url else []
        except (Error, TimeoutError):
            return False
        finally:
            self._site.redact.add(*credentials_among(cookies, stored))
        return True

    async def _enter(self, chat: ChatPage) -> None:
        if not chat.entered:
            async with self._timed("find the chat"):
                await chat.enter()

    def _unfrozen(self) -> asyncio.Timeout:
        """The page's own waits explain a timeout better; this one catches a frozen page."""
        return asyncio.timeout(self._site.timeout + self.config.wait + 2)

    async def _explained(self, error: Error | TargetError) -> Exception:
        if isinstance(error, PlaywrightTimeout):
            return PageFailedError("The element is missing, disabled or covered by another.")
        await asyncio.sleep(0.1)  # The news of a crash may come after the errors that it causes.
        if self._browser and not self._browser.is_connected():
            return BrowserLostError("browser", "The browser crashed.", retry=True)
        if isinstance(error, TargetError):
            return error
        return TargetError("browser", f"The browser failed: {first_line(error)}", retry=True)

    async def _open(self, values: Mapping[str, str]) -> ChatPage:
        config, site = self.config, self._site
        self._browser = await site.browser()
        async with self._timed("open the page"):
            width, height = config.viewport
            self._context = context = await self._browser.new_context(
                viewport={"width": width, "height": height}, locale=config.locale, storage_state=site.session
            )
            context.set_default_timeout(config.wait * 1000)
            await context.add_init_script(script("prepare"))
            page = await context.new_page()
            page.on("dialog", lambda dialog: dialog.accept())
            self._chat = chat = ChatPage(page, config, site.timeout, site.experience, site.redact)
            await page.expose_function("chatbotEvalTell", chat.traffic.tell)
            fields = {"message": "", "context": "", **self._fields, **values, "history": []}
            await chat.go_to(filled_url(config.url, fields))
        for step in config.setup_steps:
            async with self._timed(f"setup: {step.text}"):
                try:
                    await _take(chat, step)
                except (PageFailedError, PlaywrightTimeout) as error:
                    problem = f"The setup step `{step.text}` failed. {first_line(error)}"
                    raise TargetError("browser", problem) from None
            # The next step may leave the origin that holds them.
            await self._learn_credentials()
        # Only now, so that the trace does not hold what the setup typed.
        if config.trace:
            await context.tracing.start(screenshots=True, snapshots=True)
            self._tracing = True
        return chat

    @contextlib.asynccontextmanager
    async def _timed(self, name: str) -> AsyncIterator[None]:
        started = time.perf_counter()
        status: Status = "errored"
        try:
            async with self._unfrozen():
                yield
            status = "passed"
        finally:
            took = milliseconds(time.perf_counter() - started)
            self.steps.append(Step(name=name, status=status, duration_ms=took))


async def _take(chat: ChatPage, step: PageStep) -> PendingTurn | None:
    if step.role != "verifies":
        chat.traffic.forget()
    sending: PendingTurn | None = await steps.FORMS[step.wording].action(chat, **steps.arguments(step))
    return sending
