"""Whether the cases, the bot and the scorers can give all that the spec asks for."""

from collections.abc import Iterator

from evaluator.checks.library import NOT_CONTAINS, arguments, is_scored, lookup
from evaluator.checks.page import PAGE, on_page
from evaluator.core.cases import Case, Evidence, Need
from evaluator.core.errors import InputError, Problem
from evaluator.core.extras import Extra, missing_extra
from evaluator.core.settings import Settings
from evaluator.log.events import Threshold
from evaluator.runner.plan_model import Bot, SuitePlan
from evaluator.spec.loader import SpecFile
from evaluator.spec.model import bounds
from evaluator.targets.config import BUILT_IN_FIELDS
from evaluator.targets.function import BotFunction
from evaluator.targets.http.config import HttpConfig

_NO_PLAYER = (
    "a `goal` needs a judge, whose model plays the user. Add a `judge` section to the spec; "
    "or, if the goal is only a note, give it another name."
)
# What users' own steps may give a check to go on.
_ANY_EVIDENCE: frozenset[Evidence] = frozenset({"reference", "context", "goal"})
_SCORER_EXTRAS: tuple[Extra, ...] = ("judge", "local")


def vet(source: SpecFile, plan: SuitePlan) -> Iterator[Problem]:
    if plan.spec.browser and (remedy := missing_extra("browser")):
        yield Problem(source.place("suites", plan.index, "browser"), f"`browser` {remedy}", "browser")
    if plan.spec.marker and not (plan.suite.open_ended or _checks_marker(plan)):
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
    """In a suite's `expect`, an empty rule is a slip, such as `contains_all: #1 seller`."""
    for name, value in arguments(source.spec.suites[index].expect).items():
        if value is None and not is_scored(name):
            remedy = "Give it a value, in quotes if it starts with #, or remove it."
            yield Problem(
                source.place("suites", index, "expect", name), f"`expect.{name}`: is empty. {remedy}"
            )


def _is_model(target: Bot) -> bool:
    return isinstance(target, HttpConfig) and bool(target.preset and target.preset.is_model)


def heard(target: Bot) -> set[str]:
    """The placeholders that reach the bot."""
    if isinstance(target, BotFunction):
        return target.placeholders | target.optional
    return target.placeholders | ({"context"} if _is_model(target) and _takes_system(target) else set())


def _takes_system(target: Bot) -> bool:
    return isinstance(target, HttpConfig) and bool(target.preset and target.preset.takes_system)


def uncarried(case: Case, target: Bot) -> str | None:
    """Why the case's system or assistant messages cannot reach this bot."""
    roles = {message["role"] for ask in case.questions for message in ask.earlier}
    if not roles or _is_model(target):
        return None
    if "system" in roles:
        remedy = "Put {{system}} into the request, or remove the message."
        return f"has a system message, which this bot would not get. {remedy}"
    if "history" in heard(target):
        return None
    remedy = "Put {{history}} into the request; or remove them, and the bot gives its own."
    return f"has messages of the assistant before its last question, which this bot would not get. {remedy}"


def _case_problems(source: SpecFile, plan: SuitePlan) -> Iterator[Problem]:
    routing, offered = source.routing, plan.target.evidence
    placeholders = sorted(plan.target.placeholders - BUILT_IN_FIELDS)
    obstacles: dict[tuple[str, str, frozenset[Evidence] | None], str | None] = {}
    for case in plan.runnable:
        for name in placeholders:
            if name not in case.fields:
                message = (
                    f"the request uses {{{{{name}}}}}, which this case does not have. Give the case a "
                    f"`{name}` field or Examples column, or the suite `fields: {{{name}: …}}`; "
                    f"or use one of: {', '.join(sorted(BUILT_IN_FIELDS))}."
                )
                yield Problem(case.place, message)
        if refusal := uncarried(case, plan.target):
            yield Problem(case.place, refusal)
        if case.simulated and not routing.has_judge:
            yield Problem(case.place, _NO_PLAYER)
            continue
        for need in case.needs:
            scorer = PAGE if on_page(need.expectation, offered) else routing.scorer(need.expectation)
            if (key := (need.check, scorer, need.evidence)) not in obstacles:
                own = _ANY_EVIDENCE if need.evidence is None else need.evidence
                obstacles[key] = routing.obstacle(need.expectation, offered | own)
            if obstacle := obstacles[key]:
                extra = next(
                    (name for name in _SCORER_EXTRAS if name == scorer and missing_extra(name)), None
                )
                yield Problem(need.place, obstacle, extra)


def thresholds_of(source: SpecFile, suites: list[SuitePlan], filtered: bool) -> Iterator[Threshold]:
    """Those that this run can be held to. One on a check that no case of the spec runs is refused."""
    for own in (None, *suites):
        plans, name, path = ([own], own.spec.name, ("suites", own.index)) if own else (suites, None, ())
        checks = {check for plan in plans for check in plan.checks}
        all_loaded = bool(own) or len(suites) == len(source.spec.suites)
        for threshold in _scorable(source, (own.spec if own else source.spec).thresholds, name, plans):
            if (metric := threshold.metric) not in checks and lookup(metric):
                if filtered and (not all_loaded or _may_run(metric, plans)):
                    continue
                if not any(plan.suite.open_ended for plan in plans):
                    problem = f"`{metric}` has a threshold, but no case runs that check."
                    remedy = "Add the check to a case or to the suite's `expect`, or remove the threshold."
                    raise InputError.at(source.place(*path, "thresholds", metric), f"{problem} {remedy}")
            yield threshold


def _scorable(
    source: SpecFile, section: Settings | None, suite: str | None, plans: list[SuitePlan]
) -> list[Threshold]:
    """A section's thresholds, but for those that need a judge who is away. The reports say that it is."""

    def has_scorer(need: Need) -> bool:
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
    return any(plan.suite.open_ended for plan in plans) or any(need.check == check for need in needs)
