"""Finding the answer, the tool calls and a session id in a bot's own kind of reply."""

import json
import re

import pytest
from support.scaffold import ANSWER, TURNS, answer_to, answers, curl
from support.servers import Response, sse
from support.vendors import lines, named

from evaluator.scaffold.draft import DEFAULT_QUESTION


def text(body):
    return Response(body, headers={"content-type": "text/plain"})


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (
            lambda text: {"status": "ok", "message": "Request processed", "data": {"reply": text}},
            {"text": "$.data.reply"},
        ),
        (
            lambda text: {"message": DEFAULT_QUESTION, "id": "a81f-22c0-77", "antwort": text},
            {"text": "$.antwort"},
        ),
        (
            lambda text: {"docs": [{"text": "A page."}], "output": text},
            {"text": "$.output", "sources": "$.docs[*]"},
        ),
        (lambda text: [{"text": text[:7]}, {"text": text[8:]}], {"text": "$[*].text"}),
        (
            lambda text: {"turns": [*TURNS, {"role": "assistant", "content": text}]},
            {"text": "$.turns[-1].content"},
        ),
        (text, None),
        (
            lambda text: sse(
                {"type": "status", "text": "Searching"},
                *({"type": "token", "text": piece} for piece in (text[:7], text[7:])),
                {"type": "done"},
            ),
            {"text": "$.text", "when": {"type": "token"}, "until": {"type": "done"}},
        ),
        (lambda text: sse(text[:7], text[7:], "[DONE]"), {"until": "[DONE]"}),
        (
            lambda text: named(
                {"type": "part", "v": text[:7]}, {"type": "part", "v": text[7:]}, {"type": "end"}
            ),
            {"text": "$.v", "until": {"event": "end"}},
        ),
        (
            lambda text: lines(
                {"response": text[:2]}, {"response": text[:7]}, {"response": text, "done": True}
            ),
            {"text": "$.response", "cumulative": True, "until": {"done": "true"}},
        ),
    ],
)
def test_the_answer_is_found_in_a_custom_reply(init, serve, reply, expected):
    server = serve(lambda request: reply(answer_to(request)))
    assert init(server.url)["target"].get("reply") == expected
    assert f"It answered: {ANSWER}\n" in init.output


FIND = {"name": "find", "args": {"order": 12}}


@pytest.mark.parametrize(
    ("frame", "events"),
    [
        (sse, [{"type": "tool_call"} | FIND, {"type": "tool_result", "name": "find", "text": "Found it."}]),
        (sse, [{"type": "tool_start", "data": FIND}, {"type": "tool_end", "data": FIND}]),
        (sse, [{"type": "step", "tool_calls": [{"function": FIND}]}, {"type": "source", "name": "faq"}]),
        (sse, [{"event": "function_call", "tool": "find", "input": {"order": 12}}]),
        (sse, [{"type": "tool", "status": status} | FIND for status in ("running", "ok")]),
        (lines, [{"tool_call": FIND}]),
        (lines, [{"tool": "find", "arguments": '{"order": 12}'}, {"tool": "find", "output": 3}]),
        (sse, [f"event: tool\ndata: {json.dumps(FIND)}", 'event: source\ndata: {"name": "faq"}']),
    ],
)
def test_tool_calls_are_found_in_a_stream(project, init, serve, frame, events):
    def respond(request):
        tokens = [{"type": "token", "text": piece} for piece in re.findall(r"\S+ ?", answer_to(request))]
        reply = frame(*(event for event in events if isinstance(event, dict)), *tokens)
        reply.chunks = [
            *(f"{event}\n\n".encode() for event in events if isinstance(event, str)),
            *reply.chunks,
        ]
        return reply

    init(serve(respond).url)
    outcome = project.run()
    assert answers(outcome) == [ANSWER] * 3
    calls = [turn["tool_calls"] for case in outcome.cases.values() for turn in case["turns"]]
    assert calls == [[{"name": "find", "arguments": {"order": 12}}]] * 3


def test_a_reply_whose_keys_are_not_ascii(project, serve, init):
    init(serve(lambda request: {"数据": {"内容": answer_to(request)}}).url)
    assert project.run().code == 0


def test_an_id_that_the_bot_hands_out_goes_back_with_the_next_turn(project, init, serve):
    server = serve(lambda request: {"answer": f"On {request.json['q']}", "conversationId": "c-1"})
    init(curl(server.url, {"q": "Why?", "conversationId": None}))
    server.requests.clear()
    assert len(answers(project.run())) == 3
    assert [request.json.get("conversationId") for request in server.requests].count("c-1") == 1
    assert server.requests[-1].json == {"q": "Can you tell me more?", "conversationId": "c-1"}
