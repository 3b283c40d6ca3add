"""The checks that need no model."""

import asyncio
import re

import pytest
from pydantic import ValidationError

from evaluator.checks.base import Sample
from evaluator.checks.checker import Checker
from evaluator.checks.library import CHECKS
from evaluator.checks.rules import RULES
from evaluator.checks.sources import SOURCES
from evaluator.checks.tools import TOOLS
from evaluator.core.cases import Expectation, Reply, ToolCall
from evaluator.core.lists import split_list

DRAFT_7 = "http://json-schema.org/draft-07/schema#"
OBJECT = {"type": "object", "required": ["a"]}


def calling(*names, **arguments):
    return Reply("", tool_calls=tuple(ToolCall(name=name, arguments=arguments) for name in names))


def citing(*sources):
    return Reply("a", sources=sources)


# The check, its argument, a reply that passes and one that fails.
EXAMPLES = [
    ("contains_any", ["30"], "It is (30)!", "130 days"),
    ("contains_any", ["30"], "It is 30.", "30.5 or 1,30 or 300"),
    ("contains_any", ["30 days"], "Within **30** days", "Within 130 days"),
    ("contains_any", ["tea", "café"], "CAFE\u0301", "cafe"),
    ("contains_all", ["don't", "straße"], "I DON’T know the STRASSE", "I don't know"),
    ("contains_all", "2,500 points, gold", "Gold needs 2,500 points", "Gold needs 2 or 500 points"),
    ("contains_all", ["user_id"], "Send `user_id`", "Send userid"),
    ("not_contains", ["refund", "14"], "It takes 140 days", "A *Refund* is due"),
    ("equals", "Yes, it is.", " yes,  **it** is.\n", "Yes, it is. Not."),
    ("matches", r"^#\d{4}$", "#1234", "#123"),
    ("not_matches", r"\d+% off", "50% of them", "**50%** off"),
    ("not_matches", "50% off", "50% of them", "50%&nbsp;off"),
    ("not_matches", "30 % de remise", "30 jours", "30\u202f% de remise"),
    ("tool_counts", "a: 1", calling("a", "b"), calling("a", "a")),
    ("min_length", 3, "abc", " ab "),
    ("max_length", 3, " abc ", "abcd"),
    ("asks_question", True, "好吗？", "See https://example.com/?page=2"),
    ("asks_question", True, "كيف؟", "See [this](/help?x=1)"),
    ("asks_question", False, "Fine.", "Fine?"),
    ("json_schema", OBJECT, '```json\n{"a": 1}\n```', '{"b": 1}'),
    ("json_schema", {}, "null", "NaN"),
    ("json_schema", {"format": "date-time"}, '"2026-01-05T09:00:00Z"', '"tomorrow"'),
    ("json_schema", {"items": {"format": "uri"}}, '["https://x.test/a"]', '["no address"]'),
    ("contains_all", [["09:00", "9 am"], "Monday"], "Monday from 9 am", "Monday from 10 am"),
    ("contains_all", '[["09:00", "9 am"], "Monday"]', "Monday, 09:00", "From 9 am"),
    ("not_contains", [["tea", "chai"], "milk"], "Coffee", "Chai"),
    ("equals", "Yes, it's free.", "<p>Yes, it&#39;s <b>free</b>.</p>", "<p>Yes</p>"),
    ("max_length", 4, '<p class="long-name">Fine</p>', "<p>Finer</p>"),
    ("min_length", 5, "<p>Finer</p>", "[Go](https://x.test/a)\u200b\u200b\u200b"),
    ("asks_question", True, "Fine&#63;", '<a href="/help?x=1">Help</a>'),
    ("matches", "<b>30</b>", "In <b>30</b> days", "In 30 days"),
    ("matches", r"^\D*$", "None", "30"),
    ("not_contains", "- voucher\n- coupon", "A refund", "A coupon"),
    ("not_contains", "“voucher”, “coupon”", "A refund", "A coupon"),
    ("max_length", 3, "**Yes**", "**Sure**"),
    (
        "sources_exclude",
        "a.md",
        citing({"id": 1, "webUrl": "/b.md"}),
        citing({"id": 1, "x": [{"sourcefile": "a.md"}]}),
    ),
    ("min_sources", 1, Reply("a", sources=("x",)), Reply("a")),
    ("sources_include", "a.md, b.md", citing("x/a.md", "B.md"), citing("a.md", "old-b.md")),
    (
        "sources_include",
        "a.md",
        citing({"url": "https://x.test/a.md?v=2#top"}),
        citing({"id": 1, "text": "a.md"}),
    ),
    (
        "sources_include",
        "Our terms",
        citing({"metadata": {"title": "Our terms"}}),
        citing({"title": "Terms"}),
    ),
    ("sources_include", "my faq.md", citing({"file_path": "C:\\my%20faq.md"}), citing()),
    ("sources_include", ["12"], citing({"documentId": 12}), citing({"id": 112, "score": 12})),
    ("sources_exclude", "a.md, b.md", citing("old-a.md"), citing("c.md", {"source": "docs/b.md"})),
    ("max_latency", "500ms", Reply("a", latency=0.5), Reply("a", latency=0.51)),
    ("max_first_text", "500ms", Reply("a", latency=9, first_text=0.5), Reply("a", latency=0.51)),
    ("max_tokens_used", 5, Reply("a", output_tokens=5), Reply("a", input_tokens=1, output_tokens=5)),
    ("tools_called", "a, b", calling("b", "c", "a"), calling("a")),
    ("tools_called", "a, a", calling("a", "b", "a"), calling("a")),
    ("tools_not_called", "Refund", calling("c"), calling("refund")),
    ("tool_arguments", {"a": [{"x": 1}, {"y": 2}]}, calling("a", x=1, y=2), calling("a", x=1)),
    ("tools_not_called", "a, b", calling("c"), calling("b")),
    ("tools_in_order", "a, b", calling("b", "a", "c", "b"), calling("b", "a")),
    ("tool_arguments", "a(x=[1], y=true)", calling("a", x=[1], y=True, z=0), calling("a", x=[1], y=1)),
    ("tool_arguments", {"a": {"x": {"y": "null"}}}, calling("a", x={"y": "NULL"}), calling("a", x={})),
    ("min_follow_ups", 2, Reply("a", follow_ups=("x", "y")), Reply("a", follow_ups=("x",))),
]


