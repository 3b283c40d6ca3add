"""The cases that need a look: which they are, why, and their entries in the reports."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from evaluator.analysis.pairing import outcomes
from evaluator.analysis.rules import CheckComparison
from evaluator.analysis.stats import recent_clean_runs, tally, total
from evaluator.analysis.summary import Analysis
from evaluator.core.text import one_line, plural
from evaluator.log.events import CaseEnd, CheckResult, Claim, Try
from evaluator.reports.blocks import Entry, Line, Tone, toned
from evaluator.reports.excerpts import contrast
from evaluator.reports.transcript import claim_line, exchange, failure_reasons, transcript
from evaluator.reports.wording import column_names, on_branch

# In a full entry.
MAX_TURNS = 6
# Where an answer is longer than this, a full entry shows only the part of the baseline's that differs.
SHORT_ANSWER = 600


class Kind(NamedTuple):
    """What the reports call one thing that can happen to a case."""

    name: str
    tone: Tone
    # After a number, as in "2 broken".
    counted: str
    # Before the cases' names on the comment's first screen. Empty if they are not named there.
    listed: str = ""


# In order of urgency.
KINDS = {
    "broke": Kind("broke", "bad", "broken", "Also broken"),
    "new_failure": Kind("fails a new check", "bad", "failing a new check", "Failing a new or edited check"),
    "errored": Kind("no result", "warn", "not evaluated"),
    "lasting": Kind("broke earlier", "bad", "broken earlier", "Broken earlier"),
    "forbidden": Kind("forbidden", "bad", "forbidden", "Did something forbidden"),
    "unconfirmed": Kind("unconfirmed", "warn", "unconfirmed", "Newly failing, not confirmed"),
    "rescored": Kind("other scorer", "quiet", "failing under another scorer"),
    "failed": Kind("failed", "bad", "failed"),
    "fixed": Kind("fixed", "good", "fixed"),
    "new": Kind("new", "quiet", "new"),
    "still_failing": Kind("still failing", "bad", "still failing", "Failing in the baseline too"),
    "flaky": Kind("flaky", "quiet", "flaky"),
    "known_failure": Kind("known failure", "quiet", "known to fail"),
    "removed": Kind("removed", "quiet", "removed"),
}


@dataclass(frozen=True)
class CaseFinding:
    """A case that did not pass, or that passed but has a try which must be seen."""

    analysis: Analysis
    case: CaseEnd
    # A key of KINDS.
    kind: str
    # The rest of a sentence that starts with the case's name.
    what_happened: str
    # The most important first.
    reasons: list[str]
    # The try that shows the failure, as a position in the case's `all_tries`.
    try_index: int
    # The turn of that try which went wrong.
    turn_index: int
    # Further cases with the very same error.
    duplicates: list[CaseEnd] = field(default_factory=list)

    @property
    def attempt(self) -> Try:
        return self.case.all_tries[self.try_index]


def find_findings(analysis: Analysis) -> list[CaseFinding]:
    """Most urgent first. Cases with the same error share one finding."""
    summary = analysis.summary
    kinds, forbidden = _kinds(analysis), set(summary.forbidden)
    findings: list[CaseFinding] = []
    errors: dict[tuple[str, ...], CaseFinding] = {}
    for case in analysis.run.cases:
        if (kind := kinds.get(case.label)) is None:
            continue
        finding = _finding(analysis, case, kind)
        first = errors.setdefault(tuple(finding.reasons), finding) if kind == "errored" else finding
        if first is finding:
            findings.append(finding)
        else:
            first.duplicates.append(case)

    def urgency(finding: CaseFinding) -> tuple[int, ...]:
        """What decided the verdict comes first."""
        critical = finding.case.fails_as_critical
        return (
            not (summary.verdict == "error" and finding.kind == "errored"),
            not (critical or finding.kind == "broke"),
            list(KINDS).index(finding.kind),
            not critical,
            finding.case.label not in forbidden,
        )

    return sorted(findings, key=urgency)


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
            kinds[case.label] = "flaky" if kind == "fixed" else kind
    return kinds


def _blamed_checks(analysis: Analysis, case: CaseEnd) -> dict[str, CheckComparison]:
    """Of the checks that failed, those that matter most. Others may fail on the base branch too."""
    if case.status == "errored" and analysis.comparisons[case.key].change == "errored":
        return {}
    failed = {key: check for key, check in analysis.comparisons[case.key].checks.items() if check.now.fails}

    def weight(check: CheckComparison) -> tuple[bool, ...]:
        return check.confirmed, bool(check.history and check.history.broken), check.unexcused, check.forbids

    heaviest = max(map(weight, failed.values()), default=())
    return {key: check for key, check in failed.items() if weight(check) == heaviest}


def _blamed_results(attempt: Try, blamed: dict[str, CheckComparison]) -> list[CheckResult]:
    failed = (outcome for outcome in outcomes(attempt) if not outcome.passed and outcome.key in blamed)
    return [outcome.check for outcome in failed if outcome.check]


def _finding(analysis: Analysis, case: CaseEnd, kind: str) -> CaseFinding:
    blamed, tries = _blamed_checks(analysis, case), case.all_tries
    statuses = {"failed", "errored"} if case.status == "passed" else {case.status}
    candidates = [index for index, attempt in enumerate(tries) if _blamed_results(attempt, blamed)]
    candidates += [index for index, attempt in enumerate(tries) if attempt.status in statuses]
    try_index = next(iter(candidates), 0)
    attempt = tries[try_index]
    # By identity, because two turns can have equal results.
    results = [*map(id, _blamed_results(attempt, blamed))]
    reasons = [
        text for text, _ in sorted(failure_reasons(attempt), key=lambda pair: id(pair[1]) not in results)
    ]
    culprits = results or [id(check) for check in attempt.checks if check.status == attempt.status]
    turn_of = {id(check): index for index, turn in enumerate(attempt.turns) for check in turn.checks}
    turn_index = turn_of[culprits[0]] if culprits else len(attempt.turns) - 1
    worst = max(blamed.values(), key=lambda check: (check.now.fails, check.before.passes), default=None)
    return CaseFinding(
        analysis, case, kind, _what_happened(analysis, case, kind, worst), reasons, try_index, turn_index
    )


def _what_happened(analysis: Analysis, case: CaseEnd, kind: str, check: CheckComparison | None) -> str:
    """`check` is the one that is most to blame."""
    branch = on_branch(analysis)
    there = branch.strip() or "in the baseline"
    tries, failures = 1 + len(case.tries), check.now.fails if check else tally(case).fails
    count = f" {failures} of {tries} tries" if tries > 1 else ""
    failed = f"failed{count}" if failures else "errored in a repeat"
    runs = analysis.case_histories[case.key].tries[:-1]
    clean = len(recent_clean_runs(runs))
    passes, fails = check.before if check and check.history else total(runs)
    if clean > 1 and not fails:
        passed = f"passed the last {clean} runs{branch}"
    elif passes + fails > 1:
        passed = f"passed {passes} of {passes + fails} tries {there}"
    else:
        passed = f"passed {there}"
    if total(runs).fails > fails and kind in {"broke", "unconfirmed"}:
        passed = f"has a check that {passed}"
    added = "has a new or edited check" if analysis.comparisons[case.key].previous else "is new or edited"
    if analysis.summary.baseline and analysis.summary.baseline.partial:
        added = "has no result in the baseline"
    known = check is None or check.history is not None
    text = {
        "broke": f"{passed} and {failed} here",
        "new_failure": f"{added}, and {failed}",
        "forbidden": f"did something forbidden{count and ' in' + count}",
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


def short_entry(finding: CaseFinding) -> Entry:
    """For the console: where the case is, the turn that went wrong, and why."""
    case = finding.case
    files = {"Screen": case.screenshot, "Trace": case.trace}
    lines = [
        Line("At", case_location(case)),
        *_failed_exchange(finding),
        *(reason._replace(details=()) for reason in _reason_lines(finding, 5)),
        *(Line(label, path) for label, path in files.items() if path),
    ]
    return _entry(finding, "✗", lines)


def comment_entry(finding: CaseFinding) -> Entry:
    said = f"{one_line(column_names(finding.analysis)[0], 40)} said"
    quotes = (
        line._replace(label=said) if line.label == "Before" else line for line in _failed_exchange(finding)
    )
    return _entry(finding, "", [*quotes, *_reason_lines(finding, 3)])


def _entry(finding: CaseFinding, badge: str, lines: list[Line]) -> Entry:
    title = f"{one_line(finding.case.suite, 60)} / {one_line(finding.case.title, 120)}"
    together = f"and {plural(len(finding.duplicates), 'more case')} could not be evaluated."
    note = together if finding.duplicates else finding.what_happened
    return Entry(toned(finding.attempt.status, badge), title, lines, note=note)


def _failed_exchange(finding: CaseFinding) -> list[Line]:
    if finding.duplicates or not finding.attempt.turns:
        return []
    case, old = finding.analysis.load_full(finding.case)
    attempt, index = case.all_tries[finding.try_index], finding.turn_index
    earlier = attempt.counterparts(old and old.representative_try)[index]
    lines = [*exchange(attempt.turns[index], earlier)]
    if not attempt.turns[index].answer:
        return lines[:1]
    return [lines[0], *_from_difference(lines[1], lines[2], 140)] if len(lines) == 3 else lines


def _from_difference(before: Line, now: Line, limit: int) -> list[Line]:
    old, new = contrast(before.text, now.text, limit)
    return [Line(before.label, old, "quote"), Line(now.label, new, "quote")]


def _reason_lines(finding: CaseFinding, limit: int) -> Iterator[Line]:
    checks = dict(failure_reasons(finding.attempt))
    label = toned("errored" if finding.kind == "errored" else "failed", "Why")
    for reason in finding.reasons[:limit]:
        check = checks[reason]
        yield Line(label, reason, "result", _doubted_claims(check.claims if check else []))
    if len(finding.reasons) > limit:
        yield Line("", f"… and {plural(len(finding.reasons) - limit, 'more check')}")


def _doubted_claims(claims: list[Claim]) -> list[Line]:
    """The worst two. A check's reason already quotes its only claim."""
    contradicted = [claim_line(claim) for claim in claims if claim.status == "contradicted"]
    unsupported = [
        claim_line(claim)._replace(details=()) for claim in claims if claim.status == "unsupported"
    ]
    return [*contradicted, *unsupported][:2] if len(claims) > 1 else []


