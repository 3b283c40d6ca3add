"""A bot behind an HTTP endpoint."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Mapping
from typing import Any
from urllib.parse import quote

import anyio
import httpx

from evaluator import __version__
from evaluator.core import templates
from evaluator.core.cases import Reply
from evaluator.core.errors import TargetError, describe
from evaluator.core.text import well_formed
from evaluator.targets import gateway
from evaluator.targets.config import HttpConfig, address
from evaluator.targets.replies import ReplyBuilder
from evaluator.targets.streams import LineDecoder, SseDecoder
from evaluator.targets.transport import retry_after, status_error, tls_context

MAX_REPLY_BYTES = 50_000_000
MAX_ERROR_BYTES = 64_000


class HttpTarget:
    """Lends each conversation a client of its own: one shared pool costs several times the CPU."""

    def __init__(self, config: HttpConfig, timeout: float) -> None:
        self.config = config
        self.timeout = timeout
        self.names_message = "message" in config.placeholders
        self._clients: list[httpx.AsyncClient] = []
        self._idle: list[httpx.AsyncClient] = []
        self._tls = tls_context()
        # httpx loads anyio's backend during its first request, which would count as the bot's latency.
        anyio.Event()

    def converse(self, fields: Mapping[str, Any]) -> "HttpConversation":
        if not self._idle:
            headers = {"user-agent": f"chatbot-evaluator/{__version__}", "content-type": "application/json"}
            if self.config.stream == "sse":
                headers["accept"] = "text/event-stream, */*"
            # httpx's timeouts restart with every byte, so the conversation keeps the deadline itself.
            client = httpx.AsyncClient(
                verify=self._tls, timeout=None, headers=headers, mounts=gateway.mounts()
            )
            self._clients.append(client)
            self._idle.append(client)
        return HttpConversation(self, self._idle.pop(), fields)

    def take_back(self, client: httpx.AsyncClient) -> None:
        client.cookies.clear()
        self._idle.append(client)

    async def close(self) -> None:
        for client in self._clients:
            await client.aclose()


class HttpConversation:
    page = None

    def __init__(self, target: HttpTarget, client: httpx.AsyncClient, fields: Mapping[str, Any]) -> None:
        self._target = target
        self._config = target.config
        self._client = client
        self._fields = fields
        self._history: list[dict[str, str]] = []

    async def send(self, message: str, context: str) -> Reply:
        asked = [*self._history, {"role": "user", "content": message}]
        history = self._history if self._target.names_message else asked
        values = {**self._fields, "message": message, "history": history, "context": context}
        try:
            async with asyncio.timeout(self._target.timeout):
                reply = await self._exchange(self._request(values))
        except TimeoutError:
            problem = f"No complete answer within {self._target.timeout:g}s."
            raise TargetError(
                "timeout", f"{problem} Raise `run.timeout` if it needs longer.", retry=True
            ) from None
        except httpx.ConnectError as error:
            problem = f"Could not connect to {address(self._config.url)}. {gateway.advice(self._config.url)}"
            raise TargetError("unreachable", f"{problem} ({describe(error)})", retry=True) from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            problem = f"The request to {address(self._config.url)} broke off ({describe(error)})."
            raise TargetError("connection", problem, retry=True) from None
        self._history = [*asked, {"role": "assistant", "content": reply.text}]
        return reply

    async def close(self) -> None:
        self._target.take_back(self._client)

    def _request(self, values: Mapping[str, Any]) -> httpx.Request:
        config = self._config
        headers = {
            name.encode(): well_formed(" ".join(templates.fill_text(value, values).splitlines()))
            .strip()
            .encode()
            for name, value in config.headers.items()
        }
        return self._client.build_request(
            config.method,
            templates.fill_text(config.url, values, url_part),
            headers=headers,
            content=json.dumps(templates.fill(config.body, values)).encode(),
        )

    async def _exchange(self, request: httpx.Request) -> Reply:
        started = time.perf_counter()
        response = await self._client.send(request, stream=True)
        try:
            if not response.is_success:
                raise await _refusal(response)
            builder = ReplyBuilder(self._config.reply)
            first_text = None
            if self._config.stream:
                decoder = SseDecoder() if self._config.stream == "sse" else LineDecoder()
                async for chunk in _chunks(response):
                    for event in decoder.feed(chunk):
                        builder.add_event(event)
                        if first_text is None and builder.has_text:
                            first_text = time.perf_counter() - started
                for event in decoder.finish():
                    builder.add_event(event)
            else:
                body = b"".join([chunk async for chunk in _chunks(response)])
                text = body.decode(response.encoding or "utf-8", "replace").removeprefix("\ufeff")
                builder.add_body(text, response.headers.get("content-type", ""))
            return builder.build(time.perf_counter() - started, first_text)
        finally:
            await response.aclose()


def url_part(text: str) -> str:
    return quote(well_formed(text), safe="")


async def _chunks(response: httpx.Response) -> AsyncIterator[bytes]:
    size = 0
    async for chunk in response.aiter_bytes():
        size += len(chunk)
        if size > MAX_REPLY_BYTES:
            raise TargetError("bad_reply", f"The reply is larger than {MAX_REPLY_BYTES // 1_000_000} MB.")
        yield chunk


async def _refusal(response: httpx.Response) -> TargetError:
    if response.has_redirect_location:
        moved = f"The bot redirects to {response.headers['location']}. Put the final address in `url`."
        return TargetError("http_status", moved)
    body = b""
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > MAX_ERROR_BYTES:
            break
    wait = retry_after(response.headers.get("retry-after"))
    return status_error("The bot", response.status_code, body.decode(errors="replace"), wait)
