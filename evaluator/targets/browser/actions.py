"""The wording of each page step, and what it does. Importing this module does not load Playwright."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from evaluator.core.cases import Reply, Role
from evaluator.core.credentials import is_credential
from evaluator.core.errors import InapplicableError, PageFailedError
from evaluator.core.text import one_line, plural
from evaluator.targets.base import PendingTurn
from evaluator.targets.browser.placeholders import words

if TYPE_CHECKING:
    from playwright.async_api import Route

    from evaluator.targets.browser.chat import ChatPage

# How long to watch a page after an action that it should ignore.
REACTION_SECONDS = 1.5
COMMENT = "Sent by an automated test"
_COMMENT_BOX = "textarea, input[type=text], input:not([type]), [contenteditable=true]"
_PERCENTAGE = re.compile(r"(?<![\d.,])(100|\d\d?(?:[.,]\d+)?)\s*%")
# Neither JSON nor any of the streams that are made of it.
MALFORMED = 'data: {"answer": <broken\n\n'
# The state of the checkbox or switch that the element is, labels, holds or stands beside. It is flipped by
# script, because styled switches hide the real control.
_SWITCH = """(element, flip) => {
    const kinds = "input[type=checkbox], input[type=radio], [aria-checked], [aria-pressed]";
    const beside = element.parentElement?.querySelectorAll(kinds);
    const box = element.closest(kinds) ?? element.closest("label")?.control ?? element.querySelector(kinds)
        ?? (beside?.length === 1 ? beside[0] : null);
    if (flip) box.click();
    return box && (box.checked ?? (box.ariaChecked ?? box.ariaPressed) === "true");
}"""

Action = TypeVar("Action", bound=Callable[..., Awaitable[Any]])


@dataclass(frozen=True)
class Definition:
    role: Role
    # Takes the ChatPage, the wording's arguments and the fixed ones. One that sends returns a PendingTurn.
    action: Callable[..., Awaitable[Any]]
    # The selectors that it needs.
    parts: tuple[str, ...]
    needs_answer: bool
    # False for a step that works on any page, such as a login form.
    needs_chat: bool
    fixed: Mapping[str, Any]


# By wording, in the order in which the docs list them.
DEFINITIONS: dict[str, Definition] = {}


def step(
    role: Role, wording: str, *parts: str, needs_answer: bool = False, needs_chat: bool = True, **fixed: Any
) -> Callable[[Action], Action]:
    """Registers a wording for the function below it, whose docstring is shown to users."""

    def register(action: Action) -> Action:
        # Stacked decorators are applied from the bottom up, so the function's other wordings move behind.
        below = {key: DEFINITIONS.pop(key) for key, other in [*DEFINITIONS.items()] if other.action is action}
        DEFINITIONS[wording] = Definition(role, action, parts, needs_answer, needs_chat, fixed)
        DEFINITIONS.update(below)
        return action

    return register


@step("sends", 'I click the starter prompt "{text}"', "starters", part="starters")
@step("sends", "I click starter prompt {number}", "starters", part="starters")
@step("sends", 'I click the follow-up "{text}"', "follow_ups", needs_answer=True, part="follow_ups")
@step("sends", "I click follow-up {number}", "follow_ups", needs_answer=True, part="follow_ups")
async def click_prompt(chat: "ChatPage", part: str, text: str = "", number: int = 1) -> PendingTurn:
    """Takes a turn with one of the page's own questions: by words in it, or by its place from 1."""
    offered: list[str] = []

    async def find() -> tuple[int, str] | None:
        found = [
            (at, item.text)
            for at, item in enumerate(await chat.read(part))
            if item.is_new or part == "starters"
        ]
        offered[:] = [label for _, label in found]
        fitting = [item for item in found if text.casefold() in one_line(item[1]).casefold()]
        fitting.sort(key=lambda item: item[1].casefold() != text.casefold())
        return fitting[number - 1] if len(fitting) >= number else None

    if not (chosen := await chat.parts.wait_until(find)):
        listed = ", ".join(f"“{one_line(chat.redact(label), 80)}”" for label in offered[:6])
        raise PageFailedError(
            f"The page offers only {listed}." if offered else await chat.parts.no_match_message(part)
        )
    position, label = chosen
    return PendingTurn(label, partial(chat.ask_by_click, label, chat.parts.visible(part).nth(position)))


