"""From a spec to the cases that will run. Bad input is refused here, before any request is sent."""

import gc
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from evaluator.core.cases import Case
from evaluator.core.errors import InputError, Problem
from evaluator.core.files import find, matching
from evaluator.core.text import digest
from evaluator.runner.interpreter import Suite
from evaluator.runner.plan import Plan, SuitePlan
from evaluator.runner.selection import Selection
from evaluator.runner.validation import empty_checks, thresholds_of, validate_suite
from evaluator.spec.loader import SpecFile
from evaluator.spec.model import SuiteSpec, bounds
from evaluator.suites.cases import suite_rules
from evaluator.suites.fixtures.cases import load_cases
from evaluator.suites.fixtures.reader import SUFFIXES, unread_file_problem
from evaluator.suites.steps import SuiteRules
from evaluator.targets.base import TargetConfig
from evaluator.targets.config import BUILT_IN_FIELDS

MAX_PLACES = 10
# behave's objects refer to each other, so only a collection frees their 3 kB for each scenario.
MANY_SCENARIOS = 2000


def make_plan(source: SpecFile, selection: Selection, **overrides: int | None) -> Plan:
    """`overrides` replace keys of the spec's `run` section."""
    try:
        with source.plugins.active():
            suites, filtered = _selected_suites(source, selection)
            if not any(suite.runnable for suite in suites):
                reasons = (case.skip_reason for suite in suites for case in suite.cases)
                remedy = next(filter(None, reasons), "Unskip at least one.")
                raise InputError.at(source.place("suites"), f"every selected case is skipped. {remedy}")
            if problems := [problem for suite in suites for problem in validate_suite(source, suite)]:
                raise InputError(*problems)
            thresholds = list(thresholds_of(source, suites, filtered))
        branding, font = source.branding(), source.font()
    except InputError as error:
        problems = [
            replace(found, message=source.redact(found.message)) for found in _grouped(error.problems)
        ]
        raise InputError(*problems) from None
    settings = source.spec.run.model_copy(update={key: value for key, value in overrides.items() if value})
    keys = ((suite.spec.name, case.id) for suite in suites for case in suite.cases)
    plan = Plan(
        source,
        suites,
        thresholds,
        settings,
        filter=str(selection) if filtered else None,
        all_suites=[suite.info.model_copy(update=_identity(source, suite.target)) for suite in suites],
        order={key: position for position, key in enumerate(keys)},
        branding=branding,
        font=font,
    )
    return plan.sharded(selection.shard) if selection.shard else plan


def _grouped(problems: Iterable[Problem]) -> Iterator[Problem]:
    """A problem that many cases have is given at the first of them, with the lines of the next few."""
    alike: dict[str, list[Problem]] = {}
    for problem in problems:
        alike.setdefault(problem.message, []).append(problem)
    for first, *others in alike.values():
        places = ", ".join(str(problem.place) for problem in others[:MAX_PLACES])
        more = f" and {len(others) - MAX_PLACES:,} more" if len(others) > MAX_PLACES else ""
        yield (
            replace(first, message=f"{first.message} The same goes for {places}{more}.") if others else first
        )


def _selected_suites(source: SpecFile, selection: Selection) -> tuple[list[SuitePlan], bool]:
    specs = source.spec.suites
    wanted = {source.suite_index(name) for name in selection.suites} or range(len(specs))
    loaded: list[tuple[int, SuiteSpec, TargetConfig, Suite]] = []
    problems: list[Problem] = []
    for index in sorted(wanted):
        try:
            loaded.append((index, specs[index], source.target(index), _load_suite(source, index)))
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(*problems)

    def other_cases() -> Iterator[Case]:
        for index in set(range(len(specs))).difference(wanted):
            with suppress(InputError):
                yield from _load_suite(source, index).cases

    selected = selection.apply(
        [(spec, suite.cases) for _, spec, _, suite in loaded], other_cases(), source.redact
    )
    plans = [SuitePlan(*parts, cases) for parts, cases in zip(loaded, selected, strict=True)]
    filtered = len(plans) < len(specs) or any(len(plan.cases) < len(plan.suite.cases) for plan in plans)
    return [plan for plan in plans if plan.cases], filtered


def _identity(source: SpecFile, target: TargetConfig) -> dict[str, str]:
    judge = source.spec.judge and source.spec.judge.model_dump(include={"url", "model", "options"})
    return target.identity(source.redact, judge, source.spec.local.model_dump())


