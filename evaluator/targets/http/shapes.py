from evaluator.targets.replies.shapes import NAMES as NAMES  # SHIM
from evaluator.targets.replies.shapes import guess as guess  # SHIM
