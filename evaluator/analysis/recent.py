"""Tests of a run against the base branch's recent runs: has a score fallen, or the error rate risen?

A drop that is spread thinly over all cases breaks none of them, and one baseline is too noisy to show it.
Where a test is inconclusive, the gate asks all cases once more, which is called a full round.
"""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from evaluator.analysis import stats
from evaluator.analysis.comparison import EXISTING_CHECKS, CaseComparison
from evaluator.analysis.metrics import RecentChange, count_attempts, metric_values
from evaluator.analysis.stats import MIN_SCORE_CHANGE, Tally, total
from evaluator.core.metrics import PASS_RATE
from evaluator.log.events import CaseEnd, PastRun, Try

# A score that is this many standard errors too low gets another full round, after 1 to 5 tries of each case.
RERUN_STANDARD_ERRORS = 1.3, 1.6, 1.9, 2.1, 2.3
# Added for a model's score. A run has several, and by chance one of them would be that low in most runs.
GRADED_EXTRA_STANDARD_ERRORS = 0.8

# The p-value at which a rise of the error rate is significant, and at which it gets another full round.
ERROR_RATE_ALPHA, ERROR_RATE_RERUN_P = 0.001, 0.2
MAX_ERROR_RATE_ROUNDS = 3
# A base branch that has never errored counts as having answered at least this many attempts.
MIN_CLEAN_ATTEMPTS = 30
# Errors in most of the cases, and in at least this many, are not taken for a short outage.
WIDESPREAD_CASES = 10


class ScoreTest(NamedTuple):
    change: RecentChange
    needs_round: bool


class ErrorRateTest(NamedTuple):
    rose: bool = False
    needs_round: bool = False


class _CaseScores(NamedTuple):
    now: float
    recent_mean: float
    last_run: float
    runs: int


def full_rounds(comparisons: Sequence[CaseComparison]) -> int:
    """Only these extra tries count in the tests here. Tries of the failing cases alone would be biased."""
    cases = (comparison.case for comparison in comparisons)
    return min((len(case.confirming_tries) for case in cases if case.answered), default=0)


def runs_since_change(metric: str, runs: Sequence[PastRun]) -> int:
    """Runs from before the metric last got better or worse say nothing about its present level."""
    return next((age for age, run in enumerate(reversed(runs), 1) if metric in run.moved), len(runs) or 1)


def check_scores(
    comparisons: Sequence[CaseComparison], runs: Sequence[PastRun], alphas: dict[str, float], repeat: int
) -> dict[str, ScoreTest]:
    """Test each metric in `alphas` for which three or more cases have a history."""
    rounds = min(full_rounds(comparisons), max(0, len(RERUN_STANDARD_ERRORS) + 1 - repeat))
    windows = {metric: runs_since_change(metric, runs) for metric in alphas}
    scores: dict[str, list[_CaseScores]] = defaultdict(list)
    for comparison in comparisons:
        history = comparison.history
        if not (comparison.case.answered and history and comparison.pair) or comparison.case.known_failure:
            continue
        case, previous = comparison.pair
        tries: list[Try] = [*case.counted_tries, *case.confirming_tries[:rounds]]
        tries = [attempt for attempt in tries if attempt.answered]
        judged_differently = case.scored_otherwise(previous) or EXISTING_CHECKS not in comparison.checks
        for series in history.series:
            metric = series.metric
            if metric not in alphas or (metric == PASS_RATE and judged_differently):
                continue
            window = min(history.settled, windows[metric])
            earlier = series.recent(window)
            if earlier and (now := metric_values(metric, tries).get(series.scorer)):
                scores[metric].append(_CaseScores(now[0], series.mean(window), earlier[-1], len(earlier)))
    tests = {
        metric: _t_test(metric, cases, alphas[metric], repeat + rounds) for metric, cases in scores.items()
    }
    return {metric: test for metric, test in tests.items() if test}


def _t_test(metric: str, cases: list[_CaseScores], alpha: float, tries: int) -> ScoreTest | None:
    differences = [case.now - case.recent_mean for case in cases]
    margin = stats.score_margin(differences, alpha)
    if margin is None:
        return None
    delta = fmean(differences)
    # This run is blamed only if at least half of the change came since the last run.
    came_now = fmean(case.now - case.last_run for case in cases) * delta >= delta * delta / 2
    change = RecentChange(
        runs=max(case.runs for case in cases),
        tries=tries,
        delta=round(delta, 9),
        margin=round(margin, 9),
        judgement=stats.judge_change(metric, delta, margin) if came_now else "within noise",
    )
    if tries > len(RERUN_STANDARD_ERRORS) or -delta <= MIN_SCORE_CHANGE:
        return ScoreTest(change, needs_round=False)
    limit = RERUN_STANDARD_ERRORS[tries - 1] + (0 if metric == PASS_RATE else GRADED_EXTRA_STANDARD_ERRORS)
    return ScoreTest(change, needs_round=-delta > limit * stats.standard_error(differences))


def check_error_rate(cases: Sequence[CaseEnd], before: Tally, rounds: int) -> ErrorRateTest:
    """Fisher's test on the attempts, retried ones included. `rounds` is the number of full rounds so far."""
    by_case = [count_attempts(case.counted_tries) for case in cases]
    first = total(by_case)
    if first.fails < 2:
        return ErrorRateTest()
    later = count_attempts(attempt for case in cases for attempt in case.confirming_tries[:rounds])
    now = total([first, later])
    before = before if before.fails else Tally(max(before.passes, MIN_CLEAN_ATTEMPTS), 0)
    affected = sum(attempts.fails > 0 for attempts in by_case)
    widespread = affected >= WIDESPREAD_CASES and 2 * affected > len(cases)

    def rise(attempts: Tally) -> float:
        return attempts.fails / max(1, attempts.tries) - before.fails / before.tries

    was_outage = rounds > 0 and not widespread and rise(later) < rise(first) / 4
    p_value = 1 if was_outage or rise(now) < MIN_SCORE_CHANGE else stats.fisher_p_value(before, now)
    rose = p_value <= ERROR_RATE_ALPHA
    # Even a significant rise gets one round, to rule out a short outage.
    decided = rose and (widespread or rounds > 0)
    return ErrorRateTest(
        rose, p_value <= ERROR_RATE_RERUN_P and not decided and rounds < MAX_ERROR_RATE_ROUNDS
    )


def has_frequent_errors(cases: Sequence[CaseEnd]) -> bool:
    """Whether the errors would be a significant rise from none."""
    return check_error_rate(cases, Tally(len(cases), 0), rounds=0).rose
