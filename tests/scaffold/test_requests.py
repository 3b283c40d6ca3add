"""The request that `init` writes: a known API's preset, or a guess that the bot accepts."""

import pytest
from support.pages import html
from support.scaffold import ANSWER, KEY, TURNS, answer_to, answers, curl
from support.servers import Response
from support.vendors import VENDORS

from evaluator.scaffold.draft import DEFAULT_QUESTION


@pytest.mark.parametrize("vendor", VENDORS)
def test_a_preset_is_known_by_its_address_and_asked_four_times(init, serve, vendor):
    api, path, make = VENDORS[vendor]
    server = serve(make())
    assert init(server.url + path)["target"] == {"url": server.url + path, "api": api}
    assert [request.path for request in server.requests].count(path) == 4
    assert f"heard {DEFAULT_QUESTION}" in init.output


@pytest.mark.parametrize(
    ("vendor", "flags", "body", "expected"),
    [
        (
            "openai",
            ["-H", f"Authorization: Bearer {KEY}"],
            {"model": "m", "messages": [{"role": "system", "content": "Be ${brief}."}, *TURNS], "seed": 1},
            {"system": "Be $${brief}.", "api_key": "${BOT_TOKEN}", "body": {"seed": 1}, "stream": False},
        ),
        (
            "anthropic",
            ["-H", f"x-api-key: {KEY}", "-H", "anthropic-version: 2023-06-01"],
            {"model": "m", "max_tokens": 99, "messages": TURNS, "stream": True},
            {"api_key": "${BOT_API_KEY}", "body": {"max_tokens": 99}},
        ),
        ("responses", [], {"model": "m", "input": "Why?", "stream": True}, {}),
    ],
)
def test_a_vendors_command_becomes_its_preset(project, init, serve, vendor, flags, body, expected):
    api, path, make = VENDORS[vendor]
    url = serve(make()).url + path
    assert init(curl(url, body, *flags))["target"] == {"url": url, "api": api, "model": "m"} | expected
    assert answers(project.run())[-1].endswith("heard Why? | Can you tell me more?.")


def test_a_presets_answer_that_is_cut_off_is_not_read_another_way(refusal, serve):
    server = serve(lambda request: {"choices": [{"message": {"content": ANSWER}, "finish_reason": "length"}]})
    assert "token limit" in refusal(f"{server.url}/v1/chat/completions", code=3)


def test_a_bot_that_passes_on_a_models_reply_keeps_the_body_that_it_accepted(init, serve):
    server = serve(
        lambda request: {"choices": [{"message": {"content": answer_to(request)}, "finish_reason": "stop"}]}
    )
    target = init(f"{server.url}/api/chat")["target"]
    assert target["body"]["message"] == "{{message}}"
    assert target["reply"]["text"] == "$.choices[0].message.content"


@pytest.mark.parametrize(
    ("field", "complaint"),
    [
        ("frage", Response({"detail": [{"type": "missing", "loc": ["body", "frage"]}]}, 422)),
        ("userInput", Response({"error": "userInput is required"}, 400)),
        ("prompt", html("<html><h1>Internal Server Error</h1></html>", 500)),
    ],
)
def test_a_rejected_guess_is_corrected(init, serve, field, complaint):
    server = serve(lambda request: answer_to(request) if field in request.json else complaint)
    assert init(server.url)["target"]["body"][field] == "{{message}}"
    assert init.output.count("Asking again") == 1
