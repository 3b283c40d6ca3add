"""A run's scores, and how they moved on the cases that it shares with a baseline."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

from evaluator.checks.library import CHECKS
from evaluator.core.events import CaseEnd, Record
from evaluator.core.metrics import LATENCIES, PASS_RATE, TIMES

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


class Metric(Record):
    # None when no case could be scored.
    value: float | None
    # The cases that were scored, of those that should have been.
    n: int
    of: int
    # These three cover only the cases that both runs scored, with the same scorer.
    baseline: float | None = None
    delta: float | None = None
    shared: int = 0
    scorer_changed: bool = False


def count(cases: Iterable[CaseEnd]) -> Counts:
    return Counts.model_validate(Counter(case.status for case in cases))


def measure(cases: Sequence[CaseEnd], pairs: Sequence[Pair]) -> dict[str, Metric]:
    cases = [case for case in cases if case.status != "skipped"]
    names = {
        name for case in cases for name in (*case.planned_checks, *(check.name for check in case.checks))
    }
    ordered = [name for name in CHECKS if name in names] + sorted(names - CHECKS.keys())
    return {name: _metric(name, cases, pairs) for name in (PASS_RATE, *ordered, *LATENCIES)}


def _metric(name: str, cases: Sequence[CaseEnd], pairs: Sequence[Pair]) -> Metric:
    observed = [observe(name, case) for case in cases]
    values = [value for by_scorer in observed for found in by_scorer.values() for value in found]
    scored = sum(map(bool, observed))
    missing = sum(not found and _due(name, case) for case, found in zip(cases, observed, strict=True))
    metric = Metric(value=_combine(name, values) if values else None, n=scored, of=scored + missing)
    now: list[float] = []
    before: list[float] = []
    for new, old in pairs:
        current, earlier = observe(name, new), observe(name, old)
        if name == PASS_RATE and new.scored_otherwise(old):
            metric.scorer_changed = True
        elif current and current.keys() == earlier.keys():
            now += [value for found in current.values() for value in found]
            before += [value for found in earlier.values() for value in found]
            metric.shared += 1
        elif current and earlier:
            metric.scorer_changed = True
    if metric.shared:
        metric.baseline = _combine(name, before)
        metric.delta = round(_combine(name, now) - metric.baseline, 9)
    return metric


def _due(name: str, case: CaseEnd) -> bool:
    return (
        name in LATENCIES or name in case.planned_checks or any(check.name == name for check in case.checks)
    )


def observe(name: str, case: CaseEnd) -> dict[str, list[float]]:
    """The case's contribution, by scorer: one mean for a score, or the latency of every turn."""
    tries = [one for one in case.counted_tries if one.status != "skipped"]
    if name == PASS_RATE:
        return {"": [fmean(one.status == "passed" for one in tries)]} if tries else {}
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
        return round(sorted(values)[math.ceil(LATENCIES[name] * len(values)) - 1], 9)
    # Rounded, so that a mean which equals its threshold does not miss it by a float's last bit.
    return round(fmean(values), 9)
