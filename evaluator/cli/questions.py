"""The `questions` command."""

import click


@click.command()
def questions() -> None:
    """Write questions."""
