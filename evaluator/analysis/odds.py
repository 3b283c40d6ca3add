"""How strongly one case's passes and failures say that it has broken.

The odds are the chance of its results if it was reliable and is broken now, over their chance at the one
unchanging pass rate that suits them best. Whatever its rate, and whenever the asking stops, a case that has
not changed reaches odds of x at most once in x runs.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import takewhile

from evaluator.core.events import CaseEnd

# Passes and failures.
Tally = tuple[int, int]

# The runs that a history keeps.
MAX_RUNS = 20
# How often a run of an unchanged bot may name any case.
CASE_RISK = 0.004
# A case is fixed when it passes this many tries, and no other.
FIX_TRIES = 5
# The chance that a reliable case fails, or a broken one passes, has the distribution Beta(_SLIP, 1).
_SLIP = 0.15


def tally(case: CaseEnd) -> Tally:
    """Over every try, the confirming ones too."""
    statuses = [case.first_status or case.status, *(one.status for one in case.tries)]
    return statuses.count("passed"), statuses.count("failed")


def total(runs: Iterable[Tally]) -> Tally:
    passes = fails = 0
    for passed, failed in runs:
        passes, fails = passes + passed, fails + failed
    return passes, fails


def streak(runs: Sequence[Tally]) -> list[Tally]:
    """The latest runs in which no try failed."""
    return list(takewhile(lambda run: not run[1], reversed(runs)))


def lapse(runs: Sequence[Tally]) -> int:
    """The failures of the latest runs in which no try passed."""
    return total(takewhile(lambda run: not run[0], reversed(runs)))[1]


def wavers(runs: Sequence[Tally]) -> bool:
    """Whether the case both passes and fails, other than by breaking or by a confirmed fix."""
    failing = False
    for passes, fails in runs:
        if passes and (fails or (failing and passes < FIX_TRIES)):
            return True
        failing = not passes
    return False


def odds(runs: Sequence[Tally], now: Tally) -> float:
    """The case may have been reliable all along, or only since its last failure."""
    return (_odds(total(runs), now) + _odds(total(streak(runs)), now)) / 2


def odds_needed(cases: int, named: int) -> float:
    """Each further case that is named lowers the bar for all (the e-BH rule), at no cost in false alarms."""
    return cases / (CASE_RISK * named)


def failures_needed(runs: Sequence[Tally], now: Tally, bar: float, most: int) -> int | None:
    """How many more failures would reach the bar, if this many or fewer would."""
    if odds(runs, (now[0], now[1] + most)) < bar:
        return None
    return next(more for more in range(most + 1) if odds(runs, (now[0], now[1] + more)) >= bar)


def runs_needed(cases: int, repeat: int, confirm: int) -> int | None:
    """How many runs a case must have passed before its breaking alone could be confirmed."""
    bar = odds_needed(max(1, cases), 1)
    enough = (
        runs for runs in range(1, MAX_RUNS + 1) if _odds((runs * repeat, 0), (0, repeat + confirm)) >= bar
    )
    return next(enough, None)


@cache
def _odds(before: Tally, now: Tally) -> float:
    (passed, failed), (passes, fails) = before, now
    if passes > fails or passed <= failed:
        return 0
    size = sum(before) + sum(now)
    unchanged = sum(count * math.log(count / size) for count in (passed + passes, failed + fails) if count)
    return math.exp(min(700, _likelihood(passed, failed) + _likelihood(fails, passes) - unchanged))


def _likelihood(usual: int, slips: int) -> float:
    return (
        math.log(_SLIP)
        + math.lgamma(usual + 1)
        + math.lgamma(slips + _SLIP)
        - math.lgamma(usual + slips + 1 + _SLIP)
    )
