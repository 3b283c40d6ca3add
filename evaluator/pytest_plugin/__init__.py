"""The flags of the pytest plugin. pytest imports this in every run, so it imports nothing else."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("chatbot-eval")
    group.addoption(
        "--chatbot-eval", metavar="SPEC", help="Add a test for each case of SPEC, and its verdict."
    )
    group.addoption("--chatbot-eval-baseline", metavar="RUN", help="The earlier run to compare with.")
    group.addoption("--chatbot-eval-output", metavar="DIR", help="Default: a new folder in reports/.")
    group.addoption(
        "--chatbot-eval-warm-up", action="store_true", help="Ask each case until it has the gate's history."
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("chatbot_eval") is not None:
        from evaluator.pytest_plugin.tests import SpecTests

        config.pluginmanager.register(SpecTests(config))
