"""JUnit XML, with every question, answer, expected value and score."""

import json
from collections.abc import Iterator, Sequence
from xml.etree import ElementTree

from junit_xml import TestCase, TestSuite

from evaluator.analysis.summary import Analysis
from evaluator.core.cases import source_label
from evaluator.core.text import defused, one_line, printable
from evaluator.log.events import CaseEnd, Try
from evaluator.reports import content as story
from evaluator.reports.excerpts import allowance, within


def render_junit(analysis: Analysis) -> Iterator[bytes]:
    """Case by case, so that no more than one answer is in memory."""
    run, limit = analysis.run, allowance(analysis.run)
    members = {
        info.name: [case for case in run.cases if case.suite == info.name] for info in run.start.suites
    }
    unexplained = _unexplained_verdict(analysis)
    extra = ["errored" if unexplained.is_error() else "failed"] if unexplained else []
    statuses = [_status(case) for cases in members.values() for case in cases]
    took = run.end.duration_ms if run.end else 0
    yield b"<?xml version='1.0' encoding='utf-8'?>\n"
    yield _opening("testsuites", analysis.summary.name, statuses + extra, took)
    for info in run.start.suites:
        cases = members[info.name]
        yield _opening("testsuite", info.name, [*map(_status, cases)], sum(one.duration_ms for one in cases))
        properties = {"target": printable(info.target), "skip_checks": ", ".join(info.skip_checks)}
        properties |= {"replay": "true"} if run.start.replay else {}
        yield _elements([], {name: value for name, value in properties.items() if value})
        for batch in _batches(cases):
            yield _elements([_test_case(run.whole(case), limit) for case in batch])
        yield b"  </testsuite>\n"
    if unexplained:
        yield (
            _opening("testsuite", "chatbot-evaluator", extra, 0)
            + _elements([unexplained])
            + b"  </testsuite>\n"
        )
    yield b"</testsuites>\n"


def _status(case: CaseEnd) -> str:
    """A known failure counts as skipped, as pytest's expected failures do."""
    return "skipped" if case.known_failure and case.status == "failed" else case.status


def _batches(cases: list[CaseEnd]) -> Iterator[list[CaseEnd]]:
    size = 1 if any(case.abridged for case in cases) else 200
    return (cases[start : start + size] for start in range(0, len(cases), size))


def _opening(tag: str, name: str, statuses: Sequence[str], milliseconds: float) -> bytes:
    """junit-xml's own has attributes and decimals that Jenkins' schema does not allow."""
    counts = {
        "tests": len(statuses),
        "failures": statuses.count("failed"),
        "errors": statuses.count("errored"),
    }
    inner = tag == "testsuite"
    counts |= {"skipped": statuses.count("skipped")} if inner else {}
    attributes = {key: str(count) for key, count in counts.items()}
    element = ElementTree.Element(
        tag, {"name": one_line(name), **attributes, "time": f"{milliseconds / 1000:.3f}"}
    )
    return f"{'  ' * inner}{ElementTree.tostring(element, 'unicode').removesuffix(' />')}>\n".encode()


def _elements(cases: list[TestCase], properties: dict[str, str] | None = None) -> bytes:
    """What junit-xml puts inside a suite's element."""
    suite = TestSuite("", cases, properties=properties).build_xml_doc(encoding="utf-8")
    suite.attrib.clear()
    ElementTree.indent(suite, level=1)
    text = ElementTree.tostring(suite, "unicode").removeprefix("<testsuite>\n").removesuffix("  </testsuite>")
    return defused(text).encode() if len(suite) else b""


def _unexplained_verdict(analysis: Analysis) -> TestCase | None:
    """A run can miss a threshold or be cut short with every case green; the file must not look green."""
    summary = analysis.summary
    case = TestCase("verdict", classname="chatbot-evaluator")
    if summary.verdict == "error" and not summary.counts.errored:
        case.add_error_info(one_line(story.headline(summary)), error_type="verdict")
    elif summary.verdict == "failed" and not {"failed", "errored"} & {*map(_status, analysis.run.cases)}:
        case.add_failure_info(one_line(story.headline(summary)), failure_type="verdict")
    else:
        return None
    return case


def _test_case(case: CaseEnd, limit: int) -> TestCase:
    lines = [case.name, f"{case.file}:{case.line}", *_transcript(case, limit)]
    for number, extra in enumerate(case.tries, 2):
        lines += ["", f"Try {number} ({extra.kind}): {extra.status}", *_transcript(extra, limit)]
    if case.screenshot:
        lines += ["", f"Screenshot: {case.screenshot}"]
    test = TestCase(
        one_line(case.id), one_line(case.suite), case.duration_ms / 1000, printable("\n".join(lines))
    )
    attempt = case.representative_try
    # junit-xml writes a failure without a message as a pass.
    reasons = story.reasons(attempt) or [case.status]
    message, detail = one_line(reasons[0]) or case.status, printable("\n".join(reasons))
    kind = one_line(attempt.fault.kind) if attempt.fault else "check"
    if case.status == "failed" and case.known_failure:
        test.add_skipped_info(one_line(f"Known failure: {case.known_failure}"), detail)
    elif case.status == "failed":
        test.add_failure_info(message, detail, kind)
    elif case.status == "errored":
        test.add_error_info(message, detail, kind)
    elif case.status == "skipped":
        test.add_skipped_info(one_line(case.skip_reason or "skipped on request"))
    return test


def _transcript(attempt: Try, limit: int) -> Iterator[str]:
    yield from (f"User: {story.user_text(user)}" for user in attempt.users)
    yield from (f"Retried after: {fault.message}" for fault in attempt.retried or ())
    for turn in attempt.turns:
        yield ""
        yield f"Question: {turn.question}"
        yield f"Answer: {within(turn.answer, limit) or '(none)'}"
        yield from (f"Tool: {within(story.call_text(call), limit)}" for call in turn.tool_calls)
        yield from (f"Reference: {reference}" for reference in turn.reference)
        yield from (f"Source: {one_line(source_label(source))}" for source in turn.sources)
        yield from (f"Link: {link}" for link in turn.links)
        for check in turn.checks:
            score = "none" if check.score is None else f"{check.score:g}"
            expected = json.dumps(check.expected, ensure_ascii=False)
            yield f"[{check.status}] {check.name}: expected {expected}, score {score}. {check.reason}"
            for claim in check.claims:
                yield f"  [{claim.status}] {claim.text}"
                yield from [f"    Passage: {claim.passage}"] if claim.passage else []
    if attempt.fault:
        yield f"\n{attempt.fault.kind}: {attempt.fault.message}"
    if attempt.page:
        yield from (f"Console: {line}" for line in attempt.page.console_errors)
        yield from (f"Failed request: {line}" for line in attempt.page.failed_requests)
