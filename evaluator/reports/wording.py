"""A run in words: its headline, the facts about it, and the notes that qualify its figures."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta

from evaluator.analysis.formatting import delta_text, duration_text, metric_name, value_text
from evaluator.analysis.learning import is_usual
from evaluator.analysis.rules import USUAL_TRIES
from evaluator.analysis.summary import Analysis
from evaluator.analysis.verdict import Summary
from evaluator.core.metrics import PASS_RATE, TIMES
from evaluator.core.text import one_line, plural
from evaluator.log.events import Origin, PastRun, Run
from evaluator.reports.blocks import Names, names_text
from evaluator.reports.transcript import failure_reasons

# The most hosts, errors, cases or scores that one note names.
MAX_NAMED = 3


def headline(summary: Summary) -> str:
    return f"on replayed answers, {_outcome(summary)}" if summary.replay else _outcome(summary)


def _outcome(summary: Summary) -> str:
    counts = summary.counts
    passed = f"{counts.passed:,} of {plural(counts.evaluated, 'case')} passed"
    if summary.verdict == "passed":
        if summary.shard:
            return f"shard {summary.shard} finished: {passed}; the verdict is left to the merge"
        if counts.learning and not counts.evaluated:
            return f"nothing was checked: {'; '.join(summary.reasons)}"
        if summary.reasons:
            met = any(not threshold.implied for threshold in summary.thresholds)
            return f"{'thresholds met' if met else passed}, but {'; '.join(summary.reasons)}"
        everything = f"all {counts.passed:,} cases passed" if counts.passed > 1 else "its one case passed"
        if known := len(summary.known_failures.failed):
            return f"{passed}, with {plural(known, 'known failure')}"
        return everything if counts.passed == counts.evaluated else passed
    return "; ".join(summary.reasons)


def direction(analysis: Analysis) -> str:
    """Whether the bot is getting better."""
    summary, name = analysis.summary, column_names(analysis)[0]
    if not (analysis.before and summary.changes):
        return "There is no earlier run to tell whether the bot is getting better."
    broke, fixed = len(summary.changes.broke), len(summary.changes.fixed)
    rate, other = summary.metrics[PASS_RATE], "the baseline" if name == "Baseline" else name
    is_worse = broke or summary.worse
    is_better = fixed or any(
        own.judgement == "better" for key, own in summary.metrics.items() if key not in TIMES
    )
    verdict = "better in some ways and worse in others" if is_better else "worse"
    verdict = verdict if is_worse else "better" if is_better else "not clearly better or worse"
    sentences = [f"Compared with {other}, the bot is {verdict}."]
    if rate.baseline is not None and rate.delta:
        then, now = (value_text(PASS_RATE, value) for value in (rate.baseline, rate.baseline + rate.delta))
        sentences.append(f"The share of cases that pass went from {then} to {now}.")
    return " ".join(sentences + [f"It now passes {plural(fixed, 'case')} that used to fail."] * bool(fixed))


def counts_text(summary: Summary) -> str:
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


def on_branch(analysis: Analysis) -> str:
    name = column_names(analysis)[0]
    return "" if name == "Baseline" else f" on {name}"


def run_facts(started: datetime | None, origin: Origin, duration_ms: float | None) -> list[str]:
    """When it ran, on what code, and for how long."""
    facts = [
        started and f"{started.day} {started:%B %Y, %H:%M %Z}",
        origin.pull_request and f"pull request {origin.pull_request}",
        origin.branch,
        origin.commit and origin.commit[:7],
        duration_ms and duration_text(duration_ms),
    ]
    return [one_line(str(fact), 60) for fact in facts if fact]


def _hosts_text(analysis: Analysis) -> str | None:
    """The hosts are named because they may be running other code than this commit."""
    start = analysis.run.start
    addresses = (info.target.partition("://")[2] for info in start.suites if not start.replay)
    hosts = [*dict.fromkeys(address.partition("/")[0] for address in addresses if address)]
    return names_text(Names("", hosts, MAX_NAMED))


def _baseline_text(analysis: Analysis) -> str | None:
    baseline, started = analysis.summary.baseline, analysis.run.start.started
    if baseline is None:
        return None
    commit = f" at {baseline.origin.commit[:7]}" if baseline.origin.commit else ""
    age = f", {_age(started - baseline.started)}" if started and baseline.started else ""
    return f"{baseline.source}{commit}{age}"


def _judge_text(summary: Summary) -> str | None:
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


def _bot_text(summary: Summary) -> str | None:
    usage = summary.bot
    if usage is None:
        return None
    counts = {"in": usage.input_tokens, "out": usage.output_tokens}
    parts = [" and ".join(f"{count:,} tokens {way}" for way, count in counts.items() if count is not None)]
    if usage.first_text_p50 is not None:
        parts.append(f"first text after {duration_text(usage.first_text_p50 * 1000)} (median)")
    return ", ".join(filter(None, parts))


def footnotes(analysis: Analysis) -> Iterator[str]:
    summary = analysis.summary
    texts = {
        "Asked": _hosts_text(analysis),
        "Baseline": _baseline_text(analysis),
        "Bot": _bot_text(summary),
        "Judge": _judge_text(summary),
    }
    return (f"{title}: {text}" for title, text in texts.items() if text)


def _age(gap: timedelta) -> str:
    seconds = gap.total_seconds()
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if abs(seconds) >= length:
            return f"{plural(int(abs(seconds) // length), unit)} {'older' if seconds > 0 else 'newer'}"
    return "from moments before" if seconds >= 0 else "from moments after"


def notes(analysis: Analysis) -> Iterator[str]:
    """What a reader must know in order not to misread the figures."""
    run, summary = analysis.run, analysis.summary
    yield from _answer_origin(run)
    for fault in run.end.faults if run.end else ():
        yield fault.message
    yield from _retried(analysis)
    yield from _known_failures(summary)
    yield from _warm_up(summary)
    yield from _learning(analysis)
    if summary.baseline and summary.baseline.cut_short:
        yield "The baseline run did not finish, so it excuses no failure."
    if summary.baseline_note:
        yield f"No comparison. {summary.baseline_note}"
    elif summary.baseline and summary.baseline.shared_cases < summary.counts.evaluated:
        shared = plural(summary.baseline.shared_cases, "case")
        yield f"The baseline and change columns cover the {shared} that both runs share."
        if summary.baseline.partial:
            yield "The baseline is only part of a run, so cases that count as new may not be."
    if any(metric.scorer_changed for metric in summary.metrics.values()):
        yield "The scorer has changed since the baseline; scores from different scorers are not compared."
    yield from _recent_changes(analysis)
    yield from _undecided(analysis)
    yield from _near_thresholds(summary)
    yield from dict.fromkeys(check.warning for case in run.cases for check in case.checks if check.warning)
    for reason, number in Counter(case.skip_reason for case in run.cases if case.skip_reason).items():
        yield f"{plural(number, 'case')} skipped. {reason}"
    if run.start.filter:
        yield f"Only part of the cases ran: {run.start.filter}"
    if run.start.repeat > 1:
        yield f"Each case was asked {run.start.repeat} times."
        yield from _failed_repeats(run)
    if any(case.trace for case in run.cases):
        yield "Traces are in traces/. They hold cookies and other credentials, so they are not uploaded."
    for info in run.start.suites:
        if info.untried_preset:
            yield f"The `{info.untried_preset}` preset of {info.name} has not been tried on the real page."
    for name, suite in summary.suites.items():
        if suite.skip_checks:
            yield f"Checks skipped in {name}: {', '.join(suite.skip_checks)}."


def _answer_origin(run: Run) -> Iterator[str]:
    """For a run that did not ask the bot every question itself."""
    if run.start.replay:
        past = run.start.replayed or PastRun()
        facts = ", ".join(run_facts(past.started, Origin(commit=past.commit), None))
        source = f"an earlier run ({facts})" if facts else "an earlier run"
        yield f"This is a replay: the bot was not asked. The answers and their times are those of {source}."
    if run.start.resumed:
        yield f"This run was resumed, with {plural(run.start.resumed, 'case')} finished earlier."
    if unasked := sum(case.unasked for case in run.cases):
        yield f"The bot was down or overloaded, so the run left {plural(unasked, 'case')} unasked."


def _retried(analysis: Analysis) -> Iterator[str]:
    """An error that was retried shows in no case's status."""
    tries = (attempt for case in analysis.run.cases for attempt in case.counted_tries)
    causes = Counter(fault.message for attempt in tries for fault in attempt.retried or ())
    for message, number in causes.most_common(MAX_NAMED):
        yield f"Retried after {plural(number, 'error')}: {message}"


