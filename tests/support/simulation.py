"""Runs of a bot that exists only as its checks' results. The gate, its requests and the history are real."""

from dataclasses import dataclass, field, replace

from evaluator.analysis.asking import RerunPlanner
from evaluator.analysis.summary import Baseline, analyse
from evaluator.log.events import (
    CaseEnd,
    CheckResult,
    ExtraTry,
    Origin,
    Run,
    RunEnd,
    RunStart,
    SuiteInfo,
    Turn,
)


@dataclass
class Case:
    """`says` gives the words of each next answer. It must have all of `needs`, and none of `forbids`."""

    says: object = "fact"
    needs: tuple = ("fact",)
    forbids: tuple = ("secret",)
    marks: dict = field(default_factory=dict)

    def ask(self, kind):
        words = (self.says() if callable(self.says) else self.says).split()
        wrong = {
            "contains_all": (self.needs, [word for word in self.needs if word not in words]),
            "not_contains": (self.forbids, [word for word in self.forbids if word in words]),
        }
        checks = [
            CheckResult(
                name=name,
                expected=[*items],
                failed_items=bad,
                status="failed" if bad else "passed",
                score=float(not bad),
            )
            for name, (items, bad) in wrong.items()
        ]
        status = "failed" if any(check.failed_items for check in checks) else "passed"
        return ExtraTry(
            kind=kind, status=status, turns=[Turn(question="Q", answer=" ".join(words), checks=checks)]
        )


class Repository:
    """Change `cases`, and then push or open a pull request. Each gives the run's analysis."""

    def __init__(self, size=4):
        self.cases = {name: Case() for name in ["a", *(f"c{number}" for number in range(1, size))]}
        self.baseline = None

    def push(self, *, warm_up=True, **settings):
        analysis = self._run(Origin(event="push"), warm_up=warm_up, **settings)
        self.baseline = replace(analysis.run, history=analysis.history)
        return analysis

    def pull_request(self, **settings):
        return self._run(Origin(event="pull_request", pull_request=1), **settings)

    def _run(self, origin, **settings):
        suites = [SuiteInfo(name="s", cases=len(self.cases))]
        start = RunStart(**{"regression": "fail"} | settings, origin=origin, suites=suites)
        ended = {}
        for name, case in self.cases.items():
            first = case.ask("repeat")
            identity = {
                "suite": "s",
                "id": name,
                "asks": name,
                "fingerprint": f"{name}{case.needs}{case.forbids}",
            }
            ended[name] = CaseEnd(**identity | case.marks, status=first.status, turns=first.turns)
        run = Run(start, [*ended.values()], RunEnd())
        planner = RerunPlanner(run, self.baseline)
        while further := planner.next_round():
            for (_, name), tries in further.tries.items():
                for _ in range(tries):
                    ended[name].tries.append(self.cases[name].ask(further.kind))
                    if not planner.record(ended[name]):
                        break
        return analyse(run, Baseline(self.baseline))
