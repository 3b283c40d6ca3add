"""Requests of every format, through proxies and with private certificates."""

import json
import socket
import ssl
import threading
from email import message_from_bytes
from urllib.parse import parse_qsl

import pytest
import trustme
from support.servers import Response, Server

AWKWARD = 'Is "Blue & Fern" open?\nC:\\tmp 100% +1 #2 {{id}} 你好'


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
def test_the_very_text_arrives_in_every_kind_of_body(endpoint, path, target, question_of):
    def respond(request):
        return Response(question_of(request), headers={"content-type": "text/plain"})

    assert endpoint(respond, target | {"reply": {}}, f"/{path}").ask(AWKWARD).text == AWKWARD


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
        assert project.run().code == 0
        assert tunnels == [b"CONNECT"]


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
