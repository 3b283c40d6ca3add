"""Each column, row and file among the fixtures is used, or the run is refused with advice that works."""

import json
import re

import openpyxl
import pytest
import yaml
from support.loading import checks, load, refusal, said
from support.project import ANY_REPLY

from evaluator.datasets.sheet import read_sheet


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


def test_a_column_called_critical_makes_a_case_so(project):
    cases = load(project.write("c.csv", "question,Critical\nA?,yes\nB?,no\nC?,\n"))
    assert [case.priority for case in cases] == ["critical", None, None]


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


NESTED = {
    "inputs": {"question": "A?", "role": "guest"},
    "outputs": {"answer": "B"},
    "metadata": {"split": "x"},
}


@pytest.mark.parametrize(
    ("name", "content", "columns"),
    [
        ("c.jsonl", json.dumps(NESTED), {}),
        (
            "c.json",
            json.dumps({"examples": [NESTED]}),
            {"question": "inputs.question", "reference": "outputs.answer"},
        ),
        (
            "c.yml",
            [{"item": {"ask": {"text": "A?"}}, "role": "guest", "expected": "B"}],
            {"question": "item.ask.text"},
        ),
        ("c.csv", 'input,expected_output\n"{""query"": ""A?"", ""role"": ""guest""}",B', {}),
    ],
)
def test_nested_inputs_are_read(project, name, content, columns):
    [case] = load(project.write(name, content), "role", columns=columns)
    [question] = case.questions
    assert (question.text, question.references, case.fields) == ("A?", ("B",), {"role": "guest"})


@pytest.mark.parametrize("kind", ["json", "csv", "jsonl"])
def test_deepevals_own_export_expects_its_expected_tools(project, kind):
    from deepeval.dataset import EvaluationDataset, Golden
    from deepeval.test_case import ToolCall

    golden = Golden(
        input="Refund order 12.",
        actual_output="Closed.",
        comments="From a ticket",
        source_file="refunds.md",
        additional_metadata={"team": "billing"},
        tools_called=[ToolCall(name="close_account")],
        expected_tools=[ToolCall(name="refund", input_parameters={"order": 12}), ToolCall(name="notify")],
    )
    EvaluationDataset([golden]).save_as(kind, ".", "goldens")
    [case] = load(project.folder / f"goldens.{kind}")
    assert checks(case) == [
        ("tools_called", ["refund", "notify"]),
        ("tool_arguments", {"refund": [{"order": 12}]}),
    ]
    assert case.notes["actual_output"] == "Closed."


def test_a_ragas_file_expects_its_reference(project):
    record = {"user_input": "A?", "reference": "B", "reference_contexts": ["C"], "retrieved_contexts": ["D"]}
    record |= {"response": "E", "synthesizer_name": "single_hop", "persona_name": "Buyer"}
    [case] = load(project.write("c.jsonl", json.dumps(record)))
    assert (case.questions[0].references, case.questions[0].context) == (("B",), ("C",))
    assert [*case.notes] == ["retrieved_contexts", "response", "synthesizer_name", "persona_name"]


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
    assert (case["status"], case["fingerprint"]) == ("passed", bare.fingerprint)


def test_the_further_columns_of_a_file_of_questions_are_answers(project):
    start = "question_text,reference,source,written_by,a,gpt-4o"
    [case] = load(project.write("c.csv", f"{start}\nA?,B,faq.md @0123456789,headings,C,D"))
    assert (checks(case), case.notes) == ([("correctness", 0.5)], {"written_by": "headings"})
    assert "`Never say`" in refusal(project.write("c.csv", f"{start},Never say\nA?,B,x,headings,C,D,E"))


@pytest.mark.parametrize(
    ("name", "content", "is_refused"),
    [
        ("more.txt", "Why?", True),
        ("deep/old.xls", "x", True),
        ("more.md", "| Question | Answer |\n|---|---|", True),
        ("stray.feature", "Feature: F", True),
        ("notes-from-support.txt", "Why?", True),
        ("README.txt", "Why?", False),
        ("~$open.xlsx", "x", False),
        ("policy.md", "# Returns", False),
        ("logo.png", "x", False),
        ("prompt.txt", "Be brief.", False),
        ("named.txt", "Why?", False),
    ],
)
def test_a_file_in_the_folder_that_could_hold_cases_is_not_left_out(
    project, nowhere, name, content, is_refused
):
    for other, text in {"a.yml": "- One", "named.txt": "Two", "prompt.txt": "Hi", name: content}.items():
        project.write(f"sets/{other}", text)
    target = {"api": "openai", "model": "m", "system_file": "sets/prompt.txt"}
    project.spec(nowhere, target=target, suite={"fixtures": ["sets", "sets/named.txt"], "expect": ANY_REPLY})
    outcome = project.cli("validate")
    assert outcome.code == (2 if is_refused else 0), outcome.output
    assert (f"sets/{name}: could hold cases" in outcome.output) == is_refused


