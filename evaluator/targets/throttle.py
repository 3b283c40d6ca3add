"""How fast a bot or a judge is asked, when it is asked again after an error, and when it counts as down."""

import asyncio
import math
import random
from dataclasses import dataclass
from time import monotonic

import httpx

from evaluator.core.errors import BrowserLostError, TargetError, describe
from evaluator.targets.base import TargetConfig
from evaluator.targets.client import open_client
from evaluator.targets.config import WaitFor, address

# Cases in a row, with no answer in between, after which the bot is not asked again: where it turns them
# away at the door, and where their faults could also be those of single questions.
TURNED_AWAY, BROKEN = 8, 16
POLL_SECONDS = 0.25


class Health:
    """One for each target, which its suites share."""

    def __init__(self, wait_for: WaitFor | None, max_errors: int) -> None:
        self._wait_for = wait_for
        self._max_errors = max_errors
        self._ready_by: float | None = None
        self._answered_at: float | None = None
        self._up_since = math.inf
        self._streak: list[TargetError] = []
        self._timeouts = 0
        # Whether any of its streams has ended with a closing event.
        self.closes_streams = False
        self.unclosed_cases = 0
        # Why no further case is asked.
        self.down: TargetError | None = None

    async def wait(self, target: TargetConfig | None) -> None:
        """Before the first case: start the clock of `wait_for`, and poll its address if it has one."""
        if self._wait_for is None or self._ready_by is not None:
            return
        url, timeout = self._wait_for.url, self._wait_for.timeout
        self._ready_by = monotonic() + timeout
        if url is None:
            return
        async with target.http_client() if target else open_client() as client:
            while obstacle := await _probe(client, url, min(timeout, 5)):
                if monotonic() > self._ready_by:
                    problem = f"The bot was not ready within {timeout:g}s: {address(url)} {obstacle}."
                    self.down = TargetError("unreachable", f"{problem} Check its start, or raise `wait_for`.")
                    return
                await asyncio.sleep(POLL_SECONDS)

    def answered(self) -> None:
        self._answered_at, self._timeouts, self.down = monotonic(), 0, None
        self._up_since = min(self._up_since, self._answered_at)
        self._streak.clear()

    def is_starting(self, fault: TargetError, sent: float) -> bool:
        early = fault.kind in {"unreachable", "connection", "timeout"} or fault.status in {502, 503, 504}
        return early and sent < self._up_since and monotonic() < (self._ready_by or 0)

    def timed_out(self, sent: float) -> None:
        self._timeouts += self._is_news(sent)

    @property
    def hangs(self) -> bool:
        """Whether so many questions have timed out that another try would only double the wait."""
        return self._timeouts >= TURNED_AWAY

    def lost(self, fault: TargetError, sent: float) -> None:
        """A case has ended on this fault, whose question was sent at that time."""
        if not (_at_the_door(fault) or _may_be_outage(fault)):
            self._streak.clear()
        elif self._is_news(sent):
            self._streak.append(fault)
        doors = len(self._streak) >= TURNED_AWAY and all(map(_at_the_door, self._streak[-TURNED_AWAY:]))
        # Past `max_errors` the verdict is settled, so stopping cannot change it.
        settled = len(self._streak) > self._max_errors
        if (doors and (settled or self._answered_at is None)) or (settled and len(self._streak) >= BROKEN):
            self.down = self._streak[-1]

    def _is_news(self, sent: float) -> bool:
        """Slow questions pile up while quick ones pass. That the bot answered meanwhile shows it is up."""
        return sent >= (self._answered_at or 0)


def _at_the_door(fault: TargetError) -> bool:
    return fault.kind in {"unreachable", "rate_limit"} or fault.status in {401, 407}


def _may_be_outage(fault: TargetError) -> bool:
    """A firewall answers single questions with 403, and an endless answer is no silence."""
    silent = fault.kind in {"timeout", "connection"} and fault.retry
    return silent or fault.kind == "auth" or (fault.status or 0) >= 500


async def _probe(client: httpx.AsyncClient, url: str, seconds: float) -> str | None:
    """What shows that the bot is not ready. One that asks for a login is."""
    try:
        async with asyncio.timeout(seconds), client.stream("GET", url) as response:
            status = response.status_code
    except (httpx.HTTPError, TimeoutError) as error:
        return f"gave no answer ({describe(error)})"
    return None if status < 400 or status in {401, 403} else f"answered HTTP {status}"


