from evaluator.analysis.metrics import Group as Group  # SHIM
from evaluator.analysis.metrics import group_by  # SHIM

grouped = group_by  # SHIM
