"""The cases that need a look: what happened to each, and which try and which checks show it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from evaluator.analysis.comparison import CaseComparison
from evaluator.analysis.pairing import outcomes
from evaluator.analysis.rules import CheckComparison
from evaluator.analysis.verdict import Summary
from evaluator.checks.library import MEASURES
from evaluator.core.metrics import PASS_RATE
from evaluator.log.events import CaseEnd, CaseKey, CheckResult, Run, Try

# Gives a case and its result in the baseline, with their answers at full length.
LoadFull = Callable[[CaseEnd], tuple[CaseEnd, CaseEnd | None]]

# What can happen to a case, in order of urgency.
_NEWS = "broke", "new_failure", "errored", "lasting", "forbidden", "unconfirmed", "rescored", "failed", "new"
_KINDS = *_NEWS, "flaky", "still_failing", "known_failure"


@dataclass(frozen=True)
class Failure:
    """A case that did not pass, or that passed but has a try which must be seen."""

    case: CaseEnd
    kind: str
    # Whether this run brought it, or may have failed because of it.
    is_news: bool
    # Sorts what decided the verdict first.
    urgency: tuple[int, ...]
    # The try that shows the failure, as a position in the case's `all_tries`.
    try_index: int
    # The checks of that try which matter most, by the positions of their turns and of themselves.
    blamed: list[tuple[int, int]]
    # The history of the check that is most to blame.
    worst: CheckComparison | None

    @property
    def attempt(self) -> Try:
        return self.case.all_tries[self.try_index]

    @property
    def turn_index(self) -> int:
        return self.blamed[0][0] if self.blamed else len(self.attempt.turns) - 1

    @property
    def blamed_results(self) -> list[CheckResult]:
        turns = self.attempt.turns
        return [turns[turn].checks[position] for turn, position in self.blamed]


def find_failures(run: Run, summary: Summary, comparisons: Mapping[CaseKey, CaseComparison]) -> list[Failure]:
    """Most urgent first."""
    kinds, forbidden, failures = _kinds(run, summary), set(summary.forbidden), []
    missed, fallen = _deciding_scores(summary)
    for case in run.cases:
        if (kind := kinds.get(case.label)) is None:
            continue
        checks = _blamed_checks(comparisons[case.key])
        try_index, blamed = _telling_try(case, checks)
        critical = case.fails_as_critical
        urgency = (
            not (summary.verdict == "error" and kind == "errored"),
            not (critical or kind == "broke"),
            _KINDS.index(kind),
            not critical,
            case.label not in forbidden,
        )
        failed = (check.name for check in case.all_tries[try_index].checks if check.status == "failed")
        # A case that failed before too can make a score miss its threshold, but cannot make it fall.
        deciding = {"flaky": missed | fallen, "still_failing": missed}.get(kind, set())
        lowers_score = not {MEASURES.get(name, name) for name in deciding}.isdisjoint([PASS_RATE, *failed])
        worst = max(checks.values(), key=lambda check: (check.now.fails, check.before.passes), default=None)
        is_news = kind in _NEWS or critical or lowers_score or case.label in forbidden
        failures.append(Failure(case, kind, is_news, urgency, try_index, blamed, worst))
    return sorted(failures, key=lambda failure: (not failure.is_news, failure.urgency))


def _deciding_scores(summary: Summary) -> tuple[set[str], set[str]]:
    """The scores that missed a threshold and those that fell, unless the cases that broke explain that."""
    flaky = summary.changes.flaky if summary.changes else ()
    if len(summary.regressions) + len(summary.new_failures) > len(flaky) / 3:
        return set(), set()
    missed = {threshold.metric for threshold in summary.thresholds if not threshold.met}
    return {*missed, *([] if summary.counts.passed else [PASS_RATE])}, {*summary.worse}


def _kinds(run: Run, summary: Summary) -> dict[str, str]:
    """By label, for each case that needs a look."""
    changes = {label: kind for kind, labels in summary.changes or () for label in labels}
    changes |= dict.fromkeys(summary.undecided.cases, "unconfirmed")
    changes |= dict.fromkeys(summary.new_failures, "new_failure")
    broken, forbidden = set(summary.drift.broken), set(summary.forbidden)
    kinds = {}
    for case in run.cases:
        kind = changes.get(case.label, "failed")
        if kind in {"broke", "new_failure"}:
            kinds[case.label] = kind
        elif case.status == "errored":
            kinds[case.label] = "errored"
        elif case.label in broken:
            kinds[case.label] = "lasting"
        elif case.label in forbidden and (case.went_well or kind not in {"failed", "still_failing"}):
            kinds[case.label] = "forbidden"
        elif case.status == "failed" and case.known_failure:
            kinds[case.label] = "known_failure"
        elif case.status == "failed" or case.fails_as_critical or kind == "unconfirmed":
            kinds[case.label] = "flaky" if kind == "fixed" else kind
    return kinds


def _blamed_checks(comparison: CaseComparison) -> dict[str, CheckComparison]:
    """Of the checks that failed, those that matter most. Others may fail on the base branch too."""
    if comparison.case.status == "errored" and comparison.change == "errored":
        return {}
    failed = {key: check for key, check in comparison.checks.items() if check.now.fails}

    def weight(check: CheckComparison) -> tuple[bool, ...]:
        return check.confirmed, bool(check.history and check.history.broken), check.unexcused, check.forbids

    heaviest = max(map(weight, failed.values()), default=())
    return {key: check for key, check in failed.items() if weight(check) == heaviest}


def _telling_try(case: CaseEnd, blamed: Mapping[str, CheckComparison]) -> tuple[int, list[tuple[int, int]]]:
    """The first try in which a blamed check failed, or else the first that explains the status."""
    tries = case.all_tries
    for index, attempt in enumerate(tries):
        # By identity, because two turns can have equal results.
        results = {id(own.check) for own in outcomes(attempt) if not own.passed and own.key in blamed}
        if found := _positions(attempt, results):
            return index, found
    statuses = {"failed", "errored"} if case.went_well else {case.status}
    index = next((index for index, attempt in enumerate(tries) if attempt.status in statuses), 0)
    attempt = tries[index]
    return index, _positions(attempt, {id(own) for own in attempt.checks if own.status == attempt.status})


def _positions(attempt: Try, identities: set[int]) -> list[tuple[int, int]]:
    return [
        (number, position)
        for number, turn in enumerate(attempt.turns)
        for position, check in enumerate(turn.checks)
        if id(check) in identities
    ]
