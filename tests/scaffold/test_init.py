"""`init` as its users meet it: two commands, and the files that the first one leaves."""

import json
import re
import shlex
import subprocess
from pathlib import Path
from urllib.parse import unquote_plus

import jsonschema
import pytest
import yaml
from click.testing import CliRunner
from dotenv import dotenv_values
from support.pages import html
from support.project import ROOT
from support.servers import Response, sse
from support.vendors import VENDORS, lines, named

from evaluator.cli.main import init as command
from evaluator.cli.main import main
from evaluator.core.secrets import Redactor
from evaluator.scaffold.draft import DEFAULT_QUESTION as QUESTION
from evaluator.scaffold.draft import Draft
from evaluator.scaffold.project import create_project
from evaluator.scaffold.variables import Variables

SAID = "We sell kettles."
KEY = "k3y-0f-the-shop-42"
SPEC, WORKFLOW = "chatbot-eval.yml", ".github/workflows/chatbot.yml"


@pytest.fixture
def init(project):
    """Runs the command, which must succeed. Returns the spec, and keeps the output."""

    def run(*arguments):
        outcome = project.cli("init", *arguments)
        assert outcome.code == 0, outcome.output
        run.output = outcome.output
        return yaml.safe_load((project.folder / SPEC).read_text(encoding="utf-8"))

    return run


@pytest.fixture
def refusal(project):
    """Runs the command, which must fail and change nothing. Returns its message."""

    def run(*arguments, code=2):
        before = contents(project)
        outcome = project.cli("init", *arguments)
        assert (outcome.code, contents(project)) == (code, before), outcome.output
        return " ".join(outcome.output.split())

    return run


def said(request):
    """The answer of a bot that hears, and remembers nothing."""
    name = re.search(r"Call me (\w+)", unquote_plus(request.target + request.body.decode()))
    return f"Good day, {name[1]}." if name else SAID


@pytest.fixture
def bot(serve):
    return serve(said)


@pytest.fixture
def no_extras(monkeypatch):
    monkeypatch.setattr("evaluator.core.extras.find_spec", lambda name: None)


def contents(project):
    paths = (path for path in project.folder.rglob("*") if ".git" not in path.parts)
    return {
        path.relative_to(project.folder).as_posix(): path.is_file() and path.read_bytes() for path in paths
    }


def curl(url, body, *flags):
    return shlex.join(["curl", url, *flags, "-d", json.dumps(body)])


def answers(outcome):
    assert outcome.code == 0, outcome.output
    return [turn["answer"] for case in outcome.cases.values() for turn in case["turns"]]


def git(*arguments):
    return subprocess.run(["git", *arguments], capture_output=True, text=True, check=True).stdout


def test_two_commands_give_a_passing_run_on_the_base_install(project, init, example_bot, no_extras):
    spec = init(f"{example_bot}/chat/stream")
    assert (spec["regression"], spec["target"]["stream"]) == ("fail", "sse")
    assert answers(project.run())[0].startswith("Sorry, I don't know about that.")
    line = (project.folder / SPEC).read_text().splitlines()[0]
    schema = json.loads((project.folder / line.removeprefix("# yaml-language-server: $schema=")).read_text())
    assert schema == json.loads(project.cli("schema").output)
    assert list(jsonschema.Draft202012Validator(schema).iter_errors(spec)) == []
    assert not (project.folder / ".env").exists()


@pytest.mark.parametrize("vendor", VENDORS)
def test_a_preset_is_known_by_its_address_and_asked_four_times(init, serve, vendor):
    api, path, make = VENDORS[vendor]
    server = serve(make())
    assert init(server.url + path)["target"] == {"url": server.url + path, "api": api}
    assert [request.path for request in server.requests].count(path) == 4
    assert f"heard {QUESTION}" in init.output


TURNS = [{"role": "user", "content": "Why?"}]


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


