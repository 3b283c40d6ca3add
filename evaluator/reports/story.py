"""What every report says, as plain text: the headline, the score rows and the cases to look at."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Literal

from evaluator.analysis.figures import (
    NONE,
    bound_text,
    delta_text,
    duration_text,
    metric_name,
    size_text,
    value_text,
)
from evaluator.analysis.metrics import Metric
from evaluator.analysis.odds import MAX_RUNS, streak, total
from evaluator.analysis.odds import tally as tally_of
from evaluator.analysis.summary import Analysis, Summary
from evaluator.analysis.thresholds import ThresholdResult
from evaluator.checks.library import is_graded
from evaluator.core.events import CaseEnd, CheckResult, Claim, Run, Try, Turn
from evaluator.core.metrics import LATENCIES, PASS_RATE
from evaluator.core.text import one_line, plural
from evaluator.reports.excerpts import contrast

# In order of urgency.
KINDS = {
    "broke": "Broke",
    "errored": "Could not be evaluated",
    "unconfirmed": "Newly failing",
    "lasting": "Broke earlier",
    "rescored": "Failing under another scorer",
    "failed": "Failed",
    "new": "New and failing",
    "flaky": "Flaky",
    "still_failing": "Still failing",
}
# What each list of `Changes` is called.
CHANGES = {
    "broke": "broke",
    "unconfirmed": "unconfirmed",
    "flaky": "flaky",
    "rescored": "other scorer",
    "still_failing": "still failing",
    "fixed": "fixed",
    "errored": "no result",
    "new": "new",
    "removed": "removed",
}


@dataclass(frozen=True)
class ScoreRow:
    name: str
    baseline: str
    value: str
    # The delta with its interval, and "better", "worse", "within noise" or nothing.
    change: str
    word: str
    trend: Literal["better", "worse", "same"]
    threshold: str
    # Whether the value lies within noise of the threshold.
    near: bool
    # None without a threshold.
    met: bool | None
    # Such as "1 of 2 scored".
    caveat: str

    @property
    def worded_change(self) -> str:
        return f"{self.change} ({self.word})" if self.word else self.change


@dataclass(frozen=True)
class Finding:
    """A case that did not pass."""

    case: CaseEnd
    kind: str
    # The rest of a sentence that starts with the case's name.
    history: str
    reasons: list[str]
    # The first turn that went wrong, and the same turn in the baseline.
    turn: Turn | None
    turn_before: Turn | None
    # Further cases with the very same error.
    alike: list[CaseEnd] = field(default_factory=list)

    @property
    def group_history(self) -> str:
        """Like `history`, but for this case and those that are alike."""
        if self.alike:
            return f"and {plural(len(self.alike), 'more case')} could not be evaluated."
        return self.history

    @property
    def changed_answer(self) -> tuple[str, str] | None:
        """Excerpts of the baseline's answer and of this one, if they differ."""
        now, before = self.turn, self.turn_before
        if now and now.answer and before and before.answer not in {"", now.answer}:
            return contrast(before.answer, now.answer)
        return None


def headline(summary: Summary) -> str:
    counts = summary.counts
    passed = f"{counts.passed:,} of {plural(counts.evaluated, 'case')} passed"
    if summary.verdict == "passed":
        if summary.shard:
            return f"shard {summary.shard} finished: {passed}; the verdict is left to the merge"
        if summary.reasons:
            return f"thresholds met, but {'; '.join(summary.reasons)}"
        everything = f"all {counts.passed:,} cases passed" if counts.passed > 1 else "its one case passed"
        return everything if counts.passed == counts.evaluated else passed
    return "; ".join(summary.reasons)


def tally(summary: Summary) -> str:
    counts = summary.counts.model_dump()
    return ", ".join(
        f"{number:,} {status}" for status, number in counts.items() if number or status == "passed"
    )


def column_names(analysis: Analysis) -> tuple[str, str]:
    """What to call the baseline and this run."""
    origin, baseline = analysis.run.start.origin, analysis.summary.baseline
    branch = baseline.origin.branch if baseline else None
    distinct = branch and (origin.pull_request or branch != origin.branch)
    return branch if branch and distinct else "Baseline", "This PR" if origin.pull_request else "This run"


