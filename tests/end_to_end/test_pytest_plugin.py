"""The pytest plugin, in a pytest of its own."""

import os
import re
import subprocess
import sys
import threading

import pytest
from support.project import FILES

pytestmark = pytest.mark.slow


def run_pytest(*arguments, plugins=()):
    """Of the installed plugins, only ours is loaded. The others take seconds."""
    loaded = [flag for name in ("chatbot-eval", *plugins) for flag in ("-p", name)]
    command = [sys.executable, "-m", "pytest", *loaded, "-v", "--strict-markers", *arguments]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "COLUMNS": "200"}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    done.output = done.stdout + done.stderr
    done.results = dict(re.findall(r"(?m)^\S+::(\S+) (?:<- \S+ )?([A-Z]+)", done.stdout))
    return done


SPEC = ("--chatbot-eval", "chatbot-eval.yml", "--chatbot-eval-output", "out")


def test_each_case_is_a_test_and_all_run_together_once(project, shop):
    together = threading.Barrier(4, timeout=30)
    shop.answers |= {key: lambda said=said: (together.wait(), said)[1] for key, said in shop.answers.items()}
    shop.cases[0]["expect"] = {"contains_all": "14 days"}
    shop.cases[1] |= {"expect": {"contains_all": "free"}, "known_failure": "Not yet"}
    project.cases(*shop.cases, {"id": "later", "question": "?", "skip": True})
    project.write("test_own.py", "def test_own(): assert True")
    done = run_pytest(*SPEC)
    assert done.results == {
        "test_own": "PASSED",
        "main/returns": "FAILED",
        "main/shipping": "XFAIL",
        "main/warranty": "PASSED",
        "main/hours": "PASSED",
        "main/later": "SKIPPED",
        "verdict": "FAILED",
    }, done.output
    assert (done.returncode, len(shop.requests)) == (1, 4)
    assert re.search(r"Asked: returns\n(.*\n)*Answer.*30 days", done.stdout)
    assert sorted(path.name for path in project.folder.glob("out/*")) == sorted(FILES)


@pytest.mark.parametrize(
    ("flags", "tests", "asked"),
    [
        (("-k", "hours"), ["main/hours"], 1),
        (("-m", "smoke"), ["main/returns"], 1),
        (("-k", "verdict"), ["verdict"], 4),
        (
            ("chatbot-eval.yml::main/hours", "chatbot-eval.yml::main/returns"),
            ["main/hours", "main/returns"],
            2,
        ),
    ],
)
def test_only_the_selected_cases_are_asked(project, shop, flags, tests, asked):
    shop.cases[0]["tags"] = ["smoke", "xfail", "two words"]
    project.cases(*shop.cases)
    done = run_pytest(*SPEC, *flags)
    assert done.results == dict.fromkeys(tests, "PASSED"), done.output
    assert len(shop.requests) == asked


def test_a_fixture_may_start_the_bot(project, shop):
    project.spec("${BOT_URL}")
    code = f"""
        import os, pytest

        @pytest.fixture(scope="session", autouse=True)
        def bot():
            os.environ["BOT_URL"] = "{shop.url}"
    """
    project.write("conftest.py", code)
    done = run_pytest(*SPEC)
    assert done.returncode == 0, done.output


def test_a_bot_that_is_down_or_a_missing_baseline_fails_every_test(project, shop, nowhere):
    assert set(run_pytest(*SPEC, "--chatbot-eval-baseline", "none").results.values()) == {"FAILED"}
    project.spec(nowhere)
    assert set(run_pytest(*SPEC).results.values()) == {"FAILED"}


def test_a_bad_spec_and_xdist_are_refused(project, shop):
    assert "Add `-n 0`" in run_pytest(*SPEC, "-n", "2", plugins=["xdist"]).output
    project.write("cases.yml", "cases: [{question: Hi, contians_all: a}]")
    done = run_pytest(*SPEC)
    assert done.returncode == pytest.ExitCode.USAGE_ERROR and "cases.yml:1" in done.output
    assert shop.requests == []


def test_without_the_flag_nothing_else_is_imported(project):
    code = """
        import sys

        def test_light():
            ours = {name for name in sys.modules if "evaluator" in name}
            assert ours == {"evaluator", "evaluator.pytest_plugin"}
    """
    project.write("test_own.py", code)
    assert run_pytest().returncode == 0
