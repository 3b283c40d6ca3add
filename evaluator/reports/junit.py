"""JUnit XML, with every question, answer, expected value and score."""

from collections.abc import Iterator, Sequence
from html import escape
from xml.etree import ElementTree

from junit_xml import TestCase, TestSuite

from evaluator.analysis.summary import Analysis
from evaluator.core.text import escape_ci_commands, one_line, printable
from evaluator.log.events import CaseEnd
from evaluator.reports.excerpts import answer_limit
from evaluator.reports.plain_text import case_text
from evaluator.reports.transcript import failure_reasons
from evaluator.reports.wording import headline

BATCH = 16


def render_junit(analysis: Analysis) -> Iterator[str]:
    """A few cases at a time, so that few answers are in memory."""
    run, limit = analysis.run, answer_limit(analysis.run)
    verdict = _verdict_test(analysis)
    extra = ["errored" if verdict.is_error() else "failed"] if verdict else []
    yield "<?xml version='1.0' encoding='utf-8'?>\n"
    statuses = [*map(_status, run.cases), *extra]
    yield _start_tag("testsuites", run.start.name, statuses, run.end.duration_ms if run.end else 0)
    for info in run.start.suites:
        cases = [case for case in run.cases if case.suite == info.name]
        yield _start_tag(
            "testsuite", info.name, [*map(_status, cases)], sum(case.duration_ms for case in cases)
        )
        properties = {"target": printable(info.target), "skip_checks": ", ".join(info.skip_checks)}
        properties |= {"replay": "true"} if run.start.replay else {}
        yield _children(TestSuite("", properties={key: text for key, text in properties.items() if text}))
        for first in range(0, len(cases), BATCH):
            tests = [_test_case(run.load_full(case), limit) for case in cases[first : first + BATCH]]
            yield _children(TestSuite("", tests))
        yield "</testsuite>\n"
    if verdict:
        yield _start_tag("testsuite", "chatbot-evaluator", extra, 0)
        yield _children(TestSuite("", [verdict]))
        yield "</testsuite>\n"
    yield "</testsuites>\n"


def _status(case: CaseEnd) -> str:
    """A known failure counts as skipped, as pytest's expected failures do."""
    return "skipped" if case.known_failure and case.status == "failed" else case.status


def _start_tag(tag: str, name: str, statuses: Sequence[str], milliseconds: float) -> str:
    """junit-xml needs all cases at once for these tags, and adds attributes that Jenkins' schema refuses."""
    counts = (
        f'tests="{len(statuses)}" failures="{statuses.count("failed")}" errors="{statuses.count("errored")}"'
    )
    counts += f' skipped="{statuses.count("skipped")}"' if tag == "testsuite" else ""
    return escape_ci_commands(
        f'<{tag} name="{escape(one_line(name))}" {counts} time="{milliseconds / 1000:.3f}">\n'
    )


def _children(suite: TestSuite) -> str:
    element = suite.build_xml_doc()
    ElementTree.indent(element)
    lines = ElementTree.tostring(element, "unicode").partition("\n")[2]
    return escape_ci_commands(lines.removesuffix("</testsuite>"))


def _verdict_test(analysis: Analysis) -> TestCase | None:
    """A run can miss a threshold or be interrupted with every case green; the file must not look green."""
    summary = analysis.summary
    test = TestCase("verdict", classname="chatbot-evaluator")
    if summary.verdict == "error" and not summary.counts.errored:
        test.add_error_info(one_line(headline(summary)), error_type="verdict")
    elif summary.verdict == "failed" and not {"failed", "errored"} & {*map(_status, analysis.run.cases)}:
        test.add_failure_info(one_line(headline(summary)), failure_type="verdict")
    else:
        return None
    return test


def _test_case(case: CaseEnd, limit: int) -> TestCase:
    test = TestCase(one_line(case.id), one_line(case.suite), case.duration_ms / 1000, case_text(case, limit))
    attempt = case.representative_try
    # junit-xml writes a failure without a message as a pass.
    reasons = [text for text, _ in failure_reasons(attempt)] or [case.status]
    message, detail = one_line(reasons[0]) or case.status, printable("\n".join(reasons))
    kind = one_line(attempt.fault.kind) if attempt.fault else "check"
    if case.status == "failed" and case.known_failure:
        test.add_skipped_info(one_line(f"Known failure: {case.known_failure}"), detail)
    elif case.status == "failed":
        test.add_failure_info(message, detail, kind)
    elif case.status == "errored":
        test.add_error_info(message, detail, kind)
    elif case.status == "skipped":
        test.add_skipped_info(one_line(case.why_skipped))
    return test
