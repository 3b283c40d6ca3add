"""Building one HTTP request, sending it, and reading its reply."""

import asyncio
import codecs
import contextlib
import json
import re
import time
from collections.abc import AsyncIterator, Collection, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlencode

import httpx
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from evaluator.core import templates
from evaluator.core.errors import TargetError, describe
from evaluator.core.settings import Json, Settings, Text
from evaluator.core.text import decoded, well_formed
from evaluator.targets.config import Headers, display_url
from evaluator.targets.errors import (
    BOT,
    Server,
    requested_wait,
    status_error,
    timeout_error,
    unreachable_error,
)
from evaluator.targets.replies.paths import COOKIE, HEADER, PathReader, Saves
from evaluator.targets.replies.reader import Reader, validate_size
from evaluator.targets.replies.streams import Event, Framing, LineDecoder, SniffingDecoder, SseDecoder

MAX_ERROR_BYTES = 64_000
ERROR_BODY_SECONDS = 3
# How long a stream is read after its closing event, because token counts may follow that.
TRAILING_SECONDS = 1.0

Format = Literal["json", "form", "multipart", "text"]

_FORMATS: dict[str, Format] = {"urlencoded": "form", "form-data": "multipart", "json": "json"}
_CONTENT_TYPES = {
    "json": b"application/json",
    "form": b"application/x-www-form-urlencoded",
    "text": b"text/plain; charset=utf-8",
}


def _parse_pasted_json(body: Any) -> Any:
    """JSON that is pasted as one text would break at the first quote in a question."""
    if not (isinstance(body, str) and body.lstrip().startswith(('{"', "{ ", "{\n"))):
        return body
    try:
        return json.loads(body)
    except ValueError as error:
        remedy = 'Write it as YAML, with each placeholder in quotes: {history: "{{history}}"}.'
        raise ValueError(f"looks like JSON, but is not ({error}). {remedy}") from None


Body = Annotated[Json, AfterValidator(_parse_pasted_json)]


class Request(Settings):
    url: Text
    method: Annotated[
        Literal["GET", "POST", "PUT", "PATCH"], BeforeValidator(lambda name: name and str(name).upper())
    ] = "POST"
    headers: Headers = Field(default_factory=dict)
    body: Body = None
    """What to send, with {{message}} and other placeholders. A GET sends it as the query."""
    format: Format | None = None
    """How the body is encoded. By default as the Content-Type header says, else as text or JSON."""

    @cached_property
    def encoding(self) -> Format:
        declared = next((value for name, value in self.headers.items() if name.lower() == "content-type"), "")
        fitting = (name for word, name in _FORMATS.items() if word in declared.lower())
        return self.format or next(fitting, "text" if isinstance(self.body, str) else "json")

    @model_validator(mode="after")
    def _body_fits(self) -> Self:
        if self.body is None:
            return self
        as_fields = self.method == "GET" or self.encoding in {"form", "multipart"}
        if as_fields and not isinstance(self.body, dict):
            raise ValueError(
                'needs a `body` of fields for a query or form. Write it like {q: "{{message}}"}.'
            )
        if self.encoding == "text" and not isinstance(self.body, str):
            raise ValueError('needs text as its `body` for `format: text`. Write it like "{{message}}".')
        return self


def filled_headers(
    headers: Mapping[str, str], values: Mapping[str, Any], unknown: Collection[str]
) -> dict[str, str]:
    """By lower-case name. A header is left out while one of its placeholders is `unknown`."""
    return {
        name.lower(): " ".join(templates.fill_text(value, values).splitlines()).strip()
        for name, value in headers.items()
        if not unknown or templates.names(value).isdisjoint(unknown)
    }


