from evaluator.targets.replies.jsonpaths import USUAL_NAMES as NAMES  # SHIM
from evaluator.targets.replies.jsonpaths import likeliest_path as guess  # SHIM

__all__ = ["NAMES", "guess"]  # SHIM
