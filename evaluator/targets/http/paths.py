from evaluator.targets.replies.paths import ReplyPaths as ReplyPaths  # SHIM

__all__ = ["ReplyPaths"]  # SHIM
