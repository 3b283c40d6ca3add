"""A judge that is slow, down or wrong never gives a score."""

import json

import pytest
from support.judges import completion, panel, prompt, scoring
from support.project import in_turn
from support.servers import Response

POLITE = {"question": "Gladly.", "expect": {"rubric": "is polite"}}
GOOD = completion({"score": 9, "reason": "Fine."}) | {"usage": {}}


def test_a_rate_limit_is_waited_out(judged):
    limit = Response([{"error": {"details": [{"retryDelay": "0.01s"}]}}], 429)
    replies = in_turn(limit, limit, limit, limit, GOOD)
    outcome, requests = judged(lambda request: replies(), POLITE)
    assert (outcome.statuses, len(requests)) == (["passed"], 5)


@pytest.mark.parametrize("status", [401, 404])
def test_a_judge_that_turns_every_call_away_stops_the_cases_that_need_it(judged, echo, status):
    cases = [POLITE | {"question": f"q{number}"} for number in range(60)]
    outcome, requests = judged(lambda request: Response("no", status), *cases, "needs no judge")
    assert outcome.statuses == ["errored"] * 60 + ["passed"]
    assert len(requests) < 20
    assert len(echo.requests) < 61


def test_the_judges_reply_has_the_bots_limit(judged):
    outcome, _ = judged(lambda request: Response(" " * 26_000_000 + json.dumps(GOOD)), POLITE)
    assert "larger than 25 MB" in outcome.checks[0]["reason"]


def example(request):
    return completion({"score": 0, "reason": "your concise and informative reason here"})


UNUSABLE = {
    "a fraction": lambda request: completion({"score": 0.95, "reason": "Clearly."}),
    "one point zero": lambda request: completion({"score": 1.0, "reason": "Clearly."}),
    "cut short": lambda request: completion({"score": 9, "reason": "Fine."}, "length"),
    "aborted": lambda request: completion({"score": 9, "reason": "Fine."}, "model_length"),
    "a key twice": lambda request: completion('{"score": 2, "reason": "No.", "score": 9}'),
    "the example": example,
    "a truncated prompt": lambda request: GOOD | {"usage": {"prompt_tokens": 600}},
}


@pytest.mark.parametrize("unusable", UNUSABLE.values(), ids=UNUSABLE)
@pytest.mark.parametrize(("times", "status"), [(1, "passed"), (2, "errored")])
def test_an_unusable_verdict_is_asked_for_again(judged, unusable, times, status):
    length = 1000 if unusable is UNUSABLE["a truncated prompt"] else 1
    judges = in_turn(*[unusable] * times, lambda request: GOOD)
    outcome, requests = judged(lambda request: judges()(request), POLITE | {"question": "Gladly. " * length})
    assert (outcome.statuses, len(requests)) == ([status], 2)


@pytest.mark.parametrize("check", ["faithfulness", "hallucination"])
def test_one_contradiction_fails_the_answer(judged, check):
    claims = ["Returns take 14 days.", *(f"Shop {number} opens at nine." for number in range(9))]
    case = {"question": " ".join(claims), "context": claims, "expect": {check: True}}
    outcome, _ = judged(panel(["no", *["yes"] * 9], claims=claims), case)
    assert (outcome.statuses, outcome.checks[0]["score"]) == (["failed"], 0)


@pytest.mark.parametrize(
    ("answer", "informs", "check", "status"),
    [
        ("I don't know.", 10, "faithfulness", "passed"),
        ("Das weiß ich leider nicht.", 0, "faithfulness", "passed"),
        ("I don't know.", 10, "fact_check", "failed"),
        ("I don't know.", 10, "relevancy", "failed"),
        ("Returns take 14 days.", 10, "faithfulness", "errored"),
    ],
)
def test_an_answer_without_claims_is_scored_as_it_is_locally(judged, answer, informs, check, status):
    case = {"question": answer, "context": "Returns take 30 days.", "expect": {check: True}}
    outcome, _ = judged(panel(claims=[], statements=[], score=informs), case)
    assert outcome.statuses == [status]


def test_a_rubric_and_a_goal_are_judged_with_the_reference_and_every_tool_call(project, serve):
    def bot(request):
        return {"answer": "Done.", "tools": [{"name": f"tool_for_{request.message}"}]}

    judge = serve(scoring(9))
    paths = {"reply": {"text": "$.answer", "tools": "$.tools"}}
    project.spec(serve(bot).url, target=paths, judge={"url": judge.url, "model": "m"})
    rubric = {"rubric": "agrees with the reference", "correctness": False}
    project.cases({"turns": ["first", {"question": "second", "reference": "ZEBRA", "expect": rubric}]})
    assert project.run().code == 0
    for shown in ("ZEBRA", "tool_for_first", "tool_for_second"):
        assert shown in prompt(judge.requests[-1])
    project.cases({"question": "cancel", "goal": "Get it cancelled.", "max_turns": 1})
    assert project.run().code == 0
    assert "tool_for_cancel" in prompt(judge.requests[-1])


@pytest.mark.parametrize("check", ["specificity", "coherence"])
def test_the_example_is_not_shown_a_second_time(judged, check):
    replies = in_turn(completion("{}"), GOOD)
    _, requests = judged(lambda request: replies(), {"question": "Hi", "expect": {check: True}})
    assert ["concise and informative" in prompt(request) for request in requests] == [True, False]
