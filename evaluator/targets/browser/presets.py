from evaluator.targets.browser.settings import PRESETS as PRESETS  # SHIM
from evaluator.targets.browser.settings import UNTRIED as UNTRIED  # SHIM

__all__ = ["PRESETS", "UNTRIED"]  # SHIM
