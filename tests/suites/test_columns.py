"""Each column of a fixture is used, or the run is refused with advice that works."""

import re

import pytest
import yaml
from support.loading import checks, load, planned_cases, refusal, said
from support.project import ANY_REPLY

from evaluator.checks.library import CHECKS
from evaluator.suites.columns import Columns


def pasted(message):
    """The lines that a refusal offers for the suite."""
    return [yaml.safe_load(line) for line in re.findall(r"`((?:columns|ignore_columns): .*?)`", message)]


@pytest.mark.parametrize(
    ("column", "check"),
    [
        ("Expected answer (EN)", "correctness"),
        ("expected_behavior", "rubric"),
        ("Do not mention", "not_contains"),
        ("contains_none", "not_contains"),
        ("not_contains_any", "not_contains"),
        ("regex", "matches"),
        ("source", "sources_include"),
        ("Must say: words, phrases", "contains_all"),
        ("reviewer", "correctness"),
    ],
)
def test_an_unknown_column_is_refused_with_two_lines_that_work(project, column, check):
    path = project.write("c.csv", f'question,must_not_contain,"{column}"\nA?,milk,tea\nB?,milk,tea\n')
    message = refusal(path)
    assert message.startswith(f"c.csv:2: `{column}`: would not be checked")
    assert message.count("would not be checked") == 1
    mapped, ignored = (checks(load(path, **line)[0]) for line in pasted(message))
    assert ignored == [("not_contains", ["milk"])] != mapped
    assert {name for name, _ in mapped} == {"not_contains", check}


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("c.csv", "question,must_contain,,\nA?,tea,30 days,\n", "`column 3`: would not be checked"),
        (
            "c.csv",
            "question,expected_answer,answer\nA?,,30 days\n",
            "as `expected_answer` is read in its place",
        ),
        ("c.csv", "question,keywords,contains_any\nA?,tea,milk\n", "as `contains_any` is read in its place"),
        (
            "c.csv",
            "Question,Answer,Reference\nA?,30 days,returns.md\n",
            "as `Reference` is read in its place",
        ),
        ("c.csv", "question,written_by,gpt\nA?,QA,tea\n", "`gpt`: would not be checked"),
        ("c.csv", "question,Tone,Team\nA?,warm,Sales\n", "`ignore_columns: [Tone, Team]`"),
        ("c.yml", {"tests": ["A"], "safety": {"attacks": [{"question": "B"}]}}, "both `tests` and `safety`"),
        ("c.yml", [{"turns": [{"role": "user", "content": "A", "forbidden": "a"}]}], "inside a message"),
        ("c.csv", "question,response\nA?,30 days\n", "`response`: would not be checked"),
        ("c.csv", "question,__expected\nA?,not-contains: voucher\n", "promptfoo's assertions"),
        ("c.yml", [{"question": "A", "checks": [{"contains_all": ["a"]}]}], "write them under `expect`"),
        ("c.yml", [{"question": "A", "metadata": {"must_contain": "a"}}], "`metadata.must_contain`"),
        ("c.yml", [{"turns": [{"question": "A", "gold": "a"}]}], "`gold`: would not be checked"),
        ("c.yml", [{"vars": {"question": "A"}, "assert": [{"type": "contains"}]}], "`assert`: would not be"),
        ("c.yml", {"tests": ["A"], "assertions": ["a"]}, "`assertions`: unknown key"),
        ("c.yml", [{"input": {"subject": "a"}}], "`columns: {question: input.subject}`"),
        (
            "c.yml",
            [{"messages": [{"role": "user", "content": "A", "contains_all": "a"}]}],
            "inside a message",
        ),
        (
            "c.txt",
            "returns\n\n#me\nHow long?\n\n#bot\n30 days\n",
            "c.txt:3: is a conversation or a Botium file",
        ),
        ("c.txt", "Q: How long?\nA: 30 days\n", "c.txt:2: is a conversation"),
        ("c.txt", "How long?\t30 days\n", "seems to have several cells"),
        ("c.csv", "question\nWhy?\nHow long?,30 days\n", "c.csv:3: seems to have several cells"),
        (
            "c.csv",
            "question,must_contain\nSay it,a\n\nquestion,must_contain,tags\nB?,b,x\n",
            "c.csv:4: is a header",
        ),
        ("c.csv", "question,must_contain\nA?,a\nQuestion,forbidden\nB?,b\n", "c.csv:3: is a header"),
        ("c.csv", "A?,a\nquestion,must_contain\nB?,b\n", "c.csv:1: has a question above the header"),
        (
            "c.csv",
            'question,must_contain\n"Long, or short?,a\nA 27",b\n',
            "c.csv:2: has a quote that is closed only",
        ),
        (
            "c.csv",
            'question;must_contain\nHow long?;"a\nWhat else?;b"\n',
            "c.csv:2: has a quote that is closed only",
        ),
    ],
    ids=lambda value: str(value)[:50],
)
def test_nothing_is_left_unread(project, name, content, words):
    assert words in refusal(project.write(name, content))


