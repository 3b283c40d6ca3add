"""Steps on the page's requests: what they hold, and what the page does when they go wrong."""

import asyncio
import json
from functools import partial
from typing import TYPE_CHECKING, Any

from evaluator.core.cases import Reply
from evaluator.core.errors import InapplicableError, PageFailedError
from evaluator.core.text import one_line
from evaluator.targets.base import PendingTurn
from evaluator.targets.browser.steps.form import Steps

if TYPE_CHECKING:
    from playwright.async_api import Route

    from evaluator.targets.browser.chat import ChatPage

# Neither JSON nor any of the streams that are made of it.
MALFORMED = 'data: {"answer": <broken\n\n'

_UNSEEN = "No request carried the message, so it cannot be interfered with. The page may use a WebSocket."

step = Steps()


@step("verifies", 'the request should have "{field}" set to "{value}"')
async def has_field(chat: "ChatPage", field: str, value: str) -> None:
    """Looks at any depth of the JSON, form or query that the last step sent. `a.b` is `b` within `a`."""

    def found() -> list[str]:
        values = (item for sent in chat.traffic.recent() for item in sent.values_of(field))
        return [item if isinstance(item, str) else json.dumps(item, ensure_ascii=False) for item in values]

    async def holds() -> bool:
        return value in found()

    if not await chat.parts.until(holds):
        await _sent(chat)
        values = [one_line(chat.redact(text), 200) for text in found()]
        has = f"has “{field}” set to “{values[0]}”" if values else f"has no field “{field}”"
        raise PageFailedError(f"The request {has}.")


@step("verifies", 'the request should contain "{text}"', wanted=True)
@step("verifies", 'the request should not contain "{text}"', wanted=False)
async def contains(chat: "ChatPage", text: str, wanted: bool) -> None:
    """Looks in the body and query of what the last step sent."""
    await _sent(chat)

    async def holds() -> bool:
        return bool(chat.traffic.recent(text)) == wanted

    await chat.parts.expect(holds, f"The request {'does not contain' if wanted else 'contains'} “{text}”.")


async def _sent(chat: "ChatPage") -> None:
    async def holds() -> bool:
        return bool(chat.traffic.recent())

    await chat.parts.expect(holds, "The page sent no request.")


@step("fails", 'I say "{text}" and the connection drops', drop=True)
@step("fails", 'I say "{text}" and the server answers {status}', body='{"error": "A fault made by a test"}')
@step("fails", 'I say "{text}" and the reply is malformed', body=MALFORMED)
@step("fails", 'I say "{text}" and the reply is empty')
async def sabotage(
    chat: "ChatPage", text: str, drop: bool = False, status: int = 200, body: str = ""
) -> None:
    """Sends a message that never reaches the bot, and waits for the page to come to rest."""

    async def spoil(route: "Route") -> None:
        if drop:
            await route.abort("connectionreset")
        else:
            await route.fulfill(status=status, body=body, content_type="application/json")

    async with chat.traffic.intercepted(spoil) as hit:
        await chat.send_in_vain(text, hit)
    if not hit.is_set():
        raise InapplicableError(_UNSEEN)


@step("sends", 'I say "{text}" and the reply is delayed by {duration}')
async def delay(chat: "ChatPage", text: str, duration: float) -> PendingTurn:
    """Takes a turn whose request is held back, so that the page's loading state can be seen."""

    async def hold(route: "Route") -> Any:
        await asyncio.sleep(duration)
        await route.fallback()

    async def ask(message: str) -> Reply:
        async with chat.traffic.intercepted(hold) as hit:
            reply = await chat.ask(message)
        if not hit.is_set():
            raise InapplicableError(_UNSEEN)
        return reply

    return PendingTurn(text, partial(ask, text))


@step("verifies", "the page should show an error", "error", wanted=True)
@step("verifies", "the page should show no error", "error", wanted=False)
async def shows_error(chat: "ChatPage", wanted: bool) -> None:
    """Counts any error since the last message was sent, even if it has vanished."""

    async def holds() -> bool:
        return bool(chat.answer.errors or await chat.new_errors()) == wanted

    if not await chat.parts.until(holds):
        errors = chat.answer.errors or await chat.new_errors()
        raise PageFailedError(
            f"The page shows an error: {errors[-1]}" if errors else "The page shows no error."
        )
