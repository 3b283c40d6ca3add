"""Flags, progress, signals and the demo."""

import json
import os
import pty
import re
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import pytest
from support.project import FILES, ROOT, Outcome
from support.servers import Response

COMMAND = [sys.executable, "-m", "evaluator", "run", "-o", "out"]


@pytest.fixture
def tagged(project, shop):
    tags = (["billing"], ["billing", "slow"], ["legal"], ["always"])
    project.cases(*(case | {"tags": own} for case, own in zip(shop.cases, tags, strict=True)))


@pytest.mark.parametrize(
    ("flags", "ids"),
    [
        (["-m", "legal"], ["warranty", "hours"]),
        (["-m", "@Slow,legal"], ["shipping", "warranty", "hours"]),
        (["-m", "billing and not slow"], ["returns", "hours"]),
        (["--limit", "1"], ["returns", "hours"]),
    ],
)
def test_a_filter_selects_cases_and_is_named_in_the_reports(project, shop, tagged, flags, ids):
    project.run(into="base")
    outcome = project.run(*flags, "--baseline", "base")
    assert list(outcome.cases) == ids
    assert outcome.summary["changes"]["removed"] == []
    assert "Only part of the cases ran" in outcome.text("comment.md")


def test_a_filter_that_selects_nothing_is_refused(project, tagged):
    assert "These tags exist: always, billing, legal, slow." in project.refusal("-m", "biling")
    assert "Did you mean `main`?" in project.refusal("--suite", "mian")


def test_one_suite_can_run_alone(project, shop):
    project.spec(shop.url, suites=[{"name": name, "fixtures": "cases.yml"} for name in "ab"])
    assert list(project.run("--suite", "b").summary["suites"]) == ["b"]
    assert len(shop.requests) == 4


def test_each_run_gets_a_folder_of_its_own(project, shop):
    assert [project.cli("run").code, project.cli("run", "-c", "chatbot-eval.yml").code] == [0, 0]
    folders = list((project.folder / "reports").iterdir())
    assert [{path.name for path in folder.iterdir()} for folder in folders] == [set(FILES)] * 2


def test_an_output_folder_that_cannot_be_made_is_refused(project, shop):
    outcome = project.run(into="cases.yml/out")
    assert (outcome.code, shop.requests) == (2, [])
    assert "Choose another output folder" in outcome.output


def test_a_log_gets_plain_lines_and_a_summary_that_says_why(project, shop):
    shop.answers["returns"] = "14 days"
    output = project.run().output
    assert "\x1b" not in output
    assert len(re.findall(r"^\[\d/4\] (?:passed|failed) ", output, re.MULTILINE)) == 4
    for line in (
        "cases.yml:2",
        "Answer   14 days",
        "does not mention “30 days”",
        "1 of 4 cases did not pass",
    ):
        assert line in output


@pytest.mark.slow
@pytest.mark.parametrize("scored", [False, True])
def test_a_terminal_gets_a_bar_and_another_for_scores(project, shop, scored):
    if scored:
        project.write(
            "own.py", "import evaluator\n@evaluator.check\ndef filled(sample): return bool(sample.answer)"
        )
        project.spec(shop.url, plugins="own.py", suite={"expect": {"custom": "filled"}})
    ours, theirs = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "CI"} | {"TERM": "xterm"}
    shown = b""
    with subprocess.Popen(COMMAND, stdout=theirs, stderr=theirs, env=environment) as process:
        os.close(theirs)
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert process.returncode == 0
    assert "━━━" in shown.decode() and "[1/4]" not in shown.decode()
    assert "Asking" in shown.decode() and "left" in shown.decode()
    assert ("Scoring" in shown.decode()) == scored