@step("verifies", "the page should offer at least {number} starter prompt(s)", "starters")
async def offers_starters(chat: "ChatPage", number: int) -> None:
    """Counts the prompts of the empty page."""
    await chat.parts.find("starters")

    async def enough() -> bool:
        return await chat.parts.visible("starters").count() >= number

    await chat.parts.expect(enough, f"The page offers fewer than {plural(number, 'starter prompt')}.")


@step("acts", 'I type "{text}" in the message box')
async def type_text(chat: "ChatPage", text: str) -> None:
    """Types at the end of what the box holds, and sends nothing."""
    box = await chat.box()
    await box.press("Control+End")
    await box.press_sequentially(text)


@step("acts", "I press Shift+Enter")
async def new_line(chat: "ChatPage") -> None:
    """Should start a new line in the box, and send nothing."""
    box = await chat.box()
    if await box.evaluate("box => box.tagName === 'INPUT'"):
        raise InapplicableError("The message box has one line only, so Shift+Enter does not apply.")
    draft = await chat.draft()
    if (
        await chat.reacts_to(partial(box.press, "Shift+Enter"), REACTION_SECONDS / 3)
        or await chat.draft() != draft
    ):
        raise PageFailedError("Shift+Enter sent the message.")


@step("sends", "I press Enter", enter=True)
@step("sends", "I click the send button", "send", enter=False)
async def send_draft(chat: "ChatPage", enter: bool) -> PendingTurn:
    """Takes a turn with what the box holds."""
    if not (draft := await chat.draft()):
        raise PageFailedError("The message box is empty, so there is nothing to send.")
    return PendingTurn(draft, partial(chat.ask_draft, draft, enter=enter))


@step("verifies", "an empty message should not be sent")
async def refuses_empty(chat: "ChatPage") -> None:
    """Empties the box, and then tries Enter and the send button."""

    async def attempt() -> None:
        box = await chat.box()
        await box.fill("")
        await box.press("Enter")
        await asyncio.sleep(0.1)
        if chat.selectors.send and await (button := chat.parts.visible("send").first).count():
            await button.click(force=True)

    if await chat.reacts_to(attempt, REACTION_SECONDS):
        raise PageFailedError("The page sent an empty message.")
    await (await chat.box()).fill("")


@step("verifies", 'the message box should contain "{text}"')
@step("verifies", "the message box should have {number} line(s)")
@step("verifies", "the message box should be empty", number=0)
async def box_holds(chat: "ChatPage", text: str = "", number: int | None = None) -> None:
    """Looks at what has been typed and not sent."""

    async def holds() -> bool:
        draft = await chat.draft()
        return text in draft and number in (None, len(draft.splitlines()))

    if not await chat.parts.wait_until(holds):
        draft = await chat.draft()
        found = f"holds “{draft}”, on {plural(len(draft.splitlines()), 'line')}" if draft else "is empty"
        raise PageFailedError(f"The message box {found}.")


@step("leaves", "I clear the chat", "clear")
async def clear(chat: "ChatPage") -> None:
    """Clicks the button, and says yes if the browser asks."""
    await chat.parts.click(await chat.parts.find("clear"))


@step("verifies", "the chat should be empty")
async def is_empty(chat: "ChatPage") -> None:
    """No message of the assistant is shown, except the greeting."""

    async def holds() -> bool:
        return {item.text for item in await chat.read("message")} <= {"", *chat.greeting}

    await chat.parts.expect(holds, "The chat still shows an answer.")


@step("verifies", "the input should have been locked while answering", needs_answer=True)
async def was_locked(chat: "ChatPage") -> None:
    """The box took no text until the answer was complete, and takes it again now."""
    if not chat.answer.locked:
        raise PageFailedError("The message box could be typed in while the bot was answering.")
    await chat.parts.expect(chat.is_locked, "The message box is still locked.", wanted=False)


