"""How fast the bot is asked: within `run.rate`, and more slowly once it answers HTTP 429."""

import asyncio
from time import monotonic

from evaluator.core.errors import TargetError

# The pauses, and their seconds in all, that may pass without an answer before the quota counts as spent.
# A bot that has answered gets long enough for a limit by the minute to lift.
PATIENCE, FIRST_PATIENCE = (9, 180.0), (5, 60.0)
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
