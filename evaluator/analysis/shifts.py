"""Whether a score has moved against the recent runs, which show a diffuse drop that one run does not."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from evaluator.analysis.comparison import WHOLE, Trial
from evaluator.analysis.metrics import Shift, observe_tries
from evaluator.analysis.noise import MIN_DROP, judge, score_margin, standard_error
from evaluator.core.metrics import PASS_RATE
from evaluator.log.events import PastRun, Try

# All cases are asked again while a score lies this many standard errors low, at 1 to 5 tries a case.
DOUBT = 1.3, 1.6, 1.9, 2.1, 2.3
# Several models' scores would together raise doubt on most runs, so each must lie this much lower.
GRADED_DOUBT = 0.8


class Look(NamedTuple):
    shift: Shift
    # Whether another round could show the score to be worse.
    doubtful: bool


class _Scores(NamedTuple):
    """One case's score now, over its recent runs, and in the last of them."""

    now: float
    usual: float
    last: float
    runs: int


def rounds_made(trials: Sequence[Trial]) -> int:
    """How often all cases were asked again. Further tries of some cases only would be a biased sample."""
    return min((len(one.case.confirming_tries) for one in trials if one.case.answered), default=0)


def looks(
    trials: Sequence[Trial], runs: Sequence[PastRun], risks: dict[str, float], repeat: int
) -> dict[str, Look]:
    """One for each metric in `risks` that three or more cases have a past of."""
    rounds = min(rounds_made(trials), max(0, len(DOUBT) + 1 - repeat))
    windows = {metric: runs_since_move(metric, runs) for metric in risks}
    found: dict[str, list[_Scores]] = defaultdict(list)
    for trial in trials:
        if not (trial.case.answered and trial.past and trial.comparable) or trial.case.known_failure:
            continue
        case, old = trial.comparable
        tries: list[Try] = [*case.counted_tries, *case.confirming_tries[:rounds]]
        tries = [one for one in tries if one.answered]
        for series in trial.past.series:
            metric = series.metric
            unlike = case.scored_otherwise(old) or WHOLE not in trial.checks
            if metric not in risks or (metric == PASS_RATE and unlike):
                continue
            window = min(trial.past.settled, windows[metric])
            earlier = series.recent(window)
            if earlier and (now := observe_tries(metric, tries).get(series.scorer)):
                found[metric].append(_Scores(now[0], series.mean(window), earlier[-1], len(earlier)))
    return {
        metric: look
        for metric, cases in found.items()
        if (look := _look(metric, cases, risks[metric], repeat + rounds))
    }


def runs_since_move(metric: str, runs: Sequence[PastRun]) -> int:
    """A level that the base branch has left is no yardstick."""
    return next((age for age, run in enumerate(reversed(runs), 1) if metric in run.moved), len(runs) or 1)


def _look(metric: str, cases: list[_Scores], risk: float, tries: int) -> Look | None:
    differences = [case.now - case.usual for case in cases]
    margin = score_margin(differences, risk)
    if margin is None:
        return None
    delta = fmean(differences)
    # Where the baseline is nearer to this run than to those before it, the change came earlier.
    ours = fmean(case.now - case.last for case in cases) * delta >= delta * delta / 2
    shift = Shift(
        runs=max(case.runs for case in cases),
        tries=tries,
        delta=round(delta, 9),
        margin=round(margin, 9),
        judgement=judge(metric, delta, margin) if ours else "within noise",
    )
    if tries > len(DOUBT) or -delta <= MIN_DROP:
        return Look(shift, doubtful=False)
    bar = DOUBT[tries - 1] + (0 if metric == PASS_RATE else GRADED_DOUBT)
    return Look(shift, doubtful=-delta > bar * standard_error(differences))
