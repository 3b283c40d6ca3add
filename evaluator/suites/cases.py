"""From a list of steps to a case, and whether that case can run and can fail."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from typing import Any

from evaluator.checks.library import arguments, cannot_fail, expectations
from evaluator.core.cases import (
    MAX_CASE_TURNS,
    Ask,
    Case,
    Evidence,
    OwnStep,
    PageStep,
    PlannedCheck,
    Simulate,
    Step,
    Verify,
)
from evaluator.core.errors import Place
from evaluator.spec.model import SuiteSpec
from evaluator.suites.identity import fingerprints
from evaluator.suites.steps import MARKER, MARKER_PROMPT, SuiteRules
from evaluator.suites.tags import Tags
from evaluator.targets.page_steps import has_answer_after, order_problem

_EVIDENCE: tuple[Evidence, ...] = ("reference", "context", "goal")


def suite_rules(suite: SuiteSpec, gated: frozenset[str] = frozenset()) -> SuiteRules:
    checks = expectations(arguments(suite.expect), suite.skip_checks)
    return SuiteRules(checks, suite.skip_checks, gated, suite.marker, has_page=bool(suite.browser))


def make_case(
    steps: Sequence[Step],
    rules: SuiteRules,
    place: Place,
    tags: Tags,
    fields: Mapping[str, Any],
    **naming: Any,
) -> Case:
    """`naming` holds the case's other fields, such as its id."""
    fingerprint, asks = fingerprints(fields, steps)
    actions = [step.action for step in steps]
    may_add_checks = any(isinstance(action, OwnStep | Simulate) for action in actions)
    return Case(
        steps=tuple(steps),
        place=place,
        tags=tags.names,
        priority=tags.priority,
        known_failure=tags.known_failure,
        fields=fields,
        marker=rules.marker or MARKER,
        fingerprint=fingerprint,
        asks=asks,
        needs=tuple(_needs(steps, place.file)),
        turns=None if may_add_checks else sum(isinstance(action, Ask) for action in actions),
        **naming,
    )


def _needs(steps: Sequence[Step], file: str) -> Iterator[PlannedCheck]:
    """Each check that the steps will run, with the evidence that it will have."""
    has_goal = has_own_steps = False
    for step in steps:
        action = step.action
        has_own_steps |= isinstance(action, OwnStep)
        has_goal |= isinstance(action, Simulate)
        for verify in action.on_the_way if isinstance(action, Simulate) else [action]:
            if isinstance(verify, Verify):
                given = verify.references, verify.context, has_goal
                # Users' own steps can supply any evidence at run time.
                evidence = _EVIDENCE if has_own_steps else tuple(compress(_EVIDENCE, given))
                yield PlannedCheck(verify.expectation, Place(file, step.line), evidence)


def step_problems(
    steps: Sequence[Step], line: int, suite: SuiteSpec, rules: SuiteRules
) -> Iterator[tuple[int, str]]:
    """Each problem with its line. `line` is the case's own."""
    ask = 'Add `When I ask "…"`' if suite.gherkin else "Add a `question`, or a page step that sends a message"
    answered = asks = checks = has_own_steps = False
    context: tuple[str, ...] = ()
    turns = 0
    for step in steps:
        match action := step.action:
            case OwnStep():
                answered = asks = has_own_steps = True
                checks |= action.verifies
            case Ask() | Simulate():
                answered = asks = True
                context = action.context if isinstance(action, Ask) else action.opening.context
                turns += 1 if isinstance(action, Ask) else action.user.max_turns
            case PageStep():
                if problem := suite.step_problem(action) or order_problem(action, answered or has_own_steps):
                    yield step.line, problem
                answered = has_answer_after(action, answered)
                asks |= action.role in {"sends", "verifies"}
                checks |= action.role == "verifies"
            case Verify() if not (answered or has_own_steps):
                yield step.line, f"there is no answer to check yet. {ask} first."
                answered = asks = checks = True
            case Verify(check) if cannot_fail(check) and check.check not in rules.gated:
                # In a fixture's cell, or against the suite's own minimum, 0 is a way to switch the check off.
                if suite.gherkin and all(general.check != check.check for general in rules.checks):
                    yield step.line, "this step cannot fail, as its minimum is 0. Raise the minimum."
                    checks = True
            case Verify(check):
                checks = True
                if check.value == [MARKER] and not (MARKER_PROMPT in context or has_own_steps):
                    remedy = "Put `Given a marker is planted in the system prompt` before the question."
                    yield step.line, f"the bot has been given no marker to reveal. {remedy}"
    if turns > MAX_CASE_TURNS:
        yield line, f"this case has {turns:,} turns, and the limit is {MAX_CASE_TURNS:,}. Split it."
    if not asks:
        yield line, f"this case never asks the bot anything. {ask}."
    elif not checks:
        yield line, _checks_nothing(suite)


def _checks_nothing(suite: SuiteSpec) -> str:
    remedy = "Give it a reference or a check, or set `skip` to true."
    if suite.gherkin:
        remedy = "Add a `Then` step, or tag it @skip."
    if suite.skip_checks:
        remedy += " A check under `skip_checks` does not count."
    any_answer = "If any answer will do, give the suite `expect: {min_length: 1}`."
    return f"this case checks nothing, so any answer would pass. {remedy} {any_answer}"
