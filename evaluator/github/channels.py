from evaluator.github.publisher import WorkflowCommands  # SHIM

Channels = WorkflowCommands  # SHIM
