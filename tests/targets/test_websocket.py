"""A bot behind a WebSocket, on a real server."""

import json
import ssl
import threading
import time
from contextlib import suppress
from http import HTTPStatus

import pytest
import trustme
import yaml
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve as serve_socket

from evaluator.targets.client import GATEWAY_VARIABLE

DONE = {"type": "done"}
STREAM = {"reply": {"text": "$.text", "when": {"type": "token"}, "until": DONE}, "greeting": False}
QUIET = {"reply": {"text": "$.text"}, "silence": "300ms", "greeting": False}


def token(text):
    return {"type": "token", "text": text}


def send(socket, *frames):
    """A number is a pause."""
    for frame in frames:
        if isinstance(frame, float):
            time.sleep(frame)
        else:
            socket.send(json.dumps(frame) if isinstance(frame, dict) else frame)


def answering(answer, *greeting):
    def converse(socket):
        send(socket, *greeting)
        for frame in socket:
            send(socket, *answer(json.loads(frame).get("message", "")))

    return converse


@pytest.fixture
def socket_bot():
    servers = []

    def start(converse, host="127.0.0.1", port=0, **options):
        def quietly(socket):
            with suppress(ConnectionClosed):
                converse(socket)

        servers.append(server := serve_socket(quietly, host, port, **options))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        return f"{'wss' if 'ssl' in options else 'ws'}://{host}:{server.socket.getsockname()[1]}"

    yield start
    for server in servers:
        server.shutdown()


@pytest.fixture
def ask(project, socket_bot):
    """Runs one case of these questions, and gives its record."""

    def run(converse, target=STREAM, questions=("Hi",), run=None, **options):
        project.spec(socket_bot(converse, **options), target=target, run=run)
        project.cases({"turns": [*questions]})
        return project.run().case

    return run


def answers(case):
    assert case["status"] == "passed", case["fault"]
    return [turn["answer"] for turn in case["turns"]]


def test_each_conversation_has_a_connection_and_its_turns_share_it(project, socket_bot):
    def converse(socket):
        for number, frame in enumerate(socket, 1):
            send(socket, {"type": "typing"}, token(f"{number}: "), token(json.loads(frame)["message"]), DONE)

    project.spec(socket_bot(converse), target=STREAM)
    project.cases({"turns": ["a", "b"]}, {"turns": ["c", "d"]})
    assert [*map(answers, project.run().cases.values())] == [["1: a", "2: b"], ["1: c", "2: d"]]


@pytest.mark.parametrize(
    ("greeting", "frames"),
    [
        (None, [token("Welcome"), DONE]),
        (None, [0.1, token("Welcome")]),
        (True, [0.5, token("Welcome"), DONE]),
        ({"type": "ready"}, [token("Welcome"), DONE, 0.4, {"type": "ready"}]),
        (None, []),
    ],
)
def test_a_greeting_is_never_taken_for_the_answer(ask, greeting, frames):
    bot = answering(lambda message: [token(message.upper()), DONE], *frames)
    assert answers(ask(bot, STREAM | {"greeting": greeting, "silence": "300ms"}, ["a", "b"])) == ["A", "B"]


def test_silence_starts_with_the_text_is_no_latency_and_ignores_heartbeats(ask):
    def answer(message):
        yield from [{"type": "typing"}, 0.45, {"text": "One. "}, 0.1, {"text": "Two."}]
        for _ in range(100):
            yield from [0.05, {"type": "ping"}]

    case = ask(answering(answer), QUIET)
    assert answers(case) == ["One. Two."]
    assert case["turns"][0]["latency_ms"] < case["duration_ms"] - 250


@pytest.mark.parametrize("echo", [{"text": "Is it 30 days?"}, {"role": "user", "text": "Is it 30 days?"}])
def test_the_question_that_a_room_sends_back_is_not_in_the_answer(ask, echo):
    assert answers(ask(answering(lambda _: [echo, {"text": "No."}]), QUIET, ["Is it 30 days?"])) == ["No."]


