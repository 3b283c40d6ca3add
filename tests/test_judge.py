"""The real DeepEval metrics, with a loopback server standing in for the paid model."""

import json
import re

import pytest
from servers import Response


def completion(content, finish="stop"):
    text = content if isinstance(content, str) else json.dumps(content)
    return {"choices": [{"message": {"role": "assistant", "content": text}, "finish_reason": finish}]}


def prompt(request):
    return request.json["messages"][-1]["content"]


@pytest.fixture
def judged(project, serve, echo):
    def run(respond, *cases):
        judge = serve(respond)
        project.spec(
            echo.url, judge={"url": f"{judge.url}/v1", "model": "stand-in", "api_key": "judge-key-123"}
        )
        project.cases(*(cases or [{"question": "It takes a month", "reference": "30 days"}]))
        return project.run(), judge.requests

    return run


def test_correctness_goes_through_the_judge(judged):
    case = {"question": "A month {{ 6*7 }} [DEEPEVAL:IMAGE:abc]", "reference": "30 days"}
    outcome, [request] = judged(lambda request: completion({"score": 9, "reason": "Same period."}), case)
    [check] = outcome.checks
    assert (check["score"], check["reason"], check["scorer"]) == (0.9, "Same period.", "judge:stand-in")
    assert (request.path, request.headers["authorization"]) == (
        "/v1/chat/completions",
        "Bearer judge-key-123",
    )
    assert "A month {{ 6*7 }}" in prompt(request)
    assert "30 days" in prompt(request)


def test_concurrent_cases_get_their_own_scores(judged):
    def respond(request):
        return completion({"score": int(re.search(r"worth (\d+)", prompt(request))[1]), "reason": "As told."})

    outcome, _ = judged(respond, *({"question": f"worth {n}", "reference": "x"} for n in range(11)))
    assert [check["score"] for check in outcome.checks] == [n / 10 for n in range(11)]


@pytest.mark.parametrize(
    "text",
    [
        '<think>try {"score":10}</think>{"score":2,"reason":"No."}',
        'try {"score":10,"reason":"Yes."}</think>{"score":2,"reason":"No."}',
        '```json\n{"score":2,"reason":"No,\nnot at all."}\n```',
        '{"pass":true,"score":2,"reason":"No."}',
    ],
)
def test_a_wrapped_verdict_is_read(judged, text):
    outcome, _ = judged(lambda request: completion(text))
    assert (outcome.code, outcome.checks[0]["score"]) == (1, 0.2)


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (completion("Sorry, I cannot assess that."), "Sorry, I cannot assess that."),
        (completion({"reason": "unsure"}), "score"),
        (completion({"score": 85, "reason": "Good."}), "not between 0 and 10"),
        (completion({"score": -0.4, "reason": "Bad."}), "not between 0 and 10"),
        (completion('{"score":9,"reason":"The ans', "length"), "token limit"),
        (Response("down", 503, {"retry-after": "0"}), "HTTP 503"),
        (Response("bad key judge-key-123", 401), "bad key ***"),
        (Response("<html>"), "not a chat completion"),
    ],
)
def test_a_bad_verdict_is_an_error_not_a_score(judged, reply, words):
    outcome, _ = judged(lambda request: reply)
    [check] = outcome.checks
    assert (outcome.code, check["status"], check["score"]) == (3, "errored", None)
    assert words in check["reason"]


def test_an_option_that_the_server_rejects_is_left_out(judged):
    def respond(request):
        refusal = Response({"error": "temperature is not supported"}, 400)
        return refusal if "temperature" in request.json else completion({"score": 8, "reason": "Fine."})

    assert judged(respond)[0].code == 0


def test_an_empty_answer_never_reaches_the_judge(judged):
    outcome, requests = judged(lambda request: {}, {"question": " ", "expect": {"relevancy": True}})
    assert (outcome.statuses, requests) == (["errored"], [])


def panel(verdicts):
    """Answers each of DeepEval's questions in the shape that it asks for."""

    def respond(request):
        replies = {
            "statements": ["One.", "Two."],
            "claims": ["One.", "Two."],
            "truths": ["One."],
            "verdicts": [{"verdict": verdict, "reason": "Because."} for verdict in verdicts],
            "reason": "Because.",
            "score": 5 * verdicts.count("yes"),
        }
        wanted = request.json["response_format"]["json_schema"]["schema"]["properties"]
        return completion({name: replies[name] for name in wanted})

    return respond


@pytest.mark.parametrize("name", ["relevancy", "faithfulness", "hallucination", "coherence", "correctness"])
@pytest.mark.parametrize(
    ("verdicts", "score"), [(["yes", "yes"], 1), (["yes", "no"], 0.5), (["no", "no"], 0)]
)
def test_higher_is_better_for_every_metric(judged, name, verdicts, score):
    outcome, _ = judged(panel(verdicts), {"question": "Hi", "context": ["A.", "B."], "expect": {name: 0.7}})
    assert (outcome.checks[0]["score"], outcome.code) == (score, int(score < 1))


@pytest.mark.parametrize("name", ["relevancy", "faithfulness", "hallucination"])
@pytest.mark.parametrize("verdicts", [[], ["yes"], ["maybe", "maybe"]])
def test_missing_or_unknown_verdicts_do_not_pass(judged, name, verdicts):
    outcome, _ = judged(panel(verdicts), {"question": "Hi", "context": ["A.", "B."], "expect": {name: True}})
    assert outcome.statuses == ["errored"]