def text(body):
    return Response(body, headers={"content-type": "text/plain"})


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (
            lambda text: {"status": "ok", "message": "Request processed", "data": {"reply": text}},
            {"text": "$.data.reply"},
        ),
        (lambda text: {"message": QUESTION, "id": "a81f-22c0-77", "antwort": text}, {"text": "$.antwort"}),
        (
            lambda text: {"docs": [{"text": "A page."}], "output": text},
            {"text": "$.output", "sources": "$.docs[*]"},
        ),
        (lambda text: [{"text": text[:7]}, {"text": text[8:]}], {"text": "$[*].text"}),
        (
            lambda text: {"turns": [*TURNS, {"role": "assistant", "content": text}]},
            {"text": "$.turns[-1].content"},
        ),
        (text, None),
        (
            lambda text: sse(
                {"type": "status", "text": "Searching"},
                *({"type": "token", "text": piece} for piece in (text[:7], text[7:])),
                {"type": "done"},
            ),
            {"text": "$.text", "when": {"type": "token"}, "until": {"type": "done"}},
        ),
        (lambda text: sse(text[:7], text[7:], "[DONE]"), {"until": "[DONE]"}),
        (
            lambda text: named(
                {"type": "part", "v": text[:7]}, {"type": "part", "v": text[7:]}, {"type": "end"}
            ),
            {"text": "$.v", "until": {"event": "end"}},
        ),
        (
            lambda text: lines(
                {"response": text[:2]}, {"response": text[:7]}, {"response": text, "done": True}
            ),
            {"text": "$.response", "cumulative": True, "until": {"done": "true"}},
        ),
    ],
)
def test_the_answer_is_found_in_a_home_made_reply(init, serve, reply, expected):
    server = serve(lambda request: reply(said(request)))
    assert init(server.url)["target"].get("reply") == expected
    assert f"It answered: {SAID}\n" in init.output


FIND = {"name": "find", "args": {"order": 12}}


@pytest.mark.parametrize(
    ("frame", "events"),
    [
        (sse, [{"type": "tool_call"} | FIND, {"type": "tool_result", "name": "find", "text": "Found it."}]),
        (sse, [{"type": "tool_start", "data": FIND}, {"type": "tool_end", "data": FIND}]),
        (sse, [{"type": "step", "tool_calls": [{"function": FIND}]}, {"type": "source", "name": "faq"}]),
        (sse, [{"event": "function_call", "tool": "find", "input": {"order": 12}}]),
        (sse, [{"type": "tool", "status": status} | FIND for status in ("running", "ok")]),
        (lines, [{"tool_call": FIND}]),
        (lines, [{"tool": "find", "arguments": '{"order": 12}'}, {"tool": "find", "output": 3}]),
        (sse, [f"event: tool\ndata: {json.dumps(FIND)}", 'event: source\ndata: {"name": "faq"}']),
    ],
)
def test_tool_calls_are_found_in_a_stream(project, init, serve, frame, events):
    def respond(request):
        tokens = [{"type": "token", "text": piece} for piece in re.findall(r"\S+ ?", said(request))]
        reply = frame(*(event for event in events if isinstance(event, dict)), *tokens)
        reply.chunks = [
            *(f"{event}\n\n".encode() for event in events if isinstance(event, str)),
            *reply.chunks,
        ]
        return reply

    init(serve(respond).url)
    outcome = project.run()
    assert answers(outcome) == [SAID] * 3
    calls = [turn["tool_calls"] for case in outcome.cases.values() for turn in case["turns"]]
    assert calls == [[{"name": "find", "arguments": {"order": 12}}]] * 3


def test_a_presets_answer_that_is_cut_off_is_not_read_another_way(refusal, serve):
    server = serve(lambda request: {"choices": [{"message": {"content": SAID}, "finish_reason": "length"}]})
    assert "token limit" in refusal(f"{server.url}/v1/chat/completions", code=3)


def test_a_bot_that_passes_on_a_models_reply_keeps_the_body_that_it_accepted(init, serve):
    server = serve(
        lambda request: {"choices": [{"message": {"content": said(request)}, "finish_reason": "stop"}]}
    )
    target = init(f"{server.url}/api/chat")["target"]
    assert (target["body"]["message"], target["reply"]["text"]) == (
        "{{message}}",
        "$.choices[0].message.content",
    )