def run_facts(run: Run) -> list[str]:
    """When it ran, on what code, and for how long."""
    start, origin = run.start, run.start.origin
    facts = [
        start.started and f"{start.started.day} {start.started:%B %Y, %H:%M %Z}",
        origin.pull_request and f"pull request {origin.pull_request}",
        origin.branch,
        origin.commit and origin.commit[:7],
        run.end and duration_text(run.end.duration_ms),
    ]
    return [one_line(str(fact), 60) for fact in facts if fact]


def baseline_text(analysis: Analysis) -> str | None:
    baseline, started = analysis.summary.baseline, analysis.run.start.started
    if baseline is None:
        return None
    commit = f" at {baseline.origin.commit[:7]}" if baseline.origin.commit else ""
    age = f", {_age(started - baseline.started)}" if started and baseline.started else ""
    return f"{baseline.source}{commit}{age}"


def judge_text(summary: Summary) -> str | None:
    usage = summary.judge
    if usage is None:
        return None
    parts = [plural(usage.calls, "call")]
    parts += [f"{usage.cached:,} saved by the cache"] if usage.cached else []
    if usage.input_tokens + usage.output_tokens:
        parts.append(f"{usage.input_tokens:,} tokens in and {usage.output_tokens:,} out")
    if usage.cost is not None:
        parts.append(f"${usage.cost:,.2f}" if usage.cost >= 0.1 else f"${usage.cost:.4f}")
    return ", ".join(parts)


def footnotes(analysis: Analysis) -> Iterator[str]:
    for title, text in (("Baseline", baseline_text(analysis)), ("Judge", judge_text(analysis.summary))):
        if text:
            yield f"{title}: {text}"


def _age(gap: timedelta) -> str:
    seconds = gap.total_seconds()
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if abs(seconds) >= length:
            return f"{plural(int(abs(seconds) // length), unit)} {'older' if seconds > 0 else 'newer'}"
    return "from moments before" if seconds >= 0 else "from moments after"


def score_rows(summary: Summary) -> list[ScoreRow]:
    """The pass rate, the model scores and latency; then whatever else has a threshold."""
    bounds = {(threshold.suite, threshold.metric): threshold for threshold in summary.thresholds}
    rows = [
        score_row(name, metric_name(name), metric, bounds.get((None, name)))
        for name, metric in summary.metrics.items()
        if name == PASS_RATE
        or is_graded(name)
        or (None, name) in bounds
        or (name == "latency_p95" and metric.n)
        or (name in LATENCIES and metric.judgement == "worse" != summary.metrics["latency_p95"].judgement)
    ]
    for (suite, name), threshold in bounds.items():
        metrics = summary.metrics if suite is None else summary.suites[suite].metrics
        if suite is not None or name not in metrics:
            label = metric_name(name) + (f" in {suite}" if suite else "")
            rows.append(score_row(name, label, metrics.get(name, Metric(value=None, n=0, of=0)), threshold))
    return rows


def score_row(name: str, label: str, metric: Metric, threshold: ThresholdResult | None) -> ScoreRow:
    incomparable = metric.scorer_changed and not metric.shared
    change = "scorer changed" if incomparable else delta_text(name, metric.delta, metric.margin)
    judgement = metric.judgement or "within noise"
    bound = ""
    if threshold and threshold.max is not None:
        bound = f"≤ {bound_text(name, threshold.max)}"
    elif threshold and threshold.min is not None:
        bound = bound_text(name, threshold.min)
    return ScoreRow(
        name=label,
        baseline=value_text(name, metric.baseline),
        value=value_text(name, metric.value),
        change=change,
        word="" if change == "no change" and judgement == "within noise" else metric.judgement or "",
        trend="same" if judgement == "within noise" else judgement,
        threshold=bound,
        near=bool(threshold and threshold.within_noise),
        met=threshold.met if threshold else None,
        caveat=f"{metric.n:,} of {metric.of:,} {'timed' if name in LATENCIES else 'scored'}"
        if metric.n < metric.of
        else "",
    )


