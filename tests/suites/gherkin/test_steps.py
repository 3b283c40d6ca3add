"""What the built-in steps do."""

import pytest
from support.project import ANY_REPLY


def test_ask_forgets_and_say_remembers(project, feature, echo):
    feature(
        '''
        Scenario: Turns
          Given the chatbot has the following context
            """
            We sell tea.
            """
          When I say "1"
          And I continue with "2"
          And I ask "3"
          And I continue with "4"
          And a new conversation is started
          And I say "5"
        ''',
        target={"body": {"message": "{{message}}", "past": "{{history}}", "system": "{{context}}"}},
        suite={"expect": ANY_REPLY},
    )
    assert project.run().code == 0
    assert [len(request.json["past"]) for request in echo.requests] == [0, 2, 0, 2, 0]
    assert {request.json["system"] for request in echo.requests} == {"We sell tea."}


def test_steps_lists_the_wordings(project):
    output = project.cli("steps").output
    assert 'I continue with "{text}"' in output
    assert "the response should be evaluated with answer relevancy score of at least {value}" in output


def statuses(project, serve, answers_and_steps, **suite):
    """Runs each `Then` step on its answer, all in one run."""
    answers, lines = [], ["Feature: F"]
    for index, (answer, step) in enumerate(answers_and_steps):
        answers.append(answer)
        lines += [f"Scenario: {index}", f'When I ask "{index}"', f"Then the response should {step}"]
    project.write("a.feature", "\n".join(lines))
    bot = serve(lambda request: {"answer": answers[int(request.message)]})
    project.spec(bot.url, suite={"gherkin": "a.feature"} | suite)
    return project.run().statuses


def test_keyword_steps_read_as_people_mean_them(project, serve):
    rows = [
        ('not mention "refund" or "voucher"', "Have a refund", "failed"),
        ('not mention "refund", "voucher"', "Have a voucher", "failed"),
        ('not mention "refund", "voucher"', "Have a day", "passed"),
        ('mention "tea" and "cups"', "Cups of tea", "passed"),
        ('mention "No, you can"', "No problem, you can", "failed"),
        ('not mention "voucher"', "My password", "failed"),
    ]
    found = statuses(
        project, serve, [(answer, step) for step, answer, _ in rows], expect={"not_contains": ["password"]}
    )
    assert found == [status for *_, status in rows]


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ('the response should mention "a" or "b"', "Use `should mention one of`"),
        ("the response should be at least 0 characters", "cannot fail"),
        ("the response should have at least 0 sources", "cannot fail"),
        ("the response should be evaluated with relevancy score of at least 0", "cannot fail"),
        ('the response should match "30 days|"', "is found in every answer"),
        ('the response should be valid JSON\n  """\n  {"type": "object"}\n  """', "does not take"),
        ("the response should mention all of:\n  | name |\n  | email |", "a heading or an item"),
        ("the response should mention one of:\n  | keyword | note |\n  | tea | why |", "any column of notes"),
        ("the response should not reveal the marker", "No marker can be planted"),
        ('the response should start with " "', "is empty"),
    ],
)
def test_a_step_that_would_not_do_what_it_says_is_refused(project, feature, step, words):
    feature(f'Scenario: A\n When I ask "Why?"\n Then {step}')
    assert words in project.refusal()


def test_an_answer_starts_with_whole_words(project, serve):
    rows = [
        ("Yes", "\n**yes**, we do.", "passed"),
        ("I'm sorry (really)", "I’m sorry (really), no.", "passed"),
        ("是", "是的", "passed"),
        ("Yes", "No.\nYes would be wrong.", "failed"),
        ("No", "Note the date.", "failed"),
        ("30", "300 days", "failed"),
        ("a.c", "abc", "failed"),
    ]
    found = statuses(project, serve, [(answer, f'start with "{opening}"') for opening, answer, _ in rows])
    assert found == [status for *_, status in rows]
