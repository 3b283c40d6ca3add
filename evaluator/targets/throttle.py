"""How fast a bot or a judge is asked, when it is asked again after an error, and when it counts as down."""

import asyncio
import math
import random
from dataclasses import dataclass
from time import monotonic
from typing import Self

import httpx

from evaluator.core.errors import BrowserLostError, TargetError, describe
from evaluator.targets.base import TargetConfig
from evaluator.targets.config import WaitFor, display_url

# The bot counts as down after this many cases in a row were refused, as by a 401 or a closed port.
MAX_REFUSALS = 8
# It takes more cases if their errors, such as a 500, might be caused by the question.
MAX_FAILURES = 16
POLL_SECONDS = 0.25
# The pauses after a rate limit, and their seconds in all, after which the quota counts as used up.
# A bot that has answered before gets long enough for a limit per minute to end.
PAUSE_BUDGET, FIRST_PAUSE_BUDGET = (9, 180.0), (5, 60.0)
# How often one try may meet a rate limit while other cases get answers.
MAX_RATE_LIMITS = 12
# The event loop may wake this late. Without allowing for it, the rate would fall short.
_SLACK = 0.002


class Health:
    """Whether a server is starting, up or down. The suites that ask one target share one."""

    def __init__(self, wait_for: WaitFor | None, max_errors: int) -> None:
        self._wait_for = wait_for
        self._max_errors = max_errors
        self._ready_by: float | None = None
        self._answered_at: float | None = None
        self._up_since = math.inf
        self._failures: list[TargetError] = []
        self._timeouts = 0
        # Whether any of its streams has ended with a closing event.
        self.closes_streams = False
        self.unclosed_cases = 0
        # Why no further case is asked.
        self.down: TargetError | None = None

    async def wait_until_ready(self, target: TargetConfig) -> None:
        """Before the first case: start the clock of `wait_for`, and poll its address if it has one."""
        if self._wait_for is None or self._ready_by is not None:
            return
        url, timeout = self._wait_for.url, self._wait_for.timeout
        self._ready_by = monotonic() + timeout
        if url is None:
            return
        async with target.http_client() as client:
            while reason := await _probe(client, url, min(timeout, 5)):
                if monotonic() > self._ready_by:
                    problem = f"The bot was not ready within {timeout:g}s: {display_url(url)} {reason}."
                    self.down = TargetError("unreachable", f"{problem} Check its start, or raise `wait_for`.")
                    return
                await asyncio.sleep(POLL_SECONDS)

    def answered(self) -> None:
        self._answered_at, self._timeouts, self.down = monotonic(), 0, None
        self._up_since = min(self._up_since, self._answered_at)
        self._failures.clear()

    def is_starting(self, fault: TargetError, sent: float) -> bool:
        early = fault.kind in {"unreachable", "connection", "timeout"} or fault.status in {502, 503, 504}
        return early and sent < self._up_since and monotonic() < (self._ready_by or 0)

    def timed_out(self, sent: float) -> None:
        self._timeouts += self._has_not_answered_since(sent)

    @property
    def keeps_timing_out(self) -> bool:
        """Whether so many questions have timed out that a retry would only double the wait."""
        return self._timeouts >= MAX_REFUSALS

    def case_failed(self, fault: TargetError, sent: float) -> None:
        """A case has ended with this error. `sent` is the time of its last question."""
        if not (_is_refusal(fault) or _may_be_outage(fault)):
            self._failures.clear()
        elif self._has_not_answered_since(sent):
            self._failures.append(fault)
        recent = self._failures[-MAX_REFUSALS:]
        refuses = len(recent) == MAX_REFUSALS and all(map(_is_refusal, recent))
        # Past `max_errors` the verdict is settled, so stopping cannot change it.
        settled = len(self._failures) > self._max_errors
        if (refuses and (settled or self._answered_at is None)) or (
            settled and len(self._failures) >= MAX_FAILURES
        ):
            self.down = self._failures[-1]

    def _has_not_answered_since(self, sent: float) -> bool:
        """If the bot has answered another question since, it is up, and this question was merely slow."""
        return sent >= (self._answered_at or 0)


def _is_refusal(fault: TargetError) -> bool:
    return fault.kind in {"unreachable", "rate_limit"} or fault.status in {401, 407}


def _may_be_outage(fault: TargetError) -> bool:
    """A 403 may be a firewall that blocks one question. An answer that never ends is not an outage."""
    silent = fault.kind in {"timeout", "connection"} and fault.retry
    return silent or fault.kind == "auth" or (fault.status or 0) >= 500


async def _probe(client: httpx.AsyncClient, url: str, seconds: float) -> str | None:
    """Why the bot is not ready, or None. A bot that asks for a login is ready."""
    try:
        async with asyncio.timeout(seconds), client.stream("GET", url) as response:
            status = response.status_code
    except (httpx.HTTPError, TimeoutError) as error:
        return f"gave no answer ({describe(error)})"
    return None if status < 400 or status in {401, 403} else f"answered HTTP {status}"


