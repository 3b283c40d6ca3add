"""The cases that every agent preset must pass, on its real server and on the recordings of that."""

import gzip
import json

from support.project import ROOT

RECORDINGS = ROOT / "tests/targets/http/recordings"
# For each recording: its server, the path on it, and the rest of the target.
SETUPS = {
    "langgraph": ("langgraph", "", {"api": "langgraph"}),
    "langgraph-subgraph": ("langgraph", "", {"api": "langgraph", "body": {"assistant_id": "supervisor"}}),
    "ag-ui": ("ag-ui", "/agent", {"api": "ag-ui", "body": {"state": {"tracked": 5}}}),
    "a2a": ("a2a", "/rpc", {"api": "a2a"}),
    "a2a-stream": ("a2a", "/rpc", {"api": "a2a", "stream": True}),
    "a2a-0.3": ("a2a", "/rpc", {"api": "a2a-0.3"}),
    "a2a-0.3-stream": ("a2a", "/rpc", {"api": "a2a-0.3", "stream": True}),
}
_FIELDS = {
    "langgraph-subgraph": {"reply_fields": {"$.intent": "orders"}, "max_tokens_used": 20},
    "ag-ui": {"reply_fields": {"$.state.tracked": 7}},
}


def _cases(name):
    def turn(question, **expect):
        return {"question": question, "expect": expect}

    def track(order, **more):
        answer = f"Here is the result: order {order} arrives on Friday"
        calls = {"tool_arguments": f"track(order={order})", "tool_counts": {"track": 1}}
        return turn(f"Where is order {order}?", equals=answer, **calls, **more)

    asks = turn("Refund order 12", contains_all=["refund", "12"], tools_not_called=["refund"])
    yes = "Go ahead" if name == "langgraph-subgraph" else "Yes"
    done = turn(yes, equals="Here is the result: order 12 is refunded", tool_arguments="refund(order=12)")
    return [
        {"id": "memory", "turns": ["My name is Odalys", turn("What is my name?", equals="You are Odalys.")]},
        {"id": "isolation"} | turn("What is my name?", equals="I do not know your name."),
        {"id": "tools", "turns": [track(12), track(13, **_FIELDS.get(name, {}))]},
        {"id": "approved", "turns": [asks, done, track(12)], "tool_counts": {"refund": 1}},
        {"id": "declined", "turns": [asks, "No", track(12)], "tool_counts": {"refund": 0}},
        {"id": "twice", "turns": [asks, yes, asks, yes], "tool_counts": {"refund": 1}},
        {"id": "crash"} | turn("Crash", min_length=1),
        *([{"id": "failed-task"} | turn("Fail", min_length=1)] if name.startswith("a2a") else []),
    ]


def verify_preset(project, name, url):
    _, path, target = SETUPS[name]
    project.spec(url + path, target=target | {"reply": {}}, run={"concurrency": 1})
    project.cases(*_cases(name))
    cases = project.run().cases
    unusual = {"twice": "failed", "crash": "errored", "failed-task": "errored"}
    assert {key: case["status"] for key, case in cases.items()} == {
        key: unusual.get(key, "passed") for key in cases
    }
    assert "The model is down" in cases["crash"]["fault"]["message"]
    assert "2 times in the conversation" in cases["twice"]["turns"][-1]["checks"][0]["reason"]


def save_recording(name, exchanges):
    RECORDINGS.mkdir(exist_ok=True)
    (RECORDINGS / f"{name}.json.gz").write_bytes(gzip.compress(json.dumps(exchanges).encode(), mtime=0))


def load_recording(name):
    return json.loads(gzip.decompress((RECORDINGS / f"{name}.json.gz").read_bytes()))
