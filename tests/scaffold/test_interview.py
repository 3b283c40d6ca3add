"""`init` writes a spec only for a bot that reads its question and keeps its conversations apart."""

import itertools
import random
import re
import time
import uuid
from collections import defaultdict

import pytest
from support.scaffold import curl, remembering
from support.servers import Response

HOURS = "Wann öffnen Sie?"


MEMORY = """Feature: Memory
  Scenario: Within a conversation
    When I ask "Call me Odile."
    And I continue with "What is my name?"
    Then the response should mention "Odile"
  Scenario: In the next one
    When I ask "Call me Berta."
    And I ask "What is my name?"
    Then the response should not mention "Berta"
"""


def ask(url, body=None, *flags):
    return curl(url, {"message": "Why?"} | (body or {}), *flags)


def choosing_from(*texts):
    chance = random.Random(1)
    return lambda: chance.choice(texts)


# What a bot may add to an answer, whatever it was asked.
NOISES = {
    "nothing": lambda: lambda: "",
    "the time": lambda: lambda: f"({time.time_ns()})",
    "an id": lambda: lambda: str(uuid.uuid4()),
    "one of two phrases": lambda: choosing_from("Please wait.", "Come back soon!"),
    "one of five phrases": lambda: choosing_from("Oh.", "Oh dear.", "Well, well.", "Dear me!", "Hmm."),
    "phrases in turn": lambda: itertools.cycle(["Please wait.", "Come back soon!"]).__next__,
}


@pytest.mark.parametrize("noise", NOISES)
def test_a_bot_that_only_apologises_gets_no_spec(failure, serve, noise):
    extra = NOISES[noise]()
    server = serve(lambda request: f"Das tut uns leid. {extra()}")
    message = failure(server.url)
    assert "do not depend on the question" in message
    assert "--question" in message
    assert len(server.requests) <= 25


@pytest.mark.parametrize("path", ["/chat", "/v1/chat/completions"])
def test_a_command_or_a_preset_is_checked_too(failure, serve, path):
    server = serve(lambda request: {"choices": [{"message": {"content": "Sorry."}, "finish_reason": "stop"}]})
    body = {"messages": [{"role": "user", "content": "Why?"}]}
    assert "do not depend on the question" in failure(ask(server.url + path, body))
    assert len(server.requests) == 4


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize("field", ["message", "query", "chatInput"])
def test_the_field_that_the_bot_reads_is_found(init, serve, noise, field):
    extra = NOISES[noise]()

    def respond(request):
        asked = request.json.get(field)
        return (f"See page {len(asked)}." if asked else "What would you like?") + f" {extra()}"

    assert init(serve(respond).url)["target"]["body"] == {
        field: "{{message}}",
        "session_id": "{{session_id}}",
    }


@pytest.mark.parametrize("fallback", ["Das weiß ich nicht.", Response({"error": "Unbekannt"}, 400)])
def test_a_bot_with_one_fallback_needs_a_question_that_it_knows(init, failure, serve, fallback):
    server = serve(lambda request: "Um neun Uhr." if request.json.get("message") == HOURS else fallback)
    assert re.search("--question|curl command", failure(server.url))
    init("--question", HOURS, server.url)


def test_a_script_without_spaces_is_compared_by_character(init, serve):
    opening = choosing_from("好的", "您好", "明白")
    server = serve(lambda request: opening() + ("九点开门" if request.message == "几点？" else "我不知道"))
    init("--question", "几点？", server.url)


def cookie(request, name):
    return dict(re.findall(r"(\w+)=([^;]+)", request.headers.get("cookie", ""))).get(name)


def remembers_and_keeps_apart(project):
    project.write("features/chatbot.feature", MEMORY)
    return project.run().statuses == ["passed", "passed"]


def test_a_bot_that_fits_the_guess_is_asked_four_times(init, serve):
    server = serve(remembering(lambda request: request.json["session_id"]))
    init(server.url)
    assert len(server.requests) == 4


@pytest.mark.parametrize("field", ["conversation_id", "threadId", "sender"])
@pytest.mark.parametrize("default", [lambda: "shared", uuid.uuid4], ids=["shared", "new"])
def test_a_session_field_of_another_name_is_found(project, init, serve, field, default):
    server = serve(remembering(lambda request: request.json.get(field) or default()))
    assert init(server.url)["target"]["body"][field] == "{{session_id}}"
    assert len(server.requests) <= 26
    assert remembers_and_keeps_apart(project)


