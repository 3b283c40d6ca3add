"""Results by suite or by tag."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from statistics import fmean

from evaluator.analysis.metrics import Counts, count, counts_in, observe
from evaluator.core.metrics import PASS_RATE
from evaluator.log.events import CaseEnd, Record


class Group(Record):
    name: str
    counts: Counts
    # None where every case was skipped, or is a known failure.
    pass_rate: float | None
    mean_ms: float | None


def grouped(cases: Iterable[CaseEnd], names: Callable[[CaseEnd], Iterable[str]]) -> list[Group]:
    """The lowest pass rate first."""
    members = defaultdict(list)
    for case in cases:
        for name in dict.fromkeys(names(case)):
            members[name].append(case)
    groups = [
        Group(
            name=name,
            counts=count(own),
            pass_rate=average(
                rate
                for case in own
                if counts_in(PASS_RATE, case)
                for rate in observe(PASS_RATE, case).get("", ())
            ),
            mean_ms=average(case.duration_ms for case in own if case.status != "skipped"),
        )
        for name, own in members.items()
    ]
    return sorted(
        groups, key=lambda one: (2 if one.pass_rate is None else one.pass_rate, -one.counts.evaluated)
    )


def average(values: Iterable[float | None]) -> float | None:
    found = [value for value in values if value is not None]
    return round(fmean(found), 9) if found else None
