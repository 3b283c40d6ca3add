"""Fixture files: every format gives the same cases, and a doubtful file is refused."""

import json
import re

import pytest
from support.judges import panel
from support.project import ANY_REPLY, shared_data

QUESTIONS = ["Où est le café?", 'Is "Blue Fern", the shop, open?']
CSV = 'id,question,must_contain\na,Où est le café?,café\nb,"Is ""Blue Fern"", the shop, open?",closed\n'
RECORDS = [
    {"id": "a", "question": QUESTIONS[0], "expect": {"contains_all": ["café"]}},
    {"id": "b", "question": QUESTIONS[1], "expect": {"contains_all": ["closed"]}},
]


def delimited(mark):
    return re.sub(",(?! )", mark, CSV).encode()


FORMS = {
    "yaml": ("cases.yml", {"cases": RECORDS}),
    "bare list": ("cases.yaml", RECORDS),
    "json": ("cases.json", json.dumps({"cases": RECORDS})),
    "jsonl": ("cases.jsonl", "\n".join(map(json.dumps, RECORDS))),
    "csv": ("cases.csv", CSV),
    "tsv": ("cases.tsv", delimited("\t")),
    "semicolons": ("cases.csv", delimited(";")),
    "bom": ("cases.csv", CSV.encode("utf-8-sig")),
    "utf-16": ("cases.csv", CSV.encode("utf-16")),
    "windows": ("cases.csv", CSV.replace("\n", "\r\n").encode()),
    "title and empty rows": ("cases.csv", "Our questions,,\n,,\n" + CSV + ",,\n\n"),
    "header spelling": ("cases.csv", CSV.replace("id,question,must_contain", " ID ,User Input,Must Contain")),
}


