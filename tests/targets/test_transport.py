"""Our transport against httpx's own, on the bytes that real and broken servers send."""

import asyncio
import ssl
from contextlib import asynccontextmanager, suppress

import httpx
import pytest

from evaluator.targets import transport
from evaluator.targets.client import open_client
from evaluator.targets.transport import DirectTransport

OK = b"HTTP/1.1 200 OK\r\n"
WHOLE = OK + b"Content-Length: 2\r\n\r\nhi"
CHUNKED = OK + b"Transfer-Encoding: chunked\r\n\r\n"
REPLIES = {
    "length": WHOLE,
    "empty": OK + b"Content-Length: 0\r\n\r\n",
    "chunks": CHUNKED + b"1\r\nh\r\n1;a=b\r\ni\r\n0\r\n\r\n",
    "trailer": CHUNKED + b"2\r\nhi\r\n0\r\nX-Sum: 1\r\n\r\n",
    "space after a chunk's size": CHUNKED + b"2 \r\nhi\r\n0\r\n\r\n",
    "chunks and a length": OK
    + b"Content-Length: 9\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n",
    "until the end": OK + b"\r\nhi",
    "HTTP/1.0": b"HTTP/1.0 200 OK\r\nContent-Type: text/plain\r\n\r\nhi",
    "no reason": b"HTTP/1.1 200\r\nContent-Length: 2\r\n\r\nhi",
    "bare line feeds": b"HTTP/1.1 200 OK\nContent-Length: 2\n\nhi",
    "no content": b"HTTP/1.1 204 No Content\r\n\r\n",
    "not modified": b"HTTP/1.1 304 Not Modified\r\nContent-Length: 5\r\n\r\n",
    "continue": b"HTTP/1.1 100 Continue\r\n\r\n" + WHOLE,
    "early hints": b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + WHOLE,
    "offer of HTTP/2": OK + b"Upgrade: h2,h2c\r\nConnection: Upgrade\r\nContent-Length: 2\r\n\r\nhi",
    "odd headers": OK + "A:\r\nB:  é \r\nb: 2\r\nC: \x01\r\nContent-Length: 2 \r\n\r\nhi".encode(),
    "the same length twice": OK + b"Content-Length: 2\r\nContent-Length: 2\r\n\r\nhi",
    "a list of one length": OK + b"Content-Length: 2, 2\r\ncontent-length: 2\r\n\r\nhi",
    "a tab after chunked": OK + b"Transfer-Encoding: chunked\t\r\n\r\n2\r\nhi\r\n0\r\n\r\n",
    "folded header": OK + b"A: b\r\n c\r\nContent-Length: 2\r\n\r\nhi",
    "bytes after the end": WHOLE + b"junk",
    "two replies": WHOLE + OK + b"Content-Length: 2\r\n\r\nno",
    "unusual status": b"HTTP/1.1 799 Odd\r\nContent-Length: 2\r\n\r\nhi",
    "nothing": b"",
    "only a hint": b"HTTP/1.1 103 Early Hints\r\n\r\n",
    "cut in the head": OK + b"Content-Le",
    "cut in the body": OK + b"Content-Length: 5\r\n\r\nhi",
    "cut after a chunk": CHUNKED + b"2\r\nhi\r\n",
    "cut in a chunk": CHUNKED + b"5\r\nhi",
    "no chunk": CHUNKED + b"hi there\r\n",
    "two lengths": OK + b"Content-Length: 2\r\nContent-Length: 3\r\n\r\nhi!",
    "negative length": OK + b"Content-Length: -2\r\n\r\nhi",
    "unknown coding": OK + b"Transfer-Encoding: gzip\r\n\r\nhi",
    "another protocol": b"SSH-2.0-OpenSSH\r\n",
    "switching protocols": b"HTTP/1.1 101 Switching\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\r\nhi",
}


@asynccontextmanager
async def server(talk):
    """`talk` gets each connection's reader and writer. The list holds the connections."""
    connections = []

    async def handle(reader, writer):
        connections.append(asyncio.current_task())
        with suppress(OSError, EOFError, asyncio.CancelledError):
            await talk(reader, writer)
        writer.close()

    async with await asyncio.start_server(handle, "127.0.0.1") as listening:
        try:
            yield f"http://127.0.0.1:{listening.sockets[0].getsockname()[1]}", connections
        finally:
            for task in connections:
                task.cancel()


def answering(reply, *, times=1, step=None):
    async def talk(reader, writer):
        for _ in range(times):
            await reader.readuntil(b"\r\n\r\n")
            for start in range(0, len(reply), step or len(reply) or 1):
                writer.write(reply[start : start + step] if step else reply)
                await asyncio.sleep(0)

    return talk


def ours(headers=None, **options):
    return httpx.AsyncClient(
        transport=DirectTransport(ssl.create_default_context, **options), headers=headers
    )


