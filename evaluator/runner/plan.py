"""From a spec to the cases that will run. Whatever can be refused is refused here, before any request."""

import json
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from evaluator.checks.library import lookup
from evaluator.checks.page import PAGE, on_page
from evaluator.core import plugins
from evaluator.core.cases import Case, Evidence, Expectation, Need
from evaluator.core.errors import InputError, Problem, suggest
from evaluator.core.events import Branding, CaseEnd, CaseKey, Shard, SuiteInfo, Threshold
from evaluator.core.extras import missing_extra
from evaluator.core.secrets import Redactor
from evaluator.core.settings import Settings
from evaluator.core.text import digest, plural
from evaluator.runner.selection import Selection, in_shard
from evaluator.runner.suite import FixtureSuite, Suite
from evaluator.spec.files import find
from evaluator.spec.fixtures.cases import load_cases
from evaluator.spec.fixtures.reader import SUFFIXES
from evaluator.spec.loader import SpecFile
from evaluator.spec.model import RunSettings, SuiteSpec, bounds
from evaluator.spec.targets import load_target
from evaluator.targets.browser.config import BrowserConfig
from evaluator.targets.browser.presets import UNTRIED
from evaluator.targets.config import BUILT_IN_FIELDS, address
from evaluator.targets.function import BotFunction
from evaluator.targets.http.config import HttpConfig

BROWSER_CONCURRENCY = 6

Bot = HttpConfig | BotFunction | BrowserConfig


@dataclass(frozen=True)
class SuitePlan:
    # The suite's position in the spec.
    index: int
    spec: SuiteSpec
    target: Bot
    suite: Suite
    cases: list[Case]

    @property
    def runnable(self) -> list[Case]:
        return [case for case in self.cases if not case.skip]

    @property
    def needs(self) -> Iterator[Need]:
        return (need for case in self.runnable for need in case.needs)

    @property
    def for_scorers(self) -> Iterator[Expectation]:
        evidence = self.target.evidence
        return (need.expectation for need in self.needs if not on_page(need.expectation, evidence))

    @property
    def checks(self) -> set[str]:
        return {need.check for need in self.needs}

    @property
    def info(self) -> SuiteInfo:
        kind, browser = "gherkin" if self.spec.gherkin else "fixtures", self.spec.browser
        return SuiteInfo(
            name=self.spec.name,
            kind=f"{kind}, {browser.engine}" if browser else kind,
            target=self.target.config.python
            if isinstance(self.target, BotFunction)
            else address(self.target.url),
            cases=len(self.cases),
            skip_checks=self.spec.skip_checks,
            untried_preset=browser.ui if browser and browser.ui in UNTRIED else None,
        )

    def concurrency(self, overall: int) -> int:
        return min(overall, self.spec.concurrency or (BROWSER_CONCURRENCY if self.spec.browser else overall))


@dataclass(frozen=True)
class Plan:
    source: SpecFile
    suites: list[SuitePlan]
    thresholds: list[Threshold]
    settings: RunSettings
    # The flags that left cases out, if any did.
    filter: str | None
    # These two describe the whole run, also where only a part of it is played.
    whole: list[SuiteInfo]
    order: dict[CaseKey, int]
    branding: Branding
    font: Path | None
    shard: Shard | None = None

    @property
    def size(self) -> int:
        return sum(len(suite.cases) for suite in self.suites)

    @property
    def has_users_code(self) -> bool:
        own = (one.suite.has_users_code or isinstance(one.target, BotFunction) for one in self.suites)
        return bool(plugins.CHECKS) or any(own)

    def only(self, keys: Container[CaseKey]) -> "Plan":
        return self._narrowed(lambda suite, case: (suite, case.id) in keys)

    def without(self, done: Iterable[CaseEnd]) -> "Plan":
        positions = {case.order for case in done}
        return self._narrowed(lambda suite, case: self.order[suite, case.id] not in positions)

    def matching(self, cases: Iterable[CaseEnd]) -> "Plan":
        """Those of these cases that the spec still has as they were."""
        wanted = {case.identity for case in cases}
        return self._narrowed(
            lambda suite, case: not case.skip and (suite, case.id, case.fingerprint) in wanted
        )

    def sharded(self, shard: Shard) -> "Plan":
        part = self._narrowed(lambda suite, case: in_shard(shard, suite, case))
        cases = [[(case.id, case.fingerprint, case.skip) for case in suite.cases] for suite in self.suites]
        counts = self.settings.model_dump(include={"max_errors", "repeat", "confirm", "confirm_budget"})
        gate = [self.thresholds, self.source.spec.regression, counts]
        plan = digest([[info.name for info in self.whole], cases, gate])
        return replace(part, shard=shard.model_copy(update={"cases": part.size, "plan": plan}))

    def _narrowed(self, keep: Callable[[str, Case], bool]) -> "Plan":
        suites = (
            replace(suite, cases=[case for case in suite.cases if keep(suite.spec.name, case)])
            for suite in self.suites
        )
        return replace(self, suites=[suite for suite in suites if suite.cases])


