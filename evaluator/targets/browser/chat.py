"""A chat page, as a visitor uses it."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from functools import partial
from urllib.parse import urljoin

from playwright.async_api import Error, Locator, Page
from playwright.async_api import TimeoutError as PlaywrightTimeout

from evaluator.core.cases import Reply
from evaluator.core.errors import PageFailedError, TargetError
from evaluator.core.secrets import Redactor
from evaluator.targets.browser.answer import REST, Answer, Shown, View, rest_needed
from evaluator.targets.browser.parts import POLL, Parts, first_line, navigation_tolerated, script, suggestion
from evaluator.targets.browser.progress import LINGER
from evaluator.targets.browser.settings import PRESETS, BrowserSettings
from evaluator.targets.browser.traffic import Traffic
from evaluator.targets.client import unreachable_advice
from evaluator.targets.config import address
from evaluator.targets.errors import status_error

# What belongs to one answer. Pages either add to these or replace them, so counting cannot tell what is new.
_PER_ANSWER = "message", "sources", "follow_ups", "fact_check", "fact_check_button"
# Whether the box is locked now, and whether it has been since the last look.
_LOCK = """([box]) => {
    const locked = () => box.matches(":disabled, [readonly], [aria-disabled=true], [contenteditable=false]");
    if (!box) return [true, false];
    if (box.chatbotEvalLocked === undefined) {
        const note = () => { box.chatbotEvalLocked ||= locked(); };
        new MutationObserver(note).observe(box, { attributes: true });
    }
    const was = box.chatbotEvalLocked;
    box.chatbotEvalLocked = false;
    return [locked(), Boolean(was)];
}"""


@dataclass
class Experience:
    """What all of a suite's conversations have learnt about its selectors."""

    vetted: bool = False
    # One that matches nothing would make every answer look complete at its first pause.
    busy_matches: bool = False
    busy_covers: bool = False
    message_matches: bool = False
    # The addresses that the page goes on polling after an answer.
    endless: set[str] = field(default_factory=set)


