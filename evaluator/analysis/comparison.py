"""What happened to each case since the baseline."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pydantic import Field

from evaluator.analysis.history import last_results
from evaluator.analysis.odds import FIX_TRIES, Tally, lapse, odds, odds_needed, tally, wavers
from evaluator.core.events import CaseEnd, CaseHistory, History, Record, Run

# A bot whose wording varies counts as deterministic once its other cases have repeated this many results.
AGREEMENTS = 10


class Changes(Record):
    """Cases, as `suite/id`. Those that pass in both runs are not listed."""

    # Passed before, and failed more tries now than chance explains.
    broke: list[str] = Field(default_factory=list)
    # Passed before and failed every try now, but there are too few earlier runs or tries to be sure.
    unconfirmed: list[str] = Field(default_factory=list)
    # Failed in one of the two runs, and is known to both pass and fail.
    flaky: list[str] = Field(default_factory=list)
    # Passed in the baseline, and fails now only by checks that have another scorer.
    rescored: list[str] = Field(default_factory=list)
    still_failing: list[str] = Field(default_factory=list)
    fixed: list[str] = Field(default_factory=list)
    errored: list[str] = Field(default_factory=list)
    # Includes cases whose question or checks were edited, and those the baseline has no result for.
    new: list[str] = Field(default_factory=list)
    removed: list[str] = Field(default_factory=list)


@dataclass
class Trial:
    """A case that asks and expects the same in both runs, and that the baseline has a result for."""

    case: CaseEnd
    old: CaseEnd
    past: CaseHistory

    def __post_init__(self) -> None:
        self.runs: list[Tally] = self.past.tries or [tally(self.old)]
        self.now = tally(self.case)

    @cached_property
    def rescored(self) -> bool:
        """Whether a change of scorer could be all that sets the two results apart."""
        failed, passed = (self.case, self.old) if self.case.status == "failed" else (self.old, self.case)
        attempt = failed.telling_try
        wrong = {check.name for check in attempt.checks if check.status == "failed"}
        otherwise = attempt.scored_otherwise(passed.telling_try)
        return passed.status == "passed" and attempt.fault is None and bool(wrong) and wrong <= otherwise

    @property
    def newly_failing(self) -> bool:
        """What already failed on the base branch is not this change's doing."""
        was_passing = self.runs[-1][0] and self.runs[-1][0] >= self.runs[-1][1]
        return self.case.status == "failed" and bool(was_passing) and not self.rescored

    @property
    def seems_fixed(self) -> bool:
        if self.case.status != "passed" or self.now[1] or self.old.status != "failed" or self.rescored:
            return False
        return self.past.broken or lapse(self.runs) >= FIX_TRIES or not wavers(self.runs)


def pair_up(run: Run, baseline: Run, history: History) -> list[Trial]:
    earlier = {case.identity: case for case in last_results(baseline)}
    pasts = {past.identity: past for past in history.cases}
    return [
        Trial(case, old, pasts.get(case.identity) or CaseHistory.blank(case))
        for case in run.cases
        if case.status != "skipped" and (old := earlier.get(case.identity))
    ]


def is_steady(run: Run, trials: Sequence[Trial]) -> bool:
    """Whether nothing speaks against the bot being deterministic."""
    return not any(wavers(one.runs) for one in trials) and not any(all(tally(case)) for case in run.cases)


def shown_steady(suspect: Trial, repeated: int) -> bool:
    """Whether enough speaks for it: the same answers each time, or the other cases' `repeated` results."""
    tries = [one for one in (suspect.case, *suspect.case.tries) if one.status == "failed"]
    verbatim = len({tuple(turn.answer for turn in one.turns) for one in tries}) == 1
    return len(tries) > 1 and (verbatim or repeated - repeats(suspect) >= AGREEMENTS)


def repeats(trial: Trial) -> int:
    return sum(map(sum, trial.runs)) + sum(trial.now) - 1


def find_broken(run: Run, trials: Sequence[Trial], steady: bool) -> set[str]:
    """The labels of the cases whose breakage is confirmed."""
    suspects = [one for one in trials if one.newly_failing and one.now[1] > 1]
    ranked = sorted(((odds(one.runs, one.now), one.case.label) for one in suspects), reverse=True)
    cases = run.whole_size
    named = max(
        (rank for rank, (found, _) in enumerate(ranked, 1) if found >= odds_needed(cases, rank)), default=0
    )
    broken = {label for _, label in ranked[:named]}
    if steady:
        repeated = sum(map(repeats, trials))
        broken |= {one.case.label for one in suspects if shown_steady(one, repeated)}
    return broken


def classify(run: Run, baseline: Run, trials: Sequence[Trial], broken: set[str], open_: set[str]) -> Changes:
    """`open_` holds the labels of the cases that further tries could still show to be broken."""
    changes = Changes()
    known = {one.case.key: one for one in trials}
    for case in run.cases:
        kind = "broke" if case.label in broken else _change(case, known.get(case.key), case.label in open_)
        if kind:
            getattr(changes, kind).append(case.label)
    if not run.partial:
        present = {case.key for case in run.cases}
        changes.removed = [case.label for case in baseline.cases if case.key not in present]
    return changes


def _change(case: CaseEnd, trial: Trial | None, undecided: bool) -> str | None:
    if case.status == "skipped":
        return None
    if case.status == "errored":
        return "errored"
    if trial is None:
        return "new"
    if case.status == "passed":
        if trial.old.status == "passed" or trial.rescored:
            return None
        return "fixed" if trial.seems_fixed else "flaky"
    if trial.rescored:
        return "rescored"
    if undecided:
        return "unconfirmed"
    if trial.past.broken or not (trial.now[0] or wavers(trial.runs)):
        return "unconfirmed" if trial.newly_failing else "still_failing"
    return "flaky"
