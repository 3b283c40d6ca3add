"""Several runs side by side. The gate's classifier says what happened to a case from each run to the next."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from statistics import fmean
from typing import Literal

from evaluator.analysis.comparison import CaseComparison, Change
from evaluator.analysis.history import compare_cases, extend_history, history_of
from evaluator.analysis.metrics import Metric, Pair, measure, metric_values
from evaluator.analysis.rules import PASSES_TO_FIX
from evaluator.analysis.stats import Judgement, average
from evaluator.analysis.summary import Analysis
from evaluator.checks.library import is_scored
from evaluator.core.cases import Record
from evaluator.core.metrics import LATENCIES, PASS_RATE
from evaluator.log.events import CaseEnd, CaseKey, PastRun, Run, Status

# A case's result in one run. "edited" and "rescored" replace a result that cannot be compared with the last.
Result = Status | Literal["absent", "edited", "rescored"]

# The lists of `changes` in `comparison.json`, and the changes that go into a list of another name.
_JSON_LISTS = "regression errored fix flaky still_failing known_failure rescored edited new removed"
_JSON_LIST_OF = {"broke": "regression", "unconfirmed": "regression", "fixed": "fix", "new_failure": "new"}


class CaseChange(Record):
    case: str
    title: str
    priority: str | None
    change: Change | Literal["removed"]
    # One for each run.
    results: list[Result]
    # The run, from 1, in which the change came.
    since: int
    # Whether a break or a fix has had as many tries as the gate asks for.
    confirmed: bool


class Trend(Record):
    metric: str
    # Over each run's own cases. None where it has no such score, or had it from another scorer.
    values: list[float | None]
    # The last run against each shared case's first comparable result.
    change: Metric


class ChangedAnswer(Record):
    case: str
    title: str
    question: str
    # The run, from 1, that gave the earlier answer.
    run: int
    before: str
    now: str
    reason: str | None = None


class AnswerChanges(Record):
    """Of the answers that pass in the last run, and passed in an earlier one."""

    answers: int
    reworded: int
    changed: list[ChangedAnswer]
    # What could not be compared, and the remedy.
    note: str | None = None


class RunComparison(Record):
    # Of the pass rate. None if the runs share no case.
    trend: Judgement | None
    trends: list[Trend]
    # From 10 if no result ever changed, down to 1 if results change as often as a tossed coin.
    stability: int | None
    # The chance that a case's result differs from its result one run earlier. Errors are left out.
    flip_rate: float | None
    changes: dict[str, list[CaseChange]]
    meaning: AnswerChanges

    def cases(self, *changes: str) -> list[CaseChange]:
        return [case for cases in self.changes.values() for case in cases if case.change in changes]


@dataclass
class CaseAcrossRuns:
    # By the index of each run that has the case: its comparison with the run before.
    comparisons: dict[int, CaseComparison] = field(default_factory=dict)

    @property
    def last(self) -> CaseEnd:
        return self.case_in(max(self.comparisons))

    def case_in(self, index: int) -> CaseEnd:
        return self.comparisons[index].case

    @cached_property
    def results(self) -> dict[int, Result]:
        """By the index of the run, oldest first."""
        cases = [comparison.case for comparison in self.comparisons.values()]
        last_answered = next((case for case in reversed(cases) if case.answered), cases[-1])
        results: dict[int, Result] = {}
        edited_since = False
        for index, comparison in reversed(self.comparisons.items()):
            case = comparison.case
            if edited_since and case.fingerprint != cases[-1].fingerprint:
                results[index] = "edited"
            else:
                results[index] = "rescored" if case.scored_otherwise(last_answered) else case.status
            # An edit counts only if it changes what is asked, or adds a check that fails.
            edited_since |= comparison.previous is None or (
                comparison.edited and not comparison.pass_rate_comparable
            )
        return dict(reversed(results.items()))

    def earlier_runs(self) -> list[int]:
        """The runs before its last one, without those from before an edit."""
        return [index for index, result in self.results.items() if result != "edited"][:-1]


def compare_runs(analyses: Sequence[Analysis]) -> RunComparison:
    """`meaning.changed` holds every answer whose text changed. The caller then compares meanings."""
    runs = [analysis.run for analysis in analyses]
    cases = _follow_cases(runs)
    changes: dict[str, list[CaseChange]] = {name: [] for name in _JSON_LISTS.split()}
    for case in cases:
        if change := _case_change(case, runs):
            name = _JSON_LIST_OF.get(change.change, change.change)
            changes["edited" if name == "new" and len(case.comparisons) > 1 else name].append(change)
    changes["regression"].sort(key=lambda change: (not change.confirmed, change.priority != "critical"))
    present = [case for case in cases if len(runs) - 1 in case.comparisons]
    trends, flip_rate = list(_trends(analyses, present)), average(map(_flip_rate, cases))
    answers = [answer for case in present for answer in _passing_answers(case)]
    reworded = [answer for answer in answers if answer.before.split() != answer.now.split()]
    return RunComparison(
        trend=trends[0].change.judgement,
        trends=trends,
        stability=None if flip_rate is None else max(1, 10 - math.ceil(18 * flip_rate)),
        flip_rate=flip_rate,
        changes=changes,
        meaning=AnswerChanges(answers=len(answers), reworded=len(reworded), changed=reworded),
    )


def _follow_cases(runs: Sequence[Run]) -> list[CaseAcrossRuns]:
    """Each run has the one before as its baseline. The last run's cases come first."""
    cases: dict[CaseKey, CaseAcrossRuns] = {}
    baseline = None
    for index, run in enumerate(runs):
        history = baseline and baseline.history
        comparisons = compare_cases(run, baseline, history)
        paired = {item.case.key: cases.pop(item.previous.key, None) for item in comparisons if item.previous}
        present = {}
        for comparison in comparisons:
            key = comparison.case.key
            present[key] = paired.get(key) or cases.get(key) or CaseAcrossRuns()
            present[key].comparisons[index] = comparison
        cases = present | {key: case for key, case in cases.items() if key not in present}
        baseline = replace(
            run, history=extend_history(history, run, comparisons, {}) if history else history_of(run)
        )
    return list(cases.values())


