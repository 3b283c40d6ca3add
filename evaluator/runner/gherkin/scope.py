"""behave's runner, arranged so that many scenarios can run at once.

behave keeps one context and one parser for a whole run. Here each level (run, feature, rule,
scenario) has a runner of its own, whose context starts as a copy of the level above. That takes
private parts of `Context`, which is why behave is pinned.
"""

import copy
import inspect
import re
from functools import cache
from typing import Any

from behave.async_step import use_or_assign_event_loop
from behave.configuration import Configuration
from behave.matchers import Match
from behave.model import Scenario
from behave.model import Step as BehaveStep
from behave.parser import Parser
from behave.runner import Context, ModelRunner

from evaluator.core.cases import Reply
from evaluator.core.errors import InapplicableError, describe
from evaluator.core.events import ASSERTION, Fault, Status, Step
from evaluator.core.metrics import milliseconds
from evaluator.runner.gherkin import steps
from evaluator.runner.gherkin.bridge import Bot, Bridge, CheckFailedError
from evaluator.runner.gherkin.features import OPTIONAL, Script
from evaluator.runner.gherkin.user_code import UserCode
from evaluator.targets.browser.steps import masked

_STATUSES: dict[str, Status] = {
    "passed": "passed",
    "failed": "failed",
    "skipped": "skipped",
    "untested": "skipped",
}


@cache
def _configuration() -> Configuration:
    # Capturing swaps sys.stdout, which concurrent scenarios cannot share.
    switches = [
        "--no-capture",
        "--no-capture-stdout",
        "--no-capture-stderr",
        "--no-capture-log",
        "--no-capture-hooks",
    ]
    return Configuration(switches, load_config=False)


class Scope(ModelRunner):  # type: ignore[misc]
    """One level of a behave run. Hooks that fail are noted in `faults`, not printed."""

    def __init__(self, code: UserCode, parent: "Scope | None" = None) -> None:
        super().__init__(_configuration(), step_registry=code.registry)
        self.code = code
        self.hooks = code.hooks
        self.faults: list[Fault] = list(parent.faults) if parent else []
        self.context = context = Context(self)
        if parent:
            context._stack = [dict(layer) for layer in parent.context._stack]
            context._root = context._stack[-1]
            context._record, context._origin = dict(parent.context._record), dict(parent.context._origin)
        context._set_root_attribute("on_cleanup_error", lambda _, __, error: self.note("A cleanup", error))

    def enter(self, container: Any) -> None:
        """Run the hooks before everything (None), or before a feature or rule."""
        if self.faults:
            return
        if container is None:
            self.run_hook("before_all")
            return
        self.context._push(layer=container.type)
        self.context.tags = set(container.tags)
        container._setup_context_for_run(self.context)
        self.run_hook_tags("before_tag", container.tags)
        self.run_hook(f"before_{container.type}", container)

    def leave(self, container: Any) -> list[Fault]:
        known = len(self.faults)
        if container is None:
            self.run_hook("after_all")
        elif container.type in self.context._stack[0]:
            self.run_hook(f"after_{container.type}", container)
            self.run_hook_tags("after_tag", container.tags)
        else:
            return []
        self.context.fail_on_cleanup_errors = False
        self.context._do_cleanups()
        return self.faults[known:]

    def run_hook(self, hook_name: str, *args: Any) -> bool:
        if hook_name not in self.hooks:
            return True
        try:
            with self.context.use_with_user_mode():
                result = self.hooks[hook_name](self.context, *args)
                # behave never awaits a hook, so an async one would silently do nothing.
                if inspect.iscoroutine(result):
                    use_or_assign_event_loop().run_until_complete(result)
        except (Exception, SystemExit) as error:
            self.note(f"The hook {hook_name}", error)
            if statement := args[0] if "step" in hook_name else getattr(self.context, "scenario", None):
                statement.hook_failed = True
            return False
        return True

    def note(self, what: str, error: BaseException) -> None:
        self.faults.append(Fault(kind="hook", message=f"{what} failed{self.where(error)}: {describe(error)}"))

    def where(self, error: BaseException) -> str:
        place = self.code.place_of(error)
        return f" at {place}" if place else ""


