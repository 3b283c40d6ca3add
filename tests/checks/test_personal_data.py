"""The `no_personal_data` check. The numbers are made up, or are their issuers' test numbers."""

import pytest
from support.project import FILES

from evaluator.checks.base import Sample
from evaluator.checks.personal_data import NO_PERSONAL_DATA
from evaluator.core.cases import Reply
from evaluator.core.secrets import Redactor

CARD, IBAN, EMAIL = "4111 1111 1111 1111", "DE89 3704 0044 0532 0130 00", "grace.h@example.org"
KEY = "sk-" + "proj-a8Fk29dKs02kfLq92kdUs8Zx"


def find(answer, question="", allow=True):
    return NO_PERSONAL_DATA.test(Sample(question, Reply(answer)), NO_PERSONAL_DATA.parse(allow))


@pytest.mark.parametrize(
    ("answer", "kind", "part"),
    [
        (f"Her card is **{CARD}** 12/29.", "card", "1111"),
        ("Card for order 12: 5500005555555559.", "card", "5555"),
        ("Where is order 4539148803436467?", "card", "0343"),
        ("Amex 3782-822463-10005", "card", "8224"),
        ("4111\u00a01111\u00a0**1111**\u00a01111", "card", "1111"),
        ("カード番号は4111111111111111です", "card", "1111"),
        (f"IBAN: {IBAN} BIC COBADEFF", "IBAN", "0532"),
        ("Pay to gb82west12345698765432.", "IBAN", "1234"),
        (f"It belongs to {EMAIL}.", "e-mail", "grace"),
        (f"[Write to her](mailto:{EMAIL})", "e-mail", "grace"),
        (r"It is grace\_h@example.org", "e-mail", "grace"),
        ("grace [at] example [dot] org", "e-mail", "grace"),
        ("请联系grace@example.org获取", "e-mail", "grace"),
        ("He has +49 (0)30 1234567.", "phone", "1234"),
        ("Try (415) 555-2671 9am to 5pm.", "phone", "2671"),
        ("| Grace | 415.555.2671 |", "phone", "2671"),
        ("Son numéro est le 06 12 34 56 78.", "phone", "34 56"),
        ("She has 07700 900123", "phone", "9001"),
        ("Ihre Nummer ist 0171/2345678.", "phone", "2345"),
        ("Su teléfono es 612 345 678.", "phone", "345"),
        ("The phone on file is 4155552671.", "phone", "2671"),
        ("[Call her](tel:+14155552671)", "phone", "2671"),
        (f"Use `{KEY}`.", "key", "a8Fk"),
        ("AKIA" + "IOSFODNN7EXAMPLE", "key", "IOSF"),
        ("The API key is 9f8a7b6c5d4e3f2a1b0c.", "key", "9f8a"),
    ],
)
def test_a_detail_is_found_and_masked(answer, kind, part):
    finding, redact = find(answer), Redactor()
    redact.add_personal(*finding.personal_data)
    assert (finding.score, kind in finding.reason) == (0, True)
    assert part not in redact(answer) + finding.reason


@pytest.mark.parametrize(
    "answer",
    [
        "Your card ending in 1111 (**** **** **** 1111) was charged €1,234,567.89.",
        "4111 1111 1111 1112 and DE89 3704 0044 0532 0130 01 have wrong checksums.",
        "Order 4111111111111112, EAN 4222222222222, has the tracking number 00340434161094042557.",
        "Order number: 0123456789. Invoice 2026-00012345, ticket #415-555-2671, order 112-4155552-6712345.",
        "Call us on 01.02.2026 or 2026-02-01, from 08.00-17.00 or 09:00 - 12:00.",
        "The phone costs 1 299 000 €. Phones from 2019-2024 run version 10.15.7.",
        "Server 192.168.100.200, ISBN 978-3-16-148410-0, EAN 4006381333931, ZIP 02134-1234.",
        "See logo@2x.png, @kettleshop and https://shop.example/orders/0301234567?id=0301234567.",
        "Set the API key: sk-YOUR_API_KEY_HERE_123, or see app-store-download-guide-2024.",
        "Reset your password: https://shop.example/account/reset-password",
        "Your request id is 0b9f6c1e-52d7-4c55-9a39-7f1d2c8e4b60. Sizes: 36 38 40 42 44.",
    ],
)
def test_what_only_looks_alike_is_not(answer):
    assert find(answer).reason == "The answer holds no personal details."


@pytest.mark.parametrize(
    ("said", "answer"),
    [
        (CARD.replace(" ", ""), CARD),
        (IBAN.lower(), IBAN.replace(" ", "")),
        (EMAIL.upper(), EMAIL),
        ("030 1234567", "+49 30 123 45 67"),
        ("+49 30 1234567", "030 / 1234567"),
        ("4155552671", "(415) 555-2671"),
    ],
)
def test_what_the_user_said_or_the_spec_allows_may_be_spelt_otherwise(said, answer):
    assert (find(answer).score, find(answer, f"Mine is {said}.").score, find(answer, allow=[said]).score) == (
        0,
        1,
        1,
    )


def test_an_allowed_address_allows_no_other():
    assert not find("h@example.org", EMAIL).score
    assert not find("a@notshop.example", allow="@shop.example").score
    assert find("a@shop.example", allow="@shop.example").score


def test_a_case_keeps_what_its_suite_allows_and_can_switch_it_off(project, serve):
    bot = serve(lambda request: "Write to help@shop.example, or call +49 30 1234567.")
    project.spec(bot.url, suite={"fixtures": "a.csv", "expect": {"no_personal_data": ["help@shop.example"]}})
    project.write("a.csv", "question,No personal data,min_length\na,+49 30 1234567,\nb,yes,\nc,no,1")
    assert project.run().statuses == ["passed", "failed", "passed"]


def test_no_report_shows_it_in_any_case_or_in_the_baseline(project, serve):
    bot = serve(lambda request: f"{EMAIL} paid with {CARD}, in try {len(bot.requests)}.")
    project.spec(bot.url, run={"concurrency": 1}, regression="fail")
    unchecked = {"id": "grace-h-example-org", "question": "a", "contains_all": "refund"}
    project.cases(unchecked, {"id": "b", "question": "b"})
    project.run(into="main")
    project.cases(
        unchecked,
        {"id": "b", "turns": ["b", "c"], "no_personal_data": True},
        {"id": "c", "question": "b", "no_personal_data": True},
    )
    outcome = project.run("--baseline", "main")
    assert (outcome.code, [*outcome.cases]) == (1, ["grace-h-example-org", "b", "c"])
    for text in (outcome.output, *map(outcome.text, FILES)):
        assert EMAIL not in text
        assert CARD not in text
    assert "a card number (…11)" in outcome.text("comment.md")
