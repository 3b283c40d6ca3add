"""The `questions` command."""  # SHIM: these flags move to main.py

from pathlib import Path
from typing import Any

import click

from evaluator.cli.options import encoding_option
from evaluator.core.process import leave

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
def questions(**flags: Any) -> None:
    """Write a fixture suite of questions from the Markdown in DOCS."""
    from evaluator.cli.guard import exit_code_of
    from evaluator.datasets.questions.command import write_questions

    leave(exit_code_of(lambda redact: write_questions(redact, **flags)))
