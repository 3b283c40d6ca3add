"""Steps on the last answer: how it came, copying it, feedback and the fact check."""

import re
from typing import TYPE_CHECKING

from evaluator.core.errors import InapplicableError, PageFailedError
from evaluator.core.text import one_line
from evaluator.targets.browser.steps.form import Steps

if TYPE_CHECKING:
    from evaluator.targets.browser.chat import ChatPage

COMMENT = "Sent by an automated test"

_COMMENT_BOX = "textarea, input[type=text], input:not([type]), [contenteditable=true]"
_PERCENTAGE = re.compile(r"(?<![\d.,])(100|\d\d?(?:[.,]\d+)?)\s*%")

step = Steps()


@step("verifies", "the input should have been locked while answering", needs_answer=True)
async def was_locked(chat: "ChatPage") -> None:
    """The box took no text until the answer was complete, and takes it again now."""
    if not chat.answer.locked:
        raise PageFailedError("The message box could be typed in while the bot was answering.")

    async def unlocked() -> bool:
        return not await chat.is_locked()

    await chat.parts.expect(unlocked, "The message box is still locked.")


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
        words = iter(re.findall(r"[^\W_]+", copied.casefold()))
        wanted = re.findall(r"[^\W_]+", chat.answer.bubbles[-1].text.casefold())
        return bool(copied) and all(word in words for word in wanted)

    if not await chat.parts.until(holds):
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

    async def closed() -> bool:
        return not await chat.parts.anywhere("feedback_submit")

    await chat.parts.expect(closed, "The feedback dialog stayed open.")


@step("verifies", "the feedback should be accepted", "like", "dislike", needs_answer=True)
async def feedback_accepted(chat: "ChatPage", comment: str = "") -> None:
    """The last like, dislike or comment sent a request, and that succeeded."""

    async def settled() -> bool:
        sent = chat.traffic.news(comment)
        return bool(sent) and all(item.done for item in sent)

    await chat.parts.until(settled)
    if not (sent := chat.traffic.news(comment)):
        raise PageFailedError(f"The page sent no request{' with the comment' if comment else ''}.")
    # Its analytics may be blocked, or may work when the feedback does not.
    refused = next((item for item in sent if item.status >= 400 or (item.failure and item.own)), None)
    if refused or not any(item.done and not item.failure for item in sent):
        raise PageFailedError(f"The feedback was not accepted: {(refused or sent[-1]).outcome}.")


async def give_feedback(chat: "ChatPage", part: str) -> None:
    """The whole way, as far as the selectors describe it. Many pages want a comment on dislikes only."""
    chat.traffic.forget()
    await vote(chat, part)

    async def reacted() -> bool:
        done = await chat.parts.anywhere("feedback_done") and chat.traffic.news()
        return bool(done or await chat.parts.anywhere("feedback_dialog"))

    if chat.selectors.feedback_dialog:
        await chat.parts.until(reacted)
    comment = ""
    if dialog := await chat.parts.anywhere("feedback_dialog"):
        comment = COMMENT if await dialog.locator(_COMMENT_BOX).filter(visible=True).count() else ""
        chat.traffic.forget()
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
            if item.is_fresh and (found := _PERCENTAGE.search(item.text)):
                return float(found[1].replace(",", ".")) / 100, one_line(chat.redact(item.text), 200)
        buttons = await chat.read("fact_check_button")
        if not clicked and buttons and (buttons[-1].is_fresh or len(buttons) == 1):
            clicked = True
            await chat.click_on_answer("fact_check_button")
        return None

    if found := await chat.parts.until(score):
        return found
    absence = "" if await chat.read("fact_check") else f" {await chat.parts.absence('fact_check')}"
    raise InapplicableError(f"The page shows no fact-check percentage for this answer.{absence}")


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
