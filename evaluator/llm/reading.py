from evaluator.llm.messages import json_objects  # SHIM

objects = json_objects  # SHIM
