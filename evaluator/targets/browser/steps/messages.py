"""Steps that write and send a message, or clear the chat."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING

from evaluator.core.errors import InapplicableError, PageFailedError
from evaluator.core.text import one_line, plural
from evaluator.targets.base import PendingTurn
from evaluator.targets.browser.steps.form import Steps

if TYPE_CHECKING:
    from evaluator.targets.browser.chat import ChatPage

# How long a page gets to react to something that it should ignore.
GRACE = 1.5

step = Steps()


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
            if item.is_fresh or part == "starters"
        ]
        offered[:] = [label for _, label in found]
        fitting = [item for item in found if text.casefold() in one_line(item[1]).casefold()]
        fitting.sort(key=lambda item: item[1].casefold() != text.casefold())
        return fitting[number - 1] if len(fitting) >= number else None

    if not (chosen := await chat.parts.until(find)):
        listed = ", ".join(f"“{one_line(chat.redact(label), 80)}”" for label in offered[:6])
        raise PageFailedError(
            f"The page offers only {listed}." if offered else await chat.parts.absence(part)
        )
    position, label = chosen
    return PendingTurn(label, partial(chat.ask_with, label, chat.parts.visible(part).nth(position)))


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
    if await chat.reacts_to(partial(box.press, "Shift+Enter"), GRACE / 3) or await chat.draft() != draft:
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

    if await chat.reacts_to(attempt, GRACE):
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

    if not await chat.parts.until(holds):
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