def notes(analysis: Analysis) -> Iterator[str]:
    """What a reader must know in order not to misread the figures."""
    run, summary = analysis.run, analysis.summary
    for fault in run.end.faults if run.end else ():
        yield fault.message
    if summary.baseline_note:
        yield f"No comparison. {summary.baseline_note}"
    elif summary.baseline and summary.baseline.shared_cases < summary.counts.evaluated:
        shared = plural(summary.baseline.shared_cases, "case")
        yield f"The baseline and change columns cover the {shared} that both runs share."
    if any(metric.scorer_changed for metric in summary.metrics.values()):
        yield "The scorer has changed since the baseline; scores from different scorers are not compared."
    yield from _shifts(analysis)
    yield from _unknowns(analysis)
    yield from _close_calls(summary)
    yield from dict.fromkeys(check.warning for case in run.cases for check in case.checks if check.warning)
    if run.start.filter:
        yield f"Only part of the cases ran: {run.start.filter}"
    if run.start.repeat > 1:
        yield f"Each case was asked {run.start.repeat} times."
        yield from _outvoted(run)
    fixtures = {info.name for info in run.start.suites if info.kind.startswith("fixtures")}
    if unchecked := sum(c.suite in fixtures and c.status == "passed" and not c.checks for c in run.cases):
        yield f"{plural(unchecked, 'case')} had no check, and passed on any answer."
    for name, suite in summary.suites.items():
        if suite.skip_checks:
            yield f"Checks skipped in {name}: {', '.join(suite.skip_checks)}."


def _shifts(analysis: Analysis) -> Iterator[str]:
    """The words that the interval in the table does not explain."""
    for name, metric in analysis.summary.metrics.items():
        shift = metric.recent
        if shift and shift.judgement != "within noise" and abs(metric.delta or 0) <= (metric.margin or 0):
            runs = f"the last {shift.runs} runs" if shift.runs > 1 else "the last run"
            tries = f", over {shift.tries} tries of each case" if shift.tries > 1 else ""
            change = delta_text(name, shift.delta, shift.margin)
            yield f"{metric_name(name)} is {shift.judgement}: {change} against {runs}{_on_branch(analysis)}{tries}."


def _unknowns(analysis: Analysis) -> Iterator[str]:
    """What the gate could not tell, and the remedy."""
    run, summary = analysis.run, analysis.summary
    baseline, undecided = summary.baseline, summary.undecided
    if baseline is None or summary.changes is None or run.start.regression == "off" or not analysis.before:
        return
    remedy = "Further tries gave errors or used up `run.confirm_budget`."
    if run.end and run.end.shards:
        remedy = "Give the merge the spec and its secrets, so that it can ask again."
    if undecided.cases:
        yield f"{plural(len(undecided.cases), 'new failure')} needed more tries to be confirmed. {remedy}"
    if undecided.scores and not summary.shard:
        names = " and ".join(metric_name(name).lower() for name in undecided.scores[:3])
        yield f"Only another round of all cases could tell whether {names} got worse. {remedy}"
    young = baseline.runs < (baseline.runs_needed or MAX_RUNS + 1) and not baseline.deterministic
    if young or set(summary.changes.unconfirmed) - set(undecided.cases):
        needed = (
            f"has passed {plural(baseline.runs_needed, 'run')}"
            if baseline.runs_needed
            else "is asked more often"
        )
        history = f"With {plural(baseline.runs, 'run')} of history, a" if young else "A"
        yield (
            f"{history} broken case cannot be told from a flaky one until it {needed}. "
            + ("`run.repeat` shortens the wait." if baseline.runs_needed else "Raise `run.confirm`.")
        )


def _close_calls(summary: Summary) -> Iterator[str]:
    for one in [threshold for threshold in summary.thresholds if threshold.within_noise][:3]:
        name = metric_name(one.metric) + (f" in {one.suite}" if one.suite else "")
        noise = size_text(one.metric, one.noise)
        yield (
            f"{name} is within noise (± {noise}) of its threshold: "
            f"another run could {'miss' if one.met else 'meet'} it."
        )


def _on_branch(analysis: Analysis) -> str:
    name = column_names(analysis)[0]
    return "" if name == "Baseline" else f" on {name}"


def _outvoted(run: Run) -> Iterator[str]:
    """Repeats that went wrong in cases that passed, and so appear in no finding."""
    passed = (case for case in run.cases if case.status == "passed")
    tries = [(case, one) for case in passed for one in case.counted_tries]
    for status in ("errored", "failed"):
        if found := [(case, one) for case, one in tries if one.status == status]:
            case, first = found[0]
            example = f"{case.label}: {' '.join(reasons(first)[:1])}"
            yield f"{plural(len(found), 'repeat')} of passing cases {status}, such as {example}"


