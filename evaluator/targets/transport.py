"""HTTP/1.1 beneath httpx: asyncio's sockets, and httptools to parse the replies.

httpx's own transport takes several times the CPU. It still serves where there is a proxy.
"""

import asyncio
import re
import selectors
import ssl
from collections import deque
from collections.abc import AsyncIterator, Callable
from time import monotonic
from typing import cast

import httptools
import httpx

# Many servers close an idle connection after five seconds, and a request sent at that moment would be lost.
IDLE_SECONDS = 4.5
# The most bytes in a row that are not the body's, such as headers.
MAX_HEAD = 100 * 1024
# The wait before a host's next address is tried too, as RFC 8305 advises.
NEXT_ADDRESS_SECONDS = 0.25

_HEADER_LINES = re.compile(rb"(?:[\w!#$%&'*+.^`|~-]+: [^\0\r\n]*\r\n)*")
_LENGTH = b"content-length:"
_CLOSE = re.compile(rb"\nconnection:.*\bclose\b")
_END_OF_HEAD = re.compile(rb"\n\r?\n")
# Such as 103 Early Hints. The real reply follows.
_INTERIM = re.compile(rb"HTTP/1\.\d 1(?!01)\d\d\b")
# `select` fails on a file number over 1023, and Windows has nothing else.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)

_Origin = tuple[bytes, bytes, int | None]


class DirectTransport(httpx.AsyncBaseTransport):
    """Of httpx's timeouts, it knows only `connect`. The caller limits the time of the whole exchange."""

    def __init__(self, tls: Callable[[], ssl.SSLContext], *, keep_alive: bool = True) -> None:
        """`tls` is called only for an https address, because reading the certificates takes long."""
        self._tls, self._keep_alive = tls, keep_alive
        self._idle: dict[_Origin, list[_Connection]] = {}

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        (message, asks_to_close), url = _message(request), request.url
        idle = self._idle.setdefault((url.raw_scheme, url.raw_host, url.port), [])
        connection = _reusable(idle) or await self._connect(request)
        reply = _Reply(connection, idle if self._keep_alive and not asks_to_close else None)
        try:
            connection.send(message, reply)
            await reply.wait_for_head()
        except BaseException:
            connection.close()
            raise
        return httpx.Response(reply.status, headers=reply.headers, stream=reply)

    async def aclose(self) -> None:
        for idle in self._idle.values():
            while idle:
                idle.pop().close()
        await asyncio.sleep(0)  # The loop closes the sockets in its next turn.

    async def _connect(self, request: httpx.Request) -> "_Connection":
        url, options = request.url, request.extensions
        if url.scheme not in {"http", "https"}:
            raise httpx.UnsupportedProtocol("The address must start with http:// or https://.")
        host, is_secure = url.raw_host.decode(), url.scheme == "https"
        try:
            async with asyncio.timeout(options.get("timeout", {}).get("connect")):
                _, connection = await asyncio.get_running_loop().create_connection(
                    _Connection,
                    host,
                    url.port or (443 if is_secure else 80),
                    ssl=self._tls() if is_secure else None,
                    server_hostname=options.get("sni_hostname", host) if is_secure else None,
                    happy_eyeballs_delay=NEXT_ADDRESS_SECONDS,
                )
                return connection
        except TimeoutError as error:
            raise httpx.ConnectTimeout("") from error
        except (OSError, UnicodeError, OverflowError) as error:  # The last two: an impossible host or port.
            raise httpx.ConnectError(str(error)) from error


def _message(request: httpx.Request) -> tuple[bytes, bool]:
    """Its bytes, and whether it asks the server to close the connection."""
    assert isinstance(request.stream, httpx.SyncByteStream)
    headers, body = request.headers.raw, b"".join(request.stream)
    lines = b"".join([b"%b: %b\r\n" % header for header in headers])
    if not _HEADER_LINES.fullmatch(lines) or lines.count(b"\n") != len(headers):
        raise httpx.LocalProtocolError("A header of the request holds a control character.")
    # A spec may have any of these headers, copied from a browser with the rest.
    if b"\ntransfer-encoding:" in (lowered := b"\n" + lines.lower()):
        if b"\ntransfer-encoding: chunked\r" not in lowered:
            raise httpx.LocalProtocolError("The request's Transfer-Encoding is not `chunked`. Remove it.")
        body = b"%x\r\n%b\r\n0\r\n\r\n" % (len(body), body) if body else b"0\r\n\r\n"
    elif b"\ncontent-length:" in lowered and b"\ncontent-length: %d\r" % len(body) not in lowered:
        raise httpx.LocalProtocolError("The request's Content-Length is not that of its body. Remove it.")
    message = b"%b %b HTTP/1.1\r\n%b\r\n%b" % (request.method.encode(), request.url.raw_path, lines, body)
    return message, bool(_CLOSE.search(lowered))


def _tidied(head: bytes) -> bytes:
    """Without the spaces at a line's end, or the repeats of one length, at which the parser would stop."""
    lines = [line.rstrip() for line in head.split(b"\n")]
    lengths = [line for line in lines if line.lower().startswith(_LENGTH)]
    values = [value.strip() for line in lengths for value in line.partition(b":")[2].split(b",")]
    if len(values) > 1 and len({*values}) == 1:
        lines = [
            *(line for line in lines if not line.lower().startswith(_LENGTH)),
            b"Content-Length: " + values[0],
        ]
    return b"\r\n".join([*lines, b"", b""])


