"""The summary of a run, as one document for the console, the comment, the PDF and the page.

To add a section, write a function that yields it, and list that in SECTIONS with ALL_FORMATS.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import partial

from evaluator.analysis.formatting import duration_text, value_text
from evaluator.analysis.metrics import group_by, shown_status
from evaluator.analysis.summary import Analysis
from evaluator.core.metrics import PASS_RATE
from evaluator.core.text import one_line, plural
from evaluator.log.events import CaseEnd
from evaluator.reports import causes, wording
from evaluator.reports.blocks import (
    ALL_FORMATS,
    Block,
    Cell,
    Column,
    Document,
    Entries,
    Entry,
    Format,
    Names,
    Section,
    Sentences,
    Table,
    counted,
    group_table,
    toned,
)
from evaluator.reports.findings import full_entry, transcript_entry
from evaluator.reports.scores import Score, change_cell, score_table, shown_scores, trend_charts
from evaluator.reports.transcript import claim_line

# The rows of scores that leave room for the cause on a phone's screen.
MAX_SCORES = 4

_VERDICTS = {"passed": "Passed", "failed": "Failed", "error": "Could not be evaluated"}


def run_document(analysis: Analysis, output: Format) -> Document:
    """Only the sections for this format are built, which saves time in a large run."""
    summary, start, end = analysis.summary, analysis.run.start, analysis.run.end
    headline, duration_ms = one_line(wording.headline(summary), 400), end.duration_ms if end else None
    verdict = toned(summary.verdict, _VERDICTS[summary.verdict])
    left_aside = [status for status in ("skipped", "learning") if getattr(summary.counts, status)]
    captions = {"skipped": " or ".join(left_aside) or "skipped"}
    return Document(
        name=start.name,
        facts=["Evaluation report", *wording.run_facts(start.started, start.origin, duration_ms)],
        verdict=("Passed, with a warning", "warn") if summary.has_warnings else verdict,
        summary=f"{headline[0].upper()}{headline[1:]}. {wording.direction(analysis)}",
        tiles=[(figure, captions.get(status, status)) for status, figure in counted(summary.counts).items()],
        sections=[
            section for build, formats in SECTIONS.items() if output in formats for section in build(analysis)
        ],
        footnotes=[*wording.footnotes(analysis)],
    )


def scores(analysis: Analysis) -> Iterator[Section]:
    summary = analysis.summary
    rows = shown_scores(summary)
    if not summary.shard and (charts := trend_charts(analysis)):
        yield Section("Trend", [charts], formats={"pdf"})
    yield Section(
        "Scores", [score_table(analysis, rows)], formats=ALL_FORMATS - {"comment"}, show_title=False
    )
    # In the comment, a table of blanks would say nothing.
    if summary.counts.passed + summary.counts.failed:
        rows[1:] = sorted(rows[1:], key=Score.urgency)
        table = score_table(analysis, rows[:MAX_SCORES])
        yield Section("Scores", [table], formats={"comment"}, essential=True, show_title=False)
        if rest := rows[MAX_SCORES:]:
            title = plural(len(rest), "more score")
            yield Section(title, [score_table(analysis, rest)], formats={"comment"}, folded=True)


def notes_section(analysis: Analysis) -> Iterator[Section]:
    if notes := [*wording.notes(analysis)]:
        yield Section("Notes", [Sentences(notes, note=True)], show_title=False)


def failures_in_full(analysis: Analysis) -> Iterator[Section]:
    if failures := [member.failure for member in causes.distinct_members(analysis)]:
        entries = Entries(failures, partial(full_entry, analysis), limit=25, pages=20, noun="case")
        yield Section("The cases that did not pass", [entries])


def removed_cases(analysis: Analysis) -> Iterator[Section]:
    """The page lists every other change with its case."""
    if (changes := analysis.summary.changes) and changes.removed:
        title = f"{len(changes.removed):,} removed since the baseline"
        yield Section(title, [Names("", changes.removed)], folded=True)


def changed_sources(analysis: Analysis) -> Iterator[Section]:
    changes = analysis.summary.sources
    rows: list[list[Cell]] = [
        [
            one_line(own.document, 80),
            *(plural(len(cases), "case") if cases else "" for cases in (own.went_from, own.came_to)),
        ]
        for own in changes
    ]
    counts = {
        "went": sum(bool(own.went_from) for own in changes),
        "came": sum(bool(own.came_to) for own in changes),
    }
    title = " and ".join(f"{plural(count, 'document')} {verb}" for verb, count in counts.items() if count)
    columns = Column("Document", 6, "L"), Column("Went from", 2), Column("Came to", 2)
    if rows:
        yield Section(f"Sources: {title}", [Table(columns, rows, limit=10)], folded=True)


def results_by_suite(analysis: Analysis) -> Iterator[Section]:
    """Narrow enough for a phone."""
    rows: list[list[Cell]] = []
    for name, suite in analysis.summary.suites.items():
        rate, passed = suite.metrics[PASS_RATE], f"{suite.counts.passed:,} of {suite.counts.evaluated:,}"
        failures = [failure for failure in analysis.failures if failure.case.suite == name]
        change = [change_cell(PASS_RATE, rate, failures)] if analysis.before else []
        rows.append([name, passed, value_text(PASS_RATE, rate.value), *change])
    columns = [Column("Suite", 5, "L"), Column("Passed", 2), Column("Pass rate")]
    table = Table([*columns, Column("Change", 4)] if analysis.before else columns, rows)
    if len(rows) > 1:
        yield Section(f"{len(rows)} suites", [table], folded=True)


def results_by_tag(analysis: Analysis) -> Iterator[Section]:
    if tags := group_by(analysis.run.cases, lambda case: case.tags):
        yield Section("Results by tag", [group_table("Tag", tags)])


def claim_checks(analysis: Analysis) -> Iterator[Section]:
    """A failure's claims stand beside its answer. Those of a case that passed would go unseen."""
    claims = {
        (case.key, claim.text, claim.status): (case, claim)
        for case in analysis.run.cases
        for check in case.representative_try.checks
        for claim in check.claims
    }.values()
    if not claims:
        return
    counts = Counter(claim.status for _, claim in claims)
    totals = ", ".join(
        f"{counts[status]:,} {status}" for status in ("supported", "unsupported", "contradicted")
    )
    doubted = [
        Entry(toned(case.status), case.heading, [claim_line(claim)])
        for status in ("contradicted", "unsupported")
        for case, claim in claims
        if case.status == "passed" and claim.status == status
    ]
    sentences = [f"{plural(len(claims), 'claim')} in the answers, checked against the sources: {totals}."]
    sentences += ["These cases passed despite a claim that is not supported:"] if doubted else []
    blocks: list[Block] = [Sentences(sentences), Entries(doubted, limit=15, noun="claim")]
    yield Section("Claim checks", blocks)


