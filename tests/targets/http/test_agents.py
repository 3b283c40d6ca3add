"""The agent presets, on recordings of their real servers. `make agents-test` runs the servers themselves."""

import json
import re

import pytest
import yaml
from support.agents import SETUPS, load_recording, verify_preset
from support.servers import Response, sse

UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def numbered(exchanges):
    """Each id by the order in which it first occurs, so that one which is sent back must be the same."""
    numbers = {}
    return UUID.sub(lambda found: str(numbers.setdefault(found[0], len(numbers))), json.dumps(exchanges))


def reply_of(exchange):
    return Response(exchange["reply"], headers={"content-type": exchange["type"]})


@pytest.mark.parametrize("name", SETUPS)
def test_the_requests_and_results_are_those_of_the_real_server(project, serve, name):
    recorded = load_recording(name)
    replies = iter(recorded)
    bot = serve(lambda request: reply_of(next(replies)))
    verify_preset(project, name, bot.url)
    sent = [[request.path, request.json] for request in bot.requests]
    assert numbered(sent) == numbered([[own["path"], own["request"]] for own in recorded])


@pytest.mark.parametrize("name", [name for name in SETUPS if name not in {"a2a", "a2a-0.3"}])
def test_a_stream_that_lacks_its_last_events_is_an_error(endpoint, name):
    exchange = next(own for own in load_recording(name) if "Where is order" in json.dumps(own["request"]))
    events = re.split(r"(?<=\n\n)|(?<=\r\n\r\n)", exchange["reply"])[:-1]
    for kept in range(1, len(events)):
        bot = endpoint(
            reply_of(exchange | {"reply": "".join(events[:kept])}), SETUPS[name][2] | {"reply": {}}
        )
        assert "cut off" in str(bot.error())


def langgraph(*states):
    frames = [f"event: values\ndata: {json.dumps(state)}\n\n".encode() for state in states]
    return Response(chunks=[*frames, b'event: checkpoints\ndata: {"next": []}\n\n'])


def test_the_specs_paths_read_only_the_last_state_of_a_graph(endpoint):
    states = {"documents": ["old.md"], "answer": "Earlier"}, {"documents": ["new.md"], "answer": "Now"}
    target = {"api": "langgraph", "reply": {"text": "$.answer", "sources": "$.documents"}}
    reply = endpoint(langgraph(*states), target).ask()
    assert (reply.text, reply.sources) == ("Now", ("new.md",))


def test_a_draft_and_a_key_called_error_are_not_the_answer_of_a_graph(endpoint):
    blocks = [{"type": "thinking", "thinking": "Hm"}, {"type": "text", "text": "14 days"}]
    messages = [{"type": "ai", "id": "1", "content": "30 days"}, {"type": "ai", "id": "2", "content": blocks}]
    state = {"messages": messages, "error": "The first search failed"}
    assert endpoint(langgraph(state), {"api": "langgraph", "reply": {}}).ask().text == "14 days"


def test_ag_ui_reads_chunks_and_snapshots_and_no_reasoning(endpoint):
    call = {"id": "c1", "type": "function", "function": {"name": "track", "arguments": '{"order": 1}'}}
    snapshot = [
        {"id": "u", "role": "user", "content": "Hi"},
        {"id": "a", "role": "assistant", "content": "Friday"},
    ]
    events = sse(
        {"type": "REASONING_MESSAGE_CONTENT", "messageId": "r", "delta": "Secret"},
        {"type": "TOOL_CALL_CHUNK", "toolCallId": "c1", "toolCallName": "track", "delta": '{"order"'},
        {"type": "TOOL_CALL_CHUNK", "delta": ": 1}"},
        {"type": "TEXT_MESSAGE_CHUNK", "messageId": "a", "delta": "Mon"},
        {"type": "TEXT_MESSAGE_CHUNK", "delta": "day"},
        {"type": "MESSAGES_SNAPSHOT", "messages": [snapshot[0], snapshot[1] | {"toolCalls": [call]}]},
        {"type": "RUN_FINISHED", "usage": [{"inputTokens": 3}, {"inputTokens": 4, "outputTokens": 1}]},
    )
    reply = endpoint(events, {"api": "ag-ui", "reply": {}}).ask()
    assert (reply.text, reply.written_calls) == ("Friday", "track({'order': 1})")
    assert (reply.input_tokens, reply.output_tokens) == (7, 1)


@pytest.mark.parametrize(("result", "tools"), [("The call was denied.", ()), ("Refunded.", ("refund",))])
def test_a_call_that_runs_although_the_user_said_no_counts(endpoint, result, tools):
    interrupt = {"id": "i", "reason": "tool_call", "toolCallId": "c", "message": "Refund?"}
    replies = iter(
        [
            sse(
                {"type": "TOOL_CALL_START", "toolCallId": "c", "toolCallName": "refund"},
                {"type": "RUN_FINISHED", "outcome": {"type": "interrupt", "interrupts": [interrupt]}},
            ),
            sse({"type": "TOOL_CALL_RESULT", "toolCallId": "c", "content": result}, {"type": "RUN_FINISHED"}),
        ]
    )
    bot = endpoint(lambda request: next(replies), {"api": "ag-ui", "reply": {}})
    [[asks, answers]] = bot.talk(["Refund it", "No, thanks"])
    assert (asks.text, asks.tools, answers.tools) == ("Refund?", (), tools)
    assert bot.server.requests[1].json["resume"][0]["payload"] == {"approved": False}


@pytest.mark.parametrize(
    ("state", "kind"),
    [
        ("FAILED", "bad_reply"),
        ("REJECTED", "bad_reply"),
        ("CANCELED", "bad_reply"),
        ("WORKING", "bad_reply"),
        ("AUTH_REQUIRED", "auth"),
    ],
)
def test_a_task_that_did_not_complete_is_an_error_whatever_it_says(endpoint, state, kind):
    task = {
        "id": "t",
        "status": {"state": f"TASK_STATE_{state}"},
        "artifacts": [{"parts": [{"text": "30 days"}]}],
    }
    assert endpoint({"result": {"task": task}}, {"api": "a2a", "reply": {}}).error().kind == kind


@pytest.mark.parametrize("name", ["langgraph", "ag-ui", "a2a-stream", "a2a-0.3-stream"])
def test_init_recognises_the_protocol_at_a_bare_address(project, serve, name):
    api, recorded = SETUPS[name][2]["api"], load_recording(name)
    version = "1.0" if api == "a2a" else "0.3"
    card = {
        "url": "https://public.invalid/rpc",
        "protocolVersion": version,
        "capabilities": {"streaming": True},
    }
    found = {"langgraph": {"/assistants/search": [{"graph_id": "agent"}]}, "ag-ui": {}}.get(
        api, {"/.well-known/agent-card.json": card}
    )

    def respond(request):
        if request.path in found:
            return found[request.path]
        if not (request.body and recorded[0]["request"].keys() <= request.json.keys()):
            return Response({"detail": "Not here"}, 404)
        # The greeting that the first exchange has, or the name that the second recalls.
        return reply_of(recorded[b"What is my name" in request.body])

    bot = serve(respond)
    assert project.cli("init", bot.url).code == 0
    target = yaml.safe_load((project.folder / "chatbot-eval.yml").read_text())["target"]
    assert (target["api"], target["url"]) == (api, bot.url + "/rpc" * api.startswith("a2a"))
