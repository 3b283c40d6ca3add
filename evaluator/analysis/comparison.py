"""What happened to a case since the baseline. This is the one classifier, for the gate and for `compare`."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Literal, TypeVar, get_args

from pydantic import Field

from evaluator.analysis.pairing import STEP_PREFIX, Outcome, is_unedited, outcomes, passed_step_keys
from evaluator.analysis.rules import CheckChange, CheckComparison, GateSettings, append_run
from evaluator.analysis.stats import Tally, tally, total
from evaluator.core.cases import Record
from evaluator.log.events import CaseEnd, CaseHistory, CheckHistory, Try

# A case may fail every try, but by another check each time. So two groups of its checks are also judged as
# if each were one check, under these keys: those that have a history, and those that have none.
EXISTING_CHECKS, ADDED_CHECKS = "case", "added"

Change = CheckChange | Literal["errored", "known_failure", "new"]

AnyTry = TypeVar("AnyTry", bound=Try)


class Changes(Record):
    """Cases, as `suite/id`. Those that pass in both runs are not listed."""

    broke: list[str] = Field(default_factory=list)
    # Fails all or nearly all tries, but these are too few to be sure.
    unconfirmed: list[str] = Field(default_factory=list)
    flaky: list[str] = Field(default_factory=list)
    # Passed in the baseline, and fails now only by checks that have another scorer.
    rescored: list[str] = Field(default_factory=list)
    still_failing: list[str] = Field(default_factory=list)
    known_failure: list[str] = Field(default_factory=list)
    fixed: list[str] = Field(default_factory=list)
    errored: list[str] = Field(default_factory=list)
    # Has a check that the baseline has no result for, whether that passes or fails.
    new: list[str] = Field(default_factory=list)
    removed: list[str] = Field(default_factory=list)


@dataclass(frozen=True)
class CaseComparison:
    """A case of this run, with its previous result and its history if the baseline has them."""

    case: CaseEnd
    previous: CaseEnd | None
    history: CaseHistory | None
    settings: GateSettings
    # The failures of a baseline that was interrupted excuse nothing.
    baseline_complete: bool = True

    @property
    def edited(self) -> bool:
        return self.previous is not None and not is_unedited(self.case, self.previous)

    @cached_property
    def checks(self) -> dict[str, CheckComparison]:
        """Each check that has a result in this run, by its key."""
        tries = self.case.all_tries
        outcomes_by_try = [[*outcomes(attempt)] for attempt in tries]
        first = {outcome.key: outcome for row in reversed(outcomes_by_try) for outcome in row}
        histories = self._check_histories(first)
        steps = {key for key in (*histories, *first) if key.startswith(STEP_PREFIX)}
        results: dict[str, list[bool]] = {}
        for attempt, row in zip(tries, outcomes_by_try, strict=True):
            passed = dict.fromkeys(steps & passed_step_keys(attempt), True) if steps else {}
            for outcome in row:
                if outcome.scorer == first[outcome.key].scorer:
                    passed[outcome.key] = outcome.passed and passed.get(outcome.key, True)
            if attempt.answered:
                passed |= self._group_results(attempt, passed, histories, first)
            for key, result in passed.items():
                results.setdefault(key, []).append(result)
        checks = {
            key: CheckComparison(
                histories.get(key),
                Tally(passes.count(True), passes.count(False)),
                self.settings,
                *((first[key].scorer, first[key].forbids) if key in first else ()),
            )
            for key, passes in results.items()
        }
        return checks | _pool_new_violations(checks, outcomes_by_try)

    def _group_results(
        self,
        attempt: Try,
        passed: dict[str, bool],
        histories: dict[str, CheckHistory],
        first: dict[str, Outcome],
    ) -> dict[str, bool]:
        """Whether `EXISTING_CHECKS` and `ADDED_CHECKS` passed in this try, given its single checks."""
        if self.previous is None:
            return {ADDED_CHECKS: attempt.status == "passed"}
        added = [result for key, result in passed.items() if key not in histories]
        existing = [
            result
            for key, result in passed.items()
            if key in histories and (key not in first or histories[key].scorer == first[key].scorer)
        ]
        groups = {ADDED_CHECKS: all(added)} if added else {}
        failed_outside_checks = attempt.status == "failed" and all(passed.values())
        if failed_outside_checks or (EXISTING_CHECKS in histories and (existing or not passed)):
            groups[EXISTING_CHECKS] = all(existing) and not failed_outside_checks
        return groups

    def _check_histories(self, first: dict[str, Outcome]) -> dict[str, CheckHistory]:
        """The histories that still apply to the case. `first` has each check's first outcome now."""
        previous, history = self.previous, self.history
        if previous is None or history is None:
            return {}
        if history.checks is None:
            histories = _infer_check_histories(previous, history, {} if self.edited else first)
        else:
            histories = dict(history.checks)
        # A step's history is stored only once it has failed. Until then, it passed all of the case's tries.
        for key in [key for key in first if key.startswith(STEP_PREFIX) and key not in histories]:
            case_passed = previous.went_well and not self.edited
            if case_passed or key in passed_step_keys(previous.representative_try):
                histories[key] = CheckHistory(((max(1, total(history.tries).tries), 0),), "", broken=False)
        if self.edited:
            histories = self._without_edited_checks(previous, histories, first)
        if not self.baseline_complete:
            histories = {key: check for key, check in histories.items() if not total(check.tries).fails}
        return histories

    def _without_edited_checks(
        self, previous: CaseEnd, histories: dict[str, CheckHistory], first: dict[str, Outcome]
    ) -> dict[str, CheckHistory]:
        before, now = ([turn.reference for turn in case.turns] for case in (previous, self.case))
        kept = {key for key, outcome in first.items() if before == now or not outcome.reads_reference}
        kept |= {EXISTING_CHECKS}.union(*map(passed_step_keys, self.case.all_tries))
        if any(total(check.tries).fails for key, check in histories.items() if key not in kept):
            kept.remove(EXISTING_CHECKS)  # The group's failures may be those of a check that is gone.
        return {key: check for key, check in histories.items() if key in kept}

    @cached_property
    def change(self) -> Change | None:
        case, previous = self.case, self.previous
        if case.left_out:
            return None
        if case.known_failure:
            if case.went_well:
                return "new" if previous is None else "fixed" if previous.status == "failed" else None
            return "known_failure" if case.status == "failed" else "errored"
        changes = {check.change for check in self.checks.values()}
        worst: CheckChange | None = next((name for name in get_args(CheckChange) if name in changes), None)
        if worst in {"broke", "new_failure"}:
            return worst
        if case.status == "errored":
            return "errored"
        if previous is None or (worst is None and self.edited and ADDED_CHECKS in self.checks):
            return "new"
        return worst

    @property
    def needs_tries(self) -> bool:
        """Once a check has failed significantly, the other checks no longer matter."""
        checks = self.checks.values()
        significant = [check for check in checks if check.significant]
        return not self.case.known_failure and any(check.needs_tries for check in significant or checks)

    @property
    def unexcused(self) -> bool:
        return not self.case.known_failure and any(check.unexcused for check in self.checks.values())

    @property
    def undecided(self) -> bool:
        """Whether it has a failure that extra tries could still confirm."""
        if not self.unexcused or self.change in {"broke", "new_failure"}:
            return False
        tries_left = sum(attempt.answered for attempt in self.case.all_tries) < self.settings.max_tries
        return tries_left and any(check.unexcused and check.needs_tries for check in self.checks.values())

    @property
    def said_forbidden(self) -> bool:
        """Whether any try violated a prohibition. For a known failure, only a first violation counts."""
        violated = [check for check in self.checks.values() if check.forbids and check.now.fails]
        if self.case.known_failure:
            marked_before = self.previous is not None and self.previous.known_failure is not None
            return marked_before and any(check.history and not check.before.fails for check in violated)
        return bool(violated)

    @cached_property
    def pair(self) -> tuple[CaseEnd, CaseEnd] | None:
        """The case and its previous result, with only the checks that both have. None if there are none."""
        if self.previous is None or self.case.left_out:
            return None
        if not self.edited:
            return self.case, self.previous
        shared = {key for key, check in self.checks.items() if check.history}
        return (_with_only(shared, self.case), _with_only(shared, self.previous)) if shared else None

    @property
    def pass_rate_comparable(self) -> bool:
        """False if a new or rescored check fails. The case's earlier pass rate then no longer applies."""
        changed = (check for check in self.checks.values() if check.history is None or check.rescored)
        return EXISTING_CHECKS in self.checks and not any(check.now.fails for check in changed)

    def next_check_histories(self, *, may_break: bool) -> dict[str, CheckHistory]:
        """Each check's history with this run added. A check that no try reached keeps its history."""
        may_break = may_break and not self.case.known_failure
        stored = self.history.checks if self.history and self.baseline_complete and not self.edited else None
        updated = {key: check.next_history(may_break=may_break) for key, check in self.checks.items()}
        histories = (stored or {}) | updated
        added = histories.pop(ADDED_CHECKS, None)
        if not self.pass_rate_comparable:
            histories[EXISTING_CHECKS] = CheckHistory((tally(self.case),), "", bool(added and added.broken))
        return histories


