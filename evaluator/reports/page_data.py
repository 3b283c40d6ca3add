"""The data from which the script of `report.html` draws the cases."""

import base64
from collections.abc import Callable, Iterator
from statistics import fmean
from typing import Any

from evaluator.analysis.causes import Member
from evaluator.analysis.formatting import duration_text, metric_name, value_text
from evaluator.analysis.metrics import shown_status
from evaluator.analysis.open_labels import open_labels, predates_labels
from evaluator.analysis.summary import Analysis
from evaluator.checks.library import is_scored
from evaluator.core.metrics import LATENCY, PASS_RATE
from evaluator.core.text import one_line, printable
from evaluator.log.events import CaseEnd, CaseHistory, Try
from evaluator.reports.blocks import Line, text_and_tone
from evaluator.reports.causes import spec_option
from evaluator.reports.excerpts import answer_limit, limited_text
from evaluator.reports.findings import KINDS, case_location, note_lines, reasons, what_happened
from evaluator.reports.transcript import transcript
from evaluator.reports.wording import column_names

# Screenshots beyond this many bytes are linked, not embedded.
MAX_EMBEDDED = 10_000_000
# The characters of context and sources that the page holds for exporting labels.
MAX_EVIDENCE = 20_000_000

_CASE_FIELDS = (
    "suite",
    "id",
    "name",
    "derived_id",
    "status",
    "order",
    "tags",
    "priority",
    "screenshot",
    "trace",
)

Data = dict[str, Any]


def run_data(analysis: Analysis) -> Data:
    return {
        "baseline": column_names(analysis)[0],
        "runs": [run.model_dump(mode="json", include={"started", "commit"}) for run in analysis.history.runs],
        "causes": [one_line(group.cause.title, 60) for group in analysis.groups],
        "tones": {kind.name: kind.tone for kind in KINDS.values()},
        "location": analysis.location,
        "specOption": spec_option(analysis),
    }


def cases_data(analysis: Analysis, screenshot: Callable[[str], bytes | None]) -> Iterator[Data]:
    """The most urgent first."""
    members = {
        member.failure.case.key: (number, member)
        for number, group in enumerate(analysis.groups, 1)
        for member in group.members
    }
    ranks = {key: rank for rank, key in enumerate(members)}
    changes = {label: KINDS[kind].name for kind, labels in analysis.summary.changes or () for label in labels}
    proposals = {proposal.case: proposal for proposal in analysis.summary.proposals}
    room, evidence_room, limit = MAX_EMBEDDED, MAX_EVIDENCE, answer_limit(analysis.run)
    for case in sorted(
        analysis.run.cases,
        key=lambda case: (
            ranks.get(case.key, len(ranks)),
            case.label not in changes,
            case.status == "skipped",
        ),
    ):
        (cause, member), image = members.get(case.key, (0, None)), None
        if case.screenshot and room > 0 and (image := screenshot(case.screenshot)):
            room -= len(image)
        # The try that is shown unfolded, and compared with the baseline.
        lead = next((index for index, own in enumerate(case.counted_tries) if own.status == case.status), 0)
        lead = member.failure.try_index if member else lead
        whole, old = analysis.load_full(case)
        labels = _labels(whole, whole.all_tries[lead]) if evidence_room > 0 else []
        evidence_room -= len(str(labels))
        proposal = proposals.get(case.label)
        yield _without_blanks(
            **{name: getattr(case, name) for name in _CASE_FIELDS} | {"status": shown_status(case)},
            **(_failure(analysis, member) if member else {}),
            place=case_location(case),
            notes=[_line(line, limit) for line in note_lines(case)],
            values=_values(case.all_tries[lead]),
            lead=lead,
            tries=[*_tries(whole, old, lead, limit)],
            change=changes.get(case.label),
            cause=cause,
            edits=proposal and proposal.replacements,
            obstacle=proposal and proposal.problem,
            labels=labels,
            image=image and base64.b64encode(image).decode(),
            history=_history(analysis.case_histories[case.key]),
        )


def _failure(analysis: Analysis, member: Member) -> Data:
    failure = member.failure
    return {
        "finding": what_happened(analysis, failure),
        "reason": one_line(next((text for text, _ in reasons(failure)), ""), 200),
        "turn": member.symptom.turn,
        # What to mark in the answers.
        "words": member.symptom.words if member.symptom.part == "answer" else (),
    }


def _values(attempt: Try) -> dict[str, tuple[float, str]]:
    """What the cases can be sorted by: the slowest answer's latency, and each score. Each has its text."""
    scores: dict[str, list[float]] = {}
    for check in attempt.checks:
        if is_scored(check.name) and check.score is not None:
            scores.setdefault(check.name, []).append(check.score)
    values = {name: fmean(own) for name, own in scores.items()}
    if times := [turn.latency_ms / 1000 for turn in attempt.turns if turn.latency_ms is not None]:
        values[LATENCY] = max(times)
    return {metric_name(name): (round(value, 4), value_text(name, value)) for name, value in values.items()}


def _labels(case: CaseEnd, attempt: Try) -> list[Data]:
    if not (attempt.answered and any(is_scored(check.name) for check in attempt.checks)) or predates_labels(
        case
    ):
        return []
    return [label.model_dump(mode="json", exclude_defaults=True) for _, label in open_labels(case, attempt)]


def _tries(case: CaseEnd, old: CaseEnd | None, lead: int, limit: int) -> Iterator[Data]:
    kinds = ["", *(extra.kind.replace("_", "-") for extra in case.tries)]
    for index, (kind, attempt) in enumerate(zip(kinds, case.all_tries, strict=True)):
        baseline = old.representative_try if old and index == lead else None
        yield _without_blanks(
            status=attempt.status,
            kind=kind,
            lines=[_line(line, limit) for line in transcript(attempt, baseline)],
            steps=[(step.status, step.name, duration_text(step.duration_ms)) for step in attempt.steps],
        )


def _line(line: Line, limit: int) -> Data:
    label, tone = text_and_tone(line.label, "quiet")
    return _without_blanks(
        label=label,
        tone=tone != "quiet" and tone,
        text=limited_text(line, limit),
        style=line.style,
        details=[_line(detail, limit) for detail in line.details],
    )


def _history(past: CaseHistory) -> Data | None:
    """Every list ends with this run."""
    rates = next((series.values for series in past.series if series.metric == PASS_RATE), [])
    if len(rates) < 2:
        return None
    scores = {
        metric_name(series.metric): [value_text(series.metric, value) for value in series.values]
        for series in past.series
        if series.metric != PASS_RATE
    }
    tries = reversed(past.tries)
    tallies = [None if rate is None else next(tries, (rate, 1 - rate)) for rate in reversed(rates)]
    return {"tries": tallies[::-1], "scores": scores}


def _without_blanks(**fields: Any) -> Data:
    return {
        name: printable(value) if isinstance(value, str) else value for name, value in fields.items() if value
    }