def theirs():
    return httpx.AsyncClient(verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), trust_env=False)


async def outcome(client, talk):
    async with server(talk) as (url, _), client:
        try:
            response = await client.get(url)
        except httpx.TransportError as error:
            return type(error)
        return response.status_code, response.headers, response.content


@pytest.mark.parametrize("step", [None, 1])
@pytest.mark.parametrize("name", REPLIES)
def test_a_reply_is_read_as_httpx_reads_it(name, step):
    talk = answering(REPLIES[name], step=step)
    assert asyncio.run(outcome(ours(), talk)) == asyncio.run(outcome(theirs(), talk))


@pytest.mark.parametrize("start", [OK + b"A: ", CHUNKED + b"2\r\nhi\r\n0\r\nA: "])
def test_a_header_without_end_is_refused(start):
    async def talk(reader, writer):
        writer.write(start)
        while True:
            writer.write(b"a" * 10_000)
            await writer.drain()
            await asyncio.sleep(0)

    assert asyncio.run(outcome(ours(), talk)) is httpx.RemoteProtocolError


def connections_for_three(client, talk):
    async def count():
        async with server(talk) as (url, connections), client:
            for _ in range(3):
                assert (await client.get(url)).content == b"hi"
                await asyncio.sleep(0.01)
            return len(connections)

    return asyncio.run(count())


@pytest.mark.parametrize(
    ("reply", "times", "connections"),
    [
        (WHOLE, 3, 1),
        (REPLIES["early hints"], 3, 1),
        (WHOLE, 1, 3),
        (OK + b"Connection: close\r\nContent-Length: 2\r\n\r\nhi", 3, 3),
        (REPLIES["two replies"], 3, 3),
        (WHOLE + OK, 3, 3),
    ],
)
def test_a_connection_is_used_again_only_if_it_is_clean_and_open(reply, times, connections):
    assert connections_for_three(ours(), answering(reply, times=times)) == connections


def test_a_connection_is_not_used_again_if_it_is_old_or_none_is_to_be_kept(monkeypatch):
    assert connections_for_three(ours(keep_alive=False), answering(WHOLE, times=3)) == 3
    assert connections_for_three(ours({"Connection": "Close"}), answering(WHOLE, times=3)) == 3
    monkeypatch.setattr(transport, "IDLE_SECONDS", 0)
    assert connections_for_three(ours(), answering(WHOLE, times=3)) == 3


@pytest.mark.parametrize("early", [b"", OK + b"Content-Length: 4\r\n\r\nla"])
def test_a_late_answer_never_goes_to_the_next_question(early):
    async def ask_twice():
        given_up = asyncio.Event()

        async def talk(reader, writer):
            while b"/first" in await reader.readuntil(b"\r\n\r\n"):
                writer.write(early)
                await given_up.wait()
                writer.write((OK + b"Content-Length: 4\r\n\r\nlate").removeprefix(early))
            writer.write(WHOLE)

        async with server(talk) as (url, _), ours() as client:
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(client.get(f"{url}/first"), 0.05)
            given_up.set()
            return (await client.get(url)).content

    assert asyncio.run(ask_twice()) == b"hi"


@pytest.mark.parametrize(
    "options",
    [
        {"json": {"a": "é"}, "params": {"q": "a b"}},
        {"files": {"a": (None, b"b")}, "headers": {"content-type": "multipart/form-data; boundary=x"}},
        {"content": b"a" * 3_000_000},
        {"headers": {"host": "shop.example"}},
    ],
)
def test_a_request_is_sent_as_httpx_sends_it(serve, options):
    bot = serve(lambda request: "hi")

    async def send(client):
        async with client:
            await client.post(f"{bot.url}/ü", **options)

    asyncio.run(send(ours()))
    asyncio.run(send(theirs()))
    assert bot.requests[0] == bot.requests[1]


@pytest.mark.parametrize(
    "headers",
    [
        {"a": "b\r\nc: d"},
        {"a": "b\0"},
        {"a b": "c"},
        {"content-length": "7"},
        {"transfer-encoding": "identity"},
    ],
)
def test_a_request_that_would_be_misread_is_not_sent(serve, headers):
    bot = serve(lambda request: "hi")
    with pytest.raises(httpx.LocalProtocolError):
        asyncio.run(ours().post(bot.url, headers=headers, content=b"hi"))
    assert bot.requests == []


def test_a_proxy_of_the_environment_is_used(serve, monkeypatch):
    proxy, bot = serve(lambda request: "proxy"), serve(lambda request: "bot")

    async def ask():
        async with open_client() as client:
            return (await client.get(bot.url)).json()["answer"]

    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    assert asyncio.run(ask()) == "proxy"
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    assert asyncio.run(ask()) == "bot"
