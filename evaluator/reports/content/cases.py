"""The cases to look at, each with its past and its reasons."""

import json
from dataclasses import dataclass, field

from evaluator.analysis.formatting import NONE, bound_text, value_text
from evaluator.analysis.odds import streak, tally, total
from evaluator.analysis.outcomes import outcomes
from evaluator.analysis.rules import CheckTrial
from evaluator.analysis.summary import Analysis
from evaluator.checks.library import is_graded
from evaluator.core.text import one_line, plural
from evaluator.log.events import CaseEnd, CheckResult, Claim, SimulatedUser, ToolCall, Try
from evaluator.reports.content.heading import on_branch
from evaluator.reports.excerpts import contrast

# In order of urgency.
KINDS = {
    "broke": "Broke",
    "new_failure": "Fails a new check",
    "errored": "Could not be evaluated",
    "lasting": "Broke earlier",
    "forbidden": "Forbidden answer",
    "unconfirmed": "Newly failing",
    "rescored": "Failing under another scorer",
    "failed": "Failed",
    "new": "New and failing",
    "still_failing": "Still failing",
    "flaky": "Flaky",
    "known_failure": "Known failure",
}
# What each list of `Changes` is called.
CHANGES = {
    "broke": "broke",
    "unconfirmed": "unconfirmed",
    "flaky": "flaky",
    "rescored": "other scorer",
    "still_failing": "still failing",
    "known_failure": "known failure",
    "fixed": "fixed",
    "errored": "no result",
    "new": "new",
    "removed": "removed",
}


@dataclass(frozen=True)
class Finding:
    """A case that did not pass, or that passed but has a try which must be seen."""

    case: CaseEnd
    kind: str
    # The rest of a sentence that starts with the case's name.
    history: str
    reasons: list[str]
    # The try that shows it, as a position in the case's `all_tries`.
    shown: int
    _analysis: Analysis
    # Further cases with the very same error.
    alike: list[CaseEnd] = field(default_factory=list)

    @property
    def attempt(self) -> Try:
        return self.case.all_tries[self.shown]

    @property
    def group_history(self) -> str:
        """Like `history`, but for this case and those that are alike."""
        if self.alike:
            return f"and {plural(len(self.alike), 'more case')} could not be evaluated."
        return self.history

    def quotes(self) -> dict[str, str]:
        """From the first turn that went wrong. They are not kept, because they may be long."""
        if self.alike or not self.attempt.turns:
            return {}
        case, old = self._analysis.whole(self.case)
        attempt = case.all_tries[self.shown]
        blamed = _blamed_results(attempt, _blamed(self._analysis, case))
        wrong = blamed or [check for check in attempt.checks if check.status == attempt.status]
        turns = enumerate(attempt.turns)
        index = (
            next((at for at, turn in turns if any(check is wrong[0] for check in turn.checks)), -1)
            if wrong
            else -1
        )
        turn, earlier = attempt.turns[index], attempt.counterparts(old and old.representative_try)[index]
        if turn.answer and earlier and earlier.answer not in {"", turn.answer}:
            before, now = contrast(earlier.answer, turn.answer)
            return {"Asked": turn.question, "Before": before, "Now": now}
        return {"Asked": turn.question, "Answer": turn.answer} if turn.answer else {"Asked": turn.question}


def findings(analysis: Analysis) -> list[Finding]:
    """Most urgent first. Cases with the same error share one finding."""
    summary = analysis.summary
    kinds, forbidden = _kinds(analysis), set(summary.forbidden)
    found: list[Finding] = []
    errors: dict[tuple[str, ...], Finding] = {}
    for case in analysis.run.cases:
        if (kind := kinds.get(case.label)) is None:
            continue
        finding = _finding(analysis, case, kind)
        first = errors.setdefault(tuple(finding.reasons), finding) if kind == "errored" else finding
        if first is finding:
            found.append(finding)
        else:
            first.alike.append(case)

    def urgency(finding: Finding) -> tuple[bool, ...]:
        """What decided the verdict comes first."""
        error = summary.verdict == "error" and finding.kind == "errored"
        return not error, not (finding.case.fails_as_critical or finding.kind == "broke")

    order = list(KINDS)
    found.sort(key=lambda finding: (not finding.case.fails_as_critical, finding.case.label not in forbidden))
    return sorted(found, key=lambda finding: (urgency(finding), order.index(finding.kind)))