def _reusable(idle: list["_Connection"]) -> "_Connection | None":
    while idle:
        if (connection := idle.pop()).is_usable():
            return connection
        connection.close()
    return None


class _Connection(asyncio.Protocol):
    """Gives what it receives to the reply that is being waited for."""

    def __init__(self) -> None:
        self._reply: _Reply | None = None
        self._idle_since = 0.0
        self._selector = _Selector()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._selector.register(transport.get_extra_info("socket").fileno(), selectors.EVENT_READ)

    def send(self, message: bytes, reply: "_Reply") -> None:
        self._reply = reply
        if self._transport.is_closing():
            self.connection_lost(None)
        else:
            self._transport.write(message)

    def data_received(self, data: bytes) -> None:
        if self._reply:
            self._reply.feed(data)
        else:
            self.close()

    def eof_received(self) -> None:
        self.connection_lost(None)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._reply:
            self._reply.end_of_input(exc)
        self.close()

    def rest(self) -> None:
        self._reply, self._idle_since = None, monotonic()

    def is_usable(self) -> bool:
        """The socket is asked too, because the loop may not have seen yet that the server has closed it."""
        is_old = monotonic() - self._idle_since > IDLE_SECONDS
        return not (is_old or self._transport.is_closing() or self._selector.select(0))

    def close(self) -> None:
        self._reply = None
        self._transport.abort()


class _Reply(httpx.AsyncByteStream):
    """One reply as it arrives. httptools calls the methods that start with `on_`."""

    def __init__(self, connection: _Connection, idle: list[_Connection] | None) -> None:
        """The connection joins `idle` if it can take another request."""
        self.status = 0
        self.headers: list[tuple[bytes, bytes]] = []
        self._connection, self._idle = connection, idle
        self._chunks: deque[bytes] = deque()
        self._head = b""
        self._without_body = 0
        self._is_complete = False
        self._error: httpx.TransportError | None = None
        self._waiter: asyncio.Future[None] | None = None
        self._parser = httptools.HttpResponseParser(self)
        # They are dangerous to a proxy only, which passes a message on to another parser.
        self._parser.set_dangerous_leniencies(
            lenient_headers=True,
            lenient_chunked_length=True,
            lenient_optional_cr_before_lf=True,
            lenient_spaces_after_chunk_size=True,
        )

    async def wait_for_head(self) -> None:
        while not self.status:
            await self._more()

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while self._chunks or not self._is_complete:
            if self._chunks:
                yield self._chunks.popleft()
            else:
                await self._more()

    async def aclose(self) -> None:
        # The parser refers to this reply, which would keep both until the next full collection.
        del self._parser
        if self._is_complete and self._idle is not None:
            self._connection.rest()
            self._idle.append(self._connection)
        else:
            self._connection.close()

    def feed(self, data: bytes) -> None:
        chunks = len(self._chunks)
        try:
            self._parser.feed_data(data if self.status else self._whole_head(data))
        except (httptools.HttpParserError, httptools.HttpParserUpgrade) as error:
            self._fail(httpx.RemoteProtocolError(f"The reply is not valid HTTP: {error}"))
        self._without_body = 0 if len(self._chunks) > chunks else self._without_body + len(data)
        if self._without_body > MAX_HEAD:
            self._fail(httpx.RemoteProtocolError(f"The reply's headers have over {MAX_HEAD:,} bytes."))
        self._wake()

    def end_of_input(self, error: Exception | None) -> None:
        """A reply that names no length, and has no chunks, ends with its connection."""
        names = {name.lower() for name, _ in self.headers}
        if error:
            self._fail(httpx.ReadError(str(error)))
        elif not self.status:
            self._fail(httpx.RemoteProtocolError("The server closed the connection without a reply."))
        elif names & {b"content-length", b"transfer-encoding"}:
            self._fail(httpx.RemoteProtocolError("The server closed the connection before the reply's end."))
        else:
            self._is_complete, self._idle = True, None
        self._wake()

    def on_message_begin(self) -> None:
        if self._is_complete:
            raise ValueError("a second reply")  # It stops the parser.

    def on_header(self, name: bytes, value: bytes) -> None:
        if not self.status:
            self.headers.append((name, value.strip()))

    def on_headers_complete(self) -> None:
        if (status := self._parser.get_status_code()) >= 200:
            self.status = status

    def on_body(self, body: bytes) -> None:
        self._chunks.append(body)

    def on_message_complete(self) -> None:
        if self.status:
            self._is_complete = True
            self._idle = self._idle if self._parser.should_keep_alive() else None

    def _whole_head(self, data: bytes) -> bytes:
        """Nothing until the real reply's head has ended."""
        self._head += data
        while end := _END_OF_HEAD.search(self._head):
            head, self._head = self._head[: end.start()], self._head[end.end() :]
            if not _INTERIM.match(head):
                rest, self._head = self._head, b""
                return _tidied(head) + rest
        return b""

    def _fail(self, error: httpx.TransportError) -> None:
        """What has arrived can still be read, and a complete reply stays good."""
        self._error, self._idle = self._error or error, None
        self._connection.close()

    async def _more(self) -> None:
        if self._error:
            raise self._error
        self._waiter = asyncio.get_running_loop().create_future()
        await self._waiter

    def _wake(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)
