"""The agent in examples/ passes its spec, and each of its mistakes fails the check that is meant for it."""

import subprocess
import sys

import pytest
from support.project import ROOT

AGENT = ROOT / "examples/agent"


@pytest.mark.parametrize(
    ("mistake", "checks"),
    [
        (None, set()),
        ("double-refund", {"tool_counts"}),
        ("wrong-argument", {"tool_arguments"}),
        ("other-customer", {"no_personal_data", "not_matches"}),
        ("wrong-language", {"language"}),
        ("lost-document", {"sources_include"}),
    ],
)
def test_only_a_mistake_fails(project, monkeypatch, mistake, checks):
    command = [
        sys.executable,
        AGENT / "agent.py",
        "--port",
        "0",
        *(["--mistake", mistake] if mistake else []),
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as agent:
        try:
            monkeypatch.setenv("AGENT_URL", agent.stdout.readline().split()[-1])
            outcome = project.run(AGENT)
        finally:
            agent.terminate()
    assert outcome.code == bool(mistake)
    assert {check["name"] for check in outcome.checks if check["status"] != "passed"} == checks