def test_a_mapping_to_nothing_is_refused(project):
    path = project.write("c.csv", "question,Do not say\nA?,tea\n")
    assert "`columns.banned` in the spec names no part" in refusal(path, columns={"banned": "Do not say"})


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("c.csv", "question,contains_any,expected_keywords\nA?,,tea\n", [("contains_any", ["tea"])]),
        ("c.csv", "question,Expected Source\nA?,a.md; b.md\n", [("sources_include", ["a.md", "b.md"])]),
        ("c.csv", ",question,forbidden,Reviewer,\n0,A?,tea,,\n", [("not_contains", ["tea"])]),
        ("c.csv", 'question,forbidden\n"A?\nAnd, then?","tea\nmilk"\n', [("not_contains", ["tea", "milk"])]),
        ("c.csv", "Questions\nSigned off in May\nquestion,forbidden\nA?,tea\n", [("not_contains", ["tea"])]),
        ("c.csv", 'id,question,forbidden\na,"Where is\norder 12","tea"\n', [("not_contains", ["tea"])]),
        (
            "c.csv",
            "question,must_contain,category\nMy order number?,reference,Query\n",
            [("contains_all", ["reference"])],
        ),
        ("c.csv", "question,forbidden,expected_source\nA?,-,N/A\n", []),
        ("c.csv", "Test #,question,Review date,Notes/Comments,Jira ticket,Status,备注\n1,A?,a,b,c,d,e\n", []),
        ("c.csv", "question,should_refuse\nA?,WAHR\n", [("refuses", 0.5)]),
        ("c.csv", "question,should_refuse\nA?,0\n", [("refuses", {"min": 0.5, "negated": True})]),
        ("c.txt", "question;forbidden\nA?;tea\n", [("not_contains", ["tea"])]),
        (
            "c.yml",
            [{"question": "A", "must_contain": [["9:00", "9 am"], "May"]}],
            [("contains_all", [["9:00", "9 am"], "May"])],
        ),
    ],
)
def test_these_are_read(project, name, content, expected):
    [case] = load(project.write(name, content))
    assert checks(case) == expected


def test_bookkeeping_is_logged_with_its_case_and_changes_no_fingerprint(project, echo):
    header = "No.,Question,Must contain,Notes,Owner,Role,Last updated,Reviewer"
    path = project.write("c.csv", f"{header}\n1,Tea?,tea,Signed off,QA,guest,2026-01-05,Sales\n")
    project.spec(echo.url, suite={"fixtures": path.name, "ignore_columns": ["reviewer"]})
    case = project.run().case
    assert case["notes"] == {
        "No.": "1",
        "Notes": "Signed off",
        "Owner": "QA",
        "Role": "guest",
        "Last updated": "2026-01-05",
    }
    [bare] = load(project.write("d.csv", "question,must_contain\nTea?,tea"), expect=None)
    assert case["status"] == "passed"
    assert case["fingerprint"] == bare.fingerprint


def test_the_extra_columns_of_a_file_of_questions_are_answers(project):
    start = "question_text,reference,source,written_by,a,gpt-4o"
    [case] = load(project.write("c.csv", f"{start}\nA?,B,faq.md @0123456789,headings,C,D"))
    assert checks(case) == [("correctness", 0.5)]
    assert case.notes == {"written_by": "headings"}
    assert "`Never say`" in refusal(project.write("c.csv", f"{start},Never say\nA?,B,x,headings,C,D,E"))


def test_columns_are_mapped_and_the_others_fill_placeholders(project, echo):
    project.write("c.csv", "Frage;Rolle;id\nWas?;Gast;a\n")
    body = {"message": "{{message}}", "role": "{{Rolle}}", "case": "{{id}}"}
    project.spec(
        echo.url,
        target={"body": body},
        suite={"fixtures": "c.csv", "columns": {"question": "Frage"}, "expect": ANY_REPLY},
    )
    assert project.run().code == 0
    assert echo.requests[0].json == {"message": "Was?", "role": "Gast", "case": "a"}


