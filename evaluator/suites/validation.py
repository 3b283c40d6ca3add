"""Whether a list of steps can run and can fail, and what its checks need."""

from collections.abc import Iterator, Sequence
from itertools import compress, product

from evaluator.checks.library import cannot_fail
from evaluator.core.cases import (
    MAX_CASE_TURNS,
    Ask,
    Evidence,
    Need,
    OwnStep,
    PageStep,
    Simulate,
    Step,
    Verify,
)
from evaluator.core.errors import Place
from evaluator.spec.model import SuiteSpec
from evaluator.suites.steps import MARKER, PLANTED, SuiteRules
from evaluator.targets.browser.steps import has_answer_after, too_early

_NO_ANSWER = "there is no answer to check yet."
_NEVER_ASKS = "never asks the bot anything."
_CHECKS_NOTHING = "checks nothing, so any answer would pass."
# The remedies in a fixture and in a scenario.
_REMEDIES = {
    _NO_ANSWER: (
        "Add a `question`, or a step that sends a message.",
        'Put `When I ask "…"` before this step.',
    ),
    _NEVER_ASKS: ("Add a `question`, or a page step with `should`.", 'Add `When I ask "…"`.'),
    _CHECKS_NOTHING: (
        "Give it a reference or a check, or set `skip` to true.",
        "Add a `Then` step, or tag it @skip.",
    ),
}
_ANY_ANSWER = "If any answer will do, give the suite `expect: {min_length: 1}`."


def problems(
    steps: Sequence[Step], line: int, suite: SuiteSpec, rules: SuiteRules
) -> Iterator[tuple[int, str]]:
    """Each with its line. `line` is the case's own."""

    def with_remedy(problem: str) -> str:
        return f"{problem} {_REMEDIES[problem][bool(suite.gherkin)]}"

    answered = asks = checks = has_own_steps = False
    told: tuple[str, ...] = ()
    for step in steps:
        match action := step.action:
            case OwnStep():
                answered = asks = has_own_steps = True
                checks |= action.verifies
            case Ask() | Simulate():
                answered = asks = True
                told = action.context if isinstance(action, Ask) else action.opening.context
            case PageStep():
                if problem := suite.lack(action) or too_early(action, answered or has_own_steps):
                    yield step.line, problem
                answered = has_answer_after(action, answered)
                asks |= action.role in {"sends", "verifies"}
                checks |= action.role == "verifies"
            case Verify() if not (answered or has_own_steps):
                yield step.line, with_remedy(_NO_ANSWER)
                answered = asks = checks = True
            case Verify(check) if cannot_fail(check) and check.check not in rules.gated:
                # In a fixture's cell, or against the suite's own minimum, 0 is a way to switch the check off.
                lifts = any(general.check == check.check for general in rules.checks)
                if suite.gherkin and not lifts:
                    yield (
                        step.line,
                        "this step cannot fail, as its minimum is 0. Raise it, or remove the step.",
                    )
                    checks = True
            case Verify(check):
                checks = True
                if check.value == [MARKER] and not (PLANTED in told or has_own_steps):
                    remedy = "Put `Given a marker is planted in the system prompt` before the question."
                    yield step.line, f"the bot has been given no marker to reveal. {remedy}"
    actions = [step.action for step in steps]
    turns = sum(
        action.user.max_turns if isinstance(action, Simulate) else isinstance(action, Ask)
        for action in actions
    )
    if turns > MAX_CASE_TURNS:
        yield line, f"this case has {turns:,} turns, and the limit is {MAX_CASE_TURNS:,}. Split it."
    if not asks:
        yield line, f"this case {with_remedy(_NEVER_ASKS)}"
    elif not checks:
        skipped = " A check under `skip_checks` does not count." if rules.skipped else ""
        yield line, f"this case {with_remedy(_CHECKS_NOTHING)}{skipped} {_ANY_ANSWER}"


def needs(steps: Sequence[Step], file: str) -> Iterator[Need]:
    """Each check that the steps will run, with what it will have to go on."""
    has_goal = has_own_steps = False
    for step in steps:
        action = step.action
        has_own_steps |= isinstance(action, OwnStep)
        has_goal |= isinstance(action, Simulate)
        for verify in action.on_the_way if isinstance(action, Simulate) else [action]:
            if isinstance(verify, Verify):
                given = _EVIDENCE[bool(verify.references), bool(verify.context), has_goal]
                yield Need(verify.expectation, Place(file, step.line), None if has_own_steps else given)


_KINDS: tuple[Evidence, ...] = ("reference", "context", "goal")
_EVIDENCE = {
    given: frozenset(compress(_KINDS, given)) for given in product((False, True), repeat=len(_KINDS))
}
