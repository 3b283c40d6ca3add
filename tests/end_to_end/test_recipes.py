"""The diffs in CONTRIBUTING.md are all that a new rule, target and report section need."""

import os
import shutil
import subprocess
import sys

import pytest
from support.project import ROOT, Outcome, blocks


def apply(diff, root):
    """Each part starts with `--- PATH`. Its unchanged lines say where the added ones go."""
    for part in f"\n{diff}".split("\n--- ")[1:]:
        name, *lines = part.splitlines()
        before = "".join(f"{line[1:]}\n" for line in lines if not line.startswith("+"))
        after = "".join(f"{line[1:]}\n" for line in lines)
        text = (root / name).read_text() if before else ""
        assert text.count(before) == 1, name
        (root / name).write_text(text.replace(before, after))


@pytest.mark.slow
def test_the_recipes_work(project):
    copy = project.folder / "copy"
    shutil.copytree(ROOT / "evaluator", copy / "evaluator")
    for diff in blocks(ROOT / "CONTRIBUTING.md", "diff"):
        apply(diff, copy)
    project.write("cases.csv", "question,max_words\nHello,3\nHello there,3\n")
    steps = 'When I ask "Hi"\nThen the response should have at most 3 words'
    project.write("a.feature", f"Feature: A\nScenario: B\n{steps}")
    suites = [{"name": "a", "fixtures": "cases.csv"}, {"name": "b", "gherkin": "a.feature"}]
    spec = {"target": {"echo": "You said: "}, "suites": suites, "thresholds": {"max_words": 0.9}}
    project.write("chatbot-eval.yml", spec)

    command = [sys.executable, "-m", "evaluator", "run", "-o", "out"]
    done = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(copy)}, capture_output=True, text=True)
    outcome = Outcome(done.returncode, done.stdout + done.stderr, project.folder / "out")

    assert outcome.code == 1, outcome.output
    assert outcome.statuses == ["passed", "failed", "passed"]
    assert outcome.summary["metrics"]["max_words"]["value"] == pytest.approx(2 / 3)
    for report in (outcome.output, *map(outcome.text, ("comment.md", "report.pdf", "report.html"))):
        assert "took the longest" in report
