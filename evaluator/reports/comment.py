"""The pull request comment: verdict and cause first, one phone screen before anything is unfolded."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from evaluator.analysis.comparison import Changes
from evaluator.analysis.formatting import value_text
from evaluator.analysis.summary import Analysis, Summary
from evaluator.core.errors import Problem
from evaluator.core.metrics import PASS_RATE
from evaluator.core.text import one_line, plural
from evaluator.log.events import CheckResult
from evaluator.reports import content as story

# GitHub refuses more than 65,536 characters; the Action adds a marker.
MAX_BYTES = 60_000
MAX_ROWS = 40
NAMED = 5

_ICONS = {"passed": "✅", "failed": "❌", "error": "⚠️"}
_NAMED_KINDS = {
    "broke": "Also broken",
    "new_failure": "Failing a new or edited check",
    "lasting": "Broken earlier",
    "forbidden": "Broke a prohibition",
    "unconfirmed": "Newly failing, not confirmed",
    "still_failing": "Failing in the baseline too",
}
_SECTIONS = {
    "broke": "broken",
    "new_failure": "failing a new check",
    "errored": "not evaluated",
    "lasting": "broken earlier",
    "forbidden": "forbidden",
    "unconfirmed": "unconfirmed",
    "rescored": "failing under another scorer",
    "failed": "failed",
    "fixed": "fixed",
    "flaky": "flaky",
    "new": "new",
    "still_failing": "still failing",
    "known_failure": "known to fail",
    "removed": "removed",
}


@dataclass(frozen=True)
class _Section:
    title: str
    items: Iterable[str]
    size: int


def escape(text: str, limit: int = 300) -> str:
    """Text as one line of Markdown that cannot format, link, mention or break a table."""
    text = re.sub(r"[\\`*_\[\]|~$!]", r"\\\g<0>", one_line(text, limit))
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    # GitHub finds mentions, issue numbers, addresses and emoji after rendering; a zero-width space stops it.
    return re.sub(r"(?i)(@|#|\bGH-|\bwww|:(?=[/a-z+]))", "\\1\u200b", text)


def code(text: str, limit: int = 200) -> str:
    text = one_line(text, limit)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text or not text else f"`{text}`"


def render_comment(analysis: Analysis, links: Mapping[str, str] | None = None) -> str:
    summary = analysis.summary
    findings = story.findings(analysis)
    # What this change is not to blame for is no news, unless it may be why the check failed.
    old = {"flaky", "still_failing"} if summary.verdict == "passed" or summary.regressed else set()
    old = set() if any(finding.case.fails_as_critical for finding in findings[:1]) else old
    news = [finding for finding in findings[:1] if finding.kind not in {*old, "known_failure"}]
    rest = findings[len(news) :]
    top = [
        f"### {_icon(summary)} {escape(summary.name, 100)}: {escape(story.headline(summary), 400)}",
        # A table of blanks would only push the cause off the screen.
        *([_scores(analysis)] if summary.counts.passed + summary.counts.failed else []),
        *("\n".join(_finding(analysis, finding)) for finding in news),
        *_others(rest, set(summary.forbidden)),
        *(f"> {escape(note)}" for note in list(story.notes(analysis))[:10]),
    ]
    footer = [story.tally(summary), *(f"[{title}]({url})" for title, url in (links or {}).items())]
    if commit := analysis.run.start.origin.commit:
        footer.append(f"Commit {code(commit[:7])}")
    footer += map(escape, story.footnotes(analysis))
    bottom = f"<sub>{' · '.join(footer)}</sub>"
    if sections := list(_sections(analysis, rest, news)):
        top.append(_folded(sections, MAX_BYTES - len("\n\n".join([*top, bottom]).encode())))
    return "\n\n".join([*top, bottom]) + "\n"


def _icon(summary: Summary) -> str:
    if summary.verdict == "passed" and summary.shard:
        return "🧩"
    return "⚠️" if summary.doubtful else _ICONS[summary.verdict]


def render_refusal(spec: str, problems: Sequence[Problem]) -> str:
    lines = [f"- {code(str(problem), 600)}" for problem in problems[:15]]
    more = [f"- … and {len(problems) - 15:,} more, in the job's log"] if len(problems) > 15 else []
    return "\n".join([f"### ⚠️ {code(spec)} could not be run", "", *lines, *more]) + "\n"


def _table(header: list[str], rows: Iterable[list[str]], numeric: range) -> str:
    rule = ["---:" if index in numeric else "---" for index in range(len(header))]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, rule, *rows))


def _scores(analysis: Analysis) -> str:
    before, now = story.column_names(analysis)
    compared = bool(analysis.before)
    rows = story.score_rows(analysis.summary)
    if len(rows) > MAX_ROWS:
        rows = sorted(rows, key=lambda row: row.met is not False)
    table = []
    for row in rows[:MAX_ROWS]:
        change = f"🔻 {row.change}" if row.trend == "worse" else row.change
        figures = [row.baseline, row.qualified_value, change] if compared else [row.qualified_value]
        threshold = "" if row.met is None else f"{'✅' if row.met else '❌'} {row.threshold}"
        table.append([escape(row.name, 60), *figures, threshold])
    if len(rows) > MAX_ROWS:
        table.append([f"… and {len(rows) - MAX_ROWS:,} more", *[""] * (len(table[0]) - 1)])
    header = ["Score", *([escape(before, 40), now, "Change"] if compared else [now]), "Threshold"]
    return _table(header, table, range(1, len(header) - 1))


def _finding(analysis: Analysis, finding: story.Finding) -> Iterator[str]:
    case, baseline = finding.case, escape(story.column_names(analysis)[0], 40)
    yield f"**{escape(case.suite, 60)} / {escape(case.title, 120)}** {escape(finding.group_history)}"
    for label, text in finding.quotes().items():
        yield f"- {f'{baseline} said' if label == 'Before' else label}: {code(text)}"
    itemised = {line: check for line, check in story.wrong_checks(finding.attempt) if len(check.claims) > 1}
    for reason in finding.reasons[:3]:
        yield f"- {'⚠️' if finding.kind == 'errored' else '❌'} {escape(reason)}"
        if reason in itemised:
            yield from _doubted_claims(itemised[reason])
    if len(finding.reasons) > 3:
        yield f"- … and {plural(len(finding.reasons) - 3, 'more check')}"


def _doubted_claims(check: CheckResult) -> Iterator[str]:
    for claim in [claim for claim in story.worst_first(check.claims) if claim.status != "supported"][:2]:
        source = f" by {code(claim.passage, 160)}" if claim.passage and claim.status == "contradicted" else ""
        yield f"  - {code(claim.text, 160)} is {claim.status}{source}"


def _others(findings: list[story.Finding], forbidden: set[str]) -> Iterator[str]:
    """The names of the further cases that the heading speaks of, and of all that broke a prohibition."""

    def kind_of(finding: story.Finding) -> str:
        confirmed = finding.kind in {"broke", "new_failure"}
        return "forbidden" if finding.case.label in forbidden and not confirmed else finding.kind

    for kind, title in _NAMED_KINDS.items():
        if cases := [finding.case for finding in findings if kind_of(finding) == kind]:
            names = ", ".join(code(case.heading, 80) for case in cases[:NAMED])
            yield f"{title}: {names}" + (f" and {len(cases) - NAMED:,} more" if len(cases) > NAMED else "")


def _sections(analysis: Analysis, rest: list[story.Finding], news: list[story.Finding]) -> Iterator[_Section]:
    """`news` holds the finding that stands unfolded above."""
    summary, shown = analysis.summary, news[0].kind if news else None
    told = {finding.case.label for finding in (*news, *rest)}
    changes = summary.changes or Changes()
    passing = {case.label for case in analysis.run.cases if case.status == "passed"} - told
    for kind, title in _SECTIONS.items():
        members = [finding for finding in rest if finding.kind == kind]
        labels = [label for label in getattr(changes, kind, ()) if label in passing or kind == "removed"]
        if cases := sum(1 + len(finding.alike) for finding in members) + len(labels):
            items = chain(
                ("\n".join(_finding(analysis, finding)) + "\n" for finding in members),
                ([] if not (members and labels) else ["Passed this time:"]),
                (f"- {code(label)}" for label in labels),
            )
            size = len(members) + len(labels) + bool(members and labels)
            yield _Section(f"{cases:,}{' more' if kind == shown else ''} {title}", items, size)
    if len(summary.suites) > 1:
        lines = _suites(summary, compared=bool(analysis.before)).split("\n")
        yield _Section(f"{len(summary.suites)} suites", lines, len(lines))


def _suites(summary: Summary, *, compared: bool) -> str:
    rows = []
    for name, suite in summary.suites.items():
        rate = suite.metrics[PASS_RATE]
        passed = f"{suite.counts.passed:,} of {suite.counts.evaluated:,}"
        change = [story.change_text(PASS_RATE, rate)] if compared else []
        rows.append([escape(name, 60), passed, value_text(PASS_RATE, rate.value), *change])
    return _table(["Suite", "Passed", "Pass rate", *(["Change"] if compared else [])], rows, range(1, 4))


def _folded(sections: list[_Section], room: int) -> str:
    blocks = [f"<details><summary>{' · '.join(section.title for section in sections)}</summary>"]
    for index, section in enumerate(sections):
        room -= len(blocks[-1].encode()) + 2
        # Each later section keeps enough room for its title, its count and an item or two.
        lines = _fitting(section, room - 1500 * (len(sections) - index - 1))
        blocks.append("\n".join([f"#### {section.title}", "", *lines] if len(sections) > 1 else lines))
    return "\n\n".join([*blocks, "</details>"])


def _fitting(section: _Section, room: int) -> Iterator[str]:
    """As many whole items as fit, and a count of the rest."""
    room -= 300
    for shown, item in enumerate(section.items):
        room -= len(item.encode()) + 1
        if room < 0:
            yield f"\n… and {section.size - shown:,} more, left out for length. The report has them all."
            return
        yield item
