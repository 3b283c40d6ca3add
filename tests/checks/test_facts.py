"""`facts`: how it is written, and that each fact has its own result and history."""

import pytest
from support.judges import completion, prompt

pytestmark = pytest.mark.model

DAYS, FREE = "You have 30 days, from delivery", "Returns are free"
ANSWER = "Thanks for asking! You have 30 days from delivery to return it. The label is in the box."


@pytest.fixture
def judge(project, shop, serve):
    """A judge that finds every fact but those in `judge.missing`."""

    def verdict(request):
        missing = any(fact in prompt(request) for fact in server.missing)
        return completion({"score": 0 if missing else 9, "reason": "As told."})

    server = serve(verdict)
    server.missing = [FREE]
    server.use = lambda **suite: project.spec(
        shop.url, judge={"url": server.url, "model": "one"}, regression="fail", suite=suite
    )
    server.use()
    shop.answers["returns"] = ANSWER
    return server


def results(outcome):
    return [(check["expected"]["text"], check["status"]) for check in outcome.checks]


@pytest.mark.parametrize(
    "cell",
    [
        f"{DAYS} | {FREE}",
        f"{DAYS}; {FREE}",
        f"{DAYS}\n{FREE}",
        f"- {DAYS}\n- {FREE}",
        f"1. {DAYS}\n2. {FREE}",
        f"['{DAYS}', '{FREE}']",
        f"{DAYS} | {FREE} | {DAYS}",
    ],
)
def test_a_cell_is_split_at_anything_but_a_comma(project, judge, cell):
    project.write("c.csv", f'question,Expected facts\nreturns,"{cell}"\n')
    judge.use(fixtures="c.csv")
    assert results(project.run()) == [(DAYS, "passed"), (FREE, "failed")]


def test_two_columns_are_joined(project, judge):
    project.write("c.csv", f'question,facts,key facts\nreturns,"{DAYS}",{FREE}\n')
    judge.use(fixtures="c.csv")
    assert results(project.run()) == [(DAYS, "passed"), (FREE, "failed")]


@pytest.mark.parametrize("hooks", [False, True])
@pytest.mark.parametrize(
    "step",
    [
        f'state "{FREE}" and "{DAYS}"',
        f"state:\n| fact |\n| {FREE} |\n| {DAYS} |",
        f'state:\n"""\n- {FREE}\n- {DAYS}\n"""',
    ],
)
def test_a_step_checks_each_fact(project, judge, step, hooks):
    project.write(
        "f/a.feature", f'Feature: F\nScenario: S\nWhen I ask "returns"\nThen the response should {step}'
    )
    if hooks:
        project.write("f/environment.py", "def before_scenario(context, scenario):\n    pass\n")
    judge.use(gherkin="f")
    assert results(project.run()) == [(FREE, "failed"), (DAYS, "passed")]


def test_every_report_names_the_missing_fact(project, judge):
    project.cases({"question": "returns", "facts": [DAYS, FREE]})
    outcome = project.run()
    for text in (
        outcome.output,
        *map(outcome.text, ("comment.md", "report.pdf", "report.html", "junit.xml")),
    ):
        assert f"The answer does not state “{FREE}”" in " ".join(text.split())


def test_a_fact_that_was_missing_does_not_excuse_another(project, shop, judge):
    project.cases({"question": "returns", "facts": [DAYS, FREE]}, {"question": "hours"})
    project.run(into="first")
    assert project.run("--baseline", "first", into="same").code == 0
    shop.answers["returns"], judge.missing = "Ask someone else.", [FREE, DAYS]
    assert project.run("--baseline", "same").code == 1


def test_a_fact_has_its_own_pass_mark_and_adds_to_the_suites(project, judge):
    judge.use(expect={"facts": [DAYS, "A label"]})
    project.cases({"question": "returns", "facts": [{"text": DAYS, "min": 0.95}, "€4.90"]})
    assert results(project.run()) == [("A label", "passed"), (DAYS, "failed"), ("€4.90", "passed")]


def test_skip_checks_and_thresholds_apply(project, judge):
    project.cases({"question": "returns", "facts": [DAYS, FREE], "contains_all": ["label"]})
    judge.use(thresholds={"facts": 0.5, "pass_rate": 0})
    outcome = project.run()
    assert (outcome.code, outcome.summary["metrics"]["facts"]["value"]) == (1, 0.45)
    judge.use(skip_checks=["facts"])
    assert [check["name"] for check in project.run(into="skipped").checks] == ["contains_all"]


def test_local_models_score_the_fact_and_not_the_reference(project, judge):
    facts = ["You have 30 days to return it", "You have 14 days to return it"]
    local = [{"text": fact, "scorer": "local"} for fact in facts]
    project.cases({"question": "returns", "reference": "30 days", "facts": local, "correctness": False})
    outcome = project.run()
    assert (results(outcome), judge.requests) == ([(facts[0], "passed"), (facts[1], "failed")], [])
    assert f"The answer does not state “{facts[1]}”" in outcome.checks[1]["reason"]


@pytest.mark.parametrize(
    ("facts", "problem"),
    [
        ("true", "must say what the answer should state"),
        ("[Free, '']", "must say what the answer should state"),
        ("[[a, b]]", "must say what the answer should state"),
        ("[]", "is empty"),
        ("[Price: 5 euros]", "Put the whole text in quotes"),
        ("{min: 0.6}", "must say what the answer should state"),
        ("0.6", "must say what the answer should state"),
        ("{text: Free, mni: 0.6}", "unknown key `mni`"),
        ("{text: Free, scorer: me}", "cannot have the scorer `me`"),
    ],
)
def test_facts_that_say_nothing_are_refused(project, shop, facts, problem):
    project.spec(shop.url)
    project.write("cases.yml", f"- question: returns\n  expect: {{facts: {facts}}}\n")
    refusal = " ".join(project.refusal().split())
    assert "cases.yml:" in refusal
    assert problem in refusal
