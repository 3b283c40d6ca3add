"""`accept`, as a user runs it."""

import json
import os
import zipfile
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner
from support.project import in_turn
from support.servers import Response

from evaluator.cli.main import main

OLD, NEW = (
    "You have **30 days** to return it. Refunds take 5 days.",
    "You have **14 days** to return it. Refunds take 5 days.",
)


@pytest.fixture
def bot(project, serve):
    """It gives one answer to every question. `bot.change` runs it before and after a change."""
    server = serve(lambda request: server.answer() if callable(server.answer) else server.answer)

    def change(old=OLD, new=NEW, **suite):
        reply = {"text": "$.answer", "sources": "$.sources[*]", "tools": "$.tools[*]"}
        project.spec(server.url, suite=suite, target={"reply": reply})
        server.answer = old
        assert project.run(into="main").code == 0
        server.answer = new
        assert project.run("--baseline", "main").code != 0

    server.change = change
    return server


def accept(project, *arguments):
    return project.cli("accept", "out", "--yes", *arguments)


# `@` stands where the edit must be made. Every other "30 days" must stay.
FILES = {
    "a.yml": "# 30 days\ncases:\n  - question: Is it 30 days?  # why\n    notes: '30 days'\n"
    '    contains_all: ["@ days", Refunds]\n',
    "folded.yml": "- question: Returns?\n  contains_any:\n    - >-\n      have @\n      days to return\n",
    "anchor.yml": "x-days: &days '@ days'\ncases:\n- {question: A?, contains_all: *days}\n"
    "- {question: B?, contains_all: *days}\n",
    "a.json": '{"cases":[{"question":"30 days?","expect":{"contains_all":["@ days"]},"comment":"30 days"}]}',
    "a.jsonl": '{"question": "A?", "contains_all": "@ days"}\r\n\r\n'
    '{"question": "30 days?", "contains_all": "5 days"}\r\n',
    "a.csv": "\ufeffOur FAQ;;\r\nQuestion;Must contain;Notes\r\n"
    '"Grüße, 30 days?";"@ days|Refunds";30 days\r\n',
    "a.tsv": "question\tcontains_all\nReturns?\t@ days\n",
    "part.feature": 'Feature: F\n  Scenario Outline: O\n    When I ask "A?"\n'
    '    Then the response should mention "<n> days"\n    Examples:\n      | n |\n      | @ |\n',
    "a.feature": 'Feature: 30 days\n  # 30 days\n  Scenario: 30 days\n    When I ask "30 days?"\n'
    '    Then the response should mention "@ days"\n',
    "outline.feature": 'Feature: F\n  Scenario Outline: O\n    When I ask "<q>"\n'
    '    Then the response should mention "<a>"\n'
    "    Examples:\n      | q | a |\n      | 30 days? | @ days |\n      | B? | 5 days |\n",
    "table.feature": 'Feature: F\n  Scenario: S\n    When I ask "A?"\n'
    "    Then the response should mention all of:\n"
    "      | Refunds |\n      | @ days |\n",
}


@pytest.mark.parametrize("name", FILES)
def test_only_the_expectation_changes(project, bot, name):
    path = project.write(name, FILES[name].replace("@", "30").encode())
    bot.change(**{"gherkin" if name.endswith("feature") else "fixtures": name})
    outcome = accept(project)
    assert (outcome.code, path.read_bytes()) == (0, FILES[name].replace("@", "14").encode())
    assert project.run("--failed", "out", into="again").code == 0
    assert [file.name for file in project.folder.glob(".*")] == []


@pytest.mark.parametrize(("encoding", "named"), [("cp1252", "cp1252"), ("utf-16", "utf-8")])
def test_the_encoding_is_kept(project, bot, encoding, named):
    text = "Frage;must_contain\r\nGebühr?;{} €\r\n"
    path = project.write("a.csv", text.format("4,90").encode(encoding))
    bot.change("Der Versand kostet 4,90 €.", "Der Versand kostet 6,90 €.", fixtures="a.csv", encoding=named)
    assert (accept(project).code, path.read_bytes()) == (0, text.format("6,90").encode(encoding))