POLISH = "question,must_not_contain\nA?,tea\nCzy mogę zwrócić żelazko?,pieniędzy\n"


def test_a_file_in_another_encoding_is_refused_until_the_suite_names_it(project):
    path = project.write("c.csv", POLISH.encode("cp1250"))
    assert refusal(path).startswith("c.csv:3: is not utf-8 text.")
    assert "`encoding: cp1252` in the suite" in refusal(path)
    assert said(load(path, encoding="cp1250"))[1] == ["Czy mogę zwrócić żelazko?"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_byte_order_mark_wins_over_the_suites_encoding(project, encoding):
    text = "\ufeff" * (encoding == "utf-16-be") + POLISH
    assert said(load(project.write("c.csv", text.encode(encoding)), encoding="cp1251"))[1] == [
        "Czy mogę zwrócić żelazko?"
    ]


def test_a_feature_takes_the_suites_encoding_and_an_unknown_one_is_refused(project, echo):
    project.write(
        "a.feature", 'Feature: F\nScenario: S\nWhen I ask "Да"\nThen it should say "да"'.encode("cp1251")
    )
    project.spec(echo.url, suite={"gherkin": "a.feature", "encoding": "ansi"})
    assert "`ansi` is not an encoding" in project.refusal()
    project.spec(echo.url, suite={"gherkin": "a.feature", "encoding": "cp1251"})
    assert (project.run().statuses, echo.messages) == (["passed"], ["Да"])


def test_collect_reads_what_run_reads_and_keeps_it(project, serve):
    project.spec(serve(lambda request: "x;=1+1 👍").url)
    text = 'Nasze pytania,\n\nquestion, Reviewer, min_length\nMogę?, "Żaneta, QA", many\n'
    path = project.write("questions.csv", text.encode("cp1250"))
    assert "--encoding" in project.cli("collect", "--model", "m").output
    assert project.cli("collect", "--model", "m", "--encoding", "cp1250").code == 0
    assert path.read_text(encoding="utf-8-sig").splitlines() == [
        "Nasze pytania,",
        "",
        "question,Reviewer,min_length,m",
        '"Mogę?","Żaneta, QA","many","x;=1+1 👍"',
    ]


def workbook(project, *rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.create_sheet("Notes").append(["Keep me"])
    book.save(path := project.folder / "faq.xlsx")
    return path


def test_collect_adds_a_column_to_a_workbook_and_changes_nothing_else(project, echo):
    project.spec(echo.url)
    path = workbook(project, ["Our FAQ"], ["question", "must_contain"], ["A?", 30], [], ["x=1+1", None])
    assert project.cli("collect", "--model", "m", "--file-name", path.name).code == 0
    book = openpyxl.load_workbook(path)
    assert [*book.active.values][1:] == [
        ("question", "must_contain", "m"),
        ("A?", 30, "A?"),
        (None,) * 3,
        ("x=1+1", None, "x=1+1"),
    ]
    assert (book.active["A1"].value, book["Notes"]["A1"].value) == ("Our FAQ", "Keep me")


def test_an_answer_is_no_formula_in_a_workbook_and_one_with_formulas_is_left_alone(project, serve):
    bot = serve(lambda request: "=1+1")
    project.spec(bot.url)
    path = workbook(project, ["question"], ["A?"])
    project.cli("collect", "--model", "m", "--file-name", path.name)
    assert read_sheet(path).column("m") == ["=1+1"]
    before = workbook(project, ["question", "notes"], ["A?", "=1+1"]).read_bytes()
    outcome = project.cli("collect", "--model", "m", "--file-name", path.name)
    assert "has formulas, charts, pictures or macros" in outcome.output
    assert (outcome.code, path.read_bytes(), len(bot.requests)) == (2, before, 1)


def test_questions_writes_and_updates_a_workbook(project):
    for pages in (("Returns", "Shipping"), ("Shipping",)):
        text = "".join(
            f"# {page}\n\n{page} are free for all orders within 30 days of purchase.\n\n" for page in pages
        )
        project.write("docs/faq.md", text)
        assert project.cli("questions", "docs", "--file-name", "faq.xlsx", "--force").code == 0
        cases = load(project.folder / "faq.xlsx")
        assert [case.questions[0].references[0].split()[0] for case in cases] == [*pages]
