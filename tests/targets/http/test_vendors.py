"""The stand-in servers are faithful: the vendors' own clients read from them what they were meant to say."""

import json

import pytest
from support import vendors
from support.vendors import CALLS, LINK, PASSAGE, TOKENS, answer

ASKED = [{"role": "user", "content": "tools"}]
TEXT = answer(["tools"])

# Importing the vendors' clients takes seconds.
pytestmark = [pytest.mark.slow, pytest.mark.parametrize("stream", [True, False])]


def test_openai(serve, stream):
    from openai import OpenAI

    bot = serve(vendors.openai)
    with OpenAI(base_url=f"{bot.url}/v1", api_key="k", _strict_response_validation=True) as client:
        if stream:
            options = {"include_usage": True}
            with client.chat.completions.stream(model="m", messages=ASKED, stream_options=options) as events:
                reply = events.get_final_completion()
        else:
            reply = client.chat.completions.create(model="m", messages=ASKED)
    message = reply.choices[0].message
    assert message.content == TEXT
    assert message.annotations[0].url_citation.url == LINK
    assert [(call.function.name, json.loads(call.function.arguments)) for call in message.tool_calls] == CALLS
    assert (reply.usage.prompt_tokens, reply.usage.completion_tokens) == TOKENS


def test_openai_responses(serve, stream):
    from openai import OpenAI

    bot = serve(vendors.openai_responses)
    with OpenAI(base_url=f"{bot.url}/v1", api_key="k", _strict_response_validation=True) as client:
        if stream:
            with client.responses.stream(model="m", input=ASKED) as events:
                assert [e.snapshot for e in events if e.type == "response.output_text.delta"][-1] == TEXT
                reply = events.get_final_response()
        else:
            reply = client.responses.create(model="m", input=ASKED)
    assert reply.output_text == TEXT
    assert reply.output[-1].content[0].annotations[0].url == LINK
    assert [(call.name, json.loads(call.arguments)) for call in reply.output[1:-1]] == CALLS
    assert (reply.usage.input_tokens, reply.usage.output_tokens) == TOKENS


def test_anthropic(serve, stream):
    from anthropic import Anthropic

    request = {"model": "m", "max_tokens": 100, "messages": ASKED}
    with Anthropic(
        base_url=serve(vendors.anthropic).url, api_key="k", _strict_response_validation=True
    ) as client:
        if stream:
            with client.messages.stream(**request) as events:
                reply = events.get_final_message()
        else:
            reply = client.messages.create(**request)
    _, first, second, *calls = reply.content
    assert first.text + second.text == TEXT
    assert second.citations[0].cited_text == PASSAGE
    assert [(call.name, call.input) for call in calls] == CALLS
    assert (
        reply.usage.input_tokens + reply.usage.cache_read_input_tokens,
        reply.usage.output_tokens,
    ) == TOKENS


def test_ollama(serve, stream):
    from ollama import Client

    # Its client splits lines at U+2028, which Go's JSON writer escapes.
    def escaped(request):
        reply = vendors.ollama(request)
        if stream:
            reply.chunks = (chunk.replace("\u2028".encode(), rb"\u2028") for chunk in reply.chunks)
        return reply

    reply = Client(host=serve(escaped).url).chat("m", ASKED, stream=stream)
    parts = list(reply) if stream else [reply]
    assert "".join(part.message.content for part in parts) == TEXT
    calls = [call.function for part in parts for call in part.message.tool_calls or ()]
    assert [(call.name, call.arguments) for call in calls] == CALLS
    assert (parts[-1].prompt_eval_count, parts[-1].eval_count) == TOKENS


def test_dify(project, serve, stream):
    """Its client only makes the request, so that is what ours is compared with."""
    from dify_client import ChatClient

    bot = serve(vendors.Dify())
    project.spec(
        bot.url,
        target={
            "api": "dify",
            "url": f"{bot.url}/v1/chat-messages",
            "api_key": "app-key",
            "stream": stream,
            "reply": {},
        },
    )
    project.cases({"turns": [{"question": "One"}, {"question": "Two"}]})
    assert project.run().code == 0
    ours = bot.requests[-1]
    client = ChatClient("app-key")
    client.base_url = f"{bot.url}/v1"
    mode = "streaming" if stream else "blocking"
    assert client.create_chat_message({}, "Two", ours.json["user"], mode, "c-1").text
    theirs = bot.requests[-1]
    assert ours.path == theirs.path
    assert ours.headers["authorization"] == theirs.headers["authorization"]
    assert ours.json == {key: value for key, value in theirs.json.items() if value is not None}
