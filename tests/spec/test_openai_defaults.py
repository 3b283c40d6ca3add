"""What users of the other tools have in their environment. Nothing here is sent to OpenAI."""

import jsonschema
import pytest

from evaluator.core.errors import InputError
from evaluator.core.secrets import Redactor
from evaluator.importers.report_settings import load_review_settings
from evaluator.spec.loader import load_spec
from evaluator.spec.model import Spec

ENV = {"OPENAI_API_KEY": "sk-from-the-env", "OPENAI_MODEL": "from-the-env"}
OWN = "https://api.openai.com/v1"


def spec(target, **top):
    return {"target": target, "suites": ["builtin:smoke"]} | top


def load(project, target, env=ENV, **top):
    return load_spec(project.write("chatbot-eval.yml", spec(target, **top)), env)


def test_openais_own_endpoint_takes_the_key_and_the_model(project):
    source = load(project, {"api": "openai"}, judge={})
    judges = source.spec.judge, load_review_settings(None, ENV, Redactor()).judge
    assert [(item.url, item.api_key, item.model) for item in (source.spec.target, *judges)] == [
        (url, *ENV.values()) for url in (f"{OWN}/chat/completions", OWN, OWN)
    ]
    assert "sk-from-the-env" in source.redact.secrets
    jsonschema.validate(spec({"api": "openai"}, judge={}), Spec.model_json_schema())


def test_the_spec_wins_and_the_key_alone_brings_no_judge(project):
    loaded = load(project, {"api": "openai", "url": f"{OWN}/x", "model": "mine", "api_key": "my-key"}).spec
    assert (loaded.target.model, loaded.target.api_key, loaded.judge) == ("mine", "my-key", None)


@pytest.mark.parametrize(
    "url",
    [
        "http://api.openai.com/v1",
        "https://api.openai.com.example.invalid/v1",
        "https://api.openai.com@example.invalid/v1",
        "https://example.invalid/https://api.openai.com/",
        "https://api.openai.com:8443/v1",
        "http://localhost:8000/v1",
    ],
)
def test_no_other_address_gets_them(project, url):
    judge = {"url": "${URL}", "model": "any"}
    loaded = load(project, {"api": "openai", "url": url}, ENV | {"URL": url}, judge=judge).spec
    assert (loaded.target.api_key, loaded.target.model, loaded.judge.api_key) == (None, None, None)


@pytest.mark.parametrize(
    ("target", "env", "message"),
    [
        ({"api_key": "for-another-server"}, ENV, "`target.url`: is missing"),
        ({}, ENV | {"OPENAI_BASE_URL": "http://localhost:1"}, "`target.url`: is missing"),
        ({}, {"OPENAI_MODEL": "any"}, "OPENAI_API_KEY is not set"),
    ],
)
def test_what_is_not_guessed(project, target, env, message):
    with pytest.raises(InputError, match=message):
        load(project, {"api": "openai"} | target, env)


@pytest.mark.parametrize(
    ("level", "lines", "answers"), [("DEBUG", 4, 4), ("info", 4, 0), ("chatty", 4, 0), ("WARNING", 0, 0)]
)
def test_log_level(project, shop, level, lines, answers):
    project.write(".env", f"LOG_LEVEL={level}")
    output = project.run().output
    assert output.count("/4] passed") == lines
    assert output.count("  Answer ") == answers
    assert "PASSED" in output