# The pauses, and their seconds in all, that may pass without an answer before the quota counts as spent.
# A bot that has answered gets long enough for a limit by the minute to lift.
PATIENCE, FIRST_PATIENCE = (9, 180.0), (5, 60.0)
# How often one try may meet a rate limit while other cases get answers.
MAX_THROTTLES = 12
# The event loop wakes this late, which must not add up.
_SLACK = 0.002


class Slots:
    """The conversations at once. The limit halves at a rate limit, and creeps back with each answer."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._limit = float(most)
        self._withheld = 0
        self._free = asyncio.Semaphore(most)

    async def acquire(self) -> None:
        await self._free.acquire()

    def release(self) -> None:
        if self._most - self._withheld > int(self._limit):
            self._withheld += 1
        else:
            self._free.release()

    def narrow(self) -> None:
        self._limit = max(1.0, self._limit / 2)

    def widen(self) -> None:
        self._limit = min(self._most, self._limit + 0.25 / self._limit)
        if self._withheld and self._most - self._withheld < int(self._limit):
            self._withheld -= 1
            self._free.release()


class Pace:
    """One for the whole run. Waiting here counts neither as latency nor towards the timeout."""

    def __init__(self, rate: float | None) -> None:
        self._gap = 1 / rate if rate else 0.0
        self._next = 0.0
        self._queue = asyncio.Lock()
        self._paused_at = 0.0
        self._patience = FIRST_PATIENCE
        self._pauses, self._waited = 0, 0.0
        self._spent = False
        # The length of the latest pause.
        self.pause = 0.0

    async def turn(self) -> float:
        """Wait until a question may be sent, and return that moment."""
        if self._gap or self._next > monotonic():
            async with self._queue:
                while (left := self._next - monotonic()) > 0:  # noqa: ASYNC110
                    await asyncio.sleep(left)
                self._next = max(self._next, monotonic() - _SLACK) + self._gap
        return monotonic()

    def answered(self) -> None:
        self._patience, self._pauses, self._waited, self._spent = PATIENCE, 0, 0.0, False

    def slow_down(self, refusal: TargetError, sent: float, slots: Slots) -> bool:
        """Hold every case back after a 429. False if waiting has not helped, and is given up."""
        # The requests that were under way when a pause began belong to the same refusal.
        if sent >= self._paused_at and not self._spent:
            self.pause = 0.5 * 2**self._pauses if refusal.wait is None else refusal.wait
            self.pause = min(max(self.pause, 0.05 * 2**self._pauses), 60)
            self._pauses, self._waited = self._pauses + 1, self._waited + self.pause
            self._spent = self._pauses > self._patience[0] or self._waited > self._patience[1]
            self._paused_at = monotonic()
            slots.narrow()
        if not self._spent:
            self._next = max(self._next, self._paused_at + self.pause, monotonic() + (refusal.wait or 0))
        return not self._spent


@dataclass(frozen=True)
class Throttle:
    """What all requests to one server share."""

    pace: Pace
    slots: Slots
    health: Health
    retries: int

    def answered(self) -> None:
        self.health.answered()
        self.pace.answered()
        self.slots.widen()

    def is_hopeless(self, fault: TargetError) -> bool:
        return bool(self.health.down) or (fault.kind == "timeout" and self.health.hangs)


def backoff(failures: int) -> float:
    """Seconds to wait after that many failures, jittered so that cases do not return in step."""
    return min(0.25 * 2.0 ** min(failures, 6), 10) * random.uniform(0.5, 1)


class Retries:
    """Those of one try. A rate limit or a slow start uses up none."""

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
            hopeful = throttle.pace.slow_down(fault, sent, throttle.slots)
            self.rate_limits += 1
            return 0 if hopeful and throttle.retries and self.rate_limits < MAX_THROTTLES else None
        if fault.kind == "timeout" and fault.retry and not self.used:
            throttle.health.timed_out(sent)
        # The cases that merely shared a browser with its crash are not to pay for it.
        if not fault.retry or self.used >= max(throttle.retries, isinstance(fault, BrowserLostError)):
            return None
        self.used += 1
        return backoff(self.used - 1) if fault.wait is None else fault.wait
