"""A run's scores, and how they moved on the cases that it shares with a baseline."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from statistics import fmean
from typing import Self

from pydantic import model_serializer

from evaluator.analysis import stats
from evaluator.analysis.stats import Judgement, Tally
from evaluator.checks.library import CHECKS, MEASURES
from evaluator.core.cases import Record
from evaluator.core.metrics import ERROR_RATE, LATENCIES, PASS_RATE, TIMES
from evaluator.log.events import CaseEnd, PastRun, Step, Try

# A case as it is now, and as it was in the baseline.
Pair = tuple[CaseEnd, CaseEnd]


class Counts(Record):
    passed: int = 0
    failed: int = 0
    errored: int = 0
    skipped: int = 0
    # The cases for which `same_facts` had no facts to check yet.
    learning: int = 0

    @model_serializer(mode="wrap")
    def _without_no_learning(self, dump: Callable[[Self], dict[str, int]]) -> dict[str, int]:
        """Most runs have no such case, and a script may compare their counts as a whole."""
        return {status: number for status, number in dump(self).items() if number or status != "learning"}

    @property
    def evaluated(self) -> int:
        return self.passed + self.failed + self.errored


class RecentChange(Record):
    """A score compared with each case's mean over the recent runs."""

    runs: int
    # How many tries of each case it covers, extra rounds included.
    tries: int
    delta: float
    margin: float
    judgement: Judgement


class Metric(Record):
    # None when no case could be scored.
    value: float | None
    # `n` cases were scored, `of` those that should have been.
    n: int
    of: int
    # The rest covers only the cases that both runs scored, with the same scorer.
    baseline: float | None = None
    delta: float | None = None
    shared: int = 0
    # The interval is the delta plus or minus this. None where the cases are too few for one.
    margin: float | None = None
    # Decided by the interval. If that is within noise, decided by `recent`.
    judgement: Judgement | None = None
    recent: RecentChange | None = None
    scorer_changed: bool = False


class Group(Record):
    """The cases of one suite, or with one tag."""

    name: str
    counts: Counts
    # None where every case was skipped, or is a known failure.
    pass_rate: float | None


def count(results: Iterable[CaseEnd | Step]) -> Counts:
    return Counts.model_validate(Counter(map(shown_status, results)))


def shown_status(result: CaseEnd | Step) -> str:
    return "learning" if isinstance(result, CaseEnd) and result.learning else result.status


def count_attempts(tries: Iterable[Try]) -> Tally:
    """How many attempts got an answer, and how many errored. Each retry is an attempt of its own."""
    answers = errors = 0
    for attempt in tries:
        if attempt.status != "skipped" and not attempt.unasked:
            answered = attempt.answered
            answers, errors = answers + answered, errors + (not answered) + attempt.retried_errors
    return Tally(answers, errors)


def group_by(cases: Iterable[CaseEnd], names: Callable[[CaseEnd], Iterable[str]]) -> list[Group]:
    """`names` gives the groups that a case is in. The group with the lowest pass rate comes first."""
    members = defaultdict(list)
    for case in cases:
        for name in dict.fromkeys(names(case)):
            members[name].append(case)
    groups = [
        Group(name=name, counts=count(own), pass_rate=_metric(PASS_RATE, own).value)
        for name, own in members.items()
    ]
    return sorted(
        groups, key=lambda group: (group.pass_rate is None, group.pass_rate, -group.counts.evaluated)
    )


def metric_names(cases: Iterable[CaseEnd]) -> list[str]:
    names = {
        name
        for case in cases
        if not case.left_out
        for name in (*case.planned_checks, *(check.name for check in case.checks))
    }
    built_in = [name for name in CHECKS if name in names]
    return [PASS_RATE, *built_in, *sorted(names.difference(built_in)), *LATENCIES, ERROR_RATE]


def measure(
    cases: Sequence[CaseEnd], pairs: Sequence[Pair], runs: Sequence[PastRun] = (), suites: int = 1
) -> dict[str, Metric]:
    """`runs` show how latency varies. If each of several `suites` is measured, they share the alpha."""
    cases = [case for case in cases if not case.left_out]
    names = metric_names(cases)
    # The gate does not test a check's further scores, so they take nothing from the alpha of the others.
    further = [measure for measure, check in MEASURES.items() if check in names]
    shown = sorted([*names, *further], key=lambda name: name in LATENCIES or name == ERROR_RATE)
    metrics = {name: _metric(name, cases) for name in shown}
    for name, metric in metrics.items():
        counted = [pair for pair in pairs if counts_in(name, pair[0])]
        _add_change(name, metric, counted, stats.alpha_for(name, len(names)) / suites, runs)
    return metrics


