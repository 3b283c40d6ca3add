"""From a list of steps to a case that may run."""

from collections.abc import Mapping, Sequence
from typing import Any

from evaluator.checks.library import arguments, expectations
from evaluator.core.cases import Ask, Case, OwnStep, Simulate, Step
from evaluator.core.errors import Place
from evaluator.spec.model import SuiteSpec
from evaluator.suites.identity import fingerprints
from evaluator.suites.steps import SuiteRules
from evaluator.suites.tags import Marks
from evaluator.suites.validation import needs


def suite_rules(suite: SuiteSpec, gated: frozenset[str] = frozenset()) -> SuiteRules:
    checks = expectations(arguments(suite.expect), suite.skip_checks)
    return SuiteRules(checks, suite.skip_checks, gated, suite.marker, has_page=bool(suite.browser))


def make_case(
    steps: Sequence[Step], place: Place, marks: Marks, fields: Mapping[str, Any], **naming: Any
) -> Case:
    """`naming` holds the case's other fields, such as its id."""
    fingerprint, asks = fingerprints(fields, steps)
    actions = [step.action for step in steps]
    open_ended = any(isinstance(action, OwnStep | Simulate) for action in actions)
    return Case(
        steps=tuple(steps),
        place=place,
        tags=marks.tags,
        priority=marks.priority,
        known_failure=marks.known_failure,
        fields=fields,
        fingerprint=fingerprint,
        asks=asks,
        needs=tuple(needs(steps, place.file)),
        turns=None if open_ended else sum(isinstance(action, Ask) for action in actions),
        **naming,
    )
