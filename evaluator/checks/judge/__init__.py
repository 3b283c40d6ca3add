"""Scores from DeepEval's metrics, decided by the spec's judge model. Importing a module here is slow."""

import os

# DeepEval reads these when it is imported. With them it contacts nobody, and leaves .env alone.
os.environ["DEEPEVAL_TELEMETRY_OPT_OUT"] = "1"
os.environ["DEEPEVAL_DISABLE_DOTENV"] = "1"
os.environ["CONFIDENT_TRACING_ENABLED"] = "0"
# Its other modes send the answer to a model of its makers.
os.environ["DEEPEVAL_EVAL_MODE"] = "llm"
