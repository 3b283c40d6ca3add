from evaluator.targets.browser.parts import script as script  # SHIM

__all__ = ["script"]  # SHIM