def test_an_id_that_the_bot_hands_out_goes_back_with_the_next_turn(project, init, serve):
    server = serve(lambda request: {"answer": f"On {request.json['q']}", "conversationId": "c-1"})
    init(curl(server.url, {"q": "Why?", "conversationId": None}))
    server.requests.clear()
    assert len(answers(project.run())) == 3
    assert [request.json.get("conversationId") for request in server.requests].count("c-1") == 1
    assert server.requests[-1].json == {"q": "Can you tell me more?", "conversationId": "c-1"}


@pytest.mark.parametrize(
    ("field", "complaint"),
    [
        ("frage", Response({"detail": [{"type": "missing", "loc": ["body", "frage"]}]}, 422)),
        ("userInput", Response({"error": "userInput is required"}, 400)),
        ("prompt", html("<html><h1>Internal Server Error</h1></html>", 500)),
    ],
)
def test_a_rejected_guess_is_mended(init, serve, field, complaint):
    server = serve(lambda request: said(request) if field in request.json else complaint)
    assert init(server.url)["target"]["body"][field] == "{{message}}"
    assert init.output.count("Asking again") == 1


@pytest.mark.parametrize(
    ("reply", "message", "requests"),
    [
        (Response({"error": "No"}, 400), "Give `init` a curl command that works", 2),
        (Response({"error": "No"}, 401), "-H 'Authorization: Bearer $TOKEN'", 1),
        (Response({"error": "model is required"}, 400), "with --model", 1),
        ({"status": "queued", "id": "a81f-22c0-77"}, "The reply holds no answer", 2),
        (Response('{"answer": "We sell'), "The reply holds no answer", 2),
        ({"message": QUESTION}, "The reply holds no answer", 2),
        ({"success": False, "message": "The index is down."}, "The index is down.", 2),
    ],
)
def test_no_spec_is_written_without_an_answer(refusal, serve, reply, message, requests):
    server = serve(lambda request: reply)
    assert message in refusal(server.url, code=3)
    assert len(server.requests) == requests


def test_an_unreachable_bot_gives_exit_code_3(refusal, nowhere):
    assert f"Nothing was written. Could not connect to {nowhere}" in refusal(nowhere, code=3)


@pytest.mark.parametrize("way", ["unquoted", "file", "stdin"])
def test_a_command_may_come_in_any_way(project, bot, way):
    line = curl(bot.url, {"query": "What's on?", "session": "abc", "history": TURNS}, "-H", "X-Shop: 7")
    project.write("ask.sh", f"#!/bin/sh\n{line}\n".encode("utf-16"))
    arguments = {"unquoted": shlex.split(line), "file": ["ask.sh"], "stdin": []}[way]
    result = CliRunner().invoke(main, ["init", "--dir", "evals", *arguments], input=line)
    assert "Next: chatbot-eval run evals\n" in result.output
    target = yaml.safe_load((project.folder / "evals" / SPEC).read_text())["target"]
    assert target["body"] == {"query": "{{message}}", "session": "{{session_id}}", "history": "{{history}}"}
    request = bot.requests[0]
    assert (request.json["query"], request.headers["x-shop"]) == ("What's on?", "7")


