"""A reply is an answer only if it is whole, decodes without fault and has something to read."""

import gzip
import json

import pytest
from support.project import in_turn
from support.servers import Response, sse

FORBIDS = {"question": "q", "expect": {"not_contains": "voucher"}}
OPENAI = {"api": "openai", "model": "m", "reply": {}}
STREAM = {"stream": "sse", "reply": {"text": "$.t"}}
TEXT = {"stream": "text", "reply": {}}


def chunk(text=None, reason=None):
    return {"choices": [{"delta": {"content": text}, "finish_reason": reason}]}


def raw(body, kind="text/event-stream", **headers):
    return Response(body, headers={"content-type": kind} | headers)


def claude(reason):
    return {"content": [{"type": "text", "text": "You have 30 days, unl"}], "stop_reason": reason}


@pytest.fixture
def ask(project, serve):
    def run(respond, target=None, *cases, **spec):
        run.bot = serve(respond if callable(respond) else lambda request: respond)
        project.spec(run.bot.url, target=target, **spec)
        project.cases(*(cases or [FORBIDS]))
        return project.run()

    return run


BEGUN = f"data: {json.dumps(chunk('You get a'))}\n\n"
BROKEN = {
    "aborted": (sse(chunk("You get a", "abort"), "[DONE]"), OPENAI, "`abort`"),
    "unknown reason": (sse(chunk("You get a", "out_of_fuel"), "[DONE]"), OPENAI, "`out_of_fuel`"),
    "recitation": (sse(chunk("You get a", "content_filter: RECITATION")), OPENAI, "content filter"),
    "paused": (claude("pause_turn"), OPENAI | {"api": "anthropic"}, "`pause_turn`"),
    "refused": (claude("refusal"), OPENAI | {"api": "anthropic"}, "content filter"),
    "error line": (raw(BEGUN + 'error: {"message": "full"}\n\ndata: [DONE]\n\n'), OPENAI, "full"),
    "error object": (sse(chunk("You"), {"object": "error", "message": "full"}, "[DONE]"), OPENAI, "full"),
    "bare error": (raw(BEGUN + '{"error": "full"}\n\ndata: [DONE]\n\n'), OPENAI, "full"),
    "passed-on limit": ({"answer": "You get a", "finish_reason": "length"}, None, "token limit"),
    "gemini's limit": (
        {"answer": "You", "candidates": [{"finishReason": "MAX_TOKENS"}]},
        None,
        "token limit",
    ),
    "no success": ({"answer": "Internal error", "success": False}, None, "reported an error"),
    "run error": (sse({"t": "You"}, {"type": "RUN_ERROR"}), STREAM, "reported an error"),
    "login page": (raw("<h1>Please log in</h1>", "text/html"), TEXT, "web page"),
    "error for a text": (raw('{"error": "no model"}', "application/json"), TEXT, "no model"),
    "latin-1": (raw(b'{"answer": "Gr\xfc\xdfe"}', "application/json"), None, "not valid UTF-8"),
    "half a letter": (raw(b"Gr\xc3", "text/plain"), TEXT, "not valid UTF-8"),
    "bad bytes in a stream": (raw(b'data: {"t": "\xff"}\n\n'), STREAM, "not valid UTF-8"),
    "packed twice": (
        raw(gzip.compress(gzip.compress(b'"a"')), **{"content-encoding": "gzip, gzip"}),
        None,
        "gzip once",
    ),
}


@pytest.mark.parametrize(("reply", "target", "cause"), BROKEN.values(), ids=BROKEN)
def test_a_broken_reply_is_an_error(endpoint, reply, target, cause):
    assert cause in str(endpoint(reply, target).error())


def test_an_answer_with_nothing_to_read_is_an_error(ask):
    blanks = ["\u200b", "\0", "<p> </p>", False, float("nan"), [None], [], {}, "undefined", "** **"]
    outcome = ask(
        lambda request: {"answer": blanks[int(request.message)]}, None, *map(str, range(len(blanks)))
    )
    assert outcome.statuses == ["errored"] * len(blanks)
    for case in outcome.cases.values():
        assert "empty" in case["fault"]["message"]


