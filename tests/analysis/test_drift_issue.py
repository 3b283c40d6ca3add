"""The issue that the Action opens when a scheduled run finds drift."""

import pytest
from support.github import WORKFLOW, refuse

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def two_cases(project, shop):
    """With three or more, latency is compared too, and a busy machine would keep an issue open."""
    project.cases(*shop.cases[:2])


def test_the_issue_is_opened_once_updated_and_closed_on_recovery(project, shop, github, runner):
    project.spec(shop.url, thresholds={"pass_rate": 0.5})
    for _ in range(120):
        github.add_issue("visitor", body=None)
    runner.schedule(drift_issue="true")
    assert len(github.issues) == 120

    shop.answers["returns"] = "14 days"
    step = runner.schedule(drift_issue="true")
    ours = github.issues[120]
    assert step.code == 0
    assert ours["title"].startswith("Shop bot: ")
    assert "1 case broke" in ours["body"]
    assert "The answer says “14 days” instead of “30 days”" in ours["body"]

    copies = [{"user": {"login": "visitor"}}, {"pull_request": {}}]
    github.issues[:0] = [ours | {"number": number} | change for number, change in enumerate(copies)]
    step = runner.schedule(drift_issue="true")
    assert ours["state"] == "open"
    assert len(github.issues) == 123
    assert step.outputs["regressed"] == "false"
    assert "broke earlier" in ours["body"]
    assert "main / returns" in ours["body"]

    shop.answers["returns"] = "30 days"
    runner.step(github.start_run("workflow_dispatch", "experiment"), drift_issue="true")
    runner.step(github.start_run("push", "main"), drift_issue="true")
    assert ours["state"] == "open"
    runner.step(github.start_run("workflow_dispatch", "main"), drift_issue="true")
    assert [issue for issue in github.issues if issue["state"] == "closed"] == [ours]
    [(number, closing_comment)] = github.issue_comments
    assert number == ours["number"]
    assert "2 cases passed" in closing_comment


def test_a_case_that_never_passed_keeps_no_issue_open(project, shop, github, runner):
    project.spec(shop.url, regression="fail")
    shop.answers["shipping"] = "free"
    assert [runner.schedule(drift_issue="true").code for _ in range(2)] == [1, 0]
    assert [issue["state"] for issue in github.issues] == ["closed"]


def test_a_dead_bot_and_a_bad_spec_are_no_recovery(project, shop, nowhere, github, runner):
    project.spec(nowhere)
    runner.schedule()
    assert github.issues == []
    runner.schedule(drift_issue="true")
    project.spec(shop.url, treshold=1)
    runner.schedule(drift_issue="true")
    [issue] = github.issues
    assert issue["state"] == "open"
    assert issue["user"]["login"] == WORKFLOW
    assert "treshold" in issue["body"]


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (refuse(410, "Issues are disabled"), "Issues are disabled"),
        (refuse(403, "No"), "permissions: issues: write"),
    ],
)
def test_an_issue_that_cannot_be_opened_leaves_the_verdict(shop, github, runner, reply, words):
    github.intercept = lambda request: (
        reply if request.method == "POST" and "/issues" in request.path else None
    )
    shop.answers["returns"] = "14 days"
    step = runner.schedule(drift_issue="true")
    assert step.code == 1
    assert words in step.commands[-1]
