"""Converting the `config.json` of the EEA chatbot tests."""

import json

from dotenv import dotenv_values
from support.scaffold import KEY


def test_the_eea_settings_become_a_spec(project, init, bot, nowhere, monkeypatch, no_extras):
    settings = {"chatbot_base_url": nowhere, "browser": "firefox", "timeout": 90500}
    settings |= {"enable_llm_analysis": True, "llm_url": nowhere, "llm_model": "m", "llm_api_key": KEY}
    project.write("old/config.json", json.dumps(settings))
    project.write("old/fixtures/golden.json", '{"test_cases": [{"question": "Why?", "min_length": 1}]}')
    monkeypatch.setenv("CHATBOT_BASE_URL", bot.url)
    monkeypatch.setenv("BROWSER", "xdg-open")
    spec = init("old/config.json")
    _, questions = spec["suites"]
    assert questions["fixtures"] == "old/fixtures"
    assert questions["browser"]["engine"] == "firefox"
    assert spec["run"] == {"timeout": "90500ms"}
    assert spec["judge"]["api_key"] == "${LLM_API_KEY}"
    assert dotenv_values(".env") == {"LLM_API_KEY": KEY}
    assert [request.path for request in bot.requests] == ["/chatbot"]
    assert "chatbot-evaluator[browser]" in init.output


def test_bad_eea_settings_and_a_page_that_is_down_are_refused(project, refusal, nowhere):
    project.write("config.json", json.dumps({"chatbot_base_url": nowhere, "timeout": "soon"}, indent=2))
    assert "config.json: `timeout`" in refusal("config.json")
    project.write("config.json", json.dumps({"chatbot_base_url": nowhere}))
    assert f"Could not open {nowhere}/chatbot" in refusal("config.json", code=3)
