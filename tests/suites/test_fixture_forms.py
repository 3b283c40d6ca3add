"""Fixtures as people and other tools write them."""

import csv
import io
import json
import unicodedata
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from support.loading import checks, load, refusal, said
from support.project import ANY_REPLY, shared_data

from evaluator.core.errors import InputError
from evaluator.core.lists import split_list

TWO = ["Hi, how are you?", "Why?"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.txt", "# Greetings\nHi, how are you?\n\n  Why?  \n"),
        ("c.txt", "Questions\nHi, how are you?\nWhy?"),
        ("c.txt", "question\tnote\nHi, how are you?\tx\nWhy?\t\n".encode("utf-16")),
        ("c.csv", "Hi, how are you?\nWhy?\n"),
        ("c.csv", "Questions\n\nquestion\nHi, how are you?\nWhy?\n"),
        ("c.csv", 'Questions,2\nquestion,topic\n"Hi, how are you?",x\nWhy?,y\n'),
        ("c.csv", "sep=;\nFrage;Thema\nHi, how are you?;x\nWhy?;y\n"),
        ("c.csv", '```csv\nquestion\n"Hi, how are you?"\nWhy?\n```\n'),
        ("c.csv", "| Question | Note |\n|---|---|\n| Hi, how are you? | x |\n| Why? | y |\n"),
        ("c.csv", "indice;ruolo;domande\n;a;Hi, how are you?\n;b;Why?\n"),
        ("c.csv", "question;;\nHi, how are you?;;\nWhy?;;\n"),
        ("c.csv", "messages\nHi, how are you?\nWhy?\n"),
        ("c.yml", "- Hi, how are you?\n-\n- Why?"),
        ("c.yml", {"title": "Ours", "questions": TWO}),
        ("c.yml", {"tests": [{"Input": text} for text in TWO]}),
        ("c.json", json.dumps(TWO)),
        ("c.json", json.dumps({"data": {"questions": TWO}})),
        ("c.tsv", "question\tOwner\tNote\nHi, how are you?\tx\ty\n\u200b\nWhy?\tx\ty"),
        ("c.json", json.dumps({"source": "x", "qa": [{"pregunta": text} for text in TWO]})),
        ("c.json", json.dumps({"question": TWO})),
        ("c.json", json.dumps({"question": dict(enumerate(TWO)), "note": {0: "a", 1: "b"}})),
        ("c.json", "\n".join(json.dumps({"问题": text}) for text in TWO)),
        ("c.json", f"```json\n{json.dumps({'data': TWO})}\n```"),
        ("c.jsonl", json.dumps([{"question": text} for text in TWO], indent=2)),
        ("c.jsonl", "\n".join(map(json.dumps, TWO))),
        ("c.jsonl", "\n".join(json.dumps({"question": text, "reference": "", "tags": []}) for text in TWO)),
    ],
)
def test_these_all_ask_the_same(project, name, content):
    assert [(case.id, case.fingerprint) for case in load(project.write(name, content))] == [
        (case.id, case.fingerprint) for case in load(project.write("plain.yml", TWO))
    ]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("c.csv", "What?,That\nWhy?,Because", "c.csv:1: has no question column"),
        ("c.csv", "Our list\nWhy?", "A .txt file needs no header"),
        ("c.csv", "Questions\nAnliegen;Lösung\nWas?;Das", "c.csv:2: seems to have several cells"),
        ("c.csv", "question,answer\nHi, there,\n", "c.csv:2: has 3 cells"),
        ("c.csv", "question,expected_anwser\nA,B", "Did you mean `expected_answer`?"),
        ("c.csv", 'question,expect\nA,B\nC,"{""equals"": }"', "c.csv:3: `expect`: is not valid JSON"),
        ("c.txt", "\n\n", "holds no cases"),
        ("c.yml", "- Tell me: why?", "quote a question that holds `: `"),
        ("c.yml", {"tests": ["A"], "questions": ["B"]}, "cases under both `tests` and `questions`"),
        ("c.yml", {"tests": ["A"], "defaults": {"min_length": 3}}, "`defaults`: unknown key"),
        ("c.yml", {"questions": ["A", "B"], "must_contain": ["x", "y"]}, "`must_contain`: unknown key"),
        ("c.yml", [{"question": "A", "Question": "B"}], "has both `question` and `Question`"),
        ("c.yml", [{"turns": [{"question": "A", "expcet": {"equals": "B"}}]}], "Did you mean `expect`?"),
        ("c.yml", [{"question": "A", "min_length": 1, "expect": {"min_length": 2}}], "Keep one"),
        ("c.yml", [{"messages": [{"role": "system", "content": "A"}]}], "no message with the role `user`"),
        ("c.yml", [{"messages": [{"role": "usr", "content": "A"}]}], "the role `usr`"),
        ("c.yml", "[" * 60 + "]" * 60, "nested more than 50 levels"),
        ("c.json", "[" * 100_000, "nested more than 50 levels"),
        ("c.jsonl", '{"question": "A", "x": ' + "[" * 60 + "]" * 60 + "}", "nested more than 50 levels"),
        (
            "c.jsonl",
            '{"question": "A"}\n{"question": "B", "question": "C"}',
            "c.jsonl:2: `question` is given",
        ),
        ("c.jsonl", '{"question": "A"}\n{"question": B}', "c.jsonl:2: is not valid JSON"),
        ("c.json", '{"default_validaton": {}, "test_cases": ["A"]}', "Did you mean `default_validation`?"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_what_could_be_read_in_two_ways_is_refused(project, name, content, words):
    assert words in refusal(project.write(name, content))


def test_aliases_and_files_have_a_limit(project):
    levels = [f"x-{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, 12)]
    assert "expand to too much" in refusal(project.write("c.yml", "\n".join(["x-0: &a0 [tea]", *levels])))
    with Path("big.csv").open("wb") as file:
        file.truncate(200_000_001)
    assert "larger than 200 MB" in refusal(Path("big.csv"))


def test_a_quote_within_a_cell_is_text(project):
    assert said(load(project.write("c.csv", 'question,id\nA 5" nail?,a\n"Why?",b'))) == [
        ['A 5" nail?'],
        ["Why?"],
    ]


@pytest.mark.parametrize(
    "cell", ['"Tea" or "coffee"', '"Is "Blue Fern", the shop, open?"', '"Is \\"it\\" open?"']
)
def test_a_quoted_cell_whose_inner_quotes_are_not_doubled_is_refused(project, cell):
    assert "c.csv:2: has a quote that is not closed" in refusal(
        project.write("c.csv", f"question,id\n{cell},a")
    )


def test_a_quote_in_a_lone_column_takes_no_other_row_with_it(project):
    lines = ['Say hi, "friend', 'It is 5"']
    assert said(load(project.write("c.csv", "\n".join(["question", *lines])))) == [[line] for line in lines]


def test_the_form_of_an_accent_changes_no_id(project):
    forms = [unicodedata.normalize(form, "Où est le café?") for form in ("NFC", "NFD")]
    first, second = (load(project.write("c.csv", f"question,keywords\n{text},{text}"))[0] for text in forms)
    assert (first.id, first.fingerprint) == (second.id, second.fingerprint)
    assert second.questions[0].text == forms[1]


MESSAGES = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "I'm Odile."},
    {"role": "assistant", "content": "Hello."},
    {"role": "user", "content": [{"type": "text", "text": "Who am I?"}]},
    {"role": "assistant", "content": "Odile"},
]


