"""The optional parts of the install."""

from importlib.util import find_spec
from typing import Literal

Extra = Literal["browser", "judge", "local"]

_MODULES: dict[Extra, str] = {"browser": "playwright", "judge": "deepeval", "local": "sentence_transformers"}


def missing_extra(extra: Extra) -> str | None:
    """The remedy, if the extra is not installed."""
    if find_spec(_MODULES[extra]):
        return None
    return (
        f"needs the `{extra}` extra, which is not installed. "
        f'Install it with: pip install "chatbot-evaluator[{extra}]"'
    )
