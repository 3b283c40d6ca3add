from collections.abc import Callable  # SHIM
from typing import Any  # SHIM

from evaluator.checks.library import FAMILIES, GOAL_MET  # SHIM

__all__ = ["GOAL_MET", "NAMERS", "Namer"]  # SHIM
NAMERS = FAMILIES  # SHIM
Namer = Callable[[str, dict[str, Any] | None], str]  # SHIM
