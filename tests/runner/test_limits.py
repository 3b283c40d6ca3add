"""No check hangs a run, no input fills its memory, and no run loses another's files."""

import json
import os
import subprocess
import sys
import zipfile

import pytest
from support.project import FILES, ROOT, Outcome
from support.servers import Response

COMMAND = [sys.executable, "-m", "evaluator", "run", "-o", "out"]


def written(project):
    return sorted(path.name for path in (project.folder / "out").iterdir())


@pytest.mark.slow
def test_a_pattern_that_never_ends_is_an_error_and_delays_no_other_case(project, echo):

    project.spec(echo.url, run={"concurrency": 2})
    schema = {"type": "string", "pattern": "^(a+)+$"}
    project.cases(
        {"question": json.dumps("a" * 40 + "!"), "expect": {"json_schema": schema}},
        *(f"q{number}" for number in range(5)),
        {"question": '"aa"', "expect": {"json_schema": schema}},
    )
    outcome = project.run()
    assert outcome.statuses == ["errored", *["passed"] * 6]
    logged = [event["order"] for event in outcome.events if event["event"] == "case_end"]
    assert logged[:5] == [1, 2, 3, 4, 5]


def test_a_long_answer_is_checked_like_a_short_one(project, echo):
    project.spec(echo.url)
    checks = {"asks_question": False, "contains_all": ["30 days", "tea"]}
    project.cases({"question": "www." * 50_000 + " 30 days", "expect": checks})
    results = {check["name"]: check.get("failed_items") for check in project.run().checks}
    assert results == {"asks_question": [], "contains_all": ["tea"]}


@pytest.mark.slow
@pytest.mark.parametrize("stuck", ["threading.Event().wait()", "while True: pass"])
def test_the_users_own_checks_and_then_steps_have_a_time_limit(project, echo, stuck):
    code = f"""
        import threading
        import evaluator

        @evaluator.check
        def slow(sample):
            {stuck}

        @evaluator.step("it takes for ever")
        def for_ever(context):
            {stuck}
    """
    project.write("own.py", code)
    steps = ("it takes for ever", 'the response should mention "a"')
    project.write(
        "a.feature",
        "Feature: F\n" + "".join(f'Scenario: {step}\nWhen I ask "a"\nThen {step}\n' for step in steps),
    )
    project.cases({"question": "a", "expect": {"custom": "slow"}})
    suites = [{"name": "a", "fixtures": "cases.yml"}, {"name": "b", "gherkin": "a.feature"}]
    project.spec(echo.url, run={"timeout": "1s", "concurrency": 1}, plugins="own.py", suites=suites)
    done = subprocess.run(COMMAND, capture_output=True, text=True)
    outcome = Outcome(done.returncode, done.stdout + done.stderr, project.folder / "out")
    assert outcome.statuses == ["errored", "errored", "passed"], outcome.output
    assert outcome.output.count("did not end within 1s") >= 2


def test_a_case_of_too_many_turns_is_refused(project, echo):
    project.spec(echo.url)
    project.cases({"turns": ["Hi"] * 1001})
    assert "the limit is 1,000" in project.refusal()


def test_an_endless_line_in_a_baseline_is_refused(project, shop):
    with zipfile.ZipFile("b.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("results.jsonl", b"a" * 130_000_000)
    assert "is longer than 128 MB" in project.refusal("--baseline", "b.zip")


@pytest.mark.parametrize("name", FILES)
def test_another_tools_file_is_not_replaced(project, shop, name):
    project.run()
    theirs = project.write(f"out/{name}", '<?xml version="1.0"?><testsuites name="pytest tests"/>')
    outcome = project.run()
    assert outcome.code == 2, outcome.output
    assert name in outcome.output
    assert "pytest tests" in theirs.read_text()


def test_the_first_releases_files_are_replaced(project, shop):
    zipfile.ZipFile(ROOT / "tests/stored/format-1/artifact.zip").extractall("out")
    assert project.run().code == 0


@pytest.mark.slow
def test_a_second_run_stays_out_of_the_folder(project, shop):
    seconds = []
    shop.answers["hours"] = lambda: (
        seconds.append(subprocess.run(COMMAND, capture_output=True, text=True)) or "9 to 5"
    )
    assert project.run().code == 0
    assert [(second.returncode, "in use by another run" in second.stderr) for second in seconds] == [
        (2, True)
    ]
    assert written(project) == sorted(FILES)


def test_a_refused_run_leaves_no_old_verdict_and_loses_nothing(project, shop):
    project.run()
    assert project.run("--suite", "none").code == 2
    assert written(project) == sorted(name if name.endswith("jsonl") else f"{name}.old" for name in FILES)
    assert "that run has finished" in project.run("--resume").output
    assert project.run().code == 0
    assert written(project) == sorted(FILES)


def test_resuming_asks_again_what_an_outage_shut_out_but_not_with_other_settings(project, shop):
    shop.answers["hours"] = Response("down", 503)
    assert project.run().code == 3
    shop.answers["hours"] = "9 to 5"
    shop.requests.clear()
    project.spec(shop.url, target={"headers": {"X-Bot-Version": "v2"}})
    assert "has changed" in project.run("--resume").output
    project.spec(shop.url)
    assert project.run("--resume").code == 0
    assert shop.messages == ["hours"]


@pytest.mark.slow
def test_a_closed_pipe_is_no_fault(project, shop):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(COMMAND, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
    assert written(project) == sorted(FILES)


def test_a_full_scratch_disk_does_not_make_the_baseline_unreadable(project, shop, monkeypatch):
    shop.answers["hours"] = "9 to 5. " * 1000
    project.run(into="before")
    monkeypatch.setattr("tempfile.TemporaryFile", lambda **_: open("/dev/full", "r+b", buffering=0))  # noqa: PTH123, SIM115
    assert project.run("--baseline", "before").summary["baseline"]["shared_cases"] == 4
