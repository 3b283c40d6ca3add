from evaluator.analysis.pairing import outcomes as outcomes  # SHIM
