from evaluator.targets.throttle import FIRST_PAUSE_BUDGET as FIRST_PATIENCE  # SHIM
from evaluator.targets.throttle import Pace as Pace  # SHIM
from evaluator.targets.throttle import Retries as Retries  # SHIM
from evaluator.targets.throttle import Slots as Slots  # SHIM
from evaluator.targets.throttle import Throttle as Throttle  # SHIM
from evaluator.targets.throttle import backoff as backoff  # SHIM

__all__ = ["FIRST_PATIENCE", "Pace", "Retries", "Slots", "Throttle", "backoff"]  # SHIM