def sheet(*rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.jsonl", json.dumps({"messages": MESSAGES})),
        ("c.yml", [{"input": MESSAGES}]),
        ("c.csv", sheet(["messages"], [json.dumps(MESSAGES)])),
        ("c.csv", sheet(["note", "Messages"], ["x", str(MESSAGES)])),
    ],
)
def test_messages_are_a_conversation(project, name, content):
    [case] = load(project.write(name, content), "system")
    [question] = case.questions
    assert (question.text, question.references) == ("Who am I?", ("Odile",))
    assert list(question.earlier) == MESSAGES[1:3]
    assert case.fields == {"system": "Be brief."}


def test_turns_may_be_texts_or_have_other_names(project):
    [case] = load(project.write("c.yml", [{"turns": ["A", {"input": "B", "must_contain": "b"}]}]))
    assert said([case]) == [["A", "B"]]
    assert checks(case) == [("contains_all", ["b"])]


def test_q_and_a_with_passages_that_have_titles(project):
    record = {"Q": "Why?", "A": "Because", "contexts": [{"title": "Reasons", "text": "It is so."}]}
    [question] = load(project.write("c.yml", [record]))[0].questions
    assert (question.references, question.context) == (("Because",), ("It is so.",))


def test_half_an_emoji_is_sent_as_a_replacement_mark(project, echo):
    project.write("c.jsonl", '{"question": "Hi \\ud83d", "name": "\\ud83d", "tags": ["\\ud83d"]}')
    project.spec(echo.url, suite={"fixtures": "c.jsonl", "expect": ANY_REPLY})
    assert (project.run().code, echo.messages) == (0, ["Hi \ufffd"])


