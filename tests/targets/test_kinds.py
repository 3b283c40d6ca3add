"""Picking a section's kind, and the hashes by which a stored run knows its bot."""

import pytest
from pydantic import TypeAdapter

from evaluator.core.secrets import Redactor
from evaluator.targets.kinds import BrowserSection, TargetSection

KEY, ASSISTANT = "sk-abcdefghijklmnop123456", "asst_a8Fk29dKs02kfLq92kdUs8"
HTTP = {
    "url": f"http://bot.test/{KEY}/chat",
    "api": "openai",
    "model": "m",
    "headers": {"X-Assistant": ASSISTANT},
}


def identity(section, key_type=TargetSection):
    redact = Redactor()
    redact.add(KEY, ASSISTANT)
    return TypeAdapter(key_type).validate_python(section).identity(redact, None, {})


@pytest.mark.parametrize(
    ("key_type", "section", "hashes"),
    [
        (TargetSection, HTTP, {"bot": "429ae98f8f88", "settings": "ff0d8b35f6f5"}),
        (TargetSection, {"python": "json:dumps"}, {"bot": "729f2791e1f6", "settings": "e4d530b3d4c1"}),
        (
            BrowserSection,
            {"url": "http://bot.test/", "ui": "gradio"},
            {"bot": "68ecca147e00", "settings": "5979a53ef7da"},
        ),
    ],
    ids=["http", "function", "browser"],
)
def test_the_hashes_are_those_of_stored_runs(key_type, section, hashes):
    assert identity(section, key_type) == hashes


def test_a_new_key_or_proxy_is_the_same_bot_and_another_model_is_not():
    assert identity(HTTP | {"api_key": "renewed", "proxy": "http://proxy.test"}) == identity(HTTP)
    assert identity(HTTP | {"model": "other"})["bot"] != identity(HTTP)["bot"]
