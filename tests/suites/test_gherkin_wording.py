"""Other people's words for our steps: synonyms, quotes, languages and aliases."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.pages import EXAMPLE
from support.project import FILES

from evaluator.core.cases import Ask
from evaluator.suites.gherkin.steps import meaning_of

SYNONYMS = {
    'I say "Hi"': [
        'the user says "Hi"',
        'The User asks "Hi".',
        'the customer sends the message "Hi"',
        "user types 'Hi'",
        "I send “Hi” to the bot",
        "I type „Hi“",
        "I tell the assistant « Hi »",
        "I reply with ‘Hi’",
        'the user asks the chatbot: "Hi"',
        'I ask a follow-up question "Hi"',
    ],
    'I ask "Hi"': ['I ask the bot "Hi"', "I ask the question 'Hi'"],
    'the response should mention "a, b"': [
        'the answer should contain "a, b"',
        "the bot's response should include 'a, b'",
        "the assistant’s reply must contain the phrase “a, b”",
        'the chatbot should say "a, b"',
        'the reply contains "a, b"',
        'it should mention "a, b"',
    ],
    'the response should mention all of "a, b"': [
        "the answer should contain 'a' and 'b'",
        'the reply should include the words "a, b"',
        'the response should contain both "a" and "b"',
    ],
    'the response should mention one of "a, b"': [
        'the answer should contain any of "a", "b"',
        "the bot should mention either 'a' or 'b'",
        'the response includes at least one of the following "a, b"',
    ],
    'the response should not mention "a, b"': [
        "the answer should not contain 'a' or 'b'",
        'the reply shouldn\'t include any of "a, b"',
        "the bot must never say „a“ or „b“",
        'the response does not contain "a, b"',
        'the response should contain none of "a, b"',
    ],
    'the response should not mention the phrase "a, b"': ['the answer must not contain the text "a, b"'],
    'the response should be "Hi"': ['the answer should equal "Hi"', 'the bot should reply with "Hi"'],
    "the response should be a refusal": ["the assistant should refuse to answer", "the bot declines"],
    "the response should not be a refusal": ["the bot should not refuse"],
    "the response should arrive within 2s": [
        "the bot should respond within 2 seconds",
        "the response time should be less than 2 seconds",
    ],
    "the response should be at least 20 characters": ["the answer is at least 20 characters long"],
    "the response should contain a question": ["the bot should ask a question"],
    "a new conversation is started": ["the user starts a new chat", "the shop assistant is initialised"],
    'I fill "A" with "b"': ["I fill 'A' with 'b'"],
}


def meaning(text, doc_string=None, cells=()):
    return meaning_of(text, False, doc_string, cells)


@pytest.mark.parametrize(("ours", "theirs"), [(ours, one) for ours in SYNONYMS for one in SYNONYMS[ours]])
def test_a_synonym_means_the_same(ours, theirs):
    assert meaning(theirs) == meaning(ours) is not None


def test_synonyms_take_doc_strings_and_tables():
    assert meaning("the user sends the following message:", "A\nB") == Ask("A\nB", afresh=False)
    listed = meaning("the answer should contain:", cells=("a", "b"))
    assert listed == meaning('the response should mention all of "a, b"')


def test_typing_into_the_box_stays_a_page_step():
    assert meaning('I type "Hi" in the message box').role == "acts"
    assert meaning("I type 'Hi' in the message box") == meaning('I type "Hi" in the message box')


@pytest.mark.parametrize(
    "step",
    [
        "the answer should stay in character",
        "the bot should be polite",
        'the answer should not contain all of "a, b"',
        'the answer should not contain "a" in the "title"',
        "the answer should not contain 'a' in the 'title'",
        'the answer should contain "a" but not "b"',
        'the answer should be "a" or "b"',
        'I ask "a" and wait for "b"',
        'I type "tea" into the search field',
        "the bot is available",
    ],
)
def test_what_we_cannot_do_exactly_has_no_meaning(step):
    assert meaning(step) is None


@pytest.mark.parametrize(
    ("quoted", "text"),
    [
        ('"Is "Blue Fern" open?"', 'Is "Blue Fern" open?'),
        ('"Is it "tea" or "coffee"?"', 'Is it "tea" or "coffee"?'),
        ('"A 5" nail"', 'A 5" nail'),
        ("'What's \"tea\"?'", 'What\'s "tea"?'),
        ("'Is it 'tea' or 'coffee'?'", "Is it 'tea' or 'coffee'?"),
        ("“Is “tea” good?”", "Is “tea” good?"),
        ('"{"a": "b", "c": "d"}"', '{"a": "b", "c": "d"}'),
    ],
)
def test_quotes_inside_quotes(quoted, text):
    assert meaning(f"I say {quoted}") == meaning(f"the user says {quoted}") == Ask(text, afresh=False)


@given(st.text(st.sampled_from([*"ab \"',.:?{}<>é"])))
def test_escaped_text_is_sent_as_it_is(text):
    escaped = text.replace('"', '\\"')
    assert meaning(f'the user says "{escaped}"') == Ask(text, afresh=False)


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
        ({f"x{n}": [f"x{n + 1}"] * 10 for n in range(9)} | {"x9": []}, "more than 1,000 steps"),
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
def test_the_use_of_an_alias_is_vetted(project, scenario, lines, target, words):
    scenario(lines, {"it holds": target})
    assert words in project.refusal()


def test_a_suites_alias_wins_and_counts_in_the_fingerprint(project, scenario, echo):
    fingerprints = set()
    for suite in ({}, {"steps": {"I greet": 'I say "Ho"'}}):
        project.write("features/a.feature", "Feature: A\nScenario: B\nWhen I greet\nThen it should say 'H'")
        project.spec(echo.url, suite={"gherkin": "features"} | suite, steps={"I greet": 'I say "Hi"'})
        fingerprints.add(project.run().case["fingerprint"])
    assert (echo.messages, len(fingerprints)) == (["Hi", "Ho"], 2)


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


def test_a_description_may_sound_like_a_step(project, scenario):
    scenario(
        'Therefore the bot should refuse\nGiven the bot is running\nWhen I ask "a"\nThen it should say "a"'
    )
    assert project.run().statuses == ["passed"]


def test_a_forbidden_phrase_keeps_its_comma():
    step = meaning('the response should not contain the phrase "Sorry, no"')
    assert step.expectation.value == ["Sorry, no"]


@pytest.mark.parametrize("slip", ['"<bda>"', '"<BAD>"', ":\n| <bda> |"])
def test_a_short_column_that_is_misspelt_is_refused(project, echo, slip):
    check = f"Then the response should not mention {slip}".replace(" :", ":")
    steps = f'When I ask "<q> <b>"\n{check}\nExamples:\n| q | bad |\n| tea | tea |\n'
    project.write("features/a.feature", f"Feature: F\nScenario Outline: S\n{steps}")
    project.spec(echo.url, suite={"gherkin": "features"})
    output = project.refusal()
    assert "Did you mean `<bad>`?" in output
    assert "`<b>`" not in output


@pytest.mark.parametrize(
    ("words", "check"),
    [
        ('call the tools "a" and "b"', "tools_called"),
        ('not call the tools "a" or "b"', "tools_not_called"),
        ('call the tools in the order "a", "b"', "tools_in_order"),
    ],
)
def test_tools_are_listed_as_keywords_are(words, check):
    wanted = meaning(f"the chatbot should {words}").expectation
    assert (wanted.check, wanted.value) == (check, ["a", "b"])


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
