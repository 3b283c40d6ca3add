"""`report.html`: one offline page. The verdict is markup; the cases are data, which its script draws."""

import base64
import hashlib
import json
from collections.abc import Callable, Iterator
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined

from evaluator.analysis.formatting import duration_text, metric_name
from evaluator.analysis.summary import Analysis
from evaluator.core.cases import source_label
from evaluator.core.metrics import LATENCY, PASS_RATE
from evaluator.core.text import printable
from evaluator.log.events import CaseEnd, CaseHistory, Try, Turn
from evaluator.reports import content as story
from evaluator.reports.excerpts import MIN_ALLOWANCE, allowance, within

# Screenshots beyond this many bytes are linked, not embedded.
MAX_EMBEDDED = 10_000_000

_STATUSES = ("failed", "errored", "passed", "skipped")
# Marks the place of the cases. Whatever users wrote is escaped, and so cannot look like it.
_DATA = "<cases>"
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))

Data = dict[str, Any]


def render_html(
    analysis: Analysis, screenshot: Callable[[str], bytes | None] = lambda name: None
) -> Iterator[str]:
    """Case by case. `screenshot` returns the image for a path that the log names."""
    template, style, diff, cases = (
        files("evaluator.reports").joinpath("page", name).read_text(encoding="utf-8")
        for name in ("report.html.jinja", "report.css", "diff.js", "cases.js")
    )
    runs = [
        {"started": run.started and run.started.isoformat(), "commit": run.commit}
        for run in analysis.history.runs
    ]
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    page = environment.from_string(template).render(
        analysis=analysis,
        summary=analysis.summary,
        start=analysis.run.start,
        story=story,
        statuses=_STATUSES,
        style=style,
        script=diff + cases,
        script_hash=base64.b64encode(hashlib.sha256((diff + cases).encode()).digest()).decode(),
        data=_DATA,
    )
    head, _, tail = printable(page).rpartition(_DATA)
    opening = _json({"baseline": story.column_names(analysis)[0], "runs": runs, "cases": []})
    yield head + opening.removesuffix("]}")
    for index, case in enumerate(_cases(analysis, screenshot)):
        yield "," * bool(index) + _json(case)
    yield "]}" + tail


def _json(data: Data) -> str:
    """Nothing but `<` can end a script element."""
    return printable(_ENCODER.encode(data).replace("<", "\\u003c"))


def _cases(analysis: Analysis, screenshot: Callable[[str], bytes | None]) -> Iterator[Data]:
    """The most urgent first."""
    found = {case.key: one for one in story.findings(analysis) for case in (one.case, *one.alike)}
    ranks = {key: rank for rank, key in enumerate(found)}
    changes = {
        label: story.CHANGES[kind] for kind, labels in analysis.summary.changes or () for label in labels
    }
    room, limit = MAX_EMBEDDED, allowance(analysis.run)
    for case in sorted(
        analysis.run.cases,
        key=lambda one: (ranks.get(one.key, len(ranks)), one.label not in changes, one.status == "skipped"),
    ):
        finding, image = found.get(case.key), None
        if case.screenshot and room > 0 and (image := screenshot(case.screenshot)):
            room -= len(image)
        yield _filled(
            **_case(
                *analysis.whole(case), limit, finding.shown if finding and finding.case is case else None
            ),
            change=changes.get(case.label),
            story=finding and finding.history,
            image=image and base64.b64encode(image).decode(),
            history=_history(analysis.pasts[case.key]),
        )


def _case(case: CaseEnd, old: CaseEnd | None, limit: int, shown: int | None) -> Data:
    earlier = old and old.representative_try
    counted = case.counted_tries
    tries = [("", counted[0]), *((one.kind.replace("_", "-"), one) for one in case.tries)]
    lead = next((index for index, one in enumerate(counted) if one.status == case.status), 0)
    lead = lead if shown is None else shown
    return {
        "suite": case.suite,
        "id": case.id,
        "name": case.name,
        "title": case.title,
        "status": case.status,
        "order": case.order,
        "place": case.file and (f"{case.file}:{case.line}" if case.line else case.file),
        "tags": case.tags,
        "priority": case.priority,
        "ms": round(case.duration_ms),
        "screenshot": case.screenshot,
        "trace": case.trace,
        # The try that is shown unfolded, and held against the baseline.
        "lead": lead,
        "tries": [
            _try(one, kind, earlier if index == lead else None, limit)
            for index, (kind, one) in enumerate(tries)
        ],
    }


def _try(attempt: Try, kind: str, earlier: Try | None, limit: int) -> Data:
    before = [turn.answer if turn else "" for turn in attempt.counterparts(earlier)]
    return _filled(
        status=attempt.status,
        kind=kind,
        users=[*map(story.user_text, attempt.users)],
        turns=[_turn(turn, answer, limit) for turn, answer in zip(attempt.turns, before, strict=False)],
        steps=[(step.status, step.name, duration_text(step.duration_ms)) for step in attempt.steps],
        fault=attempt.fault and attempt.fault.message,
        retried=[fault.message for fault in attempt.retried or ()],
        console=attempt.page and attempt.page.console_errors,
        requests=attempt.page and attempt.page.failed_requests,
    )


def _turn(turn: Turn, before: str, limit: int) -> Data:
    times = (("first text after", turn.first_text_ms), ("answered in", turn.latency_ms))
    tokens = (("in", turn.input_tokens), ("out", turn.output_tokens))
    return _filled(
        question=turn.question,
        answer=within(turn.answer, limit),
        before=turn.answer and before != turn.answer and within(before, limit),
        references=turn.reference,
        sources=[within(source_label(source), MIN_ALLOWANCE) for source in turn.sources],
        followUps=turn.follow_ups,
        tools=[within(story.call_text(call), limit) for call in turn.tool_calls] or turn.tools,
        tokens=", ".join(f"{count:,} {way}" for way, count in tokens if count is not None),
        links=turn.links,
        time=", ".join(f"{words} {duration_text(time)}" for words, time in times if time is not None),
        checks=[
            (check.status, story.check_text(check), [(c.status, c.text, c.passage) for c in check.claims])
            for check in turn.checks
        ],
    )


def _history(past: CaseHistory) -> Data | None:
    """Every list ends with this run."""
    rates = next((series.values for series in past.series if series.metric == PASS_RATE), [])
    if len(rates) < 2:
        return None
    scores = {
        "Latency (s)" if series.metric == LATENCY else metric_name(series.metric): series.values
        for series in past.series
        if series.metric != PASS_RATE
    }
    tries = reversed(past.tries)
    tallies = [None if rate is None else next(tries, (rate, 1 - rate)) for rate in reversed(rates)]
    return {"tries": tallies[::-1], "scores": scores}


def _filled(**fields: Any) -> Data:
    return {name: printable(one) if isinstance(one, str) else one for name, one in fields.items() if one}
