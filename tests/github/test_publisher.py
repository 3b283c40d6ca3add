"""Workflow commands."""

from evaluator.core.errors import Place
from evaluator.github.publisher import WorkflowCommands


def test_a_case_in_a_workbook_is_annotated_on_the_file(capsys):
    WorkflowCommands({}).annotate("error", "It failed.", Place("faq.xlsx[Returns, EU]", 3))
    assert capsys.readouterr().out == "::error file=faq.xlsx,line=3::It failed.\n"
