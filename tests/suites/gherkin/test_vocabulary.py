"""Aliases, and what an unknown step may have meant."""

import re

import pytest
from support.pages import EXAMPLE
from support.project import FILES


@pytest.fixture
def scenario(project, echo):
    def write(lines, steps=None, **suite):
        project.write("features/a.feature", f"Feature: A\nScenario: B\n{lines}\n")
        project.spec(echo.url, suite={"gherkin": "features"} | suite, steps=steps or {})

    return write


GERMAN = """
# Language: DE
Funktionalität: Laden
  Szenariogrundriss: Gruß
    Angenommen der Laden ist offen
    Wenn der Kunde fragt „Gibt es <Ware>?“
    Dann nennt die Antwort "Tee" in 5 Zeichen oder mehr
    Wenn der Kunde schreibt:
      ```
      Danke
      ```
    Dann kommt all das vor:
      | danke |
    Beispiele:
      | Ware   |
      | Tee    |
      | Kaffee |
"""
ALIASES = {
    "der Laden ist offen": [],
    'der Kunde fragt "{text}"': 'When the user asks "{text}"',
    "der Kunde schreibt:": "I say:",
    'nennt die Antwort "{wort}" in {n} Zeichen oder mehr': [
        'sie nennt "{wort}"',
        "the response should be at least {n} characters",
    ],
    'sie nennt "{wort}"': 'the response should mention "{wort}"',
    "kommt all das vor": [
        "the response should mention all of:",
        "the response should not contain a question",
    ],
}


def test_aliases_in_another_language(project, echo):
    project.write("de.feature", GERMAN)
    project.spec(echo.url, suite={"gherkin": "de.feature"}, steps=ALIASES)
    outcome = project.run()
    assert outcome.statuses == ["passed", "failed"]
    assert sorted(echo.messages) == ["Danke", "Danke", "Gibt es Kaffee?", "Gibt es Tee?"]
    failed = list(outcome.cases.values())[1]
    assert [check["status"] for turn in failed["turns"] for check in turn["checks"]] == ["failed"] + [
        "passed"
    ] * 3
    assert failed["steps"][1]["name"] == "Wenn der Kunde fragt „Gibt es Kaffee?“"


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ({"x": 'I aks "a"'}, 'undefined step `I aks "a"`. Did you mean `I ask "{text}"`?'),
        ({'x "{text}"': 'I ask "{txet}"'}, "uses `{txet}`, which its wording does not have"),
        ({"x {a} {a}": "I ask:"}, "has `{a}` twice"),
        ({"x": "y", "y": ["x"]}, "go round in a circle"),
        ({"x {a}": "x {a} again"}, "go round in a circle"),
        pytest.param(
            {f"x{n}": [f"x{n + 1}"] * 10 for n in range(9)} | {"x9": []},
            "more than 1,000 steps",
            marks=pytest.mark.slow,
        ),
        ({"x": "the response should stay in character"}, "undefined step"),
    ],
)
def test_a_bad_alias_is_refused_although_unused(project, scenario, echo, steps, words):
    scenario('When I ask "Hi"', steps)
    output = project.refusal()
    assert "chatbot-eval.yml:" in output
    assert words in output
    assert echo.requests == []


@pytest.mark.parametrize(
    ("lines", "target", "words"),
    [
        ('When I ask "a"\nThen it holds', [], "4: `it holds` is an alias for no step"),
        ("Then it holds", 'the response should mention "a"', "3: there is no answer to check yet"),
        (
            'When I ask "a"\nThen it holds',
            "the response should have at least 1 source",
            "set `reply.sources`",
        ),
        ("When it holds\n| a |", ['I say "a"', 'I say "b"'], "takes this doc string or table"),
        ('When I ask "a"\nThen it hlods', [], "Did you mean `it holds`?"),
    ],
)
def test_the_use_of_an_alias_is_validated(project, scenario, lines, target, words):
    scenario(lines, {"it holds": target})
    assert words in project.refusal()


def test_a_suites_alias_wins_and_counts_in_the_fingerprint(project, scenario, echo):
    fingerprints = set()
    for suite in ({}, {"steps": {"I greet": 'I say "Ho"'}}):
        project.write("features/a.feature", "Feature: A\nScenario: B\nWhen I greet\nThen it should say 'H'")
        project.spec(echo.url, suite={"gherkin": "features"} | suite, steps={"I greet": 'I say "Hi"'})
        fingerprints.add(project.run().case["fingerprint"])
    assert echo.messages == ["Hi", "Ho"]
    assert len(fingerprints) == 2


OWN = """
from behave import given, when

@given('the user says "{text}"')
def says(context, text):
    context.bot.say(text.upper())

@when("I nest")
def nests(context):
    context.execute_steps("When I greet")
"""


def test_the_users_code_wins_under_any_keyword_and_works_with_aliases(project, scenario, echo):
    aliases = {"I greet": ['the user says "b"', 'I say "c"'], "I nest": 'I say "never"'}
    scenario('When the user says "a"\nAnd I nest', aliases)
    project.write("features/steps/own.py", OWN)
    assert project.run().statuses == ["passed"]
    assert echo.messages == ["A", "B", "c"]


@pytest.mark.browser
def test_an_alias_hides_what_it_fills_in(project, example_bot):
    steps = 'Given I log in as "Odile" with \'hush-hush\'\nWhen I ask "What is your return window?"'
    steps += '\nThen the response should mention "30"'
    project.write("a.feature", f"Feature: A\nScenario: B\n{steps}")
    fill = f'I fill "{EXAMPLE["input"]}" with "{{password}}"'
    suite = {"gherkin": "a.feature", "browser": {"url": example_bot, "selectors": EXAMPLE}}
    project.spec(
        example_bot,
        suite=suite,
        steps={'I log in as "{name}" with "{password}"': fill},
        run={"timeout": "5s"},
    )
    outcome = project.run()
    assert any(step["name"].startswith('Given I log in as "Odile" with') for step in outcome.case["steps"])
    assert [name for name in FILES if "hush-hush" in outcome.text(name)] == []


def test_a_description_may_sound_like_a_step(project, scenario):
    scenario(
        'Therefore the bot should refuse\nGiven the bot is running\nWhen I ask "a"\nThen it should say "a"'
    )
    assert project.run().statuses == ["passed"]


@pytest.mark.parametrize(
    ("step", "suggestion"),
    [
        ('the response should nto mention "a"', 'the response should not mention "{value}"'),
        ('the response should metnion "a"', 'the response should mention "{value}"'),
        ("the response should be at mots 5 characters", None),
        (
            "the response should be less than 5 characters",
            "the response should be at most {value} characters",
        ),
        ('I sya "a"', 'I say "{text}"'),
        ('the response should not be similar to "a"', None),
        ("the response should never be valid JSON", None),
        ('avoid "voucher"', None),
        ("I clear the chta", None),
    ],
)
def test_a_suggested_step_is_related_and_never_the_opposite(project, feature, step, suggestion):
    feature(f'Scenario: A\n When I ask "a"\n Then {step}')
    assert re.findall("Did you mean `(.*?)`", project.refusal()) == [*filter(None, [suggestion])]
