"""The `init` command."""

import click


@click.command()
def init() -> None:
    """Write a first spec."""