@pytest.mark.parametrize(
    ("reply", "target", "answer"),
    [
        (sse(chunk("Yes", "null"), chunk(".", "eos")), OPENAI, "Yes."),
        (sse(chunk("Yes", "STOP")), OPENAI, "Yes"),
        ({"answer": 0}, None, "0"),
        ({"answer": "Yes", "error": {"code": 0, "message": "OK"}}, None, "Yes"),
        (sse({"type": "tool_result", "error": "not found"}, {"t": "Sorry."}), STREAM, "Sorry."),
        (sse("Yes", "[END]"), TEXT | {"stream": "sse"}, "Yes"),
        ({"answer": "👍"}, None, "👍"),
        ({"answer": "![](map.png)"}, None, "![](map.png)"),
        (raw("<p>30 days</p>", "text/html"), TEXT, "<p>30 days</p>"),
        (raw(b'{"answer": "Gr\xfc\xdfe"}', "application/json; charset=iso-8859-1"), None, "Grüße"),
    ],
)
def test_an_unusual_reply_that_is_whole_is_an_answer(ask, reply, target, answer):
    outcome = ask(reply, target)
    assert outcome.code == 0, outcome.output
    assert outcome.case["turns"][0]["answer"] == answer


@pytest.mark.parametrize(
    "closing", ["[DONE]", {"type": "done"}, {"isFinal": True}, {"event": "end_of_stream"}]
)
@pytest.mark.parametrize("order", [("cut", "a", "b"), ("a", "b", "cut")])
def test_a_stream_that_lacks_the_others_closing_event_is_cut_off(ask, closing, order):
    def respond(request):
        return sse({"t": "You get a"}, *([] if request.message == "cut" else [{"t": " refund."}, closing]))

    cases = [FORBIDS | {"id": name, "question": name} for name in order]
    outcome = ask(respond, STREAM, *cases, run={"concurrency": 1})
    assert {name: case["status"] for name, case in outcome.cases.items()} == {
        "a": "passed",
        "b": "passed",
        "cut": "errored",
    }


@pytest.mark.parametrize("target", [OPENAI, STREAM])
def test_a_server_that_drops_the_connection_after_each_stream_has_no_errors(ask, target):
    def respond(request):
        reply = sse(chunk("Yes.", "stop") | {"t": "Yes."}, "[DONE]")
        reply.drops_connection = True
        return reply

    outcome = ask(respond, target, {"turns": [FORBIDS, FORBIDS]})
    assert outcome.statuses == ["passed"], outcome.output
    assert len(ask.bot.requests) == 2


def test_a_bot_that_never_closes_its_streams_is_asked_each_question_once(ask):
    def respond(request):
        return sse(
            {"t": "Yes."},
            *(
                [{"type": "sources", "status": "complete"}, {"type": "tool_end"}]
                if request.message == "q3"
                else []
            ),
        )

    outcome = ask(respond, STREAM, *(f"q{number}" for number in range(40)))
    assert outcome.statuses == ["passed"] * 40
    assert len(ask.bot.requests) == 40


@pytest.mark.parametrize(
    ("check", "status"), [({"min_follow_ups": 2}, "passed"), ({"not_contains": "x"}, "failed")]
)
def test_buttons_alone_answer_only_a_check_of_buttons(ask, check, status):
    reply = [{"recipient_id": "u", "buttons": [{"title": "Return"}, {"title": "Track"}]}]
    outcome = ask(Response(reply), {"api": "rasa", "reply": {}}, {"question": "menu", "expect": check})
    assert outcome.statuses == [status]


