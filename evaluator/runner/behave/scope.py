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
from behave.model import Scenario as BehaveScenario
from behave.model import Step as BehaveStep
from behave.parser import Parser
from behave.runner import Context, ContextMode, ModelRunner

from evaluator.core.cases import Reply
from evaluator.core.errors import InapplicableError, describe
from evaluator.core.metrics import milliseconds
from evaluator.log.events import ASSERTION, Fault, Status, Step
from evaluator.runner.behave.bridge import Bot, Bridge, CheckFailedError
from evaluator.suites.gherkin.features import Scenario
from evaluator.suites.gherkin.user_code import UserCode
from evaluator.suites.gherkin.vocabulary import Meaning
from evaluator.suites.gherkin.wording import masked

_STATUSES: dict[str, Status] = {
    "passed": "passed",
    "failed": "failed",
    "skipped": "skipped",
    "untested": "skipped",
}


@cache
def _configuration() -> Configuration:
    # Capturing swaps sys.stdout, which concurrent scenarios cannot share.
    kinds = "", "-stdout", "-stderr", "-log", "-hooks"
    return Configuration([f"--no-capture{kind}" for kind in kinds], load_config=False)


class Scope(ModelRunner):  # type: ignore[misc]
    """One level of a behave run. Hooks that fail are kept in `faults`, not printed."""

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
        context._set_root_attribute(
            "on_cleanup_error", lambda _, __, error: self.add_fault("A cleanup", error)
        )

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
            self.add_fault(f"The hook {hook_name}", error)
            if statement := args[0] if "step" in hook_name else getattr(self.context, "scenario", None):
                statement.hook_failed = True
            return False
        return True

    def add_fault(self, what: str, error: BaseException) -> None:
        self.faults.append(Fault(kind="hook", message=f"{what} failed{self.where(error)}: {describe(error)}"))

    def where(self, error: BaseException) -> str:
        place = self.code.place_of(error)
        return f" at {place}" if place else ""


class ScenarioScope(Scope):
    """One try at one scenario."""

    def __init__(self, parent: Scope, scenario: Scenario, bridge: Bridge) -> None:
        super().__init__(parent.code, parent)
        self.step_registry = self
        self._source = scenario
        self._bridge = bridge
        self._scenario = _fresh_copy(scenario.parsed)
        self._check_failed = False

    def run_scenario(self) -> None:
        dialogue = self._bridge.dialogue
        if not self.faults:
            self._prepare_context()
            try:
                self._scenario.run(self)
            except SystemExit as error:
                self.add_fault("A step", error)
            self._source.parsed.set_status(self._scenario.status)
        if self._bridge.deadline.expired():
            return
        for step in self._scenario.all_steps:
            dialogue.steps.append(self._step_result(step))
        for fault in self.faults:
            dialogue.stop(fault.kind, fault.message)
        if self.aborted:
            dialogue.stop("hook", "The scenario's own code aborted the run.")
        dialogue.skipped = self._scenario.should_skip

    def find_match(self, step: BehaveStep) -> Match | None:
        """Stands in for behave's step registry."""
        meanings = self._source.vocabulary.meanings(step)
        if len(meanings) == 1 and meanings[0].step is step and not meanings[0].action:
            return meanings[0].own and self._strict(meanings[0].own, step)
        return Match(lambda context: self._run_meanings(meanings), [])

    def run_hook(self, hook_name: str, *args: Any) -> bool:
        if hook_name == "before_step" and self._check_failed:
            self._check_failed = self._scenario.continue_after_failed_step = False
        return super().run_hook(hook_name, *args)

    def _run_meanings(self, meanings: list[Meaning]) -> None:
        """Runs a built-in step, or all those of an alias."""
        failure = None
        for step, own, action in meanings:
            if self._scenario.should_skip:
                return
            try:
                if own:
                    with self.context._use_with_behave_mode():
                        self.context.text, self.context.table = step.text, step.table
                    self._strict(own, step).run(self.context)
                elif action:
                    self._bridge.perform(action)
                else:
                    raise LookupError(f"undefined step `{masked(step.name)}`")
            except InapplicableError:
                if not self._bridge.dialogue.skipped:
                    raise
                self._scenario.skip()
            except CheckFailedError as error:
                failure = failure or error
        if failure:
            # Stopping here would drop the later scores of bad answers, and so raise the means.
            self._check_failed = self._scenario.continue_after_failed_step = True
            raise failure

    def _strict(self, match: Match, step: BehaveStep) -> Match:
        """behave ignores what a step returns, so one that ends in `return a == b` could never fail."""

        def function(*args: Any, **kwargs: Any) -> None:
            with self._bridge.timed(masked(step.name) if step.step_type == "then" else None):
                if match.func(*args, **kwargs) is False:
                    raise AssertionError("its function returned False")

        strict = copy.copy(match)
        strict.func = function
        return strict

    def _prepare_context(self) -> None:
        context = self.context
        feature = copy.copy(self._source.feature)
        # `execute_steps` uses the feature's parser, which has state.
        feature.parser = Parser(language=feature.language)
        context._push()
        context.feature = feature
        if self._source.rule:
            context.rule = self._source.rule
        context._set_root_attribute("active_outline", self._source.parsed._row)
        context.bot, context.reply = Bot(self._bridge), None
        # Marked as the user's, so that behave does not warn when a step assigns them.
        context._origin |= dict.fromkeys(("bot", "reply"), ContextMode.USER)
        self._bridge.on_reply = self._set_reply

    def _set_reply(self, reply: Reply) -> None:
        for layer in self.context._stack:
            if "reply" in layer:
                layer["reply"] = reply

    def _step_result(self, step: BehaveStep) -> Step:
        name = f"{step.keyword} {self._source.vocabulary.log_name(step)}"
        status = _STATUSES.get(step.status.name, "errored")
        error = step.exception
        if status == "failed" and not isinstance(error, CheckFailedError):
            # `execute_steps` wraps the failure of an inner step, whatever it was, in an AssertionError.
            inner_error = re.search(r"\b(?!FAILED)[A-Z_]+ SUB-STEP", str(error))
            detail = str(error).partition("\nTraceback (of failed substep)")[0].strip()
            message = f"{name}: {detail or 'an assertion failed'}"
            self._bridge.dialogue.stop("step" if inner_error else ASSERTION, message)
        elif status == "errored" and step.status.name != "hook_error":
            detail = f"{describe(error)}{self.where(error)}" if error else f"the step is {step.status.name}"
            self._bridge.dialogue.stop("step", f"{name}: {detail}")
        return Step(name=name, status=status, duration_ms=milliseconds(step.duration))


def _fresh_copy(original: Any) -> BehaveScenario:
    """behave stores results on the scenario and its steps, so each try gets its own."""
    scenario = BehaveScenario(
        original.filename,
        original.line,
        original.keyword,
        original.name,
        original.tags,
        copy.deepcopy(original.steps),
        original.description,
        original.parent,
        original.background,
        copy.deepcopy(original.background_steps),
    )
    scenario.feature, scenario._row = original.feature, original._row
    scenario.should_skip = original.should_skip
    return scenario
