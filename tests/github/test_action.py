"""entrypoint.py as a subprocess, against the stand-in for GitHub."""

import os
import signal
import threading
import time

import pytest
from support.github import FORK_ID, TOKEN, refuse
from support.project import FILES
from support.servers import Response

from evaluator.core.errors import Place
from evaluator.github import api
from evaluator.github.publisher import WorkflowCommands


def test_a_pull_request_that_breaks_a_case_is_told_so_and_fails(project, shop, github, runner):
    runner.afresh = True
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
        "artifact-url": f"https://github.localhost/shop/bot/actions/runs/{run['id']}/artifacts/{artifact['id']}",
    }
    assert github.files(artifact) == {name: (step.folder / name).read_bytes() for name in FILES}
    [comment] = [one["body"] for one in github.comments]
    for expected in (
        "### ❌ Shop bot: 1 case broke",
        "| Score | main | This PR | Change |",
        "| Pass rate | 100% | 75% | −25 pts (within noise) |",
        "main said: `30 days`",
        "Now: `14 days`",
        f"Asked: {shop.url.removeprefix('http://')}",
        step.outputs["artifact-url"],
        f"Commit `{run['head_sha'][:7]}`",
    ):
        assert expected in comment
        assert expected in step.job_summary
    assert step.commands[1].startswith(
        "::error file=cases.yml,line=2::main/returns passed 10 of 10 tries on main"
    )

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


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"comment": "maybe"}, "The input `comment` is `maybe`. Set it to true or false."),
        ({"mode": "merg"}, "The input `mode` is `merg`. Did you mean `merge`?"),
        ({"mode": "merge", "shard": "1/2"}, "The input `shard` does not go with `mode: merge`. Remove it."),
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
    assert (step.code, step.outputs["verdict"], shop.requests) == (2, "error", [])
    assert command.startswith("::error") and message in command


def test_a_forks_spec_is_not_run_with_secrets(shop, github, runner):
    step = runner.step(github.start_run("pull_request_target", "feature", FORK_ID))
    assert (step.code, shop.requests) == (2, [])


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
    assert (step.code, step.outputs["pass-rate"], github.api.requests) == (0, "1", [])


def test_the_files_belong_to_the_owner_of_the_workspace(project, shop, runner):
    if os.geteuid() == 0:
        os.chown(project.folder, 1001, 1001)
    project.write("features/environment.py", "def after_all(context):\n    open('hook.log', 'w').close()")
    project.write("features/a.feature", 'Feature: A\n  Scenario: A\n    When I ask "returns"')
    project.spec(shop.url, suite={"gherkin": "features", "expect": {"min_length": 1}})
    step = runner.push(output_dir="a/b")
    written = [step.folder.parent, step.folder, *step.folder.iterdir(), project.folder / "hook.log"]
    assert {path.stat().st_uid for path in written} == {project.folder.stat().st_uid}


@pytest.mark.parametrize(
    ("reply", "waits"),
    [
        (refuse(429, "Slow down", **{"retry-after": "30"}), [30, 30, 30]),
        (refuse(403, "You have exceeded a secondary rate limit"), [60]),
        (
            refuse(
                403, "API rate limit exceeded", **{"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1"}
            ),
            [1] * 4,
        ),
        (
            refuse(
                403,
                "API rate limit exceeded",
                **{"x-ratelimit-remaining": "0", "x-ratelimit-reset": "9" * 11},
            ),
            [],
        ),
        (refuse(403, "Resource not accessible by integration"), []),
        (refuse(502, "Bad Gateway"), [1, 2, 4, 8]),
    ],
)
def test_github_is_given_the_time_it_asks_for_but_not_for_ever(serve, monkeypatch, reply, waits):
    server, waited = serve(lambda request: reply), []
    monkeypatch.setattr(time, "sleep", waited.append)
    with api.RetryingClient() as http, pytest.raises(api.GitHubError):
        http.fetch("GET", server.url)
    assert waited == waits


def test_requirements_are_installed_for_users_steps(project, shop, runner):
    runner.afresh = True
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


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("github_hangs", [False, True])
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
            github.meddle = hang
        process.send_signal(number)

    project.spec(shop.url, run={"concurrency": 1, "timeout": "1h"})
    shop.answers["warranty"] = hang
    step = runner.pull_request(meanwhile=cancel)
    ended.set()
    assert (step.code, step.statuses, step.outputs["verdict"]) == (3, ["passed"] * 2, "error")
    assert ["cut short" in comment["body"] for comment in github.comments] == [True] * (not github_hangs)
    assert "::warning" not in step.output


def test_a_step_cancelled_before_the_run_ends_too(shop, github, runner):
    reached, ended = threading.Event(), threading.Event()
    github.meddle = lambda request: (reached.set(), ended.wait(), Response(status=400))[-1]
    step = runner.pull_request(meanwhile=lambda process: reached.wait(60) and process.terminate())
    ended.set()
    assert (step.code, step.commands, shop.requests) == (3, ["::error::The step was cancelled."], [])


def test_a_case_in_a_workbook_is_annotated_on_the_file(capsys):
    WorkflowCommands({}).annotate("error", "It failed.", Place("faq.xlsx[Returns, EU]", 3))
    assert capsys.readouterr().out == "::error file=faq.xlsx,line=3::It failed.\n"
