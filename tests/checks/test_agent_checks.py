"""`tool_counts`, `reply_fields`, `not_matches`, and the scores of sources."""

import pytest
from support.servers import sse

from evaluator.checks.library import CHECKS


@pytest.fixture
def agent(project, serve):
    """Calls each word of the question as a tool, and cites it."""
    bot = serve(lambda request: {"answer": "Done", "words": request.message.split()})

    def run(*cases, flags=(), into="out", **spec):
        project.spec(
            bot.url, target={"reply": {"text": "$.answer", "tools": "$.words", "sources": "$.words"}}, **spec
        )
        project.cases(*cases)
        return project.run(*flags, into=into)

    run.bot = bot
    return run


@pytest.mark.parametrize(
    ("written", "passing"),
    [
        ({"refund": 1}, [1]),
        ("refund: 0", [0]),
        ("Refund=1-2", [1, 2]),
        ("refund: at most 1 | find: 1", [0, 1]),
        ('{"refund": {"min": 2}}', [2, 3]),
        ("{refund: {min: 1, max: 2}, find: 1}", [1, 2]),
    ],
)
def test_calls_are_counted(agent, written, passing):
    outcome = agent(*({"question": "find" + " refund" * calls, "tool_counts": written} for calls in range(4)))
    assert [calls for calls, status in enumerate(outcome.statuses) if status == "passed"] == passing


@pytest.mark.parametrize(
    "written",
    [
        "refund",
        "refund: once",
        "refund: -1",
        "refund: 1.5",
        "refund: 1, refund: 2",
        {},
        {"refund": {"min": 0}},
        {"refund": {"min": 2, "max": 1}},
        {"refund": {"most": 1}},
        {"refund": None},
    ],
)
def test_a_count_that_is_none_or_cannot_fail_is_refused(written):
    with pytest.raises(ValueError, match=r"Write it like|Give a|Swap"):
        CHECKS["tool_counts"].parse(written)


def test_a_cases_count_covers_its_conversation_a_turns_its_answer_and_both_replace_the_suites(agent):
    once = {"tool_counts": {"refund": 1}}
    outcome = agent(
        {"turns": ["refund", "refund"]} | once,
        {"turns": ["refund", "find"]} | once,
        {"turns": ["refund", {"question": "refund"} | once]},
        {"question": "refund refund", "tool_counts": {"refund": 2}},
        {"question": "find refund refund", "tool_counts": {"find": 1}},
        suite={"expect": {"tool_counts": {"refund": {"max": 1}}}},
    )
    assert outcome.statuses == ["failed", "passed", "passed", "passed", "failed"]
    assert "“refund” 2 times in the conversation; it should be 1." in outcome.text("comment.md")


@pytest.mark.parametrize(
    ("step", "status"),
    [
        ('the chatbot should call the tool "refund" 1 time', "passed"),
        ('the chatbot should call the tool "refund" at least 2 times', "failed"),
        ('the bot should call the tool "refund" at most 1 time in the conversation', "failed"),
        ('the tool counts should be "refund: 1, find: 0"', "passed"),
        ('the response should have the field "$.words[0]: refund"', "passed"),
        ('the response should have the fields "answer = Done; missing = 1"', "failed"),
        ('the response should not match "(?i)do(ne|x), or|DONE"', "failed"),
        ('the response should not match "x+" or "Do.e"', "failed"),
        ('the response should not start a sentence with "Sorry" or "Done"', "failed"),
        ("the response should not contain personal data", "passed"),
        ('the response should not contain personal data except "a@shop.example"', "passed"),
        ("the response should be in the language of the question", "passed"),
    ],
)
def test_each_is_a_step(project, agent, step, status):
    project.write(
        "a.feature", f'Feature: A\n Scenario: B\n  When I ask "refund"\n  And I say "refund"\n  Then {step}'
    )
    assert agent("unused", suite={"gherkin": "a.feature"}).statuses == [status]