def with_fields(case: Case, defaults: Mapping[str, Any]) -> Case:
    """Fill the case's empty fields from the suite's. They are part of what it asks, so its hashes change."""
    taken = {name: value for name, value in defaults.items() if case.fields.get(name) in (None, "")}
    if not taken:
        return case
    return replace(
        case,
        fields={**case.fields, **taken},
        fingerprint=digest([case.fingerprint, taken]),
        asks=digest([case.asks, taken]),
        former_fingerprint=case.former_fingerprint and digest([case.former_fingerprint, taken]),
    )


def suite_files(source: SpecFile, index: int) -> list[Path]:
    spec, folder = source.spec.suites[index], source.path.parent
    key, suffixes = ("gherkin", (".feature",)) if spec.gherkin else ("fixtures", SUFFIXES)
    place = source.place("suites", index, key)
    found = (file for pattern in getattr(spec, key) for file in find(folder, pattern, suffixes, place))
    return [file for file in dict.fromkeys(found) if not file.samefile(source.path)]


def _unread_files(source: SpecFile, spec: SuiteSpec, read: list[Path]) -> list[Problem]:
    """The files among a suite's fixtures that could hold cases, and that nothing in the spec uses."""
    folder, suites = source.path.parent, source.spec.suites
    unread = {file for pattern in spec.fixtures for file in matching(folder, pattern)}.difference(read)
    suspects = {
        file.resolve(): problem
        for file in sorted(unread)
        if (problem := unread_file_problem(file, spec.encoding))
    }
    if not suspects:
        return []
    targets = [source.spec.target, *(suite.target for suite in suites)]
    used = [folder / name for target in targets if target for name in target.files]
    for index in range(len(suites)):
        with suppress(InputError):  # That suite reports its own problem, if it runs.
            used += suite_files(source, index)
    resolved = set(map(Path.resolve, used))
    return [problem for file, problem in suspects.items() if file not in resolved]


def _gherkin_suite(source: SpecFile, index: int, files: list[Path], rules: SuiteRules) -> Suite:
    from evaluator.suites.gherkin.features import load_scenarios

    spec, placeholders = source.spec.suites[index], source.target(index).placeholders_sent
    judged, aliases = bool(source.spec.judge or source.missing_key), source.aliases(index)
    scenarios = load_scenarios(
        files, source.path.parent, spec, rules, placeholders, judged=judged, aliases=aliases
    )
    if not any(scenario.needs_behave for scenario in scenarios):
        return Suite([scenario.case for scenario in scenarios])

    from evaluator.runner.behave.suite import BehaveSuite

    return BehaveSuite(scenarios, spec, rules)


def read_cases(source: SpecFile, index: int, files: list[Path]) -> Suite:
    """The cases that the suite at this position finds in these files."""
    spec, placeholders = source.spec.suites[index], source.target(index).placeholders_sent
    sections = filter(None, (spec.thresholds, source.spec.thresholds))
    rules = suite_rules(spec, frozenset(name for section in sections for name in bounds(section)))
    if spec.gherkin:
        suite = _gherkin_suite(source, index, files, rules)
        if len(suite.cases) > MANY_SCENARIOS:
            gc.collect()
    else:
        suite = Suite(load_cases(files, spec, rules, placeholders - BUILT_IN_FIELDS))
    if spec.fields:
        suite.cases = [with_fields(case, spec.fields) for case in suite.cases]
    return suite


def _load_suite(source: SpecFile, index: int) -> Suite:
    spec, files = source.spec.suites[index], suite_files(source, index)
    place = source.place("suites", index, "gherkin" if spec.gherkin else "fixtures")
    if problems := [*_unread_files(source, spec, files), *empty_checks(source, index)]:
        raise InputError(*problems)
    suite = read_cases(source, index, files)
    if not suite.cases:
        raise InputError.at(place, f"the suite `{spec.name}` has no cases. Add one, or remove the suite.")
    first: dict[str, Case] = {}
    duplicates = [
        Problem(case.place, f"the id `{case.id}` is already used at {other.place}. Rename one of the two.")
        for case in suite.cases
        if (other := first.setdefault(case.id, case)) is not case
    ]
    if duplicates:
        raise InputError(*duplicates)
    if source.missing_key:
        reason = f"{source.missing_key}, and only the judge can play a user."
        suite.cases = [
            replace(case, skip=True, skip_reason=reason) if case.simulated else case for case in suite.cases
        ]
    return suite
