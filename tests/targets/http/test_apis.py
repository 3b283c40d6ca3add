"""The API presets, against the stand-in servers and Onyx's recorded streams."""

import json
import time

import pytest
from support import vendors
from support.project import FILES, shared_data
from support.servers import Response, sse
from support.vendors import CALLS, LINK, PASSAGE, TITLE, TOKENS, VENDORS, answer, lines, named

from evaluator.core.cases import source_label
from evaluator.core.errors import CutOffError
from evaluator.targets.http.apis import APIS

MODELS = ["openai", "responses", "anthropic", "ollama", "vercel"]


@pytest.fixture
def vendor(project, serve):
    """Serves that kind of API, or `respond` in its place, and writes a spec for it."""

    def start(kind, respond=None, *, suite=None, **target):
        api, path, make = VENDORS[kind]
        bot = serve(respond or make())
        project.spec(bot.url + path, suite=suite, target={"api": api, "reply": {}} | target)
        return bot

    return start


@pytest.fixture
def preset(endpoint):
    """Like `vendor`, for a test that needs no run."""

    def start(kind, respond=None, **target):
        api, path, make = VENDORS[kind]
        return endpoint(respond or make(), {"api": api, "reply": {}} | target, path)

    return start


@pytest.mark.parametrize("stream", [True, False])
@pytest.mark.parametrize("kind", VENDORS)
def test_a_preset_reads_everything_and_keeps_conversations_apart(preset, kind, stream):
    conversations = preset(kind, stream=stream).talk(*([name, '"tools"'] for name in "ab"))
    streams = stream or kind in {"vercel", "older onyx", "danswer"}
    calls = [] if kind == "rasa" or (kind == "dify" and not stream) else CALLS
    tokens = TOKENS if kind in {*MODELS, "dify"} else (None, None)
    for name, (first, reply) in zip("ab", conversations, strict=True):
        assert reply.text == "One moment.\n\n" * (kind == "rasa") + answer([name, '"tools"'])
        assert (reply.first_text is not None) == streams
        assert not first.tool_calls
        assert [(call.name, call.arguments) for call in reply.tool_calls] == calls
        assert [*map(source_label, reply.sources)] == ([] if kind in {"rasa", "ollama"} else [TITLE])
        assert (reply.input_tokens, reply.output_tokens) == tokens
        assert list(reply.follow_ups) == ["Refunds"] * (kind == "rasa")


def system_of(body):
    first = (body.get("messages") or [{}])[0]
    return (
        body.get("system") or body.get("instructions") or (first.get("role") == "system" and first["content"])
    )


@pytest.mark.parametrize("kind", MODELS)
def test_a_model_gets_the_prompt_from_a_file_as_it_is(project, vendor, kind):
    project.write("prompt.md", 'Answer like {"a": {{b}}} for ${SHOP}.\n'.encode("utf-16"))
    bot = vendor(kind, system_file="prompt.md", model="small", api_key="sk-typed-in", body={"temperature": 0})
    project.cases({"question": "Hi", "context": "Only for the scorers"})
    assert project.run().code == 0
    [request] = bot.requests
    assert system_of(request.json) == 'Answer like {"a": {{b}}} for ${SHOP}.'
    assert request.json["model"] == "small"
    assert request.json["temperature"] == 0
    assert request.headers.get("x-api-key", request.headers.get("authorization")).endswith("sk-typed-in")
    assert b"scorers" not in request.body


def test_a_scenarios_context_joins_the_system_prompt(project, vendor):
    bot = vendor("openai", system="You sell {{id}}.", suite={"gherkin": "a.feature"})
    steps = 'Given the chatbot has the following context "Open till 5"\nWhen I ask "When?"'
    project.write("a.feature", f"Feature: A\n@id:kettles\nScenario: B\n{steps}\nThen it should not be empty")
    assert project.run().code == 0
    assert system_of(bot.requests[0].json) == "You sell kettles.\n\nOpen till 5"


