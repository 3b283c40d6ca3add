"""Each preset on its real server. With RECORD=1, the exchanges are saved for `make test` to replay."""

import json
import os

import httpx
import pytest
import yaml
from support.agents import SETUPS, save_recording, verify_preset
from support.servers import Response


@pytest.mark.parametrize("name", SETUPS)
def test_sessions_tools_interruptions_and_errors(project, serve, agent_server, name):
    url, exchanges = agent_server(SETUPS[name][0]), []

    def forward(request):
        headers = {key: value for key, value in request.headers.items() if key != "host"}
        reply = httpx.post(url + request.target, content=request.body, headers=headers, timeout=60)
        kind = reply.headers["content-type"]
        exchanges.append({"path": request.path, "request": request.json, "type": kind, "reply": reply.text})
        return Response(reply.text, reply.status_code, {"content-type": kind})

    verify_preset(project, name, serve(forward).url)
    if os.environ.get("RECORD"):
        save_recording(name, exchanges)


def a2a_request(method, message):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": {"message": {"messageId": "m1"} | message}}


QUESTION = {"role": "user", "content": "Where is order 12?"}


@pytest.mark.parametrize(
    ("server", "path", "body", "api"),
    [
        ("langgraph", "", None, "langgraph"),
        ("langgraph", "/runs/stream", None, "langgraph"),
        (
            "langgraph",
            "/runs/wait",
            {"assistant_id": "supervisor", "input": {"messages": [QUESTION]}},
            "langgraph",
        ),
        ("ag-ui", "/agent", None, "ag-ui"),
        ("ag-ui", "/agent", {"threadId": "t1", "runId": "r1", "messages": [QUESTION | {"id": "1"}]}, "ag-ui"),
        ("a2a", "", None, "a2a"),
        ("a2a", "/rpc", None, "a2a"),
        ("a2a", "/.well-known/agent-card.json", None, "a2a"),
        (
            "a2a",
            "/rpc",
            a2a_request("SendMessage", {"role": "ROLE_USER", "parts": [{"text": "Hello?"}]}),
            "a2a",
        ),
        (
            "a2a",
            "/rpc",
            a2a_request("message/send", {"role": "user", "parts": [{"text": "Hello?"}]}),
            "a2a-0.3",
        ),
    ],
)
def test_init_writes_a_spec_that_passes(project, agent_server, server, path, body, api):
    url, version = agent_server(server) + path, ["-H", "A2A-Version: 1.0"] * (api == "a2a")
    assert (
        project.cli("init", *(["curl", url, *version, "--json", json.dumps(body)] if body else [url])).code
        == 0
    )
    assert yaml.safe_load((project.folder / "chatbot-eval.yml").read_text())["target"]["api"] == api
    assert project.run().code == 0