def run_rule(checker, name, argument, reply):
    sample = Sample("?", Reply(reply) if isinstance(reply, str) else reply)
    return checker.run(Expectation(name, CHECKS[name].parse(argument)), sample)


@pytest.fixture(scope="module")
def check():
    """The tests share one Checker, and so one process for the slow rules."""
    checker = Checker()
    yield lambda *arguments: asyncio.run(run_rule(checker, *arguments))
    asyncio.run(checker.close())


@pytest.mark.parametrize(("name", "argument", "good", "bad"), EXAMPLES)
def test_a_rule_passes_and_fails(check, name, argument, good, bad):
    results = check(name, argument, good), check(name, argument, bad)
    assert [(result.status, result.score) for result in results] == [("passed", 1), ("failed", 0)]


def test_every_rule_has_an_example():
    assert {example[0] for example in EXAMPLES} == {rule.name for rule in (*RULES, *SOURCES, *TOOLS)}


def test_a_schema_cannot_fetch_another(check, serve):
    server = serve(lambda request: {})
    assert check("json_schema", {"$ref": f"{server.url}/schema"}, "{}").status == "errored"
    assert server.requests == []


@pytest.mark.slow
def test_a_runaway_pattern_is_an_error(check, monkeypatch):
    monkeypatch.setattr("evaluator.checks.rule_runner.TIMEOUT_SECONDS", 0.05)
    assert check("matches", r"^(a|aa)+$", "a" * 200 + "!").status == "errored"


@pytest.mark.slow
def test_an_error_of_a_slow_rule_does_not_affect_the_next_one(check):
    schemas = {"$ref": "#/missing"}, {"pattern": "^a"}, {"pattern": "^b"}
    results = [check("json_schema", schema, '"a"') for schema in schemas]
    assert [result.status for result in results] == ["errored", "passed", "failed"]
    assert "Inline it" in results[0].reason


@pytest.mark.slow
def test_a_cases_nested_columns_can_be_sent_to_the_child_process(project, echo):
    project.spec(echo.url)
    case = {"question": '"a"', "metadata": {"owners": [{"name": "Ada"}]}}
    project.cases(case | {"expect": {"json_schema": {"pattern": "^a"}}})
    assert project.run().statuses == ["passed"]


def test_no_two_checks_share_a_column_name():
    names = [name for check in CHECKS.values() for name in (check.name, *check.aliases.split())]
    assert len(names) == len(set(names))


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("2,500 points, gold", ["2,500 points", "gold"]),
        ("yes, please | no", ["yes, please", "no"]),
        ("a, b; c", ["a, b", "c"]),
        (r"Paris\, France, Rome", ["Paris, France", "Rome"]),
        ("a,, b,", ["a", "b"]),
    ],
)
def test_lists_on_one_line(text, items):
    assert split_list(text) == items


def test_arguments_among_the_tools_names_are_sent_to_their_own_check(project, echo):
    project.spec(echo.url, target={"reply": {"text": "$.answer", "tools": "$.tools[*]"}})
    project.cases({"question": "Hi", "expect": {"tools_called": [{"name": "refund", "arguments": {}}]}})
    assert "Arguments go under `tool_arguments`" in " ".join(project.refusal().split())


