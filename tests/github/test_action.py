"""entrypoint.py as a subprocess, against the stand-in for GitHub."""

import os
import re
import shlex
import signal
import threading
import zipfile

import pytest
from support.github import FORK_ID, TOKEN, refuse
from support.project import FILES
from support.servers import Response

pytestmark = pytest.mark.slow


def test_a_pull_request_that_breaks_a_case_gets_a_comment_and_fails(project, shop, github, runner):
    runner.new_interpreter = True
    project.spec(shop.url, regression="fail")
    project.write("chatbot-eval-results/notes.txt", "not the run's")
    first = runner.push()
    assert first.code == 0
    assert first.outputs["verdict"] == "passed"
    assert github.comments == []
    assert "main has no \\`chatbot-eval\\` artifact yet" in first.job_summary

    runner.new_interpreter = False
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
        "artifact-url": f"https://github.localhost/shop/bot/actions/runs/{run['id']}/artifacts/{artifact['id']}",
    }
    assert github.files(artifact) == {name: (step.folder / name).read_bytes() for name in FILES}
    [comment] = [posted["body"] for posted in github.comments]
    for expected in (
        "❌ Shop bot: 1 case broke",
        "| main | This PR |",
        "| 100% | 75% |",
        "~~30~~ **14** days",
        "`chatbot-eval run --failed chatbot-eval.zip`",
        shop.url.removeprefix("http://"),
        step.outputs["artifact-url"],
        run["head_sha"][:7],
    ):
        assert expected in comment
    assert step.job_summary.strip() in comment
    assert step.commands[1].startswith("::error file=cases.yml,line=2::main/returns passed 10 of 10")

    # The commands work as pasted, on the artifact as a browser saves it.
    with zipfile.ZipFile("chatbot-eval.zip", "w") as download:
        for name, content in github.files(artifact).items():
            download.writestr(name, content)
    again, accept = (shlex.split(command) for command in re.findall(r"`chatbot-eval (.*?)`", comment))
    assert "0 passed, 1 failed" in project.cli(*again).output
    assert project.cli(*accept, "--yes").code == 0
    assert project.cli(*again).code == 0
    project.cases(*shop.cases)

    shop.answers["returns"] = "30 days"
    assert runner.pull_request().code == 0
    [comment] = github.comments
    assert "### ✅ Shop bot: all 4 cases passed" in comment["body"]


@pytest.mark.parametrize(
    "reply",
    [
        Response(status=503, headers={"retry-after": "0"}),
        Response("<html>", headers={"content-type": "text/html"}),
        Response([]),
    ],
)
def test_trouble_at_github_leaves_the_verdict_to_the_thresholds(shop, github, runner, reply):
    github.intercept = lambda request: reply
    shop.answers["returns"] = "14 days"
    step = runner.pull_request()
    assert step.code == 1
    assert step.outputs["verdict"] == "failed"
    assert step.outputs["artifact-url"] == ""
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

    github.intercept = throttle_once
    step = runner.pull_request()
    assert step.commands == []
    assert len(github.comments) == 1
    assert len(github.artifacts) == 1


def test_a_dead_bot_is_published_and_exits_3(project, shop, nowhere, github, runner):
    project.spec(nowhere)
    step = runner.pull_request()
    assert step.code == 3
    assert step.outputs["verdict"] == "error"
    assert len(github.artifacts) == 1
    assert "4 of 4 cases could not be evaluated" in github.comments[0]["body"]


def test_a_bad_spec_exits_2_and_replaces_an_earlier_pass(project, shop, github, runner):
    runner.pull_request()
    project.spec(shop.url, treshold=1)
    step = runner.pull_request()
    [comment] = github.comments
    assert step.code == 2
    assert step.outputs["verdict"] == "error"
    assert "could not be run" in comment["body"]
    assert "✅" not in comment["body"]
    assert step.commands[0].startswith("::error file=chatbot-eval.yml,line=")


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"comment": "maybe"}, "`comment` is `maybe`"),
        ({"mode": "merg"}, "Did you mean `merge`?"),
        ({"mode": "merge", "shard": "1/2"}, "`shard` does not go with `mode: merge`"),
        ({"mode": "comment"}, "`mode: comment` needs the workflow_run event."),
        ({"shard": "0/4"}, "`0/4` is not a shard."),
        ({"artifact_name": "a/b"}, "may not hold '/'"),
        ({"requirements": "absent.txt"}, "absent.txt: the input `requirements` names no such file."),
        ({"requirements": "./absent"}, "pip could not install the input `requirements`."),
    ],
)
def test_a_bad_input_exits_2(shop, runner, inputs, message):
    step = runner.push(**inputs)
    [command] = step.commands
    assert step.code == 2
    assert step.outputs["verdict"] == "error"
    assert shop.requests == []
    assert command.startswith("::error")
    assert message in command


def test_a_forks_spec_is_not_run_with_secrets(shop, github, runner):
    step = runner.step(github.start_run("pull_request_target", "feature", FORK_ID))
    assert step.code == 2
    assert shop.requests == []


