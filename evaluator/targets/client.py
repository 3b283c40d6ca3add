"""The HTTP client for bots and judges. In our container, it also reaches `localhost` on the host."""

import asyncio
import ipaddress
import os
import ssl
import sys
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.request import getproxies

import httpx

from evaluator import __version__
from evaluator.core.errors import TargetError
from evaluator.targets.config import display_url
from evaluator.targets.transport import DirectTransport

HEADERS = {"user-agent": f"chatbot-evaluator/{__version__}", "accept-encoding": "gzip, deflate"}
# A firewall, or a host that is switched off, neither accepts a connection nor refuses it.
CONNECT_SECONDS = 10

# The image sets it to `auto`. It may also be `off`, or the host's address.
GATEWAY_VARIABLE = "CHATBOT_EVAL_GATEWAY"
# Docker defines the last name on desktops only.
LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1", "0.0.0.0", "host.docker.internal")
# A firewall on the host drops packets silently.
GATEWAY_CONNECT_SECONDS = 3

_ROUTES = Path("/proc/net/route")
_OFF = {"", "off", "false", "no", "none", "0"}


@cache
def tls_context(ca_file: str | None = None) -> ssl.SSLContext:
    """Shared, because building one takes far longer than building a client."""
    context = httpx.create_ssl_context()
    context.set_alpn_protocols(["http/1.1"])
    if ca_file:
        context.load_verify_locations(ca_file)
    return context


def open_client(
    ca_file: str | None = None, proxy: str | None = None, *, keep_alive: bool = True
) -> httpx.AsyncClient:
    """For a bot or a judge."""
    direct = DirectTransport(partial(tls_context, ca_file), keep_alive=keep_alive)
    route: dict[str, Any] = {"transport": direct}
    if proxy or getproxies().keys() & {"http", "https", "all"}:
        # The numbers are httpx's defaults.
        limits = httpx.Limits(max_connections=100, max_keepalive_connections=20 if keep_alive else 0)
        route = {"proxy": proxy, "limits": limits, "verify": tls_context(ca_file)}
        # httpx's transport would load it during the first request, which would count as the bot's latency.
        import_module("anyio._backends._asyncio")
    return _Client(
        timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
        headers=HEADERS,
        mounts=None if proxy else _gateway_mounts(direct),
        **route,
    )


class _Cookies(httpx.Cookies):
    def extract_cookies(self, response: httpx.Response) -> None:
        """httpx would copy the request and the reply for the jar, even where there is no cookie."""
        if "set-cookie" in response.headers:
            super().extract_cookies(response)


class _Client(httpx.AsyncClient):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._jar = _Cookies()

    @property
    def cookies(self) -> httpx.Cookies:
        return self._jar

    @cookies.setter
    def cookies(self, cookies: Any) -> None:
        self._jar = _Cookies(cookies)


def find_gateway() -> str | None:
    setting = os.environ.get(GATEWAY_VARIABLE, "").strip().lower()
    if setting != "auto":
        return None if setting in _OFF else setting
    return default_route(_ROUTES.read_text()) if _ROUTES.exists() else None


def default_route(table: str) -> str | None:
    """The gateway in Linux's routing table. It differs between Docker's bridge and a job's own network."""
    routes = [line.split() for line in table.splitlines()[1:]]
    # Docker's bridge is only visible on the host's own network, where the gateway is a router.
    if any(interface == "docker0" for interface, *_ in routes):
        return None
    for _, destination, gateway, *_ in routes:
        if not int(destination, 16) and int(gateway, 16):
            return str(ipaddress.IPv4Address(int(gateway, 16).to_bytes(4, sys.byteorder)))
    return None


def unreachable_advice(url: str, who: str = "bot") -> str:
    """What to change when nothing accepts a connection to `url`."""
    parts = httpx.URL(display_url(url))
    if parts.host not in LOCAL_HOSTS or not os.environ.get(GATEWAY_VARIABLE):
        return f"Is the {who} running?"
    service = f"For a service container, write its name in place of {parts.host}."
    if gateway := find_gateway():
        tried = f"Nothing listens on port {_port(parts)} in this container, or on its host at {gateway}."
        return f"{tried} Start the {who} on 0.0.0.0, not on 127.0.0.1, and wait until it is up. {service}"
    remedy = f"To reach the runner, set {GATEWAY_VARIABLE} to auto or to the runner's address."
    return f"{parts.host} is this container, and no gateway is in use. {remedy} {service}"


def _gateway_mounts(inner: httpx.AsyncBaseTransport) -> dict[str, httpx.AsyncBaseTransport]:
    gateway = find_gateway()
    if gateway is None:
        return {}
    transport = _GatewayFallback(inner, gateway)
    return {f"all://[{host}]" if ":" in host else f"all://{host}": transport for host in LOCAL_HOSTS}


@dataclass
class _GatewayFallback(httpx.AsyncBaseTransport):
    """Sends a request that a local address refuses to the gateway."""

    inner: httpx.AsyncBaseTransport
    gateway: str

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        try:
            return await self.inner.handle_async_request(request)
        except httpx.ConnectError as refusal:
            # The Host header and the certificate's name stay those of the spec.
            redirected = httpx.Request(
                request.method,
                request.url.copy_with(host=self.gateway),
                headers=request.headers,
                stream=request.stream,
                extensions={
                    "sni_hostname": request.url.host,
                    "timeout": {"connect": GATEWAY_CONNECT_SECONDS},
                },
            )
            try:
                return await self.inner.handle_async_request(redirected)
            except httpx.ConnectTimeout:
                raise refusal from None

    async def aclose(self) -> None:
        await self.inner.aclose()


async def chromium_arguments(url: str) -> list[str]:
    """If the page is on the gateway, so is every local address that it calls, on any port."""
    parts, gateway = httpx.URL(display_url(url)), find_gateway()
    if gateway is None or parts.host not in LOCAL_HOSTS or await _listens(parts.host, _port(parts)):
        return []
    if not await _listens(gateway, _port(parts)):
        raise TargetError(
            "unreachable", f"Could not open {display_url(url)}. {unreachable_advice(url)}", retry=True
        )
    return [f"--host-resolver-rules={', '.join(f'MAP {host} {gateway}' for host in LOCAL_HOSTS)}"]


def _port(url: httpx.URL) -> int:
    return url.port or (443 if url.scheme in {"https", "wss"} else 80)


async def _listens(host: str, port: int) -> bool:
    try:
        async with asyncio.timeout(GATEWAY_CONNECT_SECONDS):
            _, writer = await asyncio.open_connection(host, port)
    except OSError:
        return False
    writer.close()
    return True
