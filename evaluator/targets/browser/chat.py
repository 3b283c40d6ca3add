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
from evaluator.targets.browser.answer import MIN_SETTLE, AnswerTracker, ElementText, PageState, settle_time
from evaluator.targets.browser.parts import (
    POLL_SECONDS,
    PageParts,
    first_line,
    navigation_tolerated,
    script,
    suggest_selectors,
)
from evaluator.targets.browser.progress import MAX_SILENCE, Progress
from evaluator.targets.browser.settings import PRESETS, BrowserSettings
from evaluator.targets.browser.traffic import Traffic
from evaluator.targets.client import unreachable_advice
from evaluator.targets.config import display_url
from evaluator.targets.errors import status_error

# The parts that belong to one answer. They are marked before a question, because some pages replace them.
_PER_ANSWER = "message", "sources", "follow_ups", "fact_check", "fact_check_button"
# Whether the box is locked now, and whether it has been since the last poll.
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
class Observations:
    """What a suite's conversations have found out about its page so far."""

    selectors_validated: bool = False
    # A `busy` selector that matches nothing would make every answer look complete at its first pause.
    busy_matches: bool = False
    # Whether the busy indicator has been seen to stay after an answer's first words.
    busy_outlasts_first_words: bool = False
    message_matches: bool = False
    # The addresses that the page goes on polling after an answer.
    endless_polls: set[str] = field(default_factory=set)


