"""What happened to a case since the baseline. The gate, `analyze` and `compare` all go by this."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Literal, TypeVar

from pydantic import Field

from evaluator.analysis.odds import Tally, tally, total
from evaluator.analysis.outcomes import STEP, Outcome, outcomes, passed_steps
from evaluator.analysis.pairing import is_unedited
from evaluator.analysis.rules import CheckChange, CheckTrial, Limits, with_run
from evaluator.checks.library import lookup
from evaluator.log.events import CaseEnd, CaseHistory, CheckHistory, Record, Try

# The keys of two groups that are judged like one check, because each try may fail by another member:
# the checks that have a history, and those that have none.
WHOLE, ADDED = "case", "added"

Change = CheckChange | Literal["errored", "known_failure", "new"]
# A case has the first of these that one of its checks has.
_GRAVEST_FIRST: tuple[CheckChange, ...] = (
    "broke",
    "new_failure",
    "unconfirmed",
    "rescored",
    "still_failing",
    "flaky",
    "fixed",
)

AnyTry = TypeVar("AnyTry", bound=Try)


class Changes(Record):
    """Cases, as `suite/id`. Those that pass in both runs are not listed."""

    broke: list[str] = Field(default_factory=list)
    # Fails all or nearly all tries, but these are too few to be sure.
    unconfirmed: list[str] = Field(default_factory=list)
    flaky: list[str] = Field(default_factory=list)
    # Passed in the baseline, and fails now only by checks that have another scorer.
    rescored: list[str] = Field(default_factory=list)
    still_failing: list[str] = Field(default_factory=list)
    known_failure: list[str] = Field(default_factory=list)
    fixed: list[str] = Field(default_factory=list)
    errored: list[str] = Field(default_factory=list)
    # Has a check that the baseline has no result for, whether that passes or fails.
    new: list[str] = Field(default_factory=list)
    removed: list[str] = Field(default_factory=list)


@dataclass(frozen=True)
class Trial:
    """A case of this run, with its last result and its history if the baseline has them."""

    case: CaseEnd
    old: CaseEnd | None
    past: CaseHistory | None
    limits: Limits
    # False where the baseline was cut short, so that its failures are no excuse.
    excusable: bool = True

    @property
    def edited(self) -> bool:
        return self.old is not None and not is_unedited(self.case, self.old)

    @cached_property
    def checks(self) -> dict[str, CheckTrial]:
        """By key, those that have a result in this run."""
        tries = self.case.all_tries
        found = [[*outcomes(attempt)] for attempt in tries]
        examples = {outcome.key: outcome for row in reversed(found) for outcome in row}
        records = self._records(examples)
        steps = {key for key in (*records, *examples) if key.startswith(STEP)}
        results: dict[str, list[bool]] = {}
        for attempt, row in zip(tries, found, strict=True):
            passed = dict.fromkeys(steps & passed_steps(attempt), True) if steps else {}
            for outcome in row:
                if outcome.scorer == examples[outcome.key].scorer:
                    passed[outcome.key] = outcome.passed and passed.get(outcome.key, True)
            if attempt.answered:
                passed |= self._groups(attempt, passed, records, examples)
            for key, result in passed.items():
                results.setdefault(key, []).append(result)
        checks = {
            key: CheckTrial(
                records.get(key),
                (sum(passes), len(passes) - sum(passes)),
                self.limits,
                *((examples[key].scorer, examples[key].forbids) if key in examples else ()),
            )
            for key, passes in results.items()
        }
        return checks | _with_hits_together(checks, found)

    def _groups(
        self,
        attempt: Try,
        passed: dict[str, bool],
        records: dict[str, CheckHistory],
        examples: dict[str, Outcome],
    ) -> dict[str, bool]:
        if self.old is None:
            return {ADDED: attempt.status == "passed"}
        added = [result for key, result in passed.items() if key not in records]
        kept = [
            result
            for key, result in passed.items()
            if key in records and (key not in examples or records[key].scorer == examples[key].scorer)
        ]
        groups = {ADDED: all(added)} if added else {}
        unexplained = attempt.status == "failed" and all(passed.values())
        if unexplained or (WHOLE in records and (kept or not passed)):
            groups[WHOLE] = all(kept) and not unexplained
        return groups

    def _records(self, examples: dict[str, Outcome]) -> dict[str, CheckHistory]:
        """The histories that hold for the case as it is now."""
        old, past = self.old, self.past
        if old is None or past is None:
            return {}
        records = dict(
            _inferred(old, past, {} if self.edited else examples) if past.checks is None else past.checks
        )
        # A step gets a history of its own only once it fails.
        for key in [key for key in examples if key.startswith(STEP) and key not in records]:
            if key in passed_steps(old.representative_try) or (old.status == "passed" and not self.edited):
                records[key] = CheckHistory(((max(1, sum(total(past.tries))), 0),), "", broken=False)
        if self.edited:
            records = self._after_edit(old, records, examples)
        if not self.excusable:
            records = {key: record for key, record in records.items() if not total(record.tries)[1]}
        return records

    def _after_edit(
        self, old: CaseEnd, records: dict[str, CheckHistory], examples: dict[str, Outcome]
    ) -> dict[str, CheckHistory]:
        same_references = [turn.reference for turn in old.turns] == [
            turn.reference for turn in self.case.turns
        ]
        present = {
            key for key, outcome in examples.items() if same_references or not _reads_reference(outcome)
        }
        present |= {WHOLE}.union(*map(passed_steps, self.case.all_tries))
        if any(total(record.tries)[1] for key, record in records.items() if key not in present):
            present.remove(WHOLE)  # Its failures may be those of a check that is gone.
        return {key: record for key, record in records.items() if key in present}

    @cached_property
    def change(self) -> Change | None:
        case = self.case
        if case.status == "skipped":
            return None
        found = {check.change for check in self.checks.values()}
        gravest = next((change for change in _GRAVEST_FIRST if change in found), None)
        if case.known_failure:
            if case.status == "passed":
                return "new" if self.old is None else "fixed" if self.old.status == "failed" else None
            return "known_failure" if case.status == "failed" else "errored"
        if gravest in {"broke", "new_failure"}:
            return gravest
        if case.status == "errored":
            return "errored"
        if self.old is None or (gravest is None and self.edited and ADDED in self.checks):
            return "new"
        return gravest

    @property
    def needs_tries(self) -> bool:
        checks = self.checks.values()
        proven = [check for check in checks if check.proven]
        return not self.case.known_failure and any(check.needs_tries for check in proven or checks)

    @property
    def suspect(self) -> bool:
        return not self.case.known_failure and any(check.suspect for check in self.checks.values())

    @property
    def undecided(self) -> bool:
        """Whether further tries, had they been made and answered, could have confirmed a failure."""
        if not self.suspect or self.change in {"broke", "new_failure"}:
            return False
        spent = sum(attempt.answered for attempt in self.case.all_tries) >= self.limits.tries
        return not spent and any(check.suspect and check.needs_tries for check in self.checks.values())

    @property
    def said_forbidden(self) -> bool:
        """In any try, and whatever the base branch does. A mark covers only what is not new."""
        hits = [check for check in self.checks.values() if check.forbids and check.now[1]]
        if self.case.known_failure:
            marked_before = self.old is not None and self.old.known_failure is not None
            return marked_before and any(check.past and not check.before[1] for check in hits)
        return bool(hits)

    @cached_property
    def comparable(self) -> tuple[CaseEnd, CaseEnd] | None:
        """The case and its last result, by the checks that both have. None if they share none."""
        if self.old is None or self.case.status == "skipped":
            return None
        if not self.edited:
            return self.case, self.old
        shared = {key for key, check in self.checks.items() if check.past}
        return (_by_checks(self.case, shared), _by_checks(self.old, shared)) if shared else None

    def extended_checks(self, *, may_break: bool) -> dict[str, CheckHistory]:
        """Each check's history with this run."""
        may_break = may_break and not self.case.known_failure
        unreached = (
            self.past.checks if self.past and self.past.checks and self.excusable and not self.edited else {}
        )
        records = unreached | {key: check.extended(may_break=may_break) for key, check in self.checks.items()}
        added = records.pop(ADDED, None)
        if not self.keeps_level:
            records[WHOLE] = CheckHistory((tally(self.case),), "", broken=bool(added and added.broken))
        return records

    @property
    def keeps_level(self) -> bool:
        """Whether the case's earlier pass rate still describes it: no edit or new scorer has changed that."""
        others = (check for check in self.checks.values() if check.past is None or check.rescored)
        return WHOLE in self.checks and not any(check.now[1] for check in others)


