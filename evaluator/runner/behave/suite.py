"""A suite whose scenarios use a project's own steps or hooks. behave runs each on a thread of its own."""

import asyncio
import contextlib
import contextvars
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import groupby
from typing import Any, TypeVar

from evaluator.checks.custom import too_slow
from evaluator.core.cases import Case
from evaluator.core.process import stop_thread
from evaluator.log.events import Fault
from evaluator.runner.behave.bridge import Bridge
from evaluator.runner.behave.scope import ScenarioScope, Scope
from evaluator.runner.dialogue import Dialogue
from evaluator.runner.interpreter import AskCases, Suite
from evaluator.spec.model import SuiteSpec
from evaluator.suites.gherkin.features import Scenario
from evaluator.suites.steps import SuiteRules

# How long tear-down hooks get once the run has been cancelled.
TEAR_DOWN_SECONDS = 2.0

Result = TypeVar("Result")


class BehaveSuite(Suite):
    has_users_code = True

    def __init__(self, scenarios: list[Scenario], spec: SuiteSpec, rules: SuiteRules) -> None:
        super().__init__([scenario.case for scenario in scenarios])
        self.may_add_checks = any(scenario.code.nests_steps for scenario in scenarios)
        self._spec, self._rules = spec, rules
        self._scenarios = {scenario.case.id: scenario for scenario in scenarios}
        self._scopes: dict[str, Scope] = {}
        self._faults: list[Fault] = []
        self._threads: ThreadPoolExecutor | None = None

    async def run(self, cases: Sequence[Case], ask: AskCases, concurrency: int) -> list[Fault]:
        self._threads, self._concurrency = ThreadPoolExecutor(concurrency, "scenario"), concurrency
        try:
            for code in dict.fromkeys(scenario.code for scenario in self._scenarios.values()):
                if own := [case for case in cases if self._scenarios[case.id].code is code]:
                    with code.importable():
                        await self._run_level(Scope(code), None, own, ask)
        finally:
            self._threads.shutdown(wait=False, cancel_futures=True)
        return self._faults

    async def perform(self, case: Case, dialogue: Dialogue) -> None:
        scenario = self._scenarios[case.id]
        if not scenario.needs_behave:
            await super().perform(case, dialogue)
            return
        bridge = Bridge(dialogue, self._spec, self._rules)
        try:
            async with bridge.deadline:
                await self._in_thread(ScenarioScope(self._scopes[case.id], scenario, bridge).run_scenario)
        except TimeoutError:
            bridge.abandon()
            name, thread = bridge.timed_step or ("", None)
            dialogue.stop("step", too_slow(f"The step `{name}`", dialogue.checker.timeout))
            if thread:
                stop_thread(thread)
            # The step may never give its thread back.
            self._threads = ThreadPoolExecutor(self._concurrency, "scenario")
            return
        except asyncio.CancelledError:
            bridge.abandon()
            raise
        if not dialogue.skipped:
            await bridge.finish()

    async def _run_level(self, scope: Scope, container: Any, cases: list[Case], ask: AskCases) -> None:
        """Runs the scenarios of the whole run (None), a feature or a rule between that level's hooks."""
        await self._in_thread(scope.enter, container)
        try:
            await self._run_inside(scope, container, cases, ask)
        finally:
            task = asyncio.current_task()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(TEAR_DOWN_SECONDS if task and task.cancelling() else None):
                    self._faults += await self._in_thread(scope.leave, container)

    async def _run_inside(self, scope: Scope, container: Any, cases: list[Case], ask: AskCases) -> None:
        """Features and rules run one after another only where a hook could prepare something for one."""
        level = "feature" if container is None else "rule" if container.type == "feature" else None
        hooks = {name.partition("_")[2] for name in scope.hooks}
        hooked = level and hooks & {level, "rule", "tag"}

        def child(case: Case) -> Any:
            return getattr(self._scenarios[case.id], level) if level and hooked else None

        for _, members in groupby(cases, key=lambda case: id(child(case))):
            group = list(members)
            if inner := child(group[0]):
                await self._run_level(Scope(scope.code, scope), inner, group, ask)
            else:
                self._scopes |= {case.id: scope for case in group}
                await ask(group)

    async def _in_thread(self, work: Callable[..., Result], *args: Any) -> Result:
        in_context = partial(contextvars.copy_context().run, work, *args)  # It holds the spec's plugins.
        return await asyncio.get_running_loop().run_in_executor(self._threads, in_context)
