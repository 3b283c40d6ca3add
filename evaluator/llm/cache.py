from evaluator.llm.client import JudgeCache as JudgeCache  # SHIM