def test_a_workbook_keeps_its_formulas_comments_and_styles(project, bot):
    book = openpyxl.Workbook()
    for row in (["question", "must_contain", "notes"], ["30 days?", "30 days", "30 days"], ["B?", "5 days"]):
        book.active.append(row)
    book.active["B2"].comment = openpyxl.comments.Comment("Agreed", "QA")
    book.active["B2"].font = openpyxl.styles.Font(bold=True)
    book.create_sheet("_counts")["A1"] = "=COUNTA(Sheet!A:A)"
    book.save("a.xlsx")
    bot.change(fixtures="a.xlsx")
    with zipfile.ZipFile("a.xlsx") as archive:
        before = {name: archive.read(name) for name in archive.namelist()}
    assert "@@ a.xlsx[Sheet] B2 @@\n-30 days\n+14 days" in accept(project).output
    with zipfile.ZipFile("a.xlsx") as archive:
        assert [name for name in before if archive.read(name) != before[name]] == ["xl/worksheets/sheet1.xml"]
    cells = openpyxl.load_workbook("a.xlsx").active[2]
    assert [cell.value for cell in cells] == ["30 days?", "14 days", "30 days"]
    assert (cells[1].font.bold, cells[1].comment.text) == (True, "Agreed")


def reply(**parts):
    return Response({"answer": "Done."} | parts)


@pytest.mark.parametrize(
    ("name", "text", "old", "new", "was", "becomes"),
    [
        (
            "a.yml",
            "- {question: A?, contains_all: @}",
            "We send it by DHL today.",
            "We send it by UPS today.",
            "DHL",
            "UPS",
        ),
        (
            "a.yml",
            "- {question: A?, equals: 'It is @ today'}",
            "It is open today",
            "It is Ada's today",
            "open",
            "Ada''s",
        ),
        (
            "a.json",
            '[{"question": "A?", "contains_all": "@"}]',
            "It is €4.90.",
            "It is €6.90.",
            "\\u20ac4.90",
            "\\u20ac6.90",
        ),
        (
            "a.csv",
            "question,contains_all\nA?,@\n",
            "It is $900 now.",
            "It is $1,200 now.",
            "$900",
            '"$1,200"',
        ),
        ("a.csv", "question,contains_all\nA?,@\n", OLD, NEW, "30", "14"),
        (
            "a.yml",
            "- {question: A?, sources_include: @}",
            reply(sources=["a.md"]),
            reply(sources=["b.md"]),
            "a.md",
            "b.md",
        ),
        (
            "a.json",
            '[{"question": "12?", "tool_arguments": {"refund": {"fee": @}}}]',
            reply(tools=[{"name": "refund", "arguments": {"fee": 12}}]),
            reply(tools=[{"name": "refund", "arguments": {"fee": 15}}]),
            "12",
            "15",
        ),
        pytest.param(
            "a.yml",
            "- {question: A?, reference: You have @ days.}",
            OLD,
            NEW,
            "30",
            "14",
            marks=pytest.mark.model,
        ),
        pytest.param(
            "a.yml",
            "- {question: A?, facts: [You have @ days]}",
            OLD,
            NEW,
            "30",
            "14",
            marks=pytest.mark.model,
        ),
    ],
)
def test_each_kind_of_value_is_written_as_its_file_needs(project, bot, name, text, old, new, was, becomes):
    path = project.write(name, text.replace("@", was))
    bot.change(old, new, fixtures=name)
    assert (accept(project).code, path.read_text()) == (0, text.replace("@", becomes))
    assert project.run().code == 0


@pytest.mark.parametrize(
    ("new", "why"),
    [
        (f"{NEW} Use STAFF50.", "a prohibition is never loosened"),
        (Response("down", 500), "had an error"),
        ("Sorry, I can't help with that for 14 days.", "a refusal is never accepted"),
        (in_turn(NEW, NEW, NEW.replace("14", "21")), "only some tries give “14 days”"),
        (in_turn(NEW, OLD), "vary between tries"),
        ("Refunds take 5 days.", "no small edit"),
        ("Your money arrives in 3 days.", "no small edit"),
        ("Dazu kann ich nichts sagen. Unser Team antwortet in 2 Tagen.", "no small edit"),
        ("You do not have **14 days** to return it. Refunds take 5 days.", "no small edit"),
        ("The service is unavailable. Please return in 5 minutes.", "looks like an error"),
        (NEW.replace("14", "{{days}}"), "looks like an error"),
        ("Members can return things for 21 days, and others for 14 days.", "no small edit"),
    ],
)
def test_what_is_never_accepted_is_explained(project, bot, new, why):
    project.cases({"id": "a", "question": "A?", "contains_all": "30 days", "not_contains": "STAFF50"})
    before = Path("cases.yml").read_text()
    bot.change(new=new)
    outcome = accept(project)
    assert (outcome.code, Path("cases.yml").read_text()) == (1, before)
    assert why in outcome.output
    assert "known_failure" in outcome.output


