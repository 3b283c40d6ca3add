"""Finding the preset or the selectors of a chat page."""

import asyncio
import contextlib
import re
import time
from pathlib import Path

from playwright.async_api import Error, Frame, Page

from evaluator.core.errors import TargetError
from evaluator.scaffold.draft import Draft, Section
from evaluator.scaffold.reply_paths import is_answer
from evaluator.targets.browser.parts import POLL_SECONDS, first_line, script
from evaluator.targets.browser.settings import PRESETS
from evaluator.targets.browser.target import launch, start_driver

# How long the page may take to show its chat, and how long a finished answer must stay unchanged.
LOAD_SECONDS, SETTLE_SECONDS = 20.0, 1.0

_CHAT_FIELD = "chat|message|prompt|ask|question|textarea"
_OTHER_FIELD = "search|mail|password|user.?name|login|phone|comment"
_REMEDY = "Give `init` the browser's “Copy as cURL” of a question, or write `browser.selectors` yourself."


async def explore(url: str, draft: Draft, seconds: float) -> Section:
    """The keys `ui` and `selectors`. A page without a preset is asked the question, to find its answer."""
    playwright = await start_driver()
    try:
        async with await launch(playwright, headed=False) as browser:
            page = await browser.new_page()
            page.set_default_timeout(LOAD_SECONDS * 1000)
            await page.goto(url, timeout=seconds * 1000)
            frame, field, launcher = await _find_input(page, min(LOAD_SECONDS, seconds))
            for name, preset in PRESETS.items():
                if all([await frame.locator(preset[part]).count() for part in ("input", "send")]):
                    return {"ui": name} | ({"selectors": launcher} if launcher else {})
            return {"selectors": launcher | {"input": field} | await _ask(frame, field, draft, seconds)}
    except Error as error:
        raise TargetError("browser", f"The page could not be used ({first_line(error)}). {_REMEDY}") from None
    finally:
        await playwright.stop()


async def _selectors(frame: Frame, kind: str, wanted: str, unwanted: str) -> list[str]:
    """Those of the fields or buttons whose selector or label matches `wanted`, and not `unwanted`."""
    found = []
    with contextlib.suppress(Error):
        found = await frame.evaluate(script("candidates"), [kind, ""])
    texts = {selector: f"{selector} {label}".lower() for selector, label, _ in found}
    return [
        selector
        for selector, text in texts.items()
        if re.search(wanted, text) and not re.search(unwanted, text)
    ]


async def _find_input(page: Page, seconds: float) -> tuple[Frame, str, Section]:
    """The frame and selector of the message field, and the `launcher` if one had to be clicked."""
    launcher: Section = {}
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        for frame in page.frames:
            if await frame.locator("input[type=password]:visible").count():
                raise TargetError("browser", f"The page asks for a login. {_REMEDY}")
            fields = await _selectors(frame, "field", "", _OTHER_FIELD)
            chat_fields = await _selectors(frame, "field", _CHAT_FIELD, _OTHER_FIELD)
            if chat_fields or len(fields) == 1:
                return frame, (chat_fields or fields)[-1], launcher
        if not launcher and (buttons := await _selectors(page.main_frame, "button", "chat|launcher", "^a")):
            launcher = {"launcher": buttons[0]}
            await page.locator(buttons[0]).first.click()
        await asyncio.sleep(POLL_SECONDS)
    raise TargetError("browser", f"The page shows no field for a message. Check the address. {_REMEDY}")


async def _ask(frame: Frame, selector: str, draft: Draft, seconds: float) -> Section:
    """Sends the question, and returns the selectors `send` and `message`."""
    find_answer = Path(__file__).with_name("answer.js").read_text(encoding="utf-8")
    field = frame.locator(selector).filter(visible=True).first
    await field.fill(draft.question)
    await frame.evaluate(find_answer, "")
    send = await _selectors(frame, "button", r"send|submit|\bask\b", "feedback|starter|suggest")
    await (frame.locator(send[-1]).filter(visible=True).last.click() if send else field.press("Enter"))
    started = changed = time.monotonic()
    previous = None
    while (now := time.monotonic()) - started < seconds:
        text, message = current = await frame.evaluate(find_answer, draft.question) or ["", ""]
        if current != previous:
            previous, changed = current, now
        elif (
            now - changed > SETTLE_SECONDS
            and is_answer(text, draft.question)
            and not text.endswith(("…", "..."))
        ):
            draft.answer, draft.latency = text, changed - started
            return ({"send": send[-1]} if send else {}) | {"message": message}
        await asyncio.sleep(POLL_SECONDS)
    raise TargetError("browser", f"The page showed no answer within {seconds:g}s. Raise --timeout. {_REMEDY}")
