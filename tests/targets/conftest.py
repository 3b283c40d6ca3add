import asyncio
import uuid

import pytest

from evaluator.core.cases import Ask
from evaluator.core.errors import TargetError
from evaluator.core.secrets import Redactor
from evaluator.targets.http.target import HttpConfig


class Endpoint:
    """An HTTP target in front of a real server, for tests that need no checks and no reports."""

    def __init__(self, server, path, section):
        self.server = server
        section = {"url": server.url + path, "reply": {"text": "$.answer"}} | section
        self._config = HttpConfig.model_validate(section)

    def talk(self, *conversations):
        """Holds the conversations at once, and returns the replies of each."""

        async def hold(target, questions):
            conversation = target.converse({"session_id": str(uuid.uuid4()), "id": "case"})
            return [await conversation.send(Ask(question)) for question in questions]

        async def hold_all():
            target = self._config.open(20, Redactor())
            try:
                return await asyncio.gather(*(hold(target, questions) for questions in conversations))
            finally:
                await target.close()

        return asyncio.run(hold_all())

    def ask(self, question="Hi"):
        [[reply]] = self.talk([question])
        return reply

    def error(self, question="Hi"):
        with pytest.raises(TargetError) as raised:
            self.ask(question)
        return raised.value


@pytest.fixture
def endpoint(serve):
    """Takes a server's function or its one response, and the keys of a `target` section."""

    def start(respond, target=None, path=""):
        server = serve(respond if callable(respond) else lambda request: respond)
        return Endpoint(server, path, target or {})

    return start
