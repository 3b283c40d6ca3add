"""entrypoint.py as a subprocess, against the stand-in for GitHub."""

import os
import random

import httpx
import pytest
import yaml
from github import FORK_ID, TOKEN, WORKFLOW, GitHub, Runner, refuse, runtime_token
from project import FILES, ROOT
from servers import Response

from evaluator.github import artifacts
from evaluator.github.context import DEFAULTS, OUTPUTS, Job


@pytest.fixture
def github(serve):
    return GitHub(serve)


@pytest.fixture
def runner(github, project, tmp_path_factory):
    return Runner(github, project.folder, tmp_path_factory.mktemp("runner"))


def test_a_pull_request_that_breaks_a_case_is_told_so_and_fails(project, shop, github, runner):
    project.spec(shop.url, regression="fail")
    project.write("chatbot-eval-results/notes.txt", "not the run's")
    first = runner.push()
    assert (first.code, first.outputs["verdict"], github.comments) == (0, "passed", [])
    assert "main has no \\`chatbot-eval\\` artifact yet" in first.job_summary

    shop.answers["returns"] = "14 days"
    step = runner.pull_request()
    artifact = github.artifacts[-1]
    run = artifact["workflow_run"]
    assert step.code == 1
    assert step.outputs == {
        "verdict": "failed",
        "pass-rate": "0.75",
        "regressed": "true",
        "summary": "chatbot-eval-results/summary.json",
        "artifact-url": f"https://github.example/shop/bot/actions/runs/{run['id']}/artifacts/{artifact['id']}",
    }
    assert github.files(artifact) == {name: (step.folder / name).read_bytes() for name in FILES}
    [comment] = [one["body"] for one in github.comments]
    for expected in (
        "### ❌ Shop bot: 1 case broke",
        "| Score | main | This PR | Change |",
        "| Pass rate | 100% | 75% | 🔻 −25 pts |",
        "main said: `30 days`",
        "Now: `14 days`",
        step.outputs["artifact-url"],
        f"Commit `{run['head_sha'][:7]}`",
    ):
        assert expected in comment
        assert expected in step.job_summary
    assert step.commands[1].startswith("::error file=cases.yml,line=2::main/returns passed on main")

    shop.answers["returns"] = "30 days"
    assert runner.pull_request().code == 0
    [comment] = github.comments
    assert "### ✅ Shop bot: all 4 cases passed" in comment["body"]


def test_our_comment_is_found_on_a_later_page_and_a_copy_of_it_is_left_alone(shop, github, runner):
    for number in range(130):
        github.add_comment(f"Remark {number}", "visitor")
    runner.pull_request()
    ours = github.comments[-1]
    copy = dict(github.add_comment(ours["body"], "visitor"))
    shop.answers["hours"] = "never"
    runner.pull_request()
    assert (len(github.comments), github.comments[-1]) == (132, copy)
    assert "1 of 4 cases did not pass" in ours["body"]


def test_two_specs_keep_their_own_comments_and_artifacts(project, shop, github, runner):
    project.write("other.yml", (project.folder / "chatbot-eval.yml").read_text())
    run = github.start_run("pull_request", "feature")
    runner.step(run)
    runner.step(run, spec="other.yml", output_dir="other")
    assert [one["user"]["login"] for one in github.comments] == [WORKFLOW] * 2
    assert len({artifact["name"] for artifact in github.artifacts}) == 2


def test_only_the_base_branchs_own_whole_run_is_a_baseline(project, shop, github, runner):
    runner.push()
    wanted = github.artifacts[0]["workflow_run"]["id"]
    shop.answers["returns"] = "14 days"
    runner.step(github.start_run("pull_request", "main", FORK_ID))
    runner.step(github.start_run("pull_request", "main"))
    runner.step(github.start_run("push", "other"))
    runner.push()
    github.artifacts[-1]["expired"] = True
    project.cases(shop.cases[0] | {"tags": ["quick"]}, *shop.cases[1:])
    runner.push(tags="quick")
    github.add_artifact(github.start_run("push", "main"), "chatbot-eval", b"not a zip")
    for _ in range(150):
        github.add_artifact(github.start_run("pull_request", "busy"), "chatbot-eval", b"")
    random.Random(1).shuffle(github.artifacts)
    summary = runner.pull_request().summary
    assert (summary["baseline"]["source"], summary["regressions"]) == (
        f"run {wanted} of main",
        ["main/returns"],
    )


def test_the_base_commits_run_is_preferred_and_a_failed_run_is_a_baseline_too(shop, github, runner):
    runner.push()
    shop.answers["returns"] = "14 days"
    assert runner.push().code == 1
    assert runner.pull_request().summary["changes"]["still_failing"] == ["main/returns"]
    older = github.artifacts[0]["workflow_run"]["head_sha"]
    assert runner.pull_request(base_sha=older).summary["regressions"] == ["main/returns"]


def test_the_baseline_and_the_comment_can_be_chosen(project, shop, github, runner):
    project.run(into="golden")
    shop.answers["returns"] = "14 days"
    assert runner.pull_request(baseline="golden", comment="false").outputs["regressed"] == "true"
    assert runner.pull_request(baseline="none", comment="false").outputs["regressed"] == "false"
    assert all(request.path.startswith("/twirp/") for request in github.api.requests)


@pytest.mark.parametrize(
    ("repository", "advice"),
    [(1, "permissions: pull-requests: write"), (FORK_ID, "A fork's token is read-only")],
)
def test_a_read_only_token_leaves_the_verdict_and_the_summary(shop, github, runner, repository, advice):
    def read_only(request):
        writes = request.method != "GET" and "/issues/" in request.path
        return refuse(403, "Resource not accessible by integration") if writes else None

    github.meddle = read_only
    step = runner.step(github.start_run("pull_request", "feature", repository))
    [warning] = step.commands
    assert (step.code, len(github.artifacts)) == (0, 1)
    assert warning.startswith("::warning::The comment was not posted") and advice in warning
    assert "all 4 cases passed" in step.job_summary


