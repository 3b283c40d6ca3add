from evaluator.analysis.stats import t_critical, variance  # SHIM

spread = variance  # SHIM
student = t_critical  # SHIM