def test_secrets_go_only_into_dotenv(project, init, serve, monkeypatch):
    secrets = {"BOT_TOKEN": KEY, "BOT_KEY": "in-the-query", "BOT_PASSWORD": "it's #1 $\\"}
    secrets["BOT_COOKIE"] = "sid=in-the-cookie"
    server = serve(lambda request: f"{said(request)} {request.headers['authorization']} in-the-cookie.")
    git("init", "--initial-branch", "trunk")
    project.write(".env", "OTHER=1")
    monkeypatch.setenv("SHOP", "of-the-environment")
    body = {"message": "Why?", "password": secrets["BOT_PASSWORD"]}
    flags = [
        "-b",
        "_ga=1; sid=in-the-cookie",
        "-H",
        "Origin: https://shop.example",
        "-H",
        "sec-fetch-mode: cors",
    ]
    line = curl(f"{server.url}/?key=in-the-query", body, *flags)
    target = init(f'{line} -H "Authorization: Bearer ${{UNSET:-{KEY}}}" -H "X-Shop: $SHOP"')["target"]
    assert list(target["headers"]) == ["Cookie", "Authorization", "X-Shop"]
    assert dotenv_values(".env", interpolate=False) == {"OTHER": "1"} | secrets
    assert ((project.folder / ".env").stat().st_mode & 0o777, git("check-ignore", ".env")) == (
        0o600,
        ".env\n",
    )
    written = "".join(data.decode() for name, data in contents(project).items() if data and name != ".env")
    hidden = [KEY, "in-the-", "s #1", "of-the-environment"]
    assert [secret for secret in hidden if secret in written + init.output] == []
    assert project.run().code == 0
    last = server.requests[-1]
    assert (last.query, last.json["password"]) == ({"key": "in-the-query"}, secrets["BOT_PASSWORD"])
    assert (last.headers["authorization"], last.headers["cookie"]) == (f"Bearer {KEY}", "sid=in-the-cookie")
    workflow = yaml.safe_load((project.folder / WORKFLOW).read_text())
    assert workflow[True]["push"] == {"branches": ["trunk"]}
    assert workflow["jobs"]["evaluate"]["steps"][-1]["env"] == {
        name: f"${{{{ secrets.{name} }}}}" for name in [*secrets, "SHOP"]
    }
    linted = subprocess.run(["actionlint", WORKFLOW], capture_output=True, text=True, check=False)
    assert (linted.returncode, linted.stdout) == (0, "")


RANDOM = "q7Zt4Lm9Xw2Rb8Kd5Hn3"


@pytest.mark.parametrize(
    ("tail", "written"),
    [
        (f"/hook/{RANDOM}/chat", "/hook/${BOT_URL_KEY}/chat"),
        ("/hook/3f2b8c1e-52d7-4c55-9a39-7f1d2c8e4b60", "/hook/${BOT_URL_KEY}"),
        (f"/chat?v=2&code={RANDOM}%3D", "/chat?v=2&code=${BOT_CODE_SECRET}"),
        (f"/chat?{RANDOM}", "/chat?${BOT_URL_KEY}"),
        (f"/chat#{RANDOM}", "/chat"),
        ("/gpt-4o-mini/chat?api-version=2024-10-21", "/gpt-4o-mini/chat?api-version=2024-10-21"),
    ],
)
def test_a_key_in_the_address_becomes_a_variable(project, init, bot, tail, written):
    assert init(bot.url + tail)["target"]["url"] == bot.url + written
    assert project.run().code == 0
    assert bot.requests[-1].target == tail.partition("#")[0]
    files = "".join(str(data) for name, data in contents(project).items() if name != ".env")
    assert not re.search(f"{RANDOM}|3f2b8c1e", files + init.output)


def test_a_key_in_the_host_becomes_a_variable(project, init, bot):
    """The bot stands in as the proxy, so that no name is looked up."""
    spec = init(curl(f"http://{RANDOM}.bot.test/chat", {"q": "Why?"}, "--proxy", bot.url))
    assert spec["target"]["url"] == "http://${BOT_URL_KEY}.bot.test/chat"
    assert dotenv_values(".env") == {"BOT_URL_KEY": RANDOM}
    assert RANDOM.lower() not in init.output.lower()


def test_a_refusal_shows_no_key_of_the_address(refusal, nowhere, monkeypatch):
    monkeypatch.setenv("BOT_URL", f"{nowhere}/{RANDOM}")
    assert RANDOM not in refusal(f"{nowhere}/{RANDOM}", code=3) + refusal("$BOT_URL", code=3)
    assert RANDOM not in refusal(f"bot.test/{RANDOM}")


def test_a_refusal_shows_no_secret(refusal, serve):
    server = serve(lambda request: Response({"error": f"{request.headers['x-api-key']} is wrong"}, 401))
    assert "*** is wrong" in refusal(server.url, "-H", f"X-Api-Key: {KEY}", code=3)


def test_a_dotenv_that_git_tracks_gets_no_secret(project, refusal, bot):
    git("init")
    git("add", project.write(".env", "OTHER=1\n"))
    assert ".env: is tracked by git" in refusal(bot.url, "-H", f"X-Api-Key: {KEY}")


