from evaluator.targets.browser.parts import script as script  # SHIM
