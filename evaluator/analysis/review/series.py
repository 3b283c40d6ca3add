"""Several runs side by side."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import get_args

from evaluator.analysis.history import history_of
from evaluator.analysis.metrics import Metric, Pair, measure
from evaluator.analysis.review.changes import (
    CaseAcrossRuns,
    CaseChange,
    Kind,
    courses,
    flip_rate,
    stability,
    tracks,
)
from evaluator.analysis.stats import Judgement
from evaluator.checks.library import is_scored
from evaluator.core.metrics import LATENCIES, PASS_RATE
from evaluator.log.events import CaseEnd, PastRun, Record, Run


class Trend(Record):
    metric: str
    # Over each run's own cases. None where it has no such score, or had it from another scorer.
    values: list[float | None]
    # The last run against each shared case's first comparable result.
    change: Metric


class ChangedAnswer(Record):
    case: str
    title: str
    question: str
    # The run, from 1, that gave the earlier answer.
    run: int
    before: str
    now: str
    cosine: float | None = None
    reason: str | None = None


class Meaning(Record):
    """Of the answers that pass in the last run, and passed in an earlier one."""

    answers: int
    reworded: int
    changed: list[ChangedAnswer]
    # What could not be looked at, and the remedy.
    note: str | None = None


class Comparison(Record):
    # That of the pass rate. None if the runs share no case.
    trend: Judgement | None
    trends: list[Trend]
    stability: int | None
    flip_rate: float | None
    changes: dict[Kind, list[CaseChange]]
    meaning: Meaning

    def confirmed(self, kind: Kind, confirmed: bool = True) -> list[CaseChange]:
        return [one for one in self.changes[kind] if one.confirmed == confirmed]


def compare(runs: Sequence[Run]) -> Comparison:
    """`meaning.changed` holds every answer whose text changed; the caller sifts them."""
    found = tracks(runs)
    changes: dict[Kind, list[CaseChange]] = {kind: [] for kind in get_args(Kind)}
    for kind, course in courses(runs, found):
        changes[kind].append(course)
    changes["regression"].sort(key=lambda one: (not one.confirmed, one.priority != "critical"))
    present = [track for track in found if track.last.run == len(runs) - 1]
    trends, flips = list(_trends(runs, present)), flip_rate(found)
    answers = [answer for track in present for answer in _passing_answers(track)]
    reworded = [one for one in answers if one.before.split() != one.now.split()]
    return Comparison(
        trend=trends[0].change.judgement,
        trends=trends,
        stability=None if flips is None else stability(flips),
        flip_rate=flips,
        changes=changes,
        meaning=Meaning(answers=len(answers), reworded=len(reworded), changed=reworded),
    )


def _trends(runs: Sequence[Run], present: Sequence[CaseAcrossRuns]) -> Iterator[Trend]:
    past = [one for run in runs[:-1] for one in history_of(run).runs[-1:]]
    changes = _measure(runs[-1].cases, [pair for track in present if (pair := _pair(track))], past)
    levels = [_measure(run.cases, [], []) for run in runs]
    scorers = [_scorers(run) for run in runs]
    for name, change in changes.items():
        values = [
            level[name].value if name in level and own.get(name) == scorers[-1].get(name) else None
            for level, own in zip(levels, scorers, strict=True)
        ]
        told = is_scored(name) or name in LATENCIES
        if name == PASS_RATE or (told and change.of and any(value is not None for value in values)):
            yield Trend(metric=name, values=values, change=change)


def _pair(track: CaseAcrossRuns) -> Pair | None:
    """An outage is no change in the answers, so errors are left out.

    A result from another scorer serves only if there is no other, and then shows as not comparable.
    """
    case = track.last.case
    earlier = [
        one for one in track.results[:-1] if track.mark(one) != "edited" and _judged(one.case).answered
    ]
    first = min(earlier, key=lambda one: track.mark(one) == "rescored", default=None)
    return (case, first.case) if first and _judged(case).answered else None


def _measure(cases: Sequence[CaseEnd], pairs: Sequence[Pair], past: Sequence[PastRun]) -> dict[str, Metric]:
    metrics = measure(cases, pairs, past)
    if all(_judged(case) is case for case in (*cases, *(old for _, old in pairs))):
        return metrics
    judged = measure([*map(_judged, cases)], [(_judged(new), _judged(old)) for new, old in pairs], past)
    return judged | {PASS_RATE: metrics[PASS_RATE]}


def _judged(case: CaseEnd) -> CaseEnd:
    """The EEA tests skip a case after the verdict that the bot lacks information. The verdict counts."""
    scored = case.status == "skipped" and any(check.status == "failed" for check in case.checks)
    return case.model_copy(update={"status": "failed"}) if scored else case


def _scorers(run: Run) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for case in run.cases:
        for check in case.checks:
            if check.score is not None:
                found.setdefault(check.name, set()).add(check.scorer)
    return found


def _passing_answers(track: CaseAcrossRuns) -> Iterator[ChangedAnswer]:
    case = track.last.case
    earlier = (
        one for one in track.results[:-1] if track.mark(one) != "edited" and one.case.status == "passed"
    )
    first = next(earlier, None)
    if case.status != "passed" or first is None:
        return
    given = {turn.answer for one in first.case.counted_tries for turn in one.turns}
    for now, before in zip(case.representative_try.turns, first.case.representative_try.turns, strict=False):
        if now.answer and before.answer and now.question == before.question:
            yield ChangedAnswer(
                case=case.label,
                title=case.heading,
                question=now.question,
                run=first.run + 1,
                # An answer that one of the repeats gave is not new.
                before=now.answer
                if len(first.case.counted_tries) > 1 and now.answer in given
                else before.answer,
                now=now.answer,
            )


def out_of_order(runs: Sequence[Run]) -> bool:
    return any(a > b for a, b in pairwise(run.start.started for run in runs if run.start.started))