def test_questions_and_answers_stay_text(project, init, serve):
    question = 'Is "${HOME}" {{here}} <b>\\n?\n"""\n# Scenario: no'
    answer = "[red]<< 1 >>\x1b[2J\n  Scenario: planted\u2028 Then ${HOME}"
    server = serve(lambda request: answer if request.message == question else said(request))
    init(curl(server.url, {"message": question}))
    assert server.messages[0] == question
    server.requests.clear()
    assert "It answered: [red]<< 1 >> Scenario: planted Then ${HOME}\n" in init.output
    assert project.run().statuses == ["passed", "passed"]
    assert server.messages.count(question) == 2


def test_nothing_is_overwritten(project, init, refusal, bot):
    git("init")
    project.write(WORKFLOW, "name: Ours\n")
    project.write("features/other.feature", "Feature: Another tool's\n")
    assert init(bot.url)["suites"] == [{"name": "first", "gherkin": "chatbot-features/"}]
    assert f"Kept {WORKFLOW}" in init.output
    assert (project.folder / WORKFLOW).read_text() == "name: Ours\n"
    bot.requests.clear()
    assert f"{SPEC}: already exists" in refusal(bot.url)
    assert bot.requests == []


def test_a_spec_in_a_folder_has_its_workflow_at_the_root(project, bot):
    git("init")
    assert project.cli("init", "--dir", "evals", bot.url).code == 0
    workflow = yaml.safe_load((project.folder / WORKFLOW).read_text())
    assert workflow["jobs"]["evaluate"]["steps"][-1]["with"] == {"spec": f"evals/{SPEC}"}


def test_a_file_that_cannot_be_written_takes_the_others_back(project, refusal, bot):
    project.write(".github", "in the way")
    assert f"{WORKFLOW}: cannot be written" in refusal(bot.url, "-H", f"X-Api-Key: {KEY}")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("", "holds no curl command"),
        ("missing.json", "missing.json: is not a file"),
        ("ftp://127.0.0.1/", "is not a web address"),
        ("http://\ufffd", "The address is malformed"),
        ("http://[", "The address is malformed"),
        ('curl URL -d \'{"a": "x y", "b": "y z"}\'', "--question"),
        ('curl URL -d \'{"q": "Why?", "lang": "{{lang}}"}\'', "holds {{lang}}"),
        ('curl URL -H "X-Api-Key: $NOT_SET_KEY" -d q=Why', "NOT_SET_KEY is not set"),
        ('curl URL -d "q=$(touch ran)"', "`init` runs nothing"),
        ('{"name": "a package"}', "is not a config.json of the EEA"),
    ],
)
def test_bad_input_sends_nothing(refusal, bot, source, message):
    assert message in refusal(source.replace("URL", bot.url))
    assert bot.requests == []


def test_a_chat_page_gives_a_browser_suite(project, init, example_bot, monkeypatch):
    monkeypatch.setattr("evaluator.scaffold.pages.SETTLE_SECONDS", 0.3)
    [suite] = init(f"{example_bot}/#/chat/{RANDOM}")["suites"]
    selectors = {"input": "#message", "send": "#send", "message": ".assistant"}
    assert suite["browser"] == {"url": example_bot + "/#/chat/${BOT_URL_KEY}", "selectors": selectors}

    lines = (project.folder / SPEC).read_text(encoding="utf-8").splitlines(keepends=True)
    offered = ("  # - name", "  #   ")
    project.write(SPEC, "".join(line.replace("# ", "", line.startswith(offered)) for line in lines))
    project.write("faq.csv", "question,must_contain\nHow long do I have to return a product?,30 days\n")
    assert "faq (fixtures" in project.cli("validate").output


def test_a_chat_page_needs_the_extra(refusal, example_bot, no_extras):
    assert "chatbot-evaluator[browser]" in refusal(example_bot)


EEA_PAGE = """<!doctype html><div id=log></div><form>
<div class=textarea-wrapper><textarea id=box></textarea></div>
<div class=chat-right-actions><button aria-label=Send>Send</button></div></form>
<script>
  box.form.onsubmit = async event => {
    event.preventDefault();
    box.disabled = true;
    await new Promise(done => setTimeout(done, 300));
    const reply = await (await fetch("/ask", { method: "POST", body: box.value })).json();
    log.innerHTML += `<div class=comment><i class="circle assistant"></i>
      <div class=answer-tab><p class=answer-content>${reply.answer}</p></div></div>`;
    box.disabled = false;
  };
</script>"""


