"""Runs of a bot that exists only as its checks' results. The gate, its requests and the history are real."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import cycle

from evaluator.analysis.reruns import RerunPlanner
from evaluator.analysis.summary import Baseline, analyse
from evaluator.log import events

# An answer that makes its try an error.
CRASH = "<crash>"
ANY_RATE = [events.Threshold(metric="pass_rate", min=0)]

_FAULT = events.Fault(kind="http_status", message="HTTP 500")


def by_turns(*answers):
    return cycle(answers).__next__


def changes(analysis):
    """The lists of changes that are not empty, with the cases' ids."""
    return {
        kind: [label.removeprefix("s/") for label in labels]
        for kind, labels in analysis.summary.changes
        if labels
    }


def tries(analysis):
    """How often each case was asked, by its id."""
    return {case.id: len(case.all_tries) for case in analysis.run.cases}


@dataclass
class Case:
    """`says` gives the words of each next answer. It must have all of `needs`, and none of `forbids`."""

    says: object = "fact"
    needs: tuple = ("fact",)
    forbids: tuple = ("secret",)
    # Further fields of its `CaseEnd`.
    marks: dict = field(default_factory=dict)
    # Gives the number of errors that each next try is retried after.
    retries: Callable[[], int] = lambda: 0
    scorer: str = "rule"
    skip: bool = False

    def ask(self, kind):
        words = (self.says() if callable(self.says) else self.says).split()
        if CRASH in words:
            return events.ExtraTry(
                kind=kind, status="errored", fault=_FAULT, turns=[events.Turn(question="Q")]
            )
        wrong = {
            "contains_all": (self.needs, [word for word in self.needs if word not in words]),
            "not_contains": (self.forbids, [word for word in self.forbids if word in words]),
        }
        checks = [
            events.CheckResult(
                name=name,
                expected=[*items],
                failed_items=bad,
                status="failed" if bad else "passed",
                score=float(not bad),
                reason=f"Wrong: {', '.join(bad)}." if bad else "",
                scorer=self.scorer if name == "contains_all" else "rule",
            )
            for name, (items, bad) in wrong.items()
        ]
        status = "failed" if any(check.failed_items for check in checks) else "passed"
        turn = events.Turn(question="Q", answer=" ".join(words), checks=checks, latency_ms=500)
        return events.ExtraTry(kind=kind, status=status, turns=[turn], retried=[_FAULT] * self.retries())

    def run(self, name, repeat):
        fingerprint = f"{name}{self.needs}{self.forbids}{self.marks.get('asks', '')}"
        fields = {"suite": "s", "id": name, "asks": name, "fingerprint": fingerprint} | self.marks
        if self.skip:
            return events.CaseEnd(**fields, status="skipped")
        first, *repeats = attempts = [self.ask("repeat") for _ in range(repeat)]
        [(status, _)] = Counter(attempt.status for attempt in attempts).most_common(1)
        return events.CaseEnd(
            **fields,
            status=status,
            first_status=first.status,
            turns=first.turns,
            fault=first.fault,
            retried=first.retried,
            tries=repeats,
            planned_checks=["contains_all", "not_contains"],
        )


class Repository:
    """Change `cases`, and then push or open a pull request. Each gives the run's analysis.

    Their keywords are fields of `RunStart`. `only` names the cases that a filter leaves.
    """

    def __init__(self, size=4):
        self.cases = {name: Case() for name in ["a", *(f"c{number}" for number in range(1, size))]}
        self.baseline = None

    def push(self, *, warm_up=True, **settings):
        analysis = self._run(events.Origin(event="push"), warm_up=warm_up, **settings)
        self.baseline = replace(analysis.run, history=analysis.history)
        return analysis

    def pull_request(self, **settings):
        return self._run(events.Origin(event="pull_request", pull_request=1), **settings)

    def _run(self, origin, only=None, **settings):
        names = only or self.cases
        suites = [events.SuiteInfo(name="s", cases=len(names))]
        defaults = {"regression": "fail", "filter": only and "--case"}
        start = events.RunStart(**defaults | settings, origin=origin, suites=suites)
        ended = {name: self.cases[name].run(name, start.repeat) for name in names}
        run = events.Run(start, [*ended.values()], events.RunEnd())
        planner = RerunPlanner(run, self.baseline)
        while further := planner.next_round():
            for (_, name), count in further.tries.items():
                for _ in range(count):
                    ended[name].tries.append(self.cases[name].ask(further.kind))
                    if not planner.record(ended[name]):
                        break
        return analyse(run, Baseline(self.baseline))
