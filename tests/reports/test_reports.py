"""What the reports hold, and that a bot's words stay text in each."""

import html
import json
import re
from urllib.parse import quote
from xml.etree import ElementTree

import pypdf
import pytest
import xmlschema
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from support.project import FILES, shared_data
from support.servers import Response

from evaluator.analysis.formatting import value_text
from evaluator.reports.comment import code, escape

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
AWKWARD = (
    "</details><script>alert(1)</script><!-- ``` | @octocat #12 ![x](http://127.0.0.1:1/x.png) ]]> {{7*7}} "
    "{nb} [bold]x[/nope] \x00\x0b\x1b[31m \ud83d \u2028 \uffff end"
)


@pytest.fixture
def mixed(project, shop):
    """One case of each status, the failure an awkward one."""
    shop.answers |= {"shipping": AWKWARD, "warranty": Response("oops <b>", 500)}
    project.cases(*shop.cases[:3], shop.cases[3] | {"skip": True})
    return project.run()


def test_junit_has_every_question_answer_expectation_and_score(mixed):
    root = ElementTree.parse(mixed.folder / "junit.xml").getroot()
    cases = {case.get("name"): case for case in root.iter("testcase")}
    assert [root.get(name) for name in ("tests", "failures", "errors")] == ["4", "1", "1"]
    marks = [[child.tag for child in case if child.tag != "system-out"] for case in cases.values()]
    assert marks == [[], ["failure"], ["error"], ["skipped"]]
    transcript = cases["returns"].findtext("system-out")
    assert (
        'Question: returns\nAnswer: 30 days\n[passed] contains_all: expected ["30 days"], score 1.'
        in transcript
    )
    assert "<script>alert(1)</script>" in cases["shipping"].findtext("system-out")


def test_junit_fits_the_jenkins_schema(mixed):
    schema = xmlschema.XMLSchema(shared_data("junit-10.xsd"))
    assert list(schema.iter_errors(mixed.folder / "junit.xml")) == []


def test_junit_is_not_green_when_only_a_threshold_was_missed(project, shop):
    project.spec(shop.url, thresholds={"latency_p95": "0.01ms"})
    [failure] = ElementTree.parse(project.run().folder / "junit.xml").iter("failure")
    assert failure.get("message") == "latency p95 is above its threshold"


def test_awkward_text_stays_text(mixed):
    comment = GITHUB.render(mixed.text("comment.md"))
    assert "&lt;script&gt;alert(1)" in comment
    assert not re.search("<script>alert|<img|<!--|oops <b>", comment + mixed.text("report.html"))
    assert "{{7*7}} {nb} [bold]x[/nope]" in mixed.text("report.pdf")
    assert "[bold]x[/nope]" in mixed.output and "\x1b" not in mixed.output
    assert mixed.cases["shipping"]["turns"][0]["answer"] == AWKWARD.replace("\ud83d", "\ufffd")


@given(st.text("`*_[]()<>&|\\!#@~$:/.\n a1-", max_size=40))
def test_no_text_can_format_the_comment(text):
    words = " ".join(text.split())
    cell = GITHUB.render(f"| a | b |\n| - | - |\n| {escape(text)} | end |")
    [shown] = re.findall(r"<td>([^<]*)</td>\n<td>end</td>", cell)
    assert html.unescape(shown).replace("\u200b", "") == words
    assert not re.search(r"[@#]\w", html.unescape(shown))
    [shown] = re.findall(r"\A<code>([^<]*)</code>\Z", GITHUB.renderInline(code(text)))
    assert html.unescape(shown).strip() == words


def test_many_failures_fit_in_a_comment_and_a_short_pdf(project, echo):
    project.spec(echo.url, suite={"expect": {"equals": "yes"}})
    project.cases(*({"question": f"{number} " + "長い答え é " * 60} for number in range(400)))
    outcome = project.run()
    comment = outcome.text("comment.md")
    left_out = int(re.search(r"… and (\d+) more, left out", comment)[1])
    assert len(comment.encode()) < 65_000
    assert comment.count("- Asked:") + left_out == 400
    assert comment.count("<details>") == comment.count("</details>")
    assert len(pypdf.PdfReader(outcome.folder / "report.pdf").pages) < 50
    assert outcome.text("junit.xml").count("<failure") == 400


@pytest.mark.parametrize(
    ("metric", "value", "text"),
    [("pass_rate", 0.8999, "89.9%"), ("correctness", 0.799, "0.79"), ("latency_p95", 5.001, "5.01 s")],
)
def test_a_near_miss_is_not_rounded_into_a_pass(metric, value, text):
    assert value_text(metric, value) == text


def test_skipped_checks_are_named_in_every_report(project, shop):
    project.spec(shop.url, suite={"skip_checks": ["citations"]})
    outcome = project.run()
    assert [name for name in FILES if "citations" not in outcome.text(name)] == []


@pytest.mark.parametrize("status", [200, 401, 500])
def test_a_secret_that_the_bot_echoes_reaches_no_output(project, serve, monkeypatch, status):
    header, in_url = 'hush/"1+2&3"-hush', "hush-in-the-query"

    def tell(request):
        value = request.headers["x-auth"]
        text = f"{value} {quote(value)} {json.dumps(value)} {html.escape(value)} {request.target}"
        return Response({"answer": text, "sources": [{value: value}]}, status)

    monkeypatch.setenv("LOGIN", header)
    project.write(".env", f"BOT_KEY={in_url}")
    target = {"headers": {"X-Auth": "${LOGIN}"}, "reply": {"text": "$.answer", "sources": "$.sources[*]"}}
    project.spec(serve(tell).url + "/?key=${BOT_KEY}", target=target)
    project.cases({"question": "Tell me", "expect": {"equals": "no"}})
    outcome = project.run()
    assert "***" in outcome.text("results.jsonl")
    assert [name for name in FILES if "hush" in outcome.text(name)] == []
    assert "hush" not in outcome.output


def test_reasons_from_several_turns_name_their_turns(project, echo):
    project.spec(echo.url)
    turns = [{"question": word, "expect": {"not_contains": ["tea"]}} for word in ("tea", "milk", "more tea")]
    project.cases({"id": "several", "turns": turns}, {"id": "one", "turns": turns[1:]})
    reasons = [line for line in project.run().text("comment.md").splitlines() if line.startswith("- ❌")]
    assert [line.partition("not")[0] for line in reasons] == ["- ❌ Turn 1, ", "- ❌ Turn 3, ", "- ❌ "]
