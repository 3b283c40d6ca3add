from evaluator.targets.replies.reader import Reader as Reader  # SHIM
from evaluator.targets.replies.reader import as_text as as_text  # SHIM
from evaluator.targets.replies.reader import items as items  # SHIM
from evaluator.targets.replies.reader import tool_call as tool_call  # SHIM
