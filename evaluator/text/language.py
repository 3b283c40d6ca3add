from evaluator.text.words import is_foreign as is_foreign  # SHIM
