"""The judge's API: its addresses, headers and options, and what happens when it is slow or down."""

import json

import pytest
from support.judges import completion, filled, run_checks, scoring
from support.project import in_turn
from support.servers import Response

pytestmark = pytest.mark.model


POLITE = {"question": "Gladly.", "expect": {"rubric": "is polite"}}
GOOD = completion({"score": 9, "reason": "Fine."}) | {"usage": {}}


@pytest.mark.parametrize(
    ("rejected", "complaint", "left"),
    [
        ({"temperature"}, "temperature is not supported", {"response_format"}),
        ({"response_format"}, "response_format is unknown", {"temperature"}),
        ({"response_format"}, "grammar error", set()),
    ],
)
def test_an_option_that_the_server_rejects_is_left_out_from_then_on(serve, rejected, complaint, left):
    def respond(request):
        return Response({"error": complaint}, 400) if rejected & request.json.keys() else scoring(8)(request)

    judge = serve(respond)
    results = run_checks(judge, {"specificity": True, "refuses": True})
    assert [result.status for result in results] == ["passed", "passed"]
    assert len(judge.requests) == 3
    assert judge.requests[-1].json.keys() - {"model", "messages"} == left


def test_options_are_added_and_taken_away(judged):
    _, [request] = judged(scoring(8), options={"max_tokens": 500, "temperature": None})
    assert request.json["max_tokens"] == 500
    assert "temperature" not in request.json


def test_azure_gets_its_header_and_its_query(judged):
    _, [request] = judged(scoring(8), path="/openai/deployments/mine?api-version=2024-10-21")
    assert request.target == "/openai/deployments/mine/chat/completions?api-version=2024-10-21"
    assert request.headers["api-key"] == "judge-key-123"
    assert "authorization" not in request.headers


def message(text, ending="end_turn"):
    content = [{"type": "thinking", "thinking": '{"score": 0, "reason": ""}'}, {"type": "text", "text": text}]
    return {
        "type": "message",
        "content": content,
        "stop_reason": ending,
        "usage": {"input_tokens": 7, "output_tokens": 3},
    }


@pytest.mark.parametrize("where", [{"path": "", "api": "anthropic"}, {"path": "/v1/messages"}])
def test_anthropic_is_a_judge(judged, where):
    def respond(request):
        return message(json.dumps(filled(request.json["output_config"]["format"]["schema"])))

    outcome, requests = judged(respond, {"question": "Hi", "expect": {"relevancy": True}}, **where)
    assert outcome.code == 0
    assert outcome.summary["judge"]["input_tokens"] == 21
    request = requests[1]
    assert request.path == "/v1/messages"
    assert request.headers["x-api-key"] == "judge-key-123"
    assert request.headers["anthropic-version"] == "2023-06-01"
    assert [message["role"] for message in request.json["messages"]] == ["user"]
    assert request.json["max_tokens"] == 4096
    schema = request.json["output_config"]["format"]["schema"]
    assert "minItems" not in schema["properties"]["verdicts"]
    assert [part["additionalProperties"] for part in (schema, *schema["$defs"].values())] == [False, False]


@pytest.mark.parametrize(("ending", "words"), [("max_tokens", "token limit"), ("refusal", "refused")])
def test_anthropics_endings_are_errors(serve, ending, words):
    judge = serve(lambda request: message('{"score": 9, "reason": "Fine."}', ending))
    [result] = run_checks(judge, {"specificity": True}, api="anthropic")
    assert result.status == "errored"
    assert words in result.reason


def test_a_judge_that_refuses_the_key_ends_the_run_with_an_error_that_hides_the_key(judged):
    outcome, _ = judged(lambda request: Response("bad key judge-key-123", 401))
    assert outcome.code == 3
    assert "bad key ***" in outcome.checks[0]["reason"]


def test_a_rate_limit_is_waited_out(judged):
    limit = Response([{"error": {"details": [{"retryDelay": "0.01s"}]}}], 429)
    replies = in_turn(limit, limit, limit, limit, GOOD)
    outcome, requests = judged(lambda request: replies(), POLITE)
    assert outcome.statuses == ["passed"]
    assert len(requests) == 5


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
