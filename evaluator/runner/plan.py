"""From a spec to the cases that will run. Whatever can be refused is refused here, before any request."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from evaluator.core.cases import Case
from evaluator.core.credentials import is_key_shaped, names_credential
from evaluator.core.errors import InputError, Problem, suggest
from evaluator.core.files import find, matching
from evaluator.core.text import digest
from evaluator.runner.plan_model import Bot, Plan, SuitePlan
from evaluator.runner.selection import Selection
from evaluator.runner.suite import FixtureSuite, Suite
from evaluator.runner.validation import empty_checks, heard, thresholds_of, vet
from evaluator.spec.loader import SpecFile
from evaluator.spec.model import SuiteSpec, bounds
from evaluator.spec.targets import load_target
from evaluator.suites.building import suite_rules
from evaluator.suites.fixtures.cases import load_cases
from evaluator.suites.fixtures.reader import SUFFIXES, left_out
from evaluator.targets.base import Target
from evaluator.targets.browser.config import BrowserConfig
from evaluator.targets.config import BUILT_IN_FIELDS, address
from evaluator.targets.function import BotFunction, FunctionTarget
from evaluator.targets.http.target import HttpTarget

MAX_PLACES = 10


def make_plan(source: SpecFile, selection: Selection, **overrides: int | None) -> Plan:
    """`overrides` replace keys of the spec's `run` section."""
    try:
        with source.plugins.active():
            suites, filtered = _suites(source, selection)
            if not any(suite.runnable for suite in suites):
                reasons = (case.skip_reason for suite in suites for case in suite.cases)
                remedy = next(filter(None, reasons), "Unskip at least one.")
                raise InputError.at(source.place("suites"), f"every selected case is skipped. {remedy}")
            if problems := [problem for suite in suites for problem in vet(source, suite)]:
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
        whole=[suite.info.model_copy(update=_identity(source, suite.target)) for suite in suites],
        order={key: position for position, key in enumerate(keys)},
        branding=branding,
        font=font,
    )
    return plan.sharded(selection.shard) if selection.shard else plan


def _grouped(problems: Iterable[Problem]) -> Iterator[Problem]:
    """A problem that many cases have is given at the first, with the lines of the next few."""
    alike: dict[str, list[Problem]] = {}
    for problem in problems:
        alike.setdefault(problem.message, []).append(problem)
    for first, *others in alike.values():
        places = ", ".join(str(problem.place) for problem in others[:MAX_PLACES])
        more = f" and {len(others) - MAX_PLACES:,} more" if len(others) > MAX_PLACES else ""
        yield (
            replace(first, message=f"{first.message} The same goes for {places}{more}.") if others else first
        )


def _suites(source: SpecFile, selection: Selection) -> tuple[list[SuitePlan], bool]:
    specs = source.spec.suites
    wanted = {suite_index(source, name) for name in selection.suites} or range(len(specs))
    loaded: list[tuple[int, SuiteSpec, Bot, Suite]] = []
    problems: list[Problem] = []
    # The suites that share the spec's target share one object, and so the word that it is down.
    target_at = cache(partial(target_of, source))
    for index in sorted(wanted):
        spec = specs[index]
        try:
            target = spec.browser or target_at(index if spec.target else None)
            loaded.append((index, spec, target, _load(source, index, heard(target))))
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(*problems)

    def other_cases() -> Iterator[Case]:
        for index in set(range(len(specs))).difference(wanted):
            with suppress(InputError):
                spec = specs[index]
                yield from _load(
                    source, index, heard(spec.browser or target_at(index if spec.target else None))
                ).cases

    selected = selection.apply([(spec, suite.cases) for _, spec, _, suite in loaded], other_cases())
    plans = [SuitePlan(*parts, cases) for parts, cases in zip(loaded, selected, strict=True)]
    filtered = len(plans) < len(specs) or any(len(plan.cases) < len(plan.suite.cases) for plan in plans)
    return [plan for plan in plans if plan.cases], filtered


def suite_index(source: SpecFile, name: str) -> int:
    names = [suite.name for suite in source.spec.suites]
    if name not in names:
        raise InputError.at(source.place("suites"), f"has no suite `{name}`. {suggest(name, names)}")
    return names.index(name)


def target_of(source: SpecFile, suite: int | None) -> Bot:
    """The `target` of the suite at this position, or else the spec's."""
    owner, keys = (source.spec, ()) if suite is None else (source.spec.suites[suite], ("suites", suite))
    assert owner.target
    with source.plugins.active():
        return load_target(owner.target, source.path.parent, partial(source.place, *keys, "target"))


