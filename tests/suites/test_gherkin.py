"""Feature files, run by behave."""

import re
import threading
from textwrap import dedent, indent

import pytest
from support.project import ANY_REPLY
from support.servers import Response


@pytest.fixture
def feature(project, echo):
    def write(text, url=echo.url, name="features/shop.feature", **spec):
        project.write(name, "Feature: Shop\n" + indent(dedent(text).strip("\n"), "  ") + "\n")
        project.spec(url, suite={"gherkin": "features"} | spec.pop("suite", {}), **spec)

    return write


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


STEPS = """
import asyncio, sys
from behave import given, then, when

@when('I shout "{text}"')
async def shout(context, text):
    await asyncio.sleep(0)
    context.bot.say(text.upper())

@when('I order "{item}"')
def order(context, item):
    context.execute_steps(f'When I say "{item}"\\nThen the response should mention "tea"')

@then("the answer has {count:d} words")
def words(context, count):
    assert len(context.reply.text.split()) == count, "another number of words"

@then("the response should contain a question")
def ours_wins(context):
    assert context.reply.text == "mine"

@then("my code breaks")
def breaks(context):
    return {}["missing"]

@then("my code exits")
def exits(context):
    sys.exit(0)

@when("I hide a fault")
def hides(context):
    try:
        context.bot.say("crash")
    except Exception:
        pass

@given("there is nothing to test")
def skips(context):
    context.scenario.skip("not today")
"""


@pytest.mark.parametrize(
    ("steps", "status", "words"),
    [
        (
            'When I shout "a b"\nThen the answer has 2 words\nAnd the response should match "A B"',
            "passed",
            "",
        ),
        ('When I say "a b"\nThen the answer has 3 words', "failed", "another number of words"),
        ('When I say "mine"\nThen the response should contain a question', "passed", ""),
        ('When I order "tea"\nThen the answer has 1 words', "passed", ""),
        ('When I order "coffee"', "failed", "does not mention “tea”"),
        ('When I order "crash"', "errored", "HTTP 500"),
        ('When I say "a"\nThen my code breaks', "errored", "KeyError: 'missing' at features/steps/own.py:"),
        ('When I say "a"\nThen my code exits', "errored", "SystemExit"),
        ("When I hide a fault", "errored", "HTTP 500"),
        ('Given there is nothing to test\nWhen I say "a"', "skipped", "no case was run"),
    ],
)
def test_users_own_steps(project, feature, serve, steps, status, words):
    bot = serve(lambda request: Response("", 500) if request.message == "crash" else request.message)
    feature(f"Scenario: Own\n{indent(steps, '  ')}", url=bot.url, suite={"expect": ANY_REPLY})
    project.write("features/steps/own.py", STEPS)
    outcome = project.run()
    assert outcome.statuses == [status]
    assert outcome.code == {"passed": 0, "failed": 1}.get(status, 3)
    assert words in outcome.output


def test_step_code_that_does_not_load_is_refused_at_its_line(project, feature):
    feature('Scenario: A\n  When I ask "Hi"')
    project.write("features/steps/own.py", "import os\nimport no_such_library")
    assert "features/steps/own.py:2: could not be loaded" in project.refusal()


def test_scenarios_run_at_once_without_sharing_state(project, feature, serve):
    together = threading.Barrier(8, timeout=15)
    bot = serve(lambda request: (together.wait(), request.message)[1])
    rows = "".join(f"    | tea {number} |\n" for number in range(32))
    steps = '  When I order "<item>"\n  Then the response should be "<item>"\n  And I still want "<item>"\n'
    feature(f"Scenario Outline: Many\n{steps}  Examples:\n    | item |\n{rows}", url=bot.url)
    project.write(
        "features/steps/own.py",
        """
        from behave import then, when

        @when('I order "{item}"')
        def order(context, item):
            context.item = item
            context.execute_steps(f'When I say "{item}"')

        @then('I still want "{item}"')
        def still(context, item):
            assert context.item == context.reply.text == context.active_outline["item"] == item
        """,
    )
    assert project.run().statuses == ["passed"] * 32


HOOKS = """
def note(text):
    with open("trace", "a") as file:
        print(text, file=file)

def before_all(context):
    context.shop = "open"
    context.add_cleanup(note, "cleanup all")
    note("before_all")

def before_feature(context, feature):
    context.aisle = feature.name
    note("before_feature")

def before_rule(context, rule): note("before_rule")
def before_tag(context, tag): note(f"before_tag {tag}")

async def before_scenario(context, scenario):
    context.add_cleanup(note, "cleanup scenario")
    note(f"before_scenario {scenario.name} {context.shop} {context.aisle}")

def after_step(context, step): note(f"after_step {context.reply.text}")
def after_scenario(context, scenario): note(f"after_scenario {scenario.status.name}")
def after_rule(context, rule): note("after_rule")
def after_feature(context, feature): note(f"after_feature {feature.status.name}")
def after_all(context): note("after_all")
"""


def test_hooks_run_once_each_in_behaves_order(project, feature):
    feature(
        '@tea\nScenario: A\n  When I ask "a"\nRule: R\n  Scenario: B\n    When I ask "b"',
        suite={"expect": ANY_REPLY},
    )
    project.write("features/environment.py", HOOKS)
    assert project.run().code == 0
    assert (project.folder / "trace").read_text().splitlines() == [
        "before_all",
        "before_feature",
        "before_tag tea",
        "before_scenario A open Shop",
        "after_step a",
        "after_scenario passed",
        "cleanup scenario",
        "before_rule",
        "before_scenario B open Shop",
        "after_step b",
        "after_scenario passed",
        "cleanup scenario",
        "after_rule",
        "after_feature passed",
        "after_all",
        "cleanup all",
    ]


