"""For tests that need no checks and no reports: one browser for a module, and conversations at once."""

import asyncio
import uuid

import pytest
from support.pages import PAGE, SELECTORS, hang_up, html

from evaluator.core.cases import Ask
from evaluator.core.errors import PageFailedError, TargetError
from evaluator.core.secrets import Redactor
from evaluator.targets.browser.config import BrowserConfig
from evaluator.targets.page_steps import parse


@pytest.fixture(scope="module")
def shared_browser():
    """An event loop, and a target that starts its browser on it."""
    config = BrowserConfig.model_validate({"url": "http://127.0.0.1/", "selectors": SELECTORS})
    owner = config.open(20, Redactor())
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as loop:
        yield loop, owner
        loop.run(owner.close())


class Pages:
    def __init__(self, loop, owner, serve):
        self._loop, self._owner, self._serve = loop, owner, serve

    def target(self, respond, selectors=SELECTORS, *, page=PAGE, routes=(), timeout=20, **section):
        """Serves a chat page. `routes` are further paths, or replace ours."""
        paths = {"/chat": respond, "/analytics": hang_up} | dict(routes)
        server = self._serve(lambda request: paths.get(request.path, lambda request: html(page))(request))
        config = BrowserConfig.model_validate({"url": server.url, "selectors": selectors} | section)
        target = config.open(timeout, Redactor())
        target.browser = self._owner.browser
        return target

    def replies(self, target, *lines):
        """One conversation, whose lines are questions or page steps. Raises its error."""
        return self._loop.run(self._hold(target, lines))

    def answers(self, target, *lines):
        return [reply.text for reply in self.replies(target, *lines)]

    def each(self, conversations):
        """For each name's target and lines, the answers or else the error's message."""

        async def result(target, *lines):
            try:
                return [reply.text for reply in await self._hold(target, lines)]
            except (TargetError, PageFailedError) as error:
                return str(error)

        async def hold_all():
            return await asyncio.gather(*(result(*conversation) for conversation in conversations.values()))

        return dict(zip(conversations, self._loop.run(hold_all()), strict=True))

    async def _hold(self, target, lines):
        conversation, replies = target.converse({"session_id": str(uuid.uuid4()), "id": "case"}), []
        try:
            for line in lines:
                if step := parse(line):
                    await conversation.perform(step)
                else:
                    replies.append(await conversation.send(Ask(line)))
        finally:
            await conversation.close()
        return replies


@pytest.fixture
def pages(shared_browser, serve):
    return Pages(*shared_browser, serve)