def make_plan(source: SpecFile, selection: Selection, **overrides: int | None) -> Plan:
    """`overrides` replace keys of the spec's `run` section."""
    redact = Redactor(source.secrets)
    try:
        suites, filtered = _suites(source, selection)
        if not any(suite.runnable for suite in suites):
            reasons = (case.skip_reason for suite in suites for case in suite.cases)
            remedy = next(filter(None, reasons), "Unskip at least one.")
            raise InputError.at(source.place("suites"), f"every selected case is skipped. {remedy}")
        problems = [problem for suite in suites for problem in _vet(source, suite)]
        if problems:
            raise InputError(*problems)
        thresholds = list(_thresholds(source, suites, filtered))
        report, folder = source.spec.report, source.path.parent
        branding = report.branding(folder, source.place("report", "logo"))
        font = report.font_file(folder, source.place("report", "font"))
    except InputError as error:
        raise InputError(*(Problem(one.place, redact(one.message)) for one in error.problems)) from None
    settings = source.spec.run.model_copy(update={key: value for key, value in overrides.items() if value})
    keys = ((suite.spec.name, case.id) for suite in suites for case in suite.cases)
    plan = Plan(
        source,
        suites,
        thresholds,
        settings,
        filter=str(selection) if filtered else None,
        whole=[suite.info.model_copy(update={"bot": _identity(suite.target, redact)}) for suite in suites],
        order={key: position for position, key in enumerate(keys)},
        branding=branding,
        font=font,
    )
    return plan.sharded(selection.shard) if selection.shard else plan


def _suites(source: SpecFile, selection: Selection) -> tuple[list[SuitePlan], bool]:
    names = [suite.name for suite in source.spec.suites]
    for name in selection.suites:
        if name not in names:
            raise InputError.at(source.place("suites"), f"has no suite `{name}`. {suggest(name, names)}")
    loaded: list[tuple[int, SuiteSpec, Bot, Suite]] = []
    problems: list[Problem] = []
    known: dict[object, Bot] = {}
    for index, spec in enumerate(source.spec.suites):
        if spec.name in (selection.suites or names):
            try:
                target = spec.browser or _target(source, ("suites", index) if spec.target else (), known)
                loaded.append((index, spec, target, _load(source, index, heard(target))))
            except InputError as error:
                problems += error.problems
    if problems:
        raise InputError(*problems)
    selected = selection.apply([suite.cases for *_, suite in loaded])
    plans = [SuitePlan(*parts, cases) for parts, cases in zip(loaded, selected, strict=True)]
    filtered = len(plans) < len(names) or any(len(plan.cases) < len(plan.suite.cases) for plan in plans)
    return [plan for plan in plans if plan.cases], filtered


def _target(source: SpecFile, path: tuple[()] | tuple[str, int], known: dict[object, Bot]) -> Bot:
    """The suites that share the spec's target share one object, and so the word that it is down."""
    if path not in known:
        config = source.spec.suites[path[1]].target if path else source.spec.target
        assert config
        known[path] = load_target(config, source.path.parent, partial(source.place, *path, "target"))
    return known[path]


def heard(target: Bot) -> set[str]:
    """The placeholders that reach the bot."""
    if isinstance(target, BotFunction):
        return target.placeholders | target.optional
    is_model = isinstance(target, HttpConfig) and target.preset and target.preset.is_model
    return target.placeholders | ({"context"} if is_model else set())


def _identity(target: Bot, redact: Redactor) -> str:
    """What makes it this bot. Credentials may be renewed, and a hash of them could be guessed at."""
    config = target.config if isinstance(target, BotFunction) else target
    telling = {"python", "url", "api", "model", "system", "body", "engine"}
    return digest(redact(json.dumps(config.model_dump(include=telling))))


