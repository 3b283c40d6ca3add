"""Each case's course over several runs: whether it broke, was fixed or is flaky."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import Literal, NamedTuple

from evaluator.analysis.metrics import observe
from evaluator.analysis.odds import FIX_TRIES, Tally, lapse, odds, odds_needed, tally, total, wavers
from evaluator.analysis.review.groups import average
from evaluator.core.events import CaseEnd, CaseHistory, CaseKey, Record, Run, Status
from evaluator.core.metrics import PASS_RATE

Kind = Literal[
    "regression", "fix", "flaky", "still_failing", "errored", "edited", "rescored", "new", "removed"
]
# "edited" and "rescored" stand for a result that cannot be compared with the last one.
Mark = Status | Literal["absent", "edited", "rescored"]


class Course(Record):
    case: str
    title: str
    priority: str | None
    # One for each run.
    results: list[Mark]
    # The run, from 1, since which the case has had its last result.
    since: int
    # For a regression: whether the gate confirmed it, or it failed more tries than chance explains.
    # For a fix: whether it has passed as many tries as the gate asks for.
    confirmed: bool = False


class Result(NamedTuple):
    run: int
    case: CaseEnd
    history: CaseHistory | None


@dataclass(frozen=True)
class Track:
    """One case in every run that has it."""

    results: list[Result]

    @property
    def last(self) -> Result:
        return self.results[-1]

    def mark(self, result: Result) -> Mark:
        if result.case.fingerprint != self.last.case.fingerprint:
            return "edited"
        scored = next((one.case for one in reversed(self.results) if one.case.answered), self.last.case)
        return "rescored" if result.case.scored_otherwise(scored) else result.case.status

    @property
    def answered(self) -> list[Result]:
        return [one for one in self.results if self.mark(one) in {"passed", "failed"}]


def tracks(runs: Sequence[Run]) -> list[Track]:
    found: dict[CaseKey, Track] = {case.key: Track([]) for run in reversed(runs) for case in run.cases}
    for index, run in enumerate(runs):
        histories = {one.identity: one for one in run.history.cases} if run.history else {}
        for case in run.cases:
            found[case.key].results.append(Result(index, case, histories.get(case.identity)))
    return list(found.values())


def courses(runs: Sequence[Run], found: Sequence[Track]) -> Iterator[tuple[Kind, Course]]:
    """A case that always passed has none."""
    for track in found:
        case, marks = track.last.case, {one.run: track.mark(one) for one in track.results}
        before, streak = _split(track.answered)
        confirmed = bool(before) and _confirmed(before, streak, len(found))
        if track.last.run < len(runs) - 1:
            kind: Kind | None = "removed" if not runs[-1].partial else None
        else:
            kind = _kind(track, before, streak, confirmed)
        if kind:
            course = Course(
                case=case.label,
                title=case.heading,
                priority=case.priority,
                results=[marks.get(index, "absent") for index in range(len(runs))],
                since=(streak[0] if streak and case.answered else track.last).run + 1,
                confirmed=_since(streak)[0] >= FIX_TRIES
                if kind == "fix"
                else kind == "regression" and confirmed,
            )
            yield kind, course


def _split(answered: list[Result]) -> tuple[list[Result], list[Result]]:
    """The results before the last change, and those since."""
    changes = [index for index, (a, b) in enumerate(pairwise(answered), 1) if a.case.status != b.case.status]
    turn = max(changes, default=0)
    return answered[:turn], answered[turn:]


def _tallies(results: list[Result]) -> list[Tally]:
    """With the runs before the first one, where its log tells of them."""
    earlier = results[0].history.tries[:-1] if results and results[0].history else []
    return [*earlier, *(tally(one.case) for one in results)]


def _since(streak: list[Result]) -> Tally:
    return total(tally(one.case) for one in streak)


def _confirmed(before: list[Result], streak: list[Result], cases: int) -> bool:
    if streak[-1].case.status != "failed":
        return False
    gate = any(one.history and one.history.broken for one in streak)
    return gate or odds(_tallies(before), _since(streak)) >= odds_needed(cases, 1)


def _kind(track: Track, before: list[Result], streak: list[Result], confirmed: bool) -> Kind | None:
    case, history = track.last.case, track.last.history
    if not case.answered:
        return "errored" if case.status == "errored" else None
    if confirmed:
        return "regression"
    mixed = any(all(tally(one.case)) for one in streak)
    if before and case.status == "failed":
        # The last log may tell of runs between those that are compared.
        flaky = wavers(_tallies([*before, *streak])) or (history and wavers(history.tries))
        return "flaky" if flaky else "regression"
    if before:
        earlier, broken = _tallies(before), before[-1].history and before[-1].history.broken
        was_down = broken or lapse(earlier) >= FIX_TRIES or not total(earlier)[0]
        return "fix" if was_down and not mixed else "flaky"
    if mixed:
        return "flaky"
    if len(streak) > 1:
        return "still_failing" if case.status == "failed" else None
    marks = {track.mark(one) for one in track.results}
    return "rescored" if "rescored" in marks else "edited" if "edited" in marks else "new"


def flip_rate(found: Sequence[Track]) -> float | None:
    """The chance that a case's result differs from its result one run earlier. Errors are left out."""
    rates = []
    for track in found:
        shares = [[observe(PASS_RATE, one.case)[""][0] for one in pair] for pair in pairwise(track.answered)]
        if shares:
            rates.append(fmean(one * (1 - other) + other * (1 - one) for one, other in shares))
    return average(rates)


def stability(flips: float) -> int:
    """10 if no result ever changed, and 1 if results change as often as a tossed coin."""
    return max(1, 10 - math.ceil(18 * flips))
