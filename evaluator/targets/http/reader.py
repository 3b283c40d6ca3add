from evaluator.targets.replies.reader import Reader as Reader  # SHIM
from evaluator.targets.replies.reader import as_text as as_text  # SHIM
from evaluator.targets.replies.reader import items as items  # SHIM
from evaluator.targets.replies.reader import parse_json as parse  # SHIM
from evaluator.targets.replies.reader import reported_error as reported  # SHIM
from evaluator.targets.replies.reader import tool_call as tool_call  # SHIM

__all__ = ["Reader", "as_text", "items", "parse", "reported", "tool_call"]  # SHIM
