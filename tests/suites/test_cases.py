"""A fixture and a scenario are two ways to write one case, and all that either expects is checked."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.judges import completion, prompt
from support.loading import planned_cases

WORDS = st.sampled_from(["tea", "milk", "30", "sugar"])
LISTS = st.lists(WORDS, min_size=1, max_size=2, unique=True)
ARGUMENTS = {
    "contains_all": LISTS,
    "contains_any": LISTS,
    "not_contains": LISTS,
    "matches": WORDS,
    "max_length": st.integers(3, 12),
    "sources_include": LISTS,
    "sources_exclude": LISTS,
}
WORDINGS = {
    "contains_all": 'the answer should contain all of "{}"',
    "contains_any": 'the response should mention one of "{}"',
    "not_contains": 'the bot must not say "{}"',
    "matches": 'the response should match "{}"',
    "max_length": "the response should be at most {} characters",
    "sources_include": 'the bot should cite "{}"',
    "sources_exclude": 'the sources should not include "{}"',
}
CHECKS = st.fixed_dictionaries({}, optional={name: ARGUMENTS[name] for name in WORDINGS})
TURNS = st.fixed_dictionaries(
    {"question": LISTS.map(" ".join), "expect": CHECKS.filter(bool)}, optional={"reference": WORDS}
)


def as_scenario(number, turns):
    lines = [f"@id:{number}", "Scenario: Any"]
    for turn in turns:
        lines += [f'Given the reference answer is "{turn["reference"]}"'] if "reference" in turn else []
        lines.append(f'When I say "{turn["question"]}"')
        for name, value in turn["expect"].items():
            lines.append(
                "Then " + WORDINGS[name].format(", ".join(value) if isinstance(value, list) else value)
            )
    return "\n".join(lines)


def results(case):
    return case["status"], [
        (turn["question"], sorted((c["name"], str(c["expected"]), c["status"]) for c in turn["checks"]))
        for turn in case["turns"]
    ]


def judge(request):
    """Any verdict will do that depends on the reference and the answer alone."""
    return completion({"score": 10 * (prompt(request).count("tea") > 2), "reason": "As counted."})


@pytest.fixture
def citing(project, serve):
    """Writes a spec for a bot that repeats the question, and gives each of its words as a source."""
    bot = serve(lambda request: {"answer": request.message, "sources": request.message.split()})
    section = {"url": serve(judge).url + "/v1", "model": "stand-in"}

    def write(**top):
        reply = {"text": "$.answer", "sources": "$.sources[*]"}
        project.spec(bot.url, target={"reply": reply}, judge=section, **top)

    return write


@pytest.mark.model
@settings(max_examples=4, suppress_health_check=list(HealthCheck))
@given(cases=st.lists(st.lists(TURNS, min_size=1, max_size=3), min_size=12, max_size=12), expect=CHECKS)
def test_a_case_gets_the_same_result_in_either_form(project, citing, cases, expect):
    """The third suite has a hook, so behave runs its scenarios."""
    feature = "Feature: F\n" + "\n".join(as_scenario(*case) for case in enumerate(cases))
    project.write("cases.json", json.dumps([{"id": at, "turns": turns} for at, turns in enumerate(cases)]))
    for folder in ("plain", "hooked"):
        project.write(f"{folder}/a.feature", feature)
    project.write("hooked/environment.py", "def before_scenario(context, scenario): pass")
    sources = {
        "fixtures": {"fixtures": "cases.json"},
        "plain": {"gherkin": "plain"},
        "hooked": {"gherkin": "hooked"},
    }
    citing(
        suites=[
            {"name": name, "expect": json.loads(json.dumps(expect))} | own for name, own in sources.items()
        ]
    )
    ended = {(end["suite"], end["id"]): end for end in project.run().events if end["event"] == "case_end"}
    for number, turns in enumerate(cases):
        fixture, plain, hooked = (ended[suite, str(number)] for suite in sources)
        assert results(fixture) == results(plain) == results(hooked)
        assert fixture["asks"] == plain["asks"] == hooked["asks"]
        if len(turns) == 1:  # A scenario's reference stays in force for later turns.
            assert fixture["fingerprint"] == plain["fingerprint"]


def planned(project, steps):
    project.write("a.feature", f"Feature: F\nScenario: S\n{steps}")
    return planned_cases(project)[0]


def test_a_scenario_is_known_by_its_meaning(project, citing):
    citing(suite={"gherkin": "a.feature"})
    first = planned(
        project, 'When I ask "a"\nThen the response should mention "30"\nAnd it should not say "b, c"'
    )
    reworded = planned(
        project,
        "Given the bot is running\nWhen the user says 'a'\nThen it must not contain:\n| b |\n| c |\n"
        "And the answer should contain “30”",
    )
    edited = planned(project, 'When I ask "a"\nThen the response should mention "14"')
    assert first.fingerprint == reworded.fingerprint != edited.fingerprint
    assert first.asks == edited.asks != planned(project, 'When I ask "b"\nThen it should say "14"').asks


@pytest.mark.parametrize(
    ("steps", "checked"),
    [
        ("Given R1; When ask; Then keyword", [["R1"]]),
        ("When ask; Then keyword; Given R1", [["R1"]]),
        ("Given R1; When ask; When ask", [[], ["R1"]]),
        ("Given R1; When ask; Then keyword; When ask; Then keyword", [["R1"], []]),
        ("When ask; Then keyword; Given R1; When ask", [[], ["R1"]]),
        ("Given R1; When ask; Given R2; When ask", [["R1"], ["R2"]]),
        ("Given R1; When ask; Then keyword; Given R1; When ask", [["R1"], ["R1"]]),
        ("Given R1; When ask; Then agree", [["R2", "R1"]]),
    ],
)
def test_each_reference_of_a_scenario_is_checked_against_its_answer(project, citing, steps, checked):
    words = {"ask": 'I say "a"', "keyword": 'it should say "a"', "agree": 'it should agree with "R2"'}
    lines = (step.split() for step in steps.split("; "))
    citing(suite={"gherkin": "a.feature"})
    text = "\n".join(
        f"{keyword} " + words.get(word, f'the reference answer is "{word}"') for keyword, word in lines
    )
    found = []
    for step in planned(project, text).steps:
        found += [[]] if hasattr(step.action, "text") else []
        if hasattr(step.action, "expectation") and step.action.expectation.check == "correctness":
            found[-1] += step.action.references
    assert found == checked


def test_a_reference_that_no_answer_meets_is_refused(project, citing):
    citing(suite={"gherkin": "a.feature"})
    steps = 'Given the reference answer is "a"\nAnd the reference answer is "b"\nWhen I ask "c"'
    project.write("a.feature", f"Feature: F\nScenario: S\n{steps}")
    assert "a.feature:3: no answer is checked against this reference" in project.refusal()


def failed(outcome):
    return {
        name: [
            [check["name"] for check in turn["checks"] if check["status"] == "failed"]
            for turn in case["turns"]
        ]
        for name, case in outcome.cases.items()
    }


@pytest.mark.model
def test_expectations_add_up(project, citing):
    citing(suite={"expect": {"contains_all": "doctor", "matches": "doctor", "max_length": 3}})
    own = {"contains_all": "mg", "matches": "mg", "max_length": 20}
    project.cases(
        {"id": "suite", "question": "mg", "expect": {**own}},
        {"id": "row", "question": "doctor", "expect": {**own}},
        {"id": "off", "question": "mg", "expect": {"contains_all": None, "matches": None}},
        {"id": "turn", "expect": {**own}, "turns": [{"question": "doctor", "contains_all": "doctor"}]},
        {"id": "reference", "question": "doctor mg", "reference": "No", "expect": {**own}},
    )
    both = [["contains_all", "matches"]]
    assert failed(project.run()) == {
        "suite": both,
        "row": both,
        "off": [[]],
        "turn": both,
        "reference": [["correctness"]],
    }


def test_what_a_case_forbids_it_forbids_in_every_turn(project, citing):
    citing()
    forbids = {"not_contains": "code", "sources_exclude": "code"}
    project.cases(
        {"id": "case", "turns": ["code", "bye"], "expect": {**forbids, "contains_all": "bye"}},
        {"id": "turn", "turns": ["code", {"question": "bye", "expect": {**forbids}}]},
        {
            "id": "excused",
            "turns": [{"question": "code", "expect": {"not_contains": None}}, "bye"],
            "not_contains": "code",
        },
    )
    assert failed(project.run()) == {
        "case": [["not_contains", "sources_exclude"], []],
        "turn": [[], []],
        "excused": [[], []],
    }


@pytest.mark.parametrize(
    ("name", "content", "suite", "words"),
    [
        ("c.csv", "question,must_contain\nA?,a\nB?,\nC?,\n", {}, "c.csv:3: this case checks nothing"),
        ("c.csv", "question,min_sources\nA?,0\n", {}, "c.csv:2: this case checks nothing"),
        ("c.csv", "question,expected\nA?,a\n", {"skip_checks": "correctness"}, "does not count"),
        ("c.txt", "A?", {"expect": {"contains_all": None}}, "`expect.contains_all`: is empty"),
        ("c.csv", "question,must_contain\nA?,a\n", {"marker": "BLORP"}, "no case looks for the `marker`"),
        ("a.feature", 'Feature: F\nScenario: S\nWhen I ask "a"', {}, "a.feature:2: this case checks nothing"),
    ],
)
def test_what_would_pass_unchecked_is_refused(project, echo, name, content, suite, words):
    project.write(name, content)
    project.spec(echo.url, suite={"gherkin" if name == "a.feature" else "fixtures": name} | suite)
    assert words in project.refusal()
    assert echo.requests == []


def test_a_skipped_row_needs_no_check_and_a_threshold_makes_a_mark_of_zero_one(project, citing):
    citing(suite={"fixtures": "c.csv", "thresholds": {"relevancy": 0.5}})
    project.write("c.csv", "question,relevancy,skip\nA?,0,\nB?,,true\n")
    assert project.cli("validate").code == 0
