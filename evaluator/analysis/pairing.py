"""Which case of an earlier run each case continues. That is one which asks the same, whatever it checks."""

from collections.abc import Callable, Hashable, Sequence

from evaluator.analysis.outcomes import outcomes
from evaluator.log.events import CaseEnd, CaseKey, Run

# Of the cases that ask the same, this many are compared with an edited one.
MAX_COMPARED = 20


def is_unedited(case: CaseEnd, old: CaseEnd) -> bool:
    return old.fingerprint in (case.fingerprint, case.former_fingerprint)


def pair_up(run: Run, baseline: Run, earlier: Sequence[CaseEnd]) -> dict[CaseKey, CaseEnd]:
    """By suite and id. A case that was renamed or moved is then found by what it asks, and of which bot."""
    free = {old.key: old for old in earlier}
    pairs = {
        case.key: free.pop(case.key)
        for case in run.cases
        if case.key in free and _asks_the_same(case, free[case.key])
    }
    bots, old_bots = ({info.name: info.bot for info in side.start.suites} for side in (run, baseline))
    likenesses: list[Callable[[CaseEnd, dict[str, str]], Hashable]] = [
        lambda case, _: (case.suite, case.fingerprint),
        lambda case, _: case.suite,
        lambda case, bots: bots.get(case.suite) or case.suite,
    ]
    # The first release logged no `asks`. An unedited case of today supplies it.
    asks = {mark: case.asks for case in run.cases for mark in (case.fingerprint, case.former_fingerprint)}
    for likeness in likenesses:
        waiting: dict[Hashable, list[CaseEnd]] = {}
        for old in reversed(free.values()):
            waiting.setdefault((old.asks or asks.get(old.fingerprint), likeness(old, old_bots)), []).append(
                old
            )
        for case in run.cases if free else ():
            if (
                case.key not in pairs
                and case.asks
                and (alike := waiting.get((case.asks, likeness(case, bots))))
            ):
                pairs[case.key] = free.pop(alike.pop(_nearest(case, alike)).key)
    return pairs


def _nearest(case: CaseEnd, alike: list[CaseEnd]) -> int:
    """The position of the one that shares most checks with the case. The next in order stands last."""
    own = {outcome.key for outcome in outcomes(case)}
    places = range(len(alike))[: -MAX_COMPARED - 1 : -1]
    return max(places, key=lambda at: sum(outcome.key in own for outcome in outcomes(alike[at])))


def _asks_the_same(case: CaseEnd, old: CaseEnd) -> bool:
    if case.asks and old.asks:
        return case.asks == old.asks
    # The first release logged no `asks`.
    questions = [turn.question for turn in old.turns]
    logged = any(questions) and questions == [turn.question for turn in case.turns]
    return is_unedited(case, old) or (bool(case.asks) and logged)