class Slots:
    """Limits the conversations at once. A rate limit halves the limit, and each answer raises it a bit."""

    def __init__(self, maximum: int) -> None:
        self._maximum = maximum
        self._limit = float(maximum)
        self._withheld = 0
        self._free = asyncio.Semaphore(maximum)

    async def acquire(self) -> None:
        await self._free.acquire()

    def release(self) -> None:
        if self._maximum - self._withheld > int(self._limit):
            self._withheld += 1
        else:
            self._free.release()

    def halve(self) -> None:
        self._limit = max(1.0, self._limit / 2)

    def grow(self) -> None:
        self._limit = min(self._maximum, self._limit + 0.25 / self._limit)
        if self._withheld and self._maximum - self._withheld < int(self._limit):
            self._withheld -= 1
            self._free.release()


class Pace:
    """Spaces out the questions of a whole run. The wait counts neither as latency nor towards the timeout."""

    def __init__(self, rate: float | None) -> None:
        self._gap = 1 / rate if rate else 0.0
        self._next = 0.0
        self._queue = asyncio.Lock()
        self._paused_at = 0.0
        self._budget = FIRST_PAUSE_BUDGET
        self._pauses, self._waited = 0, 0.0
        self._over_budget = False
        # The length of the latest pause.
        self.pause = 0.0

    async def wait_for_turn(self) -> float:
        """Wait until a question may be sent, and return that moment."""
        if self._gap or self._next > monotonic():
            async with self._queue:
                while (left := self._next - monotonic()) > 0:  # noqa: ASYNC110
                    await asyncio.sleep(left)
                self._next = max(self._next, monotonic() - _SLACK) + self._gap
        return monotonic()

    def answered(self) -> None:
        self._budget, self._pauses, self._waited, self._over_budget = PAUSE_BUDGET, 0, 0.0, False

    def slow_down(self, refusal: TargetError, sent: float, slots: Slots) -> bool:
        """Pause every case after a 429. Returns False once the budget of pauses is used up."""
        # Requests that were sent before the last pause began do not start another.
        if sent >= self._paused_at and not self._over_budget:
            self.pause = 0.5 * 2**self._pauses if refusal.wait is None else refusal.wait
            self.pause = min(max(self.pause, 0.05 * 2**self._pauses), 60)
            self._pauses, self._waited = self._pauses + 1, self._waited + self.pause
            self._over_budget = self._pauses > self._budget[0] or self._waited > self._budget[1]
            self._paused_at = monotonic()
            slots.halve()
        if not self._over_budget:
            self._next = max(self._next, self._paused_at + self.pause, monotonic() + (refusal.wait or 0))
        return not self._over_budget


@dataclass(frozen=True)
class Throttle:
    """What all requests to one server share."""

    pace: Pace
    slots: Slots
    health: Health
    retries: int

    @classmethod
    def single(cls, retries: int, concurrency: int = 1, max_errors: int = 0) -> Self:
        """For a caller that shares the server with no other."""
        return cls(Pace(None), Slots(concurrency), Health(None, max_errors), retries)

    def answered(self) -> None:
        self.health.answered()
        self.pace.answered()
        self.slots.grow()

    def should_give_up(self, fault: TargetError) -> bool:
        return bool(self.health.down) or (fault.kind == "timeout" and self.health.keeps_timing_out)


def backoff(failures: int) -> float:
    """Seconds to wait after that many failures, jittered so that cases do not return in step."""
    return min(0.25 * 2.0 ** min(failures, 6), 10) * random.uniform(0.5, 1)


class Retries:
    """Counts the retries of one try. A rate limit, or a bot that is still starting, uses up none."""

    def __init__(self, throttle: Throttle) -> None:
        self._throttle = throttle
        self.used = 0
        self.rate_limits = 0

    def wait_after(self, fault: TargetError, sent: float) -> float | None:
        """The seconds until the try starts again, or None if it does not."""
        throttle = self._throttle
        if throttle.health.is_starting(fault, sent):
            return min(fault.wait or POLL_SECONDS, 5)
        if fault.kind == "rate_limit" and fault.retry:
            can_wait = throttle.pace.slow_down(fault, sent, throttle.slots)
            self.rate_limits += 1
            return 0 if can_wait and throttle.retries and self.rate_limits < MAX_RATE_LIMITS else None
        if fault.kind == "timeout" and fault.retry and not self.used:
            throttle.health.timed_out(sent)
        # A crash of the shared browser is not the case's fault, so it always gets one retry.
        if not fault.retry or self.used >= max(throttle.retries, isinstance(fault, BrowserLostError)):
            return None
        self.used += 1
        return backoff(self.used - 1) if fault.wait is None else fault.wait