def test_cells_may_hold_lists(project):
    rows = [
        ["user_input", "ground_truths", "contexts", "must_not_contain", "tags", "category", "should_refuse"],
        ["A", '["x, y", "z"]', "['It\\'s so.' 'Two\\nlines']", "[]", "a\nb", "c", "TRUE"],
    ]
    [case] = load(project.write("c.csv", sheet(*rows)))
    assert (case.questions[0].references, case.questions[0].context) == (
        ("x, y", "z"),
        ("It's so.", "Two\nlines"),
    )
    assert (case.tags, [name for name, _ in checks(case)]) == (("a", "b", "c"), ["refuses", "correctness"])


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("2,500 points, gold", ["2,500 points", "gold"]),
        ("[refund, voucher]", ["refund", "voucher"]),
        ('"a, b", "c"', ["a, b", "c"]),
        ("[30, 40]", ["30", "40"]),
        ("[1]", ["[1]"]),
        ("退款，优惠券", ["退款", "优惠券"]),
        ("a, b\nc", ["a, b", "c"]),
    ],
)
def test_lists_in_one_text(text, items):
    assert split_list(text) == items


@pytest.mark.parametrize(
    "header", ["indice,ruolo,domande", "question_id,user_role,question_text", "ID,Role,Q"]
)
def test_a_placeholder_finds_its_column(project, header):
    [case] = load(
        project.write("c.csv", f"{header},Sales Area,comment\n7,guest,Why?,North,x"), "role", "sales_area"
    )
    assert (case.id, case.fields) == ("7", {"role": "guest", "sales_area": "North"})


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


def test_the_eea_format_switches_checks_off_in_all_its_ways(project):
    validation = {
        "quality_check": False,
        "sources": {"min_count": 0},
        "llm": {"verify_lack_information": False},
    }
    document = {
        "validation_thresholds": {"min_quality_score": 60, "min_sources": 1, "min_related_questions": 2},
        "default_validation": {"llm": {"verify_lack_information": True, "verify_citations": True}},
        "default_feedback": True,
        "test_cases": [{"question": "A", "validation": validation, "feedback": False}],
    }
    [case] = load(project.write("eea.json", json.dumps(document)), expect=None)
    assert {need.check for need in case.needs} == {"min_follow_ups", "citations"}


def test_each_case_of_the_eea_file_has_every_default():
    path = shared_data("eea/golden_dataset.json")
    limits = {"min_length": 100, "min_sources": 1, "fact_check": 0.6, "min_follow_ups": 2, "feedback": "like"}
    marks = {"relevancy": 0.5, "specificity": 0.5, "citations": 0.7, "has_information": 0.5}
    for case, written in zip(
        load(path, expect=None), json.loads(path.read_bytes())["test_cases"], strict=True
    ):
        assert {need.check: need.expectation.value for need in case.needs} == limits | marks
        assert (case.id, case.priority) == (written["id"], written["priority"])
        assert set(case.tags) == {*written["markers"], written["priority"]}


WORDS = st.text(st.sampled_from([*"ab é€ß問,;|\t\n\"'\\#:-1?"]), max_size=20).map(lambda text: f"x{text}y")
ROWS = st.lists(st.tuples(WORDS, WORDS), min_size=1, max_size=5)


@given(
    rows=ROWS,
    mark=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    title=st.sampled_from(["", "Our questions\r\n\r\n"]),
)
def test_every_format_gives_back_what_was_written(tmp_path_factory, rows, mark, encoding, quoting, title):
    records = [{"question": question, "reference": reference} for question, reference in rows]
    texts = {
        "c.csv": title + sheet(["Question", "Expected answer"], *rows, delimiter=mark, quoting=quoting),
        "c.json": json.dumps(records, indent=1),
        "c.jsonl": "\r\n".join(json.dumps(record, ensure_ascii=False) for record in records),
        "c.yml": yaml.safe_dump(records, allow_unicode=True),
    }
    identities = set()
    for name, text in texts.items():
        path = tmp_path_factory.getbasetemp() / name
        path.write_bytes(text.encode(encoding))
        cases = load(path)
        assert [(case.questions[0].text, *case.questions[0].references) for case in cases] == rows
        identities.add(tuple((case.id, case.fingerprint) for case in cases))
    assert len(identities) == 1


PIECES = [
    *['{"', '":', '"', "'", ",", ";", "\t", "\n", "- ", ": ", "[", "]", "{", "}", "?", "1", " ", "&a ", "*a"],
    *["question", "turns", "messages", "expect", "cases", "test_cases", "validation", "role", "tags", "null"],
]
VALUES = st.recursive(
    st.sampled_from([None, True, 1, "", "user", "Why?", "[{'role'", "['a']"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from([*PIECES[-10:], "content", "category", "id"]), inner, max_size=3)
    ),
)
TEXTS = st.lists(st.sampled_from(PIECES)).map("".join) | VALUES.map(json.dumps)


@pytest.mark.parametrize("suffix", [".csv", ".txt", ".yml", ".json"])
@given(content=TEXTS.map(str.encode) | st.binary())
def test_any_file_gives_cases_or_a_refusal_that_names_it(tmp_path_factory, suffix, content):
    path = tmp_path_factory.getbasetemp() / f"any{suffix}"
    path.write_bytes(content)
    try:
        assert load(path)
    except InputError as error:
        assert all(problem.place.file.endswith(path.name) for problem in error.problems)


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
