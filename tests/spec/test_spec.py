"""The spec: what is refused, how the refusal reads, and what is read as typed."""

import json

import jsonschema
import pytest
import yaml
from support.project import ROOT

from evaluator.spec.loader import load_spec

GOOD = """\
version: 1
target:
  url: URL
  reply: {text: $.answer}
suites:
  - name: faq
    fixtures: cases.yml
"""


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("suites:", "suits:", 5, ["`suits`", "Did you mean `suites`?"]),
        ("    fixtures:", "    fixture:", 7, ["`suites[0].fixture`", "Did you mean `fixtures`?"]),
        ("version: 1", "version: 2", 1, ["`version`", "upgrade"]),
        ("version: 1", "version: 1\nversion: 1", 2, ["already given on line 1"]),
        ("URL", "localhost:80", 3, ["`target.url`", "http://localhost:8000/chat"]),
        ("  url: URL\n", "", 2, ["`target.url`", "is missing"]),
        ("URL", "${NO_SUCH_VARIABLE}", 3, ["NO_SUCH_VARIABLE is not set", ".env"]),
        ("$.answer", "answer", 4, ["`target.reply.text`", "$.answer"]),
        ("  reply:", "\treply:", 4, ["spaces, not tabs"]),
        ("$.answer}", "$.answer", 4, ["not valid YAML"]),
        ("  reply:", "  body: {q: {{message}}}\n  reply:", 4, ['"{{message}}"']),
        ("  reply:", "  body: {q: hello}\n  reply:", 2, ["never sends the question"]),
        ("  reply:", "  stream: grpc\n  reply:", 4, ["`target.stream`", "sse, ndjson or text"]),
        ("cases.yml", "case.yml", 7, ["no file matches", "Did you mean `cases.yml`?"]),
        ("cases.yml", "cases.yml\n    gherkin: features", 6, ["exactly one"]),
        ("cases.yml", "cases.yml\n  - {name: faq, fixtures: cases.yml}", 8, ["another suite is called"]),
        ("cases.yml", "cases.yml\n    skip_checks: [corectness]", 8, ["Did you mean `correctness`?"]),
        ("cases.yml", "cases.yml\n    expect: {contains_any: []}", 8, ["would check nothing"]),
        ("cases.yml", "cases.yml\n    expect: {matches: '('}", 8, ["not a regular expression"]),
        ("cases.yml", "cases.yml\nthresholds: {pass_rate: 90}", 8, ["0.8 or 80%"]),
        ("cases.yml", "cases.yml\nthresholds: {pass_rate: .nan}", 8, ["between 0 and 1"]),
        ("cases.yml", "cases.yml\nthresholds: {correctness: 0.8}", 8, ["no case runs that check"]),
        ("cases.yml", "cases.yml\nrun: {concurrency: 0}", 8, ["`run.concurrency`", "at least 1"]),
        ("cases.yml", "cases.yml\nrun: {timeout: soon}", 8, ["`run.timeout`", "30s"]),
        ("cases.yml", "cases.yml\nregression: yes", 8, ["'fail', 'warn' or 'off'"]),
        ("version: 1", "name: !!python/object:os.system x", 1, ["YAML tag"]),
    ],
)
def test_a_bad_spec_names_file_line_and_remedy(project, echo, old, new, line, words):
    project.cases({"question": "Hi"})
    project.write("chatbot-eval.yml", GOOD.replace(old, new).replace("URL", echo.url))
    output = project.refusal()
    assert f"chatbot-eval.yml:{line}:" in output
    for word in words:
        assert word in output
    assert echo.requests == []
    assert project.cli("validate").code == 2


@pytest.mark.parametrize(
    "content", [b"", b"- a list", b"words", b"\x89PNG\r\n\x1a\n\x00\x00", b"a: " + b"[" * 3000]
)
def test_a_file_that_is_no_spec_is_refused(project, content):
    project.write("chatbot-eval.yml", content)
    assert "error: chatbot-eval.yml" in project.refusal()


def test_a_missing_spec_is_refused(project):
    assert "other.yml: there is no such spec. Write one with `chatbot-eval init" in project.refusal(
        "other.yml"
    )


