"""The `questions` command."""

import os
from pathlib import Path

import click

from evaluator.cli.options import encoding_option
from evaluator.core.errors import Exit
from evaluator.core.process import leave
from evaluator.core.secrets import Redactor

_PATH = click.Path(path_type=Path)
_POSITIVE = click.IntRange(min=1)


@click.command()
@click.argument("docs", type=_PATH)
@click.option("-c", "--config", "spec", type=_PATH, metavar="SPEC", help="The spec whose judge writes them.")
@click.option(
    "--file-name", default="questions", metavar="NAME", help="Where to write. Default: questions.csv."
)
@click.option("--force", is_flag=True, help="Update the file. Rows whose section has not changed are kept.")
@click.option("--roles", is_flag=True, help="Take each sub-folder of DOCS for a user's role.")
@click.option("--count", type=_POSITIVE, metavar="N", help="At most N questions, spread over the docs.")
@click.option(
    "--per-section", type=_POSITIVE, default=2, metavar="N", help="At most N for each section. Default: 2."
)
@click.option(
    "--unanswerable",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Add N questions that the docs cannot answer, and that the bot should decline.",
)
@encoding_option
def questions(
    docs: Path,
    spec: Path | None,
    file_name: str,
    force: bool,
    roles: bool,
    count: int | None,
    per_section: int,
    unanswerable: int,
    encoding: str,
) -> None:
    """Write a fixture suite of questions from the Markdown in DOCS."""
    from evaluator.cli.guard import exit_code_of
    from evaluator.datasets.questions.filling import Counts
    from evaluator.datasets.questions.job import write_questions
    from evaluator.datasets.sheet import sheet_path
    from evaluator.spec.review import load_review_settings

    def command(redact: Redactor) -> Exit:
        settings = load_review_settings(spec, os.environ, redact)
        counts = Counts(count, per_section, unanswerable)
        return write_questions(
            docs, sheet_path(file_name), settings, counts, encoding, roles=roles, force=force
        )

    leave(exit_code_of(command))
