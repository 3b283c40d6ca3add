"""DeepEval, imported so that it talks to nobody. It reads these variables during its import."""

import os
import warnings

os.environ["DEEPEVAL_TELEMETRY_OPT_OUT"] = "1"
os.environ["DEEPEVAL_DISABLE_DOTENV"] = "1"
os.environ["CONFIDENT_TRACING_ENABLED"] = "0"
# Its other modes send the answer to a model of its makers.
os.environ["DEEPEVAL_EVAL_MODE"] = "llm"

from deepeval import metrics, test_case
from deepeval.models import DeepEvalBaseLLM

warnings.filterwarnings("ignore", r"'\w+' now scores in the same direction")

__all__ = ["DeepEvalBaseLLM", "metrics", "test_case"]
