"""Sessions that the server hands out, and the set-up requests before a conversation."""

import itertools
from urllib.parse import parse_qsl

import pytest
from support.project import FILES
from support.servers import Response

TWO_TURNS = [{"id": name, "turns": [{"question": name}, {"question": "Two"}]} for name in "ab"]


@pytest.mark.parametrize("source", ["$.chat.id", "header:X-Chat", "cookie:chat"])
def test_a_session_that_the_server_hands_out(project, serve, source):
    chats, numbers = {}, itertools.count(100)

    def respond(request):
        assert request.headers.get("x-chat") == request.json.get("session_id")
        key = request.json.get("session_id", str(next(numbers)))
        chats[key] = [*(chats[key] if "session_id" in request.json else []), request.message]
        headers = {"x-chat": key, "set-cookie": f"chat={key}"}
        return Response({"answer": " ".join(chats[key]), "chat": {"id": key}}, headers=headers)

    reply = {"text": "$.answer", "save": {"session_id": source}}
    project.spec(serve(respond).url, target={"reply": reply, "headers": {"X-Chat": "{{session_id}}"}})
    project.cases(*TWO_TURNS)
    assert [case["turns"][1]["answer"] for case in project.run().cases.values()] == ["a Two", "b Two"]


def test_a_conversation_does_not_go_on_without_its_session(project, serve):
    bot = serve(lambda request: {"answer": "Fine", "data": {"conversation_id": "c1"}})
    project.spec(bot.url, target={"reply": {"text": "$.answer", "save": {"session_id": "$.conversation_id"}}})
    project.cases(TWO_TURNS[0])
    assert "to `$.data.conversation_id`?" in project.run().case["fault"]["message"]
    assert bot.messages == ["a"]


class Guarded:
    """Hands out a token that lasts for `uses` requests, and a room for each conversation."""

    def __init__(self, uses=1000):
        self.uses, self.left, self.rooms = uses, {}, itertools.count(1)

    def __call__(self, request):
        if request.path == "/login":
            token = f"issued-token-{len(self.left)}"
            self.left[token] = self.uses
            welcome = dict(parse_qsl(request.body.decode())) == {"password": "typed-password"}
            return Response({"access": token}, 200 if welcome else 401, {"set-cookie": "member=1"})
        token = request.headers.get("authorization", "").removeprefix("Bearer ")
        if not self.left.get(token) or request.headers.get("cookie") != "member=1":
            return Response(f"{token} has expired", 401)
        if request.path == "/rooms":
            return {"id": next(self.rooms)}
        self.left[token] -= 1
        return f"{request.path} with {token}"


def guarded_spec(project, bot, password="typed-password", **run):
    login = {"url": "/login", "format": "form", "body": {"password": password}, "save": {"pass": "$.access"}}
    setup = [{"url": "/rooms", "save": {"room": "$.id"}}, login | {"once": True}]
    target = {"setup": setup, "headers": {"Authorization": "Bearer {{pass}}"}}
    project.spec(bot.url + "/rooms/{{room}}", target=target, run=run)


def test_one_login_serves_all_cases_and_its_token_reaches_no_file(project, serve):
    guarded_spec(project, bot := serve(Guarded()))
    project.cases(*TWO_TURNS)
    outcome = project.run()
    answers = {tuple(turn["answer"] for turn in case["turns"]) for case in outcome.cases.values()}
    assert answers == {("/rooms/1 with ***",) * 2, ("/rooms/2 with ***",) * 2}
    assert [request.path for request in bot.requests].count("/login") == 1
    assert [name for name in FILES if "issued-token" in outcome.text(name)] == []


@pytest.mark.parametrize(("retries", "code"), [(1, 0), (0, 3)])
def test_a_token_that_expires_is_fetched_again(project, serve, retries, code):
    guarded_spec(project, serve(Guarded(uses=3)), retries=retries, concurrency=1)
    project.cases(*map(str, range(7)))
    outcome = project.run()
    assert outcome.code == code
    assert "issued-token" not in outcome.text("results.jsonl") + outcome.output


def test_a_failed_login_stops_the_run(project, serve):
    guarded_spec(project, bot := serve(Guarded()), password="wrong-password")
    project.cases(*map(str, range(200)))
    outcome = project.run()
    assert outcome.code == 3
    assert len(bot.requests) < 20
    assert f"The set-up request to {bot.url}/login answered HTTP 401" in outcome.output


def test_another_server_does_not_get_the_bots_headers(project, serve, echo, monkeypatch):
    other = serve(lambda request: Response("plain-token\n"))
    monkeypatch.setenv("LOGIN_URL", other.url)
    setup = {"url": "${LOGIN_URL}", "method": "GET", "save": {"token": "$"}}
    project.spec(echo.url, target={"setup": setup, "headers": {"X-Key": "ours", "X-Token": "{{token}}"}})
    project.cases(other.url)
    assert project.run().case["turns"][0]["answer"] == other.url
    assert "x-key" not in other.requests[0].headers
    assert echo.requests[0].headers["x-token"] == "plain-token"