class ChatPage:
    def __init__(
        self, page: Page, config: BrowserSettings, timeout: float, observed: Observations, redact: Redactor
    ) -> None:
        self.page = page
        self.redact = redact
        self.selectors = config.selectors
        self.parts = PageParts(page, config, timeout)
        self.traffic = Traffic(page)
        self.answer = AnswerTracker("", [])
        self.greeting: list[str] = []
        self._config, self._timeout, self._observed = config, timeout, observed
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
            problem = f"Could not open {display_url(whole)}. {unreachable_advice(whole)}"
            # Playwright's message ends with the whole address, whose query may hold a secret.
            detail = first_line(error).partition(" at http")[0]
            raise TargetError("unreachable", f"{problem} ({detail})", retry=True) from None
        if response and response.status >= 400 and not (self._config.setup and response.status in {401, 403}):
            raise status_error("The chat page", response.status)
        with contextlib.suppress(PlaywrightTimeout):
            await self.page.wait_for_load_state("load")
        if not self._observed.selectors_validated:
            await self.parts.validate_selectors()
            self._observed.selectors_validated = True

    @property
    def entered(self) -> bool:
        return self._entered and not self.parts.root.is_detached()

    async def shows_chat(self) -> bool:
        """Whether the page shows the chat or its launcher."""
        return bool(await self.parts.in_any_frame("input") or await self.parts.in_any_frame("launcher"))

    async def enter(self) -> None:
        """Get to the chat and let a greeting finish, so that it is not taken for the first answer."""
        await self.parts.enter()
        last, self.answer = self.answer, AnswerTracker("", [])
        await self._wait_until_settled(self._timeout)
        if not last.question:
            self.greeting = [element.text for element in self.answer.bubbles]
        self.answer, self._entered = last, True

    async def box(self) -> Locator:
        if not self.entered:
            await self.enter()
        if not await self.parts.shows("input"):
            await self.parts.enter()
        return self.parts.visible("input").first

    async def draft(self) -> str:
        text: str = await (await self.box()).evaluate("box => box.value ?? box.innerText")
        return text.strip()

    async def read(self, part: str, *, mark: bool = False) -> list[ElementText]:
        if part not in self._given:
            return []
        elements = self.parts.all(part) if mark else self.parts.visible(part)
        return [ElementText(*element) for element in await elements.evaluate_all(script("read"), mark)]

    async def is_locked(self) -> bool:
        locked, was_locked = await self.parts.all("input").evaluate_all(_LOCK)
        self.answer.was_locked |= was_locked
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
            [element for element in await self.read(part) if element.text and element.is_new]
            for part in ("sources", "follow_ups")
        ]
        return replace(
            reply,
            sources=tuple({element.markdown: element.source for element in sources}.values()),
            follow_ups=tuple(dict.fromkeys(element.text for element in follow_ups)),
        )

    async def ask(self, message: str) -> Reply:
        await self._write(message)
        return await self.ask_draft(message)

    async def ask_draft(self, message: str, *, enter: bool = False) -> Reply:
        await self._send(message, partial(self._submit, enter))
        return await self._await_answer()

    async def ask_by_click(self, label: str, button: Locator) -> Reply:
        await self._send(label, partial(self.parts.click, button))
        # Some pages only put the prompt into the box.
        await self._wait_until_settled(1)
        if not (self.answer.was_busy or self.answer.bubbles or self.traffic.open_request_kinds()) and (
            draft := await self.draft()
        ):
            return await self.ask_draft(draft)
        return await self._await_answer()

    async def send_with_fault(self, message: str, hit: asyncio.Event) -> None:
        """`hit` is set once the request has been intercepted."""
        await self._write(message)
        await self._send(message, self._submit)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(hit.wait(), self._config.wait)
            self.answer.start()
            if not await self._wait_until_settled(self.parts.find_timeout, 3 * MIN_SETTLE):
                raise PageFailedError("The page stayed busy after its request had failed.")

    async def reacts_to(self, action: Callable[[], Awaitable[object]], wait: float) -> bool:
        """Whether the bot begins to answer within that time."""
        last = self.answer
        await self._begin("")
        await action()
        await self._wait_until_settled(wait, wait)
        await self._poll()
        seen, self.answer = self.answer, last
        return seen.was_busy or bool(seen.bubbles)

    async def _errors(self) -> list[str]:
        return [element.text or "(no text)" for element in await self.read("error")]

    async def _write(self, message: str) -> None:
        try:
            box = await self.box()
            await box.fill(message, timeout=self.parts.find_timeout * 1000)
            await box.press("End")  # Some pages enable their button only on a key.
        except PlaywrightTimeout:
            raise TargetError("browser", "The page did not take the message: its input is locked.") from None

    async def _submit(self, enter: bool = False) -> None:
        if enter or not self.selectors.send:
            await (await self.box()).press("Enter")
        elif await self.parts.wait_until(partial(self.parts.shows, "send")):
            await self.parts.click(self.parts.visible("send").first)
        else:
            raise TargetError("browser", await self.parts.no_match_message("send"))

    async def _begin(self, question: str) -> None:
        marked = {part: await self.read(part, mark=True) for part in _PER_ANSWER}
        self._old_errors = await self._errors()
        await self.is_locked()
        self.answer = AnswerTracker(
            question, [element.text for element in marked["message"]], first=not self.answer.question
        )
        self.traffic.start_turn(question)

    async def _send(self, question: str, trigger: Callable[[], Awaitable[None]]) -> None:
        await self._begin(question)
        try:
            await trigger()
        except PlaywrightTimeout:
            raise TargetError(
                "browser", "The page did not take the message: its button is disabled or covered."
            ) from None
        self.answer.start()

    async def _poll(self) -> PageState | None:
        """Reads the signs of being busy first, so that a text that is read without them is final."""
        answer, traffic, observed = self.answer, self.traffic, self._observed
        with navigation_tolerated():
            open_request_kinds, unanswered = traffic.open_request_kinds(), traffic.unanswered()
            locked, busy = await self.is_locked(), await self.parts.shows("busy")
            if self.selectors.busy and not observed.busy_matches:
                observed.busy_matches |= busy or bool(await self.parts.all("busy").count())
            messages, errors = await self.read("message"), await self.new_errors()
            state = PageState(locked, busy, messages, errors, open_request_kinds, unanswered)
            had_words = answer.has_words
            answer.observe(state)
            if answer.has_words and not had_words:
                traffic.note_first_words()
            observed.message_matches |= bool(messages)
            observed.busy_outlasts_first_words |= answer.busy_outlasted_first_words and bool(answer.question)
            return state
        return None

    async def _wait_until_settled(self, limit: float, settle: float = MIN_SETTLE) -> bool:
        """Whether, within `limit`, the page was not busy and stayed unchanged for `settle` seconds."""
        deadline = time.perf_counter() + limit
        while time.perf_counter() < deadline:
            if (state := await self._poll()) and not state.busy and self.answer.unchanged_for >= settle:
                return True
            await asyncio.sleep(POLL_SECONDS)
        return False

    @property
    def _has_preset_busy(self) -> bool:
        return self.selectors.busy == PRESETS.get(self._config.ui or "", {}).get("busy", "")

    def _trusts_busy(self) -> bool:
        """Whether the answer is complete once the indicator is gone."""
        answer, observed = self.answer, self._observed
        marks_end = (
            self._has_preset_busy
            or observed.busy_outlasts_first_words
            or answer.arrived_with(self.traffic.last_reply())
        )
        # A message that only repeats the question may be the visitor's own.
        return observed.busy_matches and marks_end and (answer.was_busy or not answer.is_question)

    def _is_complete(self, progress: Progress) -> bool:
        """For a text that has stopped changing, on a page that is not busy."""
        answer, endless_polls = self.answer, self._observed.endless_polls
        if answer.is_placeholder or not answer.has_words:
            return False
        if answer.is_question and not progress.is_from_server:
            return False
        if self._has_preset_busy and answer.was_busy:
            return True
        if progress.expects_more():
            return False
        if self._observed.busy_outlasts_first_words:
            return True
        uncertain_channels = progress.uncertain_channels() - endless_polls
        if uncertain_channels and answer.unchanged_for < MAX_SILENCE:
            return False
        endless_polls |= uncertain_channels
        return True

    async def _await_answer(self) -> Reply:
        answer, state, deadline = self.answer, None, time.perf_counter() + self._timeout
        needed = partial(settle_time, self._config.settle)
        while time.perf_counter() < deadline:
            unchanged_for = answer.unchanged_for
            state = await self._poll()
            unchanged_for = min(unchanged_for, answer.unchanged_for)
            # A page that is busy with an error in view may be retrying, or may never hide its indicator.
            if state and answer.errors and unchanged_for >= (self._config.wait if state.busy else MIN_SETTLE):
                problem = f"The page shows an error: {answer.errors[-1]}"
                raise self._request_failure() or TargetError("bad_reply", problem, retry=True)
            if (
                state
                and not state.busy
                and unchanged_for >= needed(self._trusts_busy(), state.open_request_kinds)
            ):
                progress = self.traffic.progress(answer)
                if failure := self.traffic.failure(progress):
                    raise failure
                if self._is_complete(progress):
                    return await self.with_extras(answer.reply())
                if (
                    answer.was_busy
                    and not self._observed.message_matches
                    and unchanged_for >= self.parts.find_timeout
                ):
                    break
            await asyncio.sleep(POLL_SECONDS)
        raise self._request_failure() or await self._timeout_error(state)

    def _request_failure(self) -> TargetError | None:
        return self.traffic.failure(self.traffic.progress(self.answer))

    async def _timeout_error(self, state: PageState | None) -> TargetError:
        if state and state.busy:
            problem = f"The page was still busy (`{self.selectors.busy}`) at the end of `run.timeout`."
        elif state and state.open_request_kinds:
            remedy = "If its stream stays open for good, give `selectors.busy`."
            problem = f"The page's request was still under way at the end of `run.timeout`. {remedy}"
        elif self.answer.is_placeholder:
            problem = "The page still showed a placeholder at the end of `run.timeout`."
        elif self.answer.is_question:
            problem = (
                "The only new message was the question itself. "
                "Check that `selectors.message` matches none of the visitor's."
            )
        elif self.answer.bubbles and self.answer.unchanged_for > 1:
            shown = f"It showed: {self.answer.text}"
            problem = f"The page was still waiting for the answer at the end of `run.timeout`. {shown}"
        elif self.answer.bubbles:
            problem = "The answer was still changing at the end of `run.timeout`."
        else:
            selector = self.selectors.message or ""
            likely = await suggest_selectors(self.page, "message", selector, self.answer.question)
            problem = f"No new message matched `{selector}` in time. Check `selectors.message`.{likely}"
            return TargetError("timeout", problem, retry=self._observed.message_matches)
        return TargetError("timeout", problem, retry=True)
