from evaluator.targets.browser.target import CHROMIUM_VARIABLE as SETTING  # SHIM
from evaluator.targets.browser.target import launch as launch  # SHIM
from evaluator.targets.browser.target import start_driver as start_driver  # SHIM

__all__ = ["SETTING", "launch", "start_driver"]  # SHIM