def _load(source: SpecFile, index: int, placeholders: set[str]) -> Suite:
    spec, folder = source.spec.suites[index], source.path.parent
    key, suffixes = ("gherkin", (".feature",)) if spec.gherkin else ("fixtures", SUFFIXES)
    place = source.place("suites", index, key)
    found = (file for pattern in getattr(spec, key) for file in find(folder, pattern, suffixes, place))
    files = [file for file in dict.fromkeys(found) if not file.samefile(source.path)]
    suite: Suite
    if spec.gherkin:
        from evaluator.runner.gherkin.suite import GherkinSuite

        judged = bool(source.spec.judge or source.keyless)
        suite = GherkinSuite(files, folder, spec, placeholders, judged, source.aliases(index))
    else:
        gated = any(
            getattr(section, "correctness", None) for section in (spec.thresholds, source.spec.thresholds)
        )
        suite = FixtureSuite(load_cases(files, spec, placeholders - BUILT_IN_FIELDS, gates_correctness=gated))
    if not suite.cases:
        raise InputError.at(place, f"the suite `{spec.name}` has no cases. Add one, or remove the suite.")
    first: dict[str, Case] = {}
    twins = [
        Problem(case.place, f"the id `{case.id}` is already used at {other.place}. Rename one of the two.")
        for case in suite.cases
        if (other := first.setdefault(case.id, case)) is not case
    ]
    if twins:
        raise InputError(*twins)
    if source.keyless:
        reason = f"{source.keyless}, and only the judge can play a user."
        suite.cases = [
            replace(case, skip=True, skip_reason=reason) if case.simulated else case for case in suite.cases
        ]
    return suite


def _vet(source: SpecFile, plan: SuitePlan) -> Iterator[Problem]:
    """Each problem is given once, at the first case that has it."""
    if plan.spec.browser and (remedy := missing_extra("browser")):
        yield Problem(source.place("suites", plan.index, "browser"), f"`browser` {remedy}")
    routing, offered = source.routing, plan.target.evidence
    placeholders = sorted(plan.target.placeholders - BUILT_IN_FIELDS)
    verdicts: dict[tuple[str, str, frozenset[Evidence] | None], str | None] = {}
    found: dict[str, list[Problem]] = {}
    for case in plan.runnable:
        for name in placeholders:
            if name not in case.fields:
                message = (
                    f"the request uses {{{{{name}}}}}, which this case does not have. Give the case a "
                    f"`{name}` field or Examples column, or use one of: {', '.join(sorted(BUILT_IN_FIELDS))}."
                )
                found.setdefault(message, []).append(Problem(case.place, message))
        if case.simulated and not routing.has_judge:
            message = (
                "a `goal` needs a judge, whose model plays the user. Add a `judge` section to the spec; "
                "or, if the goal is only a note, give it another name."
            )
            found.setdefault(message, []).append(Problem(case.place, message))
            continue
        for need in case.needs:
            paged = on_page(need.expectation, offered)
            scorer = PAGE if paged else routing.scorer(need.expectation)
            if (key := (need.check, scorer, need.evidence)) not in verdicts:
                own: Iterable[Evidence] = (
                    ("reference", "context", "goal") if need.evidence is None else need.evidence
                )
                evidence = offered.union(own)
                verdicts[key] = routing.obstacle(need.expectation, evidence)
            if reason := verdicts[key]:
                found.setdefault(reason, []).append(Problem(need.place, reason))
    for first, *others in found.values():
        more = f" (The same goes for {plural(len(others), 'more case')}.)" if others else ""
        yield Problem(first.place, first.message + more)


def _left_out(check: str, plans: list[SuitePlan], *, all_loaded: bool) -> bool:
    """Whether a filter may be why no case runs the check."""
    needs = (need for plan in plans for case in plan.suite.cases for need in case.needs)
    unknown = not all_loaded or any(plan.suite.open_ended for plan in plans)
    return unknown or any(need.check == check for need in needs)


def _thresholds(source: SpecFile, suites: list[SuitePlan], filtered: bool) -> Iterator[Threshold]:
    def has_scorer(need: Need) -> bool:
        return source.routing.scorer(need.expectation) != "nobody"

    scopes: list[tuple[Settings | None, str | None, list[SuitePlan], tuple[str | int, ...]]]
    scopes = [(source.spec.thresholds, None, suites, ())]
    scopes += [(plan.spec.thresholds, plan.spec.name, [plan], ("suites", plan.index)) for plan in suites]
    for section, name, plans, path in scopes:
        cases = (case for plan in plans for case in plan.runnable)
        if section is None or all(case.needs and not any(map(has_scorer, case.needs)) for case in cases):
            continue
        checks = {check for plan in plans for check in plan.checks}
        scored = {need.check for plan in plans for need in plan.needs if has_scorer(need)}
        for metric, bound in bounds(section).items():
            if metric in checks - scored:  # The reports say that the judge is away.
                continue
            if metric in checks or not lookup(metric):
                yield Threshold(metric=metric, suite=name, **bound)
            elif filtered and _left_out(
                metric, plans, all_loaded=bool(name) or len(plans) == len(source.spec.suites)
            ):
                continue
            elif any(plan.suite.open_ended for plan in plans):
                yield Threshold(metric=metric, suite=name, **bound)
            else:
                problem = f"`{metric}` has a threshold, but no case runs that check."
                remedy = "Add the check to a case or to the suite's `expect`, or remove the threshold."
                raise InputError.at(source.place(*path, "thresholds", metric), f"{problem} {remedy}")
