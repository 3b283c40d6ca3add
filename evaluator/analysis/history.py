"""Each case's results over the last runs. A run extends its baseline's history, so one log holds it all."""

from collections.abc import Collection, Mapping, Sequence
from statistics import fmean

from evaluator.analysis.comparison import WHOLE, Trial
from evaluator.analysis.error_rate import attempts
from evaluator.analysis.metrics import Metric, measure, observe_tries
from evaluator.analysis.odds import tally
from evaluator.analysis.pairing import pair_up
from evaluator.analysis.rules import Limits
from evaluator.checks.library import is_graded
from evaluator.core.metrics import ERROR_RATE, LATENCIES, LATENCY, PASS_RATE
from evaluator.log.events import (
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

# The runs that a history keeps.
MAX_RUNS = 20


def trials_of(run: Run, baseline: Run | None = None, history: History | None = None) -> list[Trial]:
    """One for each case of the run. `history` is the baseline's."""
    limits = Limits.of(run)
    if baseline is None or history is None:
        return [Trial(case, None, None, limits) for case in run.cases]
    pasts = {(past.suite, past.id): past for past in history.cases}
    pairs, excusable = pair_up(run, baseline, _last_results(baseline, history)), baseline.complete
    return [
        Trial(case, old, pasts.get(old.key) if old else None, limits, excusable)
        for case in run.cases
        for old in [pairs.get(case.key)]
    ]


def _last_results(run: Run, history: History) -> list[CaseEnd]:
    """A case that errored or was left out keeps its last result, so that it is still guarded."""
    results = [case for case in run.cases if case.answered]
    answered = {case.key for case in results}
    for past in history.cases:
        if (past.suite, past.id) not in answered and (rates := _pass_rates(past.series)):
            status: Status = "passed" if rates[-1] > 0.5 else "failed"
            checks = [
                CheckResult(name=series.metric, status=status, scorer=series.scorer)
                for series in past.series
                if series.scorer
            ]
            identity = past.model_dump(include={"suite", "id", "fingerprint", "asks"})
            results.append(CaseEnd(**identity, status=status, turns=[Turn(question="", checks=checks)]))
    return results


def history_of(run: Run) -> History:
    """A log that was cut short, or is a shard's, starts one."""
    return run.history or extended(run, trials_of(run), None, measure(run.cases, []))


def extended(
    run: Run, trials: Sequence[Trial], past: History | None, metrics: Mapping[str, Metric]
) -> History:
    scores = {
        name: round(metric.value, 4)
        for name, metric in metrics.items()
        if metric.value is not None and (name == PASS_RATE or name in LATENCIES or is_graded(name))
    }
    # An outage is not the bot's usual error rate, and must not excuse a later rise.
    outage = sum(trial.case.status == "errored" for trial in trials) > run.start.max_errors
    this = PastRun(
        started=run.start.started,
        commit=run.start.origin.commit,
        scores=scores if any(trial.case.answered for trial in trials) else {},
        moved=[
            name
            for name, metric in metrics.items()
            if (name in scores or name == ERROR_RATE) and metric.judgement in {"better", "worse"}
        ],
        attempts=None
        if outage
        else attempts(attempt for trial in trials for attempt in trial.case.all_tries),
    )
    cases = [_case(trial, compared=past is not None) for trial in trials]
    if past and run.partial:
        present = {case.key for trial in trials for case in (trial.case, trial.old) if case}
        absent = (case for case in past.cases if (case.suite, case.id) not in present)
        cases += [carried for case in absent if (carried := _without_result(case)).series]
    return History(cases=cases, runs=[*(past.runs if past else ()), this][-MAX_RUNS:])


def _case(trial: Trial, *, compared: bool) -> CaseHistory:
    case, past = trial.case, trial.past or CaseHistory.blank(trial.case)
    if not case.answered:
        broken = past.broken and case.status == "errored" and not case.known_failure
        return _without_result(past).model_copy(update={"suite": case.suite, "id": case.id, "broken": broken})
    now = _results(case)
    checks = trial.extended_checks(may_break=compared)
    # Failures of an added check, or another scorer's marks, are no decline of the bot.
    if _has_new_scorer(past, now) or (trial.edited and not trial.keeps_level):
        past = CaseHistory.blank(case)
    whole = trial.checks.get(WHOLE)
    turned = trial.change == "broke" or (whole and whole.fixed) or not past.series
    return CaseHistory(
        suite=case.suite,
        id=case.id,
        fingerprint=case.fingerprint,
        asks=case.asks,
        broken=not case.known_failure and any(check.broken for check in checks.values()),
        series=_series(past, now, len(case.sampled_tries)),
        tries=[*past.tries, tally(case)][-MAX_RUNS:],
        settled=1 if turned else min(past.settled + 1, MAX_RUNS),
        checks=checks,
    ).slim()


def _without_result(past: CaseHistory) -> CaseHistory:
    return past.model_copy(
        update={"series": _series(past, {}, 1), "settled": min(past.settled + 1, MAX_RUNS)}
    )


def _series(past: CaseHistory, now: Mapping[tuple[str, str], float], tries: int) -> list[Series]:
    old = {(series.metric, series.scorer): series for series in past.series}
    found = []
    for metric, scorer in {**old, **now}:
        before = old.get((metric, scorer))
        values = [*(before.values if before else ()), now.get((metric, scorer))][-MAX_RUNS:]
        if any(value is not None for value in values):
            earlier = before.weights if before else []
            weights = [*earlier, tries][-MAX_RUNS:] if earlier or tries > 1 else []
            start = before.before_slide if before else None
            found.append(
                Series(metric=metric, scorer=scorer, values=values, weights=weights, before_slide=start)
            )
    return found


def _has_new_scorer(past: CaseHistory, now: Collection[tuple[str, str]]) -> bool:
    scorers = {series.metric: series.scorer for series in past.series}
    return any(
        scorers.get(metric, scorer) != scorer and (metric, scorers[metric]) not in now
        for metric, scorer in now
    )


def _pass_rates(series: list[Series]) -> list[float]:
    return [value for own in series if own.metric == PASS_RATE for value in own.recent(MAX_RUNS)]


def _results(case: CaseEnd) -> dict[tuple[str, str], float]:
    """By metric and scorer."""
    graded = dict.fromkeys(check.name for check in case.checks if is_graded(check.name))
    tries = case.sampled_tries
    return {
        (metric, scorer): round(fmean(values), 3)
        for metric in (PASS_RATE, *graded, LATENCY)
        for scorer, values in observe_tries(metric, tries).items()
    }
