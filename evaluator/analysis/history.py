"""Each case's results over the last runs. A run extends its baseline's history, so one log holds it all."""

from collections.abc import Collection
from statistics import fmean

from evaluator.analysis.metrics import observe
from evaluator.checks.library import is_graded
from evaluator.core.events import CaseEnd, CaseHistory, History, Run, Series
from evaluator.core.metrics import LATENCY, PASS_RATE

MAX_RUNS = 20


def extended(run: Run, baseline: Run | None, broke: Collection[str] = ()) -> History:
    """`broke` holds the labels of the cases that broke in this run. Edits and new scorers start afresh."""
    past = (baseline.history or extended(baseline, None)).cases if baseline else []
    earlier = {(one.suite, one.id, one.fingerprint): one for one in past}
    return History(
        cases=[
            _case(case, earlier.get((*case.key, case.fingerprint)), case.label in broke) for case in run.cases
        ]
    )


def _case(case: CaseEnd, past: CaseHistory | None, broke: bool) -> CaseHistory:
    now = _results(case)
    scorers = {one.metric: one.scorer for one in past.series} if past else {}
    if any(
        scorers.get(metric, scorer) != scorer and (metric, scorers[metric]) not in now
        for metric, scorer in now
    ):
        past = None
    old = {(one.metric, one.scorer): one for one in past.series} if past else {}
    series = []
    for metric, scorer in old | now:
        before = old.get((metric, scorer), Series(metric=metric, scorer=scorer, values=[]))
        values = [*before.values, now.get((metric, scorer))][-MAX_RUNS:]
        if any(value is not None for value in values):
            series.append(before.model_copy(update={"values": values}))
    return CaseHistory(
        suite=case.suite,
        id=case.id,
        fingerprint=case.fingerprint,
        broken=broke or bool(past and past.broken and case.status in {"failed", "errored"}),
        series=series,
    )


def _results(case: CaseEnd) -> dict[tuple[str, str], float]:
    """By metric and scorer. An error says nothing about the quality of the answers."""
    if case.status not in {"passed", "failed"}:
        return {}
    graded = dict.fromkeys(check.name for check in case.checks if is_graded(check.name))
    return {
        (metric, scorer): round(fmean(values), 3)
        for metric in (PASS_RATE, *graded, LATENCY)
        for scorer, values in observe(metric, case).items()
    }