@step("verifies", "the page should have shown that it was busy", "busy", needs_answer=True)
async def was_busy(chat: "ChatPage") -> None:
    """The busy indicator was seen during the last turn. For a quick bot, delay the reply."""
    if not chat.answer.was_busy:
        raise PageFailedError(f"Nothing that matches `{chat.selectors.busy}` was seen during the turn.")


@step("acts", "I copy the response", "copy", needs_answer=True)
async def copy(chat: "ChatPage") -> None:
    """Clicks the last answer's copy button."""
    await chat.click_on_answer("copy")


@step("verifies", "the clipboard should hold the response", needs_answer=True)
@step("verifies", 'the clipboard should contain "{text}"')
async def clipboard_holds(chat: "ChatPage", text: str | None = None) -> None:
    """Looks at what the page copied. The response may be there as Markdown."""

    async def holds() -> bool:
        copied = await chat.copied()
        if text is not None:
            return text in copied
        remaining = iter(words(copied).split())
        return bool(copied) and all(word in remaining for word in words(chat.answer.bubbles[-1].text).split())

    if not await chat.parts.wait_until(holds):
        copied = one_line(chat.redact(await chat.copied()), 200)
        raise PageFailedError(f"The page copied “{copied}”." if copied else "The page copied nothing.")


@step("acts", "I like the response", "like", needs_answer=True, part="like")
@step("acts", "I dislike the response", "dislike", needs_answer=True, part="dislike")
async def vote(chat: "ChatPage", part: str) -> None:
    """Clicks the last answer's button."""
    await chat.click_on_answer(part)


@step("verifies", "the feedback dialog should be open", "feedback_dialog", part="feedback_dialog")
@step("verifies", "the feedback should be confirmed", "feedback_done", part="feedback_done")
async def is_shown(chat: "ChatPage", part: str) -> None:
    """Waits for that part of the page."""
    await chat.parts.find(part)


@step("acts", 'I submit the feedback with the comment "{text}"', "feedback_dialog")
@step("acts", "I submit the feedback", "feedback_dialog")
async def submit_feedback(chat: "ChatPage", text: str | None = None) -> None:
    """Fills in the dialog, and waits for it to close."""
    dialog = await chat.parts.find("feedback_dialog")
    if text:
        await dialog.locator(_COMMENT_BOX).filter(visible=True).first.fill(text)
    await chat.parts.click(await chat.parts.find("feedback_submit"))
    is_open = partial(chat.parts.in_any_frame, "feedback_submit")
    await chat.parts.expect(is_open, "The feedback dialog stayed open.", wanted=False)


@step("verifies", "the feedback should be accepted", "like", "dislike", needs_answer=True)
async def feedback_accepted(chat: "ChatPage", comment: str = "") -> None:
    """The last like, dislike or comment sent a request, and that succeeded."""

    async def settled() -> bool:
        sent = chat.traffic.recent_without_polling(comment)
        return bool(sent) and all(item.done for item in sent)

    await chat.parts.wait_until(settled)
    if not (sent := chat.traffic.recent_without_polling(comment)):
        raise PageFailedError(f"The page sent no request{' with the comment' if comment else ''}.")
    # The page's analytics may fail while the feedback works, or the other way round.
    refused = next((item for item in sent if item.status >= 400 or (item.failure and item.own_host)), None)
    if refused or not any(item.done and not item.failure for item in sent):
        raise PageFailedError(f"The feedback was not accepted: {(refused or sent[-1]).outcome}.")