def test_aliases_cannot_expand_without_bound(project):
    levels = [f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]" for n in range(1, 12)]
    project.write("chatbot-eval.yml", "\n".join(["k0: &k0 text", *levels]))
    assert "expand to too much" in project.refusal()


def test_variables_come_from_the_environment_then_dotenv_then_the_default(project, echo, monkeypatch):
    monkeypatch.setenv("FIRST", "shell")
    monkeypatch.setenv("THIRD", "")
    project.write(".env", "FIRST=file\nSECOND=file")
    body = {"message": "{{message}}", "got": "${FIRST} ${SECOND} ${THIRD:-default} $${FIRST}"}
    project.spec(echo.url, target={"body": body})
    project.cases({"question": "${FIRST}"})
    assert project.run().code == 0
    assert echo.requests[0].json == {"message": "${FIRST}", "got": "shell file default ${FIRST}"}


def test_a_variable_cannot_add_keys_to_the_spec(project, echo, monkeypatch):
    monkeypatch.setenv("BOT_NAME", "Bot\nregression: off")
    project.spec(echo.url, name="${BOT_NAME}")
    project.cases({"question": "Hi"})
    start = project.run().events[0]
    assert (start["name"], start["regression"]) == ("Bot\nregression: off", "warn")


def test_paths_are_relative_to_the_spec(project, echo):
    project.write("evals/bot.yml", GOOD.replace("URL", echo.url) + "regression: off\n")
    project.write("evals/cases.yml", "- {question: Hi, equals: Hi}")
    assert project.run("evals/bot.yml").code == 0
    assert project.run("-c", "evals/bot.yml").events[0]["regression"] == "off"


def test_validate_lists_the_suites_and_sends_nothing(project, echo):
    project.spec(echo.url)
    project.cases({"question": "Hi", "expect": {"min_length": 2}})
    outcome = project.cli("validate")
    assert outcome.code == 0
    assert "main (fixtures): 1 case; checks: min_length" in outcome.output
    assert echo.requests == []


def test_a_missing_extra_is_named_before_any_request(project, echo, monkeypatch):
    monkeypatch.setattr("evaluator.core.extras.find_spec", lambda module: None)
    project.spec(echo.url)
    project.cases({"question": "Hi", "reference": "Hello"})
    monkeypatch.setattr("sys.platform", "linux")
    assert '/whl/cpu && pip install "chatbot-evaluator[local]"' in project.refusal()
    assert echo.requests == []


@pytest.mark.parametrize(
    ("flags", "example", "bad"),
    [
        ([], "chatbot-eval.yml", {"suites": [{"name": "a", "expect": {"contains_some": ["x"]}}]}),
        (["--fixtures"], "streaming.yml", {"cases": [{"question": "a", "expect": {"contains_some": ["x"]}}]}),
    ],
)
def test_the_schema_accepts_the_example_and_rejects_an_unknown_check(project, flags, example, bad):
    schema = json.loads(project.cli("schema", *flags).output)
    jsonschema.validate(yaml.safe_load((ROOT / "examples" / example).read_text()), schema)
    with pytest.raises(jsonschema.ValidationError, match="contains_some"):
        jsonschema.validate(bad, schema)


def test_the_schema_explains_keys_own_inherited_and_generated(project):
    kinds = json.loads(project.cli("schema", "--fixtures").output)["$defs"]
    keys = kinds["FixtureCase"]["properties"]
    assert keys["priority"]["description"].startswith("Also a tag.")
    assert keys["question"]["description"] == "What is sent to the bot."
    assert kinds["Expect"]["properties"]["min_length"]["description"]


def test_a_password_in_any_address_is_a_secret(project):
    def address(password):
        return f"http://user:{password}@localhost/"

    project.spec(
        address("of-the-bot"),
        target={"setup": {"url": address("of-the-setup")}},
        suite={"browser": {"url": address("of-the-page"), "ui": "gradio"}},
        judge={"url": address("of-the-judge"), "model": "m"},
    )
    assert load_spec(project.folder, {}).redact.secrets >= {
        f"of-the-{owner}" for owner in ("bot", "setup", "page", "judge")
    }
