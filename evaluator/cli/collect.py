"""What `collect` does."""

import os
from pathlib import Path

from evaluator.cli.guard import exit_code_of
from evaluator.core.errors import Exit, InputError, Problem
from evaluator.core.files import display_path
from evaluator.core.secrets import Redactor
from evaluator.core.text import plural
from evaluator.datasets.collection import Collection
from evaluator.datasets.sheet import read_sheet, sheet_path
from evaluator.reports.console import escape_for_terminal, make_console, print_problems, progress
from evaluator.runner.bare import load_bot


def collect_command(
    spec: Path,
    model: str,
    file_name: str,
    encoding: str,
    column: str | None,
    suite: str | None,
    concurrency: int | None,
    force: bool,
) -> Exit:
    def collect(redact: Redactor) -> Exit:
        if not (name := (column or model).strip()):
            raise InputError.at(None, "--model is empty. Give the model's name.")
        sheet = read_sheet(sheet_path(file_name), encoding)
        bot = load_bot(spec, {**os.environ, "OPENAI_MODEL": model}, suite, redact)
        collection, console = Collection(sheet, bot, model, name, encoding, force=force), make_console()
        if not collection.names_model:
            console.print("Note: the request has no {{model}}, so the name is only a label for this bot.")
        kept = f", and keeping {plural(collection.kept, 'earlier answer')}" if collection.kept else ""
        console.print(f"Asking {escape_for_terminal(model)} {plural(len(collection.due), 'question')}{kept}")
        with progress(console, len(collection.due), plain=bool(os.environ.get("CI"))) as on_case:
            collected = collection.run(concurrency, on_case)
        print_problems(make_console(stderr=True), (Problem(*failure) for failure in collected.failures))
        where = f"the column `{escape_for_terminal(name)}` of {escape_for_terminal(display_path(sheet.path))}"
        console.print(f"Wrote {plural(collected.answered, 'answer')} to {where}.")
        if not (left := len(collection.due) - collected.answered):
            return Exit.PASSED
        again = "without --force" if force and collected.answered else "again"
        cause = "Interrupted. " if collected.interrupted else ""
        console.print(f"{cause}No answer to {plural(left, 'question')}. Run the command {again} to go on.")
        return Exit.NOT_EVALUATED

    return exit_code_of(collect)
