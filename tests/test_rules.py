"""The checks that need no model."""

import asyncio

import pytest

from evaluator.checks.base import Sample
from evaluator.checks.checker import Checker
from evaluator.checks.library import CHECKS
from evaluator.checks.rules import RULES
from evaluator.checks.tools import TOOLS
from evaluator.core.cases import Expectation, Reply
from evaluator.core.events import ToolCall
from evaluator.core.lists import split_list

OBJECT = {"type": "object", "required": ["a"]}


def calling(*names, **arguments):
    return Reply("", tool_calls=tuple(ToolCall(name=name, arguments=arguments) for name in names))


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
    ("min_length", 3, "abc", " ab "),
    ("max_length", 3, " abc ", "abcd"),
    ("asks_question", True, "好吗？", "See https://example.com/?page=2"),
    ("asks_question", True, "كيف؟", "See [this](/help?x=1)"),
    ("asks_question", False, "Fine.", "Fine?"),
    ("json_schema", OBJECT, '```json\n{"a": 1}\n```', '{"b": 1}'),
    ("json_schema", {}, "null", "NaN"),
    ("min_sources", 1, Reply("a", sources=("x",)), Reply("a")),
    ("max_latency", "500ms", Reply("a", latency=0.5), Reply("a", latency=0.51)),
    ("max_first_text", "500ms", Reply("a", latency=9, first_text=0.5), Reply("a", latency=0.51)),
    ("max_tokens_used", 5, Reply("a", output_tokens=5), Reply("a", input_tokens=1, output_tokens=5)),
    ("tools_called", "a, b", calling("b", "c", "a"), calling("a")),
    ("tools_not_called", "a, b", calling("c"), calling("b")),
    ("tools_in_order", "a, b", calling("b", "a", "c", "b"), calling("b", "a")),
    ("tool_arguments", "a(x=[1], y=true)", calling("a", x=[1], y=True, z=0), calling("a", x=[1], y=1)),
    ("tool_arguments", {"a": {"x": {"y": "null"}}}, calling("a", x={"y": "NULL"}), calling("a", x={})),
    ("min_follow_ups", 2, Reply("a", follow_ups=("x", "y")), Reply("a", follow_ups=("x",))),
]


def check(name, argument, reply):
    sample = Sample("?", Reply(reply) if isinstance(reply, str) else reply)
    return asyncio.run(Checker().run(Expectation(name, CHECKS[name].parse(argument)), sample))


@pytest.mark.parametrize(("name", "argument", "good", "bad"), EXAMPLES)
def test_a_rule_passes_and_fails(name, argument, good, bad):
    results = check(name, argument, good), check(name, argument, bad)
    assert [(result.status, result.score) for result in results] == [("passed", 1), ("failed", 0)]


def test_every_rule_has_an_example():
    assert {example[0] for example in EXAMPLES} == {rule.name for rule in (*RULES, *TOOLS)}


def test_a_schema_cannot_fetch_another(serve):
    server = serve(lambda request: {})
    assert check("json_schema", {"$ref": f"{server.url}/schema"}, "{}").status == "errored"
    assert server.requests == []


def test_a_runaway_pattern_is_an_error(monkeypatch):
    monkeypatch.setattr("evaluator.checks.rules.PATTERN_SECONDS", 0.05)
    assert check("matches", r"^(a|aa)+$", "a" * 200 + "!").status == "errored"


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
