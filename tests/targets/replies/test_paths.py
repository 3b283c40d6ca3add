"""Reading a reply by the spec's own paths and filters, and the advice when they are wrong."""

import pytest
from support.servers import Response, sse

EVENTS = [
    {"type": "thought", "t": "Hmm"},
    {"type": "token", "t": "Y"},
    {"type": "token", "t": "es"},
    {"end": True},
]


NAMED = (
    "event: thought\ndata: Hmm\n\nevent: token\ndata: Y\n\nevent: token\ndata: es\n\nevent: bye\ndata: 1\n\n"
)


@pytest.mark.parametrize(
    ("stream", "respond", "reply", "answer"),
    [
        (
            "sse",
            lambda: sse(*EVENTS),
            {"text": "$.t", "when": {"type": "token"}, "until": {"end": "true"}},
            "Yes",
        ),
        (True, lambda: sse(*EVENTS), {"text": "$[?@.type == 'token'].t"}, "Yes"),
        ("sse", lambda: Response(NAMED), {"when": "token", "until": "bye"}, "Yes"),
        ("sse", lambda: Response(NAMED), {"when": ["thought", "token"]}, "HmmYes"),
        ("sse", lambda: sse("Y", "es", "[END]"), {"until": "[END]"}, "Yes"),
        ("sse", lambda: sse({"t": "Y"}, "[DONE]"), {"text": "$.t", "until": "[DONE]"}, "Y"),
        ("sse", lambda: sse({"t": "Y"}, {"t": "Yes"}, {"t": ""}), {"text": "$.t", "cumulative": True}, "Yes"),
        ("text", lambda: Response(chunks=[b"Caf\xc3", b"\xa9\n", b"data: 1"]), {}, "Café\ndata: 1"),
    ],
)
def test_filters_pick_the_events_of_the_answer(endpoint, stream, respond, reply, answer):
    assert endpoint(respond(), {"stream": stream, "reply": reply}).ask().text == answer


@pytest.mark.parametrize(
    ("events", "filters", "words"),
    [
        ([{"t": "Y"}], {"until": "[DONE]"}, "`reply.until`"),
        ([*EVENTS[:-1], "[DONE]"], {"until": {"end": "true"}}, "`reply.until`"),
        (EVENTS, {"when": {"type": "tokens"}}, "`reply.when`"),
    ],
)
def test_a_filter_that_no_event_matches_is_an_error(endpoint, events, filters, words):
    assert words in str(endpoint(sse(*events), {"stream": "sse", "reply": {"text": "$.t"} | filters}).error())


@pytest.mark.parametrize(
    ("reply", "path", "shape"),
    [
        (
            {"id": "a-rather-long-id", "data": {"reply": "Hi"}},
            "$.data.reply",
            "{id: text, data: {reply: text}}",
        ),
        (
            [{"out": {"Antwort": "Guten Tag", "n": 1}}],
            "$[0].out.Antwort",
            "[{out: {Antwort: text, n: number}}]",
        ),
        ({"message": "OK", "the answers": ["Hi"], "answers": "Hi"}, "$.answers", "the answers: [text]"),
    ],
)
def test_a_path_that_matches_nothing_gets_the_shape_and_a_better_one(endpoint, reply, path, shape):
    message = str(endpoint(reply).error())
    assert f"Set `reply.text` to `{path}`?" in message
    assert shape in message


@pytest.mark.parametrize(("path", "hinted"), [("$.sources[*]", True), ("$.empty[*]", False)])
def test_a_path_of_the_sources_that_matches_nothing_gets_a_better_one(project, serve, path, hinted):
    bot = serve(lambda request: {"answer": "Hi", "meta": {"documents": ["a"]}, "empty": []})
    project.spec(bot.url, target={"reply": {"text": "$.answer", "sources": path}})
    project.cases({"question": "Hi", "expect": {"min_sources": 1}})
    [check] = project.run().checks
    assert check["status"] == ("errored" if hinted else "failed")
    assert ("`$.meta.documents`" in check["reason"]) == hinted


TALK = {
    "data": {"messages": [{"role": "user", "content": "Tea?"}, {"role": "assistant", "content": "No."}]},
    "tool_calls": [{"name": "look"}],
    "error": {"code": 0, "message": ""},
}


ANSWER = "$.data.messages[-1].content"


@pytest.mark.parametrize(
    ("reply", "expect", "better"),
    [
        ({"text": "$.data"}, {"contains_all": ["tea"]}, ANSWER),
        ({"text": "$.data"}, {"json_schema": {"type": "object"}}, None),
        ({"text": ANSWER, "tools": "$.toolcalls[*]"}, {"tools_not_called": ["look"]}, "$.tool_calls"),
        ({"text": ANSWER, "tools": "$.tool_calls[*]"}, {"tools_not_called": ["refund"]}, None),
    ],
)
def test_a_wrong_path_is_an_error_that_names_the_right_one(project, serve, reply, expect, better):
    project.spec(serve(lambda request: TALK).url, target={"reply": reply})
    project.cases({"question": "Tea?", "expect": expect})
    outcome = project.run()
    [check] = outcome.checks
    assert check["status"] == ("errored" if better else "passed")
    assert not better or f"`{better}`" in check["reason"]


def test_the_path_that_is_suggested_is_not_our_own_question(endpoint):
    assert f"to `{ANSWER}`?" in str(endpoint(TALK).error("Tea?"))