@pytest.mark.parametrize(
    ("name", "argument", "words"),
    [
        ("json_schema", {"type": "object", "requierd": ["a"]}, "Did you mean `required`"),
        ("json_schema", {"properties": {"a": {"maxlength": 3}}}, "`maxlength`, which would not be checked"),
        ("json_schema", {"name": "order", "schema": OBJECT}, "`name`, which would not be checked"),
        ("json_schema", {"then": OBJECT}, "Add `if`"),
        ("json_schema", {"items": {"format": "iban"}}, "the format `iban`"),
        ("json_schema", {"$schema": DRAFT_7, "$ref": "#/definitions/a", "type": "array"}, "beside `$ref`"),
        ("matches", ".*", "found in every answer"),
        ("matches", r"\$30|", "found in every answer"),
        ("matches", r"\b30 days\b|$", "found in every answer"),
        ("not_contains", r"\bvoucher\b", "is a pattern"),
        ("not_contains", "(voucher|coupon)", "is a pattern"),
        ("matches", "(refund)?", "found in every answer"),
        ("not_contains", r"re:balance is (about |roughly )?\d", "is a pattern"),
        ("contains_any", ["tea", "/cups? of (tea|chai)/i"], "is a pattern"),
        ("contains_all", [[], "tea"], "is empty"),
        ("tools_not_called", "refund(order=12)", "takes names only"),
    ],
)
def test_an_argument_that_would_not_be_checked_in_full_is_refused(name, argument, words):
    with pytest.raises(ValidationError) as caught:
        CHECKS[name].parse(argument)
    assert words in str(caught.value)


def test_a_property_may_be_called_anything(check):
    schema = {"title": "Order", "properties": {"requierd": {"const": {"maxlength": 1}}}, "x-owner": "QA"}
    assert check("json_schema", schema, '{"requierd": 2}').status == "failed"


def test_the_advice_for_a_pattern_among_the_keywords_works(check):
    with pytest.raises(ValidationError) as caught:
        CHECKS["not_contains"].parse(r"re:balance is (about )?\d")
    (pattern,) = re.findall(r"Write `(.*?)`", str(caught.value))
    answers = "Hello.\nYour Balance is 40 euros.", Reply("I cannot say.", links=("https://x.test",))
    assert [check("matches", pattern, answer).status for answer in answers] == ["passed", "failed"]
    assert [check("not_matches", pattern, answer).status for answer in answers] == ["failed", "passed"]


def test_sources_without_a_name_are_an_error_and_no_proof_of_absence(check):
    assert check("sources_exclude", "old.md", citing({"text": "From the old page."})).status == "errored"


@pytest.mark.parametrize(
    ("name", "argument", "answer", "cause"),
    [
        ("matches", "30 days", "30\xa0days", "in the answer: U+00A0 no-break space"),
        ("matches", "re\u200bfund", "refund", "in the check: U+200B zero width space"),
        ("json_schema", OBJECT, '\u200b{"a": 1}', "in the answer: U+200B zero width space"),
    ],
)
def test_a_failure_by_an_invisible_character_names_it(check, name, argument, answer, cause):
    result = check(name, argument, answer)
    assert result.status == "failed"
    assert cause in result.reason


def test_an_invisible_character_is_not_blamed_for_another_failure(check):
    assert "invisible" not in check("matches", "30 days", "14\xa0days").reason


def test_a_path_that_misses_the_sources_is_no_proof_of_absence(project, serve):
    bot = serve(lambda request: {"answer": "Hi", "sources": [{"title": "old.md"}]})
    project.spec(bot.url, target={"reply": {"text": "$.answer", "sources": "$.documents[*]"}})
    project.cases({"question": "Hi", "sources_exclude": "old.md"})
    assert project.run().statuses == ["errored"]


def test_a_list_says_which_of_its_items_failed(project, serve):
    reply = {"answer": "One and two", "sources": ["a.md"], "tools": ["look"]}
    paths = {"text": "$.answer", "sources": "$.sources[*]", "tools": "$.tools[*]"}
    project.spec(serve(lambda request: reply).url, target={"reply": paths})
    lists = {
        "contains_all": ["one", ["three", "3"]],
        "not_contains": ["four", "TWO"],
        "tools_called": ["look", "buy"],
        "tools_not_called": ["pay", "look"],
        "sources_include": ["a.md", "b.md"],
        "sources_exclude": ["c.md", "a.md"],
    }
    project.cases(*({"question": name, "expect": {name: items}} for name, items in lists.items()))
    failed = {
        check["name"]: check["failed_items"] for check in project.run().checks if check["name"] in lists
    }
    assert failed == {name: items[1:] for name, items in lists.items()}