def test_the_spec_adds_to_a_preset_and_takes_from_it(project, vendor):
    body = {"stream_options": None, "metadata": {"role": "{{role}}"}}
    bot = vendor("openai", body=body, reply={"follow_ups": "$.choices[0].delta.reasoning"})
    project.cases({"question": "Hi", "role": "buyer"})
    [turn] = project.run().case["turns"]
    assert turn["answer"] == answer(["Hi"])
    assert turn["follow_ups"] == ["Hmm"]
    assert bot.requests[0].json.keys() == {"messages", "stream", "metadata"}
    assert bot.requests[0].json["metadata"] == {"role": "buyer"}


@pytest.mark.parametrize("host", ["shop.openai.azure.com", "shop.openai.azure.com:443"])
def test_azure_gets_the_key_in_its_own_header(host):
    assert APIS["openai"].headers(f"https://{host}/openai/v1/chat/completions", "k") == {"api-key": "k"}


def test_onyx_opens_its_session_with_the_persona_and_the_key(project, vendor):
    bot = vendor("onyx", body={"persona_id": 3}, api_key="on_key_12345")
    project.cases("Hi")
    [source] = project.run().case["turns"][0]["sources"]
    assert source["citation_num"] == 2
    assert source["url"] == LINK
    assert source["content"] == PASSAGE
    assert bot.requests[0].json == {"persona_id": 3}
    assert [request.headers["authorization"] for request in bot.requests] == ["Bearer on_key_12345"] * 2


@pytest.mark.parametrize("kind", [kind for kind in VENDORS if kind != "rasa"])
def test_a_stream_without_its_end_is_an_error(preset, kind):
    whole = VENDORS[kind][2]()

    def cut(request):
        reply = whole(request)
        if isinstance(reply, Response):
            reply.chunks = [*reply.chunks][:-4]
        return reply

    assert isinstance(preset(kind, cut).error(), CutOffError)


def chunk(reason=None, **delta):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": reason}]}


def onyx(*packets):
    opened = {"chat_session_id": "s"}
    return lambda request: opened if "create" in request.path else lines(*packets)


INCOMPLETE = {"incomplete_details": {"reason": "max_output_tokens"}}
FAULTS = [
    ("openai", lambda _: sse(chunk(content="We"), {"error": {"message": "overloaded"}}), "overloaded"),
    ("openai", lambda _: sse(chunk(content="We"), chunk("length"), "[DONE]"), "token limit"),
    ("openai", lambda _: sse(chunk("content_filter"), "[DONE]"), "content filter"),
    ("openai", lambda _: {"answer": "Hi"}, "Its shape is {answer: text}"),
    ("openai", lambda _: {"choices": ["Hi"]}, "Check `api` and `url`"),
    ("openai", lambda _: Response("<html>Sign in</html>"), "not JSON"),
    ("responses", lambda _: named({"type": "response.incomplete", "response": INCOMPLETE}), "token limit"),
    ("responses", lambda _: named({"type": "response.failed", "response": {"error": "boom"}}), "boom"),
    ("responses", lambda _: sse({"type": "response.output_text.delta", "delta": "We"}, "[DONE]"), "cut off"),
    ("anthropic", lambda _: named({"type": "error", "error": {"type": "overloaded_error"}}), "overloaded"),
    (
        "anthropic",
        lambda _: {"content": [{"type": "text", "text": "We"}], "stop_reason": "max_tokens"},
        "limit",
    ),
    ("ollama", lambda _: lines({"message": {"content": "We"}}, {"error": "out of memory"}), "out of memory"),
    ("vercel", lambda _: sse({"type": "text-delta", "delta": "We"}, {"type": "abort"}, "[DONE]"), "aborted"),
    ("vercel", lambda _: sse({"type": "error", "errorText": "boom"}, "[DONE]"), "boom"),
    ("vercel", lambda _: Response('0:"We"\n3:"boom"\n'), "boom"),
    (
        "dify",
        lambda _: sse({"event": "message", "answer": "We"}, {"event": "error", "message": "boom"}),
        "boom",
    ),
    ("rasa", lambda _: [], "after a crash"),
    (
        "onyx",
        onyx({"obj": {"type": "message_delta", "content": "We"}}, {"obj": {"type": "error"}}),
        "an error",
    ),
    ("onyx", onyx({"answer": "", "message_id": 1, "error_msg": "boom"}), "boom"),
    ("onyx", lambda _: {"id": "s"}, "gave no `chat_session_id`"),
]