def open_target(source: SpecFile, suite: SuiteSpec, bot: Bot, headed: bool) -> Target:
    timeout = source.spec.run.timeout
    if isinstance(bot, BrowserConfig):
        from evaluator.targets.browser.target import BrowserTarget

        return BrowserTarget(bot, timeout, source.sessions.get(suite.name), source.redact, headed=headed)
    if isinstance(bot, BotFunction):
        return FunctionTarget(bot, timeout)
    return HttpTarget(bot, timeout, source.redact)


def _identity(source: SpecFile, target: Bot) -> dict[str, str]:
    """What makes it this bot. Credentials may be renewed, and a hash of them could be guessed at."""
    config, redact = target.config if isinstance(target, BotFunction) else target, source.redact
    telling = {"python", "url", "api", "model", "system", "body", "engine"}
    # A key in the path is often the bot's id too, and is too long to be guessed.
    place = address(getattr(config, "url", ""))
    bot = digest(redact(json.dumps(config.model_dump(include=telling))) + place * (redact(place) != place))
    judge = source.spec.judge and source.spec.judge.model_dump(include={"url", "model", "options"})
    own = config.model_dump(exclude={"wait_for", "proxy", "ca_file", "api_key"})
    # An assistant's id in a header is masked too, as it looks like a key.
    ids = [
        value
        for name, value in own.get("headers", {}).items()
        if is_key_shaped(value) and not names_credential(name)
    ]
    settings = redact.record([own, judge, source.spec.local.model_dump()])
    return {"bot": bot, "settings": digest([bot, ids, settings])}


def with_fields(case: Case, defaults: Mapping[str, Any]) -> Case:
    """Like the case's own fields, those that it takes are part of what it asks."""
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


def _files(source: SpecFile, index: int) -> list[Path]:
    spec, folder = source.spec.suites[index], source.path.parent
    key, suffixes = ("gherkin", (".feature",)) if spec.gherkin else ("fixtures", SUFFIXES)
    place = source.place("suites", index, key)
    found = (file for pattern in getattr(spec, key) for file in find(folder, pattern, suffixes, place))
    return [file for file in dict.fromkeys(found) if not file.samefile(source.path)]


def _left_out(source: SpecFile, spec: SuiteSpec, read: list[Path]) -> list[Problem]:
    """The files among a suite's fixtures that could hold cases, and that nothing in the spec uses."""
    folder, suites = source.path.parent, source.spec.suites
    unread = {file for pattern in spec.fixtures for file in matching(folder, pattern)}.difference(read)
    doubtful = {
        file.resolve(): problem for file in sorted(unread) if (problem := left_out(file, spec.encoding))
    }
    if not doubtful:
        return []
    targets = [source.spec.target, *(suite.target for suite in suites)]
    used = [folder / name for target in targets if (name := getattr(target, "system_file", None))]
    for index in range(len(suites)):
        with suppress(InputError):  # That suite says so itself, if it runs.
            used += _files(source, index)
    resolved = set(map(Path.resolve, used))
    return [problem for file, problem in doubtful.items() if file not in resolved]


def _load(source: SpecFile, index: int, placeholders: set[str]) -> Suite:
    spec, files = source.spec.suites[index], _files(source, index)
    place = source.place("suites", index, "gherkin" if spec.gherkin else "fixtures")
    if problems := [*_left_out(source, spec, files), *empty_checks(source, index)]:
        raise InputError(*problems)
    sections = filter(None, (spec.thresholds, source.spec.thresholds))
    rules = suite_rules(spec, frozenset(name for section in sections for name in bounds(section)))
    suite: Suite
    if spec.gherkin:
        from evaluator.runner.behave.suite import GherkinSuite

        judged, folder = bool(source.spec.judge or source.keyless), source.path.parent
        suite = GherkinSuite(files, folder, spec, rules, placeholders, judged, source.aliases(index))
    else:
        suite = FixtureSuite(load_cases(files, spec, rules, placeholders - BUILT_IN_FIELDS))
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
    if spec.fields:
        suite.cases = [with_fields(case, spec.fields) for case in suite.cases]
    if source.keyless:
        reason = f"{source.keyless}, and only the judge can play a user."
        suite.cases = [
            replace(case, skip=True, skip_reason=reason) if case.simulated else case for case in suite.cases
        ]
    return suite
