"""Which cases to ask again: to give them a history, to confirm a change, or to decide on a score."""

import math
from collections.abc import Iterable
from dataclasses import replace

from evaluator.analysis.comparison import CaseComparison
from evaluator.analysis.gate import Gate
from evaluator.analysis.history import history_of
from evaluator.analysis.recent import full_rounds
from evaluator.analysis.rules import FAILS_TO_CONFIRM, USUAL_TRIES
from evaluator.analysis.stats import total
from evaluator.log.events import BRANCH_EVENTS, CaseEnd, CaseKey, ExtraTryKind, RerunRequest, Run, Try

# By default, confirming tries may ask 3 times the run's own questions, plus 100 for the sake of small runs.
BUDGET_FACTOR, BUDGET_BASE = 3, 100
# A case is not asked again once this many of its extra tries have errored.
MAX_ERRORS = 3
# Once this many cases have failed all of their usual tries, more tries of them would not change the verdict.
ENOUGH_BROKEN_CASES = 3
# Where most cases, and at least this many, have stopped passing, a sample of them is asked first.
MANY_SUSPECTS, SAMPLE = 30, 8


class RerunPlanner:
    """Call `next_round`, pass each extra try to `record`, and repeat until there is no next round."""

    def __init__(self, run: Run, baseline: Run | None) -> None:
        self._run, self._start = run, run.start
        self._shards = run.start.shard.total if run.start.shard else 1
        self._baseline = baseline and replace(baseline, history=history_of(baseline))
        self._comparisons = {item.case.key: item for item in Gate(run, self._baseline).comparisons}
        self._sample = self._choose_sample()

    @property
    def gate(self) -> Gate:
        """The gate's findings with the tries so far."""
        return Gate(self._run, self._baseline, [*self._comparisons.values()])

    def next_round(self) -> RerunRequest | None:
        """The warm-up comes first, because its tries also count towards confirming a change."""
        if self._start.warm_up and (tries := self._warm_up_tries()):
            return RerunRequest("warm_up", tries)
        if self._baseline is None or self._start.regression == "off":
            return None
        questions = sum(_questions(comparison.case) for comparison in self._comparisons.values())
        default = BUDGET_FACTOR * questions + math.ceil(BUDGET_BASE / self._shards)
        budget = default if self._start.confirm_budget is None else self._start.confirm_budget // self._shards
        budget -= self._spent("confirm")
        sample = [self._comparisons[key] for key in self._sample]
        if (
            sum(item.change in {"broke", "new_failure"} and _is_settled(item) for item in sample)
            >= ENOUGH_BROKEN_CASES
        ):
            return None
        tries = (
            self._confirming_tries(budget, sample)
            or self._confirming_tries(budget, self._comparisons.values())
            or self._full_round(budget)
        )
        return RerunRequest("confirm", tries) if tries else None

    def record(self, case: CaseEnd) -> bool:
        """Take the case with its latest try. Returns whether it should get the rest of its round's tries."""
        self._comparisons[case.key] = comparison = replace(self._comparisons[case.key], case=case)
        kind = case.tries[-1].kind
        return not _keeps_erroring(case, kind) and (kind == "warm_up" or comparison.needs_tries)

    def _spent(self, kind: ExtraTryKind) -> int:
        return sum(questions_spent(comparison.case, kind) for comparison in self._comparisons.values())

    def _warm_up_tries(self) -> dict[CaseKey, int]:
        requests = [
            (comparison.case, tries)
            for comparison in self._comparisons.values()
            if not _keeps_erroring(comparison.case, "warm_up") and (tries := missing_history(comparison))
        ]
        requests.sort(key=lambda request: -request[1])
        budget = self._start.warm_up_budget // self._shards - self._spent("warm_up")
        return _allocate(requests, budget, min_tries=1)

    def _choose_sample(self) -> list[CaseKey]:
        """A few cases that can settle the verdict. A run that makes a baseline must confirm every break."""
        suspects = [key for key, item in self._comparisons.items() if item.unexcused]
        makes_baseline = self._start.warm_up or self._start.origin.event in BRANCH_EVENTS
        if makes_baseline or len(suspects) < max(MANY_SUSPECTS, len(self._comparisons) / 2):
            return []
        return [suspects[number * len(suspects) // SAMPLE] for number in range(SAMPLE)]

    def _confirming_tries(self, budget: int, among: Iterable[CaseComparison]) -> dict[CaseKey, int]:
        """Possible breaks are asked first, and possible fixes after them."""
        waiting = [item for item in among if item.needs_tries and self._tries_left(item.case)]
        # More tries could only show that a case passed in the baseline by luck, which needs a flaky bot.
        broken = {item.case.key for item in waiting if item.change == "broke" and _is_settled(item)}
        if len(broken) >= ENOUGH_BROKEN_CASES or (broken and not self._bot_is_flaky()):
            waiting = [item for item in waiting if item.case.key not in broken]
        for group in ([item for item in waiting if item.unexcused], waiting):
            requests = []
            for case in (item.case for item in group):
                up_to_usual, left = USUAL_TRIES - 1 - len(case.tries), self._tries_left(case)
                requests.append((case, min(up_to_usual, left) if up_to_usual > 0 else left))
            if tries := _allocate(requests, budget, min_tries=FAILS_TO_CONFIRM - 1):
                return tries
        return {}

    def _bot_is_flaky(self) -> bool:
        """Whether any check has both passed and failed with one version of the bot."""
        checks = (check for comparison in self._comparisons.values() for check in comparison.checks.values())
        return any(check.now.mixed or check.before.mixed for check in checks)

    def _tries_left(self, case: CaseEnd) -> int:
        return (
            0
            if _keeps_erroring(case, "confirm")
            else max(0, self._start.confirm - len(case.confirming_tries))
        )

    def _full_round(self, budget: int) -> dict[CaseKey, int]:
        """One more try of every case, if a score is undecided. A shard sees too few cases to tell."""
        gate = self.gate
        rounds = full_rounds(gate.comparisons)
        if self._start.shard or rounds >= self._start.confirm or not gate.undecided_scores:
            return {}
        cases = (comparison.case for comparison in gate.comparisons)
        due = [case for case in cases if not case.left_out and len(case.confirming_tries) == rounds]
        return {case.key: 1 for case in due} if sum(map(_questions, due)) <= budget else {}


def missing_history(comparison: CaseComparison) -> int:
    """How many more tries would give each check of the case a history of `USUAL_TRIES`."""
    case = comparison.case
    if not case.answered:
        return 0
    histories = comparison.next_check_histories(may_break=comparison.previous is not None)
    lengths = [
        total(check.tries).tries
        for key, check in histories.items()
        if key in comparison.checks and not check.broken
    ]
    # Without this limit, a check that few tries reach would keep its case in the warm-up for ever.
    limit = USUAL_TRIES - 1 - sum(extra.kind == "warm_up" and extra.answered for extra in case.tries)
    lengths += [len(case.all_tries)] * case.learning
    return max(0, min(limit, USUAL_TRIES - min(lengths or [1 + len(case.tries)])))


def questions_spent(case: CaseEnd, kind: ExtraTryKind) -> int:
    return sum(_questions(extra) for extra in case.tries if extra.kind == kind)


def _allocate(requests: Iterable[tuple[CaseEnd, int]], budget: int, min_tries: int) -> dict[CaseKey, int]:
    """Share a budget of questions equally, but give `min_tries` each while it lasts. Critical cases first."""
    requests = sorted(requests, key=lambda request: request[0].priority != "critical")
    share = max(min_tries, budget // max(1, sum(_questions(case) for case, _ in requests)))
    granted = {}
    for case, wanted in requests:
        if (tries := min(wanted, share, budget // _questions(case))) > 0:
            granted[case.key] = tries
            budget -= tries * _questions(case)
    return granted


def _is_settled(comparison: CaseComparison) -> bool:
    return len(comparison.case.all_tries) >= USUAL_TRIES


def _keeps_erroring(case: CaseEnd, kind: str) -> bool:
    return sum(extra.kind == kind and not extra.answered for extra in case.tries) >= MAX_ERRORS


def _questions(attempt: Try) -> int:
    return max(1, len(attempt.turns))
