"""What happened to each case since the baseline."""

from collections import Counter
from math import comb

from pydantic import Field

from evaluator.analysis.history import last_results
from evaluator.analysis.metrics import Pair
from evaluator.core.events import CaseEnd, Record, Run, Status


class Changes(Record):
    """Cases, as `suite/id`. Those that pass in both runs are not listed."""

    # Passed in the baseline, and failed all or nearly all of several tries now.
    broke: list[str] = Field(default_factory=list)
    # Passed in the baseline and failed now, but was not asked often enough to be sure.
    unconfirmed: list[str] = Field(default_factory=list)
    # Failed now, but both passes and fails within one of the runs.
    flaky: list[str] = Field(default_factory=list)
    # Passed in the baseline, and fails now only by checks that have another scorer.
    rescored: list[str] = Field(default_factory=list)
    still_failing: list[str] = Field(default_factory=list)
    fixed: list[str] = Field(default_factory=list)
    errored: list[str] = Field(default_factory=list)
    # Includes cases whose question or checks were edited, and those the baseline has no result for.
    new: list[str] = Field(default_factory=list)
    removed: list[str] = Field(default_factory=list)


def pair_up(run: Run, baseline: Run) -> list[Pair]:
    """The cases that ask and expect the same in both runs, and that the baseline has a result for."""
    earlier = {case.key: case for case in last_results(baseline)}
    return [
        (case, old)
        for case in run.cases
        if case.status != "skipped" and (old := earlier.get(case.key)) and old.fingerprint == case.fingerprint
    ]


def reliable(case: CaseEnd) -> bool:
    """Whether a failure of this baseline case would be news."""
    return all(one.status == "passed" for one in case.counted_tries)


def outcomes(case: CaseEnd) -> Counter[Status]:
    """How every try ended, the confirming ones too."""
    return Counter(one.status for one in (case.counted_tries[0], *case.tries))


def classify(run: Run, baseline: Run, pairs: list[Pair]) -> Changes:
    changes = Changes()
    before = {case.key: old for case, old in pairs}
    for case in run.cases:
        if case.status != "skipped" and (kind := _change(case, before.get(case.key))):
            getattr(changes, kind).append(case.label)
    # Cases that a filter or a shard left out, or that a short run never reached, have not been removed.
    if run.complete and not run.start.filter and not run.start.shard:
        present = {case.key for case in run.cases}
        changes.removed = [case.label for case in baseline.cases if case.key not in present]
    return changes


def _collapsed(passes_before: int, passes: int, fails: int) -> bool:
    """With many repeats, a lucky try must not excuse a case. The second term is Fisher's exact test."""
    chance = comb(passes_before + passes, passes_before) / comb(passes_before + passes + fails, passes_before)
    return fails >= 9 * passes or chance <= 0.01


def _by_scorer(failed: CaseEnd, passed: CaseEnd) -> bool:
    """Whether a change of scorer could be all that sets the two results apart."""
    attempt = failed.telling_try
    wrong = {check.name for check in attempt.checks if check.status == "failed"}
    return attempt.fault is None and bool(wrong) and wrong <= attempt.scored_otherwise(passed.telling_try)


def _change(case: CaseEnd, old: CaseEnd | None) -> str | None:
    if case.status == "errored":
        return "errored"
    if old is None:
        return "new"
    if case.status == "passed":
        return "fixed" if old.status == "failed" and not _by_scorer(old, case) else None
    if old.status == "failed":
        return "still_failing"
    if _by_scorer(case, old):
        return "rescored"
    tries = outcomes(case)
    passes, fails = tries["passed"], tries["failed"]
    if not reliable(old) or (passes and not _collapsed(len(old.counted_tries), passes, fails)):
        return "flaky"
    return "broke" if fails > 1 else "unconfirmed"
