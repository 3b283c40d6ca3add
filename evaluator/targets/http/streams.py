from evaluator.targets.replies.streams import Event as Event  # SHIM
from evaluator.targets.replies.streams import SniffingDecoder as SniffingDecoder  # SHIM

__all__ = ["Event", "SniffingDecoder"]  # SHIM
