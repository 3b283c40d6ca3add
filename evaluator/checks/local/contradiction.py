from evaluator.checks.local.meaning import contradiction as contradiction  # SHIM