def test_a_page_that_only_apologises_is_refused(refusal, serve):
    server = serve(lambda request: "Sorry, try later." if request.path == "/ask" else html(EEA_PAGE))
    assert "do not depend on the question" in refusal(server.url, code=3)


def test_the_page_of_the_eea_settings_is_asked(project, init, serve):
    server = serve(lambda request: SAID if request.method == "POST" else html(EEA_PAGE))
    project.write("config.json", json.dumps({"chatbot_base_url": server.url, "chatbot_path": "/en/chat"}))
    [suite] = init("config.json")["suites"]
    assert suite["browser"]["url"] == f"${{CHATBOT_BASE_URL:-{server.url}}}${{CHATBOT_PATH:-/en/chat}}"
    assert f"It answered: {SAID}" in init.output
    assert [request.body.decode() for request in server.requests if request.body] == [QUESTION]


def test_the_eea_settings_become_a_spec(project, init, bot, nowhere, monkeypatch, no_extras):
    settings = {"chatbot_base_url": nowhere, "browser": "firefox", "timeout": 90500}
    settings |= {"enable_llm_analysis": True, "llm_url": nowhere, "llm_model": "m", "llm_api_key": KEY}
    project.write("old/config.json", json.dumps(settings))
    project.write("old/fixtures/golden.json", '{"test_cases": [{"question": "Why?", "min_length": 1}]}')
    monkeypatch.setenv("CHATBOT_BASE_URL", bot.url)
    monkeypatch.setenv("BROWSER", "xdg-open")
    spec = init("old/config.json")
    _, questions = spec["suites"]
    assert (questions["fixtures"], questions["browser"]["engine"]) == ("old/fixtures", "firefox")
    assert (spec["run"], spec["judge"]["api_key"]) == ({"timeout": "90500ms"}, "${LLM_API_KEY}")
    assert dotenv_values(".env") == {"LLM_API_KEY": KEY}
    assert [request.path for request in bot.requests] == ["/chatbot"]
    assert "chatbot-evaluator[browser]" in init.output


def test_bad_eea_settings_and_a_page_that_is_down_are_refused(project, refusal, nowhere):
    project.write("config.json", json.dumps({"chatbot_base_url": nowhere, "timeout": "soon"}, indent=2))
    assert "config.json: `timeout`" in refusal("config.json")
    project.write("config.json", json.dumps({"chatbot_base_url": nowhere}))
    assert f"Could not open {nowhere}/chatbot" in refusal("config.json", code=3)


def test_the_manual_names_every_flag():
    manual = (ROOT / "docs/init.md").read_text(encoding="utf-8")
    flags = [flag for option in command.params for flag in option.opts if flag.startswith("-")]
    assert [flag for flag in flags if f"`{flag}`" not in manual] == []


def test_a_reply_whose_keys_are_not_ascii(project, serve, init):
    init(serve(lambda request: {"数据": {"内容": said(request)}}).url)
    assert project.run().code == 0


@pytest.mark.parametrize("url", ["https://bot.example.com/chat", "https://localhost.example.com/chat"])
def test_a_fixed_remote_address_gets_a_nightly_workflow_and_no_check_on_pull_requests(project, url):
    git("init")
    draft = Draft(target={"url": url, "reply": {"text": "$.answer"}})
    create_project(draft, Path("evals"), Variables({}, Redactor()), lambda line: None)
    workflow = yaml.safe_load((project.folder / WORKFLOW).read_text())
    assert workflow[True].keys() == {"schedule", "workflow_dispatch", "push"}
    assert workflow[True]["push"]["paths"][:2] == [f"evals/{SPEC}", "evals/features/**"]
    job = workflow["jobs"]["evaluate"]
    assert job["steps"][-1]["with"] == {"spec": f"evals/{SPEC}", "drift-issue": True}
    assert job["permissions"]["issues"] == "write"
    linted = subprocess.run(["actionlint", WORKFLOW], capture_output=True, text=True, check=False)
    assert (linted.returncode, linted.stdout) == (0, "")