def _known_failures(summary: Summary) -> Iterator[str]:
    failed, passed = summary.known_failures.failed, summary.known_failures.passed
    if passed:
        names = names_text(Names("Marked as a known failure, but passed:", passed, MAX_NAMED))
        yield f"{names}. Remove the mark once it is fixed."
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
            "The next warm-up continues with them."
        )


def _learning(analysis: Analysis) -> Iterator[str]:
    learning = [analysis.case_histories[case.key] for case in analysis.run.cases if case.learning]
    if done := sum(any(map(is_usual, history.facts or ())) for history in learning):
        later = "A run with this one as its baseline checks them."
        yield f"`same_facts` has learnt the facts of {plural(done, 'case')}. {later}"
    if left := len(learning) - done:
        remedy = (
            "Run the base branch with `--warm-up`, as the Action does, and give that run as `--baseline`."
        )
        yield f"`same_facts` needs {USUAL_TRIES} tries to learn the facts of {plural(left, 'case')}. {remedy}"


def _recent_changes(analysis: Analysis) -> Iterator[str]:
    """Explains a score that the table calls better or worse although its interval includes zero."""
    for name, metric in analysis.summary.metrics.items():
        shift = metric.recent
        if shift and shift.judgement != "within noise" and abs(metric.delta or 0) <= (metric.margin or 0):
            runs = f"the last {shift.runs} runs" if shift.runs > 1 else "the last run"
            runs += on_branch(analysis)
            tries = f", over {shift.tries} tries of each case" if shift.tries > 1 else ""
            change = delta_text(name, shift.delta)
            yield f"{metric_name(name)} is {shift.judgement}: {change} against {runs}{tries}."


