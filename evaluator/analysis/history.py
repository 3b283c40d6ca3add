"""Each case's results over the last runs. A run extends its baseline's history, so one log holds it all."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from statistics import fmean

from evaluator.analysis.comparison import EXISTING_CHECKS, CaseComparison
from evaluator.analysis.learning import is_usual, learn, with_accepted
from evaluator.analysis.metrics import Metric, count_attempts, measure, metric_values
from evaluator.analysis.pairing import outcomes, pair_cases
from evaluator.analysis.rules import GateSettings
from evaluator.analysis.stats import tally
from evaluator.checks.library import is_scored, learns
from evaluator.core.cases import Usual
from evaluator.core.metrics import ERROR_RATE, LATENCIES, LATENCY, PASS_RATE
from evaluator.log.events import (
    CaseEnd,
    CaseHistory,
    CaseKey,
    CheckHistory,
    CheckResult,
    History,
    PastRun,
    Run,
    SeenFact,
    Series,
    Status,
    Turn,
)

# The runs that a history keeps.
MAX_RUNS = 20


def compare_cases(
    run: Run, baseline: Run | None = None, history: History | None = None
) -> list[CaseComparison]:
    """One comparison for each case of the run. `history` is the baseline's."""
    settings = GateSettings.of(run)
    if baseline is None or history is None:
        return [CaseComparison(case, None, None, settings) for case in run.cases]
    histories = {(case.suite, case.id): case for case in history.cases}
    pairs, complete = pair_cases(run, baseline, _last_results(baseline, history)), baseline.complete
    return [
        CaseComparison(case, previous, histories.get(previous.key) if previous else None, settings, complete)
        for case in run.cases
        for previous in [pairs.get(case.key)]
    ]


def _last_results(run: Run, history: History) -> list[CaseEnd]:
    """A case that errored or was left out gets its last result from the history, so a break still shows."""
    results = [case for case in run.cases if case.answered]
    answered = {case.key for case in results}
    for case in history.cases:
        if (case.suite, case.id) in answered:
            continue
        rates = [
            rate for series in case.series if series.metric == PASS_RATE for rate in series.recent(MAX_RUNS)
        ]
        if rates:
            status: Status = "passed" if rates[-1] > 0.5 else "failed"
            checks = [
                CheckResult(name=series.metric, status=status, scorer=series.scorer)
                for series in case.series
                if series.scorer
            ]
            identity = case.model_dump(include={"suite", "id", "fingerprint", "asks"})
            results.append(CaseEnd(**identity, status=status, turns=[Turn(question="", checks=checks)]))
    return results


def history_of(run: Run) -> History:
    """A shard's log, or one that was interrupted, has no history. It gets one that holds only itself."""
    return run.history or extend_history(None, run, compare_cases(run), measure(run.cases, []))


def extend_history(
    history: History | None, run: Run, comparisons: Sequence[CaseComparison], metrics: Mapping[str, Metric]
) -> History:
    scores = {
        name: round(metric.value, 4)
        for name, metric in metrics.items()
        if metric.value is not None and (name == PASS_RATE or name in LATENCIES or is_scored(name))
    }
    cases = [comparison.case for comparison in comparisons]
    # An outage is not the bot's usual error rate, and must not excuse a later rise.
    outage = sum(case.status == "errored" for case in cases) > run.start.max_errors
    this_run = PastRun(
        started=run.start.started,
        commit=run.start.origin.commit,
        scores=scores if any(case.answered for case in cases) else {},
        moved=[
            name
            for name, metric in metrics.items()
            if (name in scores or name == ERROR_RATE) and metric.judgement in {"better", "worse"}
        ],
        attempts=None if outage else count_attempts(attempt for case in cases for attempt in case.all_tries),
    )
    extended = [_extend_case(comparison, has_baseline=history is not None) for comparison in comparisons]
    for comparison, own in zip(comparisons, extended, strict=True):
        if any(
            map(learns, {*comparison.case.planned_checks, *(check.name for check in comparison.case.checks)})
        ):
            facts = known_facts(comparison, run)
            # What a break has changed must not become usual.
            is_broken = any(check.broken for check in _same_facts_histories(comparison.case, own))
            own.facts = facts if is_broken else learn(facts, run.load_full(comparison.case))
    if history and run.partial:
        present = keys_present(comparisons)
        absent = (case for case in history.cases if (case.suite, case.id) not in present)
        extended += [carried for case in absent if (carried := _with_gap(case)).series]
    return History(cases=extended, runs=[*(history.runs if history else ()), this_run][-MAX_RUNS:])


