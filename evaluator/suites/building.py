from evaluator.suites.cases import suite_rules as suite_rules  # SHIM
