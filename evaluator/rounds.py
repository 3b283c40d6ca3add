"""Between the gate and the scheduler: passes the one's requests on, and logs the other's further tries."""

from collections.abc import Callable

from evaluator.analysis.gate import Gate
from evaluator.core.events import CaseKey, ExtraTry, Fault, Run
from evaluator.core.secrets import Redactor
from evaluator.runner.log_writer import LogWriter
from evaluator.runner.plan_model import Plan
from evaluator.runner.scheduler import Requests

_OTHER_SCORER = Fault(
    kind="scorer", message="This try had another scorer than the first. Give both one judge."
)


class Rounds:
    def __init__(
        self, baseline: Run | None, plan: Plan, log: LogWriter, on_round: Callable[[int], None]
    ) -> None:
        self._baseline, self._log, self._on_round = baseline, log, on_round
        # The gate knows a case as the log has it, where a secret in its id is masked.
        mask = Redactor(plan.source.secrets).identifier
        keys = ((suite.spec.name, case.id) for suite in plan.suites for case in suite.cases)
        self._logged = {key: (mask(key[0]), mask(key[1])) for key in keys} if baseline else {}

    def requests(self) -> Requests:
        if self._baseline is None:
            return {}
        wanted = Gate(self._log.run(), self._baseline).requests()
        requests = {key: wanted[logged] for key, logged in self._logged.items() if logged in wanted}
        if requests:
            self._on_round(len(requests))
        return requests

    def record(self, key: CaseKey, extra: ExtraTry) -> None:
        key, extra = self._logged[key], self._log.masked(extra)
        if extra.scored_otherwise(self._log.cases[key]):  # A merge may lack the shards' judge.
            extra = extra.model_copy(update={"status": "errored", "fault": _OTHER_SCORER})
        self._log.add_try(key, extra)
