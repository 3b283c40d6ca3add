"""Between the gate and the scheduler: passes the gate's requests on, and logs the further tries."""

from collections.abc import Callable
from functools import cached_property

from evaluator.analysis.asking import Asker
from evaluator.log.events import CaseKey, ExtraTry, Fault, Round, Run
from evaluator.log.writer import LogWriter
from evaluator.runner.plan_model import Plan

_OTHER_SCORER = Fault(
    kind="scorer", message="This try had another scorer than the first. Give both one judge."
)


class Rounds:
    def __init__(
        self, baseline: Run | None, plan: Plan, log: LogWriter, on_round: Callable[[Round], None]
    ) -> None:
        self._baseline, self._plan, self._log, self._on_round = baseline, plan, log, on_round

    @cached_property
    def _asker(self) -> Asker:
        """Made once every case has had its first try."""
        return Asker(self._log.run(), self._baseline)

    @cached_property
    def _logged(self) -> dict[CaseKey, CaseKey]:
        return {
            (suite, case.id): key for key, (suite, case) in self._plan.as_logged().items() if not case.skip
        }

    def next_round(self) -> Round | None:
        wanted = self._asker.next_round() if self._baseline or self._log.start.warm_up else None
        if wanted is None:
            return None
        tries = {key: wanted.tries[logged] for key, logged in self._logged.items() if logged in wanted.tries}
        if not tries:
            return None
        self._on_round(wanted)
        return Round(wanted.kind, tries)

    def record(self, key: CaseKey, extra: ExtraTry) -> bool:
        """Returns whether the case should be asked again in this round."""
        key, extra = self._logged[key], self._log.masked(extra)
        if extra.scored_otherwise(self._log.cases[key]):  # A merge may lack the shards' judge.
            extra = extra.model_copy(update={"status": "errored", "fault": _OTHER_SCORER})
        return self._asker.add(self._log.add_try(key, extra))