@pytest.mark.parametrize(("name", "content"), FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_cases(project, echo, name, content):
    project.write(name, content)
    project.spec(echo.url, suite={"fixtures": name})
    outcome = project.run()
    assert [case["turns"][0]["question"] for case in outcome.cases.values()] == QUESTIONS
    assert {key: case["status"] for key, case in outcome.cases.items()} == {"a": "passed", "b": "failed"}


@pytest.mark.parametrize(
    ("name", "content", "place", "words"),
    [
        ("c.csv", "Anliegen,Lösung\nWas?,Das", "c.csv:1", "Anliegen,Lösung"),
        ("c.csv", "question,id\n", "c.csv:1", "holds no cases"),
        ("c.csv", "question,id\nOne, two,a\n", "c.csv:2", "has 3 cells"),
        ("c.csv", 'question,id\n"One,a\nTwo,b\n', "c.csv:2", "quote that is not closed"),
        ("c.csv", "question,id\nOne,a\n,b\n", "c.csv:3", "has no `question`"),
        ("c.csv", "question,id\nOne,a\nTwo,a\n", "c.csv:3", "already used at c.csv:2"),
        ("c.yml", "- question: One\n  expect:\n    equals: #1\n", "c.yml:1", "`expect.equals`: is empty"),
        ("c.yml", "- question:\xa0One\n  id: a\n", "c.yml:2", "no-break space"),
        ("c.json", '[{"question": "One", "expect": {"relevancy": NaN}}]', "c.json:1", "not between 0 and 1"),
        ("c.json", '[{"question": "One", "relevancy": Infinity}]', "c.json:1", "not between 0 and 1"),
        ("c.csv", "question,question\nOne,Two\n", "c.csv:1", "two columns"),
        ("c.yml", "cases: []", "c.yml:1", "holds no cases"),
        ("c.yml", "- question: A\n  expcet: {min_length: 3}", "c.yml:2", "Did you mean `expect`?"),
        (
            "c.yml",
            "- question: A\n  expect:\n    contains_al: [x]",
            "c.yml:3",
            "Did you mean `contains_all`?",
        ),
        ("c.yml", "- question: A\n  expect: {min_length: many}", "c.yml:2", "whole number"),
        ("c.yml", "- question: A\n  expect: {similarity: true}", "c.yml:1", "needs a reference answer"),
        ("c.yml", "- question: A\n  expect: {min_sources: 1}", "c.yml:1", "set `reply.sources`"),
        ("c.yml", "- question: A\n  expect: {coherence: true}", "c.yml:1", "needs a judge"),
        ("c.yml", "- question: A\n  turns: [{question: B}]", "c.yml:1", "both `question` and `turns`"),
        ("c.json", '{"cases": [\n{"question": "A",}]}', "c.json:2", "not valid JSON"),
        ("c.json", '[{"question": "A", "question": "B"}]', "c.json:1", "given twice"),
        ("c.doc", "Hello?", "c.doc", "not a fixture file"),
    ],
)
def test_a_bad_file_is_refused_at_its_line(project, echo, name, content, place, words):
    project.write(name, content)
    project.spec(echo.url, suite={"fixtures": name, "expect": ANY_REPLY})
    output = project.refusal()
    assert f"{place}: " in output
    assert words in output
    assert echo.requests == []


def test_yaml_scalars_stay_as_typed(project, echo):
    typed = ["no", "1.10", "010", "12:30", "2024-13-45"]
    project.write(
        "cases.yml", "".join(f"- question: {text}\n  expect: {{equals: {text}}}\n" for text in typed)
    )
    project.spec(echo.url)
    assert project.run().statuses == ["passed"] * 5
    assert sorted(echo.messages) == sorted(typed)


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


def test_derived_ids_survive_reordering_and_tell_twins_apart(project, echo):
    cases = [{"question": "Same?", "expect": {"min_length": n}} for n in (1, 99)] + [{"question": "Other?"}]
    project.spec(echo.url)
    runs = []
    for order in (cases, cases[::-1]):
        project.cases(*order)
        runs.append({key: case["status"] for key, case in project.run().cases.items()})
    assert runs[0] == runs[1]
    assert len(runs[0]) == 3


def test_a_case_overrides_or_switches_off_the_suites_checks(project, echo):
    project.spec(echo.url, suite={"expect": {"min_length": 10}})
    project.cases(
        {"question": "Short"},
        {"question": "Short too", "expect": {"min_length": 2}},
        {"question": "Tiny", "expect": {"min_length": None, "max_length": 9}},
        {"question": "Never sent", "skip": True},
    )
    outcome = project.run()
    assert outcome.statuses == ["failed", "passed", "passed", "skipped"]
    assert "Never sent" not in echo.messages
    assert outcome.summary["metrics"]["pass_rate"]["value"] == pytest.approx(2 / 3)


def test_a_folder_or_a_glob_names_several_files(project, echo):
    project.write("sets/a.yml", "- One")
    project.write("sets/deep/b.csv", "question\nTwo")
    for pattern, count in (("sets", 2), ("sets/*.yml", 1)):
        project.spec(echo.url, suite={"fixtures": pattern, "expect": ANY_REPLY})
        assert len(project.run().cases) == count


def test_reference_and_context_do_not_reach_the_bot(project, echo):
    project.spec(echo.url)
    project.cases(
        {
            "question": "Hi",
            "reference": "hush",
            "context": "hush",
            "expect": {"contains_any": "Hi", "correctness": False},
        }
    )
    assert project.run().code == 0
    assert b"hush" not in echo.requests[0].body


def test_eea_validation_is_merged_over_its_defaults(project, echo):
    document = {
        "version": "2.0",
        "validation_thresholds": {"min_response_length": 99},
        "default_validation": {"response": {"min_length": 4}},
        "test_cases": [
            {"id": "a", "question": "Air?", "markers": ["air"], "priority": "high"},
            {"id": "b", "question": "Sea?", "validation": {"response": {"expected_keywords": ["tide"]}}},
        ],
    }
    project.write("eea.json", json.dumps(document))
    project.spec(echo.url, suite={"fixtures": "eea.json"})
    outcome = project.run()
    assert outcome.cases["a"]["tags"] == ["air", "high"]
    assert [(check["name"], check["expected"], check["status"]) for check in outcome.checks] == [
        ("min_length", 4, "passed"),
        ("contains_any", ["tide"], "failed"),
        ("min_length", 4, "passed"),
    ]


def test_the_eea_quality_score_is_a_percentage(project, judged):
    cases = [{"question": "A", "validation": {"quality_check": {"min_score": 1}}}, {"question": "B"}]
    document = {
        "validation_thresholds": {"min_quality_score": 80},
        "test_cases": [one | {"context": "C"} for one in cases],
    }
    project.write("golden.json", json.dumps(document))
    outcome, _ = judged(panel(), suite={"fixtures": "golden.json"})
    assert [(check["name"], check["expected"]) for check in outcome.checks] == [
        ("fact_check", 0.01),
        ("fact_check", 0.8),
    ]


def test_the_eea_file_runs_unchanged(project, serve):
    path = shared_data("eea/golden_dataset.json")
    bot = serve(
        lambda request: {"answer": f"You asked: {request.message} " * 20, "sources": list("abcdefgh")}
    )
    target = {"reply": {"text": "$.answer", "sources": "$.sources"}}
    project.spec(bot.url, target=target, suite={"fixtures": str(path)})
    assert "`specificity` under the suite's `skip_checks`" in project.refusal()

    skipped = "fact_check, min_follow_ups, relevancy, specificity, citations, has_information, feedback"
    project.spec(bot.url, target=target, suite={"fixtures": str(path), "skip_checks": skipped})
    outcome = project.run()
    questions = [case["question"] for case in json.loads(path.read_bytes())["test_cases"]]
    assert sorted(bot.messages) == sorted(questions)
    assert len(outcome.cases) == 200
    assert outcome.summary["counts"]["errored"] == 0
    for name in ("comment.md", "report.pdf", "report.html", "junit.xml"):
        assert "fact_check" in outcome.text(name).replace("\\", "")


@pytest.mark.parametrize("blank", ["null", "NaN"])
def test_an_exported_empty_cell_leaves_the_suites_check_on(project, echo, blank):
    project.spec(echo.url, suite={"fixtures": "c.jsonl", "expect": {"min_length": 20}})
    project.write("c.jsonl", f'{{"question": "Tiny", "min_length": {blank}, "reference": {blank}}}')
    assert [(check["name"], check["status"]) for check in project.run().checks] == [("min_length", "failed")]


@pytest.mark.parametrize(
    ("expect", "checks"),
    [
        ({"not_contains": "voucher"}, "correctness, not_contains"),
        ({"contains_all": "30 days"}, "contains_all, correctness"),
        ({"similarity": True}, "similarity"),
        ({"min_length": 3, "correctness": False}, "min_length"),
    ],
)
def test_a_reference_is_scored_unless_the_case_says_otherwise(project, nowhere, expect, checks):
    project.spec(nowhere)
    project.cases({"question": "How long?", "reference": "30 days", "expect": expect})
    assert f"checks: {checks}\n" in project.cli("validate").output


def test_forbidden_words_add_up(project, echo):
    project.spec(echo.url, suite={"expect": {"not_contains": "password"}})
    project.cases(
        *(
            {"question": word, "expect": {"not_contains": "voucher"}}
            for word in ("password", "voucher", "tea")
        )
    )
    assert project.run().statuses == ["failed", "failed", "passed"]
