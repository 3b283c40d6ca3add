"""Writing a table back into its CSV file or workbook."""

import openpyxl
from support.loading import load

from evaluator.datasets.sheet import read_sheet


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
    assert book.active["A1"].value == "Our FAQ"
    assert book["Notes"]["A1"].value == "Keep me"


def test_an_answer_is_no_formula_in_a_workbook_and_one_with_formulas_is_left_alone(project, serve):
    bot = serve(lambda request: "=1+1")
    project.spec(bot.url)
    path = workbook(project, ["question"], ["A?"])
    project.cli("collect", "--model", "m", "--file-name", path.name)
    assert read_sheet(path).column("m") == ["=1+1"]
    before = workbook(project, ["question", "notes"], ["A?", "=1+1"]).read_bytes()
    outcome = project.cli("collect", "--model", "m", "--file-name", path.name)
    assert "has formulas, charts, pictures or macros" in outcome.output
    assert outcome.code == 2
    assert path.read_bytes() == before
    assert len(bot.requests) == 1


def test_questions_writes_and_updates_a_workbook(project):
    for pages in (("Returns", "Shipping"), ("Shipping",)):
        text = "".join(
            f"# {page}\n\n{page} are free for all orders within 30 days of purchase.\n\n" for page in pages
        )
        project.write("docs/faq.md", text)
        assert project.cli("questions", "docs", "--file-name", "faq.xlsx", "--force").code == 0
        cases = load(project.folder / "faq.xlsx")
        assert [case.questions[0].references[0].split()[0] for case in cases] == [*pages]
