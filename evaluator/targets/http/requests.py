from evaluator.targets.http.apis.base import merge_body as overlaid  # SHIM

__all__ = ["overlaid"]  # SHIM
