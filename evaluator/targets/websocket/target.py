"""A bot behind a WebSocket, as a kind of target. Its placeholders, `setup` and `reply` are those of HTTP."""

from collections.abc import Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

import httpx
from pydantic import AfterValidator, BeforeValidator, PrivateAttr

from evaluator.core import templates
from evaluator.core.cases import Ask, Message
from evaluator.core.errors import TargetError
from evaluator.core.secrets import Redactor
from evaluator.core.settings import Seconds, accepts, typed
from evaluator.targets.config import is_socket, validate_url
from evaluator.targets.http.exchange import Body, saved_from_headers
from evaluator.targets.http.settings import DEFAULT_BODY
from evaluator.targets.http.target import HttpConfig, HttpConversation, HttpTarget
from evaluator.targets.replies.paths import Filter, PathReader
from evaluator.targets.replies.reader import Reader
from evaluator.targets.websocket.frames import Frames, deadline

if TYPE_CHECKING:
    from evaluator.targets.websocket.connection import Connection

SILENCE = 2.0


def _as_web(url: str) -> str:
    """The http or https address that the handshake goes to."""
    return "http" + url[2:]


class WebSocketConfig(HttpConfig):
    """A bot behind a WebSocket. Each conversation has its own connection."""

    url: Annotated[str, AfterValidator(partial(validate_url, schemes=("ws", "wss")))]
    """The socket, such as ws://localhost:8000/chat."""
    first_frame: Body = None
    """What to send once the socket is open, such as a login."""
    greeting: Annotated[
        bool | Filter,
        BeforeValidator(lambda value: typed(value) if isinstance(value, str) else value),
        accepts("boolean", "object", "array", "string"),
    ] = None
    """Whether the bot speaks first, or the event that ends its greeting. By default the run finds out."""
    silence: Seconds = SILENCE
    """Without `reply.until`, a turn ends when the bot has been silent for this long after some text."""

    if not TYPE_CHECKING:  # These keys of an HTTP target mean nothing here.
        api: ClassVar = None
        method: ClassVar = "POST"
        format: ClassVar = None
        stream: ClassVar = None

    # Whether any conversation has had a greeting. None until one has listened for it.
    _has_greeted: bool | None = PrivateAttr(None)

    @classmethod
    def claims(cls, section: Mapping[str, Any]) -> bool:
        return is_socket(str(section.get("url")))

    @cached_property
    def template(self) -> Any:
        return DEFAULT_BODY if self.body is None else self.body

    @property
    def web_url(self) -> str:
        return _as_web(self.url)

    @property
    def _placeholders_used(self) -> set[str]:
        # A question in the address or the first frame would reach the bot only in the first turn.
        once = templates.names([self.url, self.headers, self.first_frame]) - {"message", "history"}
        return once | templates.names([self.template, self.system, self.model])

    @property
    def may_greet(self) -> bool:
        return self._has_greeted is not False if self.greeting is None else bool(self.greeting)

    def note_greeting(self, *, heard: bool) -> None:
        self._has_greeted = heard or bool(self._has_greeted)

    def open(self, timeout: float, redact: Redactor, *, headed: bool = False) -> HttpTarget:
        return WebSocketTarget(self, timeout, redact)


class WebSocketTarget(HttpTarget):
    config: WebSocketConfig

    def __init__(self, config: WebSocketConfig, timeout: float, redact: Redactor) -> None:
        from evaluator.targets.websocket.connection import Connection

        super().__init__(config, timeout, redact)
        self.connect = Connection.open
        self.sent_in_headers |= templates.names(config.first_frame) - {"session_id"}

    def converse(self, fields: Mapping[str, Any]) -> "WebSocketConversation":
        return WebSocketConversation(self, self.lend_client(), fields)


class WebSocketConversation(HttpConversation):
    _target: WebSocketTarget
    _config: WebSocketConfig
    _connection: "Connection | None" = None

    async def close(self) -> None:
        await super().close()
        if self._connection:
            await self._connection.close()

    def _readers(self) -> list[Reader]:
        return [PathReader(self._config.reply, streamed=True)]

    async def _exchange(
        self, readers: list[Reader], given: Mapping[str, Any], asked: list[Message], ask: Ask
    ) -> tuple[float, float | None]:
        config, (reader,) = self._config, readers
        if self._connection:
            await self._refuse_late_text(self._connection)
        connection = self._connection or await self._connect(given)
        frames = Frames(connection, reader, self._target.timeout, ask.message)
        await frames.exchange(
            self._filled(config.template, given).body, None if config.reply.until else config.silence
        )
        if frames.ended_by_closing:
            self._connection = None
        return frames.latency, frames.first_text

    async def _connect(self, given: Mapping[str, Any]) -> "Connection":
        config, timeout = self._config, self._target.timeout
        url, headers, first_frame, _ = self._filled(config.first_frame, given)
        cookies = self._client.build_request("GET", _as_web(url)).headers.get("cookie")
        headers = ({"cookie": cookies} if cookies else {}) | headers
        async with deadline(timeout, "the socket did not open"):
            self._connection = connection = await self._target.connect(
                url, headers, config.proxy, config.ca_file
            )
            if first_frame is not None:
                await connection.send(first_frame)
        accepted = httpx.Response(
            101, headers=connection.headers, request=httpx.Request("GET", config.web_url)
        )
        self._saved |= saved_from_headers(accepted, config.reply.save)
        if config.may_greet:
            await self._skip_greeting(connection)
        return connection

    async def _skip_greeting(self, connection: "Connection") -> None:
        """Otherwise it would be taken for the first answer, and each answer for the next."""
        config = self._config
        is_named = isinstance(config.greeting, dict)
        paths = config.reply.model_copy(update={"until": config.greeting} if is_named else {})
        reader = PathReader(paths, streamed=True, needs_text=False)
        frames = Frames(connection, reader, self._target.timeout)
        await frames.greeting(None if is_named else config.silence, is_sure=bool(config.greeting))
        config.note_greeting(heard=frames.count > 0)
        self._saved |= reader.saved

    async def _refuse_late_text(self, connection: "Connection") -> None:
        reader = PathReader(self._config.reply, streamed=True, needs_text=False)
        await Frames(connection, reader, self._target.timeout).drain()
        if reader.pieces or reader.calls:
            remedy = "Set `reply.until` to the event that ends a whole turn, or raise `silence`."
            raise TargetError(
                "bad_reply", f"The bot went on after its answer was taken as complete. {remedy}"
            )
        self._saved |= reader.saved