def build_request(
    client: httpx.AsyncClient, request: Request, url: str, headers: Mapping[str, str], body: Any
) -> httpx.Request:
    encoded = {name.encode(): well_formed(value).encode() for name, value in headers.items()}
    if body is None:
        return client.build_request(request.method, _parsed(url), headers=encoded)
    if request.method == "GET":
        url = f"{url}{'&' if '?' in url else '?'}{urlencode(_fields(body))}"
        return client.build_request("GET", url, headers=encoded)
    if request.encoding == "multipart":
        encoded.pop(b"content-type", None)  # It must name the boundary.
        parts = [(name, (None, value.encode())) for name, value in _fields(body)]
        return client.build_request(request.method, _parsed(url), headers=encoded, files=parts)
    if request.encoding == "json":
        content = json.dumps(body)
    else:
        content = urlencode(_fields(body)) if request.encoding == "form" else _text(body)
    encoded.setdefault(b"content-type", _CONTENT_TYPES[request.encoding])
    return _with_content(client, request.method, _parsed(url), encoded, content.encode())


def _with_content(
    client: httpx.AsyncClient, method: str, url: httpx.URL, headers: dict[bytes, bytes], content: bytes
) -> httpx.Request:
    """What `client.build_request` gives, in about half its time. The headers' names are in lower case."""
    host, implied = (b"Host", headers.pop(b"host", url.netloc)), client.headers.raw
    implied += [] if b"transfer-encoding" in headers else [(b"Content-Length", b"%d" % len(content))]
    return httpx.Request(
        method,
        url,
        headers=[host, *(header for header in implied if header[0].lower() not in headers), *headers.items()],
        cookies=client.cookies,
        stream=httpx.ByteStream(content),
    )


_parsed = lru_cache(maxsize=16)(httpx.URL)


