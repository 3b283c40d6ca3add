from evaluator.targets.browser.target import launch as launch  # SHIM
from evaluator.targets.browser.target import start_driver as start_driver  # SHIM
