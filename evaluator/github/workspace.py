from evaluator.github.container import Workspace as Workspace  # SHIM
