"""The flags that commands of several files share."""

import click


def _known(context: click.Context, option: click.Parameter, name: str) -> str:
    from evaluator.core.files import known_encoding

    try:
        return known_encoding(name)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


encoding_option = click.option(
    "--encoding",
    default="utf-8",
    metavar="NAME",
    callback=_known,
    help="How to read text files. Default: utf-8.",
)
