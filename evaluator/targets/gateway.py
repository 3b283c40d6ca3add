from evaluator.targets.client import LOCAL_HOSTS as LOCAL_HOSTS  # SHIM

__all__ = ["LOCAL_HOSTS"]  # SHIM
