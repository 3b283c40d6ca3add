from evaluator.targets.throttle import MAX_REFUSALS as TURNED_AWAY  # SHIM
from evaluator.targets.throttle import Health as Health  # SHIM

__all__ = ["TURNED_AWAY", "Health"]  # SHIM
