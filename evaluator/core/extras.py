"""The optional parts of the install."""

import os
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
    if os.environ.get("CHATBOT_EVAL_SLIM") == "true":
        return f"needs the local models, which the slim image lacks. {_full_image()}"
    command = f'pip install "chatbot-evaluator[{extra}]"'
    if extra == "local" and sys.platform == "linux" and not find_spec("torch"):
        command = f"{_CPU_TORCH} && {command}"
    return f"needs the `{extra}` extra, which is not installed. Install it with: {command}"


def _full_image() -> str:
    action, tag = (os.environ.get(f"GITHUB_ACTION_{name}", "") for name in ("REPOSITORY", "REF"))
    if action and tag.endswith("-slim"):
        return f"Change the workflow's line to `uses: {action}@{tag.removesuffix('-slim')}`"
    return "Take `-slim` off the tag in the workflow's `uses:` line, or off the image's tag"
