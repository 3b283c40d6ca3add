from evaluator.targets.errors import JUDGE as JUDGE  # SHIM
from evaluator.targets.errors import certificate_error as certificate_error  # SHIM
from evaluator.targets.errors import retry_after as retry_after  # SHIM
from evaluator.targets.throttle import backoff as backoff  # SHIM

__all__ = ["JUDGE", "backoff", "certificate_error", "retry_after"]  # SHIM
