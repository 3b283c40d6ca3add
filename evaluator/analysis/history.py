"""Each case's results over the last runs. A run extends its baseline's history, so one log holds it all."""

from collections.abc import Collection
from math import comb
from statistics import fmean

from evaluator.analysis.metrics import observe
from evaluator.checks.library import is_graded
from evaluator.core.events import CaseEnd, CaseHistory, CheckResult, History, Run, Series, Status, Turn
from evaluator.core.metrics import LATENCY, PASS_RATE

MAX_RUNS = 20
# A case that was never confirmed as broken counts as such after this many failures in a row,
# if its results could have come in at least that many orders.
MIN_LAPSE, LAPSE_ODDS = 7, 10_000


def last_results(run: Run) -> list[CaseEnd]:
    """The passed and failed cases. An errored one stands as it last did, so an outage unguards nothing."""
    past = {(one.suite, one.id): one for one in run.history.cases} if run.history else {}
    results = []
    for case in run.cases:
        if case.status in {"passed", "failed"}:
            results.append(case)
        elif case.status == "errored" and case.key in past and (rates := _pass_rates(past[case.key].series)):
            status: Status = "passed" if rates[-1] == 1 else "failed"
            checks = [
                CheckResult(name=one.metric, status=status, scorer=one.scorer)
                for one in past[case.key].series
                if one.scorer
            ]
            turns = [Turn(question="", checks=checks)]
            results.append(
                CaseEnd(
                    suite=case.suite, id=case.id, fingerprint=case.fingerprint, status=status, turns=turns
                )
            )
    return results


def extended(run: Run, baseline: Run | None, broke: Collection[str] = ()) -> History:
    """`broke` holds the labels of the cases that broke in this run. Edits and new scorers start afresh."""
    past = (baseline.history or extended(baseline, None)).cases if baseline else []
    earlier = {(one.suite, one.id, one.fingerprint): one for one in past}
    return History(cases=[_case(case, earlier.get(case.identity), case.label in broke) for case in run.cases])


def _case(case: CaseEnd, past: CaseHistory | None, broke: bool) -> CaseHistory:
    now = _results(case)
    kept = past.series if past else []
    scorers = {one.metric: one.scorer for one in kept}
    if any(
        scorers.get(metric, scorer) != scorer and (metric, scorers[metric]) not in now
        for metric, scorer in now
    ):
        kept = []
    old = {(one.metric, one.scorer): one for one in kept}
    series = []
    for metric, scorer in old | now:
        before = old.get((metric, scorer))
        values = [*(before.values if before else ()), now.get((metric, scorer))][-MAX_RUNS:]
        if any(value is not None for value in values):
            start = before.before_slide if before else None
            series.append(Series(metric=metric, scorer=scorer, values=values, before_slide=start))
    lasting = bool(past and past.broken and case.status in {"failed", "errored"})
    return CaseHistory(
        suite=case.suite,
        id=case.id,
        fingerprint=case.fingerprint,
        broken=broke or lasting or (case.status == "failed" and _lapsed(_pass_rates(series))),
        series=series,
    )


def _lapsed(rates: list[float]) -> bool:
    """Whether a case always passed and then always failed, for longer than chance explains."""
    fails = rates.count(0)
    split = rates == [1] * (len(rates) - fails) + [0] * fails
    return split and fails >= MIN_LAPSE and comb(len(rates), fails) >= LAPSE_ODDS


def _pass_rates(series: list[Series]) -> list[float]:
    return [value for one in series if one.metric == PASS_RATE for value in one.values if value is not None]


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
