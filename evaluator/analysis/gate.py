"""A run against its baseline: the cases that changed and the scores that fell."""

from collections.abc import Sequence
from functools import cached_property

from evaluator.analysis.comparison import Changes, Trial, classify
from evaluator.analysis.error_rate import Rise, attempts, find_rise
from evaluator.analysis.history import extended, history_of, trials_of
from evaluator.analysis.metrics import Metric, Pair, measure, metric_names
from evaluator.analysis.noise import risk_of
from evaluator.analysis.odds import Tally, total
from evaluator.analysis.shifts import Look, looks, rounds_made, runs_since_move
from evaluator.checks.library import is_graded
from evaluator.core.metrics import ERROR_RATE, PASS_RATE
from evaluator.log.events import CaseEnd, History, Run


class Gate:
    def __init__(self, run: Run, baseline: Run | None, trials: Sequence[Trial] | None = None) -> None:
        """`trials` take the place of the run's cases, which have had further tries since."""
        self._run, self._baseline = run, baseline
        self.past = history_of(baseline) if baseline else None
        self.trials = trials_of(run, baseline, self.past) if trials is None else trials
        self._runs = self.past.runs if self.past else []

    @property
    def _cases(self) -> list[CaseEnd]:
        return [trial.case for trial in self.trials]

    @property
    def pairs(self) -> list[Pair]:
        return [pair for trial in self.trials if (pair := trial.comparable)]

    @cached_property
    def changes(self) -> Changes:
        present = {case.key for trial in self.trials for case in (trial.case, trial.old) if case}
        earlier = self._baseline.cases if self._baseline and not self._run.partial else []
        return classify(self.trials, [case.label for case in earlier if case.key not in present])

    @property
    def new_failures(self) -> list[str]:
        """The cases with a new or edited check that is confirmed to fail."""
        return [trial.case.label for trial in self.trials if trial.change == "new_failure"]

    @property
    def undecided(self) -> list[str]:
        """The failures that further tries could confirm, had there been a budget, a spec and answers."""
        return [trial.case.label for trial in self.trials if trial.undecided]

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        metrics = measure(self._cases, self.pairs, self._runs)
        for name, (shift, _) in self._looks.items():
            metrics[name].recent = shift
            if metrics[name].judgement == "within noise":
                metrics[name].judgement = shift.judgement
        if self._errors.clear:
            metrics[ERROR_RATE].judgement = "worse"
        return metrics

    @cached_property
    def worse(self) -> list[str]:
        """The scores that are confirmed to be worse. Errors lower the pass rate, but count only as errors."""
        errors = any(attempt.status == "errored" for case in self._cases for attempt in case.counted_tries)
        fallen = [
            name
            for name, (shift, _) in self._looks.items()
            if (shift if errors and name == PASS_RATE else self.metrics[name]).judgement == "worse"
        ]
        return fallen + [ERROR_RATE] * self._errors.clear

    @property
    def in_doubt(self) -> list[str]:
        """The scores that look worse, and that another round of all cases could decide on."""
        names = [name for name, look in self._looks.items() if look.doubtful]
        names += [ERROR_RATE] * self._errors.doubtful
        return [] if not names or self.changes.broke or set(self.worse) - {ERROR_RATE} else names

    @property
    def history(self) -> History:
        """The baseline's, with this run."""
        return extended(self._run, self.trials, self.past, self.metrics)

    @cached_property
    def _looks(self) -> dict[str, Look]:
        if self._baseline is None:
            return {}
        names = metric_names(self._cases)
        risks = {name: risk_of(name, len(names)) for name in names if name == PASS_RATE or is_graded(name)}
        return looks(self.trials, self._runs, risks, self._run.start.repeat)

    @cached_property
    def _errors(self) -> Rise:
        """Past `max_errors` the run is not evaluated, which is no regression."""
        cases = self._cases
        if (
            self._baseline is None
            or sum(case.status == "errored" for case in cases) > self._run.start.max_errors
        ):
            return Rise(clear=False, doubtful=False)
        return find_rise(cases, self._usual_errors(self._baseline), rounds_made(self.trials))

    def _usual_errors(self, baseline: Run) -> Tally:
        if not baseline.complete:
            return 0, 0
        recent = self._runs[-runs_since_move(ERROR_RATE, self._runs) :]
        known = [run.attempts for run in recent if run.attempts]
        return total(known or (attempts(case.all_tries) for case in baseline.cases if case.answered))
