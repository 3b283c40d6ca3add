from evaluator.llm.endpoint import JudgeConfig as JudgeConfig  # SHIM
