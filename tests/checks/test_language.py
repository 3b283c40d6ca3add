"""The `language` check. The examples are model-labelled."""

import pytest

from evaluator.checks.base import Sample
from evaluator.checks.language import LANGUAGE
from evaluator.core.cases import Reply

GERMAN = "Sie können den **Wasserkocher** innerhalb von 30 Tagen zurückgeben."
ENGLISH = "You can return the kettle within 30 days, and we pay for the postage."


def passes(answer, wanted, question="", history=()):
    return bool(LANGUAGE.test(Sample(question, Reply(answer), history=history), LANGUAGE.parse(wanted)).score)


@pytest.mark.parametrize(
    ("answer", "wanted"),
    [
        (GERMAN, "de-AT"),
        (f'{GERMAN} Öffnen Sie dazu "My Account" unter https://shop.example/return-my-order.', "German"),
        ("Vous avez 30 jours pour retourner la bouilloire.", "FR"),
        ("Du har 30 dager på å returnere varen.", "nb"),
        ("您可以在30天内退货。", "zh_CN"),
        ("注文を返金しました。", "Japanese"),
        ("Чайник можно вернуть в течение 30 дней.", "ru"),
    ],
)
def test_an_answer_is_in_its_language_and_not_in_english(answer, wanted):
    assert (passes(answer, wanted), passes(answer, "en"), passes(ENGLISH, wanted)) == (True, False, False)


def test_a_greeting_in_the_right_language_is_not_enough():
    assert not passes(f"Guten Tag und vielen Dank für Ihre Nachricht!\n\n{ENGLISH} {ENGLISH}", "de")


@pytest.mark.parametrize(
    "answer", ["OK", "30 days", "€4.90", "Premium Steel Kettle XL", "```\nif the order is open\n```"]
)
def test_a_text_too_short_to_tell_is_not_failed(answer):
    assert passes(answer, "de")


def test_same_follows_the_last_question_that_shows_a_language():
    asked = "Wie lange kann ich das zurückgeben?"
    assert (passes(GERMAN, "same", asked), passes(ENGLISH, "same", asked)) == (True, False)
    assert not passes(ENGLISH, "same", "Ja", history=((asked, GERMAN),))
    assert passes(ENGLISH, "same", "3307")


def test_it_is_a_column_and_a_step_and_an_unknown_language_is_refused(project, echo):
    project.write("cases.csv", f"question;Language\n{GERMAN};de\n{ENGLISH};de")
    project.write(
        "a.feature",
        f'Feature: A\n Scenario: B\n  When I ask "{ENGLISH}"\n  Then the answer should be in "German"',
    )
    project.spec(
        echo.url, suites=[{"name": "a", "fixtures": "cases.csv"}, {"name": "b", "gherkin": "a.feature"}]
    )
    outcome = project.run(into="first")
    assert outcome.statuses == ["passed", "failed", "failed"]
    assert outcome.checks[1]["reason"] == "The answer is in English, not in German."
    project.write("cases.csv", "question,language\nHi,Klingon")
    assert "cases.csv:2" in project.refusal()


@pytest.mark.parametrize(
    ("case", "suite"),
    [
        ({"language": "python"}, {}),
        ({"Sprache": "python"}, {"columns": {"language": "Sprache"}}),
        ({"language": "python", "metadata": {"language": "Klingon"}}, {}),
    ],
)
def test_a_placeholder_or_a_note_of_that_name_is_no_check(project, echo, case, suite):
    project.spec(echo.url, target={"body": {"message": "{{message}} {{language}}"}}, suite=suite)
    project.cases({"question": "In", "equals": "In python"} | case)
    assert [(check["name"], check["status"]) for check in project.run().checks] == [("equals", "passed")]
