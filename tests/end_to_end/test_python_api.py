"""The public names of the package, and what users add through them."""

import asyncio
import runpy
import shutil
import subprocess
import sys

import pytest
from support.project import ROOT, blocks

import evaluator

PAGE = ROOT / "docs/python.md"
PUBLIC = "Finding InputError Reply Result Sample check read_run run step target"


def test_the_public_names_are_these_and_cost_nothing_until_used():
    assert evaluator.__all__ == PUBLIC.split()
    assert all(getattr(evaluator, name).__doc__ and f"`{name}" in PAGE.read_text() for name in PUBLIC.split())
    loaded = "import sys, evaluator; print([one for one in sys.modules if one.startswith('evaluator.')])"
    assert subprocess.check_output([sys.executable, "-c", loaded], text=True) == "[]\n"


def test_the_manuals_test_passes_and_fails_with_the_bot(project, shop, capsys):
    test = runpy.run_path(project.write("a.py", blocks(PAGE, "python")[0]))["test_the_bot"]
    test()
    shop.answers["returns"] = "14 days"
    with pytest.raises(AssertionError, match="returns"):
        test()
    assert capsys.readouterr().out == ""


def test_the_manuals_plugin(project):
    project.write("mine.py", blocks(PAGE, "python")[1])
    [spec] = blocks(PAGE, "yaml")
    project.write("chatbot-eval.yml", spec)
    project.write("cases.yml", ["A", {"question": "B", "expect": {"custom": {"brief": {"words": 3}}}}])
    outcome = project.run()
    assert [(check["name"], check["status"], check["reason"]) for check in outcome.checks] == [
        ("custom.brief", status, "The answer has 6 words.") for status in ("passed", "failed")
    ]
    assert "Brief (custom) | 0.50 | ❌ 0.90" in outcome.text("comment.md")


def test_a_step_and_a_check_serve_every_feature(project, echo):
    project.write("mine.py", blocks(PAGE, "python")[1])
    for name, said in {"a": "Bye, Ada", "b": "Bye"}.items():
        steps = (
            'Then the response should pass the custom check "brief"\nAnd the answer should be signed by "Ada"'
        )
        project.write(f"{name}/it.feature", f'Feature: {name}\nScenario: S\nWhen I ask "{said}"\n{steps}')
    project.write("b/steps/own.py", "")
    project.spec(echo.url, suite={"gherkin": ["a", "b"]}, plugins="mine.py")
    outcome = project.run()
    assert outcome.statuses == ["passed", "failed"]
    assert [item["name"] for item in outcome.checks] == ["custom.brief"] * 2


async def later():
    return 0.75


def assertion():
    raise AssertionError("Not so")


def test_what_a_check_may_give(project):
    results = {
        "passed": [lambda: True, lambda: 0.5, later],
        "failed": [lambda: False, lambda: evaluator.Finding(0.49, "Nearly"), assertion],
        "errored": [lambda: None, lambda: "1", lambda: 2, lambda: float("nan"), lambda: 1 / 0, sys.exit],
    }

    @evaluator.check
    def told(sample):
        status, index = sample.answer.split()
        return results[status][int(index)]()

    @evaluator.target
    def parrot(message):
        return message

    suite = {"name": "a", "fixtures": "cases.yml", "expect": {"custom": "told"}}
    project.write("chatbot-eval.yml", {"target": {"python": "parrot"}, "suites": [suite]})
    project.cases(*(f"{status} {at}" for status, own in results.items() for at in range(len(own))))
    result = evaluator.run()
    assert [case.status for case in result.cases] == [status for status, own in results.items() for _ in own]
    assert (bool(result), result.verdict, result.exit_code) == (False, "error", 3)


@pytest.mark.parametrize(
    ("top", "message"),
    [
        ({"plugins": "other.py"}, "chatbot-eval.yml:\\d+: there is no file `other.py`"),
        ({"plugins": ["mine.py", "broken.py"]}, "takes no arguments"),
        ({"suite": {"expect": {"custom": "brief"}}}, "under `plugins`"),
        ({"plugins": "mine.py", "suite": {"expect": {"custom": "breif"}}}, "Did you mean `brief`"),
        (
            {"plugins": "mine.py", "suite": {"expect": {"custom": {"brief": {"word": 1}}}}},
            "Correct its options",
        ),
        ({"plugins": "mine.py", "thresholds": {"custom": {"brief": 1}}}, "no case runs that check"),
    ],
)
def test_bad_input_raises_before_anything_is_sent(project, shop, top, message):
    project.write("mine.py", blocks(PAGE, "python")[1])
    project.write("broken.py", "import evaluator\nevaluator.check('name')")
    project.spec(shop.url, **top)
    with pytest.raises(evaluator.InputError, match=message):
        evaluator.run()
    assert shop.requests == []


def test_the_arguments_of_run_in_an_event_loop(project, shop):
    async def notebook():
        return evaluator.run(project.folder, suites="main", limit=1, repeat=2, concurrency=1)

    assert (asyncio.run(notebook()).passed, shop.messages) == (True, ["returns"] * 2)
    with pytest.raises(evaluator.InputError, match="`limit` is 0"):
        evaluator.run(limit=0)


def test_a_run_is_read_with_the_verdict_that_it_gave(project, shop):
    project.spec(shop.url, regression="fail")
    shop.answers["hours"] = "Never"
    assert not evaluator.run(output="main")
    assert evaluator.run(output="now", baseline="main")
    zipped, bare = shutil.make_archive("now", "zip", "now"), shutil.copy("now/results.jsonl", "bare.jsonl")
    assert [evaluator.read_run(item).verdict for item in ("now", zipped, bare)] == [
        "passed",
        "passed",
        "failed",
    ]
    assert evaluator.read_run(bare, baseline="main").passed
    assert evaluator.read_run(zipped).cases[0].turns[0].answer == "30 days"
