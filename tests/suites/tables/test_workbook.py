"""Excel workbooks as fixtures."""

import csv
import re
import zipfile
from datetime import date, datetime, time, timedelta
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.loading import checks, load, refusal, said

from evaluator.core.errors import InputError

FAQ = [
    ["id", "question", "expected answer", "min length"],
    [1, "How long?", 30.0, 2],
    [2, "Open?", True, None],
]


@pytest.fixture(autouse=True)
def _in_its_own_folder(project):
    return project


def workbook(path=Path("book.xlsx"), formats=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cell, pattern in (formats or {}).items():
            sheet[cell].number_format = pattern
    book.save(path)
    return path


def edited(path, pattern, replacement):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    members[sheet], count = re.subn(pattern, replacement, members[sheet])
    assert count
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def identities(path):
    return [(case.id, case.fingerprint) for case in load(path)]


def test_a_workbook_runs(project, echo):
    workbook(FAQ=[["Question", "Must contain"], ["It takes 30 days", 30], ["It takes 130 days", 30.0]])
    project.spec(echo.url, suite={"fixtures": "book.xlsx"})
    assert project.run().statuses == ["passed", "failed"]


@pytest.mark.parametrize(
    "sheets",
    [
        {"FAQ": FAQ},
        {"FAQ": [["Our questions"], [], *([None, *row] for row in FAQ[:2]), [], [None, *FAQ[2]]]},
        {"Notes": [["Written in May."], ["Who keeps it?"], ["Odile"]], "FAQ": FAQ, "Empty": []},
        {"FAQ": FAQ, "Key": [["Column", "Meaning"], ["question", "What is sent"], ["id", "Its number"]]},
        {"FAQ": FAQ, "_drafts": FAQ, "Summary": [["=1+1", "#REF!"]]},
        {"FAQ": FAQ, "Counts": [["Questions", 2], ["Passed", 1]], "Read me": [["Questions"], ["Ask Odile"]]},
        {"One": FAQ[:2], "Two": [FAQ[0], FAQ[2]]},
        {"FAQ": [[*FAQ[0], "notes"], *([*row, "=LEN(B2)"] for row in FAQ[1:])]},
    ],
)
def test_a_workbook_equals_its_csv(project, sheets):
    text = project.write("c.csv", "id,question,expected answer,min length\n1,How long?,30,2\n2,Open?,TRUE,")
    assert identities(workbook(**sheets)) == identities(text)


@pytest.mark.parametrize(
    ("value", "pattern", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (1e15, "General", "1000000000000000"),
        (0.25, "0%", "25%"),
        (0.125, "0.00%", "12.50%"),
        (2.5, "0", "3"),
        (7, "000", "007"),
        (30, "@", "30"),
        (2500, "#,##0", "2,500"),
        (-4.5, '"$"#,##0.00', "-$4.50"),
        (4.5, "#,##0.00\\ [$€-407];[Red]-#,##0.00", "4.50 €"),
        (date(2024, 3, 5), "mm-dd-yy", "2024-03-05"),
        (date(2024, 3, 5), "dd/mm/yyyy", "05/03/2024"),
        (date(2024, 3, 5), "[$-409]mmmm\\ d\\,\\ yyyy;@", "March 5, 2024"),
        (datetime(2024, 3, 5), "yyyy-mm-dd h:mm:ss", "2024-03-05"),
        (datetime(2024, 3, 5, 9, 30), "yyyy-mm-dd hh:mm", "2024-03-05 09:30"),
        (time(12, 30), "h:mm", "12:30"),
        (time(17, 0), "h:mm AM/PM", "5:00 PM"),
        (timedelta(hours=36), "[h]:mm", "36:00"),
    ],
)
def test_a_cell_is_read_as_it_is_shown(value, pattern, shown):
    [case] = load(workbook(FAQ=[["question", "answer"], ["Why?", value]], formats={"B2": pattern}))
    assert case.questions[0].references == (shown,)


def test_a_limit_is_not_rounded_as_it_is_shown():
    rows = [["question", "relevancy", "max_length"], ["Why?", 0.75, 1200]]
    [case] = load(workbook(FAQ=rows, formats={"B2": "0.0", "C2": "#,##0"}))
    assert dict(checks(case)) == {
        "relevancy": 0.75,
        "max_length": 1200,
    }


def test_a_formula_gives_its_saved_value():
    path = workbook(FAQ=[["question", "answer"], ["How long?", "=15*2"]])
    assert "book.xlsx[FAQ]:2: `answer`: is a formula whose value was never saved" in refusal(path)
    assert load(edited(path, rb"<v ?/>|<v></v>", b"<v>30</v>"))[0].questions[0].references == ("30",)


def test_rows_beyond_the_declared_size_are_read():
    assert len(load(edited(workbook(FAQ=FAQ), rb'<dimension ref="[^"]*"', b'<dimension ref="A1"'))) == 2


def test_a_sheet_of_bare_questions_is_read():
    assert said(load(workbook(List=[["Why?"], ["How?"]]))) == [["Why?"], ["How?"]]


@pytest.mark.parametrize(
    ("sheets", "words"),
    [
        ({"FAQ": FAQ, "More": [["Anliegen"], ["Was?"]]}, "book.xlsx[More]:1: has no question column"),
        ({"FAQ": FAQ, "Other": [["Tell me a joke"]]}, "book.xlsx[Other]:1: has no question column"),
        ({"FAQ": FAQ, "Notes": [["Task", "Answer"], ["Sing", "La"]]}, "book.xlsx[Notes]:1: has no question"),
        ({"FAQ": [*FAQ, [3, "Why?", "x", 1, "tea"]]}, "book.xlsx[FAQ]:4: `column 5`: would not be checked"),
        ({"FAQ": FAQ, "More": [["Task", "Answer"], ["Sing", "La"]]}, "start its name with `_`"),
        (
            {"FAQ": [*FAQ, [], [3, "Why?", "#N/A"]]},
            "book.xlsx[FAQ]:5: `expected answer`: shows the error #N/A",
        ),
        ({"FAQ": [*FAQ, [3, None, "x"]]}, "book.xlsx[FAQ]:4: has no `question`"),
        ({"Notes": [["Nothing yet"]]}, "book.xlsx[Notes]:1: has no question column"),
        ({"FAQ": FAQ[:1]}, "holds no cases"),
    ],
)
def test_a_refusal_names_the_sheet_and_row(sheets, words):
    assert words in refusal(workbook(**sheets))


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("book.xls", b"\xd0\xcf\x11\xe0", "Save it as .xlsx or CSV"),
        ("book.ods", b"PK", "Save it as .xlsx or CSV"),
        ("book.xlsx", b"\xd0\xcf\x11\xe0", "has a password"),
        ("book.xlsx", b"question\nWhy?", "is damaged, or is no .xlsx workbook"),
    ],
)
def test_another_kind_of_file_is_refused_with_the_remedy(project, name, content, words):
    assert words in refusal(project.write(name, content))


