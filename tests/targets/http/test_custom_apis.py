"""APIs that no preset knows: other requests, sessions, set-up, filters, proxies and certificates."""

import itertools
import json
import socket
import ssl
import threading
from email import message_from_bytes
from urllib.parse import parse_qsl

import pytest
import trustme
from support.project import FILES
from support.servers import Response, Server, sse

AWKWARD = 'Is "Blue & Fern" open?\nC:\\tmp 100% +1 #2 {{id}} 你好'
TWO_TURNS = [{"id": name, "turns": [{"question": name}, {"question": "Two"}]} for name in "ab"]


def multipart(request):
    whole = f"content-type: {request.headers['content-type']}\r\n\r\n".encode() + request.body
    return message_from_bytes(whole).get_payload(0).get_payload(decode=True).decode()


def form(request):
    assert request.headers["content-type"] == "application/x-www-form-urlencoded"
    return dict(parse_qsl(request.body.decode()))["q"]


BODY = {"q": "{{message}}", "top": 3}
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


@pytest.mark.parametrize(
    ("path", "target", "question_of"),
    [
        (
            "?v=1",
            {"method": "GET", "body": BODY},
            lambda request: request.query["q"] * int(request.query["v"]),
        ),
        ("?q={{message}}", {"method": "get"}, lambda request: request.query["q"] + request.body.decode()),
        ("", {"method": "GET"}, lambda request: request.query["message"]),
        ("", {"body": BODY, "format": "form"}, form),
        ("", {"body": BODY, "headers": FORM}, form),
        ("", {"body": BODY, "format": "multipart"}, multipart),
        ("", {"body": "{{message}}"}, lambda request: request.body.decode()),
        ("", {"format": "text"}, lambda request: request.body.decode()),
        ("", {"body": '{"q": "Say: {{message}}"}'}, lambda request: request.json["q"].removeprefix("Say: ")),
    ],
)
def test_the_very_text_arrives_in_every_kind_of_body(project, serve, path, target, question_of):
    bot = serve(lambda request: Response(question_of(request), headers={"content-type": "text/plain"}))
    project.spec(f"{bot.url}/{path}", target=target | {"reply": {}})
    project.cases(AWKWARD)
    assert project.run().case["turns"][0]["answer"] == AWKWARD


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
            {"text": "$.t", "when": {"type": "token"}, "until": {"end": True}},
            "Yes",
        ),
        (True, lambda: sse(*EVENTS), {"text": "$[?@.type == 'token'].t"}, "Yes"),
        ("sse", lambda: Response(NAMED), {"when": "token", "until": "bye"}, "Yes"),
        ("sse", lambda: Response(NAMED), {"when": ["thought", "token"]}, "HmmYes"),
        ("sse", lambda: sse("Y", "es", "[END]"), {"until": "[END]"}, "Yes"),
        ("sse", lambda: sse({"t": "Y"}, "[DONE]"), {"text": "$.t", "until": "[DONE]"}, "Y"),
        ("sse", lambda: sse({"t": "Y"}, {"t": "Yes"}, {"t": ""}), {"text": "$.t", "cumulative": True}, "Yes"),
        ("text", lambda: Response(chunks=[b"Caf\xc3", b"\xa9\n", b"data: 1"]), {}, "Café\ndata: 1"),
        ("sse", lambda: sse({"t": "Y"}), {"text": "$.t", "until": "[DONE]"}, ""),
        ("sse", lambda: sse(*EVENTS[:-1], "[DONE]"), {"text": "$.t", "until": {"end": True}}, ""),
        ("sse", lambda: sse(*EVENTS), {"text": "$.t", "when": {"type": "tokens"}}, ""),
    ],
)
def test_filters_pick_the_events_of_the_answer(project, serve, stream, respond, reply, answer):
    project.spec(serve(lambda request: respond()).url, target={"stream": stream, "reply": reply})
    project.cases("Hi")
    outcome = project.run()
    assert (outcome.code, outcome.case["turns"][0]["answer"]) == (0 if answer else 3, answer)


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
def test_a_path_that_matches_nothing_gets_the_shape_and_a_better_one(project, serve, reply, path, shape):
    project.spec(serve(lambda request: reply).url)
    project.cases("Hi")
    output = project.run().output
    assert f"Set `reply.text` to `{path}`?" in output
    assert shape in output