def all_cases(analysis: Analysis) -> Iterator[Section]:
    """Those that did not pass come first."""
    fixed = set(analysis.summary.changes.fixed if analysis.summary.changes else ())
    cases = sorted(analysis.run.cases, key=lambda case: (case.status == "passed", case.label not in fixed))
    rows: list[list[Cell]] = [
        [
            toned(shown_status(case), "Fixed" if case.label in fixed else None),
            (case.suite, "quiet"),
            case.name or case.id,
            (duration_text(case.duration_ms), "quiet"),
        ]
        for case in cases
    ]
    columns = Column("Result", 1.2, "L"), Column("Suite", 2, "L"), Column("Case", 8, "L"), Column("Time", 1.2)
    if rows:
        yield Section("All cases", [Table(columns, rows, limit=200)])


def passed_answers(analysis: Analysis) -> Iterator[Section]:
    def entry(case: CaseEnd) -> Entry:
        whole = analysis.run.load_full(case)
        return transcript_entry(whole, whole.representative_try)

    if passed := [case for case in analysis.run.cases if case.status == "passed"]:
        entries = Entries(passed, entry, limit=10, pages=4, noun="case")
        yield Section("Answers that passed", [entries])


# In the order in which they are shown.
SECTIONS: dict[Callable[[Analysis], Iterator[Section]], Collection[Format]] = {
    causes.for_console: {"console"},
    causes.for_comment: {"comment"},
    causes.for_pdf: {"pdf"},
    causes.for_page: {"page"},
    scores: ALL_FORMATS,
    causes.next_commands: {"console", "comment"},
    notes_section: ALL_FORMATS,
    causes.cases_by_kind: {"comment"},
    changed_sources: ALL_FORMATS,
    failures_in_full: {"pdf"},
    removed_cases: {"page"},
    results_by_suite: {"comment", "pdf"},
    results_by_tag: {"pdf"},
    claim_checks: {"pdf"},
    all_cases: {"pdf"},
    passed_answers: {"pdf"},
}
