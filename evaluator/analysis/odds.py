"""Counts of passes and failures, and how likely a difference between two of them is by chance."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import takewhile

from evaluator.log.events import CaseEnd

# Passes and failures.
Tally = tuple[int, int]


def tally(case: CaseEnd) -> Tally:
    """Over every try, the further ones too."""
    statuses = [attempt.status for attempt in case.all_tries]
    return statuses.count("passed"), statuses.count("failed")


def total(runs: Iterable[Tally]) -> Tally:
    passes = fails = 0
    for passed, failed in runs:
        passes, fails = passes + passed, fails + failed
    return passes, fails


def streak(runs: Sequence[Tally]) -> list[Tally]:
    """The latest runs in which no try failed."""
    return list(takewhile(lambda run: not run[1], reversed(runs)))


@lru_cache(maxsize=10_000)
def chance_of_fall(before: Tally, now: Tally) -> float:
    """The chance of so many failures now if nothing has changed: Fisher's exact test, one-sided."""
    passes, fails = total([before, now])
    tries = sum(now)
    orders = _log_choose(passes + fails, tries)
    return sum(
        math.exp(_log_choose(fails, failed) + _log_choose(passes, tries - failed) - orders)
        for failed in range(now[1], min(fails, tries) + 1)
    )


def _log_choose(size: int, chosen: int) -> float:
    return math.lgamma(size + 1) - math.lgamma(chosen + 1) - math.lgamma(size - chosen + 1)
