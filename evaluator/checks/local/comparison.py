from evaluator.text.comparison import is_given as is_given  # SHIM
