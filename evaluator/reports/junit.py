"""JUnit XML, with every question, answer, expected value and score."""

import json
from collections.abc import Iterator
from xml.etree import ElementTree

from junit_xml import TestCase, TestSuite

from evaluator.analysis.summary import Analysis
from evaluator.core.cases import source_label
from evaluator.core.events import CaseEnd, Try
from evaluator.core.text import one_line, printable
from evaluator.reports import story


def render_junit(analysis: Analysis) -> bytes:
    root = ElementTree.Element("testsuites", name=one_line(analysis.summary.name))
    suites = []
    for info in analysis.run.start.suites:
        cases = [_test_case(case) for case in analysis.run.cases if case.suite == info.name]
        properties = {"target": printable(info.target), "skip_checks": ", ".join(info.skip_checks)}
        suites.append(
            TestSuite(one_line(info.name), cases, properties={k: v for k, v in properties.items() if v})
        )
    if unexplained := _unexplained_verdict(analysis):
        suites.append(TestSuite("chatbot-evaluator", [unexplained]))
    for suite in suites:
        element = suite.build_xml_doc(encoding="utf-8")
        # Jenkins' schema has no `disabled`, and allows three decimals.
        del element.attrib["disabled"]
        element.set("time", f"{float(element.get('time')):.3f}")
        root.append(element)
    for name in ("tests", "failures", "errors"):
        root.set(name, str(sum(int(suite.attrib[name]) for suite in root)))
    root.set("time", f"{(analysis.run.end.duration_ms if analysis.run.end else 0) / 1000:.3f}")
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return document


def _unexplained_verdict(analysis: Analysis) -> TestCase | None:
    """A run can miss a threshold or be cut short with every case green; the file must not look green."""
    summary = analysis.summary
    case = TestCase("verdict", classname="chatbot-evaluator")
    if summary.verdict == "error" and not summary.counts.errored:
        case.add_error_info(one_line(story.headline(summary)), error_type="verdict")
    elif summary.verdict == "failed" and not summary.counts.failed + summary.counts.errored:
        case.add_failure_info(one_line(story.headline(summary)), failure_type="verdict")
    else:
        return None
    return case


def _test_case(case: CaseEnd) -> TestCase:
    lines = [case.name, f"{case.file}:{case.line}", *_transcript(case)]
    for number, extra in enumerate(case.tries, 2):
        lines += ["", f"Try {number} ({extra.kind}): {extra.status}", *_transcript(extra)]
    if case.screenshot:
        lines += ["", f"Screenshot: {case.screenshot}"]
    test = TestCase(
        one_line(case.id), one_line(case.suite), case.duration_ms / 1000, printable("\n".join(lines))
    )
    attempt = case.telling_try
    # junit-xml writes a failure without a message as a pass.
    reasons = story.reasons(attempt) or [case.status]
    message, detail = one_line(reasons[0]) or case.status, printable("\n".join(reasons))
    kind = one_line(attempt.fault.kind) if attempt.fault else "check"
    if case.status == "failed":
        test.add_failure_info(message, detail, kind)
    elif case.status == "errored":
        test.add_error_info(message, detail, kind)
    elif case.status == "skipped":
        test.add_skipped_info("skipped on request")
    return test


def _transcript(attempt: Try) -> Iterator[str]:
    for turn in attempt.turns:
        yield ""
        yield f"Question: {turn.question}"
        yield f"Answer: {turn.answer or '(none)'}"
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
