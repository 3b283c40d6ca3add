"""The sections that both `analyze` and `compare` have."""

from collections.abc import Iterator

from evaluator.analysis.formatting import NONE, metric_name, value_text
from evaluator.analysis.review.changes import CaseChange, Kind, Mark
from evaluator.analysis.review.report import Report
from evaluator.analysis.review.series import ChangedAnswer, Comparison, Meaning, Trend
from evaluator.core.text import plural
from evaluator.reports.blocks import (
    Block,
    Cell,
    Column,
    Entries,
    Entry,
    Quotation,
    Section,
    Sentences,
    Table,
    toned,
)
from evaluator.reports.content import change_text
from evaluator.reports.excerpts import contrast

# The most runs whose results are shown for a case.
MAX_MARKS = 16

_KINDS: dict[Kind, str] = {
    "regression": "Regression",
    "errored": "Errored",
    "fix": "Fixed",
    "flaky": "Flaky",
    "still_failing": "Still failing",
    "known_failure": "Known failure",
    "rescored": "Other scorer",
    "edited": "Edited",
    "new": "New",
    "removed": "Removed",
}
_STATUSES = {"regression": "failed", "still_failing": "failed", "fix": "passed", "errored": "errored"}
_MARKS: dict[Mark, tuple[str, str]] = {
    "passed": ("P", "passed"),
    "failed": ("F", "failed"),
    "errored": ("E", "errored"),
    "skipped": ("S", "skipped"),
    "absent": (NONE, "not run"),
    "edited": ("~", "edited since, so not compared"),
    "rescored": ("*", "had another scorer, so not compared"),
}


def risks(report: Report) -> Section:
    entries = [Entry(toned(one.level), one.risk, [("Next", one.recommendation)]) for one in report.risks]
    block = Entries(entries) if entries else Sentences(["The figures show no risk."])
    return Section("Risks and recommendations", [block])


def closing(report: Report) -> Iterator[Section]:
    if narrative := report.narrative:
        if narrative.text:
            warning = f"Written by the model {narrative.model}, from this report. It may be wrong."
            yield Section(
                "Model-written narrative", [Sentences([warning], aside=True), Quotation(narrative.text)]
            )
        else:
            yield Section("No model-written narrative", [Sentences([narrative.error or ""])])
    if report.notes:
        yield Section("Notes", [Sentences(report.notes, aside=True)])


def trend_table(comparison: Comparison) -> list[Block]:
    columns = [Column("Score", 3.5, "L"), *map(Column, ("Cases", "Before", "Now")), Column("Change", 4.5)]
    method = "Each case's last result is held against its first one that can be compared."
    return [Table(columns, [*map(_trend_row, comparison.trends)]), Sentences([method], aside=True)]


def _trend_row(trend: Trend) -> list[Cell]:
    name, change = trend.metric, trend.change
    now = change.value if change.baseline is None or change.delta is None else change.baseline + change.delta
    return [
        metric_name(name) + (f" ({change.n:,} of {change.of:,} scored)" if change.n < change.of else ""),
        f"{change.shared:,}",
        value_text(name, change.baseline),
        value_text(name, now),
        toned(change.judgement or "", change_text(name, change)),
    ]


def changes(comparison: Comparison) -> Iterator[Section]:
    courses = [(kind, course) for kind in _KINDS for course in comparison.changes[kind]]
    if courses:
        runs = len(courses[0][1].results)
        marks = {mark for _, course in courses for mark in course.results[-MAX_MARKS:]}
        legend = " · ".join(
            f"{letter} {meaning}" for mark, (letter, meaning) in _MARKS.items() if mark in marks
        )
        title = "Runs" if runs <= MAX_MARKS else f"Last {MAX_MARKS} runs"
        columns = [Column("Change", 42, "L"), Column("Case", 130 - 4 * min(runs, MAX_MARKS), "L")]
        table = Table(
            [*columns, Column(title, 2 + 4 * min(runs, MAX_MARKS), "L")], [_row(*one) for one in courses]
        )
        yield Section("Cases that changed or did not pass", [table, Sentences([legend], aside=True)])
    if comparison.meaning.answers:
        yield _meaning(comparison.meaning)


def _row(kind: Kind, course: CaseChange) -> list[Cell]:
    label = toned(_STATUSES.get(kind, ""), _KINDS[kind])
    if kind in {"regression", "fix"} and not course.confirmed:
        label = f"{_KINDS[kind]}, unconfirmed", "warn" if kind == "regression" else "quiet"
    return [label, course.title, [toned(mark, _MARKS[mark][0]) for mark in course.results[-MAX_MARKS:]]]


def _meaning(meaning: Meaning) -> Section:
    tally = (
        f"Of {plural(meaning.answers, 'answer')} that passed both times, "
        f"{meaning.reworded:,} changed in wording and {len(meaning.changed):,} in meaning."
    )
    blocks: list[Block] = [Sentences([tally, *filter(None, [meaning.note])])]
    return Section("Answers that still pass", [*blocks, Entries([*map(_answer, meaning.changed)])])


def _answer(answer: ChangedAnswer) -> Entry:
    before, now = contrast(answer.before, answer.now, 260)
    lines = [
        ("Asked", answer.question),
        (f"Run {answer.run}", before),
        ("Now", now),
        ("Why", answer.reason or ""),
    ]
    return Entry(("Changed", "warn"), answer.title, lines)
