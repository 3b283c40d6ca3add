"""What the runner needs from any way of reaching a bot."""

from collections.abc import Mapping
from typing import Any, Protocol

from evaluator.core.cases import Reply


class Conversation(Protocol):
    """Shares no history, session id or cookie with any other conversation."""

    async def send(self, message: str, context: str) -> Reply:
        """Return the whole answer within the turn's deadline, or raise TargetError."""

    async def screenshot(self) -> bytes | None: ...

    async def close(self) -> None: ...


class Target(Protocol):
    def converse(self, fields: Mapping[str, Any]) -> Conversation:
        """Start a conversation with these template fields, which include its `session_id`."""

    async def close(self) -> None: ...
