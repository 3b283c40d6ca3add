"""The gate's rules for one check: what its tries say against its history, and whether it needs more."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from evaluator.analysis.odds import Tally, chance_of_fall, total
from evaluator.log.events import CheckHistory, Run

# The tries that a failing check gets, and those that a warm-up gives every check.
TRIES = 10
# The fewest failures that confirm a break. The default budget gives every case this many tries.
MIN_FAILURES = 4
# The tries that show a fix of a check that always failed.
FIX_TRIES = 5
# The tries that show that a failure which comes and goes does not come again.
LONG_TRIES = 20
# A check's history holds about this many of its latest tries.
KEPT_TRIES = 40
# The chance, shared by all cases, below which a fall is no noise. And the same for one broken check's rise.
CASE_RISK, FIX_RISK = 0.004, 0.01

CheckChange = Literal["broke", "new_failure", "unconfirmed", "rescored", "still_failing", "flaky", "fixed"]


class Limits(NamedTuple):
    # The most tries of one case, repeats included.
    tries: int
    risk: float
    warm_up: bool

    @classmethod
    def of(cls, run: Run) -> "Limits":
        start = run.start
        return cls(start.repeat + start.confirm, CASE_RISK / max(1, run.whole_size), start.warm_up)


@dataclass(frozen=True, slots=True)
class CheckTrial:
    """One check of one case: its history on the base branch, if it has one, and its tries in this run."""

    past: CheckHistory | None
    now: Tally
    limits: Limits
    scorer: str = ""
    forbids: bool = False

    @property
    def before(self) -> Tally:
        return total(self.past.tries) if self.past else (0, 0)

    @property
    def rescored(self) -> bool:
        return self.past is not None and self.past.scorer != self.scorer

    @property
    def was_down(self) -> bool:
        """Whether it is broken on the base branch, or passed no try of the latest run there."""
        return self.past is not None and (self.past.broken or not self.past.tries[-1][0])

    @property
    def failed_on_base(self) -> bool:
        passes, fails = self.before
        return self.past is not None and (self.was_down or passes <= fails)

    @property
    def suspect(self) -> bool:
        """Whether it has failed, and the base branch gives it no excuse."""
        return bool(self.now[1]) and not (self.failed_on_base or self.rescored)

    @property
    def newly_forbidden(self) -> bool:
        return self.forbids and not self.before[1]

    @property
    def proven(self) -> bool:
        """Whether it is a suspect that no number of further passes would clear."""
        if not self.suspect:
            return False
        if self.newly_forbidden:
            return self.now[1] > 1
        return self.past is not None and chance_of_fall(self.before, self.now) <= self.limits.risk

    @property
    def confirmed(self) -> bool:
        passes, fails = self.now
        enough = fails >= min(MIN_FAILURES, self.limits.tries)
        return self.suspect and (self.proven or (enough and (not passes if self.past else fails > passes)))

    @property
    def fixed(self) -> bool:
        passes, fails = self.now
        if not self.failed_on_base:
            return False
        if not fails and passes >= (LONG_TRIES if self.forbids or self.before[0] else FIX_TRIES):
            return True
        mostly = passes >= FIX_TRIES and passes > fails and not self.forbids
        return mostly and chance_of_fall(self.now, self.before) <= FIX_RISK

    @property
    def _may_be_fixed(self) -> bool:
        passes, fails = self.now
        if self.past is None or not self.failed_on_base:
            return False
        if fails:
            # A check that is mended may still fail at times, so one failure does not show it to be broken.
            return self.past.broken and not self.forbids and fails < max(passes, MIN_FAILURES - 1)
        # One pass says little of a check that has just both passed and failed. Only a warm-up follows it up.
        return self.past.broken or self.limits.warm_up or not all(self.past.tries[-1])

    @property
    def needs_tries(self) -> bool:
        passes, fails = self.now
        tries = passes + fails
        if not self.suspect:
            return self._may_be_fixed and tries < LONG_TRIES and not (self.fixed or self.rescored)
        if self.proven:
            return tries < TRIES
        if self.newly_forbidden:
            return tries < LONG_TRIES
        if self.past is None:
            return tries < TRIES and 2 * passes < TRIES
        # Two imagined failures keep one early pass from ending the asking.
        expected = min(self.limits.tries, passes * self.limits.tries // (tries + 2))
        return (
            not passes
            or chance_of_fall(self.before, (expected, self.limits.tries - expected)) <= self.limits.risk
        )

    @property
    def change(self) -> CheckChange | None:
        passes, fails = self.now
        broken = self.past is not None and self.past.broken
        if not fails:
            if self.rescored or not (self.was_down or self.fixed):
                return None
            return "fixed" if self.fixed or broken or not self.before[0] else "flaky"
        if self.failed_on_base:
            return "fixed" if self.fixed else "flaky" if passes > fails and not broken else "still_failing"
        if self.rescored:
            return "rescored"
        if self.confirmed:
            return "broke" if self.past else "new_failure"
        # One failure is no news for a check that is known to fail at times.
        news = fails >= MIN_FAILURES * passes and (fails > 1 or not self.before[1])
        return "unconfirmed" if news else "flaky"

    def extended(self, *, may_break: bool) -> CheckHistory:
        """Its history with this run. That starts again at a break, a fix or a change of scorer."""
        past = self.past
        if past and past.broken and may_break and self.now[1] and not self.fixed:
            # The tries that showed the break stay as they are, for a fix to be held against.
            return CheckHistory(past.tries, self.scorer, broken=True)
        if past is None or self.confirmed or self.fixed or self.rescored:
            return CheckHistory((self.now,), self.scorer, broken=may_break and self.confirmed)
        return CheckHistory(with_run(past.tries, self.now), self.scorer, broken=False)


def with_run(tries: tuple[Tally, ...], now: Tally) -> tuple[Tally, ...]:
    """Runs in a row that only passed, or only failed, share one entry. The oldest entries drop out."""
    if tries and not all(both := total([tries[-1], now])):
        tries, now = tries[:-1], (min(both[0], KEPT_TRIES), min(both[1], KEPT_TRIES))
    tries = (*tries, now)
    while sum(total(tries[1:])) >= KEPT_TRIES:
        tries = tries[1:]
    return tries
