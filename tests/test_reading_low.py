"""The `start with` step, empty lists in a table, and passwords in the spec's addresses."""

import pytest
from loading import load

from evaluator.spec.loader import load_spec


@pytest.mark.parametrize(
    ("opening", "answer", "status"),
    [
        ("Yes", "\n**yes**, we do.", "passed"),
        ("I'm sorry (really)", "I’m sorry (really), no.", "passed"),
        ("是", "是的", "passed"),
        ("Yes", "No.\nYes would be wrong.", "failed"),
        ("No", "Note the date.", "failed"),
        ("30", "300 days", "failed"),
        ("a.c", "abc", "failed"),
    ],
)
def test_an_answer_starts_with_whole_words(project, serve, opening, answer, status):
    project.spec(serve(lambda request: {"answer": answer}).url, suite={"gherkin": "a.feature"})
    project.write("a.feature", starting_with(opening))
    assert project.run().statuses == [status]


def test_an_empty_opening_is_refused(project, nowhere):
    project.spec(nowhere, suite={"gherkin": "a.feature"})
    project.write("a.feature", starting_with(" "))
    assert "is empty" in project.refusal()


def starting_with(opening):
    return f'Feature: F\nScenario: S\nWhen I say "Hi"\nThen the response should start with "{opening}"\n'


@pytest.mark.parametrize("check", ["tools_called", "tools_not_called", "tools_in_order"])
def test_an_empty_list_in_a_cell_names_no_tool(project, check):
    [case] = load(project.write("cases.csv", f"question,{check}\nHello?,[]\n"))
    assert case.needs == ()


def test_a_password_in_any_address_is_a_secret(project):
    def address(password):
        return f"http://user:{password}@localhost/"

    project.spec(
        address("of-the-bot"),
        target={"setup": {"url": address("of-the-setup")}},
        suite={"browser": {"url": address("of-the-page"), "ui": "gradio"}},
        judge={"url": address("of-the-judge"), "model": "m"},
    )
    assert load_spec(project.folder, {}).secrets == {
        f"of-the-{owner}" for owner in ("bot", "setup", "page", "judge")
    }