class ChatPage:
    def __init__(
        self, page: Page, config: BrowserSettings, timeout: float, experience: Experience, redact: Redactor
    ) -> None:
        self.page = page
        self.redact = redact
        self.selectors = config.selectors
        self.parts = Parts(page, config, timeout)
        self.traffic = Traffic(page)
        self.answer = Answer("", [])
        self.greeting: list[str] = []
        self._config, self._timeout, self._known = config, timeout, experience
        self._given = config.selectors.given
        self._old_errors: list[str] = []
        self._entered = False
        page.on("domcontentloaded", lambda _: setattr(self, "_entered", False))

    async def go_to(self, url: str | None) -> None:
        """None loads the page again."""
        self._entered, limit = False, self._timeout * 1000
        whole = urljoin(self.page.url, url or "")
        try:
            # A tracker that never loads must not hold up the chat.
            response = await (
                self.page.goto(whole, timeout=limit, wait_until="domcontentloaded")
                if url
                else self.page.reload(timeout=limit, wait_until="domcontentloaded")
            )
        except Error as error:
            problem = f"Could not open {address(whole)}. {unreachable_advice(whole)}"
            # Playwright's message ends with the whole address, whose query may hold a secret.
            detail = first_line(error).partition(" at http")[0]
            raise TargetError("unreachable", f"{problem} ({detail})", retry=True) from None
        if response and response.status >= 400 and not (self._config.setup and response.status in {401, 403}):
            raise status_error("The chat page", response.status)
        with contextlib.suppress(PlaywrightTimeout):
            await self.page.wait_for_load_state("load")
        if not self._known.vetted:
            await self.parts.vet()
            self._known.vetted = True

    @property
    def entered(self) -> bool:
        return self._entered and not self.parts.root.is_detached()

    async def is_near(self) -> bool:
        return bool(await self.parts.anywhere("input") or await self.parts.anywhere("launcher"))

    async def enter(self) -> None:
        """Get to the chat and let a greeting finish, so that it is not taken for the first answer."""
        if self.entered:
            return
        await self.parts.enter()
        last, self.answer = self.answer, Answer("", [])
        await self._rest(self._timeout)
        if not last.question:
            self.greeting = [shown.text for shown in self.answer.bubbles]
        self.answer, self._entered = last, True

    async def box(self) -> Locator:
        await self.enter()
        if not await self.parts.shows("input"):
            await self.parts.enter()
        return self.parts.visible("input").first

    async def draft(self) -> str:
        text: str = await (await self.box()).evaluate("box => box.value ?? box.innerText")
        return text.strip()

    async def read(self, part: str, *, mark: bool = False) -> list[Shown]:
        if part not in self._given:
            return []
        elements = self.parts.all(part) if mark else self.parts.visible(part)
        return [Shown(*shown) for shown in await elements.evaluate_all(script("read"), mark)]

    async def is_locked(self) -> bool:
        locked, was = await self.parts.all("input").evaluate_all(_LOCK)
        self.answer.was_locked |= was
        return bool(locked)

    async def new_errors(self) -> list[str]:
        errors = await self._errors()
        self._old_errors = self._old_errors[: len(errors)]
        return [text for place, text in enumerate(errors) if self._old_errors[place : place + 1] != [text]]

    async def copied(self) -> str:
        return str(await self.parts.root.evaluate("window.chatbotEvalCopied ?? ''"))

    async def click_on_answer(self, part: str) -> None:
        """Many pages show an answer's buttons only under the pointer."""
        with contextlib.suppress(PlaywrightTimeout):
            await self.parts.visible("message").last.hover(timeout=500)
        await self.parts.click(await self.parts.find(part))

    async def with_extras(self, reply: Reply) -> Reply:
        sources, follow_ups = [
            [shown for shown in await self.read(part) if shown.text and shown.is_fresh]
            for part in ("sources", "follow_ups")
        ]
        return replace(
            reply,
            sources=tuple({shown.markdown: shown.source for shown in sources}.values()),
            follow_ups=tuple(dict.fromkeys(shown.text for shown in follow_ups)),
        )

    async def ask(self, message: str) -> Reply:
        await self._write(message)
        return await self.ask_draft(message)

    async def ask_draft(self, message: str, *, enter: bool = False) -> Reply:
        await self._send(message, partial(self._submit, enter))
        return await self._await_answer()

    async def ask_with(self, label: str, button: Locator) -> Reply:
        await self._send(label, partial(self.parts.click, button))
        # Some pages only put the prompt into the box.
        await self._rest(1)
        if not (self.answer.was_busy or self.answer.bubbles or self.traffic.under_way()) and (
            draft := await self.draft()
        ):
            return await self.ask_draft(draft)
        return await self._await_answer()

    async def send_in_vain(self, message: str, hit: asyncio.Event) -> None:
        """`hit` is set once the request has been spoilt."""
        await self._write(message)
        await self._send(message, self._submit)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(hit.wait(), self._config.wait)
            self.answer.start()
            if not await self._rest(self.parts.patience, 3 * REST):
                raise PageFailedError("The page stayed busy after its request had failed.")

    async def reacts_to(self, action: Callable[[], Awaitable[object]], wait: float) -> bool:
        """Whether the bot begins to answer within that time."""
        last = self.answer
        await self._begin("")
        await action()
        await self._rest(wait, wait)
        await self._look()
        seen, self.answer = self.answer, last
        return seen.was_busy or bool(seen.bubbles)

    async def _errors(self) -> list[str]:
        return [shown.text or "(no text)" for shown in await self.read("error")]

    async def _write(self, message: str) -> None:
        try:
            box = await self.box()
            await box.fill(message, timeout=self.parts.patience * 1000)
            await box.press("End")  # Some pages enable their button only on a key.
        except PlaywrightTimeout:
            raise TargetError("browser", "The page did not take the message: its input is locked.") from None

    async def _submit(self, enter: bool = False) -> None:
        if enter or not self.selectors.send:
            await (await self.box()).press("Enter")
        elif await self.parts.until(partial(self.parts.shows, "send")):
            await self.parts.click(self.parts.visible("send").first)
        else:
            raise TargetError("browser", await self.parts.absence("send"))

    async def _begin(self, question: str) -> None:
        marked = {part: await self.read(part, mark=True) for part in _PER_ANSWER}
        self._old_errors = await self._errors()
        await self.is_locked()
        self.answer = Answer(
            question, [shown.text for shown in marked["message"]], first=not self.answer.question
        )
        self.traffic.watch(question)

    async def _send(self, question: str, trigger: Callable[[], Awaitable[None]]) -> None:
        await self._begin(question)
        try:
            await trigger()
        except PlaywrightTimeout:
            raise TargetError(
                "browser", "The page did not take the message: its button is disabled or covered."
            ) from None
        self.answer.start()

    async def _look(self) -> View | None:
        """The signs of more to come are read before the text, so that their absence vouches for it."""
        answer, traffic, known = self.answer, self.traffic, self._known
        with navigation_tolerated():
            under_way, unanswered = traffic.under_way(), traffic.unanswered()
            locked, busy = await self.is_locked(), await self.parts.shows("busy")
            if self.selectors.busy and not known.busy_matches:
                known.busy_matches |= busy or bool(await self.parts.all("busy").count())
            messages, errors = await self.read("message"), await self.new_errors()
            view, silent = View(locked, busy, messages, errors, under_way, unanswered), not answer.has_words
            answer.see(view)
            if silent and answer.has_words:
                traffic.note_first_words()
            known.message_matches |= bool(messages)
            known.busy_covers |= answer.covered and bool(answer.question)
            return view
        return None

    async def _rest(self, limit: float, rest: float = REST) -> bool:
        """Whether the page came to rest in that time."""
        deadline = time.perf_counter() + limit
        while time.perf_counter() < deadline:
            if (view := await self._look()) and not view.busy and self.answer.rested >= rest:
                return True
            await asyncio.sleep(POLL)
        return False

    @property
    def _has_preset_busy(self) -> bool:
        return self.selectors.busy == PRESETS.get(self._config.ui or "", {}).get("busy", "")

    def _trusts_busy(self) -> bool:
        """Whether the indicator's absence means the end. The question alone may be the visitor's message."""
        answer, known = self.answer, self._known
        telling = self._has_preset_busy or known.busy_covers or answer.came_with(self.traffic.last_reply())
        return known.busy_matches and telling and (answer.was_busy or not answer.is_question)

    def _is_complete(self) -> bool:
        """For a text that has rested, on a page that is not busy."""
        answer, endless = self.answer, self._known.endless
        if answer.is_placeholder or not answer.has_words:
            return False
        progress = self.traffic.progress(answer)
        if answer.is_question and not progress.is_from_server:
            return False
        if self._has_preset_busy and answer.was_busy:
            return True
        if progress.is_awaited():
            return False
        if self._known.busy_covers:
            return True
        doubts = progress.doubts() - endless
        if doubts and answer.rested < LINGER:
            return False
        endless |= doubts
        return True

    async def _await_answer(self) -> Reply:
        answer, view, deadline = self.answer, None, time.perf_counter() + self._timeout
        needed = partial(rest_needed, self._config.settle)
        while time.perf_counter() < deadline:
            rested = answer.rested
            view = await self._look()
            rested = min(rested, answer.rested)
            # A page that is busy with an error in view may be retrying, or may have forgotten its indicator.
            if view and answer.errors and rested >= (self._config.wait if view.busy else REST):
                problem = f"The page shows an error: {answer.errors[-1]}"
                raise self.traffic.failure(answer) or TargetError("bad_reply", problem, retry=True)
            if view and not view.busy and rested >= needed(self._trusts_busy(), view.under_way):
                if failure := self.traffic.failure(answer):
                    raise failure
                if self._is_complete():
                    return await self.with_extras(answer.reply())
                if answer.was_busy and not self._known.message_matches and rested >= self.parts.patience:
                    break
            await asyncio.sleep(POLL)
        raise self.traffic.failure(answer) or await self._lateness(view)

    async def _lateness(self, view: View | None) -> TargetError:
        if view and view.busy:
            problem = f"The page was still busy (`{self.selectors.busy}`) at the end of `run.timeout`."
        elif view and view.under_way:
            remedy = "If its stream stays open for good, give `selectors.busy`."
            problem = f"The page's request was still under way at the end of `run.timeout`. {remedy}"
        elif self.answer.is_placeholder:
            problem = "The page still showed a placeholder at the end of `run.timeout`."
        elif self.answer.is_question:
            problem = (
                "The only new message was the question itself. "
                "Check that `selectors.message` matches none of the visitor's."
            )
        elif self.answer.bubbles and self.answer.rested > 1:
            shown = f"It showed: {self.answer.text}"
            problem = f"The page was still waiting for the answer at the end of `run.timeout`. {shown}"
        elif self.answer.bubbles:
            problem = "The answer was still changing at the end of `run.timeout`."
        else:
            selector = self.selectors.message or ""
            likely = await suggestion(self.page, "message", selector, self.answer.question)
            problem = f"No new message matched `{selector}` in time. Check `selectors.message`.{likely}"
            return TargetError("timeout", problem, retry=self._known.message_matches)
        return TargetError("timeout", problem, retry=True)
