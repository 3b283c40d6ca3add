"""The spec's bot without its cases, for the commands that bring their own questions."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from evaluator.core.cases import Case
from evaluator.core.errors import InputError, suggest
from evaluator.core.events import Branding
from evaluator.core.extras import missing_extra
from evaluator.runner.plan import Bot, Plan, SuitePlan
from evaluator.runner.suite import FixtureSuite
from evaluator.spec.loader import SpecFile, load_spec
from evaluator.spec.model import RunSettings, SuiteSpec
from evaluator.spec.targets import load_target


@dataclass(frozen=True)
class BareBot:
    source: SpecFile
    # A suite that asks this bot.
    suite: SuiteSpec
    target: Bot

    def plan(self, cases: list[Case], settings: RunSettings) -> Plan:
        spec = self.suite.model_copy(update={"gherkin": []})
        suite = SuitePlan(0, spec, self.target, FixtureSuite(cases), cases)
        order = {(spec.name, case.id): position for position, case in enumerate(cases)}
        return Plan(self.source, [suite], [], settings, None, [suite.info], order, Branding(), None)


def load_bot(path: Path, environ: Mapping[str, str], suite: str | None) -> BareBot:
    """That of the suite, if one is named; else the spec's `target`, or its first suite's."""
    source = load_spec(path, environ, only_bot=True)
    spec, names = source.spec, [one.name for one in source.spec.suites]
    if suite is not None and suite not in names:
        raise InputError.at(source.place("suites"), f"has no suite `{suite}`. {suggest(suite, names)}")
    index = names.index(suite) if suite else 0
    chosen = spec.suites[index]
    if spec.target and not suite:
        chosen = chosen.model_copy(update={"target": None, "browser": None, "concurrency": None})
    if chosen.browser:
        if remedy := missing_extra("browser"):
            raise InputError.at(source.place("suites", index, "browser"), f"`browser` {remedy}")
        return BareBot(source, chosen, chosen.browser)
    config, keys = (chosen.target, ("suites", index)) if chosen.target else (spec.target, ())
    assert config
    return BareBot(
        source, chosen, load_target(config, source.path.parent, partial(source.place, *keys, "target"))
    )
