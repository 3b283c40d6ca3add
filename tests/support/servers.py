"""A real HTTP server on loopback, whose behaviour is one function."""

import contextlib
import json
import socket
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    target: str
    headers: dict
    body: bytes

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))

    @cached_property
    def json(self):
        return json.loads(self.body)

    @property
    def message(self):
        return self.json["message"]


@dataclass
class Response:
    """Text and bytes go out as they are, `chunks` one by one, and any other body as JSON."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    chunks: Iterable[bytes] | None = None
    # Without a `Connection: close`, and only when the next request has been sent.
    drops_connection: bool = False


class HangUpError(Exception):
    """Raise this to drop the connection."""


class Server(ThreadingHTTPServer):
    """`respond` returns a Response, a JSON document, or the text of `{"answer": …}`."""

    request_queue_size = 256

    def __init__(self, respond, host="127.0.0.1", port=0, tls=None):
        super().__init__((host, port), _Handler)
        self.respond = respond
        self.requests = []
        self.url = f"{'https' if tls else 'http'}://{host}:{self.server_port}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def messages(self):
        return [request.message for request in self.requests]

    def stop(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(ConnectionError, HangUpError):
            super().handle()

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        request = Request(self.command, self.path, {k.lower(): v for k, v in self.headers.items()}, body)
        self.server.requests.append(request)
        response = self.server.respond(request)
        if not isinstance(response, Response):
            response = Response({"answer": response} if isinstance(response, str) else response)
        self._send(response)
        if response.drops_connection:
            self.rfile.peek(1)
            raise HangUpError

    do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

    def _send(self, response):
        body = response.body.encode() if isinstance(response.body, str) else response.body
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        framing = (
            {"content-length": len(body)} if response.chunks is None else {"transfer-encoding": "chunked"}
        )
        self.send_response(response.status)
        for name, value in ({"content-type": "application/json"} | framing | response.headers).items():
            self.send_header(name, value)
        self.end_headers()
        if response.chunks is None:
            self.wfile.write(body)
            return
        for chunk in response.chunks:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *args):
        pass


def sse(*events):
    frames = (
        f"data: {event if isinstance(event, str) else json.dumps(event)}\n\n".encode() for event in events
    )
    return Response(chunks=frames, headers={"content-type": "text/event-stream"})


@contextlib.contextmanager
def closed_port():
    """An address of our own that refuses connections: bound, but not listening."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{holder.getsockname()[1]}"
