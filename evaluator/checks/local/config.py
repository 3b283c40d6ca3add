from evaluator.checks.local.engine import LocalConfig as LocalConfig  # SHIM