def full_entry(finding: CaseFinding) -> Entry:
    """For the PDF: the whole try that went wrong."""
    case, old = finding.analysis.load_full(finding.case)
    entry = transcript_entry(case, case.all_tries[finding.try_index], old, finding.turn_index)
    note = "" if finding.what_happened == "failed." else f"This case {finding.what_happened}"
    note += (
        f" The same error hit {plural(len(finding.duplicates), 'more case')}." if finding.duplicates else ""
    )
    return entry._replace(
        badge=toned(finding.attempt.status, KINDS[finding.kind].name.capitalize()), note=note
    )


def transcript_entry(
    case: CaseEnd, attempt: Try, old: CaseEnd | None = None, focus: int | None = None
) -> Entry:
    """A long conversation is shown from two turns before the one in focus, which is the last by default."""
    turns = len(attempt.turns)
    first = max(0, (turns - 1 if focus is None else focus) - 2) if turns > MAX_TURNS else 0
    later = max(0, turns - first - MAX_TURNS)
    lines = [*transcript(attempt, old and old.representative_try, turns=slice(first, first + MAX_TURNS))]
    lines = _with_long_answers_contrasted(lines)
    omitted = [
        plural(count, noun) for count, noun in ((first, "earlier turn"), (later, "later turn")) if count
    ]
    lines += [Line("Left out", f"{' and '.join(omitted)}. See report.html.")] if omitted else []
    lines += [Line("Screen", case.screenshot, "screenshot")] if case.screenshot and focus is not None else []
    facts = case.suite, "" if case.derived_id else case.id, case_location(case)
    return Entry(toned(attempt.status), case.name or case.id, lines, subtitle=" · ".join(filter(None, facts)))


def _with_long_answers_contrasted(lines: list[Line]) -> list[Line]:
    """In place of a long answer of the baseline, both answers from where they first differ."""
    result = lines[:1]
    for before, line in pairwise(lines):
        changed = before.style == "before" and line.style == "answer"
        if changed and max(len(before.text), len(line.text)) > SHORT_ANSWER:
            result[-1:] = _from_difference(before, line, 300)
            line = line._replace(label="Answer")
        result.append(line)
    return result


def case_location(case: CaseEnd) -> str:
    return f"{case.file}:{case.line}" if case.line else case.file
