from evaluator.targets.replies.jsonpaths import dig as dig  # SHIM
from evaluator.targets.replies.jsonpaths import select as select  # SHIM
from evaluator.targets.replies.jsonpaths import storable as storable  # SHIM

__all__ = ["dig", "select", "storable"]  # SHIM
