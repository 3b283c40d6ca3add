"""Tells whether a change made a chatbot worse.

The names in `__all__` are the whole Python API, which docs/python.md describes. Every module is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from evaluator.api import Result, read_run, run
    from evaluator.checks.base import Finding, Sample
    from evaluator.core.cases import Reply
    from evaluator.core.errors import InputError
    from evaluator.core.plugins import check, step, target

__version__ = "0.1.0"
__all__ = [
    "Finding",
    "InputError",
    "Reply",
    "Result",
    "Sample",
    "check",
    "read_run",
    "run",
    "step",
    "target",
]

_HOMES = "core.plugins", "core.errors", "core.cases", "checks.base", "api"


def __getattr__(name: str) -> Any:
    """On first use, so that the command starts at once."""
    for home in _HOMES if name in __all__ else ():
        if found := getattr(import_module(f"{__name__}.{home}"), name, None):
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
