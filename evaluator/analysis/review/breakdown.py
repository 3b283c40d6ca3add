"""One run in detail: its health, and its results by cause of failure, check, suite, tag and step."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from pydantic import AwareDatetime

from evaluator.analysis.metrics import Counts, Group, count, group_by
from evaluator.analysis.pairing import STEP_KEYWORD
from evaluator.analysis.stats import average, percentile
from evaluator.analysis.summary import Analysis
from evaluator.analysis.thresholds import ThresholdResult
from evaluator.checks.base import Category
from evaluator.checks.library import lookup
from evaluator.core.cases import Record
from evaluator.core.metrics import PASS_RATE
from evaluator.log.events import ASSERTION, CaseEnd, Origin, Step

Health = Literal["healthy", "degraded", "unstable", "critical", "incomplete"]
MIN_PASS_RATES: dict[Health, float] = {"healthy": 0.95, "degraded": 0.8, "unstable": 0.5, "critical": 0}

# A failed check has the category of its definition, and a fault has its own kind as category.
CATEGORY_TITLES = {category.name.lower(): category.value for category in Category} | {
    ASSERTION: "Failed assertion",
    "unreachable": "Bot unreachable",
    "connection": "Connection lost",
    "timeout": "Timeout",
    "auth": "Login refused",
    "rate_limit": "Rate limit",
    "http_status": "HTTP error",
    "bad_reply": "Empty or unreadable reply",
    "model_error": "The bot's model failed",
    "browser": "Browser error",
    "function": "The bot's function failed",
    "replay": "No answer to replay",
    "step": "Error in a step",
    "hook": "Error in a hook",
    "internal": "Could not be run",
    "scorer": "No score",
    "cut_short": "Never finished",
    "other": "Other error",
}

_STEP_VALUE = re.compile(r"\".*\"|(?<!\w)'.*'|\[.*?\]|\b\d+(?:\.\d+)?", re.DOTALL)


class Cause(NamedTuple):
    category: str
    message: str


class FailureGroup(Record):
    category: str
    title: str
    cases: list[str]
    # One for each of the cases.
    messages: list[str]


class CheckSummary(Record):
    """One check and scorer, over the cases that have a result for it."""

    name: str
    scorer: str
    cases: int
    pass_rate: float | None
    mean_score: float | None
    unscored: int


class Durations(Record):
    """In milliseconds."""

    n: int
    mean: float
    p50: float
    p90: float
    p95: float
    max: float


class StepGroup(Record):
    """The steps that differ only in their values."""

    name: str
    counts: Counts
    time: Durations | None


class RunBreakdown(Record):
    """The figures of one run. Its single cases are in its log."""

    source: str
    started: AwareDatetime | None
    origin: Origin
    complete: bool
    health: Health
    counts: Counts
    pass_rate: float | None
    dimensions: list[CheckSummary]
    timing: dict[Literal["first_token", "answer", "step", "case"], Durations | None]
    missed_thresholds: list[ThresholdResult]
    failures: list[FailureGroup]
    suites: list[Group]
    tags: list[Group]
    step_counts: Counts
    steps: list[StepGroup]


def break_down(analysis: Analysis, source: str) -> RunBreakdown:
    run, summary = analysis.run, analysis.summary
    missed = [threshold for threshold in summary.thresholds if not (threshold.met or threshold.implied)]
    steps = [step for case in run.cases for attempt in case.counted_tries for step in attempt.steps]
    tries = [attempt for case in run.cases for attempt in case.counted_tries if attempt.status != "skipped"]
    return RunBreakdown(
        source=source,
        started=run.start.started,
        origin=run.start.origin,
        complete=run.complete,
        health=_health(analysis, missed_threshold=bool(missed)),
        counts=summary.counts,
        pass_rate=summary.metrics[PASS_RATE].value,
        dimensions=_check_summaries(run.cases),
        timing={
            "first_token": _durations(turn.first_text_ms for attempt in tries for turn in attempt.turns),
            "answer": _durations(turn.latency_ms for attempt in tries for turn in attempt.turns),
            "step": _durations(map(step_time, steps)),
            "case": _durations(attempt.duration_ms or None for attempt in tries),
        },
        missed_thresholds=missed,
        failures=_failure_groups(run.cases),
        suites=group_by(run.cases, lambda case: [case.suite]),
        tags=group_by(run.cases, lambda case: case.tags),
        step_counts=count(steps),
        steps=_step_groups(steps),
    )


def _health(analysis: Analysis, *, missed_threshold: bool) -> Health:
    run, rate = analysis.run, analysis.summary.metrics[PASS_RATE].value
    if rate is None or not run.complete:
        return "incomplete"
    health = next(name for name, min_rate in MIN_PASS_RATES.items() if rate >= min_rate)
    serious = missed_threshold or any(
        case.status == "errored" or case.fails_as_critical for case in run.cases
    )
    return "degraded" if health == "healthy" and serious else health


def causes_of(case: CaseEnd) -> list[Cause]:
    """A case that passed has some too if one of its repeats or steps did not.

    Typed fields decide the category, and never the words of an answer.
    """
    causes = []
    for attempt in sorted(case.counted_tries, key=lambda attempt: attempt.status != case.status):
        for fault in filter(None, (attempt.fault, *(step.fault for step in attempt.steps))):
            causes.append(Cause(fault.kind if fault.kind in CATEGORY_TITLES else "other", fault.message))
        for check in attempt.checks:
            if check.status in {"failed", "errored"}:
                definition = lookup(check.name)
                category = (definition.category if definition else Category.OTHER_CHECK).name.lower()
                message = f"{check.name}: {check.reason}"
                causes.append(Cause("scorer" if check.status == "errored" else category, message))
    if not causes and case.status in {"failed", "errored"}:
        return [Cause("other", "No reason was logged.")]
    return list(dict.fromkeys(causes))


def _failure_groups(cases: Sequence[CaseEnd]) -> list[FailureGroup]:
    messages: dict[str, dict[str, str]] = defaultdict(dict)
    for case in cases:
        if case.status in {"failed", "errored"}:
            for category, message in causes_of(case):
                messages[category].setdefault(case.label, message)
    groups = [
        FailureGroup(category=key, title=CATEGORY_TITLES[key], cases=[*own], messages=[*own.values()])
        for key, own in messages.items()
    ]
    return sorted(groups, key=lambda group: -len(group.cases))


def _check_summaries(cases: Sequence[CaseEnd]) -> list[CheckSummary]:
    """Each case weighs the same, however many turns and repeats it has."""
    by_check: dict[tuple[str, str], list[tuple[float, float | None]]] = defaultdict(list)
    for case in cases:
        results = defaultdict(list)
        for attempt in case.counted_tries:
            for check in attempt.checks:
                if check.status != "skipped":
                    results[check.name, check.scorer].append(check)
        for key, own in results.items():
            pass_rate = fmean(check.status == "passed" for check in own)
            by_check[key].append((pass_rate, average(check.score for check in own)))
    return [
        CheckSummary(
            name=name,
            scorer=scorer,
            cases=len(own),
            pass_rate=average(rate for rate, _ in own),
            mean_score=average(score for _, score in own),
            unscored=sum(score is None for _, score in own),
        )
        for (name, scorer), own in by_check.items()
    ]


def _step_groups(steps: list[Step]) -> list[StepGroup]:
    """The group with the most failures comes first, and then the slowest."""
    alike = defaultdict(list)
    for step in steps:
        alike[_STEP_VALUE.sub("…", STEP_KEYWORD.sub("", step.name))].append(step)
    groups = [
        StepGroup(name=name, counts=count(own), time=_durations(map(step_time, own)))
        for name, own in alike.items()
    ]
    groups.sort(key=lambda group: -group.time.mean if group.time else 0)
    return sorted(groups, key=lambda group: group.counts.passed - group.counts.evaluated)


def step_time(step: Step) -> float | None:
    """None for a step that was skipped or not timed."""
    return None if step.status == "skipped" else step.duration_ms or None


def _durations(values: Iterable[float | None]) -> Durations | None:
    times = sorted(value for value in values if value is not None)
    if not times:
        return None
    p50, p90, p95 = (percentile(times, share) for share in (0.5, 0.9, 0.95))
    return Durations(n=len(times), mean=round(fmean(times), 1), p50=p50, p90=p90, p95=p95, max=times[-1])
