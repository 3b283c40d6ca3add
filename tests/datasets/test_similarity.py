"""`similarity` compares each model's answers with a reference model's."""

import csv
import json
import re
import sys

import pytest

# The cosines of b with a are 1, 0.6, 0.8 and 0.
VECTORS = [
    ["indice", "ruolo", "domande", "a", "b", "c"],
    ["1", "admin", "One?", "[1, 0]", "[2, 0]", "[1, 0]"],
    ["2", "admin", "Two?", "[1, 0]", "[3, 4]", "[1, 0]"],
    ["3", "guest", "Three?", "[0, 1]", "[3, 4]", "[0, 1]"],
    ["4", "guest", "Four?", "[1, 0]", "[0, 1]", "[-1, 0]"],
]


def compare(project, rows, *flags, reference="a"):
    with (project.folder / "questions.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    outcome = project.cli("similarity", "--judge-model", reference, "-o", "out", *flags)
    outcome.report = json.loads(outcome.text("similarity.json")) if outcome.folder.exists() else None
    return outcome


def changed(cell):
    return [*VECTORS[:2], [*VECTORS[2][:4], cell, VECTORS[2][5]], *VECTORS[3:]]


def test_stored_vectors_need_no_model(project, monkeypatch, snapshot):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    outcome = compare(project, VECTORS)
    b = outcome.report["models"]["b"]
    assert outcome.code == 0
    assert outcome.report["reference"] == "a"
    assert b["mean"] == 0.6
    assert b["n"] == 4
    # The standard deviation is 0.432, and t is 3.182.
    assert b["low"] == pytest.approx(-0.0874, abs=1e-3)
    assert b["high"] == 1
    assert {role: result["mean"] for role, result in b["roles"].items()} == {"admin": 0.8, "guest": 0.4}
    assert outcome.report["matrix"]["c"] == {"a": 0.5, "b": 0.6, "c": 1}
    assert [row["cosines"]["c"] for row in outcome.report["questions"]] == [1, 1, 1, -1]
    assert re.sub(r"\d{4}-\d\d-\d\d", "DATE", outcome.output) == snapshot
    assert "-0.087 to 1.000" in outcome.text("similarity.pdf")


@pytest.mark.parametrize(
    ("rows", "flags", "code"),
    [
        (VECTORS, ["--threshold", "0.5"], 0),
        (VECTORS, ["--threshold", "0.55"], 1),
        (VECTORS, ["--threshold", "0.55", "--model", "b"], 0),
        (changed(""), [], 0),
        (changed(""), ["--threshold", "0.1"], 3),
        ([["question", "a", "b"], ["One?", "[1, 0]", ""]], [], 3),
    ],
)
def test_the_threshold_and_missing_answers(project, rows, flags, code):
    assert compare(project, rows, *flags).code == code


def test_notes_are_no_model_and_a_skipped_row_is_not_missing(project):
    rows = [
        ["question", "Notes", "skip", "a", "b"],
        ["A?", "Ask Bo", "", "[1]", "[1]"],
        ["B?", "", "true", "", ""],
    ]
    outcome = compare(project, rows, "--threshold", "1")
    assert outcome.code == 0
    assert [*outcome.report["models"]] == ["b"]


def test_a_missing_answer_is_no_zero(project):
    outcome = compare(project, changed(""))
    b = outcome.report["models"]["b"]
    assert b["mean"] == 0.6
    assert b["n"] == 3
    assert b["missing"] == 1
    assert "b: 1 question left out" in outcome.output


@pytest.mark.model
def test_texts_are_embedded_and_contradictions_flagged_despite_their_cosine(project):
    filler = "We pack each order with care, and send a tracking link by email. " * 30
    rows = [
        ["question", "reference", "source", "old", "[new]"],
        ["Returns?", "30 days", "a.md", *(f"You can return it within {n} days." for n in (30, 14))],
        ["When to pay?", "", "a.md", *(f"You pay {when} the delivery." for when in ("before", "after"))],
        ["Hours?", "", "a.md", "We are open from 9 to 5.", "Our opening hours are 9 to 5."],
        ["Colour?", "", "a.md", "The kettle is red.", "::error::<b>Try</b> [bold]our newsletter"],
        ["Long?", "", "a.md", filler, filler[:1400] + "Otters hold hands while they sleep. " * 60],
    ]
    outcome = compare(project, rows, reference="old")
    found = outcome.report["questions"]
    cosines = [row["cosines"]["[new]"] for row in found]
    assert [*outcome.report["models"]] == ["[new]"]
    assert [bool(row["contradictions"]) for row in found] == [True, True, False, False, False]
    assert min(cosines[:3]) > 0.6 > 0.3 > cosines[3]
    assert cosines[4] < 0.9
    for text in (outcome.output, outcome.text("similarity.pdf")):
        assert "old says 30 days; [new] says 14 days" in text
        assert "<b>Try</b> [bold]our newsletter" in text
    assert not any(line.lstrip().startswith("::") for line in outcome.output.splitlines())


@pytest.mark.parametrize(
    ("rows", "flags", "message"),
    [
        (changed("[3, 4, 5]"), [], "questions.csv:3: the vector of `b` has 3 numbers"),
        (changed("[3, 4"), [], "questions.csv:3: the vector under `b`"),
        (changed("[0, 0]"), [], "questions.csv:3: the vector under `b`"),
        (changed("[NaN, 1]"), [], "questions.csv:3: the vector under `b`"),
        (changed("Words"), [], "--embedding"),
        (VECTORS, ["--model", "bb"], "has no column `bb`. Did you mean `b`?"),
        (VECTORS, ["--threshold", "nan"], "--threshold"),
        (VECTORS, ["--file-name", "other"], "other.csv: there is no such file"),
        ([row[:4] for row in VECTORS], [], "has no other model"),
    ],
)
def test_bad_input(project, rows, flags, message):
    outcome = compare(project, rows, *flags)
    assert outcome.code == 2
    assert outcome.report is None
    assert message in outcome.output
