"""Each case's results over the last runs. A run extends its baseline's history, so one log holds it all."""

from collections.abc import Collection, Mapping
from math import comb
from statistics import fmean

from evaluator.analysis.metrics import Metric, measure, observe
from evaluator.analysis.odds import FIX_TRIES, MAX_RUNS, tally
from evaluator.checks.library import is_graded
from evaluator.core.events import (
    CaseEnd,
    CaseHistory,
    CheckResult,
    History,
    PastRun,
    Run,
    Series,
    Status,
    Turn,
)
from evaluator.core.metrics import LATENCIES, LATENCY, PASS_RATE

# A case that was never confirmed as broken counts as such after this many failures in a row,
# if its results could have come in at least that many orders.
MIN_LAPSE, LAPSE_ODDS = 7, 10_000


def last_results(run: Run) -> list[CaseEnd]:
    """The passed and failed cases. Others stand as they last did, so no outage or filter unguards them."""
    results = [case for case in run.cases if case.answered]
    answered = {case.key for case in results}
    for past in run.history.cases if run.history else ():
        if (past.suite, past.id) not in answered and (rates := _pass_rates(past.series)):
            status: Status = "passed" if rates[-1] > 0.5 else "failed"
            checks = [
                CheckResult(name=one.metric, status=status, scorer=one.scorer)
                for one in past.series
                if one.scorer
            ]
            results.append(_stand_in(past, status, [Turn(question="", checks=checks)]))
    return results


def history_of(run: Run) -> History:
    """A log that was cut short, or is a shard's, starts one."""
    return run.history or extended(run, None, measure(run.cases, []))


def extended(
    run: Run, past: History | None, metrics: Mapping[str, Metric], broke: Collection[str] = ()
) -> History:
    """`broke` holds the labels of the cases that broke in this run. Edits and new scorers start afresh."""
    earlier = {one.identity: one for one in past.cases} if past else {}
    scores = {
        name: round(metric.value, 4)
        for name, metric in metrics.items()
        if metric.value is not None and (name == PASS_RATE or name in LATENCIES or is_graded(name))
    }
    this = PastRun(
        started=run.start.started,
        commit=run.start.origin.commit,
        scores=scores if any(case.answered for case in run.cases) else {},
        moved=[name for name in scores if metrics[name].judgement in {"better", "worse"}],
    )
    cases = [_case(case, earlier.get(case.identity), case.label in broke) for case in run.cases]
    if run.partial:
        present = {case.key for case in run.cases}
        absent = (one for one in earlier.values() if (one.suite, one.id) not in present)
        carried = (_case(_stand_in(one, "errored", []), one, broke=False) for one in absent)
        cases += [one for one in carried if one.series]
    return History(cases=cases, runs=[*(past.runs if past else ()), this][-MAX_RUNS:])


def _stand_in(past: CaseHistory, status: Status, turns: list[Turn]) -> CaseEnd:
    return CaseEnd(suite=past.suite, id=past.id, fingerprint=past.fingerprint, status=status, turns=turns)


def _case(case: CaseEnd, past: CaseHistory | None, broke: bool) -> CaseHistory:
    now = _results(case)
    lasting = bool(past and past.broken and case.status in {"failed", "errored"})
    if past is None or _has_new_scorer(past, now):
        past = CaseHistory.blank(case)
    old = {(one.metric, one.scorer): one for one in past.series}
    series = []
    for metric, scorer in old | now:
        before = old.get((metric, scorer))
        values = [*(before.values if before else ()), now.get((metric, scorer))][-MAX_RUNS:]
        if any(value is not None for value in values):
            start = before.before_slide if before else None
            series.append(Series(metric=metric, scorer=scorer, values=values, before_slide=start))
    tries = [*past.tries, tally(case)][-MAX_RUNS:] if case.answered else past.tries
    turned = broke or (case.answered and _turned(tries))
    return CaseHistory(
        suite=case.suite,
        id=case.id,
        fingerprint=case.fingerprint,
        broken=broke or lasting or (case.status == "failed" and _lapsed(_pass_rates(series))),
        series=series,
        tries=tries,
        settled=1 if turned or not past.series else min(past.settled + 1, MAX_RUNS),
    ).slim()


def _has_new_scorer(past: CaseHistory, now: Collection[tuple[str, str]]) -> bool:
    scorers = {one.metric: one.scorer for one in past.series}
    return any(
        scorers.get(metric, scorer) != scorer and (metric, scorers[metric]) not in now
        for metric, scorer in now
    )


def _turned(tries: list[tuple[int, int]]) -> bool:
    """Whether the last run's many tries all went the other way than those of the run before it."""
    if len(tries) < 2:
        return False
    (passed, _), (passes, fails) = tries[-2:]
    return passes + fails >= FIX_TRIES and not (passes if passed else fails)


def _lapsed(rates: list[float]) -> bool:
    """Whether a case always passed and then always failed, for longer than chance explains."""
    fails = rates.count(0)
    split = rates == [1] * (len(rates) - fails) + [0] * fails
    return split and fails >= MIN_LAPSE and comb(len(rates), fails) >= LAPSE_ODDS


def _pass_rates(series: list[Series]) -> list[float]:
    return [value for one in series if one.metric == PASS_RATE for value in one.recent(MAX_RUNS)]


def _results(case: CaseEnd) -> dict[tuple[str, str], float]:
    """By metric and scorer. An error says nothing about the quality of the answers."""
    if not case.answered:
        return {}
    graded = dict.fromkeys(check.name for check in case.checks if is_graded(check.name))
    return {
        (metric, scorer): round(fmean(values), 3)
        for metric in (PASS_RATE, *graded, LATENCY)
        for scorer, values in observe(metric, case).items()
    }
