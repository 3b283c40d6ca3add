"""What a failed request means, and whether it is worth sending again."""

import re
import ssl
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import NamedTuple

import httpx

from evaluator.core.errors import TargetError, describe
from evaluator.targets.client import unreachable_advice
from evaluator.targets.config import display_url

# A server that asks for a longer wait has used up its quota, and a run cannot wait for the next.
MAX_WAIT = 60.0

# The vendors' codes in the body of an error, or in an error inside a stream.
_QUOTA_USED_UP = re.compile("insufficient_quota|enforced_spend_limit_reached")
_RATE_LIMIT = re.compile(
    r"rate[ _-]?limit|rate exceeded|throttl|too[ _]?many[ _]?requests"
    r'|RESOURCE_EXHAUSTED|(code|status)"?: *"?429\b',
    re.IGNORECASE,
)
_FILTER = re.compile(r'"(content_filter|content_policy_violation|ResponsibleAIPolicyViolation)"')
# Gemini's `"retryDelay": "34s"`, OpenAI's "try again in 20ms" and Azure's "retry after 6 seconds".
_WAIT = re.compile(r'(?:retryDelay": *"|(?:try again|retry) (?:in|after) )(\d{1,6}(?:\.\d+)?) ?(ms|s)', re.I)


class Server(NamedTuple):
    """What messages call a server, and the setting of its time limit."""

    name: str
    timeout_key: str = "run.timeout"


BOT, JUDGE = Server("The bot"), Server("The judge", "judge.timeout")


class ClosedError(TargetError):
    """A WebSocket was closed."""

    def __init__(self, code: int, reason: str) -> None:
        self.is_normal = code in {1000, 1005}
        # A policy violation, and the codes that servers use for 401 and 403.
        is_refusal = code in {1008, 3000, 3003, 4401, 4403}
        sentences = [
            f"The socket was closed before the answer was complete, with the code {code}.",
            is_refusal and "Check the credentials in the spec.",
            self.is_normal and "If the bot ends each answer that way, set `reply.until: close`.",
            reason and f"It said: {reason}",
        ]
        message = " ".join(sentence for sentence in sentences if sentence)
        super().__init__("auth" if is_refusal else "connection", message, retry=not is_refusal)


def certificate_error(error: BaseException | None) -> ssl.SSLCertVerificationError | None:
    """The untrusted certificate that caused this error, if one did."""
    while error is not None and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error


def unreachable_error(
    url: str, error: Exception, server: Server, *, is_proxy: bool, retry: bool
) -> TargetError:
    if cause := certificate_error(error):
        problem = f"The certificate of {display_url(url)} is not trusted ({cause.verify_message})."
        return TargetError("unreachable", f"{problem} For a private CA, set `ca_file`.")
    advice = "Check `proxy`." if is_proxy else unreachable_advice(url, "judge" if server is JUDGE else "bot")
    problem = f"Could not connect to {display_url(url)}. {advice} ({describe(error)})"
    return TargetError("unreachable", problem, retry=retry)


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


def requested_wait(headers: Mapping[str, str], body: str) -> float | None:
    """The seconds after which the server wants to be asked again."""
    if (milliseconds := retry_after(headers.get("retry-after-ms"))) is not None:
        return milliseconds / 1000
    seconds, written = retry_after(headers.get("retry-after")), _WAIT.search(body)
    if seconds is None and written:
        return float(written[1]) / (1000 if written[2].lower() == "ms" else 1)
    return seconds


def timeout_error(
    timeout: float, first_text: float | None, detail: str = "", server: Server = BOT
) -> TargetError:
    """Only a bot that sent no text is retried. An answer that never ends would do so again."""
    problem = (
        f"No complete answer within {timeout:g}s{detail}. Raise `{server.timeout_key}` if it needs longer."
    )
    return TargetError("timeout", problem, retry=first_text is None)


def status_error(who: str, status: int, body: str = "", wait: float | None = None) -> TargetError:
    message = f"{who} answered HTTP {status} {httpx.codes.get_reason_phrase(status)}".rstrip() + "."
    detail = f" It said: {body.strip()}" if body.strip() else ""
    if status == 429 or (status == 503 and (wait or 0) > MAX_WAIT):
        return _rate_limit(message, detail, wait, status)
    if status == 400 and _FILTER.search(body):
        return content_filter_error(detail, status)
    if status in {401, 403, 407}:
        return TargetError("auth", f"{message} Check the credentials in the spec.{detail}", status=status)
    transient, wait = status >= 500 or status == 408, wait if status == 503 else None
    return TargetError("http_status", message + detail, retry=transient, wait=wait, status=status)


def error_in_reply(detail: str) -> TargetError:
    """For an error that comes after HTTP 200, as in a stream."""
    said = f" It said: {detail}"
    if _RATE_LIMIT.search(detail) or _QUOTA_USED_UP.search(detail):
        return _rate_limit("The reply reports a rate limit.", said, requested_wait({}, detail))
    if _FILTER.search(detail):
        return content_filter_error(said)
    return TargetError("bad_reply", f"The bot reported an error: {detail}", retry=True)


def content_filter_error(detail: str = "", status: int | None = None) -> TargetError:
    message = f"The answer was stopped by the provider's content filter.{detail}"
    return TargetError("content_filter", message, status=status)


def _rate_limit(message: str, detail: str, wait: float | None, status: int | None = None) -> TargetError:
    if wait is not None and wait > MAX_WAIT:
        advice = f" It asks for a wait of {wait:,.0f}s, so its quota is probably spent."
        return TargetError("rate_limit", message + advice + detail, status=status)
    if _QUOTA_USED_UP.search(detail):
        return TargetError("rate_limit", f"{message} Its quota is spent.{detail}", status=status)
    advice = " Ask more slowly, or raise the quota."
    return TargetError("rate_limit", message + advice + detail, retry=True, wait=wait, status=status)
