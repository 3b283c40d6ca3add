"""One failed case in words: what happened to it, why, and its whole transcript."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from evaluator.analysis.failures import Failure
from evaluator.analysis.stats import recent_clean_runs, tally, total
from evaluator.analysis.summary import Analysis
from evaluator.core.text import one_line, plural
from evaluator.log.events import CaseEnd, CheckResult, Claim, Try
from evaluator.reports.blocks import Entry, Line, Tone, toned
from evaluator.reports.excerpts import before_and_now
from evaluator.reports.transcript import claim_line, failure_reasons, transcript
from evaluator.reports.wording import on_branch
from evaluator.text.changes import contrast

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


# In order of urgency.
KINDS = {
    "broke": Kind("broke", "bad", "broken"),
    "new_failure": Kind("fails a new check", "bad", "failing a new check"),
    "errored": Kind("no result", "warn", "not evaluated"),
    "lasting": Kind("broke earlier", "bad", "broken earlier"),
    "forbidden": Kind("forbidden", "bad", "forbidden"),
    "unconfirmed": Kind("unconfirmed", "warn", "unconfirmed"),
    "rescored": Kind("other scorer", "quiet", "failing under another scorer"),
    "failed": Kind("failed", "bad", "failed"),
    "fixed": Kind("fixed", "good", "fixed"),
    "new": Kind("new", "quiet", "new"),
    "still_failing": Kind("still failing", "bad", "still failing"),
    "flaky": Kind("flaky", "quiet", "flaky"),
    "known_failure": Kind("known failure", "quiet", "known to fail"),
    "removed": Kind("removed", "quiet", "removed"),
}


def what_happened(analysis: Analysis, failure: Failure) -> str:
    """The rest of a sentence that starts with the case's name."""
    case, kind, check, branch = failure.case, failure.kind, failure.worst, on_branch(analysis)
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


def reasons(failure: Failure) -> list[tuple[str, CheckResult | None]]:
    """The most important first."""
    blamed = {*map(id, failure.blamed_results)}
    return sorted(failure_reasons(failure.attempt), key=lambda pair: id(pair[1]) not in blamed)


def reason_lines(failure: Failure, limit: int) -> Iterator[Line]:
    label, found = (
        toned("errored" if failure.kind == "errored" else "failed", "Why"),
        reasons(failure),
    )
    for reason, check in found[:limit]:
        yield Line(label, reason, "result", _doubted_claims(check.claims if check else []))
    if len(found) > limit > 0:
        yield Line("", f"… and {plural(len(found) - limit, 'more check')}")


def _doubted_claims(claims: list[Claim]) -> list[Line]:
    """The worst two. A check's reason already quotes its only claim."""
    contradicted = [claim_line(claim) for claim in claims if claim.status == "contradicted"]
    unsupported = [
        claim_line(claim)._replace(details=()) for claim in claims if claim.status == "unsupported"
    ]
    return [*contradicted, *unsupported][:2] if len(claims) > 1 else []


def note_lines(case: CaseEnd) -> list[Line]:
    """Its bookkeeping columns. Those that a person wrote as a note come first."""
    names = sorted(case.notes, key=lambda name: not any(word in name.lower() for word in ("note", "comment")))
    return [Line(one_line(name, 30), one_line(str(case.notes[name]), 500)) for name in names]


def full_entry(analysis: Analysis, failure: Failure) -> Entry:
    """For the PDF: the whole try that went wrong."""
    case, old = analysis.load_full(failure.case)
    entry = transcript_entry(case, case.all_tries[failure.try_index], old, failure.turn_index)
    happened = what_happened(analysis, failure)
    return entry._replace(
        badge=toned(failure.attempt.status, KINDS[failure.kind].name.capitalize()),
        note="" if happened == "failed." else f"This case {happened}",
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
    lines += note_lines(case)
    facts = case.suite, "" if case.derived_id else case.id, case_location(case)
    return Entry(toned(attempt.status), case.name or case.id, lines, subtitle=" · ".join(filter(None, facts)))


def _with_long_answers_contrasted(lines: list[Line]) -> list[Line]:
    """In place of a long answer of the baseline, both answers from where they first differ."""
    result = lines[:1]
    for before, line in pairwise(lines):
        changed = before.style == "before" and line.style == "answer"
        if changed and max(len(before.text), len(line.text)) > SHORT_ANSWER:
            result[-1:] = before_and_now(contrast(before.text, line.text))
            line = line._replace(label="Answer")
        result.append(line)
    return result


def case_location(case: CaseEnd) -> str:
    return f"{case.file}:{case.line}" if case.line else case.file