def test_a_forged_summary_cannot_loosen_a_prohibition(project, bot):
    project.cases({"id": "a", "question": "A?", "not_contains": "14 days"})
    bot.change()
    summary = json.loads(Path("out/summary.json").read_text())
    edit = {"turn": 0, "check": "not_contains", "text": "14 days", "old": "14", "new": "99"}
    summary["proposals"] = [{"case": "main/a", "edits": [edit]}]
    project.write("out/summary.json", json.dumps(summary))
    assert accept(project).code == 1
    assert "14 days" in Path("cases.yml").read_text()


@pytest.mark.parametrize("new", ["=1+1", "No", "None", "Je l'ignore."])
def test_a_formula_a_reversal_or_no_answer_does_not_replace_a_word(project, bot, new):
    path = project.write("a.csv", "question,equals\nA?,Yes\n")
    bot.change("Yes", new, fixtures="a.csv")
    assert (accept(project).code, path.read_text()) == (1, "question,equals\nA?,Yes\n")


def test_a_value_that_is_shared_or_in_the_spec_is_left(project, bot):
    path = project.write("a.yml", text := FILES["anchor.yml"].replace("@", "30"))
    bot.change(fixtures="a.yml")
    assert "shares “30 days” with other cases" in accept(project, "A?").output
    assert path.read_text() == text
    project.cases({"question": "A?", "min_length": 1})
    bot.change(expect={"contains_all": "30 days"})
    assert "such as the spec" in accept(project).output


def test_it_shows_the_diff_and_asks(project, shop):
    shop.answers["returns"] = "14 days"
    project.run()
    for typed, code in (("n\n", 1), ("", 1), ("y\n", 0)):
        result = CliRunner().invoke(main, ["accept", "out"], input=typed)
        assert "-    - 30 days\n+    - 14 days" in result.output
        assert (result.exit_code, "14 days" in Path("cases.yml").read_text()) == (code, not code)


def test_cases_can_be_accepted_one_by_one_but_a_changed_file_is_refused(project, shop):
    shop.answers |= {"returns": "14 days", "warranty": "3 years"}
    project.run()
    path, text = Path("cases.yml"), Path("cases.yml").read_text()
    for changed in (
        f"# A comment\n{text}",
        text.replace("30 days", "31 days"),
        text.replace("id: returns", "id: r"),
    ):
        path.write_text(changed)
        outcome = accept(project)
        assert (outcome.code, path.read_text()) == (2, changed)
        assert "cases.yml: has changed since that run" in outcome.output
    path.write_bytes(text.replace("\n", "\r\n").encode())
    assert [accept(project, name).code for name in ("main/returns", "war*")] == [0, 0]
    assert project.run().code == 0
    assert "nothing to accept" in accept(project).output


def test_a_case_that_failed_before_is_accepted_only_by_name(project, shop):
    shop.answers["returns"] = "14 days"
    project.run(into="main")
    project.run("--baseline", "main")
    assert "nothing to accept" in accept(project).output
    assert "Edited 1 case" in accept(project, "returns").output


def test_an_expectation_that_the_change_wrote_is_not_undone(project, shop):
    project.run(into="main")
    shop.cases[0]["expect"] = {"contains_all": ["14 days"]}
    project.cases(*shop.cases)
    assert "accept" not in project.run("--baseline", "main").text("comment.md")
    assert "nothing to accept" in accept(project).output


def test_a_failed_write_leaves_the_file_whole(project, shop, monkeypatch):
    def full_disk(*arguments):
        raise OSError(28, "No space left on device")

    shop.answers["returns"] = "14 days"
    project.run()
    before = Path("cases.yml").read_text()
    monkeypatch.setattr(os, "replace", full_disk)
    outcome = accept(project)
    assert (outcome.code, Path("cases.yml").read_text()) == (2, before)
    assert "No space left" in outcome.output
    assert [*project.folder.glob(".*")] == []
