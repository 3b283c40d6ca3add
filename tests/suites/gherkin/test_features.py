"""From feature files to cases."""

import pytest
from support.project import ANY_REPLY


def test_background_rule_outline_tables_and_doc_strings(project, feature, echo):
    feature(
        '''
        Background:
          Given the movie critic chatbot is initialized
          And I say "Hello"
        Scenario: Doc string
          When I say:
            """
            Two "lines",
            really?
            """
          Then the response should contain a question
          And the response should mention all of:
            | keyword |
            | two     |
            | really  |
        Rule: Prices
          Background:
            Given I say "Prices"
          Scenario Outline: Cost
            When I continue with "It is <price>"
            Then the response should mention one of "2,500, free"
            And the response should be at least 5 characters
            Examples:
              | price |
              | 2,500 |
              | 500   |
        '''
    )
    outcome = project.run()
    assert outcome.statuses == ["passed", "passed", "failed"]
    assert [[turn["question"] for turn in case["turns"]] for case in outcome.cases.values()] == [
        ["Hello", 'Two "lines",\nreally?'],
        ["Hello", "Prices", "It is 2,500"],
        ["Hello", "Prices", "It is 500"],
    ]
    steps = list(outcome.cases.values())[-1]["steps"]
    assert [step["status"] for step in steps] == ["passed"] * 4 + ["failed", "passed"]
    assert steps[3]["name"] == 'When I continue with "It is 500"'
    assert steps[3]["duration_ms"] > 0


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (
            'Scenario: A\n  When I ask "Hi"\n  Then the respnse should mention "tea"',
            4,
            'Did you mean `the response should mention "{value}"`?',
        ),
        ('Scenario Outline: A\n  When I ask "<q>"', 2, "no examples"),
        (
            'Scenario Outline: A\n  When I ask "<qestion>"\n  Examples:\n  | question |\n  | a |',
            3,
            "<question>",
        ),
        ('Scenario: A\n  Then the response should mention "tea"', 3, "no answer to check"),
        ("Scenario: A", 2, "never asks"),
        ('Scenaro: A\n  When I ask "Hi"', 3, "read as a description"),
        ('Scenario: A\n  When I ask "Hi"\n  Thne the response should mention "tea"', 4, "not valid Gherkin"),
        ('Scenario: A\n  When I ask:\n    """\n    Hi', 4, "never ends"),
        ('Scenario: A\n  When I ask "Hi"\n  Then the response should mention one of ""', 4, "check nothing"),
        ('Scenario: A\n  When I ask "Hi"\nScenario: A\n  When I ask "Ho"', 4, "already used"),
        (
            'Scenario: A\n  When I ask "Hi"\n'
            "  Then the response should be evaluated with correctness score of at least 0.7",
            4,
            "needs a reference answer or a context",
        ),
        ("", 1, "has no scenario"),
    ],
)
def test_what_cannot_run_is_refused_before_any_request(project, feature, echo, text, line, words):
    feature('Scenario: Fine\n  When I ask "Hi"', name="features/a.feature", suite={"expect": ANY_REPLY})
    project.write("features/b.feature", f"Feature: Other\n{text}\n")
    output = project.refusal()
    assert f"features/b.feature:{line}: " in output
    assert words in output
    assert echo.requests == []


def test_the_suites_checks_apply_to_every_answer(project, feature):
    feature(
        'Scenario: A\n  When I say "oops"\n  And I say "fine"', suite={"expect": {"not_contains": "oops"}}
    )
    assert [check["status"] for check in project.run().checks] == ["failed", "passed"]


def test_keywords_in_another_language(project, echo):
    text = '# language: de\nFunktionalität: Laden\n  Szenario: Gruß\n    Wenn I ask "Hallo"\n'
    project.write("de.feature", text + '    Dann the response should mention "hallo"')
    project.spec(echo.url, suite={"gherkin": "de.feature"})
    assert project.run().cases["laden/gruß"]["status"] == "passed"


def test_table_cells_take_escapes_and_values_are_filled_in_once(project, feature, echo):
    feature(
        r'''
        Background:
          Given I say:
            """
            <second>
            """
        Scenario Outline: Escapes
          When I ask "<first>"
          Then the response should be:
            | <first> |
          Examples:
            | first                    | second |
            | a\|b\nc\\n \d <second>\\ | tea    |
        '''
    )
    assert project.run().statuses == ["passed"]
    assert echo.messages == ["tea", "a|b\nc\\n \\d <second>\\"]


@pytest.mark.parametrize(
    ("step", "columns", "words"),
    [
        ('it should not say "<banned>"', "q | forbidden", "`<banned>` is not a column"),
        ('it should say "a"', "q | expected", "no step uses the column `expected`"),
        ('it should say "<q>"', "q | q", "two columns called `q`"),
    ],
)
def test_a_column_of_examples_that_would_not_be_checked_is_refused(project, feature, step, columns, words):
    project.write("features/environment.py", "def before_all(context): pass")
    examples = f"Examples:\n | {columns} |\n | a | b |"
    feature(f'Scenario Outline: A <expected>\n When I ask "<q>"\n Then {step}\n {examples}')
    assert words in project.refusal()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("# language: xx\nFeature: A", "a.feature:1: Gherkin has no language `xx`"),
        ("Funktionalität: A", "`# language: de`"),
        (
            'Feature: A\nScenario: B\nWhen I ask "a"\nThen it should not say:\n| tea',
            "5: this row of the table",
        ),
        ('Feature: A\nScenario: B\nWehn the user says "a"\nWhen I ask "b"', "3: `Wehn the user says"),
    ],
)
def test_a_feature_that_would_be_misread_is_refused(project, echo, text, words):
    project.write("a.feature", text)
    project.spec(echo.url, suite={"gherkin": "a.feature"})
    assert words in project.refusal()


@pytest.mark.parametrize("slip", ['"<bda>"', '"<BAD>"', ":\n| <bda> |"])
def test_a_short_column_that_is_misspelt_is_refused(project, echo, slip):
    check = f"Then the response should not mention {slip}".replace(" :", ":")
    steps = f'When I ask "<q> <b>"\n{check}\nExamples:\n| q | bad |\n| tea | tea |\n'
    project.write("features/a.feature", f"Feature: F\nScenario Outline: S\n{steps}")
    project.spec(echo.url, suite={"gherkin": "features"})
    output = project.refusal()
    assert "Did you mean `bad`?" in output
    assert "`<b>`" not in output


def test_a_feature_takes_the_suites_encoding_and_an_unknown_one_is_refused(project, echo):
    project.write(
        "a.feature", 'Feature: F\nScenario: S\nWhen I ask "Да"\nThen it should say "да"'.encode("cp1251")
    )
    project.spec(echo.url, suite={"gherkin": "a.feature", "encoding": "ansi"})
    assert "`ansi` is not an encoding" in project.refusal()
    project.spec(echo.url, suite={"gherkin": "a.feature", "encoding": "cp1251"})
    assert project.run().statuses == ["passed"]
    assert echo.messages == ["Да"]