def test_plain_text_and_binary_frames(ask):
    def converse(socket):
        for frame in socket:
            send(socket, f"{frame}: ship", "ping", " ü".encode(), "[DONE]")

    assert answers(ask(converse, {"body": "{{message}}", "reply": {}, "greeting": False})) == [
        "Hi: shipping ü"
    ]


@pytest.mark.parametrize("target", [STREAM, QUIET])
@pytest.mark.parametrize(("code", "kind"), [(1000, "connection"), (1011, "connection"), (1008, "auth")])
def test_a_socket_that_closes_early_is_an_error(ask, target, code, kind):
    def converse(socket):
        socket.recv()
        send(socket, token("30 days"))
        socket.close(code, "Bye")

    fault = ask(converse, target)["fault"]
    assert (fault["kind"], f"code {code}" in fault["message"], "Bye" in fault["message"]) == (
        kind,
        True,
        True,
    )


def test_closing_ends_the_turn_where_the_spec_says_so(ask):
    def converse(socket):
        socket.recv()
        send(socket, token("30 days"))

    target = QUIET | {"reply": {"text": "$.text", "until": "close"}}
    assert answers(ask(converse, target, ["Hi", "And then?"])) == ["30 days"] * 2


@pytest.mark.parametrize(
    ("frames", "target", "words"),
    [
        (list, STREAM, "No complete answer within 0.7s"),
        (lambda: [token("30")], STREAM, "the turn did not end"),
        (lambda: [token("a"), 0.05] * 100, QUIET, "the turn did not end"),
        (lambda: [token("30"), {"type": "error", "message": "Index down"}], STREAM, "Index down"),
        (lambda: [b"\xff\xfe"], STREAM, "not valid UTF-8"),
        (lambda: [{"answer": "30 days"}, DONE], STREAM, "matches nothing"),
        (list, STREAM | {"greeting": True}, "greeting did not end"),
    ],
)
def test_what_is_no_answer_is_an_error(ask, frames, target, words):
    case = ask(answering(lambda _: frames()), target, run={"timeout": "700ms"})
    assert (case["status"], words in case["fault"]["message"]) == ("errored", True), case["fault"]


@pytest.mark.slow
@pytest.mark.parametrize("frames", [["a" * 26_000_000], ["a" * 9_000_000] * 3])
def test_a_reply_has_a_size_limit(ask, frames):
    assert (
        "larger than 25 MB"
        in ask(answering(lambda _: frames), QUIET | {"reply": {}, "silence": "5s"})["fault"]["message"]
    )


def test_text_after_the_end_of_a_turn_is_not_taken_for_the_next_answer(ask):
    def converse(socket):
        for _ in socket:
            send(socket, token("Let me look."), DONE, token("It is 30 days."), DONE)

    case = ask(converse, questions=["a", "b"], run={"rate": "4/s"})
    assert "went on after its answer" in case["fault"]["message"]


def test_a_login_its_cookie_the_first_frame_and_saved_values_are_sent_and_masked(project, serve, socket_bot):
    issued, written, seen = "tk_9f8A7b6C5d4E3f2G", "written-Secret-4711x", []

    def converse(socket):
        seen.extend([socket.subprotocol, socket.request.headers["x-team"], json.loads(socket.recv())])
        send(socket, {"type": "ready", "room": "r7"})
        seen.append(json.loads(socket.recv()))
        send(socket, token(f"{issued} {written}"), DONE)
        socket.recv()

    target = STREAM | {
        "setup": {"url": serve(lambda request: {"ticket": issued}).url, "save": {"ticket": "$.ticket"}},
        "headers": {"X-Team": "blue", "Sec-WebSocket-Protocol": "chat"},
        "first_frame": {"ticket": "{{ticket}}", "api_key": written},
        "greeting": {"type": "ready"},
        "body": {"room": "{{room}}", "q": "{{message}}"},
        "reply": STREAM["reply"] | {"save": {"room": "$.room"}},
    }
    project.spec(socket_bot(converse, subprotocols=["chat"]), target=target)
    project.cases("Hi")
    assert answers(project.run().case) == ["*** ***"]
    assert seen == ["chat", "blue", {"ticket": issued, "api_key": written}, {"room": "r7", "q": "Hi"}]