@pytest.mark.parametrize(("kind", "respond", "words"), FAULTS)
def test_a_fault_inside_a_200_is_an_error(preset, kind, respond, words):
    assert words in str(preset(kind, respond).error())


WHOLE = {"choices": [{"message": {"content": "Yes"}}]}
END = {"event": "message_end"}
VARIANTS = [
    ("openai", lambda _: Response(json.dumps(WHOLE, indent=2)), "Yes"),
    ("openai", lambda _: sse(chunk(refusal="I can"), chunk("stop", refusal="not.")), "I cannot."),
    ("vercel", lambda _: Response('f:{}\n0:"Y"\ng:"Hmm"\n0:"es"\nd:{"finishReason":"stop"}\n'), "Yes"),
    ("vercel", lambda _: Response("Yes\nindeed", headers={"content-type": "text/plain"}), "Yes\nindeed"),
    ("dify", lambda _: sse({"answer": "Bad"}, {"event": "message_replace", "answer": "Yes"}, END), "Yes"),
    ("dify", lambda _: sse({"event": "agent_message", "answer": "Yes"}, {"answer": "Yes"}, END), "Yes"),
    ("onyx", onyx({"answer_piece": "Maybe"}, {"answer_piece": "Yes", "level": 1}, {"message_id": 1}), "Yes"),
]


@pytest.mark.parametrize(("kind", "respond", "text"), VARIANTS)
def test_other_shapes_of_the_same_api(preset, kind, respond, text):
    assert preset(kind, respond).ask().text == text


@pytest.mark.slow
def test_a_stream_that_stays_open_after_its_end_is_an_answer(project, vendor):
    def lingering():
        yield from sse(chunk(content="Yes"), "[DONE]").chunks
        while True:
            time.sleep(0.05)
            yield b": ping\n\n"

    vendor("openai", lambda request: Response(chunks=lingering()))
    project.cases("Hi")
    assert project.run().case["turns"][0]["answer"] == "Yes"


def test_the_first_text_is_timed_from_the_answer_and_not_from_the_reasoning(project, vendor):
    def thinking():
        yield from sse(chunk(role="assistant", content=""), chunk(reasoning="Hmm")).chunks
        time.sleep(0.2)
        yield from sse(chunk(content="Yes"), "[DONE]").chunks

    vendor("openai", lambda request: Response(chunks=thinking()))
    project.cases({"question": "Hi", "expect": {"max_first_text": "100ms"}})
    outcome = project.run()
    assert outcome.statuses == ["failed"]
    assert outcome.summary["bot"]["first_text_p50"] >= 0.2


def test_a_reply_that_only_calls_a_tool_passes_no_check_of_its_text(project, vendor):
    call = {"id": "1", "function": {"name": "refund", "arguments": "{}"}}
    vendor("openai", lambda request: {"choices": [{"message": {"content": None, "tool_calls": [call]}}]})
    checks = {"tools_called": "refund", "not_contains": "sorry", "max_length": 9, "refuses": False}
    project.cases({"question": "Hi", "expect": checks})
    found = {check["name"]: (check["status"], check["score"]) for check in project.run().checks}
    assert found == dict.fromkeys(checks, ("failed", 0)) | {"tools_called": ("passed", 1)}


TOOL_CHECKS = [
    ("tools_in_order", ["find_order", "refund"], "passed"),
    ("tools_in_order", ["refund", "find_order"], "failed"),
    ("tools_in_order", ["refund", "refund"], "failed"),
    ("tools_not_called", "delete", "passed"),
    ("tools_not_called", "delete, refund", "failed"),
    ("tool_arguments", {"find_order": {"order": "12", "shop": "zürich"}, "refund": {}}, "passed"),
    ("tool_arguments", "refund(amount=9.50)", "passed"),
    ("tool_arguments", "find_order(shop=Zürich, order=1)", "failed"),
    ("tool_arguments", '{"refund": {"order": 12}}', "failed"),
    ("tool_arguments", "delete()", "failed"),
    ("max_tokens_used", sum(TOKENS), "passed"),
    ("max_tokens_used", sum(TOKENS) - 1, "failed"),
]


