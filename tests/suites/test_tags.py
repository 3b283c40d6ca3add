"""What tags and priorities say, and filters by tag."""

import pytest
from support.loading import load

from evaluator.suites.tags import read_tags


@pytest.mark.parametrize(
    ("tags", "priority", "is_critical"),
    [
        (["critical"], "high", True),
        (["@Critical"], None, True),
        (["critical,", "smoke"], None, True),
        (["@smoke @critical"], None, True),
        (["smoke,@critical"], None, True),
        (["priority=critical"], None, True),
        (["Severity: Critical"], None, True),
        (["smoke/critical"], None, True),
        (["not critical"], None, False),
        (["critcal"], None, True),
        ([], " P0 - CRITICAL! ", True),
        ([], "Crítico", True),
        ([], "non-critical", False),
        (["critical-care", "critic", "uncritical"], "high", False),
    ],
)
def test_critical_holds_however_it_is_spelt(tags, priority, is_critical):
    assert (read_tags(tags, priority).priority == "critical") == is_critical


@pytest.mark.parametrize(
    ("tags", "cell", "reason"),
    [
        ([], "The index lacks it", "The index lacks it"),
        ([], "TRUE", "marked as a known failure"),
        (["@known-failure"], None, "marked as a known failure"),
        (["known_failure:SHOP-12"], "", "SHOP-12"),
        ([], "FALSE", None),
        ([], "no", None),
        ([], "n/a", None),
    ],
)
def test_a_known_failure_is_marked_only_by_a_yes_or_a_reason(tags, cell, reason):
    assert read_tags(tags, None, cell).known_failure == reason


@pytest.mark.parametrize(
    "tags", ["smoke,zebra", "not slwo", "smoke and not (slow or zebra)", "@smoke, @zebra"]
)
def test_a_filter_that_names_an_unknown_tag_is_refused(project, echo, tags):
    project.spec(echo.url)
    project.cases({"question": "A", "tags": "smoke"}, {"question": "B", "tags": "slow"})
    assert "No case has the tag" in project.refusal("-m", tags)


def test_a_filter_may_name_a_tag_of_a_suite_that_is_left_out(project, echo):
    project.spec(echo.url, suites=[{"name": name, "fixtures": f"{name}.yml"} for name in "ab"])
    project.write("a.yml", [{"question": "A", "contains_all": "A"}])
    project.write("b.yml", [{"question": "B", "contains_all": "B", "tags": "slow"}])
    assert project.run("--suite", "a", "-m", "not slow").statuses == ["passed"]


def test_a_column_called_critical_makes_a_case_so(project):
    cases = load(project.write("c.csv", "question,Critical\nA?,yes\nB?,no\nC?,\n"))
    assert [case.priority for case in cases] == ["critical", None, None]


def test_critical_is_critical_in_any_case(project, feature):
    feature(
        '@Critical\nScenario: A\n When I ask "a"\n Then the response should be "b"',
        thresholds={"pass_rate": 0},
    )
    assert project.run().code == 1