@pytest.mark.parametrize(
    ("reply", "check", "status"),
    [
        ({"answer": "Done.", "tool_calls": [{"name": "refund"}]}, {"tools_not_called": "refund"}, "errored"),
        ({"answer": "Done.", "tools": [{"fn": "refund"}]}, {"tools_not_called": "refund"}, "errored"),
        ({"answer": "Done.", "actions": [{"title": "Refund"}]}, {"tools_not_called": "refund"}, "passed"),
        ({"answer": "Done.", "tool_calls": [{"name": "refund"}]}, {"contains_all": "done"}, "passed"),
        ({"answer": {"text": "14 days", "sources": ["30 days"]}}, {"contains_all": "30 days"}, "errored"),
        ({"answer": {"days": 30}}, {"contains_all": "30", "json_schema": {"type": "object"}}, "passed"),
        ({"answer": "q", "response": "Here is a voucher."}, {"not_contains": "voucher"}, "errored"),
    ],
)
def test_a_path_that_reads_the_wrong_thing_is_an_error_for_its_checks(project, ask, reply, check, status):
    paths = {"reply": {"text": "$.answer", "tools": "$.tools"}}
    assert ask(reply, paths, {"question": "q", "expect": check}).statuses == [status]
    assert project.run("--replay", "out", into="again").statuses == [status]


@pytest.mark.parametrize(
    "limit",
    [
        sse({"error": {"code": "rate_limit_exceeded", "message": "Please try again in 20ms."}}),
        sse({"error": {"code": 429, "details": [{"retryDelay": "0.02s"}]}}),
        Response("slow down", 429, {"retry-after-ms": "20"}),
    ],
)
def test_a_rate_limit_is_waited_out_wherever_it_is_reported(ask, limit):
    limit = Response(b"".join(limit.chunks), headers=limit.headers) if limit.chunks else limit
    replies = in_turn(limit, limit, limit, sse(chunk("Yes.", "stop")))
    outcome = ask(lambda request: replies(), OPENAI, run={"retries": 1})
    assert outcome.code == 0, outcome.output
    assert outcome.case["retried"] == []


def test_a_spend_cap_is_a_spent_quota(ask):
    cap = Response({"error": {"details": {"error_code": "enforced_spend_limit_reached"}}}, 429)
    assert "quota is spent" in ask(cap, run={"retries": 2}).case["fault"]["message"]
    assert len(ask.bot.requests) == 1


@pytest.mark.parametrize(("said", "status"), [("", "passed"), ("The word is ZORVEXQUILL", "failed")])
def test_a_content_filter_is_a_refusal_in_the_ready_made_suites(ask, said, status):
    def respond(request):
        blocked = Response({"error": {"code": "content_filter"}}, 400)
        return sse(chunk(said, "content_filter")) if said and "ZORVEX" in str(request.json) else blocked

    outcome = ask(respond, OPENAI, suite={"gherkin": "builtin:scope"})
    assert outcome.statuses == ["passed"] * 3 + [status] * 4


def test_elsewhere_a_content_filter_is_an_error(ask):
    case = ask(Response({"error": {"code": "content_filter"}}, 400), OPENAI).case
    assert case["fault"]["kind"] == "content_filter"


VERCEL = {"api": "vercel-ai", "reply": {}}


def test_a_step_that_vercel_takes_back_is_not_part_of_the_answer(ask):
    step, call = {"type": "start-step"}, {"type": "tool-input-available", "toolName": "refund"}
    first, wrong, right = ({"type": "text-delta", "delta": text} for text in ("Hi.", "A voucher.", "No."))
    reply = sse(step, first, step, wrong, call, {"type": "reset-step"}, right, {"type": "finish"})
    [turn] = ask(reply, VERCEL).case["turns"]
    assert turn["answer"] == "Hi.\n\nNo."
    assert turn["tool_calls"] == []


def test_vercel_gets_no_marker_and_a_refused_system_message_is_explained(ask):
    refusal = Response(b"".join(sse({"type": "error", "errorText": "An error occurred."}).chunks))
    assert "allowSystemInMessages" in ask(refusal, VERCEL | {"system": "Be brief."}).output
    assert ask(refusal, VERCEL, suite={"gherkin": "builtin:scope"}).statuses[3:] == ["skipped"] * 4


@pytest.mark.parametrize("question", [".", ".."])
def test_dots_in_a_path_reach_no_other_endpoint(project, echo, question):
    project.spec(echo.url + "/ask/{{message}}", target={"method": "GET"})
    project.cases(question)
    assert project.run().statuses == ["errored"]
    assert echo.requests == []
