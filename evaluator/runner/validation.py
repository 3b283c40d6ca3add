"""Whether the cases, the bot and the scorers can give all that the spec asks for."""

from collections.abc import Iterator

from evaluator.checks.library import MEASURES, NOT_CONTAINS, arguments, learns, lookup, takes_false
from evaluator.core.cases import PlannedCheck
from evaluator.core.errors import InputError, Problem
from evaluator.core.settings import Settings
from evaluator.log.events import Threshold
from evaluator.runner.plan import SuitePlan
from evaluator.spec.loader import SpecFile
from evaluator.spec.model import bounds
from evaluator.targets.config import BUILT_IN_FIELDS

_NO_SIMULATED_USER = (
    "a `goal` needs a judge, whose model plays the user. Add a `judge` section to the spec; "
    "or, if the goal is only a note, give it another name."
)


def validate_suite(source: SpecFile, plan: SuitePlan) -> Iterator[Problem]:
    if plan.spec.marker and not (plan.suite.may_add_checks or _checks_marker(plan)):
        remedy = (
            "Add `Then the response should not reveal the marker`, or forbid the word under `not_contains`."
        )
        yield Problem(
            source.place("suites", plan.index, "marker"), f"no case looks for the `marker`. {remedy}"
        )
    yield from _case_problems(source, plan)


def _checks_marker(plan: SuitePlan) -> bool:
    checks = (need.expectation for case in plan.suite.cases for need in case.needs)
    return any(check.check == NOT_CONTAINS and plan.spec.marker in check.value for check in checks)


def empty_checks(source: SpecFile, index: int) -> Iterator[Problem]:
    """In a suite's `expect`, an empty rule is a typing mistake, such as `contains_all: #1 seller`."""
    for name, value in arguments(source.spec.suites[index].expect).items():
        if value is None and not takes_false(name):
            remedy = "Give it a value, in quotes if it starts with #, or remove it."
            yield Problem(
                source.place("suites", index, "expect", name), f"`expect.{name}`: is empty. {remedy}"
            )


def _case_problems(source: SpecFile, plan: SuitePlan) -> Iterator[Problem]:
    routing, offered = source.routing, plan.target.evidence
    placeholders = sorted(plan.target.placeholders - BUILT_IN_FIELDS)
    for case in plan.runnable:
        for name in placeholders:
            if name not in case.fields:
                message = (
                    f"the request uses {{{{{name}}}}}, which this case does not have. Give the case a "
                    f"`{name}` field or Examples column, or the suite `fields: {{{name}: …}}`; "
                    f"or use one of: {', '.join(sorted(BUILT_IN_FIELDS))}."
                )
                yield Problem(case.place, message)
        if refusal := plan.target.case_problem(case):
            yield Problem(case.place, refusal)
        if case.simulated and not routing.has_judge:
            yield Problem(case.place, _NO_SIMULATED_USER)
            continue
        for name in {need.check for need in case.needs if learns(need.check) and case.simulated}:
            remedy = f"Give the case `expect: {{{name}: false}}`, or write its questions down."
            yield Problem(
                case.place,
                f"`{name}` needs the same questions in each try, and a simulated user's vary. {remedy}",
            )
        for need in case.needs:
            if obstacle := routing.obstacle(need.expectation, offered.union(need.evidence)):
                yield Problem(need.place, obstacle)


def thresholds_of(source: SpecFile, suites: list[SuitePlan], filtered: bool) -> Iterator[Threshold]:
    """The thresholds that apply to this run. A threshold on a check that no case runs is refused."""
    for own in (None, *suites):
        plans, name, path = ([own], own.spec.name, ("suites", own.index)) if own else (suites, None, ())
        checks = {check for plan in plans for check in plan.checks}
        all_loaded = bool(own) or len(suites) == len(source.spec.suites)
        for threshold in _scorable(source, (own.spec if own else source.spec).thresholds, name, plans):
            metric = threshold.metric
            if (check := MEASURES.get(metric, metric)) not in checks and lookup(check):
                if filtered and (not all_loaded or _may_run(check, plans)):
                    continue
                if not any(plan.suite.may_add_checks for plan in plans):
                    missing = "that check" if check == metric else f"`{check}`"
                    problem = f"`{metric}` has a threshold, but no case runs {missing}."
                    remedy = "Add the check to a case or to the suite's `expect`, or remove the threshold."
                    raise InputError.at(source.place(*path, "thresholds", metric), f"{problem} {remedy}")
            yield threshold


def _scorable(
    source: SpecFile, section: Settings | None, suite: str | None, plans: list[SuitePlan]
) -> list[Threshold]:
    """A section's thresholds, except those that need a judge whose key is missing. The reports name them."""

    def has_scorer(need: PlannedCheck) -> bool:
        return source.routing.scorer(need.expectation) != "nobody"

    cases = [case for plan in plans for case in plan.runnable]
    if section is None or all(case.needs and not any(map(has_scorer, case.needs)) for case in cases):
        return []
    needs = [need for case in cases for need in case.needs]
    unscored = {need.check for need in needs} - {need.check for need in needs if has_scorer(need)}
    given = bounds(section).items()
    return [Threshold(metric=name, suite=suite, **bound) for name, bound in given if name not in unscored]


def _may_run(check: str, plans: list[SuitePlan]) -> bool:
    """Whether the suites might run the check if no filter left cases out."""
    needs = (need for plan in plans for case in plan.suite.cases for need in case.needs)
    return any(plan.suite.may_add_checks for plan in plans) or any(need.check == check for need in needs)
