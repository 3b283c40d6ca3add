"""A run against its baseline's history: what has changed, and what must be asked again to know."""

import math
from collections.abc import Iterator
from functools import cached_property

from evaluator.analysis.comparison import Changes, Trial, classify, find_broken, is_steady, pair_up
from evaluator.analysis.history import history_of
from evaluator.analysis.metrics import Metric, Pair, measure, metric_names
from evaluator.analysis.noise import risk_of
from evaluator.analysis.odds import FIX_TRIES, failures_needed, odds_needed, wavers
from evaluator.analysis.shifts import Look, looks, rounds_made
from evaluator.checks.library import is_graded
from evaluator.core.cases import MAX_ERRORS, Again
from evaluator.core.events import CaseEnd, CaseKey, Run
from evaluator.core.metrics import PASS_RATE

# Where the budget allows, a suspect gets this many tries, even if fewer would do or none could.
TRIES = 10
# The default budget: this many times the run's own questions, and some for a small run.
BUDGET_FACTOR, BUDGET_BASE = 3, 100
# The rounds that a bot gets to show that it is deterministic.
PROBES = 2


class Gate:
    def __init__(self, run: Run, baseline: Run) -> None:
        self._run, self._baseline = run, baseline
        self.history = history_of(baseline)
        self.trials = pair_up(run, baseline, self.history)
        self.steady = is_steady(run, self.trials)
        self._broken = find_broken(run, self.trials, self.steady)
        self._suspects = sorted(
            (one for one in self.trials if _unrefuted(one)), key=lambda one: one.case.priority != "critical"
        )

    @property
    def pairs(self) -> list[Pair]:
        return [(one.case, one.old) for one in self.trials]

    @cached_property
    def changes(self) -> Changes:
        return classify(self._run, self._baseline, self.trials, self._broken, set(self.unasked))

    @cached_property
    def unasked(self) -> list[str]:
        """The new failures that further tries could confirm, had there been a budget, a spec and answers."""
        unprobed, named = self.steady and rounds_made(self.trials) < PROBES, len(self._broken) + 1
        return [
            one.case.label
            for one in self._suspects
            if one.case.label not in self._broken
            and (unprobed or self._plain(one) or self._needed(one, named) is not None)
        ]

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        metrics = measure(self._run.cases, self.pairs, self.history.runs)
        for name, (shift, _) in self._looks.items():
            metrics[name].recent = shift
            if metrics[name].judgement == "within noise":
                metrics[name].judgement = shift.judgement
        return metrics

    @cached_property
    def worse(self) -> list[str]:
        """The scores whose fall is confirmed. An outage lowers the pass rate, but is no regression."""
        outage = any(one.status == "errored" for trial in self.trials for one in trial.case.counted_tries)
        return [
            name
            for name, (shift, _) in self._looks.items()
            if (shift if outage and name == PASS_RATE else self.metrics[name]).judgement == "worse"
        ]

    @property
    def in_doubt(self) -> list[str]:
        """The scores that lie low, and that another round of all cases could show to have fallen."""
        names = [name for name, look in self._looks.items() if look.doubtful]
        return [] if not names or self._broken or self.worse else names

    def requests(self) -> dict[CaseKey, Again]:
        """What to ask next, within the budget. Nothing, once the gate has all that it can get."""
        start = self._run.start
        if start.regression == "off" or not start.confirm:
            return {}
        left = self._budget() - sum(_cost(case) * len(case.confirming_tries) for case in self._run.cases)
        wanted = {}
        for case, again in self._wishes(left):
            if again.tries > 0 and (cost := again.tries * _cost(case)) <= left:
                wanted[case.key] = again
                left -= cost
        return wanted or self._round(left)

    @cached_property
    def _looks(self) -> dict[str, Look]:
        names = metric_names(self._run.cases)
        risks = {name: risk_of(name, len(names)) for name in names if name == PASS_RATE or is_graded(name)}
        return looks(self.trials, self.history.runs, risks, self._run.start.repeat)

    def _budget(self) -> int:
        start = self._run.start
        shards = start.shard.total if start.shard else 1
        if start.confirm_budget is not None:
            return start.confirm_budget // shards
        return BUDGET_FACTOR * sum(map(_cost, self._run.cases)) + math.ceil(BUDGET_BASE / shards)

    def _room(self, case: CaseEnd) -> int:
        """How often the case may still be asked."""
        tries = case.confirming_tries
        hopeless = sum(not one.answered for one in tries) >= MAX_ERRORS
        return 0 if hopeless else max(0, self._run.start.confirm - len(tries))

    def _needed(self, suspect: Trial, named: int) -> int | None:
        """The failures that would confirm it, if it can have so many. Errors use up none of them."""
        most = self._run.start.confirm - sum(one.status == "failed" for one in suspect.case.confirming_tries)
        bar = odds_needed(self._run.whole_size, named)
        needed = failures_needed(suspect.runs, suspect.now, bar, max(0, most))
        return None if needed is None else max(needed, 2 - suspect.now[1])

    def _wishes(self, left: int) -> Iterator[tuple[CaseEnd, Again]]:
        """The most pressing first. With many suspects each gets fewer tries, and needs fewer."""
        suspects = [one for one in self._suspects if self._room(one.case)]
        spare = left // max(1, sum(_cost(one.case) for one in suspects))
        for one, needed in zip(suspects, self._affordable(suspects, left), strict=False):
            usual = TRIES - sum(one.now) if needed is not None or not wavers(one.runs) else 0
            tries = max(needed or 0, min(usual, max(1, spare)))
            yield one.case, Again(min(tries, self._room(one.case)), until="passed")
        for one in self.trials:
            if one.seems_fixed:
                yield one.case, Again(min(FIX_TRIES - one.now[0], self._room(one.case)), until="failed")

    def _affordable(self, suspects: list[Trial], left: int) -> list[int | None]:
        """What the first suspects need if they have all broken, for as many as the budget covers."""
        size = len(suspects)
        while True:
            needs = self._together(suspects[:size])
            cost = sum((need or 0) * _cost(one.case) for one, need in zip(suspects, needs, strict=False))
            if cost <= left or size <= 1:
                return needs
            size = size * 3 // 4

    def _together(self, suspects: list[Trial]) -> list[int | None]:
        """Only those that can be named lower the bar. Each pass raises it again, so a few go one by one."""
        named = len(suspects)
        while True:
            sharing = named if named > TRIES else 1
            needs = [0 if self._plain(one) else self._needed(one, sharing) for one in suspects]
            able = sum(need is not None for need in needs)
            if able == named or sharing == 1:
                return needs
            named = able

    def _plain(self, suspect: Trial) -> bool:
        """Whether it needs no odds, because it is named already or may be as the bot is deterministic."""
        return suspect.case.label in self._broken or (self.steady and suspect.now[1] < 2)

    def _round(self, left: int) -> dict[CaseKey, Again]:
        """One more try of every case. Only the whole run can tell that it is needed."""
        made = rounds_made(self.trials)
        unshown = any(one.case.label not in self._broken for one in self._suspects)
        if self._run.start.shard or not ((self.steady and unshown and made < PROBES) or self.in_doubt):
            return {}
        due = [
            one.case for one in self.trials if one.case.answered and len(one.case.confirming_tries) == made
        ]
        if made >= self._run.start.confirm or sum(map(_cost, due)) > left:
            return {}
        return {case.key: Again(1) for case in due}


def _unrefuted(trial: Trial) -> bool:
    """Whether the case newly fails, and has passed no try but a rare lucky repeat."""
    passes, fails = trial.now
    refuted = any(one.status == "passed" for one in trial.case.confirming_tries) or 4 * passes > fails
    return trial.newly_failing and not refuted


def _cost(case: CaseEnd) -> int:
    return max(1, len(case.turns))
