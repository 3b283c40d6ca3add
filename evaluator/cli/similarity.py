"""What `similarity` does."""

import os
from collections.abc import Sequence
from pathlib import Path

from evaluator.analysis.summary import EXITS
from evaluator.cli.guard import exit_code_of
from evaluator.core.errors import Exit, InputError
from evaluator.core.files import display_path
from evaluator.core.secrets import Redactor
from evaluator.core.settings import parse_share
from evaluator.datasets.sheet import read_sheet, sheet_path
from evaluator.datasets.similarity.answers import read_answers
from evaluator.datasets.similarity.comparing import Comparer
from evaluator.datasets.similarity.document import similarity_document
from evaluator.log.events import Branding
from evaluator.reports.console import escape_for_terminal, make_console
from evaluator.reports.folder import report_files
from evaluator.reports.review.console import print_document
from evaluator.spec.review import load_review_settings

CONSOLE_ROWS = 12


def similarity_command(
    judge_model: str,
    models: Sequence[str],
    file_name: str,
    encoding: str,
    threshold: str | None,
    embedding: str | None,
    spec: Path | None,
    output: Path | None,
    color: bool,
) -> Exit:
    def similarity(redact: Redactor) -> Exit:
        from evaluator.reports.pdf.document import render_document

        mark, sheet = _threshold(threshold), read_sheet(sheet_path(file_name), encoding)
        settings = load_review_settings(spec, os.environ, redact)
        local = settings.local.model_copy(update={"embedding": embedding} if embedding else {})
        answers = read_answers(sheet, judge_model.strip(), models)
        comparer = Comparer(sheet, answers, local, named_embedding="embedding" in local.model_fields_set)
        if comparer.has_text:
            make_console(stderr=True).print(
                f"Reading the columns {escape_for_terminal(', '.join(answers))}. --model chooses among them."
            )
        report = comparer.compare(mark, redact)
        document = similarity_document(report)
        json, pdf = report_files("similarity", output)
        json.write_bytes(report.model_dump_json(indent=2).encode() + b"\n")
        pdf.write_bytes(render_document(document, settings.branding or Branding(), settings.font, json.name))
        console = make_console(color=color)
        print_document(console, document, (), CONSOLE_ROWS)
        console.print(f"\nReports: {escape_for_terminal(display_path(pdf))} and {json.name}", soft_wrap=True)
        return EXITS[report.verdict or "passed"]

    return exit_code_of(similarity)


def _threshold(text: str | None) -> float | None:
    try:
        return None if text is None else parse_share(text)
    except ValueError as error:
        raise InputError.at(None, f"--threshold: {error}") from None