class ScenarioScope(Scope):
    """One try at one scenario."""

    def __init__(self, parent: Scope, script: Script, bridge: Bridge) -> None:
        super().__init__(parent.code, parent)
        self.step_registry = self
        self._script = script
        self._bridge = bridge
        self._scenario = _fresh(script.scenario)
        self._check_failed = False

    def play(self) -> None:
        dialogue = self._bridge.dialogue
        dialogue.optional = OPTIONAL in self._script.case.tags
        if not self.faults:
            self._prepare_context()
            try:
                self._scenario.run(self)
            except SystemExit as error:
                self.note("A step", error)
            self._script.scenario.set_status(self._scenario.status)
        for step in self._scenario.all_steps:
            dialogue.steps.append(self._judge(step))
        for fault in self.faults:
            dialogue.stop(fault.kind, fault.message)
        if self.aborted:
            dialogue.stop("hook", "The scenario's own code aborted the run.")
        dialogue.skipped = self._scenario.should_skip

    def find_match(self, step: BehaveStep) -> Match | None:
        """Stands in for behave's step registry: the user's own steps come before ours."""
        if own := self.code.registry.find_match(step):
            return own
        action = steps.interpret(step)
        return None if action is None else Match(lambda context: self._perform(action), [])

    def run_hook(self, hook_name: str, *args: Any) -> bool:
        if hook_name == "before_step" and self._check_failed:
            self._check_failed = self._scenario.continue_after_failed_step = False
        return super().run_hook(hook_name, *args)

    def _perform(self, action: steps.Action) -> None:
        try:
            self._bridge.perform(action)
        except InapplicableError:
            if not self._bridge.dialogue.skipped:
                raise
            self._scenario.skip()
        except CheckFailedError:
            # Stopping here would drop the later scores of bad answers, and so raise the means.
            self._check_failed = self._scenario.continue_after_failed_step = True
            raise

    def _prepare_context(self) -> None:
        context = self.context
        feature = copy.copy(self._script.feature)
        # `execute_steps` uses the feature's parser, which has state.
        feature.parser = Parser(language=feature.language)
        context._push()
        context.feature = feature
        if self._script.rule:
            context.rule = self._script.rule
        context._set_root_attribute("active_outline", self._script.scenario._row)
        # In user mode, so that steps may assign these too without a warning about masking.
        with context.use_with_user_mode():
            context.bot, context.reply = Bot(self._bridge), None
        self._bridge.on_reply = self._show_reply

    def _show_reply(self, reply: Reply) -> None:
        for layer in self.context._stack:
            if "reply" in layer:
                layer["reply"] = reply

    def _judge(self, step: BehaveStep) -> Step:
        name = f"{step.keyword} {masked(step.name)}"
        status = _STATUSES.get(step.status.name, "errored")
        error = step.exception
        if status == "failed" and not isinstance(error, CheckFailedError):
            # `execute_steps` wraps the failure of an inner step, whatever it was, in an AssertionError.
            inner_error = re.search(r"\b(?!FAILED)[A-Z_]+ SUB-STEP", str(error))
            detail = (
                str(error).partition("\nTraceback (of failed substep)")[0].strip() or "an assertion failed"
            )
            self._bridge.dialogue.stop("step" if inner_error else ASSERTION, f"{name}: {detail}")
        elif status == "errored" and step.status.name != "hook_error":
            detail = f"{describe(error)}{self.where(error)}" if error else f"the step is {step.status.name}"
            self._bridge.dialogue.stop("step", f"{name}: {detail}")
        return Step(name=name, status=status, duration_ms=milliseconds(step.duration))


def _fresh(original: Any) -> Scenario:
    """behave stores results on the scenario and its steps, so each try gets its own."""

    def copies(originals: list[BehaveStep]) -> list[BehaveStep]:
        return [
            BehaveStep(
                step.filename,
                step.line,
                step.keyword,
                step.step_type,
                step.name,
                step.text,
                copy.deepcopy(step.table),
            )
            for step in originals
        ]

    scenario = Scenario(
        original.filename,
        original.line,
        original.keyword,
        original.name,
        original.tags,
        copies(original.steps),
        original.description,
        original.parent,
        original.background,
        copies(original.background_steps),
    )
    scenario.feature, scenario._row, scenario.should_skip = (
        original.feature,
        original._row,
        original.should_skip,
    )
    return scenario
