"""What the runner needs from any way of reaching a bot."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from evaluator.core.cases import Ask, Reply
from evaluator.log.events import PageLog

if TYPE_CHECKING:
    from evaluator.targets.browser.visit import Visit


@dataclass(frozen=True)
class Sending:
    """A turn that is ready to be taken."""

    question: str
    finish: Callable[[], Awaitable[Reply]]


@dataclass(frozen=True)
class FailureArtifacts:
    """What is kept of a page whose case did not pass."""

    screenshot: bytes | None = None
    trace: bytes | None = None
    log: PageLog | None = None


class Conversation(Protocol):
    """Shares no history, session id or cookie with any other conversation."""

    @property
    def page(self) -> "Visit | None": ...

    async def send(self, ask: Ask) -> Reply:
        """Return the whole answer within the turn's deadline, or raise TargetError."""

    async def close(self) -> None: ...


class Target(Protocol):
    def converse(self, fields: Mapping[str, Any]) -> Conversation:
        """Start a conversation with these template fields, which include its `session_id`."""

    async def close(self) -> None: ...
