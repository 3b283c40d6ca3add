"""What holds for all reports of a run: one document, text that stays text, and no secrets."""

import html
import json
import re
from urllib.parse import quote

import pypdf
import pytest
from markdown_it import MarkdownIt
from support.project import FILES, Outcome
from support.servers import Response

from evaluator.analysis.formatting import value_text
from evaluator.reports import blocks, summary
from evaluator.reports.console import make_console, print_summary
from evaluator.reports.folder import OutputFolder

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
AWKWARD = (
    "</details><script>alert(1)</script><!-- ``` | @octocat #12 ![x](http://127.0.0.1:1/x.png) ]]> {{7*7}} "
    "{nb} [bold]x[/nope] \x00\x0b\x1b[31m \ud83d \u2028 \uffff end"
)


def written(analysis, folder):
    OutputFolder(folder).write_reports(analysis, None)
    with (console := make_console()).capture() as output:
        print_summary(console, analysis)
    return Outcome(analysis.summary.exit_code, output.get(), folder)


def test_a_new_section_shows_in_all_four_formats_as_text(answered, tmp_path, monkeypatch):
    def section(analysis):
        line = blocks.Line(("<i>label", "bad"), "<i>line", "claim", [blocks.Line("Source", "<i>passage")])
        yield blocks.Section(
            "<i>title",
            [
                blocks.Table([blocks.Column("<i>column")], [["<i>cell"]]),
                blocks.Entries([blocks.Entry(("<i>badge", "bad"), "<i>entry", [line], [("A", "<i>side")])]),
                blocks.Sentences(["<i>sentence"]),
                blocks.Names("<i>names", ["<i>name."]),
                blocks.Quotation("<i>quotation"),
            ],
        )

    monkeypatch.setitem(summary.SECTIONS, section, blocks.ALL_FORMATS)
    outcome = written(answered("yes"), tmp_path)
    markup = GITHUB.render(outcome.text("comment.md")), outcome.text("report.html")
    words = "title column cell badge entry label line passage side sentence names name. quotation"
    assert "<i>" not in "".join(markup)
    for text in (outcome.output, outcome.text("report.pdf"), *map(html.unescape, markup)):
        assert [word for word in words.split() if f"<i>{word}" not in text] == []


def test_awkward_text_stays_text(project, shop):
    shop.answers |= {"shipping": AWKWARD, "warranty": Response("oops <b>", 500)}
    outcome = project.run()
    comment = GITHUB.render(outcome.text("comment.md"))
    assert "&lt;script&gt;alert(1)" in comment
    assert not re.search("<script>alert|<img|<!--|oops <b>", comment + outcome.text("report.html"))
    assert "{{7*7}} {nb} [bold]x[/nope]" in outcome.text("report.pdf")
    assert "[bold]x[/nope]" in outcome.output
    assert "\x1b" not in outcome.output
    assert outcome.cases["shipping"]["turns"][0]["answer"] == AWKWARD.replace("\ud83d", "\ufffd")
    assert "&lt;script&gt;alert(1)&lt;/script&gt;" in outcome.text("junit.xml")


@pytest.mark.slow
def test_many_failures_fit_in_a_comment_and_a_short_pdf(answered, tmp_path):
    outcome = written(answered(*["長い答え é " * 60] * 400), tmp_path)
    comment = outcome.text("comment.md")
    assert len(comment.encode()) < 65_000
    assert comment.count("- Asked:") == 1
    assert comment.count("faq / c") == 400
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
