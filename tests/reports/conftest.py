"""Runs that are built from records, so that their reports hold no time or path that varies."""

from datetime import UTC, datetime

import pytest

from evaluator.analysis.summary import Baseline, analyse
from evaluator.core.cases import SimulatedUser, ToolCall
from evaluator.log.events import (
    CaseEnd,
    CheckResult,
    Claim,
    ExtraTry,
    Fault,
    Origin,
    PageLog,
    Run,
    RunEnd,
    RunStart,
    SuiteInfo,
    Threshold,
    Turn,
)

CLAIMS = [
    Claim(text="Kettles are steel.", status="supported", passage="Our kettles are made of steel."),
    Claim(text="Kettles sing.", status="unsupported", passage="Kettles whistle."),
    Claim(text="The warranty is 5 years.", status="contradicted", passage="The warranty is 2 years."),
]


def turn(question, answer, keyword, **fields):
    found = keyword in answer
    check = CheckResult(
        name="contains_all",
        status="passed" if found else "failed",
        score=int(found),
        reason=f"The answer {'mentions' if found else 'does not mention'} “{keyword}”.",
        expected=[keyword],
        failed_items=[] if found else [keyword],
    )
    return Turn(question=question, answer=answer, latency_ms=200, checks=[check], **fields)


def faithful_turn(score):
    status = "passed" if score >= 0.3 else "failed"
    check = CheckResult(
        name="faithfulness", status=status, score=score, reason="1 of 3 claims is supported.", expected=0.3
    )
    check.scorer, check.claims = "local", CLAIMS
    return Turn(question="Describe it", answer="It is steel and sings.", latency_ms=200, checks=[check])


def case(name, *turns, suite="faq", extra_tries=0, **fields):
    failed = any(check.status == "failed" for turn in turns for check in turn.checks)
    status = fields.pop("status", "failed" if failed else "passed")
    tries = [ExtraTry(kind="confirm", status=status, turns=turns)] * extra_tries
    fields |= {"fingerprint": name, "asks": name, "file": f"{suite}.yml", "line": 3, "duration_ms": 250}
    return CaseEnd(suite=suite, id=name, status=status, turns=turns, tries=tries, **fields)


def run(cases, **start):
    for order, member in enumerate(cases):
        member.order = order
    names = [member.suite for member in cases]
    suites = [
        SuiteInfo(name=name, cases=names.count(name), target="https://bot.example/chat")
        for name in dict.fromkeys(names)
    ]
    return Run(RunStart(name="Shop bot", suites=suites, **start), cases, RunEnd(duration_ms=4200))


def conversation(order_state):
    details = {
        "tool_calls": [ToolCall(name="find_order", arguments={"id": 7})],
        "sources": [{"title": "Orders"}, {"title": "Delivery"}],
        "reference": ["It has shipped."],
        "links": ["https://shop.example/orders"],
        "follow_ups": ["When will it arrive?"],
        "input_tokens": 21,
        "output_tokens": 7,
    }
    turns = turn("Hello", "Hello!", "Hello"), turn("Order 7?", f"It has {order_state}.", "shipped", **details)
    return case("order", *turns, suite="chat", users=[SimulatedUser(goal="Find an order")])


@pytest.fixture(scope="session")
def pull_request():
    """The analysis of a pull request with most kinds of finding and every kind of transcript line."""
    returns = "You have **{} days** to return it."
    before = [
        case("returns", turn("Returns?", returns.format(30), "30 days")),
        case("hours", turn("Hours?", "9 to 5", "9 to 5")),
        case("shipping", turn("Shipping?", "No idea", "5 euros")),
        case("warranty", faithful_turn(0.2)),
        case("material", faithful_turn(0.33)),
        case("dropped", turn("Old?", "Yes", "Yes")),
        conversation("shipped"),
    ]
    outage = {"status": "errored", "fault": Fault(kind="http", message="The bot answered HTTP 500.")}
    page = PageLog(console_errors=["No avatar"], failed_requests=["GET /gone: HTTP 404"])
    now = [
        case(
            "returns",
            turn("Returns?", returns.format(14), "30 days"),
            extra_tries=9,
            tags=["billing"],
        ),
        case("hours", turn("Hours?", "Café: 9 to 5", "9 to 5")),
        case("shipping", turn("Shipping?", "5 euros", "5 euros")),
        case("warranty", faithful_turn(0.2)),
        case("material", faithful_turn(0.33)),
        case("gifts", turn("Gifts?", "No idea", "wrap"), known_failure="No page on gifts yet"),
        case("later", status="skipped"),
        conversation("been lost"),
        case("login", Turn(question="Log me in"), suite="chat", page=page, **outage),
        case("logout", Turn(question="Log me out"), suite="chat", **outage),
    ]
    base = run(
        before, started=datetime(2026, 3, 1, 9, tzinfo=UTC), origin=Origin(commit="a" * 40, branch="main")
    )
    head = run(
        now,
        started=datetime(2026, 3, 1, 12, tzinfo=UTC),
        origin=Origin(commit="b" * 40, branch="rewrite", pull_request=12),
        thresholds=[Threshold(metric="pass_rate", min=0.9), Threshold(metric="latency_p95", max=5)],
        max_errors=2,
    )
    return analyse(head, Baseline(base, "main"))


@pytest.fixture(scope="session")
def answered():
    """Gives the analysis of a run with a case for each answer, which passes if it holds the keyword."""

    def analysis(*answers, keyword="yes", turns=1, **start):
        cases = [
            case(f"c{number}", *(turn(f"Q{index}", answer, keyword) for index in range(1, turns + 1)))
            for number, answer in enumerate(answers)
        ]
        return analyse(run(cases, **start), Baseline())

    return analysis
