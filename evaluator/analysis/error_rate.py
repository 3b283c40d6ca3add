"""Whether the bot errors more often than it did, although retries may have got every answer in the end."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from evaluator.analysis.noise import MIN_DROP
from evaluator.analysis.odds import Tally, chance_of_fall, total
from evaluator.log.events import CaseEnd, Try

# The chance below which a rise is clear, and that below which it is worth another round of all cases.
RISK, DOUBT = 0.001, 0.2
MAX_ROUNDS = 3
# A base branch that has never errored counts as having answered at least this many tries.
CLEAN_TRIES = 30
# Errors in most of the cases, and in at least this many, are more than a short outage hits.
MANY_CASES = 10


class Rise(NamedTuple):
    clear: bool
    # Whether another round could show it to be clear, or to have been a short outage.
    doubtful: bool


def attempts(tries: Iterable[Try]) -> Tally:
    """Those that went through and those that errored, retried ones included."""
    asked = [attempt for attempt in tries if attempt.status != "skipped" and not attempt.unasked]
    answered = sum(attempt.answered for attempt in asked)
    return answered, len(asked) - answered + sum(attempt.retried_errors for attempt in asked)


def find_rise(cases: Sequence[CaseEnd], before: Tally, rounds: int) -> Rise:
    """`rounds` is how often all cases were asked again. Errors that those do not repeat were an outage."""
    each = [attempts(case.counted_tries) for case in cases]
    first = total(each)
    if first[1] < 2:
        return Rise(clear=False, doubtful=False)
    later = attempts(attempt for case in cases for attempt in case.confirming_tries[:rounds])
    now, before = total([first, later]), before if before[1] else (max(before[0], CLEAN_TRIES), 0)
    hit = sum(errors > 0 for _, errors in each)
    widespread = hit >= MANY_CASES and 2 * hit > len(cases)
    usual = _share(before)
    over = rounds > 0 and not widespread and _share(later) - usual < (_share(first) - usual) / 4
    chance = 1 if over or _share(now) - usual < MIN_DROP else chance_of_fall(before, now)
    settled = chance <= RISK and (widespread or rounds > 0)
    return Rise(clear=chance <= RISK, doubtful=chance <= DOUBT and not settled and rounds < MAX_ROUNDS)


def is_frequent(cases: Sequence[CaseEnd]) -> bool:
    """Whether the errors would be a clear rise from none."""
    return find_rise(cases, (len(cases), 0), rounds=0).clear


def _share(counts: Tally) -> float:
    return counts[1] / max(1, sum(counts))
