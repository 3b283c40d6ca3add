"""Failures are told by what they share."""

import pytest
from support.project import in_turn
from support.servers import Response

GREETING = "Thank you for asking, and for your order. We are always glad to hear from you. " * 4


def says(text, document="returns.md", **more):
    return Response({"answer": f"{GREETING}{text} Have a nice day.", "sources": [document]} | more)


@pytest.fixture
def change(project, serve):
    """Runs twelve cases before and after the bot changes its answers to the first `size` of them."""

    def run(new, size=4, **expect):
        answers = {
            f"q{n}": says(f"For item {n} you have 30 days to send it back.", f"{n // 4}.md")
            for n in range(12)
        }
        bot = serve(lambda request: own() if callable(own := answers[request.message]) else own)
        project.spec(
            bot.url, target={"reply": {"text": "$.answer", "sources": "$.sources[*]"}}, regression="fail"
        )
        tags = [["returns", "faq"]] * 3 + [["faq"]] * 9
        checks = {"contains_all": "30 days", "not_contains": "STAFF50"} | expect
        project.cases(
            *(
                {"id": key, "question": key, "tags": own} | checks
                for key, own in zip(answers, tags, strict=True)
            )
        )
        project.run(into="main")
        answers |= {f"q{n}": new(n) for n in range(size)}
        return project.run("--baseline", "main")

    return run


@pytest.mark.parametrize(
    ("new", "title", "excerpt"),
    [
        (
            lambda n: says(f"For item {n} you have 14 days to send it back.", "0.md"),
            "The answer says “14 days” instead of “30 days”",
            "For item 0 you have ~~30~~ **14** days to send it back.",
        ),
        (
            lambda n: says(f"For item {n} you have {n + 2} days to send it back.", "0.md"),
            "The answer no longer says “30 days”",
            "you have ~~30~~ **2** days",
        ),
        (
            lambda n: says("Ask in a shop.", "shops.md"),
            "The answer no longer cites “0.md”",
            "~~0.md~~ **shops.md**",
        ),
        (
            lambda n: says("It is 30 days, and the code is STAFF50 today.", "0.md"),
            "The answer says “STAFF50”, which is forbidden",
            "the code is **STAFF50** today",
        ),
        (
            lambda n: says("I can't help with that.", "0.md"),
            "The bot now declines to answer",
            "**I can't help with that.**",
        ),
        (
            lambda n: Response(f"request 7f3a9{n}c failed", 500),
            "The bot answered HTTP 500",
            "could not be evaluated",
        ),
    ],
)
def test_one_cause_is_told_once_in_every_report(change, new, title, excerpt):
    outcome = change(new)
    [cause] = outcome.summary["causes"]
    assert cause["title"].startswith(title)
    assert (cause["cases"], cause["tags"]) == ([f"main/q{n}" for n in range(4)], {"returns": 3})
    first_screen = outcome.text("comment.md").partition("<details>")[0]
    assert first_screen.count(title) == 1
    assert (
        first_screen.index(excerpt) < first_screen.index("| Pass rate") < first_screen.index("run --failed")
    )
    assert "in 4 cases, 3 of them tagged “returns”" in first_screen
    assert not any(words in first_screen for words in ("±", "noise", "Threshold"))
    assert all(
        title in text for text in (outcome.output, outcome.text("report.pdf"), outcome.text("report.html"))
    )


def test_errors_do_not_hide_cases_that_broke(change):
    outcome = change(lambda n: Response("down", 500) if n < 2 else says("You have 14 days.", "0.md"))
    assert outcome.summary["reasons"] == ["2 of 12 cases could not be evaluated", "2 cases broke"]
    assert [cause["kind"] for cause in outcome.summary["causes"]] == ["error", "changed"]
    assert outcome.summary["causes"][1]["documents"] == {"0.md": 2}


def test_a_flaky_case_does_not_come_before_what_decided_the_verdict(change):
    outcome = change(
        lambda n: says("Ask in a shop.", "0.md") if n else in_turn(says("No."), says("30 days.")), 2
    )
    assert [(cause["cases"], cause["is_news"]) for cause in outcome.summary["causes"]] == [
        (["main/q1"], True),
        (["main/q0"], False),
    ]
    assert "q0" not in outcome.text("comment.md").partition("<details>")[0]


def test_many_different_keywords_are_one_cause(project, echo):
    project.spec(echo.url)
    project.cases(*({"question": f"Is it {word}?", "contains_all": word * 3} for word in "abcdefgh"))
    [cause] = project.run().summary["causes"]
    assert cause["title"] == "The answer does not say “aaa”, “bbb”, “ccc” or 5 others"


def test_an_error_after_a_broken_turn_is_told_with_it(project, shop):
    project.cases({"turns": [{"question": "returns", "contains_all": "30 days"}, "hours"]})
    project.run(into="main")
    shop.answers |= {"returns": "14 days", "hours": Response("db down", 500)}
    first_screen = project.run("--baseline", "main").text("comment.md").partition("<details>")[0]
    assert "db down" in first_screen
    assert "30 days" in first_screen