@pytest.mark.parametrize(("path", "hinted"), [("$.sources[*]", True), ("$.empty[*]", False)])
def test_so_does_a_path_of_the_sources_when_their_check_fails(project, serve, path, hinted):
    bot = serve(lambda request: {"answer": "Hi", "meta": {"documents": ["a"]}, "empty": []})
    project.spec(bot.url, target={"reply": {"text": "$.answer", "sources": path}})
    project.cases({"question": "Hi", "expect": {"min_sources": 1}})
    [check] = project.run().checks
    assert (check["status"]) == ("errored" if hinted else "failed")
    assert ("`$.meta.documents`" in check["reason"]) == (hinted)


@pytest.mark.parametrize("through", ["spec", "environment"])
def test_a_proxy(project, serve, nowhere, monkeypatch, through):
    proxy = serve(lambda request: f"{request.target} for proxy-password")
    address = proxy.url.replace("//", "//ann:proxy-password@")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PROXY" if through == "spec" else "http_proxy", address)
    project.spec(f"{nowhere}/chat", target={"proxy": "${PROXY}"} if through == "spec" else {})
    project.cases("Hi")
    assert project.run().case["turns"][0]["answer"] == f"{nowhere}/chat for ***"
    assert proxy.requests[0].headers["proxy-authorization"].startswith("Basic ")


@pytest.fixture
def private(project):
    """The address of a bot whose certificate comes from the CA in ca.pem."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    project.write("ca.pem", authority.cert_pem.bytes())
    server = Server(lambda request: "Fine", tls=context)
    yield server.url
    server.stop()


def test_a_private_ca(project, private):
    project.cases("Hi")
    project.spec(private)
    assert "is not trusted" in (refused := project.run().output)
    assert "set `ca_file`" in refused
    project.spec(private, target={"ca_file": "ca.pem"})
    assert project.run().code == 0


def test_a_private_ca_behind_a_proxy(project, private):
    tunnels = []

    def pump(source, sink):
        while data := source.recv(65536):
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)

    def tunnel():
        client, _ = listener.accept()
        with client, socket.create_connection(("127.0.0.1", int(private.rpartition(":")[2]))) as bot:
            tunnels.append(client.recv(65536).split()[0])
            client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            (back := threading.Thread(target=pump, args=(client, bot), daemon=True)).start()
            while data := bot.recv(65536):
                client.sendall(data)
            back.join()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=tunnel, daemon=True).start()
        proxy = f"http://127.0.0.1:{listener.getsockname()[1]}"
        project.spec(private, target={"ca_file": "ca.pem", "proxy": proxy})
        project.cases("Hi")
        assert (project.run().code, tunnels) == (0, [b"CONNECT"])


@pytest.mark.parametrize(
    ("target", "words"),
    [
        ({"ca_file": "cases.yml"}, "holds no certificate"),
        ({"method": "GET", "body": ["{{message}}"]}, "needs a `body` of fields"),
        ({"body": json.dumps({"q": "X"}).replace('"X"', "{{message}}")}, "looks like JSON, but is not"),
        ({"model": "small"}, "nothing sends it"),
        ({"setup": {"url": "/a", "body": {"user": "{{id}}"}, "once": True}}, "Remove `once`"),
        ({"setup": {"url": "/a", "save": {"token": "token"}}}, "Write it like $.token"),
        ({"headers": {"X-Token": "{{tokn}}"}, "setup": {"url": "/a", "save": {"token": "$.t"}}}, "{{tokn}}"),
    ],
)
def test_bad_settings_are_refused(project, echo, target, words):
    project.spec(echo.url, target=target)
    project.cases("Hi")
    assert words in project.refusal()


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


def test_the_path_that_is_suggested_is_not_our_own_question(project, serve):
    project.spec(serve(lambda request: TALK).url)
    project.cases("Tea?")
    assert f"to `{ANSWER}`?" in project.run().case["fault"]["message"]
