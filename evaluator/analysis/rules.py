"""The gate's rules for one check: what its tries show against its history, and whether it needs more.

The "Method" section of docs/gate.md states the same rules for users.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from evaluator.analysis.stats import Tally, fisher_p_value, total
from evaluator.log.events import CheckHistory, Run

# The tries that a failing check usually gets, and that a warm-up gives every check.
USUAL_TRIES = 10
# The tries that it takes to show that an intermittent failure does not recur.
INTERMITTENT_TRIES = 20
# A check that fails every try is confirmed after this many. The default budget allows that for every case.
FAILS_TO_CONFIRM = 4
# A check that always failed is fixed after this many passes.
PASSES_TO_FIX = 5
# A check's history holds about this many of its latest tries.
HISTORY_TRIES = 40
# The significance level of a break, shared by all cases of a run, and that of one check's fix.
BREAK_ALPHA, FIX_ALPHA = 0.004, 0.01

# The worst comes first. A case has the worst change that one of its checks has.
CheckChange = Literal["broke", "new_failure", "unconfirmed", "rescored", "still_failing", "flaky", "fixed"]


class GateSettings(NamedTuple):
    # Both are for one case. The tries include its repeats.
    max_tries: int
    alpha: float
    warm_up: bool

    @classmethod
    def of(cls, run: Run) -> "GateSettings":
        start = run.start
        return cls(start.repeat + start.confirm, BREAK_ALPHA / max(1, run.size_of_all_shards), start.warm_up)


@dataclass(frozen=True, slots=True)
class CheckComparison:
    """One check of one case: its history on the base branch, if it has one, and its tries in this run."""

    history: CheckHistory | None
    now: Tally
    settings: GateSettings
    scorer: str = ""
    # Whether the check is a prohibition, such as `not_contains`.
    forbids: bool = False

    @property
    def before(self) -> Tally:
        return total(self.history.tries if self.history else ())

    @property
    def was_broken(self) -> bool:
        return self.history is not None and self.history.broken

    @property
    def rescored(self) -> bool:
        return self.history is not None and self.history.scorer != self.scorer

    @property
    def _failed_last_run(self) -> bool:
        """Whether it is broken on the base branch, or passed no try of the latest run there."""
        return self.history is not None and (self.history.broken or not Tally(*self.history.tries[-1]).passes)

    @property
    def _fails_on_base(self) -> bool:
        passes, fails = self.before
        return self.history is not None and (self._failed_last_run or passes <= fails)

    @property
    def unexcused(self) -> bool:
        """Whether a try failed, and neither the base branch nor a change of scorer explains it."""
        return bool(self.now.fails) and not (self._fails_on_base or self.rescored)

    @property
    def clean_prohibition(self) -> bool:
        """Whether it forbids something that has never appeared on the base branch."""
        return self.forbids and not self.before.fails

    @property
    def significant(self) -> bool:
        """Whether its failures are too many to be chance, even if some tries passed."""
        if not self.unexcused:
            return False
        if self.clean_prohibition:
            return self.now.fails > 1
        return self.history is not None and fisher_p_value(self.before, self.now) <= self.settings.alpha

    @property
    def confirmed(self) -> bool:
        """Whether its failures are significant, or it fails every try. A new check need only fail most."""
        passes, fails = self.now
        enough = fails >= min(FAILS_TO_CONFIRM, self.settings.max_tries)
        consistent = not passes if self.history else fails > passes
        return self.unexcused and (self.significant or (enough and consistent))

    @property
    def fixed(self) -> bool:
        passes, fails = self.now
        if not self._fails_on_base:
            return False
        intermittent = self.forbids or self.before.passes
        if not fails and passes >= (INTERMITTENT_TRIES if intermittent else PASSES_TO_FIX):
            return True
        mostly_passes = passes >= PASSES_TO_FIX and passes > fails and not self.forbids
        return mostly_passes and fisher_p_value(self.now, self.before) <= FIX_ALPHA

    @property
    def _may_be_fixed(self) -> bool:
        passes, fails = self.now
        if self.history is None or not self._fails_on_base:
            return False
        if fails:
            # A fixed check may still be flaky, so a failure or two do not show that it is still broken.
            return self.was_broken and not self.forbids and fails < max(passes, FAILS_TO_CONFIRM - 1)
        # If it both passed and failed in the latest run, one pass is no sign of a fix. Only a warm-up checks.
        return self.was_broken or self.settings.warm_up or not Tally(*self.history.tries[-1]).mixed

    @property
    def needs_tries(self) -> bool:
        passes, tries, max_tries = self.now.passes, self.now.tries, self.settings.max_tries
        if not self.unexcused:
            return self._may_be_fixed and tries < INTERMITTENT_TRIES and not (self.fixed or self.rescored)
        if self.significant:
            return tries < USUAL_TRIES
        if self.clean_prohibition:
            return tries < INTERMITTENT_TRIES
        if self.history is None:
            return tries < USUAL_TRIES and 2 * passes < USUAL_TRIES
        # Go on only if the pass rate so far would be significant after all tries. The estimate assumes
        # two extra failures, so that one early pass does not stop it.
        expected = min(max_tries, passes * max_tries // (tries + 2))
        projected = Tally(expected, max_tries - expected)
        return not passes or fisher_p_value(self.before, projected) <= self.settings.alpha

    @property
    def change(self) -> CheckChange | None:
        passes, fails = self.now
        if not fails:
            if self.rescored or not (self._failed_last_run or self.fixed):
                return None
            return "fixed" if self.fixed or self.was_broken or not self.before.passes else "flaky"
        if self.fixed:
            return "fixed"
        if self._fails_on_base:
            return "flaky" if passes > fails and not self.was_broken else "still_failing"
        if self.rescored:
            return "rescored"
        if self.confirmed:
            return "broke" if self.history else "new_failure"
        # A single failure is expected of a check that has failed before.
        surprising = fails >= FAILS_TO_CONFIRM * passes and (fails > 1 or not self.before.fails)
        return "unconfirmed" if surprising else "flaky"

    def next_history(self, *, may_break: bool) -> CheckHistory:
        """Its history with this run added. A break, a fix or a change of scorer starts a new one."""
        history = self.history
        if history and history.broken and may_break and self.now.fails and not self.fixed:
            # Keep the tries that showed the break, so that a later fix is tested against them.
            return CheckHistory(history.tries, self.scorer, broken=True)
        if history is None or self.confirmed or self.fixed or self.rescored:
            return CheckHistory((self.now,), self.scorer, broken=may_break and self.confirmed)
        return CheckHistory(append_run(history.tries, self.now), self.scorer, broken=False)


def append_run(runs: tuple[tuple[int, int], ...], now: tuple[int, int]) -> tuple[tuple[int, int], ...]:
    """Consecutive runs that only passed, or only failed, share one entry. The oldest entries are dropped."""
    if runs and not (merged := total([runs[-1], now])).mixed:
        runs, now = runs[:-1], (min(merged.passes, HISTORY_TRIES), min(merged.fails, HISTORY_TRIES))
    runs = (*runs, now)
    while total(runs[1:]).tries >= HISTORY_TRIES:
        runs = runs[1:]
    return runs
