"""A case keeps its id and its fingerprint while it means the same."""

import unicodedata

from support.loading import checks, load, planned_cases
from support.project import ANY_REPLY


def test_derived_ids_survive_reordering_and_differ_for_equal_questions(project, echo):
    cases = [{"question": "Same?", "expect": {"min_length": n}} for n in (1, 99)] + [{"question": "Other?"}]
    project.spec(echo.url)
    runs = []
    for order in (cases, cases[::-1]):
        project.cases(*order)
        runs.append({case.id: checks(case) for case in planned_cases(project)})
    assert runs[0] == runs[1]
    assert len(runs[0]) == 3


def test_the_form_of_an_accent_changes_no_id(project):
    forms = [unicodedata.normalize(form, "Où est le café?") for form in ("NFC", "NFD")]
    first, second = (load(project.write("c.csv", f"question,keywords\n{text},{text}"))[0] for text in forms)
    assert first.id == second.id
    assert first.fingerprint == second.fingerprint
    assert second.questions[0].text == forms[1]


def test_ids_do_not_depend_on_lines_or_order(project, feature):
    outline = 'Scenario Outline: Cost\n  When I ask "<q>"\n  Examples:\n    | q |\n    | {} |\n    | {} |\n'
    others = '@id:greeting\nScenario: Hello\n  When I ask "Hi"\n@skip\nScenario: Not yet\n  When I fly\n'
    runs = []
    for text in (outline.format("C+", "C#") + others, others + outline.format("C#", "C+")):
        feature(text, suite={"expect": ANY_REPLY})
        runs.append({case.id: (case.name, case.skip) for case in planned_cases(project)})
    assert runs[0] == runs[1]
    assert len(runs[0]) == 4
    assert runs[0]["greeting"] == ("Hello", False)
    assert runs[0]["shop/not-yet"] == ("Not yet", True)