async def give_feedback(chat: "ChatPage", part: str) -> None:
    """Votes, and fills in the dialog if one opens. Many pages want a comment on dislikes only."""
    chat.traffic.start_step()
    await vote(chat, part)

    async def reacted() -> bool:
        done = await chat.parts.in_any_frame("feedback_done") and chat.traffic.recent_without_polling()
        return bool(done or await chat.parts.in_any_frame("feedback_dialog"))

    if chat.selectors.feedback_dialog:
        await chat.parts.wait_until(reacted)
    comment = ""
    if dialog := await chat.parts.in_any_frame("feedback_dialog"):
        comment = COMMENT if await dialog.locator(_COMMENT_BOX).filter(visible=True).count() else ""
        chat.traffic.start_step()
        await submit_feedback(chat, comment)
    await feedback_accepted(chat, comment)
    if chat.selectors.feedback_done:
        await chat.parts.find("feedback_done")


async def fact_check_score(chat: "ChatPage") -> tuple[float, str]:
    """The last answer's fact-check score, and the text that gives it."""
    clicked = False

    async def score() -> tuple[float, str] | None:
        nonlocal clicked
        for item in reversed(await chat.read("fact_check")):
            if item.is_new and (found := _PERCENTAGE.search(item.text)):
                return float(found[1].replace(",", ".")) / 100, one_line(chat.redact(item.text), 200)
        buttons = await chat.read("fact_check_button")
        if not clicked and buttons and (buttons[-1].is_new or len(buttons) == 1):
            clicked = True
            await chat.click_on_answer("fact_check_button")
        return None

    if found := await chat.parts.wait_until(score):
        return found
    no_match_message = (
        "" if await chat.read("fact_check") else f" {await chat.parts.no_match_message('fact_check')}"
    )
    raise InapplicableError(f"The page shows no fact-check percentage for this answer.{no_match_message}")


@step(
    "verifies", "the page should show a fact-check score of at least {share}", "fact_check", needs_answer=True
)
async def scores_at_least(chat: "ChatPage", share: float) -> None:
    """Starts the page's fact check if it needs a click, and reads the percentage."""
    try:
        score, text = await fact_check_score(chat)
    except InapplicableError as error:
        raise PageFailedError(str(error)) from None
    if round(score - share, 9) < 0:
        raise PageFailedError(f"The page says: {text}")


@step("verifies", 'the request should have "{field}" set to "{value}"')
async def has_field(chat: "ChatPage", field: str, value: str) -> None:
    """Looks at any depth of the JSON, form or query that the last step sent. `a.b` is `b` within `a`."""

    def found() -> list[str]:
        values = (item for sent in chat.traffic.recent() for item in sent.values_of(field))
        return [item if isinstance(item, str) else json.dumps(item, ensure_ascii=False) for item in values]

    async def holds() -> bool:
        return value in found()

    if not await chat.parts.wait_until(holds):
        await _expect_request(chat)
        values = [one_line(chat.redact(text), 200) for text in found()]
        has = f"has “{field}” set to “{values[0]}”" if values else f"has no field “{field}”"
        raise PageFailedError(f"The request {has}.")


@step("verifies", 'the request should contain "{text}"', wanted=True)
@step("verifies", 'the request should not contain "{text}"', wanted=False)
async def contains(chat: "ChatPage", text: str, wanted: bool) -> None:
    """Looks in the body and query of what the last step sent."""
    await _expect_request(chat)
    problem = f"The request {'does not contain' if wanted else 'contains'} “{text}”."
    await _expect_request(chat, text, problem, wanted)


async def _expect_request(
    chat: "ChatPage", text: str = "", problem: str = "The page sent no request.", wanted: bool = True
) -> None:
    async def sent() -> object:
        return chat.traffic.recent(text)

    await chat.parts.expect(sent, problem, wanted)


@step("fails", 'I say "{text}" and the connection drops', drop=True)
@step("fails", 'I say "{text}" and the server answers {status}', body='{"error": "A fault made by a test"}')
@step("fails", 'I say "{text}" and the reply is malformed', body=MALFORMED)
@step("fails", 'I say "{text}" and the reply is empty')
async def send_with_fault(
    chat: "ChatPage", text: str, drop: bool = False, status: int = 200, body: str = ""
) -> None:
    """Sends a message that never reaches the bot, and waits until the page is no longer busy."""

    async def inject_fault(route: "Route") -> None:
        if drop:
            await route.abort("connectionreset")
        else:
            await route.fulfill(status=status, body=body, content_type="application/json")

    async with chat.traffic.intercepted(inject_fault) as hit:
        await chat.send_with_fault(text, hit)


