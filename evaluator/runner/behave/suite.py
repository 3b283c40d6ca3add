"""A suite of scenarios. behave runs those with users' own steps or hooks, each on a thread of its own."""

import asyncio
import contextlib
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar

from evaluator.checks.custom import too_slow
from evaluator.core.cases import Case
from evaluator.core.errors import InputError, Problem
from evaluator.core.process import stop_thread
from evaluator.log.events import Fault
from evaluator.runner.behave.bridge import Bridge
from evaluator.runner.behave.scope import ScenarioScope, Scope
from evaluator.runner.dialogue import Dialogue
from evaluator.runner.interpreter import run_steps
from evaluator.runner.suite import Play
from evaluator.spec.loader import StepAlias
from evaluator.spec.model import SuiteSpec
from evaluator.suites.gherkin.aliases import Aliases
from evaluator.suites.gherkin.features import OPTIONAL, FeatureReader, Script
from evaluator.suites.gherkin.user_code import UserCode, home_of
from evaluator.suites.gherkin.vocabulary import Vocabulary, validate_aliases
from evaluator.suites.steps import SuiteRules

# How long tear-down hooks get once the run has been cancelled.
GRACE = 2.0

Result = TypeVar("Result")


class GherkinSuite:
    def __init__(
        self,
        files: list[Path],
        spec_folder: Path,
        spec: SuiteSpec,
        rules: SuiteRules,
        placeholders: Collection[str],
        judged: bool,
        aliases: Sequence[StepAlias],
    ) -> None:
        self._spec, self._rules = spec, rules
        homes = {file: home_of(file, spec_folder) for file in files}
        self._codes = {home: UserCode(home, spec_folder) for home in dict.fromkeys(homes.values())}
        own_words = Aliases(aliases)
        vocabularies = {
            home: Vocabulary(code, own_words, judged=judged, has_page=rules.has_page)
            for home, code in self._codes.items()
        }
        validate_aliases(own_words, list(vocabularies.values()))
        scripts: list[Script] = []
        problems: list[Problem] = []
        for file, home in homes.items():
            try:
                scripts += FeatureReader(file, vocabularies[home], spec, rules, placeholders).scripts()
            except InputError as error:
                problems += error.problems
        if problems:
            raise InputError(*problems)
        self.cases = [script.case for script in scripts]
        self.open_ended = any(code.nests_steps for code in self._codes.values())
        self.has_users_code = any(code.hooks or code.definitions for code in self._codes.values())
        self._scripts = {script.case.id: script for script in scripts}
        self._scopes: dict[str, Scope] = {}
        self._faults: list[Fault] = []
        self._threads: ThreadPoolExecutor | None = None

    async def run(self, cases: Sequence[Case], play: Play, concurrency: int) -> list[Fault]:
        self._threads, self._concurrency = ThreadPoolExecutor(concurrency, "scenario"), concurrency
        try:
            for code in self._codes.values():
                own = (case for case in cases if self._scripts[case.id].code is code)
                # The plan may have added to a case since it was read.
                if scripts := [replace(self._scripts[case.id], case=case) for case in own]:
                    with code.importable():
                        await self._run_level(Scope(code), None, scripts, play)
        finally:
            self._threads.shutdown(wait=False, cancel_futures=True)
        return self._faults

    async def perform(self, case: Case, dialogue: Dialogue) -> None:
        script = self._scripts[case.id]
        dialogue.optional = OPTIONAL in case.tags
        if not script.needs_behave:
            await run_steps(case.steps, dialogue)
            return
        bridge = Bridge(dialogue, self._spec, self._rules)
        try:
            async with bridge.deadline:
                await self._in_thread(ScenarioScope(self._scopes[case.id], script, bridge).play)
        except TimeoutError:
            bridge.abandon()
            name, thread = bridge.checking or ("", None)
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

    async def _run_level(self, scope: Scope, container: Any, scripts: list[Script], play: Play) -> None:
        """Play the scenarios of the whole run (None), a feature or a rule between that level's hooks."""
        await self._in_thread(scope.enter, container)
        try:
            await self._play_within(scope, container, scripts, play)
        finally:
            task = asyncio.current_task()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(GRACE if task and task.cancelling() else None):
                    self._faults += await self._in_thread(scope.leave, container)

    async def _play_within(self, scope: Scope, container: Any, scripts: list[Script], play: Play) -> None:
        """Features and rules take turns only where hooks could set something up for one of them."""
        level = "feature" if container is None else "rule" if container.type == "feature" else None
        hooks = {name.partition("_")[2] for name in scope.hooks}
        hooked = level and hooks & {level, "rule", "tag"}
        inner = {script.case.id: getattr(script, level) if level and hooked else None for script in scripts}
        for _, members in groupby(scripts, key=lambda script: id(inner[script.case.id])):
            group = list(members)
            if part := inner[group[0].case.id]:
                await self._run_level(Scope(scope.code, scope), part, group, play)
            else:
                self._scopes |= {script.case.id: scope for script in group}
                await play([script.case for script in group])

    async def _in_thread(self, work: Callable[..., Result], *args: Any) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work, *args)