def counts_in(metric: str, case: CaseEnd) -> bool:
    """A known failure is left out of the pass rate and the checks' scores, so that it misses no threshold.

    A case that only learns has earned no pass.
    """
    if metric == PASS_RATE and case.learning and all(check.learning for check in case.checks):
        return False
    return not case.known_failure or metric in TIMES or metric == ERROR_RATE


def metric_values(name: str, tries: Iterable[Try]) -> dict[str, list[float]]:
    """What one case's tries add to a metric, by scorer.

    That is one mean for a score, a value for each turn for latency, and one for each attempt for errors.
    """
    tries = [attempt for attempt in tries if attempt.status != "skipped"]
    if name == PASS_RATE:
        return {"": [[attempt.status for attempt in tries].count("passed") / len(tries)]} if tries else {}
    if name == ERROR_RATE:
        answers, errors = count_attempts(tries)
        return {"": [0.0] * answers + [1.0] * errors} if answers or errors else {}
    if name in TIMES:
        times = [turn.latency_ms / 1000 for own in tries for turn in own.turns if turn.latency_ms is not None]
        return {"": times} if times else {}
    scores = defaultdict(list)
    for attempt in tries:
        for check in attempt.checks:
            if check.name == name and check.score is not None:
                scores[check.scorer].append(check.score)
            elif check.measures and name in check.measures:
                scores[check.scorer].append(check.measures[name])
    return {scorer: [fmean(own)] for scorer, own in scores.items()}


def _metric(name: str, cases: Sequence[CaseEnd]) -> Metric:
    by_case = [(case, metric_values(name, case.counted_tries)) for case in cases if counts_in(name, case)]
    values = [value for _, by_scorer in by_case for value in _flatten(by_scorer)]
    scored = sum(bool(by_scorer) for _, by_scorer in by_case)
    missing = sum(not by_scorer and _should_have_value(name, case) for case, by_scorer in by_case)
    return Metric(value=_aggregate(name, values) if values else None, n=scored, of=scored + missing)


def _add_change(
    name: str, metric: Metric, pairs: Sequence[Pair], alpha: float, runs: Sequence[PastRun]
) -> None:
    shared = []
    for new, old in pairs if metric.n else ():
        current, earlier = metric_values(name, new.counted_tries), metric_values(name, old.counted_tries)
        if name == PASS_RATE and new.scored_otherwise(old):
            metric.scorer_changed = True
        elif current and current.keys() == earlier.keys():
            shared.append((_flatten(current), _flatten(earlier)))
        elif current and earlier:
            metric.scorer_changed = True
    if not shared:
        return
    now, before = (_aggregate(name, [value for case in shared for value in case[side]]) for side in (0, 1))
    metric.shared, metric.baseline, metric.delta = len(shared), before, round(now - before, 9)
    if name in LATENCIES:
        variation = stats.latency_variation([run.scores[name] for run in runs if name in run.scores])
        margin = stats.latency_margin(shared, LATENCIES[name], alpha, variation)
    elif name == ERROR_RATE:  # Its test is in recent.py, and gives no interval.
        margin = None
    else:
        margin = stats.score_margin([fmean(new) - fmean(old) for new, old in shared], alpha)
    metric.margin = margin and round(margin, 9)
    metric.judgement = stats.judge_change(name, metric.delta, metric.margin)


def _flatten(by_scorer: dict[str, list[float]]) -> list[float]:
    return [*chain.from_iterable(by_scorer.values())]


def _should_have_value(name: str, case: CaseEnd) -> bool:
    if name in LATENCIES:  # A case may only look at a page, and ask nothing.
        return bool(case.turns) or case.status == "errored"
    name = MEASURES.get(name, name)
    return name in case.planned_checks or any(check.name == name for check in case.checks)


def _aggregate(name: str, values: list[float]) -> float:
    """Rounded, so that a value which equals its threshold does not miss it by a float's last bit."""
    return round(stats.percentile(values, LATENCIES[name]) if name in LATENCIES else fmean(values), 9)
