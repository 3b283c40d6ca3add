"""The optional parts of the install."""

import sys
from importlib.util import find_spec
from typing import Literal

Extra = Literal["browser", "judge", "local"]

_MODULES: dict[Extra, str] = {"browser": "playwright", "judge": "deepeval", "local": "sentence_transformers"}
# On Linux, the usual build brings gigabytes of CUDA with it.
_CPU_TORCH = "pip install torch --index-url https://download.pytorch.org/whl/cpu"


def missing_extra(extra: Extra) -> str | None:
    """The remedy, if the extra is not installed."""
    if find_spec(_MODULES[extra]):
        return None
    command = f'pip install "chatbot-evaluator[{extra}]"'
    if extra == "local" and sys.platform == "linux" and not find_spec("torch"):
        command = f"{_CPU_TORCH} && {command}"
    return f"needs the `{extra}` extra, which is not installed. Install it with: {command}"
