"""The verdict in a sentence, and the facts around it."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from evaluator.analysis.formatting import duration_text
from evaluator.analysis.summary import Analysis, Summary
from evaluator.core.text import one_line, plural
from evaluator.log.events import Origin

MAX_HOSTS = 3


def headline(summary: Summary) -> str:
    return f"on replayed answers, {_outcome(summary)}" if summary.replay else _outcome(summary)


def _outcome(summary: Summary) -> str:
    counts = summary.counts
    passed = f"{counts.passed:,} of {plural(counts.evaluated, 'case')} passed"
    if summary.verdict == "passed":
        if summary.shard:
            return f"shard {summary.shard} finished: {passed}; the verdict is left to the merge"
        if summary.reasons:
            met = any(not threshold.implied for threshold in summary.thresholds)
            return f"{'thresholds met' if met else passed}, but {'; '.join(summary.reasons)}"
        everything = f"all {counts.passed:,} cases passed" if counts.passed > 1 else "its one case passed"
        if known := len(summary.known_failures.failed):
            return f"{passed}, with {plural(known, 'known failure')}"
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
    """A fixed address answers with the code that is deployed there, whatever the commit is."""
    start = analysis.run.start
    addresses = (info.target.partition("://")[2] for info in start.suites if not start.replay)
    hosts = [*dict.fromkeys(address.partition("/")[0] for address in addresses if address)]
    return ", ".join(hosts[:MAX_HOSTS]) + (f" and {len(hosts) - MAX_HOSTS} more" if hosts[MAX_HOSTS:] else "")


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
