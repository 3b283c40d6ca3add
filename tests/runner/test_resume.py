"""Finishing a run that was killed, scoring one again, and never losing a log that a run reads."""

import json
import os
import resource
import signal
import subprocess
import sys
import threading
from collections import Counter

import pytest
from support.project import FILES, in_turn
from support.servers import Response

COMMAND = [sys.executable, "-m", "evaluator", "run", "-o", "out"]


def logged(project):
    whole_lines = (project.folder / "out/results.jsonl").read_bytes().split(b"\n")[:-1]
    return [event["id"] for event in map(json.loads, whole_lines) if event["event"] == "case_end"]


def numbered(count):
    return [{"id": f"c{n}", "question": f"c{n}", "expect": {"not_contains": "c1 "}} for n in range(count)]


def assert_finishes(project, bot, count):
    done = logged(project)
    assert 0 < len(done) < count
    assert project.cli("analyze", "out").code == 0
    bot.requests.clear()
    outcome = project.run("--resume")
    assert sorted(bot.messages + done) == sorted(f"c{n}" for n in range(count))
    assert (outcome.code, outcome.statuses) == (1, ["passed", "failed"] + ["passed"] * (count - 2))
    events = Counter(event["event"] for event in outcome.events)
    assert events == {"run_start": 1, "case_end": count, "history": 1, "run_end": 1}
    assert {len(case["turns"][0]["answer"]) for case in outcome.cases.values()} <= {4003, 4004}
    assert f"with {len(done)} cases finished earlier" in outcome.text("comment.md")


@pytest.mark.slow
def test_after_kill_9(project, serve):
    stuck, go_on = threading.Event(), threading.Event()

    def respond(request):
        if request.message == "c6":
            stuck.set()
            go_on.wait(30)
        return f"{request.message} {'x' * 4000}"

    bot = serve(respond)
    project.spec(bot.url, run={"concurrency": 1})
    project.cases(*numbered(12))
    with subprocess.Popen(COMMAND, stdout=subprocess.DEVNULL) as process:
        assert stuck.wait(60)
        process.send_signal(signal.SIGKILL)
    go_on.set()
    with (project.folder / "out/results.jsonl").open("ab") as log:
        log.write('{"event": "case_end", "id": "café'.encode()[:-1])
    assert_finishes(project, bot, 12)


@pytest.mark.slow
def test_further_tries_outlast_kill_9(project, shop):
    stuck, go_on = threading.Event(), threading.Event()

    def wrong():
        if len(shop.requests) == 4 + 6 and not go_on.is_set():
            stuck.set()
            go_on.wait(30)
        return "14 days " * 500

    project.spec(shop.url, regression="fail")
    project.run(into="base")
    shop.requests.clear()
    shop.answers["returns"] = wrong
    with subprocess.Popen([*COMMAND, "--baseline", "base"], stdout=subprocess.DEVNULL) as process:
        assert stuck.wait(60)
        process.send_signal(signal.SIGKILL)
    go_on.set()
    shop.requests.clear()
    outcome = project.run("--baseline", "base", "--resume")
    assert (outcome.summary["regressions"], len(shop.requests)) == (["main/returns"], 4)
    assert [len(extra["turns"][0]["answer"]) > 3000 for extra in outcome.cases["returns"]["tries"]] == [
        True
    ] * 9
    assert "try_end" not in {event["event"] for event in outcome.events}


def test_a_resumed_run_goes_by_the_marks_as_they_are_now(project, shop):
    shop.answers["returns"] = "14 days " * 500
    project.cases(shop.cases[0] | {"known_failure": "Later"}, *shop.cases[1:])
    log = project.run().folder / "results.jsonl"
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:-2]))
    project.cases(*shop.cases)
    assert (project.run("--resume").code, len(shop.requests)) == (1, 4)


def run_on_a_small_disk(size):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    result = subprocess.run(COMMAND, preexec_fn=limit, capture_output=True, text=True, env=environment)
    assert result.returncode == 3
    assert "--resume" in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.slow
def test_after_a_full_disk(project, serve):
    bot = serve(lambda request: f"{request.message} {'x' * 4000}")
    project.spec(bot.url, run={"concurrency": 1})
    project.cases(*numbered(12))
    run_on_a_small_disk(30_000)
    assert_finishes(project, bot, 12)


@pytest.mark.slow
def test_a_disk_that_fills_during_the_reports_leaves_no_half_of_one(project, shop):
    run_on_a_small_disk(12_000)
    assert {path.name for path in (project.folder / "out").iterdir()} == {
        "results.jsonl",
        "junit.xml",
        "comment.md",
    }
    assert (project.run("--resume").code, len(shop.requests)) == (0, 4)


def test_edited_cases_and_those_that_were_shut_out_are_asked(project, shop):
    shop.answers |= {"hours": in_turn(Response("", 401), "9 to 5"), "warranty": Response("", 500)}
    project.run()
    shop.requests.clear()
    project.cases(
        {"question": "shipping", "id": "new"}, shop.cases[0] | {"expect": {"equals": "No"}}, *shop.cases[1:]
    )
    outcome = project.run("--resume")
    assert sorted(shop.messages) == ["hours", "returns", "shipping", "warranty"]
    assert outcome.statuses == ["passed", "failed", "passed", "errored", "passed"]


