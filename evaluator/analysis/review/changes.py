"""Each case over several runs. The gate's classifier says what happened from each run to the next."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean
from typing import Literal, NamedTuple

from evaluator.analysis.comparison import CaseComparison, Change
from evaluator.analysis.history import compare_cases, extend_history, history_of
from evaluator.analysis.metrics import metric_values
from evaluator.analysis.rules import PASSES_TO_FIX
from evaluator.analysis.stats import average
from evaluator.core.metrics import PASS_RATE
from evaluator.log.events import CaseEnd, CaseKey, Record, Run, Status

Kind = Literal[
    "regression",
    "fix",
    "flaky",
    "still_failing",
    "known_failure",
    "errored",
    "edited",
    "rescored",
    "new",
    "removed",
]
# The names that `comparison.json` has for the gate's.
_KINDS: dict[Change, Kind] = {
    "broke": "regression",
    "unconfirmed": "regression",
    "fixed": "fix",
    "flaky": "flaky",
    "still_failing": "still_failing",
    "known_failure": "known_failure",
    "errored": "errored",
    "rescored": "rescored",
    "new": "new",
    "new_failure": "new",
}
# "edited" and "rescored" stand for a result that cannot be compared with the last one.
Mark = Status | Literal["absent", "edited", "rescored"]


class CaseChange(Record):
    case: str
    title: str
    priority: str | None
    # One for each run.
    results: list[Mark]
    # The run, from 1, in which the change came.
    since: int
    # Whether a regression or a fix has had as many tries as the gate asks for.
    confirmed: bool = False


class Result(NamedTuple):
    run: int
    # The case against the run before.
    trial: CaseComparison

    @property
    def case(self) -> CaseEnd:
        return self.trial.case


@dataclass(frozen=True)
class CaseAcrossRuns:
    """One case in every run that has it."""

    results: list[Result]

    @property
    def last(self) -> Result:
        return self.results[-1]

    def mark(self, result: Result) -> Mark:
        case = self.last.case
        later = (other.trial for other in self.results if other.run > result.run)
        if result.case.fingerprint != case.fingerprint and any(
            trial.previous is None or (trial.edited and not trial.pass_rate_comparable) for trial in later
        ):
            return "edited"
        scored = next((other.case for other in reversed(self.results) if other.case.answered), case)
        return "rescored" if result.case.scored_otherwise(scored) else result.case.status

    @property
    def answered(self) -> list[Result]:
        return [result for result in self.results if self.mark(result) in {"passed", "failed"}]


def tracks(runs: Sequence[Run]) -> list[CaseAcrossRuns]:
    """Each run is compared with the one before, as the gate does it. The last run's cases come first."""
    found: dict[CaseKey, CaseAcrossRuns] = {}
    baseline = None
    for index, run in enumerate(runs):
        past = baseline and baseline.history
        trials = compare_cases(run, baseline, past)
        moved = {trial.case.key: found.pop(trial.previous.key, None) for trial in trials if trial.previous}
        present = {}
        for trial in trials:
            track = moved.get(trial.case.key) or found.get(trial.case.key) or CaseAcrossRuns([])
            track.results.append(Result(index, trial))
            present[trial.case.key] = track
        found = present | {key: track for key, track in found.items() if key not in present}
        baseline = replace(run, history=extend_history(past, run, trials, {}) if past else history_of(run))
    return list(found.values())


def courses(runs: Sequence[Run], found: Sequence[CaseAcrossRuns]) -> Iterator[tuple[Kind, CaseChange]]:
    """A case that always passed has none."""
    for track in found:
        case, marks = track.last.case, {result.run: track.mark(result) for result in track.results}
        start = _last_change(track)
        change = start.trial.change
        kind = _KINDS[change] if change else None
        if track.last.run < len(runs) - 1:
            kind = None if runs[-1].partial else "removed"
        elif kind == "new" and start is not track.results[0]:
            kind = "edited"
        if kind:
            passes = sum(len(result.case.all_tries) for result in track.results if result.run >= start.run)
            course = CaseChange(
                case=case.label,
                title=case.heading,
                priority=case.priority,
                results=[marks.get(index, "absent") for index in range(len(runs))],
                since=start.run + 1,
                confirmed=passes >= PASSES_TO_FIX
                if kind == "fix"
                else kind == "regression" and change == "broke",
            )
            yield kind, course


def _last_change(track: CaseAcrossRuns) -> Result:
    """The last run, or an earlier one if the runs since have only repeated its result."""
    last = track.last
    repeated = last.trial.change
    if repeated not in {None, "still_failing"} or not last.case.answered:
        return last
    leading = {"broke", "unconfirmed"} if repeated else {"fixed", "flaky"}
    earlier = (result for result in reversed(track.results) if result.run and result.case.answered)
    start = next((result for result in earlier if result.trial.change != repeated), last)
    return start if start.trial.change in leading else last


def flip_rate(found: Sequence[CaseAcrossRuns]) -> float | None:
    """The chance that a case's result differs from its result one run earlier. Errors are left out."""
    rates = []
    for track in found:
        shares = [
            [metric_values(PASS_RATE, one.case.counted_tries)[""][0] for one in pair]
            for pair in pairwise(track.answered)
        ]
        if shares:
            rates.append(fmean(one * (1 - other) + other * (1 - one) for one, other in shares))
    return average(rates)


def stability(flips: float) -> int:
    """10 if no result ever changed, and 1 if results change as often as a tossed coin."""
    return max(1, 10 - math.ceil(18 * flips))
