"""A run's scores, and how they moved on the cases that it shares with a baseline."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

from evaluator.analysis.error_rate import attempts
from evaluator.analysis.noise import (
    Judgement,
    jitter,
    judge,
    latency_margin,
    percentile,
    risk_of,
    score_margin,
)
from evaluator.checks.library import CHECKS
from evaluator.core.metrics import ERROR_RATE, LATENCIES, PASS_RATE, TIMES
from evaluator.log.events import CaseEnd, PastRun, Record, Try

# A case as it is now, and as it was in the baseline.
Pair = tuple[CaseEnd, CaseEnd]


class Counts(Record):
    passed: int = 0
    failed: int = 0
    errored: int = 0
    skipped: int = 0

    @property
    def evaluated(self) -> int:
        return self.passed + self.failed + self.errored


class Shift(Record):
    """A score against each case's mean over the recent runs."""

    runs: int
    # The tries of each case that it rests on, further rounds included.
    tries: int
    delta: float
    margin: float
    judgement: Judgement


class Metric(Record):
    # None when no case could be scored.
    value: float | None
    # The cases that were scored, of those that should have been.
    n: int
    of: int
    # The rest covers only the cases that both runs scored, with the same scorer.
    baseline: float | None = None
    delta: float | None = None
    shared: int = 0
    # The interval is the delta plus or minus this. None where the cases are too few for one.
    margin: float | None = None
    # By the interval, or else by `recent`.
    judgement: Judgement | None = None
    recent: Shift | None = None
    scorer_changed: bool = False


def count(cases: Iterable[CaseEnd]) -> Counts:
    return Counts.model_validate(Counter(case.status for case in cases))


def metric_names(cases: Iterable[CaseEnd]) -> list[str]:
    names = {
        name
        for case in cases
        if case.status != "skipped"
        for name in (*case.planned_checks, *(check.name for check in case.checks))
    }
    return [
        PASS_RATE,
        *(name for name in CHECKS if name in names),
        *sorted(names - CHECKS.keys()),
        *LATENCIES,
        ERROR_RATE,
    ]


def measure(
    cases: Sequence[CaseEnd], pairs: Sequence[Pair], runs: Sequence[PastRun] = (), parts: int = 1
) -> dict[str, Metric]:
    """`runs` show how latency varies. `parts` is how many sets of cases share the risk of a false alarm."""
    cases = [case for case in cases if case.status != "skipped"]
    names = metric_names(cases)
    metrics = {}
    for name in names:
        metrics[name] = _metric(name, [case for case in cases if counts_in(name, case)])
        shared = [pair for pair in pairs if counts_in(name, pair[0])]
        _compare(name, metrics[name], shared, risk_of(name, len(names)) / parts, runs)
    return metrics


def counts_in(metric: str, case: CaseEnd) -> bool:
    """A known failure is left out of the pass rate and the checks' scores, so that it misses no threshold."""
    return not case.known_failure or metric in TIMES or metric == ERROR_RATE


def _metric(name: str, cases: Sequence[CaseEnd]) -> Metric:
    observed = [observe(name, case) for case in cases]
    values = [value for by_scorer in observed for value in _flat(by_scorer)]
    scored = sum(map(bool, observed))
    missing = sum(not found and _due(name, case) for case, found in zip(cases, observed, strict=True))
    return Metric(value=_combine(name, values) if values else None, n=scored, of=scored + missing)


def _compare(name: str, metric: Metric, pairs: Sequence[Pair], risk: float, runs: Sequence[PastRun]) -> None:
    shared = []
    for new, old in pairs if metric.n else ():
        current, earlier = observe(name, new), observe(name, old)
        if name == PASS_RATE and new.scored_otherwise(old):
            metric.scorer_changed = True
        elif current and current.keys() == earlier.keys():
            shared.append((_flat(current), _flat(earlier)))
        elif current and earlier:
            metric.scorer_changed = True
    if not shared:
        return
    now, before = (_combine(name, [value for case in shared for value in case[side]]) for side in (0, 1))
    metric.shared, metric.baseline, metric.delta = len(shared), before, round(now - before, 9)
    if name in LATENCIES:
        between_runs = jitter([run.scores[name] for run in runs if name in run.scores])
        margin = latency_margin(shared, LATENCIES[name], risk, between_runs)
    elif name == ERROR_RATE:  # Its test needs the history, and gives no interval.
        margin = None
    else:
        margin = score_margin([fmean(new) - fmean(old) for new, old in shared], risk)
    metric.margin = margin and round(margin, 9)
    metric.judgement = judge(name, metric.delta, metric.margin)


def _flat(by_scorer: dict[str, list[float]]) -> list[float]:
    return [value for found in by_scorer.values() for value in found]


def _due(name: str, case: CaseEnd) -> bool:
    if name in LATENCIES:  # A case may only look at a page.
        return bool(case.turns) or case.status == "errored"
    return name in case.planned_checks or any(check.name == name for check in case.checks)


def observe(name: str, case: CaseEnd) -> dict[str, list[float]]:
    """The case's contribution, by scorer: one mean for a score, or a value for every turn or attempt."""
    return observe_tries(name, case.counted_tries)


def observe_tries(name: str, tries: Iterable[Try]) -> dict[str, list[float]]:
    tries = [one for one in tries if one.status != "skipped"]
    if name == PASS_RATE:
        return {"": [sum(one.status == "passed" for one in tries) / len(tries)]} if tries else {}
    if name == ERROR_RATE:
        answers, errors = attempts(tries)
        return {"": [0.0] * answers + [1.0] * errors} if answers or errors else {}
    if name in TIMES:
        times = [turn.latency_ms / 1000 for one in tries for turn in one.turns if turn.latency_ms is not None]
        return {"": times} if times else {}
    scores = defaultdict(list)
    for one in tries:
        for check in one.checks:
            if check.name == name and check.score is not None:
                scores[check.scorer].append(check.score)
    return {scorer: [fmean(found)] for scorer, found in scores.items()}


def _combine(name: str, values: list[float]) -> float:
    if name in LATENCIES:
        return round(percentile(values, LATENCIES[name]), 9)
    # Rounded, so that a mean which equals its threshold does not miss it by a float's last bit.
    return round(fmean(values), 9)