def _kinds(analysis: Analysis) -> dict[str, str]:
    """By label, for each case that has a finding."""
    summary = analysis.summary
    changes = {label: kind for kind, labels in summary.changes or () for label in labels}
    changes |= dict.fromkeys(summary.undecided.cases, "unconfirmed")
    changes |= dict.fromkeys(summary.new_failures, "new_failure")
    broken, forbidden = set(summary.drift.broken), set(summary.forbidden)
    kinds = {}
    for case in analysis.run.cases:
        kind = changes.get(case.label, "failed")
        if kind in {"broke", "new_failure"}:
            kinds[case.label] = kind
        elif case.status == "errored":
            kinds[case.label] = "errored"
        elif case.label in broken:
            kinds[case.label] = "lasting"
        elif case.label in forbidden and (case.status == "passed" or kind not in {"failed", "still_failing"}):
            kinds[case.label] = "forbidden"
        elif case.status == "failed" and case.known_failure:
            kinds[case.label] = "known_failure"
        elif case.status == "failed" or case.fails_as_critical or kind == "unconfirmed":
            kinds[case.label] = kind if kind in KINDS else "flaky"
    return kinds


def _blamed(analysis: Analysis, case: CaseEnd) -> dict[str, CheckTrial]:
    """Of the checks that failed, those that matter most. Others may fail on the base branch too."""
    if case.status == "errored" and analysis.trials[case.key].change == "errored":
        return {}
    failed = {key: check for key, check in analysis.trials[case.key].checks.items() if check.now[1]}

    def weight(check: CheckTrial) -> tuple[bool, ...]:
        return check.confirmed, bool(check.past and check.past.broken), check.suspect, check.forbids

    heaviest = max(map(weight, failed.values()), default=())
    return {key: check for key, check in failed.items() if weight(check) == heaviest}


def _blamed_results(attempt: Try, blamed: dict[str, CheckTrial]) -> list[CheckResult]:
    failed = (outcome for outcome in outcomes(attempt) if not outcome.passed and outcome.key in blamed)
    return [outcome.check for outcome in failed if outcome.check]


def _finding(analysis: Analysis, case: CaseEnd, kind: str) -> Finding:
    blamed = _blamed(analysis, case)
    tries = case.all_tries
    wanted = {"failed", "errored"} if case.status == "passed" else {case.status}
    showing = [at for at, attempt in enumerate(tries) if _blamed_results(attempt, blamed)]
    shown = next(iter(showing or (at for at, attempt in enumerate(tries) if attempt.status in wanted)), 0)
    results = _blamed_results(tries[shown], blamed)
    first = {line for line, check in wrong_checks(tries[shown]) if any(check is result for result in results)}
    lines = sorted(reasons(tries[shown]), key=lambda line: line not in first)
    worst = max(blamed.values(), key=lambda check: (check.now[1], check.before[0]), default=None)
    return Finding(case, kind, _history(analysis, case, kind, worst), lines, shown, analysis)


def _history(analysis: Analysis, case: CaseEnd, kind: str, check: CheckTrial | None) -> str:
    """`check` is the one that is most to blame."""
    branch = on_branch(analysis)
    there = branch.strip() or "in the baseline"
    tries, failures = 1 + len(case.tries), check.now[1] if check else tally(case)[1]
    count = f" {failures} of {tries} tries" if tries > 1 else ""
    failed = f"failed{count}" if failures else "errored in a repeat"
    runs = analysis.pasts[case.key].tries[:-1]
    clean, (passes, fails) = len(streak(runs)), check.before if check and check.past else total(runs)
    if clean > 1 and not fails:
        passed = f"passed the last {clean} runs{branch}"
    else:
        passed = (
            f"passed {passes} of {passes + fails} tries {there}" if passes + fails > 1 else f"passed {there}"
        )
    if total(runs)[1] > fails and kind in {"broke", "unconfirmed"}:
        passed = f"has a check that {passed}"
    added = "is new or edited" if analysis.trials[case.key].old is None else "has a new or edited check"
    added = (
        "has no result to go by" if analysis.summary.baseline and analysis.summary.baseline.partial else added
    )
    known = check is None or check.past is not None
    text = {
        "broke": f"{passed} and {failed} here",
        "new_failure": f"{added}, and {failed}",
        "forbidden": f"broke a prohibition{count and ' in' + count}",
        "unconfirmed": f"{passed if known else added + ','} and {failed} here, which is too few to be sure",
        "rescored": f"passed {there} and {failed} here, but the scorer has changed",
        "lasting": f"broke in an earlier run, and {failed} again",
        "flaky": f"{failed} and is flaky. It {passed if known else added}",
        "still_failing": f"{failed}, as it did {there}",
        "known_failure": f"is a known failure: {one_line(case.known_failure or '', 200).rstrip('.')}",
        "new": f"{added}, and {failed}",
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
