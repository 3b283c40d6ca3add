from evaluator.targets.throttle import Health as Health  # SHIM
