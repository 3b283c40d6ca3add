"""The spec's bot without its cases, for the commands that bring their own questions."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from evaluator.core.cases import Case
from evaluator.core.secrets import Redactor
from evaluator.log.events import Branding
from evaluator.runner.interpreter import Suite
from evaluator.runner.plan import Plan, SuitePlan
from evaluator.spec.loader import Purpose, SpecFile, load_spec
from evaluator.spec.model import RunSettings, SuiteSpec
from evaluator.targets.base import TargetConfig


@dataclass(frozen=True)
class StandaloneTarget:
    source: SpecFile
    # A suite that asks this bot.
    suite: SuiteSpec
    target: TargetConfig

    def plan(self, cases: list[Case], settings: RunSettings) -> Plan:
        spec = self.suite.model_copy(update={"gherkin": []})
        suite = SuitePlan(0, spec, self.target, Suite(cases), cases)
        order = {(spec.name, case.id): position for position, case in enumerate(cases)}
        return Plan(self.source, [suite], [], settings, None, [suite.info], order, Branding(), None)


def load_bot(path: Path, environ: Mapping[str, str], suite: str | None, redact: Redactor) -> StandaloneTarget:
    """The target of the named suite. Without a name: the spec's `target`, or else its first suite's."""
    source = load_spec(path, environ, redact, Purpose.ASK)
    if source.spec.target and not suite:
        return StandaloneTarget(source, SuiteSpec.model_construct(name="target"), source.target(None))
    index = source.suite_index(suite) if suite else 0
    return StandaloneTarget(source, source.spec.suites[index], source.target(index))