@pytest.mark.parametrize("log", [None, "", '{"event": "run_st'])
def test_with_nothing_to_resume_everything_is_asked(project, shop, log):
    if log is not None:
        project.write("out/results.jsonl", log)
    assert (project.run("--resume").code, len(shop.requests)) == (0, 4)


def test_without_a_folder_the_latest_run_is_resumed(project, shop):
    shop.answers["hours"] = in_turn(Response("", 503), "9 to 5")
    project.cli("run")
    assert (project.cli("run", "--resume").code, len(shop.requests)) == (0, 5)
    assert "that run has finished" in project.cli("run", "--resume").output
    assert len([*project.folder.glob("reports/*/summary.json")]) == 1


@pytest.mark.parametrize(
    ("flags", "target", "words"),
    [
        ([], {"body": {"message": "{{message}}", "model": "other"}}, "the target of `main` has changed"),
        (["--repeat", 2], {}, "its `repeat` was 1"),
        (["--limit", 1], {}, "it ran with no filter"),
        (["--shard", "1/2"], {}, "without --shard"),
        (["--baseline", "out"], {}, "be its own baseline"),
        (["--replay", "out"], {}, "nothing to resume"),
    ],
)
def test_another_run_is_not_resumed(project, shop, flags, target, words):
    before = project.run().text("results.jsonl")
    project.spec(shop.url, target=target)
    outcome = project.run("--resume", *flags)
    assert outcome.code == 2
    assert words in outcome.output
    assert outcome.text("results.jsonl") == before


def test_another_commit_is_not_resumed_but_a_new_key_is(project, shop, monkeypatch):
    def commit():
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *author, "commit", "-q", "--allow-empty", "-m", "A"], check=True)

    subprocess.run(["git", "init", "-q"], check=True)
    commit()
    project.spec(shop.url + "?key=${BOT_KEY}")
    for key in ("first-key", "second-key"):
        monkeypatch.setenv("BOT_KEY", key)
        assert (project.run("--resume").code, len(shop.requests)) == (0, 4)
        (project.folder / "out/summary.json").unlink()  # As if the disk had been full.
    commit()
    assert "it tested commit" in project.run("--resume").output


def test_a_replay_scores_the_old_answers_by_the_new_checks_and_says_so(project, shop):
    shop.answers["returns"] = "30 days" + "." * 5000
    old = project.run(into="old")
    project.spec("${BOT_URL}", target={"headers": {"Authorization": "${BOT_TOKEN}"}}, regression="fail")
    project.cases(*shop.cases[:3], shop.cases[3] | {"expect": {"contains_all": ["Sunday"]}})
    outcome = project.run("--replay", "old", "--baseline", "old")
    assert (outcome.code, outcome.statuses, len(shop.requests)) == (1, ["passed"] * 3 + ["failed"], 4)
    assert outcome.cases["returns"]["turns"] == old.cases["returns"]["turns"]
    assert (outcome.events[0]["replay"], outcome.summary["replay"], old.summary["replay"]) == (
        True,
        True,
        False,
    )
    assert [name for name in FILES if "replay" not in outcome.text(name)] == []
    assert "the bot was not asked" in outcome.output


def test_what_the_old_run_lacks_is_an_error(project, shop):
    shop.answers["hours"] = Response("boom", 500)
    project.run(into="old")
    project.cases(
        shop.cases[0] | {"question": "Other"}, *shop.cases[1:], {"id": "new", "question": "returns"}
    )
    outcome = project.run("--replay", "old")
    assert outcome.statuses == ["errored", "passed", "passed", "errored", "errored"]
    assert "boom" in outcome.cases["hours"]["fault"]["message"]
    assert len(shop.requests) == 4


def test_scenarios_and_repeats_are_replayed_turn_by_turn(project, serve):
    answers = in_turn("a", "b", "c", "d")
    bot = serve(lambda request: answers())
    steps = 'When I ask "One"\nAnd I ask "Two"\nThen the response should be "<last>"'
    feature = f"Feature: A\nScenario Outline: B\n{steps}\nExamples:\n| last |\n"
    project.spec(bot.url, suite={"gherkin": "a.feature"})
    project.write("a.feature", feature + "| b |")
    project.run("--repeat", 2, into="old")
    project.write("a.feature", feature + "| d |")
    case = project.run("--replay", "old").case
    assert (case["first_status"], case["tries"][0]["status"], len(bot.requests)) == ("failed", "passed", 4)
    assert "has 2 answers for each case" in project.run("--replay", "old", "--repeat", 3).output


@pytest.mark.parametrize("flag", ["--baseline", "--replay"])
@pytest.mark.parametrize("given", ["out", "out/results.jsonl", "out/../out", "soft", "hard.jsonl"])
def test_a_log_that_is_read_survives_a_run_into_its_folder(project, shop, flag, given):
    before = project.run().text("results.jsonl")
    (project.folder / "soft").symlink_to("out")
    if given == "hard.jsonl":
        (project.folder / given).hardlink_to("out/results.jsonl")
    assert project.run(flag, given).code == 0
    assert before in [path.read_text() for path in project.folder.glob("**/*.jsonl")]
