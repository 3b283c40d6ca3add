"""Which cases to ask again: to give them a history, to confirm a change, or to decide on a score."""

import math
from collections.abc import Iterable
from dataclasses import replace

from evaluator.analysis.comparison import Trial
from evaluator.analysis.gate import Gate
from evaluator.analysis.history import history_of
from evaluator.analysis.odds import total
from evaluator.analysis.rules import MIN_FAILURES, TRIES
from evaluator.analysis.shifts import rounds_made
from evaluator.log.events import CaseEnd, CaseKey, FurtherKind, Round, Run

# The default budget of the confirming tries: this many times the run's questions, and some for a small run.
BUDGET_FACTOR, BUDGET_BASE = 3, 100
# A case is not asked again once this many of its further tries have given no result.
MAX_ERRORS = 3
# Once this many cases have failed all of their usual tries, more tries of them would not change the verdict.
SEVERAL = 3


class Asker:
    """Call `next_round`, give each further try to `add`, and go on until there is no round."""

    def __init__(self, run: Run, baseline: Run | None) -> None:
        self._run = run
        self._baseline = baseline and replace(baseline, history=history_of(baseline))
        self._trials = {trial.case.key: trial for trial in Gate(run, self._baseline).trials}

    @property
    def gate(self) -> Gate:
        return Gate(self._run, self._baseline, [*self._trials.values()])

    def next_round(self) -> Round | None:
        """Within the budgets. The warm-up comes first, because its tries are evidence too."""
        start = self._run.start
        if start.warm_up and (tries := self._warm_up()):
            return Round("warm_up", tries)
        if self._baseline is None or start.regression == "off":
            return None
        questions = sum(_cost(trial.case) for trial in self._trials.values())
        usual = BUDGET_FACTOR * questions + math.ceil(BUDGET_BASE / self._shards)
        budget = usual if start.confirm_budget is None else start.confirm_budget // self._shards
        left = budget - self._spent("confirm")
        tries = self._unsettled(left) or self._all_cases(left)
        return Round("confirm", tries) if tries else None

    def add(self, case: CaseEnd) -> bool:
        """Take the case with its latest try. Returns whether it should have the rest of its round."""
        self._trials[case.key] = trial = replace(self._trials[case.key], case=case)
        kind = case.tries[-1].kind
        return not _hopeless(case, kind) and (kind == "warm_up" or trial.needs_tries)

    @property
    def _shards(self) -> int:
        return self._run.start.shard.total if self._run.start.shard else 1

    def _spent(self, kind: FurtherKind) -> int:
        return sum(questions_spent(trial.case, kind) for trial in self._trials.values())

    def _warm_up(self) -> dict[CaseKey, int]:
        wishes = [
            (trial.case, tries)
            for trial in self._trials.values()
            if not _hopeless(trial.case, "warm_up") and (tries := lacking_tries(trial))
        ]
        wishes.sort(key=lambda wish: -wish[1])
        return _shared_out(wishes, self._run.start.warm_up_budget // self._shards - self._spent("warm_up"), 1)

    def _unsettled(self, left: int) -> dict[CaseKey, int]:
        """The failures first, and then the fixes."""
        waiting = [trial for trial in self._trials.values() if trial.needs_tries and self._room(trial.case)]
        # Tries past the usual ones guard against a case that passed by luck, which needs a noisy bot.
        broken = [
            trial for trial in waiting if trial.change == "broke" and len(trial.case.all_tries) >= TRIES
        ]
        if len(broken) >= SEVERAL or (broken and not self._is_noisy()):
            settled = {trial.case.key for trial in broken}
            waiting = [trial for trial in waiting if trial.case.key not in settled]
        for group in ([trial for trial in waiting if trial.suspect], waiting):
            wishes = []
            for case in (trial.case for trial in group):
                usual, room = TRIES - 1 - len(case.tries), self._room(case)
                wishes.append((case, min(usual, room) if usual > 0 else room))
            if tries := _shared_out(wishes, left, MIN_FAILURES - 1):
                return tries
        return {}

    def _is_noisy(self) -> bool:
        """Whether any check has been seen to both pass and fail with one version of the bot."""
        checks = (check for trial in self._trials.values() for check in trial.checks.values())
        return any(all(check.now) or all(check.before) for check in checks)

    def _room(self, case: CaseEnd) -> int:
        """How often the case may still be asked."""
        return (
            0 if _hopeless(case, "confirm") else max(0, self._run.start.confirm - len(case.confirming_tries))
        )

    def _all_cases(self, left: int) -> dict[CaseKey, int]:
        """One more try of every case. Only the whole run can tell that it is needed."""
        gate = self.gate
        made = rounds_made(gate.trials)
        if self._run.start.shard or made >= self._run.start.confirm or not gate.in_doubt:
            return {}
        cases = (trial.case for trial in gate.trials)
        due = [case for case in cases if case.status != "skipped" and len(case.confirming_tries) == made]
        return {case.key: 1 for case in due} if sum(map(_cost, due)) <= left else {}


def lacking_tries(trial: Trial) -> int:
    """How many more tries would give each check of the case a full history."""
    if not trial.case.answered:
        return 0
    records = trial.extended_checks(may_break=trial.old is not None)
    kept = [
        sum(total(record.tries))
        for key, record in records.items()
        if key in trial.checks and not record.broken
    ]
    # A check that few tries get as far as would never have enough.
    most = TRIES - 1 - sum(extra.kind == "warm_up" and extra.answered for extra in trial.case.tries)
    return max(0, min(most, TRIES - min(kept or [1 + len(trial.case.tries)])))


def questions_spent(case: CaseEnd, kind: FurtherKind) -> int:
    return sum(max(1, len(extra.turns)) for extra in case.tries if extra.kind == kind)


def _shared_out(wishes: Iterable[tuple[CaseEnd, int]], left: int, least: int) -> dict[CaseKey, int]:
    """An equal share of the questions for each case, or `least` tries while they last. Critical first."""
    wishes = sorted(wishes, key=lambda wish: wish[0].priority != "critical")
    share = max(least, left // max(1, sum(_cost(case) for case, _ in wishes)))
    granted = {}
    for case, wanted in wishes:
        if (tries := min(wanted, share, left // _cost(case))) > 0:
            granted[case.key] = tries
            left -= tries * _cost(case)
    return granted


def _hopeless(case: CaseEnd, kind: str) -> bool:
    return sum(extra.kind == kind and not extra.answered for extra in case.tries) >= MAX_ERRORS


def _cost(case: CaseEnd) -> int:
    return max(1, len(case.turns))