def _with_hits_together(checks: dict[str, CheckTrial], tries: list[list[Outcome]]) -> dict[str, CheckTrial]:
    """A bot that names another rival each time repeats no hit. So the new ones are counted together."""
    hit = {key: check for key, check in checks.items() if check.newly_forbidden and check.now[1]}
    if len(hit) < 2:
        return {}
    hits = sum(any(outcome.key in hit and not outcome.passed for outcome in row) for row in tries)
    return {key: replace(check, now=(max(0, sum(check.now) - hits), hits)) for key, check in hit.items()}


def classify(trials: Iterable[Trial], removed: Sequence[str]) -> Changes:
    changes = Changes(removed=list(removed))
    for trial in trials:
        if trial.change:
            getattr(changes, "new" if trial.change == "new_failure" else trial.change).append(
                trial.case.label
            )
    return changes


def _inferred(old: CaseEnd, past: CaseHistory, examples: dict[str, Outcome]) -> dict[str, CheckHistory]:
    """The first release kept a history of whole cases only.

    A case's pass is a pass of each check. Its failures count against the checks that failed in its last
    run, or against all if none did. `examples` stand in for the checks where that run has no answers.
    """
    runs: list[Tally] = [run for run in past.tries[-past.settled :] if any(run)] or [tally(old)]
    logged = [outcome for attempt in old.all_tries for outcome in outcomes(attempt)]
    scorers = {series.metric: series.scorer for series in past.series}
    whole = CheckHistory(reduce(with_run, runs, ()), "", past.broken)
    records = {WHOLE: whole}
    if not any(turn.question for turn in old.turns):
        for key, outcome in examples.items():
            name = outcome.check.name if outcome.check else ""
            records[key] = whole._replace(scorer=scorers.get(name, outcome.scorer))
        return records
    failing = {outcome.key for outcome in logged if not outcome.passed}
    for outcome in logged:
        if failing and outcome.key not in failing:
            passes = total(runs[:-1])[0] + sum(other.key == outcome.key for other in logged)
            records[outcome.key] = CheckHistory(((passes, 0),), outcome.scorer, broken=False)
        else:
            records[outcome.key] = whole._replace(scorer=outcome.scorer)
    return records


def _reads_reference(outcome: Outcome) -> bool:
    check = outcome.check and lookup(outcome.check.name)
    return bool(check and "reference" in check.needs)


def _by_checks(case: CaseEnd, keys: Container[str]) -> CaseEnd:
    """The case as if it had only these checks."""
    first = _try_by_checks(case.counted_tries[0], keys)
    tries = [_try_by_checks(extra, keys) for extra in case.tries]
    return case.model_copy(update={"turns": first.turns, "first_status": first.status, "tries": tries})


def _try_by_checks(attempt: AnyTry, keys: Container[str]) -> AnyTry:
    found = [*outcomes(attempt)]
    kept = [outcome for outcome in found if outcome.key in keys]
    checks = {id(outcome.check) for outcome in kept}
    turns = [
        turn.model_copy(update={"checks": [check for check in turn.checks if id(check) in checks]})
        for turn in attempt.turns
    ]
    explained = attempt.status == "failed" and not all(outcome.passed for outcome in found)
    status = "passed" if explained and all(outcome.passed for outcome in kept) else attempt.status
    return attempt.model_copy(update={"turns": turns, "status": status})
