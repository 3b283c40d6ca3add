"""What a reader must know in order not to misread the figures."""

from collections import Counter
from collections.abc import Iterator

from evaluator.analysis.formatting import delta_text, metric_name, size_text
from evaluator.analysis.summary import Analysis, Summary
from evaluator.core.text import plural
from evaluator.log.events import Origin, PastRun, Run
from evaluator.reports.content.cases import reasons
from evaluator.reports.content.heading import on_branch, run_facts

MAX_NAMED = 3


def notes(analysis: Analysis) -> Iterator[str]:
    run, summary = analysis.run, analysis.summary
    yield from _provenance(run)
    for fault in run.end.faults if run.end else ():
        yield fault.message
    yield from _retried(analysis)
    yield from _known_failures(summary)
    yield from _warm_up(summary)
    if summary.baseline and summary.baseline.cut_short:
        yield "The baseline was cut short, so it excuses no failure."
    if summary.baseline_note:
        yield f"No comparison. {summary.baseline_note}"
    elif summary.baseline and summary.baseline.shared_cases < summary.counts.evaluated:
        shared = plural(summary.baseline.shared_cases, "case")
        yield f"The baseline and change columns cover the {shared} that both runs share."
        if summary.baseline.partial:
            yield "The baseline is only part of a run, so cases that count as new may not be."
    if any(metric.scorer_changed for metric in summary.metrics.values()):
        yield "The scorer has changed since the baseline; scores from different scorers are not compared."
    yield from _shifts(analysis)
    yield from _unknowns(analysis)
    yield from _close_calls(summary)
    yield from dict.fromkeys(check.warning for case in run.cases for check in case.checks if check.warning)
    for reason, number in Counter(case.skip_reason for case in run.cases if case.skip_reason).items():
        yield f"{plural(number, 'case')} skipped. {reason}"
    if run.start.filter:
        yield f"Only part of the cases ran: {run.start.filter}"
    if run.start.repeat > 1:
        yield f"Each case was asked {run.start.repeat} times."
        yield from _outvoted(run)
    if any(case.trace for case in run.cases):
        yield "Traces are in traces/. They hold cookies and other credentials, so they are not uploaded."
    for info in run.start.suites:
        if info.untried_preset:
            yield f"The `{info.untried_preset}` preset of {info.name} has not been tried on the real page."
    for name, suite in summary.suites.items():
        if suite.skip_checks:
            yield f"Checks skipped in {name}: {', '.join(suite.skip_checks)}."


def _provenance(run: Run) -> Iterator[str]:
    """Where the answers are not simply what the bot said in this run."""
    if run.start.replay:
        past = run.start.replayed or PastRun()
        facts = ", ".join(run_facts(past.started, Origin(commit=past.commit), None))
        source = f"an earlier run ({facts})" if facts else "an earlier run"
        yield f"This is a replay: the bot was not asked. The answers and their times are those of {source}."
    if run.start.resumed:
        yield f"This run was resumed, with {plural(run.start.resumed, 'case')} finished earlier."
    if unasked := sum(case.unasked for case in run.cases):
        yield f"The bot was down or kept refusing, so the run left {plural(unasked, 'case')} unasked."


def _retried(analysis: Analysis) -> Iterator[str]:
    """Errors that a retry kept from showing in any case's status."""
    tries = (attempt for case in analysis.run.cases for attempt in case.counted_tries)
    causes = Counter(fault.message for attempt in tries for fault in attempt.retried or ())
    for message, number in causes.most_common(MAX_NAMED):
        yield f"Retried after {plural(number, 'error')}: {message}"


def _known_failures(summary: Summary) -> Iterator[str]:
    failed, passed = summary.known_failures.failed, summary.known_failures.passed
    if passed:
        more = f" and {len(passed) - MAX_NAMED:,} more" if passed[MAX_NAMED:] else ""
        names = ", ".join(passed[:MAX_NAMED]) + more
        yield f"Marked as a known failure, but passed: {names}. Remove the mark once it is fixed."
    if marked := len(failed + passed):
        yield f"The pass rate and the checks' scores leave out {plural(marked, 'known failure')}."


def _warm_up(summary: Summary) -> Iterator[str]:
    cost = summary.warm_up
    if cost and cost.questions:
        asked = plural(cost.questions, "more question")
        yield f"The warm-up asked {asked}, to give {plural(cost.cases, 'case')} a history."
    if cost and cost.lacking:
        yield (
            f"Errors or `run.warm_up_budget` left {plural(cost.lacking, 'case')} with a short history. "
            "The next warm-up goes on from there."
        )


def _shifts(analysis: Analysis) -> Iterator[str]:
    """The words that the interval in the table does not explain."""
    for name, metric in analysis.summary.metrics.items():
        shift = metric.recent
        if shift and shift.judgement != "within noise" and abs(metric.delta or 0) <= (metric.margin or 0):
            runs = f"the last {shift.runs} runs" if shift.runs > 1 else "the last run"
            runs += on_branch(analysis)
            tries = f", over {shift.tries} tries of each case" if shift.tries > 1 else ""
            change = delta_text(name, shift.delta, shift.margin)
            yield f"{metric_name(name)} is {shift.judgement}: {change} against {runs}{tries}."


def _unknowns(analysis: Analysis) -> Iterator[str]:
    """What the gate could not tell, and the remedy."""
    run, summary = analysis.run, analysis.summary
    undecided = summary.undecided
    remedy = "Further tries gave errors or used up `run.confirm_budget`."
    if run.end and run.end.shards:
        remedy = "Give the merge the spec and the bot's settings, so that it can ask again."
    if undecided.cases:
        yield f"{plural(len(undecided.cases), 'new failure')} needed more tries to be confirmed. {remedy}"
    if undecided.scores and not summary.shard:
        names = " and ".join(metric_name(name).lower() for name in undecided.scores[:3])
        yield f"Only another round of all cases could tell whether {names} got worse. {remedy}"


def _close_calls(summary: Summary) -> Iterator[str]:
    for one in [threshold for threshold in summary.thresholds if threshold.within_noise][:3]:
        noise, verb = size_text(one.metric, one.noise), "miss" if one.met else "meet"
        yield f"{one.title} is within noise (± {noise}) of its threshold: another run could {verb} it."


def _outvoted(run: Run) -> Iterator[str]:
    """Repeats that went wrong in cases that passed, and so appear in no finding."""
    passed = (case for case in run.cases if case.status == "passed")
    tries = [(case, one) for case in passed for one in case.counted_tries]
    for status in ("errored", "failed"):
        if found := [(case, one) for case, one in tries if one.status == status]:
            case, first = found[0]
            example = f"{case.label}: {' '.join(reasons(first)[:1])}"
            yield f"{plural(len(found), 'repeat')} of passing cases {status}, such as {example}"
