"""The files that `init` writes, and those that it leaves alone."""

from pathlib import Path

import pytest
import yaml
from support.scaffold import ANSWER, KEY, SPEC, WORKFLOW, answer_to, git, lint_workflow

from evaluator.core.secrets import Redactor
from evaluator.scaffold.draft import Draft
from evaluator.scaffold.project import create_project
from evaluator.scaffold.variables import Variables


@pytest.mark.parametrize(
    ("sources", "shown"),
    [([{"title": "Shop", "text": ANSWER}], True), ([], True), ([{"title": "Shop"}], False)],
)
def test_the_base_install_shows_facts_and_faithfulness_and_passes(
    project, init, serve, no_extras, sources, shown
):
    init(serve(lambda request: {"answer": answer_to(request), "sources": sources}).url)
    feature = Path("features/chatbot.feature").read_text()
    assert '# And the response should state "' in feature
    assert ("# And the response should be evaluated with faithfulness" in feature) == shown
    assert project.run().code == 0


@pytest.mark.model
def test_the_step_for_faithfulness_works_as_shown(project, init, example_bot):
    init(f"{example_bot}/chat", "--question", "How long is the warranty?")
    feature, step = Path("features/chatbot.feature"), "And the response should be evaluated with faith"
    feature.write_text(feature.read_text().replace(f"# {step}", step))
    outcome = project.run()
    assert outcome.code == 0
    assert [check["status"] for check in outcome.checks if check["name"] == "faithfulness"] == ["passed"]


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


def test_a_dotenv_that_git_tracks_gets_no_secret(project, refusal, bot):
    git("init")
    git("add", project.write(".env", "OTHER=1\n"))
    assert ".env: is tracked by git" in refusal(bot.url, "-H", f"X-Api-Key: {KEY}")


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
    lint_workflow()


@pytest.mark.parametrize("content", [b"OTHER='open\n", "OTHER=1\n".encode("utf-16")], ids=["quote", "utf-16"])
def test_a_dotenv_that_would_not_give_the_secret_back_is_left_alone(project, refusal, bot, content):
    project.write(".env", content)
    assert "UTF-8" in refusal(bot.url, "-H", f"X-Api-Key: {KEY} #1")
