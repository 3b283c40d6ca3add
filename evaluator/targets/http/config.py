from evaluator.targets.http.settings import SetupRequest as SetupRequest  # SHIM
from evaluator.targets.http.target import HttpConfig as HttpConfig  # SHIM

__all__ = ["HttpConfig", "SetupRequest"]  # SHIM
