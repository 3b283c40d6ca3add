"""Whether a run passed, failed or could not be evaluated, and the clauses that say why."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from evaluator.analysis.figures import metric_name, value_text
from evaluator.analysis.thresholds import clause, misses
from evaluator.core.events import Run
from evaluator.core.text import plural

if TYPE_CHECKING:
    from evaluator.analysis.summary import Summary

Verdict = Literal["passed", "failed", "error"]

MAX_SHARDS_NAMED = 10


def decide(run: Run, summary: "Summary") -> tuple[Verdict, list[str]]:
    if errors := list(_errors(run, summary)):
        return "error", errors
    if summary.shard:
        return "passed", []
    found = [f"{plural(len(summary.regressions), 'case')} broke"] if summary.regressions else []
    if summary.worse:
        found.append(clause([metric_name(name).lower() for name in summary.worse], "got worse", "got worse"))
    critical = sum(case.priority == "critical" and case.status in {"failed", "errored"} for case in run.cases)
    missed = [f"{plural(critical, 'critical case')} did not pass"] if critical else []
    missed += misses(summary.thresholds, summary.counts)
    failed = missed or (summary.regressed and run.start.regression == "fail")
    reasons = found + missed
    if run.start.regression != "off":
        reasons += ["latency got worse"] if summary.slower else []
        if not (failed or summary.regressed) and summary.changes and summary.changes.unconfirmed:
            reasons.append(
                f"{plural(len(summary.changes.unconfirmed), 'new failure')} cannot be confirmed yet"
            )
    return "failed" if failed else "passed", reasons + list(_drift(summary))


def _drift(summary: "Summary") -> Iterator[str]:
    if lasting := len(set(summary.drift.broken) - set(summary.regressions)):
        yield f"{plural(lasting, 'case')} broke earlier and did not recover"
    for slide in summary.drift.slides:
        if slide.metric in summary.worse:
            continue
        before, now = (value_text(slide.metric, value) for value in (slide.before, slide.now))
        yield f"{metric_name(slide.metric).lower()} has drifted from {before} to {now}"


def _errors(run: Run, summary: "Summary") -> Iterator[str]:
    whole, counts = run.start.shard is None, summary.counts
    if run.end and (missing := run.end.missing_shards):
        listed = ", ".join(map(str, missing[:MAX_SHARDS_NAMED])) + (
            ", …" if len(missing) > MAX_SHARDS_NAMED else ""
        )
        subject, verb = ("shard", "is") if len(missing) == 1 else ("shards", "are")
        yield f"{subject} {listed} of {run.end.shards} {verb} missing"
    elif not run.complete:
        yield f"the run was cut short after {len(run.cases):,} of {plural(run.planned, 'case')}"
    elif whole and not counts.evaluated:
        yield "no case was run"
    if counts.errored > run.start.max_errors or (whole and 0 < counts.errored == counts.evaluated):
        yield f"{counts.errored:,} of {plural(counts.evaluated, 'case')} could not be evaluated"
    if run.end and any(fault.kind != "shard" for fault in run.end.faults):
        yield "a tear-down hook failed"
    if whole and summary.undecided.cases and run.start.regression == "fail" and not summary.regressed:
        # The comparison may be all that guards these cases.
        yield f"{plural(len(summary.undecided.cases), 'new failure')} could not be asked again"
