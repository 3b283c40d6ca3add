"""What every HTTP caller shares: one TLS context, and the meaning of a failed request."""

import random
import ssl
import time
from email.utils import parsedate_to_datetime
from functools import cache

import httpx

from evaluator.core.errors import TargetError

# A server that asks for a longer wait has a spent quota, which a run cannot sit out.
MAX_WAIT = 60.0


@cache
def tls_context(ca_file: str | None = None) -> ssl.SSLContext:
    """Shared, because building one takes far longer than building a client."""
    context = httpx.create_ssl_context()
    if ca_file:
        context.load_verify_locations(ca_file)
    return context


def backoff(failures: int) -> float:
    """Seconds to wait after that many failures, jittered so that cases do not return in step."""
    return min(0.25 * 2.0 ** min(failures, 6), 10) * random.uniform(0.5, 1)


def retry_after(header: str | None) -> float | None:
    if not header:
        return None
    try:
        seconds = float(header)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(header).timestamp() - time.time()
        except ValueError:
            return None
    return max(0.0, seconds)


def too_late(timeout: float, first_text: float | None, detail: str = "") -> TargetError:
    """An answer that goes on for ever would do so again, so only a silent bot is asked again."""
    problem = f"No complete answer within {timeout:g}s{detail}. Raise `run.timeout` if it needs longer."
    return TargetError("timeout", problem, retry=first_text is None)


def status_error(who: str, status: int, body: str = "", wait: float | None = None) -> TargetError:
    message = f"{who} answered HTTP {status} {httpx.codes.get_reason_phrase(status)}".rstrip() + "."
    detail = f" It said: {body.strip()}" if body.strip() else ""
    if wait is not None and wait > MAX_WAIT and status in {429, 503}:
        advice = f" It asks for a wait of {wait:,.0f}s, so its quota is probably spent."
        return TargetError("rate_limit", message + advice + detail, status=status)
    if status == 429 and "insufficient_quota" in body:
        return TargetError("rate_limit", f"{message} Its quota is spent.{detail}", status=status)
    if status == 429:
        advice = " Ask more slowly, or raise the quota."
        return TargetError("rate_limit", message + advice + detail, retry=True, wait=wait, status=status)
    if status in {401, 403, 407}:
        return TargetError("auth", f"{message} Check the credentials in the spec.{detail}", status=status)
    transient, wait = status >= 500 or status == 408, wait if status == 503 else None
    return TargetError("http_status", message + detail, retry=transient, wait=wait, status=status)
