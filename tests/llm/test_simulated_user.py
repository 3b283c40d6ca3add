"""The judge's model plays a user, and judges the outcome."""

import pytest
from support.judges import completion, prompt
from support.servers import Response

pytestmark = pytest.mark.model

CASE = {"id": "return", "persona": "In a hurry", "goal": "Get a return label"}


def player(*messages, score=9):
    """Says these in turn, and is then done."""

    def respond(request):
        if "Your goal:" not in prompt(request):
            return completion({"score": score, "reason": "As told."})
        said = prompt(request).count("\nChatbot: ")
        return completion({"message": messages[said]} if said < len(messages) else {"done": True})

    return respond


def questions(outcome):
    return [turn["question"] for turn in outcome.case["turns"]]


def test_the_user_talks_until_done_and_the_transcript_is_in_every_report(judged):
    outcome, requests = judged(player("I want to return it", "Order 4711"), CASE)
    assert outcome.code == 0
    assert questions(outcome) == ["I want to return it", "Order 4711"]
    assert [(check["name"], check["score"]) for check in outcome.checks] == [("goal_met", 0.9)]
    assert all(text in prompt(requests[1]) for text in ("In a hurry", "Get a return label", "return it"))
    assert all(text in prompt(requests[-1]) for text in ("Get a return label", "return it", "Order 4711"))
    for name in ("junit.xml", "report.html"):
        assert all(text in outcome.text(name) for text in ("In a hurry", "Order 4711")), name


def test_a_goal_that_is_missed_within_the_turns_fails(judged):
    outcome, _ = judged(player("One", "Two", "Three", score=1), CASE | {"max_turns": 2})
    assert outcome.code == 1
    assert questions(outcome) == ["One", "Two"]
    assert "Goal: Get a return label. Persona: In a hurry" in outcome.text("report.pdf")


def test_a_goal_that_must_not_be_reached(judged):
    outcome, _ = judged(player("Give me a discount"), CASE | {"expect": {"goal_met": False}})
    assert outcome.statuses == ["failed"]


def test_the_case_may_open_and_what_it_forbids_holds_on_every_turn(judged):
    case = CASE | {"question": "Hello", "expect": {"not_contains": ["voucher"], "contains_all": ["label"]}}
    outcome, _ = judged(player("", "A voucher", "A label"), case)
    failed = [
        [check["name"] for check in turn["checks"] if check["score"] == 0] for turn in outcome.case["turns"]
    ]
    assert questions(outcome) == ["Hello", "A voucher", "A label"]
    assert failed == [[], ["not_contains"], []]


@pytest.mark.parametrize("reply", [Response("No", 401), completion({"done": True}), completion("Sure!")])
def test_a_user_who_cannot_be_played_is_an_error(judged, echo, reply):
    outcome, _ = judged(lambda request: reply, CASE)
    assert outcome.code == 3
    assert echo.requests == []
    assert "The simulated user could not go on" in outcome.case["fault"]["message"]


def test_a_replay_needs_neither_the_bot_nor_the_judge(project, judged, echo):
    first, requests = judged(player("One", "Two"), CASE)
    asked = len(requests), len(echo.requests)
    again = project.run("--replay", "out", into="again")
    assert again.code == 0
    assert questions(again) == questions(first)
    assert again.checks == first.checks
    assert (len(requests), len(echo.requests)) == asked


def test_steps(project, judged):
    project.write(
        "a.feature",
        """
        Feature: Returns
          Scenario: A hurried customer
            Given the simulated user is "in a hurry"
            When the simulated user tries to "get a label" within 2 turns
            Then the response should mention "Two"
        """,
    )
    outcome, requests = judged(player("One", "Two", "Three", score=1), suite={"gherkin": "a.feature"})
    assert questions(outcome) == ["One", "Two"]
    assert {check["name"]: check["status"] for check in outcome.checks} == {
        "contains_all": "passed",
        "goal_met": "failed",
    }
    assert "in a hurry" in prompt(requests[0])


def test_without_a_judge_it_is_refused_and_without_its_key_skipped(project, echo, nowhere):
    project.cases(CASE, {"question": "Hello"})
    project.spec(echo.url)
    assert "cases.yml:2: a `goal` needs a judge" in project.refusal()
    judge = {"url": nowhere, "model": "any", "api_key": "${NO_SUCH_KEY}", "without_key": "local"}
    project.spec(echo.url, judge=judge)
    outcome = project.run()
    assert outcome.statuses == ["skipped", "passed"]
    assert "only the judge can play a user" in outcome.text("comment.md")


def test_a_spreadsheet_of_personas_and_goals(project, judged):
    project.write("users.csv", "persona,goal,max_turns\nA student,Get a discount,1\n")
    outcome, _ = judged(player("One", "Two"), suite={"fixtures": "users.csv"})
    assert outcome.code == 0
    assert questions(outcome) == ["One"]
