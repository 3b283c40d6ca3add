"""Finding the same case, and the same check, in another run.

A case is the same if it asks the same, whatever it checks. A check is the same if it has the same key: a hash
of its turn, name and argument. Each item of a list such as `not_contains` has its own key, so that one
forbidden word on the base branch does not excuse another.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from evaluator.checks.library import is_scored, lookup
from evaluator.core.text import digest
from evaluator.log.events import ASSERTION, CaseEnd, CaseKey, CheckResult, Run, Step, Try

# Starts the key of a user's own step, which asserts something without a check.
STEP_PREFIX = "step-"
STEP_KEYWORD = re.compile(r"^(?:Given|When|Then|And|But|\*) ")
# Where many earlier cases ask the same, an edited case is compared with only this many of them.
MAX_CANDIDATES = 20


class Outcome(NamedTuple):
    """The result of one check, list item or asserting step in one try."""

    key: str
    passed: bool
    # None for a step.
    check: CheckResult | None = None

    @property
    def scorer(self) -> str:
        return self.check.scorer if self.check else ""

    @property
    def forbids(self) -> bool:
        return bool(self.check and (definition := lookup(self.check.name)) and definition.forbids)

    @property
    def reads_reference(self) -> bool:
        return bool(
            self.check and (definition := lookup(self.check.name)) and "reference" in definition.needs
        )


def outcomes(attempt: Try) -> Iterator[Outcome]:
    """A try that errored has outcomes too, for the checks that ran before the error."""
    for number, turn in enumerate(attempt.turns):
        # With a simulated user the number of turns varies, so it is no part of the key.
        position = -1 if attempt.users else number
        seen: Counter[str] = Counter()
        for check in turn.checks:
            # While `same_facts` learns, each try has the facts that it ends up with.
            if check.status not in {"passed", "failed"} and not check.learning:
                continue
            definition = lookup(check.name)
            if definition and definition.per_item and isinstance(check.expected, list) and check.expected:
                failed_items = _failed_items(check) if check.status == "failed" else []
                for item in check.expected:
                    yield Outcome(_key(position, check.name, _text(item)), item not in failed_items, check)
                continue
            key = _key(position, check.name, _text(check.expected))
            if is_scored(check.name):  # Two steps may compare one answer with two references.
                seen[key] += 1
                key += f"-{seen[key]}" if seen[key] > 1 else ""
            yield Outcome(key, check.status != "failed", check)
    if attempt.fault and attempt.fault.kind == ASSERTION:
        failed = [key for key, step in _keyed_steps(attempt) if step.status == "failed"]
        yield from (Outcome(key, passed=False) for key in failed[-1:])


def passed_step_keys(attempt: Try) -> set[str]:
    return {key for key, step in _keyed_steps(attempt) if step.status == "passed"}


def _keyed_steps(attempt: Try) -> Iterator[tuple[str, Step]]:
    """A step that occurs several times gets another key each time."""
    seen: Counter[str] = Counter()
    for step in attempt.steps:
        words = STEP_KEYWORD.sub("", step.name)
        yield STEP_PREFIX + _key(seen[words], words, ""), step
        seen[words] += 1


def _failed_items(check: CheckResult) -> list[Any]:
    """Logs of the first release have no `failed_items`, and only quote them in the reason."""
    quoted = check.reason.partition(" Forbidden: ")[0].rpartition("; missing: ")[2]
    logged = [item for item in check.expected if item in check.failed_items]
    return logged or [item for item in check.expected if f"“{item}”" in quoted] or list(check.expected)


def _text(argument: Any) -> str:
    if isinstance(argument, int | float):
        return repr(float(argument))
    return argument if isinstance(argument, str) else json.dumps(argument, sort_keys=True, default=str)


@lru_cache(maxsize=10_000)
def _key(position: int, name: str, argument: str) -> str:
    return digest([position, name, argument], 10)


def is_unedited(case: CaseEnd, previous: CaseEnd) -> bool:
    return previous.fingerprint in (case.fingerprint, case.former_fingerprint)


def pair_cases(run: Run, baseline: Run, earlier: Sequence[CaseEnd]) -> dict[CaseKey, CaseEnd]:
    """Pair by suite and id first. Then pair renamed or moved cases by what they ask, and of which bot."""
    unpaired = {old.key: old for old in earlier}
    pairs = {
        case.key: unpaired.pop(case.key)
        for case in run.cases
        if case.key in unpaired and _asks_the_same(case, unpaired[case.key])
    }
    bots, old_bots = ({info.name: info.bot for info in side.start.suites} for side in (run, baseline))
    # What two cases must share besides their questions, strictest first.
    criteria: list[Callable[[CaseEnd, dict[str, str]], Hashable]] = [
        lambda case, _: (case.suite, case.fingerprint),
        lambda case, _: case.suite,
        lambda case, bots: bots.get(case.suite) or case.suite,
    ]
    # Logs of the first release have no `asks`. It is taken from this run's case with the same fingerprint.
    asks = {hashed: case.asks for case in run.cases for hashed in (case.fingerprint, case.former_fingerprint)}
    for criterion in criteria:
        groups: dict[Hashable, list[CaseEnd]] = {}
        for old in reversed(unpaired.values()):
            groups.setdefault((old.asks or asks.get(old.fingerprint), criterion(old, old_bots)), []).append(
                old
            )
        for case in run.cases if unpaired else ():
            candidates = (
                case.asks and case.key not in pairs and groups.get((case.asks, criterion(case, bots)))
            )
            if candidates:
                pairs[case.key] = unpaired.pop(candidates.pop(_best_match(case, candidates)).key)
    return pairs


def _best_match(case: CaseEnd, candidates: list[CaseEnd]) -> int:
    """The index of the candidate that shares most checks with the case. In a tie, the last one wins."""
    keys = {outcome.key for outcome in outcomes(case)}
    indexes = range(len(candidates))[: -MAX_CANDIDATES - 1 : -1]
    return max(indexes, key=lambda index: sum(outcome.key in keys for outcome in outcomes(candidates[index])))


def _asks_the_same(case: CaseEnd, previous: CaseEnd) -> bool:
    if case.asks and previous.asks:
        return case.asks == previous.asks
    # Logs of the first release have no `asks`.
    questions = [turn.question for turn in previous.turns]
    same_questions = any(questions) and questions == [turn.question for turn in case.turns]
    return is_unedited(case, previous) or (bool(case.asks) and same_questions)