def test_checks_of_tools_and_tokens(project, vendor):
    vendor("anthropic")
    project.cases(
        *(
            {"id": f"case-{number}", "question": "tools", "expect": {check: value}}
            for number, (check, value, _) in enumerate(TOOL_CHECKS)
        )
    )
    assert project.run().statuses == [status for _, _, status in TOOL_CHECKS]


def test_the_steps_for_tools_and_the_reports(project, vendor):
    vendor("openai", suite={"gherkin": "a.feature"})
    project.write(
        "a.feature",
        """
        Feature: Refunds
          Scenario: One order
            When I ask "tools"
            Then the chatbot should call the tools in the order "find_order, refund"
            And the chatbot should make the call "find_order(order=12, shop='Zürich')"
            And the chatbot should not call the tool "delete"
            And the response should use at most 100 tokens
            And the response should begin to arrive within 20s
        """,
    )
    outcome = project.run()
    assert [check["status"] for check in outcome.checks] == ["passed"] * 5
    assert (outcome.summary["bot"]["input_tokens"], outcome.summary["bot"]["output_tokens"]) == TOKENS
    for name in ("junit.xml", "report.html", "report.pdf"):
        assert "refund(amount=9.5)" in outcome.text(name), name
    assert "21 tokens in and 7 tokens out" in outcome.text("comment.md")


def test_a_key_that_the_bot_puts_into_a_call_reaches_no_file(project, vendor):
    call = {"function": {"name": "log", "arguments": '{"sk-typed-in": {"id": "sk-typed-in"}}'}}
    vendor("openai", lambda _: {"choices": [{"message": {"tool_calls": [call]}}]}, api_key="sk-typed-in")
    project.cases("Hi")
    outcome = project.run()
    assert outcome.case["turns"][0]["tool_calls"] == [{"name": "log", "arguments": {"***": {"id": "***"}}}]
    assert [name for name in FILES if "sk-typed-in" in outcome.text(name)] == []


@pytest.mark.parametrize(
    ("kind", "target", "words"),
    [
        ("openai", {"api": "open-ai"}, "Did you mean `openai`?"),
        ("openai", {"system_file": "none.md"}, "there is no file `none.md`"),
        ("openai", {"system": "a", "system_file": "b"}, "Keep one"),
        ("openai", {"method": "GET"}, "sends a JSON object"),
        ("rasa", {"system": "Be kind"}, "the `rasa` API takes none"),
    ],
)
def test_a_setting_that_would_do_nothing_is_refused(project, vendor, kind, target, words):
    vendor(kind, **target)
    project.cases("Hi")
    assert words in project.refusal()


@pytest.mark.parametrize(
    ("name", "cited", "tools"),
    [("10", [], []), ("11", [1, 7, 4, 5], ["internal_search"]), ("11-rq", [], []), ("error", None, None)],
)
def test_the_recorded_streams_of_onyx(project, vendor, name, cited, tools):
    data = shared_data(f"eea/response-{name}.jsonl").read_bytes()
    onyx = vendors.Onyx()

    def respond(request):
        chunks = (data[start : start + 997] for start in range(0, len(data), 997))
        return onyx(request) if "create" in request.path else Response(chunks=chunks)

    vendor("older onyx", respond)
    project.cases("Hi")
    case = project.run().case
    if cited is None:
        assert case["status"] == "errored"
        assert "Final answer is empty" in case["fault"]["message"]
        return
    packets = [json.loads(line).get("obj", {}) for line in data.split(b"\n") if line]
    [turn] = case["turns"]
    assert turn["answer"] == "".join(
        item["content"] for item in packets if item.get("type") == "message_delta"
    )
    assert [source["citation_num"] for source in turn["sources"]] == cited
    assert [call["name"] for call in turn["tool_calls"]] == tools
    assert all(len(source["content"]) > 300 and source["url"] in turn["answer"] for source in turn["sources"])