def _undecided(analysis: Analysis) -> Iterator[str]:
    """What the gate could not decide, and the remedy."""
    run, summary = analysis.run, analysis.summary
    undecided = summary.undecided
    remedy = "Extra tries gave errors or used up `run.confirm_budget`."
    if summary.regressed or summary.new_failures:
        remedy = "They could not have changed the verdict."
    elif run.end and run.end.shards:
        remedy = "Give the merge the spec and the bot's settings, so that it can ask again."
    if undecided.cases:
        yield f"{plural(len(undecided.cases), 'new failure')} needed more tries to be confirmed. {remedy}"
    if undecided.scores and not summary.shard:
        names = " and ".join(metric_name(name).lower() for name in undecided.scores[:MAX_NAMED])
        yield f"All cases would have to be asked again to tell whether {names} got worse. {remedy}"


def _near_thresholds(summary: Summary) -> Iterator[str]:
    for near in [threshold for threshold in summary.thresholds if threshold.within_noise][:MAX_NAMED]:
        verb = "miss" if near.met else "meet"
        yield f"{near.title} is close to its threshold: another run could {verb} it."


def _failed_repeats(run: Run) -> Iterator[str]:
    """Repeats that went wrong in cases that passed, and so appear in no finding."""
    passed = (case for case in run.cases if case.status == "passed")
    tries = [(case, attempt) for case in passed for attempt in case.counted_tries]
    for status in ("errored", "failed"):
        if found := [(case, attempt) for case, attempt in tries if attempt.status == status]:
            case, first = found[0]
            reason = next((text for text, _ in failure_reasons(first)), "")
            yield f"{plural(len(found), 'repeat')} of passing cases {status}, such as {case.label}: {reason}"