@pytest.mark.parametrize(
    ("status", "kind"),
    [(401, "auth"), (429, "rate_limit"), (404, "http_status"), (200, "http_status"), (302, "http_status")],
)
def test_a_refused_handshake_is_an_error_and_no_redirect_is_followed(ask, serve, status, kind):
    elsewhere = serve(lambda request: "Hi")

    def refuse(connection, request):
        response = connection.respond(HTTPStatus(status), "Not you")
        response.headers["location"] = elsewhere.url.replace("http", "ws")
        return response

    assert ask(answering(list), process_request=refuse)["fault"]["kind"] == kind
    assert elsewhere.requests == []


ECHO = answering(lambda message: [token(message), DONE])


def test_a_private_certificate_needs_ca_file(project, ask):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(project.folder / "ca.pem")
    assert "`ca_file`" in ask(ECHO, ssl=context)["fault"]["message"]
    assert answers(ask(ECHO, STREAM | {"ca_file": "ca.pem"}, ssl=context)) == ["Hi"]


def test_a_socket_on_the_containers_host_is_reached_under_its_own_name(
    project, socket_bot, nowhere, monkeypatch
):
    monkeypatch.setenv(GATEWAY_VARIABLE, "127.0.0.2")
    port = int(nowhere.rpartition(":")[2])
    project.spec(f"ws://localhost:{port}", target=STREAM)
    project.cases("Hi")
    assert "or on its host at 127.0.0.2" in project.run().case["fault"]["message"]

    def converse(socket):
        socket.recv()
        send(socket, token(socket.request.headers["host"]), DONE)

    socket_bot(converse, "127.0.0.2", port)
    assert answers(project.run().case) == [f"localhost:{port}"]


def test_wait_for_outlasts_a_bot_that_is_starting(ask):
    refusals = iter([True] * 3)

    def start_slowly(connection, request):
        return connection.respond(HTTPStatus(503), "Starting") if next(refusals, False) else None

    assert answers(ask(ECHO, STREAM | {"wait_for": "20s"}, process_request=start_slowly)) == ["Hi"]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"api": "openai"}, "unknown key"),
        ({"stream": "sse"}, "unknown key"),
        ({"body": {"q": "x"}, "first_frame": "{{message}}"}, "never sends the question"),
    ],
)
def test_keys_that_cannot_work_on_a_socket_are_refused(project, nowhere, keys, words):
    project.spec(nowhere.replace("http", "ws"), target=keys)
    project.cases("Hi")
    assert words in project.refusal()


def typed_bot(socket):
    send(socket, {"type": "hello", "text": "Welcome to the shop"})
    for frame in map(json.loads, socket):
        if frame.get("type") == "message" and "content" in frame:
            send(socket, token("You wrote "), token(frame["content"]), DONE)
        else:
            send(socket, {"type": "error", "message": "Unknown frame"})


def text_bot(socket):
    for frame in socket:
        send(socket, f"You wrote {frame}")


def single_use_bot(socket):
    send(socket, {"answer": f"You wrote {json.loads(socket.recv())['message']}"})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bot", "expected"),
    [
        (typed_bot, {"body": {"type": "message", "content": "{{message}}"}, "greeting": {"type": "hello"}}),
        (text_bot, {"body": "{{message}}", "greeting": False}),
        (single_use_bot, {"reply": {"text": "$.answer", "until": "close"}}),
    ],
)
def test_init_writes_a_spec_that_passes(project, socket_bot, monkeypatch, bot, expected):
    monkeypatch.setattr("evaluator.scaffold.sockets.SILENCE", 0.3)
    assert project.cli("init", socket_bot(bot)).code == 0
    target = yaml.safe_load((project.folder / "chatbot-eval.yml").read_text())["target"]
    assert {key: target[key] for key in expected} == expected
    assert all(answers(case)[0].startswith("You wrote ") for case in project.run().cases.values())