@step("sends", 'I say "{text}" and the reply is delayed by {duration}')
async def delay(chat: "ChatPage", text: str, duration: float) -> PendingTurn:
    """Takes a turn whose request is held back, so that the page's loading state can be seen."""

    async def hold(route: "Route") -> Any:
        await asyncio.sleep(duration)
        await route.fallback()

    async def ask() -> Reply:
        async with chat.traffic.intercepted(hold):
            return await chat.ask(text)

    return PendingTurn(text, ask)


@step("verifies", "the page should show an error", "error", wanted=True)
@step("verifies", "the page should show no error", "error", wanted=False)
async def shows_error(chat: "ChatPage", wanted: bool) -> None:
    """Counts any error since the last message was sent, even if it has vanished."""

    async def holds() -> bool:
        return bool(chat.answer.errors or await chat.new_errors()) == wanted

    if not await chat.parts.wait_until(holds):
        errors = chat.answer.errors or await chat.new_errors()
        raise PageFailedError(
            f"The page shows an error: {errors[-1]}" if errors else "The page shows no error."
        )


@step("acts", "the chat page is open", needs_chat=False)
async def is_open(chat: "ChatPage") -> None:
    """Opens the page, as any first step does."""


@step("leaves", 'I open "{url}"', needs_chat=False)
async def go_to(chat: "ChatPage", url: str) -> None:
    """Goes to an address, which may be relative to the page's."""
    await chat.go_to(url)


@step("leaves", "I reload the page", needs_chat=False)
async def reload(chat: "ChatPage") -> None:
    """Loads the page again, with its cookies and storage."""
    await chat.go_to(None)


@step("acts", 'I click "{thing}"', needs_chat=False)
async def click(chat: "ChatPage", thing: str) -> None:
    """Clicks the button, link or text of this name, or what this selector matches."""
    await chat.parts.click(await chat.parts.named(thing, "button"))


@step("acts", 'I fill "{field}" with "{value}"', needs_chat=False)
async def fill(chat: "ChatPage", field: str, value: str) -> None:
    """Fills the field with this label or placeholder, or that this selector matches."""
    element = await chat.parts.named(field, "field")
    if is_credential(field, value) or await element.get_attribute("type") == "password":
        chat.redact.add(value)
    await element.fill(value)


@step("acts", 'I press the key "{key}"', needs_chat=False)
async def press(chat: "ChatPage", key: str) -> None:
    """Presses a key, such as Escape, wherever the focus is."""
    await chat.page.keyboard.press(key)


@step("acts", 'I switch on "{toggle}"', wanted=True, needs_chat=False)
@step("acts", 'I switch off "{toggle}"', wanted=False, needs_chat=False)
async def switch(chat: "ChatPage", toggle: str, wanted: bool) -> None:
    """Sets the checkbox or switch with this label or selector."""
    element = await chat.parts.named(toggle, "toggle")

    async def is_set() -> bool:
        if (state := await element.evaluate(_SWITCH, False)) is None:
            raise PageFailedError(f"“{toggle}” is not a checkbox or a switch.")
        return bool(state == wanted)

    if not await is_set():
        await element.evaluate(_SWITCH, True)
        await chat.parts.expect(is_set, f"“{toggle}” stayed {'off' if wanted else 'on'}.")


@step("verifies", 'I should see "{text}"', wanted=True, needs_chat=False)
@step("verifies", 'I should not see "{text}"', wanted=False, needs_chat=False)
async def see(chat: "ChatPage", text: str, wanted: bool) -> None:
    """Looks in every frame for this text, or for what this selector matches."""
    problem = f"The page {'does not show' if wanted else 'shows'} “{text}”."
    await chat.parts.expect(partial(chat.parts.look_for, text, "text"), problem, wanted)
