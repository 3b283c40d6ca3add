"""The cases to look at, each with its past and its reasons."""

import json
from dataclasses import dataclass, field

from evaluator.analysis.figures import NONE, bound_text, value_text
from evaluator.analysis.odds import streak, tally, total
from evaluator.analysis.summary import Analysis
from evaluator.checks.library import is_graded
from evaluator.core.events import CaseEnd, CheckResult, Claim, SimulatedUser, ToolCall, Try
from evaluator.core.text import one_line, plural
from evaluator.reports.excerpts import contrast
from evaluator.reports.story.heading import on_branch

# In order of urgency.
KINDS = {
    "broke": "Broke",
    "errored": "Could not be evaluated",
    "unconfirmed": "Newly failing",
    "lasting": "Broke earlier",
    "rescored": "Failing under another scorer",
    "failed": "Failed",
    "new": "New and failing",
    "flaky": "Flaky",
    "still_failing": "Still failing",
}
# What each list of `Changes` is called.
CHANGES = {
    "broke": "broke",
    "unconfirmed": "unconfirmed",
    "flaky": "flaky",
    "rescored": "other scorer",
    "still_failing": "still failing",
    "fixed": "fixed",
    "errored": "no result",
    "new": "new",
    "removed": "removed",
}


@dataclass(frozen=True)
class Finding:
    """A case that did not pass."""

    case: CaseEnd
    kind: str
    # The rest of a sentence that starts with the case's name.
    history: str
    reasons: list[str]
    _analysis: Analysis
    # Further cases with the very same error.
    alike: list[CaseEnd] = field(default_factory=list)

    @property
    def group_history(self) -> str:
        """Like `history`, but for this case and those that are alike."""
        if self.alike:
            return f"and {plural(len(self.alike), 'more case')} could not be evaluated."
        return self.history

    def quotes(self) -> dict[str, str]:
        """From the first turn that went wrong. They are not kept, because they may be long."""
        if self.alike or not self.case.telling_try.turns:
            return {}
        case, old = self._analysis.whole(self.case)
        turns = case.telling_try.turns
        wrong = (at for at, turn in enumerate(turns) if any(c.status == case.status for c in turn.checks))
        index = next(wrong, -1)
        turn, earlier = turns[index], case.telling_try.counterparts(old and old.telling_try)[index]
        if turn.answer and earlier and earlier.answer not in {"", turn.answer}:
            before, now = contrast(earlier.answer, turn.answer)
            return {"Asked": turn.question, "Before": before, "Now": now}
        return {"Asked": turn.question, "Answer": turn.answer} if turn.answer else {"Asked": turn.question}


def findings(analysis: Analysis) -> list[Finding]:
    """Every case that did not pass, most urgent first. Cases with the same error share one finding."""
    changes = analysis.summary.changes
    kinds = {label: kind for kind, labels in (changes or ()) for label in labels}
    broken = analysis.summary.drift.broken
    kinds |= {label: "lasting" for label in broken if kinds.get(label) in {"still_failing", "new"}}
    found: list[Finding] = []
    errors: dict[tuple[str, ...], Finding] = {}
    for case in analysis.run.cases:
        if case.status not in {"failed", "errored"}:
            continue
        kind = kinds.get(case.label, case.status)
        finding = Finding(case, kind, _history(analysis, case, kind), reasons(case.telling_try), analysis)
        first = errors.setdefault(tuple(finding.reasons), finding) if case.status == "errored" else finding
        if first is finding:
            found.append(finding)
        else:
            first.alike.append(case)
    order = list(KINDS)
    if analysis.summary.verdict == "error":
        order.insert(0, "errored")
    return sorted(found, key=lambda one: (order.index(one.kind), one.case.priority != "critical"))


def _history(analysis: Analysis, case: CaseEnd, kind: str) -> str:
    branch = on_branch(analysis)
    there = branch.strip() or "in the baseline"
    tries = 1 + len(case.tries)
    failed = f"failed {tally(case)[1]} of {tries} tries" if tries > 1 else "failed"
    runs = analysis.pasts[case.key].tries[:-1]
    clean, (passes, fails) = len(streak(runs)), total(runs)
    if clean > 1 and (clean == len(runs) or kind != "flaky"):
        passed = f"passed the last {clean} runs{branch}"
    else:
        passed = f"passed {passes} of {passes + fails} earlier tries{branch}" if fails else f"passed {there}"
    text = {
        "broke": f"{passed} and {failed} here",
        "unconfirmed": f"{passed} and {failed} here, which is not confirmed as a breakage",
        "rescored": f"passed {there} and {failed} here, but the scorer has changed",
        "lasting": f"broke in an earlier run, and {failed} again",
        "flaky": f"{failed} and is flaky. It {passed}",
        "still_failing": f"{failed}, as it did {there}",
        "new": f"is new or edited, and {failed}",
        "errored": "could not be evaluated",
    }.get(kind, failed)
    return f"{'is critical. It ' if case.priority == 'critical' else ''}{text}."


def reasons(attempt: Try) -> list[str]:
    """Why a try did not pass, errors first."""
    return [*([attempt.fault.message] if attempt.fault else []), *(line for line, _ in wrong_checks(attempt))]


def wrong_checks(attempt: Try) -> list[tuple[str, CheckResult]]:
    """Each with its line among the reasons. Only one turn is quoted, so several are told apart."""
    wrong = [
        (number, check)
        for number, turn in enumerate(attempt.turns, 1)
        for check in turn.checks
        if check.status in {"errored", "failed"}
    ]
    several = len({number for number, _ in wrong}) > 1
    return [
        (f"Turn {number}, {check_text(check)}" if several else check_text(check), check)
        for number, check in sorted(wrong, key=lambda one: one[1].status)
    ]


def user_text(user: SimulatedUser) -> str:
    who = f" Persona: {user.persona}" if user.persona else ""
    turns = plural(user.max_turns, "turn")
    return f"Played by the judge's model, for up to {turns}. Goal: {user.goal.rstrip('.')}.{who}"


def call_text(call: ToolCall) -> str:
    given = call.arguments
    if not isinstance(given, dict):
        return call.name if given is None else f"{call.name}({given})"
    arguments = ", ".join(f"{key}={json.dumps(one, ensure_ascii=False)}" for key, one in given.items())
    return f"{call.name}({arguments})"


def check_text(check: CheckResult) -> str:
    return f"{_check_title(check)}: {check.reason}"


def _check_title(check: CheckResult) -> str:
    if not is_graded(check.name):
        return check.name
    demand = check.expected if isinstance(check.expected, dict) else {"min": check.expected}
    name = f"not {check.name}" if demand.get("negated") else check.name
    name += f" “{one_line(str(demand['text']), 80)}”" if "text" in demand else ""
    if check.score is None:
        return name
    mark = bound_text(check.name, demand["min"]) if isinstance(demand.get("min"), int | float) else NONE
    return f"{name} {value_text(check.name, check.score)} (pass mark {mark})"


def worst_first(claims: list[Claim]) -> list[Claim]:
    return sorted(claims, key=lambda claim: ("contradicted", "unsupported", "supported").index(claim.status))
