"""A short secret that happens to be a word of a filter, or of a suite's or a check's name."""

from xml.etree import ElementTree

import pytest


@pytest.fixture
def spec(project, serve, monkeypatch):
    monkeypatch.setenv("BOT_KEY", "test")
    bot = serve(lambda request: "Your key is test.")
    project.cases({"id": "a", "question": "Hello", "tags": ["test"], "expect": {"contains_any": ["refund"]}})

    def write(*suites):
        suites = [{"fixtures": "cases.yml"} | suite for suite in suites]
        project.spec(bot.url, target={"headers": {"X-Key": "${BOT_KEY}"}}, suites=suites)

    return write


def test_the_suite_still_gates_and_is_reported(project, spec):
    spec({"name": "lenient", "thresholds": {"pass_rate": 0}}, {"name": "smoke-test"})
    outcome = project.run()
    assert outcome.code == 1, outcome.output
    assert outcome.summary["suites"]["smoke-test"]["counts"]["failed"] == 1
    assert len(ElementTree.fromstring(outcome.text("junit.xml")).findall(".//failure")) == 2
    assert outcome.case["turns"][0]["answer"] == "Your key is ***."


def test_the_suite_can_have_a_threshold(project, spec):
    spec({"name": "smoke-test", "thresholds": {"pass_rate": 0}})
    outcome = project.run()
    assert outcome.code == 0, outcome.output


def test_the_filtered_run_can_be_resumed(project, spec):
    spec({"name": "main"}, {"name": "smoke-test"})
    (project.run("--suite", "smoke-test").folder / "summary.json").unlink()  # As if the disk had been full.
    outcome = project.run("--suite", "smoke-test", "--resume")
    assert "1 case finished earlier" in outcome.output


def test_the_check_keeps_its_score(project, spec, monkeypatch):
    monkeypatch.setenv("BOT_KEY", "any")
    spec({"name": "main", "thresholds": {"pass_rate": 0}})
    metrics = project.run().summary["metrics"]
    assert list(metrics) == ["pass_rate", "contains_any", "latency_p50", "latency_p95", "error_rate"]
