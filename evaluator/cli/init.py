"""The `init` command."""

import sys
from itertools import takewhile
from pathlib import Path
from typing import Any

import click

from evaluator.cli.options import encoding_option
from evaluator.core.secrets import Redactor


class _Init(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """The options after an unquoted `curl` belong to curl."""
        start = next((index for index, word in enumerate(args) if word in {"curl", "curl.exe"}), None)
        if start is not None and "--" not in args[:start]:
            args = [*args[:start], "--", *args[start:]]
        return super().parse_args(ctx, args)


@click.command(cls=_Init)
@click.argument("source", nargs=-1, metavar="SOURCE")
@click.option(
    "--dir",
    "folder",
    type=click.Path(path_type=Path),
    default=".",
    metavar="DIR",
    help="Where to write. Default: the working directory.",
)
@click.option(
    "-H", "--header", "headers", multiple=True, metavar="'NAME: VALUE'", help="Send this header too."
)
@click.option("--model", metavar="NAME", help="The model, for an API that needs one.")
@click.option(
    "--question",
    metavar="TEXT",
    callback=lambda ctx, param, text: (text or "").strip() or None,
    help="What to ask. Default: the command's question, or a greeting.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, 3600, min_open=True),
    default=60,
    metavar="SECONDS",
    help="How long to wait for each answer. Default: 60.",
)
@encoding_option
def init(source: tuple[str, ...], **flags: Any) -> None:
    """Try the bot, and write a spec, a first feature and a workflow.

    SOURCE is the URL of an endpoint or a chat page, a curl command, or a file that holds such a command or
    the config.json of the EEA chatbot tests. Without it, or with -, it is read from stdin. A curl command
    is never run, and needs no quotes if it comes last. No file is overwritten.
    """
    from evaluator.cli.guard import exit_code_of
    from evaluator.core.errors import Exit
    from evaluator.reports.console import escape_for_terminal, make_console
    from evaluator.scaffold.command import initialise
    from evaluator.scaffold.draft import Options

    console = make_console()

    def run(redact: Redactor) -> Exit:
        words = [_read_stdin(flags["encoding"])] if source in {(), ("-",)} else source
        initialise(words, Options(**flags), redact, lambda line: console.print(escape_for_terminal(line)))
        return Exit.PASSED

    sys.exit(exit_code_of(run))


def _read_stdin(encoding: str) -> str:
    from evaluator.core.files import text_of

    stdin = click.get_text_stream("stdin", errors="replace")
    if not stdin.isatty():
        return text_of(click.get_binary_stream("stdin").read(), "stdin", encoding)
    click.echo("Paste the bot's URL or a curl command, and then an empty line:", err=True)
    return "".join(takewhile(str.strip, stdin))