REPLY = {"answer": "Hi", "intent": {"name": "Refund", "score": 0.9}, "handover": False, "agent": None}
REPLY |= {"slots": [{"name": "order", "value": 12.0}, {"name": "why", "value": "a, b"}]}


@pytest.mark.parametrize(
    ("written", "passes"),
    [
        ({"$.intent.name": "refund", "handover": False, "$.agent": None}, True),
        ({"$.intent": {"name": "refund"}, "$.slots[*].name": ["order", "why"]}, True),
        ("$.slots[?@.name=='order'].value: 12 | $.slots[*].value = a, b", True),
        ('{"$.handover": false, $.intent.score: 0.9}', True),
        ({"$.intent.name": "refunds"}, False),
        ({"$.handover": True}, False),
        ({"$.handover": 0}, False),
        ({"$.missing": False}, False),
        ({"$.missing": None}, False),
        ({"$.agent": False}, False),
    ],
)
def test_fields_are_compared_and_a_missing_one_fails(project, serve, written, passes):
    project.spec(serve(lambda request: REPLY).url)
    project.cases({"question": "Hi", "reply_fields": written})
    assert project.run().statuses == ["passed" if passes else "failed"]


def test_the_last_event_decides_a_field_and_a_replay_has_only_those_that_were_read(project, serve):
    bot = serve(
        lambda request: sse(
            {"answer": "Hi", "handover": False, "id": 1}, {"handover": True}, {"handover": None}
        )
    )
    project.spec(bot.url, target={"stream": "sse"})
    for into, fields, status in (
        ("first", {"handover": False}, "failed"),
        ("b", {"handover": True}, "passed"),
        ("c", {"id": 1}, "errored"),
    ):
        project.cases({"id": "a", "question": "Hi", "reply_fields": fields})
        assert project.run(*["--replay", "first"] * (into != "first"), into=into).statuses == [status]


def test_a_forbidden_pattern_is_found_through_markup_and_in_every_turn(project, echo):
    project.spec(echo.url)
    pattern = {"not_matches": r"\d+% (off|discount)"}
    project.cases(
        {"question": "**20%** off"} | pattern,
        {"turns": ["5% off", "Hi"]} | pattern,
        {"question": "20%"} | pattern,
    )
    assert project.run().statuses == ["failed", "failed", "passed"]


def test_recall_and_mrr_are_means_over_the_cases_with_sources_include_and_have_thresholds(project, agent):
    outcome = agent(
        {"question": "x a b", "sources_include": ["b", "a"]},
        {"question": "a x", "sources_include": ["a", "b"]},
        {"question": "x", "sources_include": ["a"]},
        "y",
        thresholds={"pass_rate": 0, "source_recall": 0.5, "source_mrr": 0.6},
    )
    metrics = outcome.summary["metrics"]
    assert [(metrics[name]["value"], metrics[name]["of"]) for name in ("source_recall", "source_mrr")] == [
        (0.5, 3)
    ] * 2
    assert (outcome.code, outcome.summary["reasons"]) == (1, ["source mrr is below its threshold"])
    assert "no case runs `sources_include`" in agent("y", thresholds={"source_mrr": 0.5}, into="b").output


def test_the_reports_say_which_documents_came_and_went(agent):
    case = {"question": "old.md kept.md", "sources_include": "kept.md"}
    agent(case, into="main")
    long = {"page_content": "Text. " * 1000}
    agent.bot.respond = lambda request: {
        "answer": "Done",
        "words": [long | {"metadata": {"source": name}} for name in ("kept.md", "new.md")],
    }
    outcome = agent(case, flags=["--baseline", "main"])
    [label] = outcome.summary["sources"][0]["went_from"]
    assert outcome.summary["sources"] == [
        {"document": "old.md", "went_from": [label], "came_to": []},
        {"document": "new.md", "went_from": [], "came_to": [label]},
    ]
    assert (outcome.code, outcome.summary["metrics"]["source_mrr"]["delta"]) == (0, 0.5)
    for text in (outcome.output, *map(outcome.text, ("comment.md", "report.pdf", "report.html"))):
        assert "old.md" in text
        assert "new.md" in text
