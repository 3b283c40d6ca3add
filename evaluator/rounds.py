"""Between the gate and the scheduler: passes the one's requests on, and logs the other's further tries."""

from collections.abc import Callable

from evaluator.analysis.gate import Gate
from evaluator.core.events import CaseEnd, CaseKey, ExtraTry, Fault, Run, RunStart
from evaluator.core.secrets import Redactor
from evaluator.runner.log import LogWriter
from evaluator.runner.plan import Plan
from evaluator.runner.scheduler import Requests

_OTHER_SCORER = Fault(
    kind="scorer", message="This try had another scorer than the first. Give both one judge."
)


class Rounds:
    def __init__(
        self,
        start: RunStart,
        baseline: Run | None,
        plan: Plan,
        log: LogWriter,
        on_round: Callable[[int], None],
    ) -> None:
        self._start, self._baseline, self._log, self._on_round = start, baseline, log, on_round
        self._cases: dict[CaseKey, CaseEnd] = {}
        self._changed: set[CaseKey] = set()
        # The gate knows a case as the log has it, where a secret in its id is masked.
        mask = Redactor(plan.source.secrets).identifier
        keys = ((suite.spec.name, case.id) for suite in plan.suites for case in suite.cases)
        self._logged = {key: (mask(key[0]), mask(key[1])) for key in keys} if baseline else {}

    def add(self, *cases: CaseEnd) -> None:
        if self._baseline:
            self._cases.update((case.key, case) for case in cases)

    def requests(self) -> Requests:
        if self._baseline is None:
            return {}
        cases = sorted(self._cases.values(), key=lambda case: case.order)
        wanted = Gate(Run(self._start, cases, None), self._baseline).requests()
        requests = {key: wanted[logged] for key, logged in self._logged.items() if logged in wanted}
        if requests:
            self._on_round(len(requests))
        return requests

    def record(self, key: CaseKey, extra: ExtraTry) -> None:
        case, extra = self._cases[self._logged[key]], self._log.masked(extra)
        if extra.scored_otherwise(case):  # A merge may lack the shards' judge.
            extra = extra.model_copy(update={"status": "errored", "fault": _OTHER_SCORER})
        self._cases[case.key] = case.model_copy(update={"tries": [*case.tries, extra]})
        self._changed.add(case.key)

    def close(self) -> None:
        if self._changed:
            self._log.amend({key: self._cases[key] for key in self._changed})
        self._cases.clear()
