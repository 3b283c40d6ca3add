from evaluator.targets.client import LOCAL_HOSTS as LOCAL_HOSTS  # SHIM