def known_facts(comparison: CaseComparison, run: Run) -> list[SeenFact]:
    """What `same_facts` had learnt before this run, with the changes that the run accepts."""
    facts = comparison.history.facts if comparison.history else None
    return with_accepted(facts or (), comparison.case.label, run.start.accepted)


def usual_facts(planned: Run, baseline: Run) -> dict[CaseKey, dict[int, Usual]]:
    """What `same_facts` checks in each turn. The `planned` cases need only their names and hashes."""
    origin, usual = baseline.start.origin, {}
    branch = "The baseline" if origin.pull_request or not origin.branch else origin.branch
    for comparison in compare_cases(planned, baseline, history_of(baseline)):
        facts = [*filter(is_usual, known_facts(comparison, planned))]
        usual[comparison.case.key] = {
            turn: Usual(branch, tuple(fact for fact in facts if fact.turn == turn))
            for turn in {fact.turn for fact in facts}
        }
    return usual


def _same_facts_histories(case: CaseEnd, history: CaseHistory) -> list[CheckHistory]:
    keys = {own.key for own in outcomes(case) if own.check and learns(own.check.name)}
    return [check for key, check in (history.checks or {}).items() if key in keys]


def keys_present(comparisons: Sequence[CaseComparison]) -> set[tuple[str, str]]:
    """The keys of this run's cases, and the keys that they had in the baseline."""
    return {case.key for comparison in comparisons for case in (comparison.case, comparison.previous) if case}


def _extend_case(comparison: CaseComparison, *, has_baseline: bool) -> CaseHistory:
    case, history = comparison.case, comparison.history or CaseHistory.blank(comparison.case)
    if not case.answered:
        broken = history.broken and case.status == "errored" and not case.known_failure
        return _with_gap(history).model_copy(update={"suite": case.suite, "id": case.id, "broken": broken})
    scores = _case_scores(case)
    checks = comparison.next_check_histories(may_break=has_baseline)
    # A failing new check or another scorer lowers the scores, but the bot has not got worse.
    if _has_new_scorer(history, scores) or (comparison.edited and not comparison.pass_rate_comparable):
        history = CaseHistory.blank(case)
    existing = comparison.checks.get(EXISTING_CHECKS)
    new_level = not history.series or comparison.change == "broke" or (existing and existing.fixed)
    return CaseHistory(
        suite=case.suite,
        id=case.id,
        fingerprint=case.fingerprint,
        asks=case.asks,
        broken=not case.known_failure and any(check.broken for check in checks.values()),
        series=_extend_series(history, scores, len(case.sampled_tries)),
        tries=[*history.tries, tally(case)][-MAX_RUNS:],
        settled=1 if new_level else min(history.settled + 1, MAX_RUNS),
        checks=checks,
    ).compact()


def _with_gap(history: CaseHistory) -> CaseHistory:
    """Add a run in which the case had no result."""
    settled = min(history.settled + 1, MAX_RUNS)
    return history.model_copy(update={"series": _extend_series(history, {}, 1), "settled": settled})


def _extend_series(history: CaseHistory, scores: Mapping[tuple[str, str], float], tries: int) -> list[Series]:
    old = {(series.metric, series.scorer): series for series in history.series}
    extended = []
    for metric, scorer in {**old, **scores}:
        series = old.get((metric, scorer), _no_series())
        values = [*series.values, scores.get((metric, scorer))][-MAX_RUNS:]
        if values.count(None) < len(values):
            weights = [*series.weights, tries][-MAX_RUNS:] if series.weights or tries > 1 else []
            extended.append(
                Series(
                    metric=metric,
                    scorer=scorer,
                    values=values,
                    weights=weights,
                    before_slide=series.before_slide,
                )
            )
    return extended


@cache
def _no_series() -> Series:
    return Series(metric="", values=[])


def _has_new_scorer(history: CaseHistory, scores: Collection[tuple[str, str]]) -> bool:
    scorers = {series.metric: series.scorer for series in history.series}
    return any(
        scorers.get(metric, scorer) != scorer and (metric, scorers[metric]) not in scores
        for metric, scorer in scores
    )


def _case_scores(case: CaseEnd) -> dict[tuple[str, str], float]:
    """By metric and scorer."""
    graded = dict.fromkeys(check.name for check in case.checks if is_scored(check.name))
    tries = case.sampled_tries
    return {
        (metric, scorer): round(fmean(values), 3)
        for metric in (PASS_RATE, *graded, LATENCY)
        for scorer, values in metric_values(metric, tries).items()
    }