def findings(analysis: Analysis) -> list[Finding]:
    """Every case that did not pass, most urgent first. Cases with the same error share one finding."""
    changes = analysis.summary.changes
    kinds = {label: kind for kind, labels in (changes or ()) for label in labels}
    broken = analysis.summary.drift.broken
    kinds |= {label: "lasting" for label in broken if kinds.get(label) in {"still_failing", "new"}}
    found: list[Finding] = []
    errors: dict[tuple[str, ...], Finding] = {}
    for case in analysis.run.cases:
        if case.status not in {"failed", "errored"}:
            continue
        finding = _finding(analysis, case, kinds.get(case.label, case.status))
        first = errors.setdefault(tuple(finding.reasons), finding) if case.status == "errored" else finding
        if first is finding:
            found.append(finding)
        else:
            first.alike.append(case)
    order = list(KINDS)
    if analysis.summary.verdict == "error":
        order.insert(0, "errored")
    return sorted(found, key=lambda one: (order.index(one.kind), one.case.priority != "critical"))


def _finding(analysis: Analysis, case: CaseEnd, kind: str) -> Finding:
    attempt = case.telling_try
    wrong = (
        index for index, turn in enumerate(attempt.turns) if any(c.status == case.status for c in turn.checks)
    )
    index = next(wrong, len(attempt.turns) - 1)
    old = analysis.before.get(case.key)
    earlier = old.telling_try.turns if old else []
    return Finding(
        case=case,
        kind=kind,
        history=_history(analysis, case, kind),
        reasons=reasons(attempt),
        turn=attempt.turns[index] if attempt.turns else None,
        turn_before=earlier[index] if 0 <= index < len(earlier) else None,
    )


def _history(analysis: Analysis, case: CaseEnd, kind: str) -> str:
    branch = _on_branch(analysis)
    there = branch.strip() or "in the baseline"
    tries = 1 + len(case.tries)
    failed = f"failed {tally_of(case)[1]} of {tries} tries" if tries > 1 else "failed"
    runs = analysis.pasts[case.key].tries[:-1]
    clean, (passes, fails) = len(streak(runs)), total(runs)
    if clean > 1 and (clean == len(runs) or kind != "flaky"):
        passed = f"passed the last {clean} runs{branch}"
    else:
        passed = f"passed {passes} of {passes + fails} earlier tries{branch}" if fails else f"passed {there}"
    text = {
        "broke": f"{passed} and {failed} here",
        "unconfirmed": f"{passed} and {failed} here, which is not confirmed as a breakage",
        "rescored": f"passed {there} and {failed} here, but the scorer has changed",
        "lasting": f"broke in an earlier run, and {failed} again",
        "flaky": f"{failed} and is flaky: it {passed}",
        "still_failing": f"{failed}, as it did {there}",
        "new": f"is new or edited, and {failed}",
        "errored": "could not be evaluated",
    }.get(kind, failed)
    return f"{'is critical. It ' if case.priority == 'critical' else ''}{text}."


def reasons(attempt: Try) -> list[str]:
    """Why a try did not pass, errors first."""
    checks = sorted((c for c in attempt.checks if c.status in {"errored", "failed"}), key=lambda c: c.status)
    lines = [check_text(check) for check in checks]
    return [*([attempt.fault.message] if attempt.fault else []), *lines]


def check_text(check: CheckResult) -> str:
    return f"{check_title(check)}: {check.reason}"


def check_title(check: CheckResult) -> str:
    if not is_graded(check.name):
        return check.name
    demand = check.expected if isinstance(check.expected, dict) else {"min": check.expected}
    name = f"not {check.name}" if demand.get("negated") else check.name
    name += f" “{one_line(str(demand['text']), 80)}”" if "text" in demand else ""
    if check.score is None:
        return name
    mark = bound_text(check.name, demand["min"]) if isinstance(demand.get("min"), int | float) else NONE
    return f"{name} {value_text(check.name, check.score)} (pass mark {mark})"


def worst_first(claims: list[Claim]) -> list[Claim]:
    return sorted(claims, key=lambda claim: ("contradicted", "unsupported", "supported").index(claim.status))