def _text(value: Any) -> str:
    return well_formed(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


def _fields(body: Mapping[str, Any]) -> list[tuple[str, str]]:
    """A list of plain values repeats its field. Any other structure, such as the history, goes as JSON."""
    fields = []
    for name, value in body.items():
        plain = isinstance(value, list) and value and not any(isinstance(item, dict | list) for item in value)
        fields += [(name, _text(item)) for item in (value if plain else [value]) if item is not None]
    return fields


class Exchange:
    """One request and its reply. All readers get the reply, and the first decides when it is complete."""

    def __init__(self, readers: Sequence[Reader], framing: Framing = None, server: Server = BOT) -> None:
        self.latency = 0.0
        self.first_text: float | None = None
        self._readers = readers
        self._framing = framing
        self._server = server
        self._started = 0.0
        self._finished_at: float | None = None
        self._events = 0

    async def perform(
        self, client: httpx.AsyncClient, request: httpx.Request, seconds: float, saves: Saves
    ) -> None:
        self._started = time.perf_counter()
        # httpx's timeouts restart with every byte, so the deadline is kept here.
        with self._as_target_errors(request.url, seconds):
            async with asyncio.timeout(seconds) as self._deadline:
                # Kept, because the stream's closing event sets an earlier one.
                self._original_deadline = self._deadline.when() or 0.0
                response = await client.send(request, stream=True)
                try:
                    if not response.is_success:
                        raise await self._status_error(response)
                    self._readers[0].saved |= saved_from_headers(response, saves)
                    await self._receive(response)
                finally:
                    await response.aclose()
        self.latency = (self._finished_at or time.perf_counter()) - self._started

    async def _receive(self, response: httpx.Response) -> None:
        body: bytes | None = None
        if self._framing == "text":
            await self._receive_text(response)
        elif self._framing:
            named = SseDecoder if self._framing == "sse" else LineDecoder
            decoder = SniffingDecoder() if self._framing is True else named()
            async for chunk in limited_chunks(response):
                self._add_events(decoder.feed(chunk))
            self._add_events(decoder.finish())
            body = decoder.body if isinstance(decoder, SniffingDecoder) else None
            if self._events < 2 and self._framing is True:  # A whole reply on one line.
                self.first_text = None
                self._readers[0].is_stream = "event-stream" in response.headers.get("content-type", "")
        else:
            body = b"".join([chunk async for chunk in limited_chunks(response)])
        if body is not None:
            content_type = response.headers.get("content-type", "")
            text = decoded(body, _charset(content_type), "strict")
            for reader in self._readers:
                reader.add_body(text, content_type)

    async def _receive_text(self, response: httpx.Response) -> None:
        decoder = codecs.getincrementaldecoder(response.encoding or "utf-8")()
        reader = self._readers[0]
        assert isinstance(reader, PathReader)
        reader.content_type = response.headers.get("content-type", "")
        async for chunk in limited_chunks(response):
            reader.add_text(decoder.decode(chunk))
            self._note_text()
        reader.add_text(decoder.decode(b"", final=True))

    def _add_events(self, events: list[Event]) -> None:
        main = self._readers[0]
        for event in events:
            self._events += 1
            pieces = len(main.pieces)
            for reader in self._readers:
                reader.add_event(event)
            self._note_text()
            if main.finished and (self._finished_at is None or len(main.pieces) > pieces):
                self._shorten_deadline()

    def _note_text(self) -> None:
        if self.first_text is None and any(reader.pieces for reader in self._readers):
            self.first_text = time.perf_counter() - self._started

    def _shorten_deadline(self) -> None:
        self._finished_at = time.perf_counter()
        soon = asyncio.get_running_loop().time() + TRAILING_SECONDS
        self._deadline.reschedule(min(self._original_deadline, soon))

    @contextlib.contextmanager
    def _as_target_errors(self, url: httpx.URL, timeout: float) -> Iterator[None]:
        try:
            yield
        except TimeoutError:
            if self._finished_at is not None and self._deadline.when() != self._original_deadline:
                return
            began = self._events > 1 or self.first_text is not None
            detail = ": the stream began, but did not end" if began else ""
            raise timeout_error(timeout, self.first_text, detail, self._server) from None
        except UnicodeDecodeError as error:
            remedy = "Have the server send UTF-8, or name its charset in the Content-Type."
            problem = f"The reply is not valid {error.encoding.upper()} ({error.reason}). {remedy}"
            raise TargetError("bad_reply", problem, retry=True) from None
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            is_proxy, retry = isinstance(error, httpx.ProxyError), not isinstance(error, httpx.ConnectTimeout)
            raise unreachable_error(str(url), error, self._server, is_proxy=is_proxy, retry=retry) from None
        except httpx.HTTPError as error:
            if self._finished_at is None:
                problem = f"The request to {display_url(str(url))} broke off ({describe(error)})."
                raise TargetError("connection", problem, retry=True) from None

    async def _status_error(self, response: httpx.Response) -> TargetError:
        if response.has_redirect_location:
            moved = f"{self._server.name} redirects to {response.headers['location']}."
            return TargetError("http_status", f"{moved} Put the final address in `url`.")
        body = b""
        with contextlib.suppress(httpx.HTTPError, TimeoutError, TargetError):
            async with asyncio.timeout(ERROR_BODY_SECONDS):
                async for chunk in limited_chunks(response):
                    body += chunk[:MAX_ERROR_BYTES]
                    if len(body) > MAX_ERROR_BYTES:
                        break
        text = decoded(body, response.charset_encoding)
        return status_error(
            self._server.name, response.status_code, text, requested_wait(response.headers, text)
        )


@lru_cache(maxsize=16)
def _charset(content_type: str) -> str | None:
    return httpx.Response(200, headers={b"content-type": content_type.encode()}).charset_encoding


def saved_from_headers(response: httpx.Response, saves: Saves) -> dict[str, str]:
    found = {}
    for name, source in saves.items():
        if source.startswith(HEADER):
            found[name] = response.headers.get(source.removeprefix(HEADER).strip())
        elif source.startswith(COOKIE):
            wanted = source.removeprefix(COOKIE).strip()
            found[name] = next((item.value for item in response.cookies.jar if item.name == wanted), None)
    return {name: value for name, value in found.items() if value}


async def limited_chunks(response: httpx.Response) -> AsyncIterator[bytes]:
    # httpx decompresses a whole chunk at once. Only a single gzip or deflate bounds its size, at 1000 times.
    encoding = response.headers.get("content-encoding", "").lower()
    if encoding and (len(re.findall("gzip|deflate", encoding)) > 1 or re.search(r"\b(br|zstd)\b", encoding)):
        problem = f"The reply is compressed as `{encoding}`. Have the server use gzip once, or nothing."
        raise TargetError("bad_reply", problem)
    size = 0
    assert isinstance(response.stream, httpx.AsyncByteStream)
    async for chunk in response.aiter_bytes() if encoding else response.stream:
        size += len(chunk)
        validate_size(size)
        yield chunk