def _case_change(case: CaseAcrossRuns, runs: Sequence[Run]) -> CaseChange | None:
    """None for a case that always passed."""
    since, removed = _run_of_last_change(case), len(runs) - 1 not in case.comparisons
    change: Change | Literal["removed"] | None = "removed" if removed else case.comparisons[since].change
    if change is None or (removed and runs[-1].partial):
        return None
    tries = sum(len(case.case_in(index).all_tries) for index in case.comparisons if index >= since)
    return CaseChange(
        case=case.last.label,
        title=case.last.heading,
        priority=case.last.priority,
        change=change,
        results=[case.results.get(index, "absent") for index in range(len(runs))],
        since=since + 1,
        confirmed=change == "broke" or (change == "fixed" and tries >= PASSES_TO_FIX),
    )


def _run_of_last_change(case: CaseAcrossRuns) -> int:
    """The last run, or an earlier one if the case has only kept passing or kept failing since."""
    changes = {index: comparison.change for index, comparison in reversed(case.comparisons.items())}
    last = max(changes)
    if changes[last] not in {None, "still_failing"} or not case.last.answered:
        return last
    answered = (index for index in changes if index > 0 and case.case_in(index).answered)
    since = next((index for index in answered if changes[index] != changes[last]), last)
    return (
        since
        if changes[since] in ({"broke", "unconfirmed"} if changes[last] else {"fixed", "flaky"})
        else last
    )


def _flip_rate(case: CaseAcrossRuns) -> float | None:
    answered = (
        case.case_in(index) for index, result in case.results.items() if result in {"passed", "failed"}
    )
    rates = [metric_values(PASS_RATE, result.counted_tries)[""][0] for result in answered]
    return fmean(a * (1 - b) + b * (1 - a) for a, b in pairwise(rates)) if len(rates) > 1 else None


def _trends(analyses: Sequence[Analysis], cases: Sequence[CaseAcrossRuns]) -> Iterator[Trend]:
    runs, past_runs = [item.run for item in analyses], [item.history.runs[-1] for item in analyses[:-1]]
    changes = _measure(runs[-1].cases, [pair for case in cases if (pair := _last_and_first(case))], past_runs)
    levels = [_measure(run.cases, [], []) for run in runs]
    for name, change in changes.items():
        if name == PASS_RATE or (change.of and (is_scored(name) or name in LATENCIES)):
            scorers = [_scorers(name, run) for run in runs]
            values = [
                level[name].value if name in level and own == scorers[-1] else None
                for level, own in zip(levels, scorers, strict=True)
            ]
            if name == PASS_RATE or set(values) != {None}:
                yield Trend(metric=name, values=values, change=change)


def _last_and_first(case: CaseAcrossRuns) -> Pair | None:
    """Errors are left out. A result from another scorer is the last choice, and shows as not comparable."""
    earlier = [index for index in case.earlier_runs() if _unskipped(case.case_in(index)).answered]
    first = min(earlier, key=lambda index: case.results[index] == "rescored", default=None)
    return (case.last, case.case_in(first)) if first is not None and _unskipped(case.last).answered else None


def _measure(cases: Sequence[CaseEnd], pairs: Sequence[Pair], runs: Sequence[PastRun]) -> dict[str, Metric]:
    """A case that was skipped after a check failed counts in the checks' scores, but not in the pass rate."""
    metrics = measure(cases, pairs, runs)
    if all(_unskipped(case) is case for case in (*cases, *(old for _, old in pairs))):
        return metrics
    pairs = [(_unskipped(new), _unskipped(old)) for new, old in pairs]
    return measure([*map(_unskipped, cases)], pairs, runs) | {PASS_RATE: metrics[PASS_RATE]}


def _unskipped(case: CaseEnd) -> CaseEnd:
    failed_first = case.status == "skipped" and any(check.status == "failed" for check in case.checks)
    return case.model_copy(update={"status": "failed"}) if failed_first else case


def _scorers(name: str, run: Run) -> set[str]:
    checks = (check for case in run.cases for check in case.checks)
    return {check.scorer for check in checks if check.name == name and check.score is not None}


def _passing_answers(case: CaseAcrossRuns) -> Iterator[ChangedAnswer]:
    index = next((index for index in case.earlier_runs() if case.case_in(index).status == "passed"), None)
    if case.last.status != "passed" or index is None:
        return
    first, last = case.case_in(index), case.last
    # An answer that one of the repeats gave back then is not new.
    seen = {
        turn.answer for attempt in first.counted_tries for turn in attempt.turns if first.counted_tries[1:]
    }
    for now, before in zip(last.representative_try.turns, first.representative_try.turns, strict=False):
        if now.answer and before.answer and now.question == before.question:
            yield ChangedAnswer(
                case=last.label,
                title=last.heading,
                question=now.question,
                run=index + 1,
                before=now.answer if now.answer in seen else before.answer,
                now=now.answer,
            )
