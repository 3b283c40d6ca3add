"""`label` and `calibrate`. A stand-in judge gives each answer the score that the answer names."""

import re
import shutil

import pytest
import yaml
from click.testing import CliRunner
from support.judges import completion, prompt
from support.project import ROOT

from evaluator.cli.main import main
from evaluator.labels.agreement import Point, Share, best_mark, cross_validated

pytestmark = pytest.mark.model

FILE = "chatbot-eval.labels.yml"


@pytest.fixture
def rated(project, shop, serve):
    """Runs one case for each score, from 0 to 10."""
    judge = serve(
        lambda sent: completion({"score": int(re.search(r"Worth (\d+)", prompt(sent))[1]), "reason": "So."})
    )

    def run(*scores, facts=("It is free",)):
        project.spec(shop.url, judge={"url": judge.url, "model": "one"})
        shop.answers |= {f"q{at}": f"Worth {score}, case {at}" for at, score in enumerate(scores)}
        project.cases(
            *({"id": f"c{at}", "question": f"q{at}", "facts": [*facts]} for at in range(len(scores)))
        )
        project.run()

    return run


def verdicts(project):
    return [
        (label["case"], label["verdict"])
        for label in yaml.safe_load((project.folder / FILE).read_bytes())["labels"]
    ]


def answer(replies):
    return CliRunner().invoke(main, ["label", "out"], input="".join(f"{reply}\n" for reply in replies)).output


def test_it_asks_about_each_answer_once_and_hides_the_score(project, rated):
    rated(9, 2, 7)
    output = answer(["r", "what?", "skip", "w"])
    assert "Worth 2" in output
    assert "0.2" not in output
    assert verdicts(project) == [("main/c0", "right"), ("main/c2", "wrong")]
    assert "[1/1]" in answer("w")
    assert "Every answer has its label" in answer("")


def test_verdicts_are_kept_when_the_input_ends(project, rated):
    rated(9, 2)
    answer("r")
    assert verdicts(project) == [("main/c0", "right")]


def test_a_new_verdict_replaces_the_old_one_and_keeps_its_note(project, rated):
    rated(9)
    project.cli("label", "out", "c0", "--right")
    file = project.folder / FILE
    file.write_text(file.read_text() + "  note: Ask legal\n")
    project.cli("label", "out", "main/c0", "--wrong")
    assert verdicts(project) == [("main/c0", "wrong")]
    assert "Ask legal" in file.read_text()


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["c9", "--right"], "There is no case `c9`"),
        (["c0", "--wrong"], '--check "It is free", --check "It is fast"'),
        (["c0", "--right", "--check", "relevancy"], "has no such check"),
        (["--right"], "need a CASE"),
    ],
)
def test_an_unclear_verdict_is_refused(project, rated, arguments, problem):
    rated(9, facts=["It is free", "It is fast"])
    outcome = project.cli("label", "out", *arguments)
    assert outcome.code == 2
    assert problem in " ".join(outcome.output.split())
    assert not (project.folder / FILE).exists()


def test_calibrate_finds_a_better_mark_without_asking_the_bot(project, shop, rated):
    rated(*[9] * 10, *[6] * 4, *[1] * 6)
    answer("r" * 10 + "w" * 10)
    asked = len(shop.requests)
    outcome = project.cli("calibrate")
    assert (outcome.code, len(shop.requests)) == (0, asked)
    for line in (
        "Right answers that pass: 10 of 10, 100% (95% interval 72% to 100%)",
        "Wrong answers that fail: 6 of 10",
        "Disagrees on main/c10: labelled wrong",
        "Best pass mark 0.75: 100% agreement",
        "facts: [{text: …, min: 0.75}]",
    ):
        assert line in outcome.output


def test_too_few_labels_give_no_mark(project, rated):
    rated(9, 6)
    assert project.cli("calibrate").code == 2
    answer("rw")
    output = project.cli("calibrate").output
    assert "Too few labels to judge the pass mark. It needs 9 more right and 9 more wrong." in output
    assert "Best pass mark" not in output


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("version: 1", "version: 2", "Upgrade to open it"),
        ("verdict: right", "verdict: maybe", "must be 'right' or 'wrong'"),
        ("check: facts", "check: contains_any", "not a check that a model scores"),
    ],
)
def test_a_damaged_file_is_named_and_left_alone(project, rated, old, new, problem):
    rated(9)
    answer("r")
    file = project.folder / FILE
    file.write_text(damaged := file.read_text().replace(old, new))
    for arguments in (["calibrate"], ["label", "out", "c0", "--wrong"]):
        outcome = project.cli(*arguments)
        assert (outcome.code, file.read_text()) == (2, damaged)
        assert f"{FILE}:" in outcome.output
        assert problem in " ".join(outcome.output.split())


def test_the_stored_sample_is_scored_by_the_local_models(project, nowhere):
    project.spec(nowhere)
    project.cases({"question": "hours"})
    shutil.copy(ROOT / "tests/stored/labels-1" / FILE, project.folder)
    outcome = project.cli("calibrate")
    assert outcome.code == 0
    assert re.findall(r"^(.+): 1 label, scored by local", outcome.output, re.MULTILINE) == [
        "facts",
        "faithfulness",
        "not refuses",
    ]
    assert "Disagrees" not in outcome.output


def test_cross_validation_does_not_credit_a_mark_that_fits_by_luck():
    points = [Point(at / 21, at % 2 == 0, str(at)) for at in range(1, 21)]
    fitted = sum((point.score >= best_mark(points)) == point.is_right for point in points) / 20
    assert cross_validated(points).balanced <= 0.5 < fitted


def test_the_interval_is_wilsons():
    assert Share(8, 10).interval == pytest.approx((0.490, 0.943), abs=0.001)