def list_changes(comparisons: Iterable[CaseComparison], removed: Sequence[str]) -> Changes:
    changes = Changes(removed=list(removed))
    for comparison in comparisons:
        if change := comparison.change:
            getattr(changes, "new" if change == "new_failure" else change).append(comparison.case.label)
    return changes


def _pool_new_violations(
    checks: dict[str, CheckComparison], outcomes_by_try: list[list[Outcome]]
) -> dict[str, CheckComparison]:
    """A bot may say another forbidden word in each try. So newly violated prohibitions share one count."""
    violated = {key: check for key, check in checks.items() if check.clean_prohibition and check.now.fails}
    if len(violated) < 2:
        return {}
    fails = sum(
        any(outcome.key in violated and not outcome.passed for outcome in row) for row in outcomes_by_try
    )
    return {
        key: replace(check, now=Tally(max(0, check.now.tries - fails), fails))
        for key, check in violated.items()
    }


def _infer_check_histories(
    previous: CaseEnd, history: CaseHistory, first: dict[str, Outcome]
) -> dict[str, CheckHistory]:
    """For logs of the first release, which have a history of whole cases only.

    A case's pass is a pass of each check. Its failures count against the checks that failed in its last
    run, or against all if none did. If that run has no answers, this run's checks in `first` are used.
    """
    runs = [run for run in history.tries[-history.settled :] if any(run)] or [tally(previous)]
    whole_case = CheckHistory(reduce(append_run, runs, ()), "", history.broken)
    histories = {EXISTING_CHECKS: whole_case}
    if not any(turn.question for turn in previous.turns):
        scorers = {series.metric: series.scorer for series in history.series}
        for key, outcome in first.items():
            name = outcome.check.name if outcome.check else ""
            histories[key] = whole_case._replace(scorer=scorers.get(name, outcome.scorer))
        return histories
    logged = [outcome for attempt in previous.all_tries for outcome in outcomes(attempt)]
    failing = {outcome.key for outcome in logged if not outcome.passed}
    for outcome in logged:
        if failing and outcome.key not in failing:
            passes = total(runs[:-1]).passes + sum(other.key == outcome.key for other in logged)
            histories[outcome.key] = CheckHistory(((passes, 0),), outcome.scorer, broken=False)
        else:
            histories[outcome.key] = whole_case._replace(scorer=outcome.scorer)
    return histories


def _with_only(keys: Container[str], case: CaseEnd) -> CaseEnd:
    """The case as if it had only the checks with these keys."""
    first = _try_with_only(keys, case.counted_tries[0])
    tries = [_try_with_only(keys, extra) for extra in case.tries]
    return case.model_copy(update={"turns": first.turns, "first_status": first.status, "tries": tries})


def _try_with_only(keys: Container[str], attempt: AnyTry) -> AnyTry:
    every = [*outcomes(attempt)]
    kept = [outcome for outcome in every if outcome.key in keys]
    checks = {id(outcome.check) for outcome in kept}
    turns = [
        turn.model_copy(update={"checks": [check for check in turn.checks if id(check) in checks]})
        for turn in attempt.turns
    ]
    failed_by_a_check = attempt.status == "failed" and not all(outcome.passed for outcome in every)
    status = "passed" if failed_by_a_check and all(outcome.passed for outcome in kept) else attempt.status
    return attempt.model_copy(update={"turns": turns, "status": status})
