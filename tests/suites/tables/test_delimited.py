"""CSV and plain text: quotes, cells and encodings."""

import pytest
from support.loading import checks, csv_text, load, refusal, said

from evaluator.core.lists import split_list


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


def test_cells_may_hold_lists(project):
    rows = [
        ["user_input", "ground_truths", "contexts", "must_not_contain", "tags", "category", "should_refuse"],
        ["A", '["x, y", "z"]', "['It\\'s so.' 'Two\\nlines']", "[]", "a\nb", "c", "TRUE"],
    ]
    [case] = load(project.write("c.csv", csv_text(*rows)))
    assert case.questions[0].references == ("x, y", "z")
    assert case.questions[0].context == ("It's so.", "Two\nlines")
    assert case.tags == ("a", "b", "c")
    assert [name for name, _ in checks(case)] == ["refuses", "correctness"]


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


@pytest.mark.parametrize("check", ["tools_called", "tools_not_called", "tools_in_order"])
def test_an_empty_list_in_a_cell_names_no_tool(project, check):
    [case] = load(project.write("cases.csv", f"question,{check}\nHello?,[]\n"))
    assert checks(case) == []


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
