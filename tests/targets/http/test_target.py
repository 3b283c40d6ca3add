"""The HTTP target, against real servers."""

import itertools
import json
import threading
import time
from urllib.parse import unquote

import pytest
from support.project import FILES
from support.servers import HangUpError, Response, sse

AWKWARD = 'Is "Blue Fern" open?\nC:\\tmp {{ 6*7 }} {{session_id}} {# \u2028 你好'


def test_the_bot_receives_the_very_text_in_any_request_shape(project, serve):
    bot = serve(lambda request: {"data": [{"out": request.json["input"][0]["parts"]["text"]}]})
    body = {"input": [{"parts": {"text": "{{message}}"}}], "top_k": 3, "debug": False, "zip": "010"}
    target = {
        "body": body,
        "method": "PUT",
        "headers": {"X-Case": "{{id}}"},
        "reply": {"text": "$.data[0].out"},
    }
    project.spec(bot.url + "/ask/{{message}}", target=target)
    project.cases({"id": "odd", "question": AWKWARD})
    assert project.run().case["turns"][0]["answer"] == AWKWARD
    [request] = bot.requests
    assert request.json == body | {"input": [{"parts": {"text": AWKWARD}}]}
    assert request.method == "PUT"
    assert request.headers["x-case"] == "odd"
    assert unquote(request.path) == f"/ask/{AWKWARD}"


@pytest.mark.parametrize(
    "messages",
    [
        [{"role": "system", "content": "Be kind"}, "{{history}}"],
        [{"role": "system", "content": "Be kind"}, "{{history}}", {"role": "user", "content": "{{message}}"}],
    ],
)
def test_history_holds_each_turn_once(project, serve, messages):
    bot = serve(lambda request: "Fine")
    project.spec(bot.url, target={"body": {"messages": messages}})
    project.cases({"turns": [{"question": "One"}, {"question": "Two"}]})
    project.run()
    assert [(m["role"], m["content"]) for m in bot.requests[-1].json["messages"]] == [
        ("system", "Be kind"),
        ("user", "One"),
        ("assistant", "Fine"),
        ("user", "Two"),
    ]


def test_cases_and_repeats_share_no_session_or_cookie(project, serve):
    def respond(request):
        cookie = f"visit={request.json['session_id']}"
        return Response({"answer": "Fine"}, headers={"set-cookie": cookie})

    bot = serve(respond)
    project.spec(bot.url, run={"concurrency": 1, "repeat": 2})
    project.cases(*({"id": name, "turns": [{"question": "One"}, {"question": "Two"}]} for name in "ab"))
    project.run()
    firsts, seconds = bot.requests[::2], bot.requests[1::2]
    assert len({request.json["session_id"] for request in firsts}) == 4
    assert [request.headers.get("cookie") for request in firsts] == [None] * 4
    assert [r.headers["cookie"] for r in seconds] == [f"visit={r.json['session_id']}" for r in firsts]


def test_as_many_cases_run_at_once_as_asked_and_no_more(project, serve):
    together, active, peaks = threading.Barrier(4, timeout=15), set(), []

    def respond(request):
        active.add(request.message)
        peaks.append(len(active))
        together.wait()
        active.remove(request.message)
        return "Fine"

    project.spec(serve(respond).url)
    project.cases(*map(str, range(12)))
    assert project.run("--concurrency", 4).statuses == ["passed"] * 12
    assert max(peaks) == 4


EVENTS = [{"delta": "Caf"}, {"status": "thinking"}, {"delta": "é\u2028 12."}, {"docs": [{"url": "a.md"}]}]
STREAMS = {
    "sse": lambda: sse(*EVENTS, "[DONE]"),
    "ndjson": lambda: Response(
        chunks=(
            bytes([byte]) for byte in "\n".join(json.dumps(e, ensure_ascii=False) for e in EVENTS).encode()
        )
    ),
}


@pytest.mark.parametrize("stream", STREAMS)
def test_a_stream_is_joined(project, serve, stream):
    bot = serve(lambda request: STREAMS[stream]())
    project.spec(bot.url, target={"stream": stream, "reply": {"text": "$.delta", "sources": "$.docs[*]"}})
    project.cases("Where?")
    [turn] = project.run().case["turns"]
    assert turn["answer"] == "Café\u2028 12."
    assert turn["sources"] == [{"url": "a.md"}]
    assert 0 < turn["first_text_ms"] <= turn["latency_ms"]


def test_every_part_of_a_reply_is_checked(project, serve):
    bot = serve(lambda request: [{"text": "One moment."}, {"text": "Desk 12."}])
    project.spec(bot.url, target={"reply": {"text": "$[*].text"}})
    project.cases({"question": "Where?", "expect": {"contains_all": ["One moment", "Desk 12"]}})
    assert project.run().code == 0


def test_tools_sources_and_follow_ups_are_read(project, serve):
    reply = {
        "answer": "Done",
        "calls": [{"function": {"name": "refund"}}],
        "docs": ["a", "a"],
        "next": ["Why?"],
    }
    paths = {"text": "$.answer", "tools": "$.calls", "sources": "$.docs", "follow_ups": "$.next"}
    project.spec(serve(lambda request: reply).url, target={"reply": paths})
    project.cases(
        {"question": "Go", "expect": {"tools_called": "refund", "min_sources": 2, "min_follow_ups": 1}}
    )
    assert {check["name"]: check["status"] for check in project.run().checks} == {
        "tools_called": "passed",
        "min_sources": "failed",
        "min_follow_ups": "passed",
    }


