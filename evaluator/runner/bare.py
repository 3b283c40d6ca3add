"""The spec's bot without its cases, for the commands that bring their own questions."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from evaluator.core.cases import Case
from evaluator.core.errors import InputError
from evaluator.core.extras import missing_extra
from evaluator.core.secrets import Redactor
from evaluator.log.events import Branding
from evaluator.runner.plan import suite_index, target_of
from evaluator.runner.plan_model import Bot, Plan, SuitePlan
from evaluator.runner.suite import FixtureSuite
from evaluator.spec.loader import Purpose, SpecFile, load_spec
from evaluator.spec.model import RunSettings, SuiteSpec


@dataclass(frozen=True)
class StandaloneTarget:
    source: SpecFile
    # A suite that asks this bot.
    suite: SuiteSpec
    target: Bot

    def plan(self, cases: list[Case], settings: RunSettings) -> Plan:
        spec = self.suite.model_copy(update={"gherkin": []})
        suite = SuitePlan(0, spec, self.target, FixtureSuite(cases), cases)
        order = {(spec.name, case.id): position for position, case in enumerate(cases)}
        return Plan(self.source, [suite], [], settings, None, [suite.info], order, Branding(), None)


def load_bot(path: Path, environ: Mapping[str, str], suite: str | None, redact: Redactor) -> StandaloneTarget:
    """That of the suite, if one is named; else the spec's `target`, or its first suite's."""
    source = load_spec(path, environ, redact, Purpose.ASK)
    index = 0 if suite is None else suite_index(source, suite)
    if source.spec.target and not suite:
        chosen = SuiteSpec.model_construct(name="target")
    else:
        chosen = source.spec.suites[index]
    if chosen.browser and (remedy := missing_extra("browser")):
        raise InputError.at(source.place("suites", index, "browser"), f"`browser` {remedy}")
    return StandaloneTarget(
        source, chosen, chosen.browser or target_of(source, index if chosen.target else None)
    )