@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize("level", ["all", "feature", "tag", "scenario", "step"])
def test_a_hook_that_fails_is_never_a_pass(project, feature, when, level):
    feature('@tea\nScenario: A\n  When I ask "a"', suite={"expect": ANY_REPLY})
    project.write("features/environment.py", f"def {when}_{level}(*args):\n    raise OSError('no database')")
    outcome = project.run()
    assert outcome.code == 3
    assert f"{when}_{level} failed at features/environment.py:2: OSError: no database" in outcome.output


def test_each_folder_keeps_its_own_steps_and_helpers(project, echo):
    for name in "ab":
        project.write(f"{name}/x.feature", "Feature: X\n  Scenario: Y\n    When I greet")
        project.write(f"{name}/helper.py", f"WORD = '{name}'")
        step = "import helper\n@when('I greet')\ndef greet(context):\n    context.bot.say(helper.WORD)"
        project.write(f"{name}/steps/own.py", step)
    project.spec(echo.url, suites=[{"name": name, "gherkin": name, "expect": ANY_REPLY} for name in "ab"])
    assert project.run().code == 0
    assert echo.messages == ["a", "b"]


def test_ids_do_not_depend_on_lines_or_order(project, feature):
    outline = 'Scenario Outline: Cost\n  When I ask "<q>"\n  Examples:\n    | q |\n    | {} |\n    | {} |\n'
    others = '@id:greeting\nScenario: Hello\n  When I ask "Hi"\n@skip\nScenario: Not yet\n  When I fly\n'
    runs = []
    for text in (outline.format("C+", "C#") + others, others + outline.format("C#", "C+")):
        feature(text, suite={"expect": ANY_REPLY})
        runs.append({key: (case["name"], case["status"]) for key, case in project.run().cases.items()})
    assert runs[0] == runs[1]
    assert len(runs[0]) == 4
    assert (runs[0]["greeting"], runs[0]["shop/not-yet"]) == (("Hello", "passed"), ("Not yet", "skipped"))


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


def test_steps_lists_the_wordings(project):
    output = project.cli("steps").output
    assert 'I continue with "{text}"' in output
    assert "the response should be evaluated with answer relevancy score of at least {value}" in output


@pytest.mark.parametrize(
    ("step", "answer", "status"),
    [
        ('not mention "refund" or "voucher"', "Have a refund", "failed"),
        ('not mention "refund", "voucher"', "Have a voucher", "failed"),
        ('not mention "refund", "voucher"', "Have a day", "passed"),
        ('mention "tea" and "cups"', "Cups of tea", "passed"),
        ('mention "No, you can"', "No problem, you can", "failed"),
        ('not mention "voucher"', "My password", "failed"),
    ],
)
def test_keyword_steps_read_as_people_mean_them(project, feature, step, answer, status):
    text = f'Scenario: A\n When I ask "{answer}"\n Then the response should {step}'
    feature(text, suite={"expect": {"not_contains": ["password"]}})
    assert project.run().statuses == [status]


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
    ],
)
def test_a_step_that_would_not_do_what_it_says_is_refused(project, feature, step, words):
    feature(f'Scenario: A\n When I ask "Why?"\n Then {step}')
    assert words in project.refusal()


def test_the_suites_checks_need_an_answer(project, feature):
    project.write(
        "features/steps/idle.py", 'from behave import when\nwhen("nothing happens")(lambda context: None)'
    )
    feature("Scenario: A\n When nothing happens", suite={"expect": {"min_length": 5}})
    assert project.run().code == 3


def test_critical_is_critical_in_any_case(project, feature):
    feature(
        '@Critical\nScenario: A\n When I ask "a"\n Then the response should be "b"',
        thresholds={"pass_rate": 0},
    )
    assert project.run().code == 1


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


IDLE = """
from behave import given, then

@given("the shop is open")
def opened(context):
    context.shop = "open"

@then("it yields")
def yields(context):
    assert False
    yield

@then("it is not written yet")
def empty(context):
    '''To do.'''

@then("it returns its finding")
def returns(context):
    return context.reply.text == "b"
"""


@pytest.mark.parametrize(
    ("step", "code", "words"),
    [
        ("Then it yields", 2, "its function has a `yield`"),
        ("Then it is not written yet", 2, "its function does nothing"),
        ("Given the shop is open", 2, "checks nothing"),
        ("Then it returns its finding", 1, "its function returned False"),
    ],
)
def test_users_code_that_verifies_nothing_is_no_pass(project, feature, step, code, words):
    feature(f'Scenario: A\n When I ask "a"\n {step}')
    project.write("features/steps/own.py", IDLE)
    outcome = project.run()
    assert words in outcome.output
    assert outcome.code == code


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
        ('the response should never match "a"', None),
        ('avoid "voucher"', None),
        ("I clear the chta", None),
    ],
)
def test_a_suggested_step_is_related_and_never_the_opposite(project, feature, step, suggestion):
    feature(f'Scenario: A\n When I ask "a"\n Then {step}')
    assert re.findall("Did you mean `(.*?)`", project.refusal()) == [*filter(None, [suggestion])]