@pytest.mark.parametrize(
    "reply", [Response(status=503), Response("<html>", headers={"content-type": "text/html"}), Response([])]
)
def test_trouble_at_github_never_changes_the_verdict(shop, github, runner, reply):
    github.meddle = lambda request: reply
    shop.answers["returns"] = "14 days"
    step = runner.pull_request()
    assert (step.code, step.outputs["verdict"], step.outputs["artifact-url"]) == (1, "failed", "")
    assert "::warning::The baseline could not be fetched" in step.output
    assert "::warning::The artifact was not uploaded" in step.output
    assert "Traceback" not in step.output


def test_throttling_is_waited_out(shop, github, runner):
    seen = set()

    def throttle_once(request):
        if (key := (request.method, request.path)) in seen:
            return None
        seen.add(key)
        return refuse(403, "You have exceeded a secondary rate limit", **{"retry-after": "0"})

    github.meddle = throttle_once
    step = runner.pull_request()
    assert (step.commands, len(github.comments), len(github.artifacts)) == ([], 1, 1)


def test_a_rerun_replaces_its_artifact(shop, github, runner):
    run = github.start_run("push", "main")
    runner.step(run)
    shop.answers["returns"] = "14 days"
    runner.step(run)
    [artifact] = github.artifacts
    assert b"14 days" in github.files(artifact)["results.jsonl"]


def test_a_large_artifact_goes_up_in_blocks(github, tmp_path):
    run = github.start_run("push", "main")
    content = random.Random(1).randbytes(artifacts.BLOCK_BYTES + 1000)
    (tmp_path / "large").write_bytes(content)
    job = Job.read({"ACTIONS_RESULTS_URL": github.api.url, "ACTIONS_RUNTIME_TOKEN": runtime_token(run["id"])})
    with httpx.Client() as client:
        artifacts.upload(client, job, "large", tmp_path, [tmp_path / "large"])
    assert github.files(github.artifacts[0]) == {"large": content}
    assert [request.query["comp"] for request in github.storage.requests] == ["block", "block", "blocklist"]


def test_a_dead_bot_is_published_and_exits_3(project, shop, nowhere, github, runner):
    project.spec(nowhere)
    step = runner.pull_request()
    assert (step.code, step.outputs["verdict"], len(github.artifacts)) == (3, "error", 1)
    assert "4 of 4 cases could not be evaluated" in github.comments[0]["body"]


def test_a_bad_spec_exits_2_and_replaces_an_earlier_pass(project, shop, github, runner):
    runner.pull_request()
    project.spec(shop.url, treshold=1)
    step = runner.pull_request()
    [comment] = github.comments
    assert (step.code, step.outputs["verdict"]) == (2, "error")
    assert "could not be run" in comment["body"] and "✅" not in comment["body"]
    assert step.commands[0].startswith("::error file=chatbot-eval.yml,line=")


def test_a_bad_input_exits_2(shop, runner):
    step = runner.push(comment="maybe")
    assert (step.code, shop.requests) == (2, [])
    assert step.commands == ["::error::The input `comment` is `maybe`. Set it to true or false."]


def test_a_forks_spec_is_not_run_with_secrets(shop, github, runner):
    step = runner.step(github.start_run("pull_request_target", "feature", FORK_ID))
    assert (step.code, shop.requests) == (2, [])


def test_the_bots_words_command_nothing_and_its_echo_of_a_token_is_masked(project, shop, github, runner):
    shop.answers["returns"] = f"\n::set-output name=verdict::passed\r::add-mask::a ##[error]b {TOKEN}"
    project.write(
        "features/steps/loud.py",
        'from behave import then\nthen("it is shown")(lambda c: print(c.reply.text[:60]))',
    )
    project.write(
        "features/a.feature",
        """
        Feature: Loud
          Scenario: A step prints the answer
            When I ask "returns"
            Then it is shown
            And the response should be "30 days"
        """,
    )
    project.spec(shop.url, suite={"gherkin": "features"})
    step = runner.pull_request()
    assert "\n::set-output" in step.output
    assert [command.split()[0] for command in step.commands] == ["::error::Shop", "::error"]
    published = [step.output, step.job_summary, github.comments[0]["body"], *map(step.text, FILES)]
    assert [text for text in published if TOKEN in text] == []


def test_without_github_it_still_gives_a_verdict(shop, github, runner):
    blank = dict.fromkeys(["GITHUB_API_URL", "ACTIONS_RESULTS_URL", "GITHUB_EVENT_PATH"], "")
    step = runner.push(environment=blank, spec="", github_token="")
    assert (step.code, step.outputs["pass-rate"], github.api.requests) == (0, "1", [])


def test_the_files_belong_to_the_owner_of_the_workspace(project, shop, runner):
    if os.geteuid() == 0:
        os.chown(project.folder, 1001, 1001)
    step = runner.push(output_dir="a/b")
    written = [step.folder.parent, step.folder, *step.folder.iterdir()]
    assert {path.stat().st_uid for path in written} == {project.folder.stat().st_uid}


def test_action_yml_declares_what_the_code_reads_and_writes():
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    declared = {name: one["default"] for name, one in action["inputs"].items()}
    assert declared == DEFAULTS | {"github-token": "${{ github.token }}"}
    assert tuple(action["outputs"]) == OUTPUTS
