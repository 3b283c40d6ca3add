"""comment.md."""

import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from evaluator.log.events import Threshold
from evaluator.reports import summary
from evaluator.reports.blocks import ALL_FORMATS, Section, Sentences
from evaluator.reports.comment import MAX_BYTES, code, escape, render_comment

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def test_the_comment(pull_request, snapshot):
    assert render_comment(pull_request, {"Report": "https://ci.example/1"}) == snapshot


@given(st.text("`*_[]()<>&|\\!#@~$:/.\n a1-", max_size=40))
def test_no_text_can_format_the_comment(text):
    words = " ".join(text.split())
    cell = GITHUB.render(f"| a | b |\n| - | - |\n| {escape(text)} | end |")
    [shown] = re.findall(r"<td>([^<]*)</td>\n<td>end</td>", cell)
    assert html.unescape(shown).replace("\u200b", "") == words
    assert not re.search(r"[@#]\w", html.unescape(shown))
    [shown] = re.findall(r"\A<code>([^<]*)</code>\Z", GITHUB.renderInline(code(text)))
    assert html.unescape(shown).strip() == words


@pytest.mark.parametrize("text", ["- item", "+ item", "1. item", "1) item", "---"])
def test_a_note_cannot_become_a_list_or_a_rule(answered, monkeypatch, text):
    section = Section("Notes", [Sentences([text], note=True)])
    monkeypatch.setitem(summary.SECTIONS, lambda analysis: [section], ALL_FORMATS)
    assert f"<p>{text}</p>" in GITHUB.render(render_comment(answered("yes")))


def test_the_example_names_its_turn(answered):
    assert "- Turn 1: `Q1`" in render_comment(answered("no", turns=2))
    assert "- Asked: `Q1`" in render_comment(answered("no"))


@pytest.mark.parametrize(
    ("essential", "sentences", "folded"),
    [(False, 2, False), (False, 50, True), (True, 50, False)],
)
def test_a_section_that_overflows_the_first_screen_is_folded(
    answered, monkeypatch, essential, sentences, folded
):
    section = Section("Costs", [Sentences(["A sentence."] * sentences)], essential=essential)
    monkeypatch.setitem(summary.SECTIONS, lambda analysis: [section], ALL_FORMATS)
    comment = render_comment(answered("yes"))
    assert ("<details><summary>Costs</summary>" in comment) is folded
    assert comment.count("A sentence.") == sentences


def test_an_essential_section_is_cut_last(answered, monkeypatch):
    sections = [
        Section(title, [Sentences([title * 200] * 200)], essential=essential, folded=True)
        for title, essential in (("x", False), ("z", True))
    ]
    monkeypatch.setitem(summary.SECTIONS, lambda analysis: sections, ALL_FORMATS)
    comment = render_comment(answered("yes"))
    [left_out] = re.findall(r"… and (\d+) more, left out", comment)
    assert len(comment.encode()) < MAX_BYTES
    assert comment.count("z" * 200) == 200
    assert comment.count("x" * 200) + int(left_out) == 200


def test_scores_past_the_first_screen_are_folded_and_missed_thresholds_are_not(answered):
    thresholds = [Threshold(metric=f"custom.m{number}", min=0.5) for number in range(14)]
    shown, _, folded = render_comment(answered("yes", thresholds=thresholds)).partition("<details>")
    assert "| Latency p95 |" in folded
    assert shown.count("| ❌ 0.50 |") == summary.MAX_SCORES - 1
    assert folded.count("| ❌ 0.50 |") == 14 - shown.count("| ❌ 0.50 |")
