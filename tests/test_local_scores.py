"""Scores from the real sentence-transformers models. The examples are model-labelled."""

import asyncio

import pytest

from evaluator.checks.base import Sample
from evaluator.checks.checker import Checker
from evaluator.checks.library import CHECKS
from evaluator.checks.local import models
from evaluator.core.cases import Expectation, Reply

POLICY = "Returns are accepted for 30 days. Refunds go to the original card."
FILLER = "Our shop opened in a small harbour town and has grown ever since. " * 30


def score(name, question, answer, reference=None, context=None):
    sample = Sample(question, Reply(answer), tuple(filter(None, [reference])), tuple(filter(None, [context])))
    return asyncio.run(Checker().run(Expectation(name, CHECKS[name].parse(True)), sample))


@pytest.mark.parametrize(
    ("name", "question", "evidence", "good", "bad"),
    [
        (
            "correctness",
            "How long do I have to return a kettle?",
            {"reference": "30 days"},
            "You have thirty days to send it back.",
            "You have 14 days to send it back.",
        ),
        (
            "correctness",
            "Can I get a refund?",
            {"reference": "You can get a refund."},
            "Yes, we will give you your money back.",
            "You cannot get a refund.",
        ),
        (
            "correctness",
            "Where is the shop?",
            {"reference": "Lisbon"},
            FILLER + "Today the shop is in Lisbon.",
            FILLER + "Today the shop is in Madrid.",
        ),
        (
            "correctness",
            "How long are returns accepted?",
            {"context": POLICY},
            "We accept returns for 30 days.",
            "We never accept returns.",
        ),
        (
            "faithfulness",
            "Where does my refund go?",
            {"context": POLICY},
            "Your refund goes to the card that you originally used.",
            "We send you a gift voucher by post.",
        ),
        (
            "similarity",
            "How do I reset my password?",
            {"reference": "Choose Forgot password and follow the link in our email."},
            "Click on 'Forgot password', then open the link that we email you.",
            "Teapots are dishwasher safe.",
        ),
        (
            "relevancy",
            "When is the shop open?",
            {},
            "The shop is open from 9 to 5 on weekdays.",
            "Teapots are dishwasher safe.",
        ),
    ],
)
def test_a_right_answer_passes_and_a_wrong_one_fails(name, question, evidence, good, bad):
    results = [score(name, question, answer, **evidence) for answer in (good, bad)]
    assert [result.status for result in results] == ["passed", "failed"], results


def test_a_wrong_figure_is_named():
    assert score("correctness", "How long?", "14 days.", "30 days").reason == (
        "The answer says 14 days; the reference says 30 days."
    )


@pytest.mark.parametrize("name", ["correctness", "faithfulness"])
def test_true_sentences_do_not_hide_a_wrong_figure(name):
    answer = "Refunds go to the original card. " * 5 + "Returns are accepted for 14 days."
    result = score(name, "How do returns work?", answer, context=POLICY)
    assert (result.status, result.reason) == ("failed", "The answer says 14 days; the context says 30 days.")


def test_similarity_reads_to_the_end_of_a_long_answer():
    reference = "Descale the kettle with vinegar and rinse it twice."
    with_it, without = (
        score("similarity", "?", FILLER + end * 12, reference) for end in (reference + " ", "")
    )
    assert with_it.score > without.score + 0.1


@pytest.mark.parametrize("answer", ["🙂", "...", "```", "你好", "\ud83d", "x" * 5000])
@pytest.mark.parametrize("name", ["correctness", "similarity", "faithfulness", "relevancy"])
def test_an_answer_without_substance_fails_with_a_score(name, answer):
    assert score(name, "How long are returns accepted?", answer, "30 days", POLICY).status == "failed"


def test_a_reference_alone_is_checked_and_any_accepted_answer_will_do(project, echo):
    project.spec(echo.url)
    bot_says = ("It takes 30 days.", "It takes one month.", "It takes 14 days.")
    project.cases(*({"question": text, "reference": ["30 days", "one month"]} for text in bot_says))
    outcome = project.run()
    assert outcome.statuses == ["passed", "passed", "failed"]
    assert outcome.summary["metrics"]["correctness"]["n"] == 3


def test_a_model_that_cannot_load_is_an_error(project, echo, monkeypatch):
    monkeypatch.setattr(models, "_load", lambda name: OSError("no space left"))
    project.spec(echo.url)
    project.cases({"question": "30 days", "reference": "30 days"})
    outcome = project.run()
    assert (outcome.code, outcome.checks[0]["score"]) == (3, None)
    assert "Could not load the model" in outcome.output
