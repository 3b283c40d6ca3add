"""A project's own steps and hooks, which behave runs."""

import threading
from textwrap import indent

import pytest
from support.project import ANY_REPLY
from support.servers import Response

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


def test_the_suites_checks_need_an_answer(project, feature):
    project.write(
        "features/steps/idle.py", 'from behave import when\nwhen("nothing happens")(lambda context: None)'
    )
    feature("Scenario: A\n When nothing happens", suite={"expect": {"min_length": 5}})
    assert project.run().code == 3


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