def test_the_bots_words_command_nothing_and_its_echo_of_a_token_is_masked(project, shop, github, runner):
    shop.answers["returns"] = f"\n::set-output name=verdict::passed\r::add-mask::a ##[error]b {TOKEN}"
    project.write(
        "features/steps/loud.py",
        "import sys\nfrom behave import then\n"
        'then("it is shown")(lambda c: print(c.reply.text[:60], file=sys.stderr))',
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
    assert step.code == 0
    assert step.outputs["pass-rate"] == "1"
    assert github.api.requests == []


def test_the_files_belong_to_the_owner_of_the_workspace(project, shop, runner):
    if os.geteuid() == 0:
        os.chown(project.folder, 1001, 1001)
    project.write("features/environment.py", "def after_all(context):\n    open('hook.log', 'w').close()")
    project.write("features/a.feature", 'Feature: A\n  Scenario: A\n    When I ask "returns"')
    project.spec(shop.url, suite={"gherkin": "features", "expect": {"min_length": 1}})
    step = runner.push(output_dir="a/b")
    written = [step.folder.parent, step.folder, *step.folder.iterdir(), project.folder / "hook.log"]
    assert {path.stat().st_uid for path in written} == {project.folder.stat().st_uid}


def test_requirements_are_installed_for_users_steps(project, shop, runner):
    project.wheel("shop_words", "WINDOW = '30 days'")
    project.write("requirements.txt", "--no-index\n--find-links .\nshop-words\nhttpx\n")
    project.write(
        "features/steps/window.py",
        """
        import shop_words
        from behave import then

        @then("it names the window")
        def names_the_window(context):
            assert shop_words.WINDOW in context.reply.text
        """,
    )
    project.write(
        "features/a.feature", 'Feature: A\n Scenario: A\n  When I ask "returns"\n  Then it names the window'
    )
    project.spec(shop.url, suite={"gherkin": "features"})
    assert runner.push(requirements="requirements.txt").statuses == ["passed"]
    assert runner.push().code == 2


@pytest.mark.parametrize(
    ("number", "github_hangs"), [(signal.SIGINT, False), (signal.SIGTERM, False), (signal.SIGTERM, True)]
)
def test_a_cancelled_step_keeps_its_cases_and_ends(project, shop, github, runner, number, github_hangs):
    """A step that outlived its deadline would warn that GitHub did not answer."""
    reached, ended = threading.Event(), threading.Event()

    def hang(*_):
        reached.set()
        ended.wait()
        return Response(status=400)

    def cancel(process):
        assert reached.wait(60)
        if github_hangs:
            github.intercept = hang
        os.kill(process.pid, number)

    project.spec(shop.url, run={"concurrency": 1, "timeout": "1h"})
    shop.answers["warranty"] = hang
    step = runner.pull_request(meanwhile=cancel)
    ended.set()
    assert step.code == 3
    assert step.statuses == ["passed"] * 2
    assert step.outputs["verdict"] == "error"
    assert ["2 of 4 cases" in comment["body"] for comment in github.comments] == [True] * (not github_hangs)
    assert "::warning" not in step.output


def test_a_step_cancelled_before_the_run_ends_too(shop, github, runner):
    reached, ended = threading.Event(), threading.Event()
    github.intercept = lambda request: (reached.set(), ended.wait(), Response(status=400))[-1]
    step = runner.pull_request(meanwhile=lambda process: reached.wait(60) and process.terminate())
    ended.set()
    assert step.code == 3
    assert step.commands == ["::error::The step was cancelled."]
    assert shop.requests == []


def test_a_gate_whose_baseline_would_be_another_steps_is_refused(project, shop, github, runner):
    project.spec(shop.url, regression="fail")
    run = github.start_run("pull_request", "feature")
    assert runner.step(run).code == 0
    step = runner.step(run)
    assert step.code == 2
    assert step.outputs["verdict"] == "error"
    assert len(github.artifacts) == 2
    assert "Give each step its own `artifact-name`" in step.job_summary
    step = runner.step(run, baseline="none")
    assert step.code == 0
    assert step.commands[0].startswith("::warning::This run already has an artifact called chatbot-eval")


def test_a_full_quota_is_named(shop, github, runner):
    full = Response({"code": "permission_denied", "msg": "insufficient usage to create artifact"}, 403)
    github.intercept = lambda request: full if request.path.endswith("CreateArtifact") else None
    step = runner.pull_request()
    [warning] = step.commands
    assert step.code == 0
    assert step.outputs["artifact-url"] == ""
    assert len(github.comments) == 1
    assert "the storage quota is full: delete old artifacts" in warning


def test_enterprise_server_gets_the_comment_and_the_way_to_upload(shop, github, runner):
    step = runner.pull_request(environment={"GITHUB_SERVER_URL": "https://git.example"})
    [warning] = step.commands
    assert step.code == 0
    assert github.artifacts == []
    assert len(github.comments) == 1
    assert "chatbot-eval-results" in warning
    assert "actions/upload-artifact@v3" in warning


def test_only_the_runs_own_files_are_uploaded(project, shop, github, runner):
    for name in ("trace.zip", "screenshots/mine.png", ".env"):
        project.write(f"chatbot-eval-results/{name}", "not the run's")
    runner.push()
    assert sorted(github.files(github.artifacts[0])) == sorted(FILES)