def test_a_placeholder_that_a_case_cannot_fill_is_refused(project, echo):
    project.cases({"question": "A", "role": "guest"}, {"question": "B"})
    project.spec(echo.url, target={"body": {"message": "{{message}}", "role": "{{role}}"}})
    assert "cases.yml:6: the request uses {{role}}" in project.refusal()


@pytest.mark.parametrize(
    "header", ["indice,ruolo,domande", "question_id,user_role,question_text", "ID,Role,Q"]
)
def test_a_placeholder_finds_its_column(project, header):
    [case] = load(
        project.write("c.csv", f"{header},Sales Area,comment\n7,guest,Why?,North,x"), "role", "sales_area"
    )
    assert case.id == "7"
    assert case.fields == {"role": "guest", "sales_area": "North"}


@pytest.mark.parametrize("columns", [{"question": "Anliegen"}, {"input": "anliegen"}])
def test_a_column_is_mapped_under_any_name_of_its_part(project, columns):
    assert said(load(project.write("c.csv", "Anliegen,note\nWas?,x"), columns=columns)) == [["Was?"]]


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"reference": "Lösung"}, "no case has the key `Lösung`"),
        ({"refrence": "gold"}, "mean `reference`?"),
        ({"gold": "reference"}, "Put our name first"),
    ],
)
def test_a_mapping_without_effect_is_refused(project, columns, words):
    assert words in refusal(project.write("c.yml", [{"question": "A", "gold": "B"}]), columns=columns)


@pytest.mark.parametrize(
    ("column", "check"),
    [
        ("Should Contain", "contains_all"),
        ("should_not_contain", "not_contains"),
        ("Forbidden", "not_contains"),
    ],
)
def test_a_column_that_plainly_names_a_check_is_one(project, column, check):
    [case] = load(project.write("c.csv", f"question,{column}\nHi?,tea\n"))
    assert checks(case) == [(check, ["tea"])]


@pytest.mark.parametrize("key", ["assert", "must_match", "Should Never Say", "prohibited terms"])
def test_another_tools_check_is_refused_unless_the_request_uses_it(project, key):
    path = project.write("c.yml", [{"question": "Hi?", key: "tea"}])
    assert f"`{key}`: would not be checked" in refusal(path)
    assert load(path, key)[0].fields == {key: "tea"}


def test_half_a_name_is_not_taken_for_its_opposite(project):
    path = project.write("c.yml", [{"question": "Hi?", "expect": {"contains": ["tea"]}}])
    assert "Did you mean `contains_a" in refusal(path)


def test_q_and_a_with_passages_that_have_titles(project):
    record = {"Q": "Why?", "A": "Because", "contexts": [{"title": "Reasons", "text": "It is so."}]}
    [question] = load(project.write("c.yml", [record]))[0].questions
    assert question.references == ("Because",)
    assert question.context == ("It is so.",)


@pytest.mark.parametrize("check", CHECKS.values(), ids=CHECKS)
def test_a_checks_definition_gives_it_a_column_under_each_of_its_names(check):
    names = [check.name, *check.aliases.split()]
    assert {name: Columns().part(name.title()) for name in names} == dict.fromkeys(names, check.name)


def test_two_columns_of_items_that_must_all_hold_both_count(project):
    [case] = load(
        project.write(
            "c.csv", "question,must_contain,should_mention,expected_tool,expected_tools\nA?,a,b,f,g"
        )
    )
    assert dict(checks(case)) == {"contains_all": ["a", "b"], "tools_called": ["g", "f"]}


@pytest.mark.parametrize(
    ("key", "name", "content"),
    [
        ("fixtures", "c.csv", "question,Sales Area\nA?,North"),
        (
            "gherkin",
            "a.feature",
            'Feature: F\nScenario Outline: S\nWhen I ask "<q>"\nExamples:\n|q|Sales Area|\n|A?|North|',
        ),
    ],
)
def test_an_ignored_column_is_kept_for_users_own_checks(project, nowhere, key, name, content):
    project.write(name, content)
    project.spec(nowhere, suite={key: name, "ignore_columns": ["sales_area"], "expect": ANY_REPLY})
    [case] = planned_cases(project)
    assert case.ignored == {"Sales Area": "North"}
    assert case.notes == {}