def test_a_strict_bot_is_offered_one_field_at_a_time(project, init, serve):
    bot = remembering(lambda request: request.json.get("thread_id"))
    server = serve(
        lambda request: Response({}, 400) if request.json.keys() - {"message", "thread_id"} else bot(request)
    )
    init(ask(server.url))
    assert remembers_and_keeps_apart(project)


@pytest.mark.parametrize(
    ("path", "body", "flags", "session_of"),
    [
        ("", {"session_id": "abc"}, [], lambda request: request.json["session_id"]),
        ("", {"shop": "main", "sitzung": "s-17"}, [], lambda request: request.json["sitzung"]),
        ("", {"meta": {"room": 17, "tag": None}}, [], lambda request: request.json["meta"]["room"]),
        ("", {"user_id": "ada"}, [], lambda request: request.json["user_id"]),
        ("", {"thread_id": None}, [], lambda request: request.json.get("thread_id")),
        ("", {}, ["-H", "X-Visitor: v17"], lambda request: request.headers["x-visitor"]),
        ("", {}, ["-b", "login=0123456789; sid=s17"], lambda request: cookie(request, "sid")),
        ("", {}, ["-b", "login=0123456789; sid={{session_id}}"], lambda request: cookie(request, "sid")),
        ("/rooms/r17/ask", {}, [], lambda request: request.path),
        ("/ask?room=r17", {}, [], lambda request: request.query["room"]),
    ],
)
def test_a_fixed_id_in_a_command_is_replaced(project, init, serve, path, body, flags, session_of):
    target = init(ask(serve(remembering(session_of)).url + path, body, *flags))["target"]
    assert target["body"].get("shop") == body.get("shop")
    assert remembers_and_keeps_apart(project)


@pytest.mark.parametrize("way", ["conversation_id", "ticket", "header", "cookie", "copied cookie"])
def test_a_session_that_the_bot_hands_out_is_sent_back(project, init, serve, way):
    known = {"s-0"}
    bot = remembering(lambda request: request.session)

    def respond(request):
        given = request.json.get(way) or request.headers.get("x-thread-id") or cookie(request, "sid")
        request.session = session = given if given in known else f"s-{len(known)}"
        known.add(session)
        if way == "header" or "cookie" in way:
            headers = {"x-thread-id": session} if way == "header" else {"set-cookie": f"sid={session}"}
            return Response({"answer": bot(request)}, headers=headers)
        return {"answer": bot(request), way: session}

    url = serve(respond).url
    init(ask(url, {}, "-b", "sid=s-0") if way == "copied cookie" else url)
    assert remembers_and_keeps_apart(project)


def test_a_bot_that_reads_a_history_is_sent_one(project, init, serve):
    server = serve(lambda request: f"I have {request.json.get('chat_history', [])} and {request.message}")
    assert init(server.url)["target"]["body"]["chat_history"] == "{{history}}"
    assert remembers_and_keeps_apart(project)


def test_a_bot_without_memory_keeps_its_request(init, serve):
    server = serve(lambda request: f"You asked: {request.message}")
    assert init(ask(server.url))["target"]["body"] == {"message": "{{message}}"}
    assert len(server.requests) == 7


def test_a_shared_conversation_shows_in_a_count_of_turns(init, serve):
    turns = defaultdict(lambda: itertools.count(1))

    def respond(request):
        answer = "Um neun." if request.message == HOURS else "Wie bitte?"
        return f"Frage {next(turns[request.json.get('chatId')])}: {answer}"

    assert init("--question", HOURS, serve(respond).url)["target"]["body"]["chatId"] == "{{session_id}}"


def test_a_bot_with_one_conversation_for_all_gets_no_spec(failure, serve):
    server = serve(remembering(lambda request: "everyone"))
    assert "cases would affect each other" in failure(server.url)
    assert "{{session_id}}" in failure(ask(server.url, {"session_id": "abc"}))


def test_a_second_turn_that_fails_gives_no_spec(failure, serve):
    turns = defaultdict(itertools.count)
    server = serve(
        lambda request: (
            Response({}, 409) if next(turns[request.json["session_id"]]) else f"On {request.message}"
        )
    )
    assert "HTTP 409" in failure(server.url)


def test_a_rate_limit_is_waited_out_and_an_outage_is_no_answer(init, failure, serve):
    server = serve(lambda request: "Ask me." if len(server.requests) == 1 else Response({}, 500))
    assert "HTTP 500" in failure(server.url)
    bot = remembering(lambda request: request.json["session_id"])
    limited = Response({}, 429, {"retry-after": "0.01"})
    server = serve(lambda request: bot(request) if len(server.requests) % 2 else limited)
    init(server.url)
