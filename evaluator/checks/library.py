"""Every check by name, and the `expect` section that is generated from them."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from pydantic import Field, create_model

from evaluator.checks.base import Check, PassCriterion, ScoredCheck
from evaluator.checks.fields import REPLY_FIELDS
from evaluator.checks.language import LANGUAGE
from evaluator.checks.page import FEEDBACK
from evaluator.checks.personal_data import NO_PERSONAL_DATA
from evaluator.checks.rules import RULES
from evaluator.checks.same_facts import SAME_FACTS
from evaluator.checks.scored import SCORED_CHECKS
from evaluator.checks.sources import SOURCES
from evaluator.checks.tools import TOOLS
from evaluator.core.cases import Evidence, Expectation
from evaluator.core.settings import Settings

CHECKS: dict[str, Check] = {
    check.name: check
    for check in (
        *RULES,
        LANGUAGE,
        NO_PERSONAL_DATA,
        REPLY_FIELDS,
        SAME_FACTS,
        *SOURCES,
        *TOOLS,
        *SCORED_CHECKS,
        FEEDBACK,
    )
}
NAMES = tuple(CHECKS)
# The further scores that checks give, each with its check.
MEASURES = {measure: name for name, check in CHECKS.items() for measure in check.measures}
# The checks that a case can get without naming them: for a reference that no other check reads,
# a simulated user, a step in free text and the planted marker.
CORRECTNESS, GOAL_MET, RUBRIC, NOT_CONTAINS = "correctness", "goal_met", "rubric", "not_contains"
FACTS, TOOLS_NOT_CALLED = "facts", "tools_not_called"
# The keys that hold further checks by name, such as `custom`, each with the function that validates a name.
FAMILIES = {name: check.family.validate_name for name, check in CHECKS.items() if check.family}

_fields: dict[str, Any] = {
    name: (check.argument | None, Field(None, description=check.summary)) for name, check in CHECKS.items()
}

Expect = create_model("Expect", __base__=Settings, __doc__="Checks, each with its argument.", **_fields)


def arguments(expect: Settings | None) -> dict[str, Any]:
    """The checks that an `expect` section names. None stands for a check that is switched off."""
    if expect is None:
        return {}
    given = expect.model_fields_set
    return {name: getattr(expect, name) for name in NAMES if name in given}


def family(name: str) -> str:
    """The key under which a check was written: `deepeval` for `deepeval.Toxicity`."""
    return name.partition(".")[0]


def lookup(name: str) -> Check | None:
    return CHECKS.get(name) or CHECKS.get(family(name))


def expectations(checks: Mapping[str, Any], skipped: Collection[str] = ()) -> tuple[Expectation, ...]:
    return tuple(
        expectation
        for name, value in checks.items()
        if value is not None and name not in skipped
        for expectation in CHECKS[name].expectations(value)
    )


def switched_off(checks: Mapping[str, Any]) -> list[str]:
    """The names that are given as null, such as `min_length` or `deepeval.Toxicity`."""
    inner = [
        f"{key}.{name}" for key in FAMILIES for name, value in (checks.get(key) or {}).items() if not value
    ]
    return [name for name, value in checks.items() if value is None] + inner


def default(name: str) -> Expectation:
    """A scored check with its default pass mark."""
    return Expectation(name, CHECKS[name].parse(True))


def replaces(own: Expectation, general: Expectation) -> bool:
    """Whether a case's check replaces the suite's, which it does if only a limit or a pass mark differs."""
    if own.check != general.check:
        return False
    check = CHECKS[family(own.check)]
    if isinstance(check, ScoredCheck):
        first, second = PassCriterion.of(own.value), PassCriterion.of(general.value)
        return first.text == second.text and _text_options(second) in ({}, _text_options(first))
    if check.split:
        return bool(own.value.keys() == general.value.keys())
    return not check.adds_up or own.value == general.value


def with_suites(own: Expectation, general: Iterable[Expectation]) -> Expectation:
    """A case's check, with what the suite's check of that name allows."""
    join = CHECKS[family(own.check)].with_suites
    same = next((check for check in general if check.check == own.check), None)
    return Expectation(own.check, join(own.value, same.value)) if join and same else own


def for_conversation(own: Expectation) -> Expectation:
    widen = CHECKS[family(own.check)].for_conversation
    return Expectation(own.check, widen(own.value)) if widen else own


def _text_options(criterion: PassCriterion) -> dict[str, Any]:
    """The options that say what to look for. A number is a limit, as in `{words: 30}`."""
    return {name: value for name, value in criterion.options.items() if not isinstance(value, int | float)}


def cannot_fail(expectation: Expectation) -> bool:
    check = CHECKS[family(expectation.check)]
    return check.is_minimum and PassCriterion.of(expectation.value).min == 0


def requirements(name: str) -> list[tuple[Evidence, ...]]:
    """The check needs one kind of evidence out of each tuple."""
    check, member = CHECKS[family(name)], name.partition(".")[2]
    if check.family and member:
        return check.family.requirements(member)
    return [check.needs] if check.needs else []


def reads_reference(name: str) -> bool:
    return "reference" in CHECKS[family(name)].needs


def is_prohibition(name: str) -> bool:
    return bool((check := lookup(name)) and check.forbids)


def learns(name: str) -> bool:
    return bool((check := lookup(name)) and check.learns)


def takes_false(name: str) -> bool:
    """Whether `false` switches the check off, so that it is no mistake if the check has no argument."""
    return is_scored(name) or CHECKS[name].is_yes_or_no


def is_scored(name: str) -> bool:
    """Whether the check gives a score from 0 to 1, and not only a pass or a failure."""
    return isinstance(lookup(name), ScoredCheck)