def cut_off():
    yield b'data: {"answer": "We"}\n\n'
    raise HangUpError


def dripping():
    while True:
        yield b'data: {"answer": "and "}\n\n'
        time.sleep(0.02)


FAULTS = {
    "500": (lambda: Response("boom", 500), None, "HTTP 500"),
    "401": (lambda: Response("who?", 401), None, "Check the credentials"),
    "redirect": (lambda: Response("", 307, {"location": "/new"}), None, "redirects to /new"),
    "spent quota": (lambda: Response("", 429, {"retry-after": "86400"}), None, "quota"),
    "html": (lambda: Response("<h1>Sign in</h1>"), None, "not JSON"),
    "empty answer": (lambda: "  ", None, "answer is empty"),
    "null answer": (lambda: {"answer": None}, None, "matches nothing"),
    "other shape": (lambda: {"data": {"reply": "Hi"}}, None, "$.data.reply"),
    "error field": (lambda: {"answer": "Sorry", "error": "model overloaded"}, None, "model overloaded"),
    "unannounced stream": (lambda: sse({"answer": "Hi"}), None, "set `stream: sse`"),
    "error event": (lambda: sse({"answer": "We"}, {"error": "overloaded"}), "sse", "overloaded"),
    "malformed event": (lambda: sse({"answer": "We"}, '{"answer": "ar'), "sse", "malformed"),
    "cut-off stream": (lambda: Response(chunks=cut_off()), "sse", "broke off"),
    "endless stream": (lambda: Response(chunks=dripping()), "sse", "No complete answer within"),
}


@pytest.mark.parametrize(("respond", "stream", "words"), FAULTS.values(), ids=FAULTS)
def test_a_fault_is_an_error_and_no_check_runs_on_it(project, serve, respond, stream, words):
    timeout = "500ms" if "within" in words else "20s"
    project.spec(serve(lambda request: respond()).url, target={"stream": stream}, run={"timeout": timeout})
    project.cases({"question": "Hi", "expect": {"not_contains": "refund"}})
    outcome = project.run()
    assert outcome.code == 3
    assert outcome.statuses == ["errored"]
    assert outcome.checks == []
    assert words in outcome.case["fault"]["message"]


@pytest.mark.parametrize("words", ["Is the bot running?", "HTTP 500"])
def test_every_report_says_that_the_bot_failed(project, serve, nowhere, words):
    url = serve(lambda request: Response("", 500)).url if "500" in words else nowhere
    project.spec(url, thresholds={"pass_rate": 0})
    project.cases(*map(str, range(20)))
    outcome = project.run()
    assert outcome.code == 3
    assert outcome.summary["verdict"] == "error"
    assert outcome.statuses == ["errored"] * 20
    assert words in outcome.output
    for name in FILES:
        assert words in outcome.text(name), name


def test_a_retry_restarts_the_case_in_a_new_session(project, serve):
    replies = iter(["Fine", Response("", 503, {"retry-after": "0"}), "Fine", "Fine"])
    bot = serve(lambda request: next(replies))
    project.spec(bot.url, run={"retries": 2})
    project.cases({"turns": [{"question": "One"}, {"question": "Two"}]})
    case = project.run().case
    assert case["status"] == "passed"
    assert case["retries"] == 1
    assert len(case["turns"]) == 2
    assert bot.messages == ["One", "Two", "One", "Two"]
    assert bot.requests[0].json["session_id"] != bot.requests[2].json["session_id"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("status", "wait", "retries", "calls"),
    [
        (429, "0", 2, 6),
        (503, "0", 2, 3),
        (429, "0", 0, 1),
        (429, "86400", 2, 1),
        (400, "0", 2, 1),
        (401, "0", 2, 1),
    ],
)
def test_retries_are_bounded(project, serve, status, wait, retries, calls):
    bot = serve(lambda request: Response("", status, {"retry-after": wait}))
    project.spec(bot.url, run={"retries": retries})
    project.cases("Hi")
    assert project.run().code == 3
    assert len(bot.requests) == calls


def test_a_bot_that_rejects_every_request_is_not_asked_every_case(project, serve):
    bot = serve(lambda request: Response("", 401))
    project.spec(bot.url)
    project.cases(*map(str, range(100)))
    assert project.run().statuses == ["errored"] * 100
    assert len(bot.requests) < 20


def test_each_repeat_is_a_real_call(project, serve):
    answers = itertools.cycle(["right", "wrong"])
    bot = serve(lambda request: next(answers))
    project.spec(bot.url)
    project.cases({"question": "Hi", "expect": {"equals": "right"}})
    outcome = project.run("--repeat", 4)
    assert len(bot.requests) == 4
    assert outcome.summary["metrics"]["pass_rate"]["value"] == 0.5
    assert outcome.case["status"] == "failed"
    assert [extra["kind"] for extra in outcome.case["tries"]] == ["repeat"] * 3
