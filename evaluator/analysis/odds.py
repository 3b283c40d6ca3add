from evaluator.analysis.stats import recent_clean_runs  # SHIM
from evaluator.analysis.stats import tally as tally  # SHIM
from evaluator.analysis.stats import total as total  # SHIM

streak = recent_clean_runs  # SHIM
