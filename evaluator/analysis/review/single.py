"""One run from every side: its health, failures, steps, tags and timing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Literal

from pydantic import AwareDatetime

from evaluator.analysis.metrics import Counts, Group, group_by
from evaluator.analysis.review.causes import CATEGORIES, Cause, causes
from evaluator.analysis.stats import average, percentile
from evaluator.analysis.summary import Analysis
from evaluator.analysis.thresholds import ThresholdResult
from evaluator.core.metrics import PASS_RATE
from evaluator.importers.eea_log import LoggedStep
from evaluator.log.events import CaseEnd, Origin, Record, Status, Step

Health = Literal["healthy", "degraded", "unstable", "critical", "incomplete"]

# The least pass rate of each rating.
BANDS: dict[Health, float] = {"healthy": 0.95, "degraded": 0.8, "unstable": 0.5, "critical": 0}

_KEYWORD = re.compile(r"^(?:Given|When|Then|And|But|\*) ")
_VALUE = re.compile(r"\".*\"|(?<!\w)'.*'|\[.*?\]|\b\d+(?:\.\d+)?|(?<=^LLM analysis: answer) .*", re.DOTALL)


class Dimension(Record):
    """One check, over the cases that it gave a result for."""

    name: str
    scorer: str
    cases: int
    pass_rate: float | None
    mean_score: float | None
    unscored: int


class FailureGroup(Record):
    category: str
    title: str
    cases: list[str]


class Spread(Record):
    """In milliseconds."""

    n: int
    mean: float
    p50: float
    p90: float
    p95: float
    max: float


class Timing(Record):
    case: Spread | None
    answer: Spread | None
    first_token: Spread | None
    step: Spread | None


class StepGroup(Record):
    """The steps that differ only in their values."""

    name: str
    counts: Counts
    time: Spread | None


class StepResult(Record):
    name: str
    status: Status
    duration_ms: float | None


class CaseResult(Record):
    case: str
    title: str
    status: Status
    priority: str | None
    fails_as_critical: bool
    tags: list[str]
    duration_ms: float
    question: str
    causes: list[Cause]
    # Whether each check passed on the try that gave the case its status.
    checks: dict[str, Status]
    steps: list[StepResult]


class Outline(Record):
    """What `compare` keeps of each run."""

    source: str
    name: str
    started: AwareDatetime | None
    origin: Origin
    duration_ms: float | None
    complete: bool
    health: Health
    counts: Counts
    pass_rate: float | None
    # The cases that passed although a step or a repeat did not.
    with_warnings: int
    dimensions: list[Dimension]
    timing: Timing


class RunReview(Outline):
    missed_thresholds: list[ThresholdResult]
    failures: list[FailureGroup]
    suites: list[Group]
    tags: list[Group]
    step_counts: Counts
    steps: list[StepGroup]
    cases: list[CaseResult]


def review_run(analysis: Analysis, source: str) -> RunReview:
    run, summary = analysis.run, analysis.summary
    results = [_result(case) for case in run.cases]
    missed = [one for one in summary.thresholds if not (one.met or one.implied)]
    steps = [step for case in run.cases for one in case.counted_tries for step in one.steps]
    return RunReview(
        source=source,
        name=run.start.name,
        started=run.start.started,
        origin=run.start.origin,
        duration_ms=run.end.duration_ms if run.end else None,
        complete=run.complete,
        health=_health(analysis, bool(missed)),
        counts=summary.counts,
        pass_rate=summary.metrics[PASS_RATE].value,
        with_warnings=sum(one.status == "passed" and bool(one.causes) for one in results),
        dimensions=_dimensions(run.cases),
        timing=_timing(run.cases, steps),
        missed_thresholds=missed,
        failures=_failures(results),
        suites=group_by(run.cases, lambda case: [case.suite]),
        tags=group_by(run.cases, lambda case: case.tags),
        step_counts=_count_steps(steps),
        steps=_step_groups(steps),
        cases=results,
    )


def _health(analysis: Analysis, missed: bool) -> Health:
    run, rate = analysis.run, analysis.summary.metrics[PASS_RATE].value
    if rate is None or not run.complete:
        return "incomplete"
    health = next(name for name, least in BANDS.items() if rate >= least)
    grave = any(case.status == "errored" or case.fails_as_critical for case in run.cases)
    return "degraded" if health == "healthy" and (missed or grave) else health


def _result(case: CaseEnd) -> CaseResult:
    attempt = case.representative_try
    wrong = (turn for turn in attempt.turns if any(check.status != "passed" for check in turn.checks))
    turn = next(wrong, attempt.turns[-1] if attempt.turns else None)
    worst_last = sorted(attempt.checks, key=lambda check: check.status in {"failed", "errored"})
    return CaseResult(
        case=case.label,
        title=case.heading,
        status=case.status,
        priority=case.priority,
        fails_as_critical=case.fails_as_critical,
        tags=case.tags,
        duration_ms=case.duration_ms,
        question=turn.question if turn else "",
        causes=causes(case),
        checks={check.name: check.status for check in worst_last},
        steps=[StepResult(name=one.name, status=one.status, duration_ms=_time(one)) for one in attempt.steps],
    )


def _failures(results: list[CaseResult]) -> list[FailureGroup]:
    cases = defaultdict(list)
    for result in results:
        if result.status in {"failed", "errored"}:
            for category in dict.fromkeys(cause.category for cause in result.causes):
                cases[category].append(result.case)
    groups = [
        FailureGroup(category=key, title=CATEGORIES[key].title, cases=own) for key, own in cases.items()
    ]
    return sorted(groups, key=lambda group: -len(group.cases))


def _dimensions(cases: Sequence[CaseEnd]) -> list[Dimension]:
    """Each case weighs the same, however many turns and repeats it has."""
    results: dict[tuple[str, str], list[tuple[float, float | None]]] = defaultdict(list)
    for case in cases:
        checks = defaultdict(list)
        for attempt in case.counted_tries:
            for check in attempt.checks:
                if check.status != "skipped":
                    checks[check.name, check.scorer].append(check)
        for key, own in checks.items():
            scores = (check.score for check in own)
            results[key].append((fmean(check.status == "passed" for check in own), average(scores)))
    return [
        Dimension(
            name=name,
            scorer=scorer,
            cases=len(own),
            pass_rate=average(rate for rate, _ in own),
            mean_score=average(score for _, score in own),
            unscored=sum(score is None for _, score in own),
        )
        for (name, scorer), own in results.items()
    ]


def _timing(cases: Sequence[CaseEnd], steps: list[Step]) -> Timing:
    tries = [one for case in cases for one in case.counted_tries if one.status != "skipped"]
    turns = [turn for one in tries for turn in one.turns]
    return Timing(
        case=_spread(one.duration_ms or None for one in tries),
        answer=_spread(turn.latency_ms for turn in turns),
        first_token=_spread(turn.first_text_ms for turn in turns),
        step=_spread(map(_time, steps)),
    )


def _step_groups(steps: list[Step]) -> list[StepGroup]:
    """The most failures first, and then the slowest."""
    alike = defaultdict(list)
    for step in steps:
        alike[_VALUE.sub("…", _KEYWORD.sub("", step.name))].append(step)
    groups = [
        StepGroup(name=name, counts=_count_steps(own), time=_spread(map(_time, own)))
        for name, own in alike.items()
    ]
    return sorted(
        groups, key=lambda one: (-one.counts.failed - one.counts.errored, -(one.time.mean if one.time else 0))
    )


def _count_steps(steps: list[Step]) -> Counts:
    return Counts.model_validate(Counter(step.status for step in steps))


def _time(step: Step) -> float | None:
    untimed = step.status == "skipped" or (isinstance(step, LoggedStep) and not step.timed)
    return None if untimed else step.duration_ms


def _spread(values: Iterable[float | None]) -> Spread | None:
    times = sorted(value for value in values if value is not None)
    if not times:
        return None
    p50, p90, p95 = (percentile(times, share) for share in (0.5, 0.9, 0.95))
    return Spread(n=len(times), mean=round(fmean(times), 1), p50=p50, p90=p90, p95=p95, max=times[-1])
