"""A run against its baseline: the cases that changed and the scores that fell."""

from collections.abc import Sequence
from functools import cached_property

from evaluator.analysis import recent
from evaluator.analysis.comparison import CaseComparison, Changes, list_changes
from evaluator.analysis.history import compare_cases, extend_history, history_of, keys_present
from evaluator.analysis.metrics import Metric, Pair, count, count_attempts, measure, metric_names
from evaluator.analysis.stats import Tally, alpha_for, total
from evaluator.checks.library import is_scored
from evaluator.core.metrics import ERROR_RATE, PASS_RATE
from evaluator.log.events import History, Run


class Gate:
    def __init__(
        self, run: Run, baseline: Run | None, comparisons: Sequence[CaseComparison] | None = None
    ) -> None:
        """Give `comparisons` if the cases have had extra tries that `run` does not hold."""
        self._run, self._baseline = run, baseline
        self._history = history_of(baseline) if baseline else None
        self.comparisons = compare_cases(run, baseline, self._history) if comparisons is None else comparisons
        self.past_runs = self._history.runs if self._history else []
        self._cases = [comparison.case for comparison in self.comparisons]

    @property
    def pairs(self) -> list[Pair]:
        return [comparison.pair for comparison in self.comparisons if comparison.pair]

    @cached_property
    def changes(self) -> Changes:
        present = keys_present(self.comparisons)
        earlier = self._baseline.cases if self._baseline and not self._run.partial else []
        return list_changes(self.comparisons, [case.label for case in earlier if case.key not in present])

    @property
    def new_failures(self) -> list[str]:
        """The cases with a new or edited check that is confirmed to fail."""
        return [
            comparison.case.label for comparison in self.comparisons if comparison.change == "new_failure"
        ]

    @property
    def undecided_cases(self) -> list[str]:
        """The cases with a failure that extra tries could still confirm."""
        return [comparison.case.label for comparison in self.comparisons if comparison.undecided]

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        metrics = measure(self._cases, self.pairs, self.past_runs)
        for name, test in self._score_tests.items():
            metrics[name].recent = test.change
            if metrics[name].judgement == "within noise":
                metrics[name].judgement = test.change.judgement
        if self._error_rate_test.rose:
            metrics[ERROR_RATE].judgement = "worse"
        return metrics

    @cached_property
    def worse(self) -> list[str]:
        """The scores that are confirmed to be worse."""
        # Errors lower the pass rate too. With any, only the test that leaves them out may call it worse.
        errors = any(attempt.status == "errored" for case in self._cases for attempt in case.counted_tries)
        fallen = [
            name
            for name, test in self._score_tests.items()
            if (test.change if errors and name == PASS_RATE else self.metrics[name]).judgement == "worse"
        ]
        return fallen + [ERROR_RATE] * self._error_rate_test.rose

    @property
    def undecided_scores(self) -> list[str]:
        """The scores that look worse and need another full round. None once a regression is confirmed."""
        names = [name for name, test in self._score_tests.items() if test.needs_round]
        names += [ERROR_RATE] * self._error_rate_test.needs_round
        return [] if not names or self.changes.broke or set(self.worse) - {ERROR_RATE} else names

    @property
    def history(self) -> History:
        """The baseline's history, with this run added."""
        return extend_history(self._history, self._run, self.comparisons, self.metrics)

    @cached_property
    def _score_tests(self) -> dict[str, recent.ScoreTest]:
        if self._baseline is None:
            return {}
        names = metric_names(self._cases)
        alphas = {name: alpha_for(name, len(names)) for name in names if name == PASS_RATE or is_scored(name)}
        return recent.check_scores(self.comparisons, self.past_runs, alphas, self._run.start.repeat)

    @cached_property
    def _error_rate_test(self) -> recent.ErrorRateTest:
        # With more than `max_errors`, the run could not be evaluated. That is an error, and no regression.
        if self._baseline is None or count(self._cases).errored > self._run.start.max_errors:
            return recent.ErrorRateTest()
        before = self._base_attempts(self._baseline)
        return recent.check_error_rate(self._cases, before, recent.full_rounds(self.comparisons))

    def _base_attempts(self, baseline: Run) -> Tally:
        if not baseline.complete:
            return Tally(0, 0)
        runs = self.past_runs[-recent.runs_since_change(ERROR_RATE, self.past_runs) :]
        logged = [run.attempts for run in runs if run.attempts]
        return total(logged or (count_attempts(case.all_tries) for case in baseline.cases if case.answered))
