"""Whether a bot or a judge is starting, up, or not worth asking any more."""

import asyncio
import math
from time import monotonic

import httpx

from evaluator.core.errors import TargetError, describe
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