@pytest.mark.slow
def test_a_workbook_that_unpacks_too_far_is_refused():
    path = workbook(FAQ=FAQ)
    with (
        zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("x", "w") as part,
    ):
        for _ in range(201):
            part.write(bytes(1_000_000))
    assert "unpacks to more than 200 MB" in refusal(path)


@pytest.mark.slow
def test_a_row_past_the_last_that_excel_has_is_refused():
    assert "is damaged" in refusal(edited(workbook(FAQ=FAQ), rb'<row r="3"', b'<row r="99999999999"'))


CELLS = st.text(st.sampled_from([*"ab é問,;\n\"'<&1?"]), max_size=12).map("x{}".format) | st.integers(
    -999, 10**12
)


@pytest.mark.slow
@settings(max_examples=25)
@given(rows=st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4))
def test_any_workbook_equals_its_csv(tmp_path_factory, rows):
    folder, rows = tmp_path_factory.getbasetemp(), [("question", "reference"), *rows]
    with (folder / "same.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    assert identities(workbook(folder / "same.xlsx", FAQ=rows)) == identities(folder / "same.csv")


@pytest.mark.slow
@settings(max_examples=25)
@given(share=st.floats(0, 0.999), byte=st.integers(0, 255))
def test_damage_changes_nothing_or_is_refused(tmp_path_factory, share, byte):
    path = workbook(tmp_path_factory.getbasetemp() / "damaged.xlsx", FAQ=FAQ)
    whole, data = identities(path), bytearray(path.read_bytes())
    data[int(share * len(data))] = byte
    path.write_bytes(data)
    try:
        assert identities(path) == whole
    except InputError as error:
        assert "damaged.xlsx" in str(error)


def test_a_cell_merged_over_rows_holds_for_each_but_a_question_does_not():
    def merged(cells, rows):
        book = openpyxl.load_workbook(path := workbook(FAQ=[["question", "must contain"], *rows]))
        book.active.merge_cells(cells)
        book.save(path)
        return path

    cases = load(merged("B2:B3", [["A?", "tea"], ["B?"], ["C?"]]))
    assert [[value for _, value in checks(case)] for case in cases] == [[["tea"]], [["tea"]], []]
    assert "book.xlsx[FAQ]:3" in refusal(merged("A2:A3", [["A?", "tea"], [None, "coffee"]]))
