"""Finding what took the place of some words, and the excerpt around a change."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluator.text.changes import AFTER, BEFORE, around, contrast, replacements


@pytest.mark.parametrize(
    ("words", "before", "now", "expected"),
    [
        ("within 30 days", "", "You can return it within two weeks.", [("30 days", "two weeks")]),
        ("30 days", "", "You have 14 days. Returns take 5 days.", []),
        ("2 years", "The warranty lasts 2 years.", "Our shop was founded 12 years ago.", []),
        ("PayPal", "We take Visa, Amex and PayPal.", "We take Visa, Amex and more.", []),
        (
            "30 days",
            "You have 30 days. Refunds take 14 days.",
            "You have 14 days. Refunds take 14 days.",
            [("30 days", "14 days")],
        ),
        ("30 days", "You have 30 days. Refunds take 5 days.", "Refunds take 5 days.", []),
        (
            "30 Tage",
            "Sie haben 30 Tage Zeit.",
            "Gern! Ihnen bleiben **14 Tage** Zeit.",
            [("30 Tage", "14 Tage")],
        ),
        (
            "by post",
            "We send the card by post to you.",
            "We send the card by courier to you.",
            [("by post", "by courier")],
        ),
        ("free", "Returns are free for you.", "Our kettles are red.", []),
    ],
)
def test_replacements(words, before, now, expected):
    assert replacements(words, before, now, "Can I return it?") == expected


def test_a_change_in_a_script_without_spaces():
    marked = [piece for piece in contrast("我们明天送货上门。", "我们今年送货上门。") if piece.mark != "same"]
    assert marked == [("明天", "old"), ("今年", "new")]


def test_a_word_that_is_only_in_the_markup_is_shown():
    assert ("evil.example)", "new") in around("See [this](https://evil.example)", ["evil.example"])


@given(*[st.lists(st.sampled_from(["a ", "30 days", ". ", "\n- ", "**", "字", "x" * 300])).map("".join)] * 2)
def test_an_excerpt_is_short_whatever_the_answers(before, now):
    for pieces in (contrast(before, now), contrast(before, now, ["30 days"]), around(now, ["30 days"])):
        assert sum(len(piece.text) for piece in pieces) < 2 * (BEFORE + 3 * AFTER)
    replacements("30 days", before, now)