@pytest.mark.slow
@pytest.mark.parametrize(
    ("number", "kind"),
    [
        (signal.SIGINT, "fixtures"),
        (signal.SIGTERM, "fixtures"),
        (signal.SIGTERM, "gherkin"),
        (signal.SIGTERM, "gherkin with hooks"),
    ],
)
def test_a_cancelled_run_keeps_its_finished_cases_and_exits_3(project, shop, number, kind):
    if kind != "fixtures":
        scenarios = (f'@id:{key}\nScenario: {key}\nWhen I ask "{key}"\n' for key in shop.answers)
        project.write("features/a.feature", "Feature: Shop\n" + "".join(scenarios))
        project.spec(shop.url, suite={"gherkin": "features", "expect": {"min_length": 1}})
    if "hooks" in kind:
        project.write("features/environment.py", "def before_scenario(context, scenario): pass")
    reached, release = threading.Event(), threading.Event()

    def hang():
        reached.set()
        release.wait(60)
        return "2 years"

    shop.answers["warranty"] = hang
    command = [*COMMAND, "--concurrency", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        assert reached.wait(60)
        so_far = [
            json.loads(line) for line in (project.folder / "out/results.jsonl").read_text().splitlines()
        ]
        process.send_signal(number)
        output, _ = process.communicate(timeout=60)
    release.set()
    outcome = Outcome(process.returncode, output, project.folder / "out")
    assert [event.get("id") for event in so_far] == [None, "returns", "shipping"]
    assert (outcome.code, outcome.statuses, outcome.events[-1]["event"]) == (3, ["passed"] * 2, "run_end")
    assert "Traceback" not in output
    assert [name for name in FILES[1:] if "interrupted after 2 of 4 cases" not in outcome.text(name)] == []


@pytest.mark.slow
def test_a_file_that_users_code_leaves_open_is_flushed(project):
    code = """
        class Bot:
            def __init__(self):
                self.itself, self.notes = self, open("notes.txt", "w")

        BOT = Bot()

        def answer(message):
            BOT.notes.write(message)
            return message
    """
    project.write("bot.py", code)
    project.write(
        "chatbot-eval.yml",
        {"target": {"python": "bot:answer"}, "suites": [{"name": "a", "fixtures": "cases.yml"}]},
    )
    project.cases({"question": "Hello"})
    assert subprocess.run(COMMAND, capture_output=True, check=False).returncode == 0
    assert (project.folder / "notes.txt").read_text() == "Hello"


def test_the_history_holds_every_case(project, shop):
    [history] = [event for event in project.run().events if event["event"] == "history"]
    assert [case["id"] for case in history["cases"]] == list(shop.answers)
    assert len(history["runs"]) == 1


@pytest.mark.browser
@pytest.mark.model
def test_the_demo_catches_the_mistake(tmp_path):
    command = [sys.executable, ROOT / "examples/demo.py", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    good, mistaken = (Outcome(0, "", tmp_path / name) for name in ("good", "mistaken"))
    assert set(good.statuses) == {"passed"}
    assert {label.split("/")[0] for label in mistaken.summary["regressions"]} == {
        "conversations",
        "faq",
        "chat-page",
    }
    assert "14 days" in done.stdout and str(mistaken.folder / "report.pdf") in done.stdout


@pytest.mark.slow
def test_a_locale_without_unicode_does_not_crash_the_summary(project, shop):
    shop.answers["returns"] = "十四天"
    done = subprocess.run(
        COMMAND, env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True, check=False
    )
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_filter_does_not_hide_a_slip(project, shop, tagged):
    assert "Did you mean `billing`?" in project.refusal("-m", "legal,biling")
    project.spec(shop.url, thresholds={"correctness": 0.8})
    assert "no case runs that check" in project.refusal("--limit", 1)


@pytest.mark.parametrize(
    ("names", "selected"),
    [
        (["returns"], ["returns"]),
        (["main/hours", "w*"], ["warranty", "hours"]),
        (["main/*s"], ["returns", "hours"]),
    ],
)
def test_cases_are_selected_by_id_or_glob(project, shop, names, selected):
    outcome = project.run(*(f"--case={name}" for name in names))
    assert [*outcome.cases] == selected
    assert f"Only part of the cases ran: --case {names[0]}" in outcome.output


def test_an_unknown_case_is_refused_also_beside_a_known_one(project, shop):
    assert "Did you mean `returns`?" in project.refusal("--case", "hours", "--case", "retruns")


def test_only_the_cases_that_did_not_pass_run_again(project, shop):
    project.run(into="green")
    assert "every case passed" in project.refusal("--failed", "green")
    shop.answers |= {"returns": "14 days", "hours": Response("down", 500)}
    project.run(into="red")
    assert [*project.run("--failed", "red").cases] == ["returns", "hours"]
    start, *events = (project.folder / "green/results.jsonl").read_text().splitlines(keepends=True)
    project.write("cut.jsonl", start + events[0])
    assert len(project.run("--failed", "cut.jsonl").cases) == 3
