"""What a spec's plugins add belongs to that spec. What a program adds holds for all of its runs."""

import sys

import pytest

import evaluator

CHECK = "import evaluator\n\n@evaluator.check\ndef fine(sample):\n    return {}\n"


@pytest.fixture
def run(project, echo, monkeypatch):
    """Runs a case that has the custom check `fine`, in a spec with these plugins."""
    monkeypatch.setattr(sys, "path", [*sys.path])
    project.cases({"question": "Hello", "expect": {"custom": "fine"}})

    def run(*plugins):
        project.spec(echo.url, plugins=list(plugins))
        return evaluator.run().verdict

    yield run
    for name in ("shared_checks", "in_between"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize("name", ["shared_checks.py", "shared_checks"])
def test_a_check_stays_with_the_spec_that_lists_it(project, run, name):
    project.write("shared_checks.py", CHECK.format(True))
    project.write("other.py", "import evaluator, json")
    assert run(name) == "passed"
    for plugins in ([], ["other.py"]):
        with pytest.raises(evaluator.InputError, match="there is no check `fine`"):
            run(*plugins)
    assert run(name) == "passed"


def test_two_specs_may_give_one_name_two_meanings(project, run):
    project.write("shared_checks.py", CHECK.format(True))
    project.write("strict.py", CHECK.format(False))
    assert [run("shared_checks"), run("strict.py"), run("shared_checks")] == ["passed", "failed", "passed"]


@pytest.mark.parametrize("line", ["import shared_checks", "from shared_checks import *", "import in_between"])
def test_a_module_that_an_earlier_spec_imported_still_gives_its_checks(project, run, line):
    project.write("shared_checks.py", CHECK.format(True))
    project.write("in_between.py", "from shared_checks import fine")
    project.write("first.py", line)
    project.write("second.py", line)
    assert [run("first.py"), run("second.py")] == ["passed", "passed"]


def test_a_programs_check_holds_unless_a_spec_has_its_own(project, run):
    @evaluator.check
    def fine(sample):
        return True

    project.write("strict.py", CHECK.format(False))
    assert [run(), run("strict.py"), run()] == ["passed", "failed", "passed"]


def test_a_module_overrides_the_programs_check_in_every_run(project, run):
    @evaluator.check
    def fine(sample):
        return True

    project.write("shared_checks.py", CHECK.format(False))
    assert [run("shared_checks"), run("shared_checks")] == ["failed", "failed"]


def test_a_check_sees_the_cases_other_columns(project, echo):
    @evaluator.check
    def in_language(sample):
        return sample.answer == {"de": "Hallo", "fr": "Bonjour"}[sample.fields["locale"]]

    project.write("cases.csv", "question,locale\nHallo,de\nHello,fr\n")
    suite = {"fixtures": "cases.csv", "ignore_columns": ["locale"], "expect": {"custom": "in_language"}}
    project.spec(echo.url, suite=suite)
    assert project.run().statuses == ["passed", "failed"]
