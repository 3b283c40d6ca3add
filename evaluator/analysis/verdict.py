"""Whether a run passed, failed or could not be evaluated, and the clauses that say why."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from evaluator.analysis.error_rate import is_frequent
from evaluator.analysis.formatting import metric_name, value_text
from evaluator.analysis.thresholds import clause, misses
from evaluator.core.metrics import ERROR_RATE
from evaluator.core.text import plural
from evaluator.log.events import BRANCH_EVENTS, Run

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
    if summary.new_failures:
        found.append(f"{plural(len(summary.new_failures), 'case')} failed a new or edited check")
    critical = sum(case.fails_as_critical for case in run.cases)
    missed = [f"{plural(critical, 'critical case')} did not pass"] if critical else []
    missed += misses(summary.thresholds, run)
    # Only the Action knows that it runs the base branch itself, where nobody else is to blame.
    unrepaired = run.start.origin.event in BRANCH_EVENTS and not set(summary.drift.broken).isdisjoint(
        case.label for case in run.cases
    )
    failed = bool(missed) or (run.start.regression == "fail" and bool(found or unrepaired))
    reasons = found + missed
    unmarked = [case for case in run.cases if not case.known_failure and case.status != "skipped"]
    # In the other modes, only an explicit `pass_rate: 0` lets a run without a pass get this far.
    needs_a_pass = run.start.regression == "fail" or not unmarked
    if needs_a_pass and not (failed or any(case.status == "passed" for case in unmarked)):
        failed = True
        reasons.append("no case passed" if unmarked else "every case is marked as a known failure")
    if run.start.regression != "off" and summary.slower:
        reasons.append("latency got worse")
    reasons += _drift(summary)
    return ("failed", reasons) if failed else ("passed", [*reasons, *_warnings(run, summary)])


def _warnings(run: Run, summary: "Summary") -> Iterator[str]:
    """What does not fail the run, but must not stand under a green tick."""
    told = {*summary.regressions, *summary.new_failures, *summary.drift.broken}
    if forbidden := len(set(summary.forbidden) - told):
        yield f"something forbidden appeared in {plural(forbidden, 'case')}"
    if changes := summary.changes:
        if changes.unconfirmed and run.start.regression != "off":
            yield f"{plural(len(changes.unconfirmed), 'new failure')} cannot be confirmed yet"
        if failing := len(set(changes.still_failing) - told):
            yield f"{plural(failing, 'case')} failed in the baseline too"
    if ERROR_RATE not in summary.worse and is_frequent(run.cases):
        yield f"{value_text(ERROR_RATE, summary.metrics[ERROR_RATE].value)} of the tries errored"


def _drift(summary: "Summary") -> Iterator[str]:
    if lasting := len(set(summary.drift.broken) - {*summary.regressions, *summary.new_failures}):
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
    decided = summary.regressed or summary.new_failures
    if whole and summary.undecided.cases and run.start.regression == "fail" and not decided:
        # The comparison may be all that guards these cases.
        yield f"{plural(len(summary.undecided.cases), 'new failure')} could not be asked again"
