"""One connection to a bot's socket, whose failures are raised as TargetError."""

import asyncio
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Self

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import (
    ConnectionClosed,
    InvalidHandshake,
    InvalidStatus,
    ProxyError,
    WebSocketException,
)
from websockets.frames import CloseCode
from websockets.uri import parse_uri

from evaluator.core.errors import TargetError, describe
from evaluator.core.text import decoded, well_formed
from evaluator.targets.client import (
    CONNECT_SECONDS,
    GATEWAY_CONNECT_SECONDS,
    HEADERS,
    LOCAL_HOSTS,
    find_gateway,
    tls_context,
)
from evaluator.targets.config import display_url
from evaluator.targets.errors import BOT, ClosedError, requested_wait, status_error, unreachable_error
from evaluator.targets.replies.reader import MAX_REPLY_BYTES, validate_size

CLOSE_SECONDS = 0.25


def _closed_error(closed: ConnectionClosed) -> ClosedError:
    frame = closed.rcvd
    return ClosedError(
        int(frame.code if frame else CloseCode.ABNORMAL_CLOSURE), frame.reason if frame else ""
    )


class _Connect(connect):
    def process_redirect(self, exc: Exception) -> Exception:
        """A redirect would take the spec's headers to another server."""
        return exc


class Connection:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket

    @classmethod
    async def open(cls, url: str, headers: Mapping[str, str], proxy: str | None, ca_file: str | None) -> Self:
        """`headers` have their names in lower case."""
        sent = {"user-agent": HEADERS["user-agent"], **headers}
        protocols = [
            name.strip() for name in sent.pop("sec-websocket-protocol", "").split(",") if name.strip()
        ]
        options: dict[str, Any] = {
            "additional_headers": sent,
            "user_agent_header": None,
            "subprotocols": protocols or None,
            "ssl": tls_context(ca_file) if url.lower().startswith("wss:") else None,
            "max_size": MAX_REPLY_BYTES,
            # A bot that blocks while it thinks answers no ping.
            "ping_interval": None,
            "close_timeout": CLOSE_SECONDS,
        }
        try:
            return cls(await _connect(url, proxy, options))
        except InvalidStatus as error:
            raise _refusal(error) from None
        except (OSError, ProxyError, ImportError) as error:  # A SOCKS proxy needs a further library.
            is_proxy = not isinstance(error, OSError)
            raise unreachable_error(
                url, error, BOT, is_proxy=is_proxy, retry=not isinstance(error, TimeoutError)
            ) from None
        except (WebSocketException, ValueError) as error:
            problem = (
                f"{display_url(url)} did not open a WebSocket ({describe(error)}). Check `url` and `headers`."
            )
            raise TargetError("connection", problem, retry=isinstance(error, InvalidHandshake)) from None

    @property
    def headers(self) -> list[tuple[str, str]]:
        """Those with which the server accepted the connection."""
        return [*self._socket.response.headers.raw_items()] if self._socket.response else []

    async def send(self, body: Any) -> None:
        try:
            await self._socket.send(well_formed(body) if isinstance(body, str) else json.dumps(body))
        except ConnectionClosed as closed:
            raise _closed_error(closed) from None

    async def receive(self, seconds: float | None) -> str | None:
        """The next frame, or None after that long a silence."""
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    return await self._socket.recv(decode=True)
            return None
        except ConnectionClosed as closed:
            if closed.sent and closed.sent.code == CloseCode.MESSAGE_TOO_BIG and not closed.rcvd_then_sent:
                validate_size(MAX_REPLY_BYTES + 1)
            if closed.sent and closed.sent.code == CloseCode.INVALID_DATA and not closed.rcvd_then_sent:
                raise TargetError(
                    "bad_reply", "A frame is not valid UTF-8. Have the server send text."
                ) from None
            raise _closed_error(closed) from None

    async def close(self) -> None:
        await self._socket.close()


async def _connect(url: str, proxy: str | None, options: Mapping[str, Any]) -> ClientConnection:
    """In our container, a local address that refuses is tried on the gateway."""
    address = parse_uri(url)
    gateway = find_gateway() if address.host in LOCAL_HOSTS and not proxy else None
    try:
        return await _Connect(
            url, proxy=proxy or (None if gateway else True), open_timeout=CONNECT_SECONDS, **options
        )
    except OSError:
        if gateway:
            with suppress(TimeoutError):
                seconds = GATEWAY_CONNECT_SECONDS
                return await _Connect(
                    url, host=gateway, port=address.port, proxy=None, open_timeout=seconds, **options
                )
        raise


def _refusal(error: InvalidStatus) -> TargetError:
    response = error.response
    headers = {name.lower(): value for name, value in response.headers.raw_items()}
    if response.status_code < 400:
        moved = headers.get("location")
        problem = (
            f"redirects to {moved}. Put the final address"
            if moved
            else "is no WebSocket. Put the socket's address"
        )
        return TargetError("http_status", f"The bot's address {problem} in `url`.")
    body = decoded(bytes(response.body or b""))
    return status_error(BOT.name, response.status_code, body, requested_wait(headers, body))
