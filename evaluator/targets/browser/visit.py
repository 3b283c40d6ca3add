from evaluator.targets.browser.target import PageConversation as Visit  # SHIM

__all__ = ["Visit"]  # SHIM
