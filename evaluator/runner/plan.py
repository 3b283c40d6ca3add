"""The cases that will run, each with its suite and its bot."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from evaluator.checks.library import is_scored, learns
from evaluator.checks.routing import runs_on_page
from evaluator.core.cases import Case, Expectation, PlannedCheck, Usual
from evaluator.core.text import digest
from evaluator.log.events import Branding, CaseEnd, CaseKey, Shard, SuiteInfo, Threshold
from evaluator.runner.interpreter import Suite
from evaluator.runner.selection import in_shard
from evaluator.spec.loader import SpecFile
from evaluator.spec.model import RunSettings, SuiteSpec
from evaluator.targets.base import TargetConfig


@dataclass(frozen=True)
class SuitePlan:
    # The suite's position in the spec.
    index: int
    spec: SuiteSpec
    target: TargetConfig
    suite: Suite
    cases: list[Case]

    @property
    def runnable(self) -> list[Case]:
        return [case for case in self.cases if not case.skip]

    @property
    def needs(self) -> Iterator[PlannedCheck]:
        return (need for case in self.runnable for need in case.needs)

    @property
    def for_scorers(self) -> Iterator[Expectation]:
        evidence = self.target.evidence
        return (need.expectation for need in self.needs if not runs_on_page(need.expectation, evidence))

    @property
    def checks(self) -> set[str]:
        return {need.check for need in self.needs}

    @property
    def info(self) -> SuiteInfo:
        kind = "gherkin" if self.spec.gherkin else "fixtures"
        return SuiteInfo(
            name=self.spec.name,
            kind=f"{kind}, {self.target.variant}" if self.target.variant else kind,
            target=self.target.label,
            cases=len(self.cases),
            skip_checks=self.spec.skip_checks,
            untried_preset=self.target.untried_preset,
        )

    @property
    def may_wait_for_scores(self) -> bool:
        return any(is_scored(name) or learns(name) for name in self.checks)

    @property
    def runs_alone(self) -> bool:
        """Its own code or its browser could disturb another suite's answers and timings."""
        return bool(self.suite.has_users_code or self.target.has_page or self.spec.concurrency)

    def concurrency(self, overall: int) -> int:
        return min(overall, self.spec.concurrency or self.target.default_concurrency or overall)


@dataclass(frozen=True)
class Plan:
    source: SpecFile
    suites: list[SuitePlan]
    thresholds: list[Threshold]
    settings: RunSettings
    # The flags that left cases out, if any did.
    filter: str | None
    # These two describe the whole run, also where only a shard or the rest of it is asked.
    all_suites: list[SuiteInfo]
    order: dict[CaseKey, int]
    branding: Branding
    font: Path | None
    shard: Shard | None = None

    @property
    def size(self) -> int:
        return sum(len(suite.cases) for suite in self.suites)

    @property
    def scores(self) -> int:
        """How many scores the first tries and the repeats need."""
        scored = sum(is_scored(own.check) for suite in self.suites for own in suite.for_scorers)
        learnt = sum(len(case.usual) for suite in self.suites for case in suite.runnable)
        return (scored + learnt) * self.settings.repeat

    @property
    def has_users_code(self) -> bool:
        return bool(self.source.plugins.modules) or any(suite.suite.has_users_code for suite in self.suites)

    def logged_key(self, suite: str, case: Case) -> CaseKey:
        """The case's key in a log, where a secret in the suite's name or the case's id is masked."""
        mask = self.source.redact.identifier
        return mask(suite), mask(case.id)

    def as_logged(self) -> dict[CaseKey, tuple[str, Case]]:
        """Each case with its suite's name, by its key in a log."""
        cases = ((suite.spec.name, case) for suite in self.suites for case in suite.cases)
        return {self.logged_key(suite, case): (suite, case) for suite, case in cases}

    def select(self, keep: Callable[[str, Case], bool]) -> "Plan":
        """The plan with only the cases that `keep` accepts. It is given the suite's name and the case."""
        suites = (
            replace(suite, cases=[case for case in suite.cases if keep(suite.spec.name, case)])
            for suite in self.suites
        )
        return replace(self, suites=[suite for suite in suites if suite.cases])

    def with_usual(self, usual: Mapping[CaseKey, Mapping[int, Usual]]) -> "Plan":
        """The plan with what `same_facts` has learnt for each case, by its key in a log."""

        def knowing(suite: SuitePlan) -> SuitePlan:
            known = (usual.get(self.logged_key(suite.spec.name, case), {}) for case in suite.cases)
            return replace(
                suite, cases=[replace(case, usual=own) for case, own in zip(suite.cases, known, strict=True)]
            )

        return replace(self, suites=[*map(knowing, self.suites)])

    def without(self, finished: Iterable[CaseEnd]) -> "Plan":
        positions = {case.order for case in finished}
        return self.select(lambda suite, case: self.order[suite, case.id] not in positions)

    def drop_cases(self) -> None:
        """Once they have been asked, so that the analysis can use their memory."""
        self.order.clear()
        for suite in self.suites:
            suite.cases.clear()
            suite.suite.cases.clear()

    def sharded(self, shard: Shard) -> "Plan":
        part = self.select(lambda suite, case: in_shard(shard, suite, case))
        cases = [
            [
                (case.id, case.fingerprint, case.skip, case.priority, bool(case.known_failure))
                for case in suite.cases
            ]
            for suite in self.suites
        ]
        counts = self.settings.model_dump(include={"max_errors", "repeat", "confirm", "confirm_budget"})
        gate = [self.thresholds, self.source.spec.regression, counts]
        plan = digest([[info.name for info in self.all_suites], cases, gate])
        return replace(part, shard=shard.model_copy(update={"cases": part.size, "plan": plan}))
